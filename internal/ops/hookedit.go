package ops

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/changes"
	"xfile/internal/fault"
	"xfile/internal/logs"
	"xfile/internal/related"
	"xfile/internal/text"
	"xfile/internal/undo"
	"xfile/internal/workspace"
)

// With these, the lines of one answer stay under maxHookBytes.
const (
	maxBreaksNamed = 15
	maxBreakBytes  = 500
)

// afterEdits names the uses that a tool call has broken. One file that cannot be checked
// does not cost the others their answer.
func (c *Call) afterEdits(ctx context.Context, event HookEvent) (added string, err error) {
	var lines []string
	var records []*contextRecord
	for _, edit := range event.Edits {
		record, breaks, failure := c.checkEdit(ctx, event, edit)
		if err = cmp.Or(err, failure); record == nil {
			continue
		}
		for _, b := range breaks {
			// A client that runs the hooks of another too sends each call twice.
			statement := related.Statement{Subject: event.Call + "\n" + b.String()}
			if line := b.String(); !slices.Contains(lines, line) && (event.Call == "" || !event.Told.has(record.checkout, statement)) {
				event.Told.add(record.checkout, statement)
				record.warn(b.Path, b.Range, "broken_use")
				lines, record.Breaks = append(lines, line), record.Breaks+1
			}
		}
		records = append(records, record)
	}
	if len(lines) > 0 {
		added, err = wordBreaks(lines), nil
	}
	unrecorded := added
	for _, record := range records {
		record.write(ctx, unrecorded)
		unrecorded = ""
	}
	return added, err
}

func wordBreaks(lines []string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "xfile: that edit broke %s:\n", text.Count(len(lines), "use"))
	for _, line := range lines[:min(len(lines), maxBreaksNamed)] {
		if line = text.OneLine(line); len(line) > maxBreakBytes {
			line = strings.ToValidUTF8(line[:maxBreakBytes], "") + "…"
		}
		out.WriteString(line + "\n")
	}
	if more := len(lines) - maxBreaksNamed; more > 0 {
		fmt.Fprintf(&out, "and %d more, which check_changes lists\n", more)
	}
	return out.String()
}

// checkEdit returns no record if the edit could not be checked.
func (c *Call) checkEdit(ctx context.Context, event HookEvent, edit undo.Edit) (*contextRecord, []graph.Break, error) {
	if analysis.Language(edit.Path) == "" {
		return nil, nil, nil
	}
	start := time.Now()
	before, err := c.textBefore(edit)
	if err != nil {
		return nil, nil, err
	}
	place, err := c.Access.Locate(edit.Path)
	if err != nil {
		return nil, nil, err
	}
	defer place.Release()
	event.Told.expire(place.Settings().Recency)
	record := c.beginRecord(place, start, logs.Edit, viaHook, event.Agent)
	breaks, err := changes.ByEdit(ctx, place.Checkout, place.Path, before)
	return record, breaks, err
}

func (c *Call) textBefore(edit undo.Edit) (string, error) {
	place, err := c.locateFile(cmp.Or(edit.MovedTo, edit.Path))
	if err != nil {
		return "", err
	}
	defer place.Release()
	after, err := sourceText(place)
	if err != nil {
		return "", place.Explain(err)
	}
	before, known := edit.Before(after)
	if !known {
		return "", fault.New(fault.Unavailable, "the event does not tell what %s held before the edit", shown(place.Path))
	}
	return before, nil
}

func sourceText(place workspace.Place) (string, error) {
	content, err := place.Tree.ReadFile(place.Path)
	if err != nil {
		return "", err
	}
	reader, err := analysis.NewTextReader(place.Path, bytes.NewReader(content))
	if err != nil {
		return "", err
	}
	content, err = io.ReadAll(reader)
	return string(content), err
}
