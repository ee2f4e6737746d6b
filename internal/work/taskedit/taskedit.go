// Package taskedit makes the writes to tasks that need more than the store, which knows nothing of code or of attempts.
// Before a write it finds the code behind each new link. After one, it stops the attempts at tasks that are gone.
package taskedit

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/internal/work/attempts"
	"xfile/internal/work/projects"
	"xfile/tasks"
)

// Saved is a task after a write.
type Saved struct {
	tasks.Task
	// LinkProblems say which of its new links lead nowhere. Those are kept all the same.
	LinkProblems []string
}

// Create adds a task, and records where it was made. createdBy defaults to the caller.
func Create(ctx context.Context, p *projects.Project, createdBy string, change tasks.Change) (Saved, error) {
	problems, err := anchorNewLinks(ctx, p, &change, nil)
	if err != nil {
		return Saved{}, err
	}
	task, err := p.Create(ctx, originOf(ctx, p, createdBy), change)
	return Saved{task, problems}, err
}

func originOf(ctx context.Context, p *projects.Project, createdBy string) tasks.Origin {
	where := &tasks.Workspace{Path: p.Info.Path, Folder: p.Caller.Access.Folder, ProjectName: filepath.Base(p.Info.Path)}
	if p.Root.GitDir != "" {
		where.GitRoot = p.Root.Root
	}
	origin := tasks.Origin{CreatedBy: cmp.Or(createdBy, p.Caller.Author), Workspace: where}
	if a := p.CurrentAttempt(); a != nil {
		attemptsTask, _ := p.WithUID(ctx, a.TaskUID) // it may be gone; any other failure comes again with the write
		origin.Attempt = a.ID
		origin.SpawnedBy = attemptsTask.ID
	}
	return origin
}

// Update changes a task. The links that it has already keep their anchors.
func Update(ctx context.Context, p *projects.Project, id int, change tasks.Change) (Saved, error) {
	old, err := p.Get(ctx, id)
	if err != nil {
		return Saved{}, err
	}
	problems, err := anchorNewLinks(ctx, p, &change, old.References)
	if err != nil {
		return Saved{}, err
	}
	task, err := p.Update(ctx, p.Caller.Author, id, change)
	return Saved{task, problems}, err
}

// anchorNewLinks gives a change the anchors of the references that are not among the known ones.
func anchorNewLinks(ctx context.Context, p *projects.Project, change *tasks.Change, known []string) (problems []string, err error) {
	// A change that the store will refuse is not worth a wait for the index.
	if err := change.Check(); err != nil {
		return nil, err
	}
	if change.References == nil {
		return nil, nil
	}
	var added []string
	for _, reference := range *change.References {
		reference = strings.TrimSpace(reference)
		if !slices.Contains(known, reference) {
			added = append(added, reference)
		}
	}
	if len(added) == 0 {
		return nil, nil
	}
	change.Anchors, problems, err = p.Code().Survey(ctx, added, ".", p.Root.Scope)
	return problems, err
}

// EditLinks adds and removes a task's references, without undoing anyone else's edit of them.
func EditLinks(ctx context.Context, p *projects.Project, id int, add, remove []string) (Saved, error) {
	for {
		task, err := p.Get(ctx, id)
		if err != nil {
			return Saved{}, err
		}
		references, err := referencesWithout(task, remove)
		if err != nil {
			return Saved{}, err
		}
		references = append(references, add...)
		saved, err := Update(ctx, p, id, tasks.Change{References: &references, IfVersion: task.Version})
		if !fault.Is(err, fault.Conflict) {
			return saved, err
		}
	}
}

func referencesWithout(task tasks.Task, remove []string) ([]string, error) {
	for _, reference := range remove {
		if !slices.Contains(task.References, reference) {
			return nil, fault.New(fault.NotFound, "task #%d has no link %s", task.ID, text.Echo(reference)).
				Suggest("Its links are: %s", cmp.Or(strings.Join(task.References, ", "), "none"))
		}
	}
	return slices.DeleteFunc(task.References, func(reference string) bool { return slices.Contains(remove, reference) }), nil
}

// Deletion is the outcome of Delete.
type Deletion struct {
	Tasks []tasks.Task
	// Stopped holds the ids of the attempts that were running at those tasks.
	Stopped  []string
	Warnings []string
}

// Delete deletes a task, with cascade also its subtasks, and stops their agents and dev scripts.
func Delete(ctx context.Context, p *projects.Project, id int, cascade bool) (Deletion, error) {
	deleted, err := p.Delete(ctx, p.Caller.Author, id, cascade)
	if err != nil {
		return Deletion{}, err
	}
	stopped, err := p.Caller.Attempts.StopWhere(ctx, p.Info.ID, func(a *attempts.Attempt) bool {
		return slices.ContainsFunc(deleted, func(task tasks.Task) bool { return a.IsAt(task.UID) })
	})
	result := Deletion{Tasks: deleted, Stopped: stopped}
	if err != nil { // the deletion stands
		result.Warnings = []string{err.Error()}
	}
	return result, nil
}
