// Package pins finds where tasks' links stand in a checkout, and keeps them on their code
// as that changes. A place is worked out for each question, because two worktrees may
// disagree. When the evidence leaves any doubt, a link is lost rather than wrong.
//
// A link stores anchors: what its code looked like each time that it was seen to change.
// A pin is the place that they lead to in one checkout.
//
//	references.go    reads a new reference, and makes its first anchor
//	anchors.go       gathers the evidence of an anchor, which evidence.go defines
//	place.go         turns a link into a pin
//	declarations.go  finds a declaration under a name that it has had
//	search.go        finds one that was renamed or moved
//	files.go         does both for a file, and lines.go for mere lines
//	keeper.go        adds anchors as the code changes
package pins

import (
	"cmp"
	"context"
	"slices"
	"time"

	"xfile/graph"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
	"xfile/tasks"
)

// State says how a link's place relates to where it was made.
type State string

// The states.
const (
	OK    State = "ok"
	Moved State = "moved"
	Lost  State = "lost"
)

// Pin is the place of a link. A lost one is at the top of the file where it was last seen.
type Pin struct {
	State State
	Path  string
	// Line is that of a declaration's name, and First to Last are all the lines that are
	// linked. For a whole file, Line is 1 and the others are 0.
	Line, First, Last int
	// Name is the unique name of the declaration, or the last that a lost one had.
	Name string
	// Symbol is nil unless the link is on a declaration that was found.
	Symbol *graph.Symbol
}

// Overlaps reports whether the link concerns any of some lines.
func (p Pin) Overlaps(first, last int) bool {
	return p.First == 0 || p.First <= last && first <= p.Last
}

// Holds reports whether the link is on a symbol, or on one of its owners. The symbol may be of another version.
func (p Pin) Holds(symbol *graph.Symbol) bool {
	return p.Path == symbol.Path && symbol.IsWithin(p.Name)
}

// TaskPin is an open task at a place.
type TaskPin struct {
	Task      tasks.Task
	Reference string
	// EntityID is set if the reference is not the task's own.
	EntityID int
	Pin
}

// Code is a checkout as one client sees it.
type Code struct {
	Checkout *workspace.Checkout
	// Edits are an editor's buffers, and Buffers their texts by path.
	Edits   []graph.Change
	Buffers map[string]string
}

// How long a question may wait for the index, if it needs it at all.
const (
	shortWait = 250 * time.Millisecond
	longWait  = 20 * time.Second
)

// look runs work on the files alone and then, if that left it wanting, on the index too.
func (c Code) look(ctx context.Context, wait time.Duration, work func(*finder)) error {
	wantsIndex := false
	err := c.Checkout.Ask(ctx, c.Edits, func(view *workspace.View) error {
		f := newFinder(view, c.Buffers)
		work(f)
		wantsIndex = f.wantsIndex
		return nil
	})
	if err != nil || !wantsIndex {
		return err
	}
	bounded, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	view, err := c.Checkout.AskIndex(bounded, c.Edits, nil)
	if err == nil { // otherwise the first answer stands
		work(newFinder(view, c.Buffers))
	}
	return ctx.Err()
}

// Place returns a pin for each link. With no Checkout, all are lost.
func (c Code) Place(ctx context.Context, links []tasks.Link) ([]Pin, error) {
	pins := make([]Pin, len(links))
	for i, link := range links {
		pins[i] = lostAt(newest(link.Anchors))
	}
	if c.Checkout == nil || len(links) == 0 {
		return pins, nil
	}
	err := c.look(ctx, longWait, func(f *finder) {
		for i, link := range links {
			pins[i] = f.place(link)
		}
	})
	return pins, err
}

// InFile returns the open tasks that are linked to a file or to something in it: by line,
// and at one line the started ones first. It returns none for a nil project.
func (c Code) InFile(ctx context.Context, project *tasks.Project, path string) (pins []TaskPin, err error) {
	if project == nil {
		return nil, nil
	}
	var failure error
	err = c.look(ctx, shortWait, func(f *finder) {
		var links []tasks.TaskLink
		links, failure = project.OpenLinks(ctx, f.clues(path))
		pins = f.placeIn(path, links)
	})
	slices.SortStableFunc(pins, func(a, b TaskPin) int { return cmp.Or(a.Line-b.Line, ByUrgency(a, b)) })
	return pins, cmp.Or(err, failure)
}

// placeIn keeps the links that stand in one file, and each task once at a place.
func (f *finder) placeIn(path string, links []tasks.TaskLink) (pins []TaskPin) {
	type spot struct {
		task, line int
		isLost     bool
	}
	seen := map[spot]bool{}
	for _, link := range links {
		pin := f.place(link.Link)
		at := spot{task: link.Task.ID, line: pin.Line, isLost: pin.State == Lost}
		if pin.Path == path && !seen[at] {
			seen[at] = true
			pins = append(pins, TaskPin{Task: link.Task, Reference: link.Reference, EntityID: link.EntityID, Pin: pin})
		}
	}
	return pins
}

// ByUrgency puts first the tasks that someone is working on, and then those of higher priority.
func ByUrgency(a, b TaskPin) int {
	statuses := []tasks.Status{tasks.InProgress, tasks.InReview, tasks.Blocked, tasks.Todo}
	priorities := tasks.Priorities()
	return cmp.Or(
		slices.Index(statuses, a.Task.Status)-slices.Index(statuses, b.Task.Status),
		slices.Index(priorities, a.Task.Priority)-slices.Index(priorities, b.Task.Priority),
		a.Task.ID-b.Task.ID,
	)
}

// ForContext returns a file's tasks as the context block takes them.
func ForContext(pins []TaskPin) []related.LinkedTask {
	var linked []related.LinkedTask
	for _, p := range slices.SortedStableFunc(slices.Values(pins), ByUrgency) {
		lines := related.Lines{First: p.First, Last: p.Last}
		linked = append(linked, related.LinkedTask{Task: p.Task, Lines: lines, Symbol: p.Name, Lost: p.State == Lost})
	}
	return linked
}

// clues lead to the links that were made in a file, and to those whose code may have come to it.
func (f *finder) clues(path string) tasks.Clues {
	clues := tasks.Clues{Paths: []string{path}}
	if module := f.view.Module(path); module != nil {
		clues.Fingerprints = append(clues.Fingerprints, fingerprintOf(module))
	}
	for _, symbol := range f.symbols(path) {
		clues.Names = append(clues.Names, symbol.QualifiedName)
		if fingerprint, size := symbol.Fingerprint(); size >= substantialSize {
			clues.Fingerprints = append(clues.Fingerprints, fingerprint)
		}
	}
	return clues
}
