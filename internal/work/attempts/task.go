package attempts

import (
	"context"
	"fmt"
	"slices"

	"xfile/internal/base/fault"
	"xfile/tasks"
)

// finishTask finishes the task once all the work of every repository is merged.
func (m *Manager) finishTask(ctx context.Context, a *Attempt) (done bool, note string) {
	if a.Delivered || !slices.ContainsFunc(a.Repos, (*Repo).WasMerged) {
		return false, ""
	}
	for _, r := range a.Repos {
		p := m.progressOf(ctx, a, r)
		switch {
		case p.Standing == NeverMerged && (p.Ahead > 0 || p.Uncommitted > 0):
			return false, fmt.Sprintf("the task stays open until %s is merged too", r.Name)
		case p.Standing == NewEdits || p.Standing == MergeUndone:
			return false, fmt.Sprintf("the task stays open, since the attempt has edits in %s that %s lacks", r.Name, r.Target)
		}
	}
	done, note, err := m.moveTask(ctx, a, tasks.Done, tasks.Todo, tasks.InProgress, tasks.InReview)
	a.Delivered = err == nil
	if !a.Delivered {
		note += "; looking at the attempt tries that again"
	}
	return done, note
}

// moveTask sets the task's status if it has one of some others, and otherwise says why not.
func (m *Manager) moveTask(ctx context.Context, a *Attempt, to tasks.Status, from ...tasks.Status) (moved bool, note string, err error) {
	ctx = context.WithoutCancel(ctx)
	for {
		moved, note, err = m.tryMoveTask(ctx, a, to, from)
		if err == nil {
			return moved, note, nil
		}
		if !fault.Is(err, fault.Conflict) { // a conflict is someone's edit between the read and the write
			return false, fmt.Sprintf("the task could not be made %s: %v", to, err), err
		}
	}
}

func (m *Manager) tryMoveTask(ctx context.Context, a *Attempt, to tasks.Status, from []tasks.Status) (moved bool, note string, err error) {
	project, task, err := m.TaskOf(ctx, a)
	if err != nil || task.Status == to {
		return false, "", err
	}
	if !slices.Contains(from, task.Status) {
		return false, fmt.Sprintf("task #%d stays %s", task.ID, task.Status), nil
	}
	_, err = project.Update(ctx, m.Author, task.ID, tasks.Change{Status: &to, IfVersion: task.Version})
	return err == nil, "", err
}

// TaskOf returns an attempt's task, unless that is deleted. If the project has moved to or from a
// team's server, the attempt takes the task's new number.
func (m *Manager) TaskOf(ctx context.Context, a *Attempt) (project *tasks.Project, task tasks.Task, err error) {
	project, err = m.projectOf(ctx, a)
	if err == nil {
		task, err = project.WithUID(ctx, a.TaskUID)
	}
	a.noteTask(task, err)
	return project, task, err
}

// Renumber gives an attempt the number that its task has now, if that can be found.
func (m *Manager) Renumber(ctx context.Context, a *Attempt) { _, _, _ = m.TaskOf(ctx, a) }

// noteTask takes the outcome of looking up the attempt's task by its uid. A task that merely
// cannot be found, as when a team's server is away or has yet to import it, is not deleted.
func (a *Attempt) noteTask(task tasks.Task, err error) {
	if err == nil {
		a.TaskID, a.TaskDeleted = task.ID, false
		return
	}
	failure := fault.From(err)
	_, isInStore := failure.Details["task_id"]
	a.TaskDeleted = failure.Code == fault.NotFound && isInStore
}
