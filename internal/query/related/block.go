package related

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"xfile/graph"
	"xfile/internal/base/tokens"
	"xfile/internal/checkout/workspace"
)

// Heading starts every block.
const Heading = "--- Related Context ---"

const (
	maxNotShown = 8
	maxDynamic  = 4
)

// Request says which block is wanted.
type Request struct {
	Path  string
	Lines Lines
	// Symbol is the qualified name of the declaration being read, if the request is for one.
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
func Compose(view *workspace.View, request Request) (c Context) {
	b := block{budget: request.Budget}
	b.entries, b.changed = collect(view, request.Index, request.Path, request.Lines)
	b.footer = footer(view, request)
	aboutFile := func(line string) Statement { return Statement{Subject: request.Path + "\n" + line} }
	if request.Known != nil {
		identify(view, b.entries)
		all := len(b.entries)
		b.entries = slices.DeleteFunc(b.entries, func(e *entry) bool { return request.Known(e.statement) })
		b.footer = slices.DeleteFunc(b.footer, func(line string) bool { return request.Known(aboutFile(line)) })
		c.Repeats = all - len(b.entries)
	}
	b.shown, b.documented = map[*entry]bool{}, map[*entry]bool{}
	for _, e := range b.entries {
		b.shown[e], b.documented[e] = true, true
	}
	if !b.fits() {
		b.fill()
	}
	c.Text = b.render()
	for _, e := range b.entries {
		if b.shown[e] {
			c.Symbols, c.Statements = append(c.Symbols, e.Symbol), append(c.Statements, e.statement)
		}
	}
	for _, line := range b.footer {
		c.Statements = append(c.Statements, aboutFile(line))
	}
	return c
}

type block struct {
	budget  int
	entries []*entry // most useful first
	changed map[string]time.Duration
	footer  []string

	shown, documented map[*entry]bool
	// namesNotShown is how many of the missing entries are named; below 0, none are even counted.
	namesNotShown int
}

func (b *block) fits() bool { return tokens.Fits(b.render(), b.budget) }

// fill spends the budget on signatures first, then on mute entries, then on docs.
func (b *block) fill() {
	clear(b.shown)
	clear(b.documented)
	b.namesNotShown = maxNotShown
	for len(b.entries) > 0 && len(b.footer) > 0 && !tokens.Fits(strings.Join(b.footer, "\n"), b.budget/4) {
		b.shedFooter()
	}
	// The line "Not shown" takes its room only if some signature has to go.
	if !b.addSignatures(0) {
		b.namesNotShown = min(maxNotShown, b.budget/40)
		b.addSignatures(tokens.Count(b.notShown()))
	}
	for b.shrink() {
	}
	room := b.budget - tokens.Count(b.render())
	for _, e := range b.entries {
		if !b.shown[e] || e.Doc == "" {
			continue
		}
		if cost := tokens.Count(b.line(e, true)) - tokens.Count(b.line(e, false)); cost <= room {
			b.documented[e], room = true, room-cost
		}
	}
	for b.shrink() {
	}
}

// addSignatures shows the entries that fit beside a reserve, and reports whether all did.
func (b *block) addSignatures(reserve int) (all bool) {
	clear(b.shown)
	room := b.budget - reserve - tokens.Count(Heading+"\n"+strings.Join(b.footer, "\n"))
	headed := map[string]bool{}
	const cheapestLine = 6
	for _, e := range b.entries {
		if room < cheapestLine {
			break
		}
		cost := tokens.Count(b.line(e, false))
		if !headed[e.Path] {
			cost += tokens.Count(b.fileHeading(e.Path))
		}
		if cost <= room {
			b.shown[e], headed[e.Path], room = true, true, room-cost
		}
	}
	return len(b.shown) == len(b.entries)
}

// shrink drops the least useful thing if the block is too large, and reports whether it did.
func (b *block) shrink() bool {
	if b.fits() {
		return false
	}
	for _, set := range []map[*entry]bool{b.documented, b.shown} {
		for _, e := range slices.Backward(b.entries) {
			if !set[e] {
				continue
			}
			// A few names may go before a signature does.
			if len(b.documented) == 0 && b.namesNotShown > 3 && len(b.shown) < len(b.entries) {
				b.namesNotShown--
			} else {
				delete(set, e)
			}
			return true
		}
	}
	if len(b.footer) > 0 {
		b.shedFooter()
	} else {
		b.namesNotShown--
	}
	return true
}

// shedFooter drops its least useful line. That of the tasks goes last.
func (b *block) shedFooter() {
	last := len(b.footer) - 1
	if last > 0 && strings.HasPrefix(b.footer[last], tasksLabel) {
		last--
	}
	b.footer = slices.Delete(b.footer, last, last+1)
}

func (b *block) render() string {
	var order []string
	byFile := map[string][]*entry{}
	for _, e := range b.entries {
		if b.shown[e] {
			if byFile[e.Path] == nil {
				order = append(order, e.Path)
			}
			byFile[e.Path] = append(byFile[e.Path], e)
		}
	}
	var body strings.Builder
	for _, path := range order {
		body.WriteString(b.fileHeading(path))
		slices.SortStableFunc(byFile[path], func(x, y *entry) int { return x.NameRange.Start.Line - y.NameRange.Start.Line })
		for _, e := range byFile[path] {
			body.WriteString(b.line(e, b.documented[e]))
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

func (b *block) line(e *entry, withDoc bool) string {
	var remarks []string
	if e.overriddenAt != 0 {
		remarks = append(remarks, fmt.Sprintf("overridden at line %d", e.overriddenAt))
	}
	if withDoc && e.Doc != "" {
		remarks = append(remarks, Summary(e.Doc))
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
			names = append(names, e.QualifiedName)
		}
	}
	if len(names) == 0 || b.namesNotShown < 0 {
		return ""
	}
	return "Not shown: " + ListSome(names, b.namesNotShown) + " (read fewer lines to see them)\n"
}

// ListSome joins the first few items, and counts the rest.
func ListSome(items []string, most int) string {
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("+%d", len(items)-most))
	}
	return strings.Join(items, ", ")
}

// footer returns the lines below the signatures.
func footer(view *workspace.View, request Request) (lines []string) {
	if users := UsedBy(request.Index, request.Path, request.Symbol); users.Count() > 0 {
		lines = append(lines, "Used by: "+users.String())
	}
	for named := maxTasksNamed; named >= 0; named-- {
		if line := tasksLine(request.Tasks, request.Lines, named); line != "" && (named == 0 || tokens.Fits(line, request.Budget/4)) {
			lines = append(lines, line)
			break
		}
	}
	var messages []string
	places := map[string][]string{}
	for _, warning := range Warnings(view, request.Path) {
		if line := warning.Range.Start.Line; request.Lines.has(line) {
			if places[warning.Message] == nil {
				messages = append(messages, warning.Message)
			}
			places[warning.Message] = slices.Compact(append(places[warning.Message], strconv.Itoa(line)))
		}
	}
	for _, message := range messages[:min(len(messages), maxDynamic)] {
		line := fmt.Sprintf("Dynamic: line %s %s", places[message][0], message)
		if others := places[message][1:]; len(others) > 0 {
			line += " (also " + ListSome(others, 3) + ")"
		}
		lines = append(lines, line)
	}
	return lines
}
