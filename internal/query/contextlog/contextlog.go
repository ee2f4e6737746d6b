// Package contextlog records what context each read or edit was given, for `xfile stats`.
// It writes only the logs that the checkout's settings ask for.
package contextlog

import (
	"context"
	"os"
	"slices"
	"time"

	"xfile/graph"
	"xfile/internal/base/logs"
	"xfile/internal/base/tokens"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
)

// How context reaches its reader.
const (
	ViaMCP     = "mcp"
	ViaHook    = "hook"
	ViaCommand = "command"
)

// Request is a read or an edit, as it arrived.
type Request struct {
	// Kind is logs.Read or logs.Edit.
	Kind, Via, Agent string
	Start            time.Time
}

// Record gathers what the logs keep of one request.
type Record struct {
	entry    logs.Injection
	warnings []logs.Warning

	checkout     *workspace.Checkout
	dataFolder   string
	start        time.Time
	parsedBefore int
}

// Begin starts the record of a request about a file.
func Begin(access *workspace.Access, place workspace.Place, request Request) *Record {
	parsed, _ := place.Work()
	return &Record{
		entry: logs.Injection{
			Entry: logs.Entry{Time: request.Start.UTC().Truncate(time.Millisecond), Project: place.Project, File: place.Path},
			Kind:  request.Kind,
			Via:   request.Via,
			Agent: request.Agent,
		},
		checkout:     place.Checkout,
		dataFolder:   access.Workspace.Folders.Data,
		start:        request.Start,
		parsedBefore: parsed,
	}
}

// NoteBlock notes the context of a read. A later call replaces an earlier one, as when an answer is made again.
func (r *Record) NoteBlock(view *workspace.View, request related.Request, block related.Context) {
	r.entry.File = request.Path
	r.entry.FirstLine, r.entry.LastLine = request.Lines.First, request.Lines.Last
	r.entry.Repeats = block.Repeats
	r.entry.Targets = nil
	for _, symbol := range block.Symbols {
		r.entry.Targets = append(r.entry.Targets, r.targetOf(symbol))
	}
	r.warnings = nil
	if !view.Settings.WarningLogging {
		return
	}
	for _, warning := range slices.Concat(related.Warnings(view, request.Path), related.CycleWarnings(view, request.Index, request.Path)) {
		line := warning.Range.Start.Line
		if request.Lines.First <= line && line <= request.Lines.Last {
			r.NoteWarning(request.Path, warning.Range, warning.Kind)
		}
	}
}

func (r *Record) targetOf(symbol *graph.Symbol) logs.Target {
	target := logs.Target{Symbol: symbol.String(), Line: symbol.NameRange.Start.Line}
	if info, err := os.Stat(r.checkout.Tree.Abs(symbol.Path)); err == nil {
		target.CacheAge = max(0, int(time.Since(info.ModTime()).Seconds()))
	}
	return target
}

// NoteWarning adds a line for the log of warnings.
func (r *Record) NoteWarning(path string, at graph.Range, kind string) {
	entry := logs.Entry{Time: r.entry.Time, Project: r.entry.Project, File: path}
	r.warnings = append(r.warnings, logs.Warning{Entry: entry, Line: at.Start.Line, Kind: kind})
}

// NoteBreaks notes how many uses an edit has broken.
func (r *Record) NoteBreaks(count int) { r.entry.Breaks = count }

// Write ends the record. added is the text that the reader was given, unless ctx has ended before that.
func (r *Record) Write(ctx context.Context, added string) {
	settings := r.checkout.Settings()
	if settings.WarningLogging {
		logs.Warnings(r.dataFolder).Add(r.warnings...)
	}
	if !settings.InjectionLogging {
		return
	}
	r.entry.Late = ctx.Err() != nil
	if r.entry.Late {
		r.entry.Targets = nil
		r.entry.Breaks = 0
	} else if added != "" {
		r.entry.Tokens = tokens.Count(added)
	}
	parsed, _ := r.checkout.Work()
	r.entry.CacheHit = parsed == r.parsedBefore
	tenthsOfMilliseconds := time.Since(r.start).Microseconds() / 100
	r.entry.Milliseconds = float64(tenthsOfMilliseconds) / 10
	logs.Injections(r.dataFolder).Add(r.entry)
}
