package attempts

import (
	"context"
	"errors"
	"slices"

	"xfile/internal/base/fault"
)

// Merged is the outcome of a merge.
type Merged struct {
	*Attempt
	Repos []*Repo
	// TaskDone is set if this merge has finished the task. Note may say why it has not.
	TaskDone bool
	Note     string
}

// Merge brings an attempt into its target branches. All are checked before any is touched,
// and approve, which sees those with work to merge, may still refuse.
func (m *Manager) Merge(ctx context.Context, id string, d Delivery, approve func(*Attempt, []*Repo) error) (result Merged, err error) {
	result.Attempt, err = m.withAttempt(ctx, id, func(a *Attempt) error {
		if a.IsActive() {
			return errRunning(a)
		}
		m.Renumber(ctx, a) // finishTask reports a task that is not there
		plans, err := m.planMerges(ctx, a, d)
		if err != nil {
			return err
		}
		for _, plan := range plans {
			result.Repos = append(result.Repos, plan.repo)
		}
		if err := approve(a, result.Repos); err != nil {
			return err
		}
		if err := m.applyPlans(ctx, a, plans, d.CommitMessage); err != nil {
			return err
		}
		result.TaskDone, result.Note = m.finishTask(ctx, a)
		return a.save()
	})
	return result, err
}

// applyPlans makes all commits, which hooks may refuse, before it moves any target.
func (m *Manager) applyPlans(ctx context.Context, a *Attempt, plans []*mergePlan, message string) error {
	for _, plan := range plans {
		if err := m.commitDraft(ctx, a, plan, message); err != nil {
			return afterUndo(err, undoCommits(plans))
		}
	}
	for i, plan := range plans {
		err := m.applyMerge(ctx, a, plan.repo, plan.merge)
		if err == nil {
			continue
		}
		refusal := fault.From(err)
		for _, earlier := range plans[:i] {
			refusal.Message += "; " + earlier.repo.Name + " is merged already"
		}
		return afterUndo(refusal, errors.Join(undoCommits(plans[i:]), a.save()))
	}
	return nil
}

// commitDraft makes the commit that a plan has assumed, and plans again, since a hook may have changed what is in it.
func (m *Manager) commitDraft(ctx context.Context, a *Attempt, plan *mergePlan, message string) (err error) {
	if !plan.isDraft {
		return nil
	}
	plan.undoCommit, err = m.commit(ctx, a, plan.repo, message)
	if err != nil {
		return err
	}
	final, err := m.planMerge(ctx, a, plan.repo, "")
	if err != nil {
		return err
	}
	if final == nil {
		return errNothingToMerge()
	}
	plan.merge = final.merge
	return nil
}

func undoCommits(plans []*mergePlan) (err error) {
	for _, plan := range plans {
		if plan.undoCommit != nil {
			err = errors.Join(err, plan.undoCommit())
		}
	}
	return err
}

// applyMerge only ever moves the target forward, so it cannot undo a commit that has come meanwhile.
func (m *Manager) applyMerge(ctx context.Context, a *Attempt, r *Repo, merge *Merge) error {
	if err := m.checkTargetIsIdle(ctx, r); err != nil { // again, since looking for clashes takes time
		return err
	}
	merge.At = now()
	r.Merging = merge
	if err := a.save(); err != nil {
		r.Merging = nil
		return err
	}
	err := m.moveTarget(ctx, a, r, merge.Commit)
	// On disk the merge stays unfinished until its task has heard of it, so that recovery looks at it.
	m.confirmMerge(ctx, a, r)
	if r.Merge == merge {
		return nil
	}
	if err == nil {
		err = &gitError{output: "it has just moved"}
	}
	return explainGit(err, "move "+r.Target+" in "+r.Name, "Fix that, and merge again.")
}

func (m *Manager) moveTarget(ctx context.Context, a *Attempt, r *Repo, commit string) error {
	ref := branchRef(r.Target)
	if folder := m.checkedOutAt(ctx, r, ref); folder != "" {
		_, err := m.gitWrite(ctx, a, folder, "merge", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--quiet", commit)
		return err
	}
	target := m.commitAt(ctx, r, ref)
	if !m.contains(ctx, r, commit, target) {
		return &gitError{output: "it has just moved"}
	}
	_, err := m.gitWrite(ctx, a, r.Path, "update-ref", "-m", "xfile: merge", ref, commit, target)
	return err
}

// confirmMerge finds out whether the merge that was about to be made has been.
func (m *Manager) confirmMerge(ctx context.Context, a *Attempt, r *Repo) {
	merge := r.Merging
	r.Merging = nil
	if merge == nil || !m.contains(ctx, r, branchRef(r.Target), merge.Commit) {
		return
	}
	if r.Merge != nil {
		r.EarlierMerges = append(r.EarlierMerges, r.Merge)
	}
	r.EarlierMerges = slices.DeleteFunc(r.EarlierMerges, func(earlier *Merge) bool { return earlier.Commit == merge.Commit })
	r.Merge = merge
	a.Delivered = false // the task may have been reopened since an earlier merge
}
