// Package pins finds where tasks' links stand in a checkout, and keeps them on their code
// as that changes. A place is worked out for each question, because two worktrees may
// disagree. When the evidence leaves any doubt, a link is lost rather than wrong.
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
	// Name is the qualified name of the declaration, or the last that a lost one had.
	Name string
	// Symbol is nil unless the link is on a declaration that was found.
	Symbol *graph.Symbol
}

// Overlaps reports whether the link concerns any of some lines.
func (p Pin) Overlaps(first, last int) bool {
	return p.First == 0 || p.First <= last && first <= p.Last
}

// Holds reports whether the link is on a symbol, or on one of its owners. The symbol may be of another version.
func (p Pin) Holds(symbol *graph.Symbol) bool { return p.Path == symbol.Path && symbol.IsWithin(p.Name) }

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
	glance   = 250 * time.Millisecond
	patience = 20 * time.Second
)

// look runs work on the files alone and then, if that left it wanting, on the index too.
func (c Code) look(ctx context.Context, wait time.Duration, work func(*finder)) error {
	var f *finder
	if err := c.Checkout.Ask(ctx, c.Edits, func(view *workspace.View) error {
		f = newFinder(view, c.Buffers)
		work(f)
		return nil
	}); err != nil || !f.wantsIndex {
		return err
	}
	bounded, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if view, err := c.Checkout.AskIndex(bounded, c.Edits, nil); err == nil {
		work(newFinder(view, c.Buffers))
	}
	return ctx.Err()
}

// Place returns a pin for each link. With no Checkout, all are lost.
func (c Code) Place(ctx context.Context, links []tasks.Link) ([]Pin, error) {
	pins := make([]Pin, len(links))
	for i, link := range links {
		pins[i] = lost(link)
	}
	if c.Checkout == nil || len(links) == 0 {
		return pins, nil
	}
	return pins, c.look(ctx, patience, func(f *finder) {
		for i, link := range links {
			pins[i] = f.place(link)
		}
	})
}

// InFile returns the open tasks that are linked to a file or to something in it: by line,
// and at one line the started ones first. It returns none for a nil project.
func (c Code) InFile(ctx context.Context, project *tasks.Project, path string) (pins []TaskPin, err error) {
	if project == nil {
		return nil, nil
	}
	var failure error
	err = c.look(ctx, glance, func(f *finder) {
		var links []tasks.TaskLink
		links, failure = project.OpenLinks(ctx, f.clues(path))
		pins = nil
		type spot struct {
			task, line int
			lost       bool
		}
		seen := map[spot]bool{}
		for _, l := range links {
			pin := f.place(l.Link)
			if key := (spot{l.Task.ID, pin.Line, pin.State == Lost}); pin.Path == path && !seen[key] {
				seen[key], pins = true, append(pins, TaskPin{l.Task, l.Reference, l.EntityID, pin})
			}
		}
	})
	slices.SortStableFunc(pins, func(a, b TaskPin) int { return cmp.Or(a.Line-b.Line, ByUrgency(a, b)) })
	return pins, cmp.Or(err, failure)
}

// ByUrgency puts first the tasks that someone is working on, and then those of higher priority.
func ByUrgency(a, b TaskPin) int {
	statuses := []tasks.Status{tasks.InProgress, tasks.InReview, tasks.Blocked, tasks.Todo}
	return cmp.Or(slices.Index(statuses, a.Task.Status)-slices.Index(statuses, b.Task.Status),
		slices.Index(tasks.Priorities(), a.Task.Priority)-slices.Index(tasks.Priorities(), b.Task.Priority), a.Task.ID-b.Task.ID)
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
		if fingerprint, size := symbol.Fingerprint(); size >= substantial {
			clues.Fingerprints = append(clues.Fingerprints, fingerprint)
		}
	}
	return clues
}
