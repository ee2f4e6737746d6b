package related

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/checkout/workspace"
)

// Heading starts every block.
const Heading = "--- Related Context ---"

// Request says which block is wanted.
type Request struct {
	Path  string
	Lines Lines
	// Symbol is the unique name of the declaration being read, if the request is for one.
	Symbol string
	// Budget is the most tokens that the block may take.
	Budget int
	// Index tells who uses what. It may be nil.
	Index *graph.Index
	// Tasks are those of the whole file, the most urgent first.
	Tasks []LinkedTask
	// Known, if set, reports what the reader has been told, which is then left out.
	Known func(Statement) bool
}

// Statement is one thing that a block says. A later one on the same subject replaces it.
type Statement struct{ Subject, Content string }

// Context is a block, and what it holds.
type Context struct {
	// Text is "" if there is nothing to say or no room.
	Text    string
	Symbols []*graph.Symbol
	// Statements are for a request that has Known, and Repeats counts the signatures that this left out.
	Statements []Statement
	Repeats    int
}

// Block returns the context of some lines, or "" if there is nothing to say or no room.
func Block(view *workspace.View, request Request) string { return Compose(view, request).Text }

// Compose is Block for a caller that keeps a record.
func Compose(view *workspace.View, request Request) Context {
	b := block{budget: request.Budget}
	b.entries, b.changed = rankedEntries(view, request.Index, request.Path, request.Lines)
	b.addFooter(view, request)

	var c Context
	if request.Known != nil {
		identify(view, b.entries)
		before := len(b.entries)
		b.entries = slices.DeleteFunc(b.entries, func(e *entry) bool { return request.Known(e.statement) })
		b.footer = slices.DeleteFunc(b.footer, func(line string) bool { return request.Known(footerStatement(request.Path, line)) })
		c.Repeats = before - len(b.entries)
	}
	b.fitToBudget()

	c.Text = b.render()
	for _, e := range b.entries {
		if b.shown[e] {
			c.Symbols = append(c.Symbols, e.Symbol)
			c.Statements = append(c.Statements, e.statement)
		}
	}
	for _, line := range b.footer {
		c.Statements = append(c.Statements, footerStatement(request.Path, line))
	}
	return c
}

// footerStatement is its own subject, so it is given again whenever its text changes.
func footerStatement(path, line string) Statement { return Statement{Subject: path + "\n" + line} }

// block is a context block in the making.
type block struct {
	budget  int
	entries []*entry // most useful first
	// changed says how long ago the recently changed files did change.
	changed map[string]time.Duration
	footer  []string
	// tasksLine is one of the footer's lines, or "".
	tasksLine string

	// shown has the entries that have a line, and documented those whose line has their doc.
	shown, documented map[*entry]bool
	// namesNotShown is how many of the missing entries are named; below 0, none are even counted.
	namesNotShown int
}

// render puts first the file with the most useful entry, and each file's entries in the order of their lines.
func (b *block) render() string {
	var paths []string
	byPath := map[string][]*entry{}
	for _, e := range b.entries {
		if !b.shown[e] {
			continue
		}
		if byPath[e.Path] == nil {
			paths = append(paths, e.Path)
		}
		byPath[e.Path] = append(byPath[e.Path], e)
	}
	var body strings.Builder
	for _, path := range paths {
		body.WriteString(b.fileHeading(path))
		slices.SortStableFunc(byPath[path], func(x, y *entry) int { return x.NameRange.Start.Line - y.NameRange.Start.Line })
		for _, e := range byPath[path] {
			body.WriteString(e.line(b.documented[e]))
		}
	}
	body.WriteString(b.notShown())
	for _, line := range b.footer {
		body.WriteString(line + "\n")
	}
	if body.Len() == 0 {
		return ""
	}
	return Heading + "\n" + body.String()
}

func (b *block) fileHeading(path string) string {
	age, changed := b.changed[path]
	switch {
	case !changed:
		return path + "\n"
	case age < time.Minute:
		return path + " (changed just now)\n"
	}
	return fmt.Sprintf("%s (changed %d min ago)\n", path, int(age.Minutes()))
}

func (e *entry) line(withDoc bool) string {
	remarks := e.remarks()
	if withDoc && e.doc() != "" {
		remarks = append(remarks, Summary(e.doc()))
	}
	line := fmt.Sprintf("  %d: %s", e.NameRange.Start.Line, e.signature)
	if len(remarks) > 0 {
		line += "  " + e.CommentPrefix() + " " + strings.Join(remarks, ". ")
	}
	return line + "\n"
}

func (b *block) notShown() string {
	var names []string
	for _, e := range b.entries {
		if !b.shown[e] {
			names = append(names, e.target.UniqueName())
		}
	}
	if len(names) == 0 || b.namesNotShown < 0 {
		return ""
	}
	return "Not shown: " + ListSome(lists.Distinct(names), b.namesNotShown) + " (read fewer lines to see them)\n"
}
