package tasks

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"
)

// Snippet is a text that @name stands for in a description.
type Snippet struct {
	Name string `json:"name"`
	// Content is empty for a snippet that was removed.
	Content   string    `json:"content"`
	UpdatedAt time.Time `json:"updated_at"`
}

var snippetRows = newTable(tableSpec{name: "snippets", key: "name", columns: "name content updated_at"}, func(s *Snippet) []any {
	return []any{&s.Name, &s.Content, timeColumn{&s.UpdatedAt}}
})

const snippetName = `[\pL\pN_]+(?:-[\pL\pN_]+)*`

var (
	wholeSnippetName = regexp.MustCompile(`^` + snippetName + `$`)
	// It takes in what makes an address or a package's name, so that those match no snippet.
	snippetUse = regexp.MustCompile(`[\pL\pN_@]*@` + snippetName + `(?:[./][\pL\pN_])?`)
)

func (s *Snippet) check() error {
	if err := cmp.Or(checkText("name", s.Name, maxName), checkText("content", s.Content, maxDescription)); err != nil {
		return err
	}
	if !wholeSnippetName.MatchString(s.Name) {
		return invalid("name", "must be letters, digits, _ and -, not %q", s.Name).Suggest("Pass a name such as review-checklist.")
	}
	return nil
}

// SetSnippet stores a snippet or, with no content, removes it. Names are in lower case.
func (p *Project) SetSnippet(ctx context.Context, name, content string) (Snippet, error) {
	s := Snippet{Name: strings.ToLower(strings.TrimPrefix(strings.TrimSpace(name), "@")), Content: content}
	if err := s.check(); err != nil {
		return s, err
	}
	return write(ctx, p, "", func(tx *transaction) (Snippet, error) {
		s.UpdatedAt = tx.now
		snippetRows.put(tx, &s)
		return s, nil
	})
}

// Snippets returns them by name.
func (p *Project) Snippets(ctx context.Context, window Window) (Page[Snippet], error) {
	return read(ctx, p, func(tx *transaction) (Page[Snippet], error) {
		return snippetRows.page(tx, window, "AND t.content <> ''", "t.name"), nil
	})
}

// expand replaces each @name once: a snippet's own text is not searched.
func (tx *transaction) expand(description string) (string, error) {
	if err := checkText("description", description, maxDescription); err != nil {
		return "", err
	}
	length := utf8.RuneCountInString(description)
	expanded := snippetUse.ReplaceAllStringFunc(description, func(use string) string {
		name, startsWithAt := strings.CutPrefix(use, "@")
		if !startsWithAt {
			return use
		}
		s := snippetRows.one(tx, "AND t.name = ? AND t.content <> ''", strings.ToLower(name))
		if s == nil {
			return use
		}
		length += utf8.RuneCountInString(s.Content) - utf8.RuneCountInString(use)
		return s.Content
	})
	if length > maxDescription {
		return "", invalid("description", "has %d characters with its snippets, and the limit is %d", length, maxDescription).
			With("length", length).With("max_length", maxDescription).Suggest("Shorten it, or use fewer snippets.")
	}
	return expanded, nil
}
