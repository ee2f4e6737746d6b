// Package tasktext words the records of tasks for a person, the same in the shell and in an editor.
package tasktext

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"xfile/internal/base/lists"
	"xfile/internal/base/text"
	"xfile/internal/ops"
	"xfile/internal/work/taskview"
	"xfile/tasks"
)

// Status spells a status.
func Status(status tasks.Status) string { return strings.ReplaceAll(string(status), "_", " ") }

// Time spells a record's time in the local zone. It returns "" for none.
func Time(stamp *string) string {
	if stamp == nil {
		return ""
	}
	t, err := time.Parse(time.RFC3339, *stamp)
	if err != nil {
		return ""
	}
	return t.Local().Format("2006-01-02 15:04")
}

// Page lays a task out as plain text, whose first line is its title.
func Page(page ops.TaskPage) string {
	t := page.Current
	var b strings.Builder
	fmt.Fprintf(&b, "#%d %s\n", t.ID, text.OneLine(t.Title))
	writeField(&b, "Status", Status(t.Status))
	writeField(&b, "Blocked by", t.BlockerReason.Text)
	writeField(&b, "Priority", string(t.Priority))
	writeField(&b, "Assignee", t.Assignee.Text)
	writeField(&b, "Tags", t.Tags)
	writeField(&b, "Code", lists.Map(t.Links, taskview.CodeLink.String)...)
	if page.Parent != nil {
		writeField(&b, "Part of", mention(*page.Parent))
	}
	writeField(&b, "Subtasks", lists.Map(page.Children, mention)...)
	writeField(&b, "Depends on", lists.Map(page.Dependencies, mention)...)
	writeField(&b, "Needed by", lists.Map(page.Dependents, mention)...)
	writeField(&b, "Entities", lists.Map(page.Entities, func(e ops.EntityRecord) string { return e.Name })...)
	writeField(&b, "Created", Time(t.CreatedAt)+" "+*cmp.Or(t.CreatedBy, new("")))
	writeField(&b, "Finished", Time(t.CompletedAt))
	if t.Description != nil {
		fmt.Fprintf(&b, "\n%s\n", strings.TrimSpace(*t.Description))
	}
	for _, comment := range page.Comments {
		indented := strings.ReplaceAll(strings.TrimSpace(comment.Content), "\n", "\n  ")
		fmt.Fprintf(&b, "\n%s, %s:\n  %s\n", text.OneLine(comment.Author), Time(comment.CreatedAt), indented)
	}
	return text.Printable(b.String())
}

// writeField gives each value a line, and the first of them the label.
func writeField(b *strings.Builder, label string, values ...string) {
	for _, value := range values {
		if value != "" {
			fmt.Fprintf(b, "%-11s %s\n", label, text.OneLine(value))
			label = ""
		}
	}
}

func mention(t ops.TaskRecord) string {
	return fmt.Sprintf("#%d %s (%s)", t.ID, t.Title, Status(t.Status))
}
