package attempts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"xfile/internal/fault"
	"xfile/internal/text"
	"xfile/tasks"
)

// Delivery says what to deliver.
type Delivery struct {
	// Repo is an id or a name. A merge takes all repositories if it is empty.
	Repo string
	// CommitMessage, if set, first commits what is uncommitted.
	CommitMessage string
}

// Merged is the outcome of a merge.
type Merged struct {
	*Attempt
	Repos []*Repo
	// TaskDone is set if this merge has finished the task. Note may say why it has not.
	TaskDone bool
	Note     string
}

// head returns the commit to deliver, after committing if asked to, and any files that are left uncommitted.
func (m *Manager) head(ctx context.Context, a *Attempt, r *Repo, message string) (commit string, left []string, err error) {
	if err := m.onOwnBranch(ctx, a, r); err != nil {
		return "", nil, err
	}
	if hasWorktree(r) {
		left, err = m.uncommitted(ctx, r.Worktree, "all")
	}
	if len(left) > 0 && strings.TrimSpace(message) != "" {
		if _, err = m.git(ctx, r.Worktree, "add", "--all"); err == nil {
			_, err = m.git(ctx, r.Worktree, "commit", "--quiet", "--message="+message)
		}
		left, err = nil, refused(err, "commit in "+r.Name, "Fix that in "+r.Worktree+", and try again.")
	}
	if commit = cmp.Or(m.commitAt(ctx, r, branchRef(a.Branch)), r.mergedHead()); commit == "" && err == nil {
		err = fault.New(fault.NotFound, "the branch %s is gone from %s", a.Branch, r.Name).Suggest("Start another attempt.")
	}
	return commit, left, err
}

func errUncommitted(r *Repo, paths []string) error {
	return fault.New(fault.Conflict, "the attempt has changes in %s that are not committed: %s", r.Name, someOf(paths)).
		Suggest("Pass a commit message to commit them all, or commit them yourself in %s.", r.Worktree)
}

// Merge brings an attempt into its target branches. All are checked before any is touched,
// and approve, which sees those with work to merge, may still refuse.
func (m *Manager) Merge(ctx context.Context, id string, d Delivery, approve func(*Attempt, []*Repo) error) (result Merged, err error) {
	result.Attempt, err = m.with(ctx, id, func(a *Attempt) error {
		if a.IsActive() {
			return errRunning(a)
		}
		repos := a.Repos
		if d.Repo != "" {
			r, err := a.Repo(d.Repo)
			if repos = []*Repo{r}; err != nil {
				return err
			}
		}
		_, _, _ = m.TaskOf(ctx, a) // for its number; deliver reports a task that is not there
		plans := map[*Repo]*Merge{}
		for _, r := range repos {
			if plan, err := m.planMerge(ctx, a, r, d.CommitMessage); err != nil {
				return err
			} else if plan != nil {
				plans[r], result.Repos = plan, append(result.Repos, r)
			}
		}
		if len(plans) == 0 {
			return fault.New(fault.Conflict, "the attempt has no commits that its target lacks").Suggest("There is nothing to merge.")
		}
		if err := approve(a, result.Repos); err != nil {
			return err
		}
		for _, r := range result.Repos {
			if err := m.applyMerge(ctx, a, r, plans[r]); err != nil {
				return err
			}
		}
		result.TaskDone, result.Note = m.deliver(ctx, a)
		return a.save()
	})
	return result, err
}

