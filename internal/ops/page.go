package ops

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"xfile/internal/base/text"
	"xfile/tasks"
)

// InWords spells a status for a person.
func InWords(status tasks.Status) string { return strings.ReplaceAll(string(status), "_", " ") }

// LocalTime spells a record's time for a person.
func LocalTime(stamp *string) string {
	t, err := time.Parse(time.RFC3339, *cmp.Or(stamp, new("")))
	if err != nil {
		return ""
	}
	return t.Local().Format("2006-01-02 15:04")
}

// Text lays a task out for a person, as plain text whose first line is its title.
func (page TaskPage) Text() string {
	t := page.Current
	var b strings.Builder
	fmt.Fprintf(&b, "#%d %s\n", t.ID, text.OneLine(t.Title))
	field := func(label string, values ...string) {
		for _, value := range values {
			if value != "" {
				fmt.Fprintf(&b, "%-11s %s\n", label, text.OneLine(value))
				label = ""
			}
		}
	}
	mention := func(other TaskRecord) string {
		return fmt.Sprintf("#%d %s (%s)", other.ID, other.Title, InWords(other.Status))
	}
	field("Status", InWords(t.Status))
	field("Blocked by", t.BlockerReason.Text)
	field("Priority", string(t.Priority))
	field("Assignee", t.Assignee.Text)
	field("Tags", t.Tags)
	field("Code", mapAll(t.Links, CodeLink.String)...)
	if page.Parent != nil {
		field("Part of", mention(*page.Parent))
	}
	field("Subtasks", mapAll(page.Children, mention)...)
	field("Depends on", mapAll(page.Dependencies, mention)...)
	field("Needed by", mapAll(page.Dependents, mention)...)
	field("Entities", mapAll(page.Entities, func(e EntityRecord) string { return e.Name })...)
	field("Created", LocalTime(t.CreatedAt)+" "+*cmp.Or(t.CreatedBy, new("")))
	field("Finished", LocalTime(t.CompletedAt))
	if t.Description != nil {
		fmt.Fprintf(&b, "\n%s\n", strings.TrimSpace(*t.Description))
	}
	for _, comment := range page.Comments {
		fmt.Fprintf(&b, "\n%s, %s:\n  %s\n", text.OneLine(comment.Author), LocalTime(comment.CreatedAt), strings.ReplaceAll(strings.TrimSpace(comment.Content), "\n", "\n  "))
	}
	return text.Printable(b.String())
}
