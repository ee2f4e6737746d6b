package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"xfile/graph"
	"xfile/internal/base/logs"
	"xfile/internal/base/text"
	"xfile/internal/query/contextlog"
	"xfile/internal/query/related"
)

// With these, the lines of one answer stay under MaxHookBytes.
const (
	maxBreaksNamed = 15
	maxBreakBytes  = 500
)

// afterEdits lists the uses that fitted before some edits, and certainly or probably do not fit the disk as it is now.
func (c *Call) afterEdits(ctx context.Context, event HookEvent) (breaks, doubts []string, err error) {
	start := time.Now()
	roots, err := c.Access.Roots()
	if err != nil || len(event.Earlier) == 0 {
		return nil, nil, err
	}
	place := roots[0]
	var records []*contextlog.Record
	for _, file := range event.Earlier.Paths() {
		place.Path = file
		records = append(records, contextlog.Begin(c.Access, place, contextlog.Request{Kind: logs.Edit, Via: contextlog.ViaHook, Agent: event.Agent, Start: start}))
	}
	// The files are checked together, so the first one's record has the breaks of all.
	defer func() {
		records[0].Write(ctx, ListBreaks(breaks))
		for _, record := range records[1:] {
			record.Write(ctx, "")
		}
	}()
	result, err := c.Background.Against(ctx, event.Agent, place.Checkout, event.Earlier)
	if err != nil {
		return nil, nil, err
	}
	event.Told.expire(place.Settings().Recency)
	untold := func(uses []graph.Break, code string) (lines []string) {
		for _, b := range uses {
			// A client that runs the hooks of another too sends each call twice.
			statement := related.Statement{Subject: event.Call + "\n" + b.String()}
			isRepeat := event.Call != "" && event.Told.has(place.Checkout, statement)
			if !isRepeat && !slices.Contains(lines, b.String()) {
				event.Told.add(place.Checkout, statement)
				records[0].NoteWarning(b.Path, b.Range, code)
				lines = append(lines, b.String())
			}
		}
		return lines
	}
	breaks, doubts = untold(result.Breaks, "broken_use"), untold(result.Doubts, "probably_broken_use")
	records[0].NoteBreaks(len(breaks))
	return breaks, doubts, nil
}

// ListBreaks words the first few of some broken uses for an agent, and counts the rest.
func ListBreaks(lines []string) string {
	var out strings.Builder
	for _, line := range lines[:min(len(lines), maxBreaksNamed)] {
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
