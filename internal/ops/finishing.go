package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/changes"
	"xfile/internal/query/related"
	"xfile/internal/work/attempts"
	"xfile/internal/work/pins"
	"xfile/tasks"
)

const (
	// finishingTime is how long a write that finishes tasks waits for the check of all their code.
	finishingTime = 10 * time.Second
	// maxLinkedBreaks is how many a record lists, and maxWarnedBreaks how many its warning names.
	maxLinkedBreaks = 20
	maxWarnedBreaks = 3
	// maxFilesCompared bounds the work for a task that was made long ago.
	maxFilesCompared = 300
)

// LinkedCode says what is wrong with the code of a task that has just been finished.
type LinkedCode struct {
	// BreakCount also counts the broken uses that are not listed.
	BreakCount int         `json:"break_count"`
	Breaks     []BrokenUse `json:"breaks"`
	// NotChecked says why there may be more.
	NotChecked string `json:"not_checked,omitempty"`
}

func (l *LinkedCode) warnings() (warnings []string) {
	if l.BreakCount > 0 {
		uses := mapAll(l.Breaks, func(b BrokenUse) string { return b.At + ": " + b.Reason })
		warning := fmt.Sprintf("the task is done, but its linked code has %s", text.Count(l.BreakCount, "broken use"))
		warnings = append(warnings, strings.TrimSuffix(warning+": "+related.ListSome(uses, maxWarnedBreaks), ": "))
	}
	if l.NotChecked != "" {
		warnings = append(warnings, "the task is done, but its linked code was not checked for broken uses: "+l.NotChecked)
	}
	return warnings
}

// checkFinished adds to the records of some tasks, if a write has set their status to done. It refuses nothing.
func (c *projectCall) checkFinished(ctx context.Context, status *tasks.Status, written []tasks.Task, records []TaskRecord) []TaskRecord {
	if status == nil || *status != tasks.Done {
		return records
	}
	bounded, cancel := context.WithTimeout(ctx, finishingTime)
	defer cancel()
	check := &linkedCheck{projectCall: c}
	for i, t := range written {
		links, err := c.Links(ctx, t)
		var breaks []graph.Break
		if err == nil {
			breaks, err = check.breaksOf(bounded, t, links)
		}
		if len(breaks) == 0 && err == nil {
			continue
		}
		records[i].LinkedCode = c.linkedCodeOf(breaks, err)
		records[i].Warnings = append(records[i].Warnings, records[i].LinkedCode.warnings()...)
	}
	return records
}

// checkMerged is checkFinished for a merge that has finished an attempt's task. It looks at the attempt's worktree.
func (c *Call) checkMerged(ctx context.Context, a *attempts.Attempt, result MergeResult) MergeResult {
	if !result.TaskUpdated {
		return result
	}
	project, t, err := c.manager().TaskOf(ctx, a)
	if err != nil {
		result.LinkedCode = &LinkedCode{Breaks: []BrokenUse{}, NotChecked: err.Error()}
	} else {
		inWorktree := &projectCall{Call: c, Project: project, root: c.checkoutOf(project.Info.Path)}
		defer inWorktree.close()
		for _, r := range a.Repos {
			if root, err := workspace.NamedRoot(r.Worktree); err == nil && root.Project == project.Info.Path {
				inWorktree.root = root
			}
		}
		result.LinkedCode = inWorktree.checkFinished(ctx, new(tasks.Done), []tasks.Task{t}, make([]TaskRecord, 1))[0].LinkedCode
	}
	if result.LinkedCode != nil {
		result.Note = strings.TrimSpace(result.Note + "\nWarning: " + strings.Join(result.LinkedCode.warnings(), "; "))
	}
	return result
}

// linkedCodeOf only counts the uses in files that the client may not read.
func (c *projectCall) linkedCodeOf(breaks []graph.Break, failure error) *LinkedCode {
	found := &LinkedCode{BreakCount: len(breaks), Breaks: []BrokenUse{}}
	for _, b := range breaks[:min(len(breaks), maxLinkedBreaks)] {
		if place, err := c.Access.Locate(c.code().Checkout.Tree.Abs(b.Path)); err == nil {
			place.Release()
			found.Breaks = append(found.Breaks, brokenUseOf(b))
		}
	}
	switch {
	case errors.Is(failure, context.DeadlineExceeded):
		found.NotChecked = fmt.Sprintf("that took over %v; check_changes and `xfile check` wait for the result", finishingTime)
	case failure != nil:
		found.NotChecked = failure.Error()
	}
	return found
}

// linkedCheck is shared by the tasks of one write.
type linkedCheck struct {
	*projectCall
	// uncommitted is set once it has been needed.
	uncommitted *changes.Result
}