// planMerge makes the merge's commit without touching a branch or a file. It returns nil if there is nothing to merge.
func (m *Manager) planMerge(ctx context.Context, a *Attempt, r *Repo, message string) (*Merge, error) {
	head, left, err := m.head(ctx, a, r, message)
	target := m.commitAt(ctx, r, branchRef(r.Target))
	switch {
	case err != nil:
		return nil, err
	case len(left) > 0:
		return nil, errUncommitted(r, left)
	case head == r.Start || head == r.mergedHead():
		return nil, nil
	case target == "":
		return nil, fault.New(fault.NotFound, "%s has no local branch %s to merge into", r.Name, r.Target).Suggest("Create that branch, or open a pull request.")
	case m.contains(ctx, r, target, head): // someone has merged it by hand
		return &Merge{Commit: target, Head: head}, nil
	}
	if folder := m.checkedOutAt(ctx, r, branchRef(r.Target)); folder != "" {
		if paths, err := m.uncommitted(ctx, folder, "no"); err != nil || len(paths) > 0 {
			return nil, cmp.Or(err, error(fault.New(fault.Conflict, "the target %s has uncommitted changes in %s: %s", r.Target, folder, someOf(paths)).Suggest("Commit or stash them, and merge again.")))
		}
	}
	if m.contains(ctx, r, head, target) {
		return &Merge{Commit: head, Head: head}, nil
	}
	out, err := m.git(ctx, r.Path, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", target, head)
	if failure, ran := errors.AsType[*gitError](err); ran && failure.code == 1 && len(splitNul(out)) > 1 {
		paths := slices.Compact(splitNul(out)[1:])
		return nil, fault.New(fault.MergeConflict, "the attempt conflicts with %s in %s", r.Target, someOf(paths)).With("files", paths).
			Suggest("Merge %s into the attempt's worktree and resolve that there, or ask its agent to in a follow-up. Nothing was changed.", r.Target)
	} else if err != nil {
		return nil, refused(err, "merge "+r.Name, "Merging needs git 2.38 or later.")
	}
	out, err = m.git(ctx, r.Path, "commit-tree", "-p", target, "-p", head, "-m", fmt.Sprintf("Merge task #%d: %s", a.TaskID, text.OneLine(a.Title)), splitNul(out)[0])
	return &Merge{Commit: strings.TrimSpace(out), Head: head}, refused(err, "make the merge's commit", "Fix that, and merge again. Nothing was changed.")
}

// applyMerge only ever moves the target forward, so it cannot undo a commit that has come meanwhile.
func (m *Manager) applyMerge(ctx context.Context, a *Attempt, r *Repo, plan *Merge) error {
	plan.At, r.Merging = now(), plan
	err := a.save()
	if err != nil {
		return err
	}
	ref := branchRef(r.Target)
	if folder := m.checkedOutAt(ctx, r, ref); folder != "" {
		_, err = m.git(ctx, folder, "merge", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--quiet", plan.Commit)
	} else if target := m.commitAt(ctx, r, ref); m.contains(ctx, r, plan.Commit, target) {
		_, err = m.git(ctx, r.Path, "update-ref", "-m", "xfile: merge", ref, plan.Commit, target)
	} else {
		err = &gitError{said: "it has just moved"}
	}
	// On disk the merge stays unfinished until its task has heard of it, so that recovery looks at it.
	if m.settleMerge(ctx, r); err == nil {
		return nil
	}
	return cmp.Or(refused(err, "move "+r.Target+" in "+r.Name, "Fix that, and merge again."), a.save())
}

func (m *Manager) settleMerge(ctx context.Context, r *Repo) {
	if r.Merging != nil && m.contains(ctx, r, m.commitAt(ctx, r, branchRef(r.Target)), r.Merging.Commit) {
		r.Merge = r.Merging
	}
	r.Merging = nil
}

// deliver finishes the task once every repository that has work in it is merged.
func (m *Manager) deliver(ctx context.Context, a *Attempt) (done bool, note string) {
	if a.Delivered || !slices.ContainsFunc(a.Repos, (*Repo).IsMerged) {
		return false, ""
	}
	for _, r := range a.Repos {
		if p := m.Inspect(ctx, a, r); !r.IsMerged() && (p.Ahead > 0 || p.Uncommitted > 0) {
			return false, fmt.Sprintf("the task stays open until %s is merged too", r.Name)
		}
	}
	done, note, err := m.moveTask(ctx, a, tasks.Done, tasks.Todo, tasks.InProgress, tasks.InReview)
	if a.Delivered = err == nil; !a.Delivered {
		note += "; looking at the attempt tries that again"
	}
	return done, note
}

// moveTask sets the task's status if it has one of some others, and otherwise says why not.
func (m *Manager) moveTask(ctx context.Context, a *Attempt, to tasks.Status, from ...tasks.Status) (moved bool, note string, err error) {
	ctx = context.WithoutCancel(ctx)
	for {
		project, task, err := m.TaskOf(ctx, a)
		switch {
		case err == nil && task.Status == to:
			return false, "", nil
		case err == nil && !slices.Contains(from, task.Status):
			return false, fmt.Sprintf("task #%d stays %s", task.ID, task.Status), nil
		case err == nil:
			_, err = project.Update(ctx, m.Author, task.ID, tasks.Change{Status: &to, IfVersion: task.Version})
		}
		if err == nil {
			return true, "", nil
		} else if fault.From(err).Code != fault.Conflict {
			return false, fmt.Sprintf("the task could not be made %s: %v", to, err), err
		}
	}
}

// TaskOf returns an attempt's task, unless that is deleted. If the project has moved to or from a
// team's server, the attempt takes the task's new number.
func (m *Manager) TaskOf(ctx context.Context, a *Attempt) (project *tasks.Project, task tasks.Task, err error) {
	if project, err = m.projectOf(ctx, a); err == nil {
		task, err = project.WithUID(ctx, a.TaskUID)
	}
	if err == nil {
		a.TaskID = task.ID
	}
	return project, task, err
}
