package tasks

import (
	"context"
	"slices"
	"time"

	"xfile/internal/base/fault"
	"xfile/tasks/internal/database"
)

// subtree returns a task followed by those of its descendants that are wanted, each after its parent.
func (tx *transaction) subtree(root Task, wanted func(Task) bool) []Task {
	all := []Task{root}
	for level := []int{root.ID}; len(level) > 0; {
		children := whereIn(tx, taskRows, "parent_id", level)
		slices.SortFunc(children, func(a, b Task) int { return a.ID - b.ID })
		level = nil
		for _, child := range children {
			level = append(level, child.ID)
			if wanted(child) {
				all = append(all, child)
			}
		}
	}
	return all
}

func (tx *transaction) setDeleted(all []Task, at time.Time) []Task {
	for i := range all {
		old := all[i]
		all[i].DeletedAt = at
		tx.save(old, &all[i], nil)
	}
	return all
}

// Delete hides a task and, with cascade, all its descendants. It returns them.
func (p *Project) Delete(ctx context.Context, author string, id int, cascade bool) ([]Task, error) {
	return write(ctx, p, author, func(tx *transaction) ([]Task, error) {
		root, err := tx.liveTask("task_id", id)
		if err != nil {
			return nil, err
		}
		subtree := tx.subtree(root, func(t Task) bool { return cascade && !t.isDeleted() })
		return tx.setDeleted(subtree, tx.now), nil
	})
}

// Restore brings back a task, and the descendants that were deleted with it. It returns them.
func (p *Project) Restore(ctx context.Context, author string, id int) ([]Task, error) {
	return write(ctx, p, author, func(tx *transaction) ([]Task, error) {
		root := tx.anyTask(id)
		if root == nil {
			_, err := tx.liveTask("task_id", id)
			return nil, err
		}
		if !root.isDeleted() {
			return nil, fault.New(fault.Conflict, "task #%d is not deleted", id).With("task_id", id).Suggest("There is nothing to restore.")
		}
		deletedTogether := tx.subtree(*root, func(t Task) bool { return t.DeletedAt.Equal(root.DeletedAt) })
		return tx.setDeleted(deletedTogether, time.Time{}), nil
	})
}

// Purged counts what Purge removed.
type Purged struct {
	Tasks, Entities int
	// Cutoff is the latest time of deletion that counted.
	Cutoff time.Time
}

// Purge removes for good the tasks and entities that have been deleted for at least some days.
func (p *Project) Purge(ctx context.Context, author string, days int) (Purged, error) {
	if days < 0 {
		return Purged{}, invalid("days", "must not be negative").Suggest("Pass 0 to purge all that is deleted.")
	}
	return write(ctx, p, author, func(tx *transaction) (Purged, error) {
		const due = "AND t.deleted_at > 0 AND t.deleted_at <= ?"
		cutoff := tx.now.AddDate(0, 0, -days)
		tasks := taskRows.all(tx, due, millis(cutoff))
		entities := entityRows.all(tx, due, millis(cutoff))
		for _, t := range tasks {
			tx.purgeTask(t)
		}
		for _, e := range entities {
			tx.purgeEntity(e)
		}
		return Purged{len(tasks), len(entities), cutoff}, nil
	})
}

func (tx *transaction) purgeTask(t Task) {
	tx.detach(t.ID)
	tx.Exec("DELETE FROM tasks WHERE project = {project} AND id = ?", t.ID)
	for _, table := range []string{"dependencies", "tags", "journal", "entity_links", "anchors"} {
		tx.Exec("DELETE FROM "+table+" WHERE project = {project} AND task_id = ?", t.ID)
	}
	tombstones.put(tx, &tombstone{t.UID, t.ID, t.DeletedAt})
}

func (tx *transaction) purgeEntity(e Entity) {
	tx.Exec("DELETE FROM entities WHERE project = {project} AND id = ?", e.ID)
	tx.Exec("DELETE FROM entity_links WHERE project = {project} AND entity_id = ?", e.ID)
	tx.Exec("DELETE FROM anchors WHERE project = {project} AND task_id = 0 AND entity_id = ?", e.ID)
	tombstones.put(tx, &tombstone{e.UID, e.ID, e.DeletedAt})
}

// detach takes a task out of all that point at it.
func (tx *transaction) detach(id int) {
	tx.Exec("UPDATE tasks SET spawned_by = 0 WHERE project = {project} AND spawned_by = ?", id)
	childrenAndDependents := database.Column[int](tx.Tx, `SELECT id FROM tasks WHERE project = {project} AND parent_id = ?
		UNION SELECT task_id FROM dependencies WHERE project = {project} AND needs_id = ?`, id, id)
	for _, old := range tx.tasksByID(childrenAndDependents) {
		t := old
		t.dropDependency(id)
		if t.ParentID == id {
			t.ParentID = 0
		}
		tx.save(old, &t, nil)
	}
}

// tombstone is what remains of a task or an entity that was purged.
type tombstone struct {
	UID       string    `json:"uid"`
	ID        int       `json:"id"`
	DeletedAt time.Time `json:"deleted_at"`
}

var tombstones = newTable(tableSpec{name: "purged", key: "uid", columns: "uid id deleted_at"}, func(t *tombstone) []any {
	return []any{&t.UID, &t.ID, timeColumn{&t.DeletedAt}}
})
