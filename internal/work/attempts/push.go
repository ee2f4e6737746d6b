package attempts

import (
	"cmp"
	"context"
	"strings"

	"xfile/internal/base/fault"
)

// Pushed is the outcome of a push.
type Pushed struct {
	Branch, Remote string
	// Uncommitted lists the files that are not committed, and so were not pushed.
	Uncommitted []string

	// undo takes back the push, and any commit that was made for it.
	undo func() error
}

// Push sends the attempt's branch, and no other. Even with force it replaces only what xfile itself has pushed.
func (m *Manager) Push(ctx context.Context, id string, d Delivery, force bool) (result Pushed, err error) {
	err = m.withRepo(ctx, id, d.Repo, func(a *Attempt, r *Repo) error {
		result, err = m.push(ctx, a, r, d.CommitMessage, force)
		return err
	})
	return result, err
}

func (m *Manager) push(ctx context.Context, a *Attempt, r *Repo, message string, force bool) (Pushed, error) {
	o, err := m.offerOf(ctx, a, r, message)
	if err != nil {
		return Pushed{}, err
	}
	remote, address, err := m.remoteOf(ctx, r)
	if err != nil {
		return Pushed{}, err
	}
	undoCommit := func() error { return nil }
	if o.isDraft {
		undoCommit, err = m.commit(ctx, a, r, message)
		if err != nil {
			return Pushed{}, err
		}
		o, err = m.offerOf(ctx, a, r, "") // a hook may have changed what is in the commit
		if err != nil {
			return Pushed{}, afterUndo(err, undoCommit())
		}
	}
	pushedBefore, proposedBefore := r.Pushed, r.Proposed
	replaced, err := m.send(ctx, a, r, remote, o, force)
	if err != nil {
		return Pushed{}, afterUndo(err, undoCommit())
	}
	undo := func() error {
		if err := m.withdraw(ctx, a, r, remote, replaced); err != nil {
			return err
		}
		r.Pushed, r.Proposed = pushedBefore, proposedBefore
		return cmp.Or(undoCommit(), a.save())
	}
	return Pushed{Branch: a.Branch, Remote: m.Env.Redactor()(address), Uncommitted: o.uncommitted, undo: undo}, a.save()
}

// send pushes the very commit that was checked, since a running agent may move the branch.
// It returns the commit that the remote's branch was at before, or "" if there was none.
func (m *Manager) send(ctx context.Context, a *Attempt, r *Repo, remote string, o offer, force bool) (replaced string, err error) {
	switch {
	case o.commit == r.Start && len(o.uncommitted) > 0:
		return "", errUncommitted(r, o.uncommitted)
	case o.commit == r.Start:
		return "", fault.New(fault.Conflict, "the attempt has no commits in %s", r.Name).Suggest("There is nothing to push yet.")
	}
	ref := branchRef(a.Branch)
	args := []string{"push", "--porcelain", "--no-follow-tags"}
	if force {
		args = append(args, "--force-with-lease="+ref+":"+m.lease(ctx, a, r, o.commit))
	}
	r.Pushing = o.commit
	if err := a.save(); err != nil {
		return "", err
	}
	out, err := m.gitWrite(ctx, a, r.Path, append(args, "--", remote, o.commit+":"+ref)...)
	r.Pushing = ""
	if err != nil {
		_ = a.save() // if that fails, recovery finds out the same
		return "", pushFailed(out, err, force)
	}
	r.Pushed = o.commit
	replaced = replacedIn(out, o.commit)
	// A branch that had to be made anew was deleted with its pull request, which the record may still call open.
	if replaced != "" && r.Pull != nil && r.Pull.Status == "open" {
		r.Proposed = o.commit
	}
	return replaced, nil
}

// replacedIn reads the line "FLAG<tab>FROM:TO<tab>SUMMARY" of git push --porcelain, whose summary of an update is OLD..NEW.
func replacedIn(out, pushed string) string {
	for line := range strings.Lines(out) {
		fields := strings.Split(line, "\t")
		if len(fields) != 3 {
			continue
		}
		if fields[0] == "*" {
			return ""
		}
		if old, _, isUpdate := strings.Cut(fields[2], ".."); isUpdate {
			return old
		}
	}
	return pushed // it was up to date
}

// withdraw puts the remote's branch back, unless someone has pushed since.
func (m *Manager) withdraw(ctx context.Context, a *Attempt, r *Repo, remote, replaced string) error {
	if replaced == r.Pushed {
		return nil
	}
	ref := branchRef(a.Branch)
	lease := "--force-with-lease=" + ref + ":" + r.Pushed
	_, err := m.gitWrite(ctx, a, r.Path, "push", "--porcelain", "--no-follow-tags", lease, "--", remote, replaced+":"+ref)
	return explainGit(err, "take back the push", "Delete the remote's branch yourself, if you do not want it.")
}

// lease returns the commit that a forced push may replace.
func (m *Manager) lease(ctx context.Context, a *Attempt, r *Repo, head string) string {
	// What was fetched counts only once it is in the branch, or an editor's fetch would cancel the lease.
	fetched := m.remoteTip(ctx, a, r)
	if fetched != "" && (r.Pushed == "" || m.contains(ctx, r, head, fetched)) {
		return fetched
	}
	return r.Pushed
}

// remoteTip returns where the remote had the attempt's branch at the last push or fetch, or "".
func (m *Manager) remoteTip(ctx context.Context, a *Attempt, r *Repo) string {
	remote, _, _ := m.remoteOf(ctx, r)
	return m.commitAt(ctx, r, "refs/remotes/"+remote+"/"+a.Branch)
}

// confirmPush finds out whether the push that was about to be made has been.
func (m *Manager) confirmPush(ctx context.Context, a *Attempt, r *Repo) {
	if r.Pushing != "" && m.contains(ctx, r, m.remoteTip(ctx, a, r), r.Pushing) {
		r.Pushed = r.Pushing
	}
	r.Pushing = ""
}

func pushFailed(out string, err error, force bool) error {
	switch {
	case strings.Contains(out, "[rejected]") && force:
		return fault.New(fault.PushRejected, "the push was rejected: someone else has pushed to the branch").
			Suggest("Fetch their commits into the worktree first. Force never replaces those.")
	case strings.Contains(out, "[rejected]"):
		return fault.New(fault.PushRejected, "the push was rejected: the remote branch has commits that the attempt lacks").
			Suggest("Pull them into the worktree or, if you have rewritten your own commits, push with force.")
	case strings.Contains(out, "[remote rejected]"):
		return fault.New(fault.PushRejected, "the remote rejected the push: %v", err).Suggest("Meet the remote's rules, and push again.")
	}
	return explainGit(err, "push", "Check the remote and your git credentials; xfile cannot ask for a password.")
}
