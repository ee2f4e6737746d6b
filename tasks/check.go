package tasks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/internal/base/text"
)

// Limits on text, in characters.
const (
	maxTitle       = 500
	maxDescription = 10000
	maxName        = 200
	maxTag         = 200
	maxTags        = 2000
	maxReference   = 1000
	maxMetadata    = 100000
)

// Limits on lists.
const (
	maxReferences   = 200
	maxDependencies = 1000
)

func invalid(field, format string, args ...any) *Error {
	return fault.New(fault.InvalidArgument, "%s %s", field, fmt.Sprintf(format, args...)).With("field", field)
}

func checkText(field, value string, limit int) error {
	length := utf8.RuneCountInString(value)
	switch {
	case length > limit:
		return invalid(field, "has %d characters, and the limit is %d", length, limit).
			With("length", length).With("max_length", limit).Suggest("Shorten %s by %d characters.", field, length-limit)
	case !utf8.ValidString(value) || strings.ContainsRune(value, 0):
		return invalid(field, "has a NUL character, or bytes that are not UTF-8").Suggest("Pass plain text.")
	}
	return nil
}

func checkRequired(field, value string, limit int) error {
	if strings.TrimSpace(value) == "" {
		return invalid(field, "must not be empty").Suggest("Pass %s, of 1 to %d characters.", field, limit)
	}
	return checkText(field, value, limit)
}

func checkChoice[T ~string](field string, value T, allowed []T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return invalid(field, "must be one of %s, not %q", join(allowed, ", "), text.Shorten(string(value), 80)).
		With("allowed", allowed).Suggest("Pass one of the allowed values.")
}

func checkCount(field string, count, limit int) error {
	if count > limit {
		return invalid(field, "has %d entries, and the limit is %d", count, limit).
			With("max_length", limit).Suggest("Split the task into subtasks.")
	}
	return nil
}

func checkTags(tags string) error {
	for tag := range strings.FieldsSeq(tags) {
		if err := checkText("tags", tag, maxTag); err != nil {
			return err
		}
	}
	return checkText("tags", tags, maxTags)
}

// check applies the rules that need nothing but the task itself.
func (t *Task) check() error {
	problems := []error{
		checkRequired("title", t.Title, maxTitle),
		checkText("description", t.Description, maxDescription),
		checkChoice("status", t.Status, Statuses()),
		checkChoice("priority", t.Priority, Priorities()),
		checkText("blocker_reason", t.BlockerReason, maxDescription),
		checkText("assignee", t.Assignee, maxName),
		checkText("created_by", t.CreatedBy, maxName),
		checkText("parent_workspace_id", t.Attempt, maxName),
		checkTags(t.Tags),
		checkCount("depends_on", len(t.DependsOn), maxDependencies),
		checkCount("file_references", len(t.References), maxReferences),
	}
	for _, reference := range t.References {
		problems = append(problems, checkRequired("file_references", reference, maxReference))
	}
	if t.Status == Blocked && t.BlockerReason == "" {
		noReason := invalid("blocker_reason", "is required for a task that is blocked").
			Suggest("Pass blocker_reason with what it waits for.")
		problems = append(problems, noReason)
	}
	return cmp.Or(problems...)
}

// Check finds the faults that a change has whatever task it is for, so that a caller can
// know of them before it does any work.
func (c Change) Check() error {
	t := Task{Title: "any", Status: Todo, Priority: Medium}
	t.apply(c)
	set(&t.Description, c.Description)
	t.clean()
	return t.check()
}

// cleanTags also takes commas for separators, as people type them.
func cleanTags(tags string) string {
	separates := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
	tags = norm.NFC.String(strings.ToLower(tags))
	words := strings.FieldsFunc(tags, separates)
	return strings.Join(lists.Distinct(words), " ")
}

// fold makes texts equal that differ only in letter case or in how they are encoded.
func fold(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(s)
	}
	return cases.Fold().String(norm.NFKC.String(s))
}

func join[T any](values []T, separator string) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = fmt.Sprint(value)
	}
	return strings.Join(words, separator)
}
