package hookanswer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/base/logs"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/changes"
	"xfile/internal/query/contextlog"
	"xfile/internal/query/related"
)

// With these, the lines of one answer stay under MaxBytes.
const (
	maxBreaksNamed = 15
	maxBreakBytes  = 500
)

// AfterEdits lists the uses that fitted before some edits, and certainly or probably do not fit the disk as it is now.
func AfterEdits(ctx context.Context, access *workspace.Access, background *changes.Background, event Event) (answer Answer, err error) {
	roots, err := access.Roots()
	if err != nil || len(event.Earlier) == 0 {
		return Answer{Told: event.Told}, err
	}
	checkout := roots[0].Checkout
	records := lists.Map(event.Earlier.Paths(), func(path string) *contextlog.Record {
		return event.beginRecord(access, workspace.Place{Checkout: checkout, Path: path}, logs.Edit)
	})
	// The files are checked together, so the first one's record has the breaks of all.
	first := records[0]
	defer func() {
		first.NoteBreaks(len(answer.Breaks))
		first.Write(ctx, ListBreaks(answer.Breaks))
		for _, record := range records[1:] {
			record.Write(ctx, "")
		}
	}()

	result, err := background.Against(ctx, event.Agent, checkout, event.Earlier)
	if err != nil {
		return Answer{}, err
	}
	r := editReport{checkout: checkout, call: event.Call, told: event.Told.recent(checkout), record: first}
	breaks := r.newLines(result.Breaks, "broken_use")
	doubts := r.newLines(result.Doubts, "probably_broken_use")
	return Answer{Breaks: breaks, Doubts: doubts, Told: r.told}, nil
}

// editReport words what one tool call has broken.
type editReport struct {
	checkout *workspace.Checkout
	call     string
	told     Told
	record   *contextlog.Record
}

// newLines returns a line for each use that this call has not been told of, and logs those as warnings of a kind.
func (r editReport) newLines(uses []graph.Break, warningKind string) (lines []string) {
	for _, use := range uses {
		line := use.String()
		// A client that runs the hooks of another too sends each call twice.
		statement := related.Statement{Subject: r.call + "\n" + line}
		isRepeat := r.call != "" && r.told.has(r.checkout, statement)
		if isRepeat || slices.Contains(lines, line) {
			continue
		}
		r.told.add(r.checkout, statement)
		r.record.NoteWarning(use.Path, use.Range, warningKind)
		lines = append(lines, line)
	}
	return lines
}

// ListBreaks words the first few of some broken uses for an agent, and counts the rest.
func ListBreaks(lines []string) string {
	var out strings.Builder
	for _, line := range lists.First(lines, maxBreaksNamed) {
		line = text.OneLine(line)
		if len(line) > maxBreakBytes {
			line = strings.ToValidUTF8(line[:maxBreakBytes], "") + "…"
		}
		out.WriteString(line + "\n")
	}
	if more := len(lines) - maxBreaksNamed; more > 0 {
		fmt.Fprintf(&out, "and %d more, which check_changes lists\n", more)
	}
	return out.String()
}
