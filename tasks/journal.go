package tasks

import (
	"cmp"
	"context"
	"strings"
	"time"
)

// Kind says what an Entry is.
type Kind string

// The kinds of entry.
const (
	// Comment has a Text.
	Comment Kind = "comment"
	// History has a field's name as its Subject, with the Old value and the new one as Text.
	// The first has the Subject "created" or "imported".
	History Kind = "history"
	// Activity has what an agent did as its Subject, and may have a summary as Text.
	Activity Kind = "activity"
)

// Entry is one thing that was said about a task, or done to it. It never changes.
type Entry struct {
	ID      int       `json:"id"`
	UID     string    `json:"uid"`
	TaskID  int       `json:"task_id"`
	Kind    Kind      `json:"kind"`
	Author  string    `json:"author,omitempty"`
	At      time.Time `json:"at"`
	Subject string    `json:"subject,omitempty"`
	Old     string    `json:"old,omitempty"`
	Text    string    `json:"text,omitempty"`
}

var entryRows = newTable(tableSpec{
	name:    "journal",
	key:     "id",
	columns: "id uid task_id kind author made_at subject old_text new_text",
}, func(e *Entry) []any {
	return []any{&e.ID, &e.UID, &e.TaskID, &e.Kind, &e.Author, timeColumn{&e.At}, &e.Subject, &e.Old, &e.Text}
})

func (tx *transaction) record(e Entry) Entry {
	e.ID = next(&tx.last.Entry)
	e.UID = newUID()
	e.Author = tx.author
	e.At = tx.now
	entryRows.add(tx, &e)
	return e
}

func (p *Project) addEntry(ctx context.Context, e Entry) (Entry, error) {
	return write(ctx, p, strings.TrimSpace(e.Author), func(tx *transaction) (Entry, error) {
		if _, err := tx.liveTask("task_id", e.TaskID); err != nil {
			return e, err
		}
		return tx.record(e), nil
	})
}

// AddComment adds a Comment to a task.
func (p *Project) AddComment(ctx context.Context, author string, taskID int, content string) (Entry, error) {
	e := Entry{TaskID: taskID, Kind: Comment, Author: author, Text: content}
	err := cmp.Or(
		checkRequired("content", content, maxDescription),
		checkRequired("author", author, maxName),
	)
	if err != nil {
		return e, err
	}
	return p.addEntry(ctx, e)
}

// AddActivity records that an agent worked on a task.
func (p *Project) AddActivity(ctx context.Context, agent string, taskID int, action, summary string) (Entry, error) {
	e := Entry{TaskID: taskID, Kind: Activity, Author: agent, Subject: action, Text: summary}
	err := cmp.Or(
		checkRequired("agent_name", agent, maxName),
		checkRequired("action", action, maxName),
		checkText("summary", summary, maxDescription),
	)
	if err != nil {
		return e, err
	}
	return p.addEntry(ctx, e)
}

// Journal returns a task's entries of one kind, oldest first.
func (p *Project) Journal(ctx context.Context, taskID int, kind Kind, window Window) (Page[Entry], error) {
	return read(ctx, p, func(tx *transaction) (Page[Entry], error) {
		if _, err := tx.liveTask("task_id", taskID); err != nil {
			return Page[Entry]{}, err
		}
		return entryRows.page(tx, window, "AND t.task_id = ? AND t.kind = ?", "t.made_at, t.id", taskID, kind), nil
	})
}
