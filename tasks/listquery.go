package tasks

import (
	"slices"
	"strings"
	"time"

	"xfile/internal/base/lists"
	"xfile/tasks/internal/database"
)

// query collects SQL with its arguments.
type query struct {
	text string
	args []any
}

func (q *query) and(condition string, args ...any) {
	q.add(query{" AND " + condition, args})
}

func (q *query) add(more query) {
	q.text += more.text
	q.args = append(q.args, more.args...)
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
	addBound := func(condition string, bound time.Time) {
		if !bound.IsZero() {
			q.and(condition, bound.UnixMilli())
		}
	}
	addBound("t.created_at > ?", f.CreatedAfter)
	addBound("t.created_at < ?", f.CreatedBefore)
	addBound("t.updated_at > ?", f.UpdatedAfter)
	addBound("t.updated_at < ?", f.UpdatedBefore)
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

func (tx *transaction) list(f Filter) Page[Task] {
	candidates := tx.takeSelectiveCondition(&f)
	if candidates.text != "" {
		return tx.listAmong(candidates, f)
	}
	from := query{text: taskRows.from}
	from.add(f.conditions())
	ids := tx.sortedIDs(from, f.ordering(), f.Window)
	items := tx.tasksByID(ids)
	return Page[Task]{items, f.total(len(ids), func() int { return tx.count(f) })}
}

// listAmong is list within the ids that a query gives.
func (tx *transaction) listAmong(candidates query, f Filter) Page[Task] {
	from := query{
		text: " FROM (" + candidates.text + ") found CROSS JOIN tasks t" + tx.Using("tasks_in_brief") +
			" WHERE t.project = {project} AND t.id = found.id",
		args: candidates.args,
	}
	from.add(f.conditions())
	// All of these have to be sorted, so a second query to count them would double the work.
	ids := tx.sortedIDs(from, f.ordering(), Window{})
	start := min(max(f.Offset, 0), len(ids))
	page := ids[start:]
	if f.Limit > 0 {
		page = page[:min(f.Limit, len(page))]
	}
	return Page[Task]{tx.tasksByID(page), len(ids)}
}

// sortedIDs selects only ids, since whole rows are large to sort.
func (tx *transaction) sortedIDs(from, order query, window Window) []int {
	statement := "SELECT t.id" + from.text + " ORDER BY " + order.text + window.clause()
	return database.Column[int](tx.Tx, statement, slices.Concat(from.args, order.args)...)
}

// count reads the tallies in place of the tasks, if they have all that the filter asks about.
func (tx *transaction) count(f Filter) int {
	all := f.conditions()
	tallied := f.talliedConditions()
	if all.text == tallied.text+" AND "+isLive {
		const sum = "SELECT coalesce(sum(total), 0) FROM tallies t WHERE project = {project}"
		return database.Value[int](tx.Tx, sum+tallied.text, tallied.args...)
	}
	return database.Value[int](tx.Tx, "SELECT count(*)"+taskRows.from+all.text, all.args...)
}

// takeSelectiveCondition takes out of a filter a condition that few tasks are likely to meet, if it has
// one, and returns a query for their ids.
func (tx *transaction) takeSelectiveCondition(f *Filter) (q query) {
	firstTag, otherTags, _ := strings.Cut(cleanTags(f.Tags), " ")
	switch {
	case f.Text != "":
		q.text, q.args = tx.Matching(fold(f.Text))
	case f.DependsOn != 0:
		q = query{"SELECT task_id AS id FROM dependencies WHERE project = {project} AND needs_id = ?", []any{f.DependsOn}}
		f.DependsOn = 0
	case firstTag != "":
		q = query{"SELECT task_id AS id FROM tags WHERE project = {project} AND tag = ?", []any{firstTag}}
		f.Tags = otherTags
	}
	return q
}
