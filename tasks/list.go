package tasks

import (
	"cmp"
	"context"
	"errors"
	"time"

	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
)

// Order is a way to sort tasks.
type Order int

// The orders. Filter.Reverse turns each around.
const (
	// ByCreation puts the newest first, as ByUpdate does the latest to change.
	ByCreation Order = iota
	ByUpdate
	// ByTitle runs from A to Z.
	ByTitle
	// ByPriority puts the highest first, and then the oldest.
	ByPriority
	// ByRelevance is ByUpdate, after putting first the tasks that have Filter.Text in their title.
	ByRelevance
)

// Filter selects the tasks that meet all of its conditions. The zero value selects all that are not deleted.
type Filter struct {
	Statuses []Status
	Priority Priority
	// ParentID may point at 0 for top-level tasks, and Assignee at "" for unassigned ones.
	ParentID *int
	Assignee *string
	// Tags must all be present, each whole.
	Tags string
	// Text must be in the title or the description, literally but in any letter case.
	Text string
	// Ready selects what is still to do and waits for nothing.
	Ready bool
	// Deleted selects the deleted tasks instead. They are not found by Text.
	Deleted bool
	// DependsOn and SpawnedBy are the id of a task.
	DependsOn, SpawnedBy int

	CreatedAfter, CreatedBefore, UpdatedAfter, UpdatedBefore time.Time

	Order   Order
	Reverse bool
	Window
}

// Get returns a task that is not deleted.
func (p *Project) Get(ctx context.Context, id int) (Task, error) {
	return read(ctx, p, func(tx *transaction) (Task, error) { return tx.liveTask("task_id", id) })
}

// WithUID returns a task that is not deleted, whatever number an import has given it.
func (p *Project) WithUID(ctx context.Context, uid string) (Task, error) {
	return read(ctx, p, func(tx *transaction) (Task, error) {
		if t := taskRows.one(tx, "AND t.uid = ?", uid); t != nil {
			return tx.liveTask("task_id", t.ID)
		}
		return Task{}, fault.New(fault.NotFound, "the task is not in this project").Suggest("It was purged, or has yet to be imported.")
	})
}

// GetAll returns those of some tasks that exist, deleted or not.
func (p *Project) GetAll(ctx context.Context, ids []int) ([]Task, error) {
	return read(ctx, p, func(tx *transaction) ([]Task, error) { return tx.tasksByID(lists.Distinct(ids)), nil })
}

// Family returns a task and its descendants, each after its parent.
func (p *Project) Family(ctx context.Context, id int) ([]Task, error) {
	return read(ctx, p, func(tx *transaction) ([]Task, error) {
		root, err := tx.liveTask("task_id", id)
		if err != nil {
			return nil, err
		}
		shown := map[int]bool{id: true}
		return tx.subtree(root, func(t Task) bool {
			shown[t.ID] = shown[t.ParentID] && !t.isDeleted()
			return shown[t.ID]
		}), nil
	})
}

// List returns a page of tasks.
func (p *Project) List(ctx context.Context, filter Filter) (Page[Task], error) {
	if err := filter.check(); err != nil {
		return Page[Task]{}, err
	}
	return read(ctx, p, func(tx *transaction) (Page[Task], error) { return tx.list(filter), nil })
}

func (f Filter) check() error {
	problems := []error{checkTags(cleanTags(f.Tags))}
	if f.Assignee != nil {
		problems = append(problems, checkText("assignee", *f.Assignee, maxName))
	}
	if f.Priority != "" {
		problems = append(problems, checkChoice("priority", f.Priority, Priorities()))
	}
	for _, status := range f.Statuses {
		problems = append(problems, checkChoice("status", status, Statuses()))
	}
	if problem, ok := errors.AsType[*Error](cmp.Or(problems...)); ok {
		problem.Code = fault.InvalidFilter
		return problem
	}
	return checkText("search_term", f.Text, maxReference)
}
