package tasks

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/tasks/internal/database"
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

// query collects SQL with its arguments.
type query struct {
	text string
	args []any
}

func (q *query) and(condition string, args ...any) {
	q.text, q.args = q.text+" AND "+condition, append(q.args, args...)
}

// talliedConditions are those that the tallies have the columns for.
func (f Filter) talliedConditions() (q query) {
	if statuses := lists.Distinct(f.Statuses); len(statuses) > 0 {
		q.and("t.status IN ("+database.Marks(len(statuses))+")", database.Args(statuses)...)
	}
	if f.Priority != "" {
		q.and("t.priority = ?", f.Priority.rank())
	}
	if f.Assignee != nil {
		q.and("t.assignee = ?", *f.Assignee)
	}
	return q
}

const isLive = "t.deleted_at = 0"

// conditions are about the table t, and each starts with AND.
func (f Filter) conditions() query {
	q := f.talliedConditions()
	if f.Deleted {
		q.and("t.deleted_at > 0")
	} else {
		q.and(isLive)
	}
	if f.Ready {
		q.and("t.status = 'todo' AND t.waiting = 0")
	}
	if f.ParentID != nil {
		q.and("t.parent_id = ?", *f.ParentID)
	}
	if f.SpawnedBy != 0 {
		q.and("t.spawned_by = ?", f.SpawnedBy)
	}
	for tag := range strings.FieldsSeq(cleanTags(f.Tags)) {
		q.and("t.id IN (SELECT task_id FROM tags WHERE project = {project} AND tag = ?)", tag)
	}
	if f.DependsOn != 0 {
		q.and("t.id IN (SELECT task_id FROM dependencies WHERE project = {project} AND needs_id = ?)", f.DependsOn)
	}
	for condition, bound := range map[string]time.Time{"t.created_at > ?": f.CreatedAfter, "t.created_at < ?": f.CreatedBefore,
		"t.updated_at > ?": f.UpdatedAfter, "t.updated_at < ?": f.UpdatedBefore} {
		if !bound.IsZero() {
			q.and(condition, bound.UnixMilli())
		}
	}
	return q
}

func (f Filter) ordering() (q query) {
	switch f.Order {
	case ByUpdate:
		q.text = "t.updated_at DESC, t.id DESC"
	case ByTitle:
		q.text = "t.folded_title ASC, t.id ASC"
	case ByPriority:
		q.text = "t.priority ASC, t.created_at ASC, t.id ASC"
	case ByRelevance:
		q = query{"t.folded_title" + database.Like + " DESC, t.updated_at DESC, t.id DESC", []any{database.Containing(fold(f.Text))}}
	default:
		q.text = "t.created_at DESC, t.id DESC"
	}
	if f.Reverse {
		q.text = strings.NewReplacer(" ASC", " DESC", " DESC", " ASC").Replace(q.text)
	}
	return q
}

// list sorts only ids, since whole rows are large.
func (tx *transaction) list(f Filter) Page[Task] {
	order := f.ordering()
	sorted := func(from query, window Window) []int {
		return database.Column[int](tx.Tx, "SELECT t.id"+from.text+" ORDER BY "+order.text+window.clause(), slices.Concat(from.args, order.args)...)
	}
	if found := tx.takeSelectiveCondition(&f); found.text != "" {
		// All of these have to be sorted, so counting them as well would double the work.
		conditions := f.conditions()
		ids := sorted(query{" FROM (" + found.text + ") found CROSS JOIN tasks t" + tx.Using("tasks_in_brief") +
			" WHERE t.project = {project} AND t.id = found.id" + conditions.text,
			append(found.args, conditions.args...)}, Window{})
		page := ids[min(max(f.Offset, 0), len(ids)):]
		if f.Limit > 0 {
			page = page[:min(f.Limit, len(page))]
		}
		return Page[Task]{tx.tasksByID(page), len(ids)}
	}
	conditions := f.conditions()
	ids := sorted(query{taskRows.from + conditions.text, conditions.args}, f.Window)
	return Page[Task]{tx.tasksByID(ids), f.total(len(ids), func() int {
		if tallied := f.talliedConditions(); conditions.text == tallied.text+" AND "+isLive {
			return database.Value[int](tx.Tx, "SELECT coalesce(sum(total), 0) FROM tallies t WHERE project = {project}"+tallied.text, tallied.args...)
		}
		return database.Value[int](tx.Tx, "SELECT count(*)"+taskRows.from+conditions.text, conditions.args...)
	})}
}

// takeSelectiveCondition takes out of a filter a condition that few tasks are likely to meet, if it has
// one, and returns a query for their ids.
func (tx *transaction) takeSelectiveCondition(f *Filter) (q query) {
	switch tag, rest, _ := strings.Cut(cleanTags(f.Tags), " "); {
	case f.Text != "":
		q.text, q.args = tx.Matching(fold(f.Text))
	case f.DependsOn != 0:
		q, f.DependsOn = query{"SELECT task_id AS id FROM dependencies WHERE project = {project} AND needs_id = ?", []any{f.DependsOn}}, 0
	case tag != "":
		q, f.Tags = query{"SELECT task_id AS id FROM tags WHERE project = {project} AND tag = ?", []any{tag}}, rest
	}
	return q
}