// breaksOf returns the broken uses of a task's code, and those in it. They are the work of the
// uncommitted edits, or of the commits since the task was made.
func (c *linkedCheck) breaksOf(ctx context.Context, t tasks.Task, links []tasks.Link) (breaks []graph.Break, err error) {
	links = slices.DeleteFunc(links, func(link tasks.Link) bool { return !isToSource(link) })
	if len(links) == 0 {
		return nil, nil
	}
	code := c.code()
	if code.Checkout == nil {
		return nil, errors.New("the project's folder is gone, or is too broad to index")
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if c.uncommitted == nil {
		result, err := changes.Since(ctx, code.Checkout, "HEAD", nil)
		if err != nil {
			return nil, err
		}
		c.uncommitted = result
	}
	places, err := pins.Code{Checkout: code.Checkout}.Place(ctx, links)
	if err != nil {
		return nil, err
	}
	linked := linkedPlacesOf(links, places)
	breaks = linked.addBreaks(nil, c.uncommitted)
	for _, commit := range changes.CommitsAround(code.Checkout.Checkout, t.CreatedAt) {
		if commit == c.uncommitted.Commit {
			continue
		}
		result, err := c.since(ctx, commit, linked)
		if err != nil {
			return breaks, err
		}
		breaks = linked.addBreaks(breaks, result)
	}
	return breaks, nil
}

// since compares with an earlier commit. After a long history it looks only at what became of the linked files.
func (c *linkedCheck) since(ctx context.Context, commit string, linked linkedPlaces) (*changes.Result, error) {
	checkout := c.code().Checkout
	files, err := changes.ChangedBetween(checkout.Checkout, commit, c.uncommitted.Commit)
	if err != nil {
		return nil, err
	}
	if len(files) > maxFilesCompared {
		files = linked.files()
	}
	earlier, err := changes.TextsAt(checkout.Checkout, commit, files)
	if err != nil {
		return nil, err
	}
	return changes.Against(ctx, checkout, earlier)
}

func isToSource(link tasks.Link) bool {
	return slices.ContainsFunc(link.Anchors, func(anchor tasks.Anchor) bool { return analysis.Language(anchor.Path) != "" })
}

// linkedPlaces has where a task's links stand, and where they stood: a broken use names what its target was called before.
type linkedPlaces []pins.Pin

func linkedPlacesOf(links []tasks.Link, places []pins.Pin) (linked linkedPlaces) {
	for i, link := range links {
		isToLines := tasks.ParseReference(link.Reference).FirstLine > 0
		if places[i].State != pins.Lost {
			linked = append(linked, places[i])
		}
		for _, anchor := range link.Anchors {
			if anchor.Name != "" || !isToLines || places[i].State == pins.Lost {
				linked = append(linked, pins.Pin{Path: anchor.Path, Name: anchor.Name})
			}
		}
	}
	return linked
}

func (l linkedPlaces) files() []string {
	return mapAll(l, func(pin pins.Pin) string { return pin.Path })
}

// addBreaks adds those of a comparison that concern the links, and that are not listed yet.
func (l linkedPlaces) addBreaks(listed []graph.Break, result *changes.Result) []graph.Break {
	for _, b := range result.Breaks {
		isListed := slices.ContainsFunc(listed, func(other graph.Break) bool {
			isSameLine := other.Path == b.Path && other.Range.Start.Line == b.Range.Start.Line
			return isSameLine && (other.Range == b.Range || other.Reason == b.Reason)
		})
		if !isListed && l.concern(b) {
			listed = append(listed, b)
		}
	}
	return listed
}

func (l linkedPlaces) concern(b graph.Break) bool {
	return slices.ContainsFunc(l, func(pin pins.Pin) bool {
		isInside := pin.Path == b.Path && pin.First > 0 && pin.Overlaps(b.Range.Start.Line, b.Range.Start.Line)
		isInFile := pin.Path == b.Path && pin.First == 0 && pin.Name == ""
		isGoneWithFile := b.IsGone && b.Symbol.Path == pin.Path && b.Symbol.QualifiedName == ""
		return isInside || isInFile || isGoneWithFile || holds(pin, b.Symbol) || b.Constructor != nil && holds(pin, b.Constructor)
	})
}

// holds reports whether a link is to a symbol, or to what declares it.
func holds(pin pins.Pin, symbol *graph.Symbol) bool {
	switch {
	case pin.Path != symbol.Path:
		return false
	case symbol.QualifiedName == "": // a name that a module lacks is no use of any one part of it
		return pin.Name == "" && pin.First == 0
	case pin.Name == "":
		return pin.Overlaps(symbol.Range.Start.Line, symbol.Range.End.Line)
	}
	return symbol.QualifiedName == pin.Name || strings.HasPrefix(symbol.QualifiedName, pin.Name+".")
}
