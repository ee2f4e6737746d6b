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
	{
		name: "status",
		text: func(t *Task) string { return string(t.Status) },
		take: func(to, from *Task) {
			to.Status = from.Status
			to.CompletedAt = from.CompletedAt
		},
	},
	{
		name: "priority",
		text: func(t *Task) string { return string(t.Priority) },
		take: func(to, from *Task) { to.Priority = from.Priority },
	},
	{
		name: "assignee",
		text: func(t *Task) string { return t.Assignee },
		take: func(to, from *Task) {
			to.Assignee = from.Assignee
			to.Claimed = from.Claimed
		},
	},
	{
		name: "parent_task_id",
		text: func(t *Task) string { return idText(t.ParentID) },
		take: func(to, from *Task) { to.ParentID = from.ParentID },
	},
	{
		name: "depends_on",
		text: func(t *Task) string { return listText(t.DependsOn) },
		take: func(to, from *Task) { to.DependsOn = from.DependsOn },
	},
	{
		name: "file_references",
		text: func(t *Task) string { return listText(t.References) },
		take: func(to, from *Task) { to.References = from.References },
	},
	{
		name: "deleted_at",
		text: func(t *Task) string { return timeText(t.DeletedAt) },
		take: func(to, from *Task) { to.DeletedAt = from.DeletedAt },
	},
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
