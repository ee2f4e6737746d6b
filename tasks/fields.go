package tasks

import (
	"encoding/json"
	"strconv"
	"time"
)

// field is a part of a task that has a history.
type field struct {
	name string
	// text is how the history shows its value.
	text func(*Task) string
	// take copies it, with whatever goes with it.
	take func(to, from *Task)
}

// The subjects of history entries that are not the names of fields.
const (
	created  = "created"
	imported = "imported"
)

func textField(name string, of func(*Task) *string) field {
	return field{name, func(t *Task) string { return *of(t) }, func(to, from *Task) { *of(to) = *of(from) }}
}

var fields = []field{
	textField("title", func(t *Task) *string { return &t.Title }),
	textField("description", func(t *Task) *string { return &t.Description }),
	textField("tags", func(t *Task) *string { return &t.Tags }),
	textField("blocker_reason", func(t *Task) *string { return &t.BlockerReason }),
	{"status", func(t *Task) string { return string(t.Status) }, func(to, from *Task) { to.Status, to.CompletedAt = from.Status, from.CompletedAt }},
	{"priority", func(t *Task) string { return string(t.Priority) }, func(to, from *Task) { to.Priority = from.Priority }},
	{"assignee", func(t *Task) string { return t.Assignee }, func(to, from *Task) { to.Assignee, to.Claimed = from.Assignee, from.Claimed }},
	{"parent_task_id", func(t *Task) string { return idText(t.ParentID) }, func(to, from *Task) { to.ParentID = from.ParentID }},
	{"depends_on", func(t *Task) string { return listText(t.DependsOn) }, func(to, from *Task) { to.DependsOn = from.DependsOn }},
	{"file_references", func(t *Task) string { return listText(t.References) }, func(to, from *Task) { to.References = from.References }},
	{"deleted_at", func(t *Task) string { return timeText(t.DeletedAt) }, func(to, from *Task) { to.DeletedAt = from.DeletedAt }},
}

func idText(id int) string {
	if id == 0 {
		return ""
	}
	return strconv.Itoa(id)
}

func listText[T int | string](list []T) string {
	if len(list) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(list) // numbers and strings always encode
	return string(encoded)
}

func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339Nano)
}
