// Package read answers with the text of a file or a declaration, followed by its context block.
package read

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/contextlog"
	"xfile/internal/query/related"
	"xfile/internal/query/target"
	"xfile/internal/query/unseen"
	"xfile/internal/query/window"
)

// Request says what to read.
type Request struct {
	Target target.Target
	// Offset is the first line and Limit the number of lines. Each is 0 if it is not given.
	Offset, Limit int
	// Budget is the tokens for the context block, or nil for what the settings say.
	Budget *int
	// MaxTokens bounds the whole answer.
	MaxTokens int
	// Tasks returns the open tasks on a file. It is not called if there is no room for them.
	Tasks func(path string) []related.LinkedTask
	Log   contextlog.Request
}

// Answer is some numbered lines, with what their reader should know.
type Answer struct {
	Source string
	Notes  []string
	// Block is "" if there is nothing to say or no room.
	Block string
}

// String puts the notes before the block, so that all from the block's heading on is within its budget.
func (a Answer) String() string {
	parts := []string{a.Source}
	if len(a.Notes) > 0 {
		parts = append(parts, "Note: "+strings.Join(a.Notes, "\nNote: ")+"\n")
	}
	if a.Block != "" {
		parts = append(parts, a.Block)
	}
	return strings.Join(parts, "\n")
}

// frameTokens is kept free for the header and the notes.
const frameTokens = 700

// Read answers a request, and logs it.
func Read(ctx context.Context, access *workspace.Access, request Request) (Answer, error) {
	place := request.Target.Place
	record := contextlog.Begin(access, place, request.Log)
	index := IndexFor(place)
	var answer Answer
	err := place.Ask(ctx, nil, func(view *workspace.View) error {
		wanted := related.Request{Path: place.Path, Index: index, Budget: Budget(view, request.Budget)}
		wanted.Lines = related.Lines{First: 1, Last: math.MaxInt32}
		var meanings []*graph.Symbol
		if request.Target.Name != "" {
			var err error
			meanings, err = request.Target.Symbols(view)
			if err != nil {
				return err
			}
			wanted.Path = meanings[0].Path
			wanted.Symbol = meanings[0].UniqueName()
			wanted.Lines = related.LinesOf(meanings[0])
		}
		view.File(wanted.Path) // before the text, so that a write in between is noticed
		file := workspace.Place{Checkout: place.Checkout, Path: wanted.Path}
		source, err := window.Read(ctx, file, request.narrow(wanted.Lines), request.MaxTokens-frameTokens-wanted.Budget)
		if err != nil {
			return err
		}
		wanted.Lines = source.Shown
		if wanted.Budget > 0 {
			wanted.Tasks = request.Tasks(wanted.Path)
		}
		block := related.Compose(view, wanted)
		record.NoteBlock(view, wanted, block)
		notes := slices.Concat(request.fileNotes(view, wanted.Path, source), symbolNotes(meanings))
		answer = Answer{Source: source.String(), Notes: notes, Block: block.Text}
		return nil
	})
	if err != nil {
		return Answer{}, err
	}
	record.Write(ctx, answer.Block)
	return answer, nil
}

// IndexFor returns the latest index, if there is one yet. It starts none for a file that is not code.
func IndexFor(place workspace.Place) *graph.Index {
	if analysis.Language(place.Path) == "" {
		return nil
	}
	return place.LatestIndex()
}

// Budget returns the tokens for a context block, of which the caller may have asked for some number.
func Budget(view *workspace.View, asked *int) int {
	switch {
	case !view.Settings.ContextInjection:
		return 0
	case asked != nil:
		return *asked
	}
	return view.Settings.TokenLimit
}

// narrow applies the offset and the limit. An offset past a declaration reads on to the end of the file.
func (r Request) narrow(lines related.Lines) related.Lines {
	if r.Offset > 0 {
		lines.First = r.Offset
	}
	if r.Offset > lines.Last {
		lines.Last = math.MaxInt32
	}
	if r.Limit > 0 {
		lines.Last = min(lines.Last, lines.First+r.Limit-1)
	}
	return lines
}

func (r Request) fileNotes(view *workspace.View, path string, source *window.Window) (notes []string) {
	if source.CutShort {
		last := source.Shown.Last
		note := fmt.Sprintf("stopped at line %d to stay under %d tokens; continue with offset=%d.", last, r.MaxTokens, last+1)
		notes = append(notes, note)
	}
	notes = append(notes, unseen.AnalysisNotes(view.File(path))...)
	if view.Checkout.HasUnsaved(path) {
		notes = append(notes, "someone has unsaved changes to this file in an editor. This is the version on disk.")
	}
	return notes
}

const maxOverloadLines = 12

// symbolNotes says what else the name means than the declaration that is shown, which is the first.
func symbolNotes(meanings []*graph.Symbol) (notes []string) {
	if len(meanings) == 0 {
		return nil
	}
	shown := meanings[0]
	for _, other := range meanings[1:] {
		notes = append(notes, fmt.Sprintf("this is %s. The name also means %s, at line %d: %s",
			shown, other, other.NameRange.Start.Line, other.Signature))
	}
	var lines []string
	for _, overload := range shown.Overloads() {
		if line := overload.NameRange.Start.Line; !shown.Spans(overload.Path, line) {
			lines = append(lines, strconv.Itoa(line))
		}
	}
	if len(lines) > 0 {
		listed := related.ListSome(lines, maxOverloadLines)
		notes = append(notes, fmt.Sprintf("%s has overloads that are not shown, at line %s.", shown.Name, listed))
	}
	return notes
}
