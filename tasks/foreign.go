package tasks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"xfile/internal/base/text"
)

// The helpers here fit another program's data to our rules. What does not fit in a field
// goes into a comment, so that no text is lost.

// stableUID lets a second import recognise what the first one brought.
func stableUID(parts ...any) string {
	return uuid.NewSHA1(uuid.NameSpaceOID, []byte(join(parts, "\x00"))).String()
}

func (a *archive) note(format string, args ...any) {
	a.notes = append(a.notes, fmt.Sprintf(format, args...))
}

func plainText(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\ufffd"), "\x00", "\ufffd")
}

func shortName(s string) string { return text.Shorten(plainText(strings.TrimSpace(s)), maxName) }

func cut(s string, limit int) (head, rest string) {
	if utf8.RuneCountInString(s) <= limit {
		return s, ""
	}
	head = string([]rune(s)[:limit])
	return head, s[len(head):]
}

var timeLayouts = []string{time.RFC3339Nano, "2006-01-02T15:04:05.999999999", "2006-01-02T15:04:05.999999999Z0700", time.DateOnly}

// parseTime takes a time without a zone for a local one. It returns zero for what it cannot read.
func parseTime(value string) time.Time {
	value = strings.Replace(strings.TrimSpace(value), " ", "T", 1)
	for _, layout := range timeLayouts {
		t, err := time.ParseInLocation(layout, value, time.Local)
		if err == nil && checkTimes(&t) == nil {
			return t
		}
	}
	return time.Time{}
}

// timeOr notes a time that is there but cannot be read.
func (a *archive) timeOr(label, value string, fallback time.Time) time.Time {
	t := parseTime(value)
	if t.IsZero() && value != "" {
		a.note("%s has the time %q, which cannot be read", label, text.Shorten(value, 80))
	}
	return cmp.Or(t, fallback)
}

// comment adds as many comments as the text takes.
func (a *archive) comment(t *Task, author, content string, at time.Time, identity string) {
	content = plainText(content)
	for part := 0; strings.TrimSpace(content) != ""; part++ {
		var head string
		head, content = cut(content, maxDescription)
		a.entries = append(a.entries, Entry{
			UID:    stableUID(t.UID, identity, part, head),
			TaskID: t.ID,
			Kind:   Comment,
			Author: cmp.Or(shortName(author), importer),
			At:     at,
			Text:   head,
		})
	}
}

// keepAsComment is for what a task has no field for.
func (a *archive) keepAsComment(t *Task, heading, content string) {
	a.comment(t, importer, heading+":\n"+content, t.CreatedAt, heading)
}

// addForeign makes a task obey the rules, and adds it.
func (a *archive) addForeign(label string, t Task) error {
	fit := func(name string, value *string, limit int) {
		head, rest := cut(plainText(*value), limit)
		*value = head
		if rest != "" {
			a.note("the %s of %s is over %d characters; the rest is in a comment", name, label, limit)
			a.keepAsComment(&t, "The rest of the "+name, rest)
		}
	}
	t.Title = cmp.Or(strings.TrimSpace(t.Title), "(no title)")
	t.Tags = plainText(t.Tags)
	t.Assignee = shortName(t.Assignee)
	t.CreatedBy = shortName(t.CreatedBy)
	fit("title", &t.Title, maxTitle)
	fit("description", &t.Description, maxDescription)
	fit("blocker reason", &t.BlockerReason, maxDescription)
	t.clean()
	if t.Status == Blocked && t.BlockerReason == "" {
		t.BlockerReason = "Blocked in " + a.Format + ", with no reason given"
	}
	if checkTags(t.Tags) != nil {
		a.note("the tags of %s are too long; they are in a comment", label)
		a.keepAsComment(&t, "Tags", t.Tags)
		t.Tags = ""
	}
	t.References = slices.DeleteFunc(t.References, func(r string) bool { return r == "" })
	isInvalid := func(reference string) bool { return checkText("", reference, maxReference) != nil }
	if len(t.References) > maxReferences || slices.ContainsFunc(t.References, isInvalid) {
		a.note("the file references of %s are too many or too long; they are in a comment", label)
		a.keepAsComment(&t, "File references", strings.Join(t.References, "\n"))
		t.References = nil
	}
	if err := t.check(); err != nil {
		return badImport("%s: %v", label, err)
	}
	a.entries = append(a.entries, a.importEntry(label, &t))
	a.tasks = append(a.tasks, t)
	return nil
}

// importEntry stands for the state of the source: its uid is a hash of that. A later import that has another looks for changes.
func (a *archive) importEntry(label string, t *Task) Entry {
	state := []any{t.UID, t.UpdatedAt.UnixMilli()}
	for _, f := range fields {
		state = append(state, f.text(t))
	}
	return Entry{
		UID:     stableUID(state...),
		TaskID:  t.ID,
		Kind:    History,
		Author:  importer,
		At:      t.UpdatedAt,
		Subject: imported,
		Text:    a.Format + " " + label,
	}
}
