package attempts

import (
	"cmp"
	"context"
	"strings"

	"xfile/internal/config"
	"xfile/internal/fault"
	"xfile/internal/forge"
	"xfile/tasks"
)

func (m *Manager) withRepo(ctx context.Context, id, repo string, work func(*Attempt, *Repo) error) error {
	_, err := m.with(ctx, id, func(a *Attempt) error {
		r, err := a.Repo(repo)
		if err != nil {
			return err
		}
		return work(a, r)
	})
	return err
}

// Pushed is the outcome of a push.
type Pushed struct {
	Branch, Remote string
	// Left lists the files that are not committed, and so were not pushed.
	Left []string
}

// Push sends the attempt's branch, and no other. Even with force it replaces only what xfile itself has pushed.
func (m *Manager) Push(ctx context.Context, id string, d Delivery, force bool) (result Pushed, err error) {
	err = m.withRepo(ctx, id, d.Repo, func(a *Attempt, r *Repo) error {
		remote, address, err := m.remoteOf(ctx, r)
		if err != nil {
			return err
		}
		head, left, err := m.head(ctx, a, r, d.CommitMessage)
		switch {
		case err != nil:
			return err
		case head == r.Start && len(left) > 0:
			return errUncommitted(r, left)
		case head == r.Start:
			return fault.New(fault.Conflict, "the attempt has no commits in %s", r.Name).Suggest("There is nothing to push yet.")
		}
		ref, args := branchRef(a.Branch), []string{"push", "--porcelain", "--no-follow-tags"}
		if force {
			// What was fetched counts only once it is in the branch, or an editor's fetch would cancel the lease.
			expected := r.Pushed
			if fetched := m.commitAt(ctx, r, "refs/remotes/"+remote+"/"+a.Branch); fetched != "" && (expected == "" || m.contains(ctx, r, head, fetched)) {
				expected = fetched
			}
			args = append(args, "--force-with-lease="+ref+":"+expected)
		}
		if out, err := m.git(ctx, r.Path, append(args, "--", remote, ref+":"+ref)...); err != nil {
			return pushFailed(out, err, force)
		}
		r.Pushed, result = head, Pushed{a.Branch, m.Env.Redactor()(address), left}
		return a.save()
	})
	return result, err
}

func pushFailed(out string, err error, force bool) error {
	switch {
	case strings.Contains(out, "[rejected]") && force:
		return fault.New(fault.PushRejected, "the push was rejected: someone else has pushed to the branch").Suggest("Fetch their commits into the worktree first. Force never replaces those.")
	case strings.Contains(out, "[rejected]"):
		return fault.New(fault.PushRejected, "the push was rejected: the remote branch has commits that the attempt lacks").
			Suggest("Pull them into the worktree or, if you have rewritten your own commits, push with force.")
	case strings.Contains(out, "[remote rejected]"):
		return fault.New(fault.PushRejected, "the remote rejected the push: %v", err).Suggest("Meet the remote's rules, and push again.")
	}
	return refused(err, "push", "Check the remote and your git credentials; xfile cannot ask for a password.")
}

func (m *Manager) forgeOf(ctx context.Context, r *Repo) (*forge.Client, error) {
	settings, unread := config.Read(m.Folders.Config)
	_, address, err := m.remoteOf(ctx, r)
	if err = cmp.Or(unread, err); err != nil {
		return nil, err
	}
	return forge.Open(ctx, address, settings.Forges, m.Env)
}

// Followed is a pull request after something was done about it.
type Followed struct {
	*forge.Pull
	// Previous is the status that was known before, or "none".
	Previous string
	// TaskUpdated is set if the task was moved. Note may say why it was not.
	TaskUpdated bool
	Note        string
}

// OpenPull opens a pull request for the pushed branch, or takes over the one that it has.
func (m *Manager) OpenPull(ctx context.Context, id, repo string, proposal forge.Proposal) (result Followed, err error) {
	err = m.withRepo(ctx, id, repo, func(a *Attempt, r *Repo) error {
		client, err := m.forgeOf(ctx, r)
		if err != nil {
			return err
		}
		if remote, _, _ := m.remoteOf(ctx, r); r.Pushed == "" && m.commitAt(ctx, r, "refs/remotes/"+remote+"/"+a.Branch) == "" {
			return fault.New(fault.Conflict, "the attempt's branch has not been pushed").Suggest("Push it first.")
		}
		proposal.Head, proposal.Base, proposal.Title = a.Branch, cmp.Or(proposal.Base, r.Target), cmp.Or(proposal.Title, a.Title)
		pull, err := client.Create(ctx, proposal)
		if err == nil {
			result, err = m.follow(ctx, a, r, pull)
		}
		return err
	})
	return result, err
}

// RefreshPull asks the forge. It also finds a pull request that was opened without xfile.
func (m *Manager) RefreshPull(ctx context.Context, id, repo string) (result Followed, err error) {
	err = m.withRepo(ctx, id, repo, func(a *Attempt, r *Repo) error {
		client, err := m.forgeOf(ctx, r)
		var pull *forge.Pull
		if err == nil && r.Pull != nil {
			pull, err = client.Get(ctx, r.Pull.Number)
		}
		if err == nil && (pull == nil || pull.Status == "closed") {
			var another *forge.Pull
			another, err = client.Find(ctx, a.Branch)
			pull = cmp.Or(another, pull)
		}
		if err == nil && pull == nil {
			err = fault.New(fault.NotFound, "the branch %s has no pull request", a.Branch).Suggest("Push it, and open one.")
		}
		if err == nil {
			result, err = m.follow(ctx, a, r, pull)
		}
		return err
	})
	return result, err
}

func (m *Manager) follow(ctx context.Context, a *Attempt, r *Repo, pull *forge.Pull) (Followed, error) {
	result := Followed{Pull: pull, Previous: "none"}
	if r.Pull != nil {
		result.Previous = r.Pull.Status
	}
	if r.Pull != nil && *r.Pull == *pull && (pull.Status != "merged" || a.Delivered) {
		return result, nil // asking is no activity that would put off the clean-up
	}
	r.Pull = pull
	if pull.Status == "open" && result.Previous != "open" {
		result.TaskUpdated, result.Note, _ = m.moveTask(ctx, a, tasks.InReview, tasks.Todo, tasks.InProgress)
	} else if pull.Status == "merged" {
		result.TaskUpdated, result.Note = m.deliver(ctx, a)
	}
	return result, a.save()
}
