package tasks

import (
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/tasks/internal/database"
)

var taskRows = newTable(tableSpec{
	name: "tasks",
	key:  "id",
	columns: `id uid title description status priority parent_id
		depends_on tags file_references blocker_reason
		assignee claimed created_by workspace attempt spawned_by
		created_at updated_at completed_at deleted_at
		version waiting`,
	derived: "folded_title",
}, func(t *Task) []any {
	return []any{
		&t.ID, &t.UID, &t.Title, &t.Description, &t.Status, priorityColumn{&t.Priority}, &t.ParentID,
		jsonColumn{&t.DependsOn}, &t.Tags, jsonColumn{&t.References}, &t.BlockerReason,
		&t.Assignee, flagColumn{&t.Claimed}, &t.CreatedBy, jsonColumn{&t.Workspace}, &t.Attempt, &t.SpawnedBy,
		timeColumn{&t.CreatedAt}, timeColumn{&t.UpdatedAt}, timeColumn{&t.CompletedAt}, timeColumn{&t.DeletedAt},
		&t.Version, &t.Waiting,
	}
})

func (t *Task) isDeleted() bool { return !t.DeletedAt.IsZero() }

// blocksDependents reports whether the tasks that depend on t have to wait.
func (t *Task) blocksDependents() bool { return t.Status != Done && !t.isDeleted() }

// dropDependency leaves the list of any copy of t as it is.
func (t *Task) dropDependency(id int) {
	t.DependsOn = slices.DeleteFunc(slices.Clone(t.DependsOn), func(other int) bool { return other == id })
}

// anyTask returns a task even if it is deleted, or nil.
func (tx *transaction) anyTask(id int) *Task { return taskRows.one(tx, "AND t.id = ?", id) }

// liveTask names field in its error if there is no such task.
func (tx *transaction) liveTask(field string, id int) (Task, error) {
	t := tx.anyTask(id)
	switch {
	case t == nil:
		return Task{}, fault.New(fault.NotFound, "there is no task #%d in this project", id).With("field", field).With("task_id", id).
			Suggest("List or search the tasks to find its id, and check that this is the right project.")
	case t.isDeleted():
		return Task{}, fault.New(fault.NotFound, "task #%d is deleted", id).With("field", field).With("task_id", id).
			Suggest("Restore it first, if you need it.")
	}
	return *t, nil
}

// tasksByID returns tasks in the order of their ids.
func (tx *transaction) tasksByID(ids []int) []Task {
	position := make(map[int]int, len(ids))
	for i, id := range ids {
		position[id] = i
	}
	found := whereIn(tx, taskRows, "id", ids)
	slices.SortFunc(found, func(a, b Task) int { return position[a.ID] - position[b.ID] })
	return found
}

// unfinished returns those of some tasks that block their dependents. The "+ 0" keeps the planner on the primary key.
func (tx *transaction) unfinished(ids []int) []int {
	return inChunks(ids, func(marks string, args []any) []int {
		return database.Column[int](tx.Tx, "SELECT id FROM tasks WHERE project = {project} AND id IN ("+marks+
			") AND deleted_at + 0 = 0 AND status <> 'done' ORDER BY id", args...)
	})
}

func (t *Task) searchText() string {
	if t.isDeleted() {
		return ""
	}
	return t.Title + "\x1f" + t.Description
}

var (
	dependencyRows = database.RowsOf("dependencies", "task_id needs_id")
	tagRows        = database.RowsOf("tags", "task_id tag")
)

func (tx *transaction) addDependencies(t *Task) {
	for _, id := range t.DependsOn {
		tx.Insert(dependencyRows, t.ID, id)
	}
}

func (tx *transaction) addTags(t *Task) {
	for tag := range strings.FieldsSeq(t.Tags) {
		tx.Insert(tagRows, t.ID, tag)
	}
}

func (tx *transaction) addSearchText(t *Task) {
	if text := t.searchText(); text != "" {
		tx.AddText(t.ID, fold(text))
	}
}

// insert writes a new task, whose Waiting is set, and all that is derived from it but its tally.
// It reads nothing, so that an import need not wait for the database after each.
func (tx *transaction) insert(t *Task, anchorsOf func(reference string) []Anchor) {
	taskRows.add(tx, t, fold(t.Title))
	tx.addDependencies(t)
	tx.addTags(t)
	tx.addSearchText(t)
	for _, reference := range t.References {
		tx.addLink(Link{Owner{TaskID: t.ID}, reference, anchorsOf(reference)})
	}
}

// store writes a task that has changed, and all that is derived from it.
func (tx *transaction) store(old Task, t *Task, anchors map[string]Anchor) {
	if !slices.Equal(old.DependsOn, t.DependsOn) {
		tx.Exec("DELETE FROM dependencies WHERE project = {project} AND task_id = ?", t.ID)
		tx.addDependencies(t)
	}
	t.Waiting = len(tx.unfinished(t.DependsOn))
	taskRows.put(tx, t, fold(t.Title))
	if old.tallyKey() != t.tallyKey() || old.isDeleted() != t.isDeleted() {
		tx.tally(&old, -1)
		tx.tally(t, 1)
	}
	if old.blocksDependents() != t.blocksDependents() {
		step := 1
		if old.blocksDependents() {
			step = -1
		}
		tx.Exec(`UPDATE tasks SET waiting = waiting + ? WHERE project = {project}
			AND id IN (SELECT task_id FROM dependencies WHERE project = {project} AND needs_id = ?)`, step, t.ID)
	}
	if old.Tags != t.Tags {
		tx.Exec("DELETE FROM tags WHERE project = {project} AND task_id = ?", t.ID)
		tx.addTags(t)
	}
	if old.searchText() != t.searchText() {
		tx.RemoveText(t.ID)
		tx.addSearchText(t)
	}
	tx.setReferences(Owner{TaskID: t.ID}, old.References, t.References, anchors)
}

// tallyKey is what the table tallies counts live tasks by.
type tallyKey struct {
	status   Status
	priority Priority
	assignee string
}

func (t *Task) tallyKey() tallyKey { return tallyKey{t.Status, t.Priority, t.Assignee} }

func (tx *transaction) tally(t *Task, step int) {
	if !t.isDeleted() {
		tx.addToTally(t.tallyKey(), step)
	}
}

func (tx *transaction) addToTally(key tallyKey, step int) {
	tx.Exec(`INSERT INTO tallies (project, status, priority, assignee, total) VALUES ({project}, ?, ?, ?, ?)
		ON CONFLICT (project, status, priority, assignee) DO UPDATE SET total = tallies.total + excluded.total`,
		key.status, key.priority.rank(), key.assignee, step)
}

// save records a change to a task in its history, and stores it. It does nothing if nothing differs.
func (tx *transaction) save(old Task, t *Task, anchors map[string]Anchor) {
	changed := old.Claimed != t.Claimed
	for _, f := range fields {
		if before, after := f.text(&old), f.text(t); before != after {
			changed = true
			tx.record(Entry{TaskID: t.ID, Kind: History, Subject: f.name, Old: before, Text: after})
		}
	}
	if changed {
		t.UpdatedAt = tx.now
		t.Version = old.Version + 1
		tx.store(old, t, anchors)
	}
}
