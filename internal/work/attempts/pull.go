package attempts

import (
	"cmp"
	"context"

	"xfile/internal/base/fault"
	"xfile/internal/base/userconfig"
	"xfile/internal/work/forge"
	"xfile/tasks"
)

func (m *Manager) forgeOf(ctx context.Context, r *Repo) (*forge.Client, error) {
	if hasMoved(r) {
		return nil, errMoved(r)
	}
	settings, err := userconfig.Read(m.Folders.Config)
	if err != nil {
		return nil, err
	}
	_, address, err := m.remoteOf(ctx, r)
	if err != nil {
		return nil, err
	}
	return forge.Open(ctx, address, settings.Forges, m.Env)
}

// PullUpdate is a pull request after something was done about it.
type PullUpdate struct {
	*forge.Pull
	// Previous is the status that was known before, or "none".
	Previous string
	// TaskUpdated is set if the task was moved. Note may say why it was not.
	TaskUpdated bool
	Note        string
	// Uncommitted lists the files that are not committed, and so are not in a pull request that was just opened.
	Uncommitted []string
}

// OpenPull opens a pull request for the attempt's branch, or takes over the one that it has.
// With push, it first pushes the branch, and takes that back if the forge refuses.
func (m *Manager) OpenPull(ctx context.Context, id string, d Delivery, push bool, proposal forge.Proposal) (PullUpdate, error) {
	var result PullUpdate
	err := m.withRepo(ctx, id, d.Repo, func(a *Attempt, r *Repo) error {
		o, err := m.offerOf(ctx, a, r, d.CommitMessage)
		if err != nil {
			return err
		}
		client, err := m.forgeOf(ctx, r)
		if err != nil {
			return err
		}
		proposal.Head = a.Branch
		proposal.Base = cmp.Or(proposal.Base, r.Target)
		proposal.Title = cmp.Or(proposal.Title, a.Title)
		var pull *forge.Pull
		if push {
			pull, err = m.pushAndPropose(ctx, a, r, d.CommitMessage, client, proposal)
		} else {
			pull, err = m.propose(ctx, a, r, client, proposal)
		}
		if err != nil {
			return err
		}
		result, err = m.recordPull(ctx, a, r, pull)
		result.Uncommitted = o.uncommitted
		return err
	})
	return result, err
}

// propose offers what was pushed before, which may be older than the attempt's branch.
func (m *Manager) propose(ctx context.Context, a *Attempt, r *Repo, client *forge.Client, proposal forge.Proposal) (*forge.Pull, error) {
	pushed := cmp.Or(m.remoteTip(ctx, a, r), r.Pushed)
	if pushed == "" {
		return nil, fault.New(fault.Conflict, "the attempt's branch has not been pushed").Suggest("Push it first.")
	}
	fork := m.mergeBase(ctx, r, r.TargetRef, pushed)
	if err := m.checkContent(ctx, r, fork, pushed); err != nil {
		return nil, fault.From(err).Suggest("That is in the commit that was pushed. Push the attempt again first.")
	}
	return client.Create(ctx, proposal)
}

func (m *Manager) pushAndPropose(ctx context.Context, a *Attempt, r *Repo, message string, client *forge.Client,
	proposal forge.Proposal) (*forge.Pull, error) {
	if err := client.CheckAccess(ctx); err != nil {
		return nil, err
	}
	pushed, err := m.push(ctx, a, r, message, false)
	if err != nil {
		return nil, err
	}
	pull, err := client.Create(ctx, proposal)
	if err == nil {
		return pull, nil
	}
	failure := fault.From(err)
	// Without an answer the pull request may exist, and deleting its branch would close it.
	if failure.Code == fault.Unavailable || failure.Code == fault.Cancelled {
		failure.Message += "; the branch is pushed"
		return nil, failure
	}
	return nil, afterUndo(failure, pushed.undo())
}

// RefreshPull asks the forge. It also finds a pull request that was opened without xfile.
func (m *Manager) RefreshPull(ctx context.Context, id, repo string) (result PullUpdate, err error) {
	err = m.withRepo(ctx, id, repo, func(a *Attempt, r *Repo) error {
		pull, err := m.currentPull(ctx, a, r)
		if err != nil {
			return err
		}
		result, err = m.recordPull(ctx, a, r, pull)
		return err
	})
	return result, err
}

func (m *Manager) currentPull(ctx context.Context, a *Attempt, r *Repo) (pull *forge.Pull, err error) {
	client, err := m.forgeOf(ctx, r)
	if err != nil {
		return nil, err
	}
	if r.Pull != nil {
		pull, err = client.Get(ctx, r.Pull.Number)
		if err != nil {
			return nil, err
		}
	}
	mayHaveAnother := pull == nil || pull.Status == "closed" || r.hasMergedPull() && m.Standing(ctx, a, r) == NewEdits
	if mayHaveAnother {
		another, err := client.Find(ctx, a.Branch)
		if err != nil {
			return nil, err
		}
		pull = cmp.Or(another, pull)
	}
	if pull == nil {
		return nil, fault.New(fault.NotFound, "the branch %s has no pull request", a.Branch).Suggest("Push it, and open one.")
	}
	return pull, nil
}

// recordPull records what the forge has said, and moves the task.
func (m *Manager) recordPull(ctx context.Context, a *Attempt, r *Repo, pull *forge.Pull) (PullUpdate, error) {
	result := PullUpdate{Pull: pull, Previous: "none"}
	isKnown := r.Pull != nil && r.Pull.Number == pull.Number
	if r.Pull != nil {
		result.Previous = r.Pull.Status
	}
	if isKnown && *r.Pull == *pull && (pull.Status != "merged" || a.Delivered) {
		return result, nil // asking is no activity that would put off the clean-up
	}
	if !isKnown || pull.Status == "open" {
		r.Proposed = cmp.Or(m.remoteTip(ctx, a, r), r.Pushed, m.tip(ctx, a, r))
	}
	isKnownAsMerged := isKnown && r.hasMergedPull()
	if pull.Status == "merged" && !isKnownAsMerged && m.Standing(ctx, a, r) != AllMerged {
		a.Delivered = false // the task may have been reopened since an earlier merge
	}
	r.Pull = pull
	if pull.Status == "open" && result.Previous != "open" {
		result.TaskUpdated, result.Note, _ = m.moveTask(ctx, a, tasks.InReview, tasks.Todo, tasks.InProgress)
	} else if pull.Status == "merged" {
		result.TaskUpdated, result.Note = m.finishTask(ctx, a)
	}
	return result, a.save()
}
