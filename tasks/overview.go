package tasks

import (
	"cmp"
	"context"
	"slices"

	"xfile/tasks/internal/database"
)

// Overview is a project by status, at one moment.
type Overview struct {
	Columns map[Status]Page[Task]
	// Subtasks holds, by id, the progress of those tasks in Columns that have any.
	Subtasks map[int]Progress
	// Tags and Assignees are those of all tasks that are not deleted, whatever the filter, in order.
	Tags, Assignees []Count
}

// Progress counts a task's subtasks, without the cancelled ones.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Count says how many tasks have a value.
type Count struct {
	Value string `json:"value"`
	Tasks int    `json:"count"`
}

// Overview applies a filter to each status that has a limit, in place of the filter's own statuses and window.
func (p *Project) Overview(ctx context.Context, filter Filter, limits map[Status]int) (Overview, error) {
	if err := filter.check(); err != nil {
		return Overview{}, err
	}
	return read(ctx, p, func(tx *transaction) (Overview, error) {
		o := Overview{Columns: map[Status]Page[Task]{}}
		var shown []int
		for status, limit := range limits {
			filter.Statuses = []Status{status}
			filter.Window = Window{Limit: limit}
			o.Columns[status] = tx.list(filter)
			for _, t := range o.Columns[status].Items {
				shown = append(shown, t.ID)
			}
		}
		o.Subtasks = tx.progressOf(shown)
		o.Tags = tx.counts("SELECT g.tag, count(*) FROM tags g WHERE g.project = {project} AND g.task_id NOT IN " +
			"(SELECT id FROM tasks WHERE project = {project} AND deleted_at > 0) GROUP BY g.tag")
		o.Assignees = tx.counts("SELECT assignee, CAST(sum(total) AS BIGINT) FROM tallies " +
			"WHERE project = {project} AND total > 0 AND assignee <> '' GROUP BY assignee")
		return o, nil
	})
}

func (tx *transaction) counts(query string) []Count {
	all := database.Select(tx.Tx, func(scan database.Scan) (c Count) {
		scan(&c.Value, &c.Tasks)
		return c
	}, query)
	slices.SortFunc(all, func(a, b Count) int {
		return cmp.Or(cmp.Compare(fold(a.Value), fold(b.Value)), cmp.Compare(a.Value, b.Value))
	})
	return all
}

func (tx *transaction) progressOf(parents []int) map[int]Progress {
	children := inChunks(parents, func(marks string, args []any) []Task {
		statement := "SELECT parent_id, status FROM tasks" + tx.Using("tasks_by_parent") +
			" WHERE project = {project} AND parent_id IN (" + marks + ") AND deleted_at = 0"
		return database.Select(tx.Tx, func(scan database.Scan) (t Task) {
			scan(&t.ParentID, &t.Status)
			return t
		}, statement, args...)
	})
	progress := map[int]Progress{}
	for _, child := range children {
		p := progress[child.ParentID]
		if child.Status == Done {
			p.Done++
		}
		if child.Status == Done || child.Status.IsOpen() {
			p.Total++
			progress[child.ParentID] = p
		}
	}
	return progress
}
