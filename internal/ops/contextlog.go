package ops

import (
	"cmp"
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
	viaMCP     = "mcp"
	viaHook    = "hook"
	viaCommand = "command"
)

// contextRecord gathers what the logs keep of one read or edit.
type contextRecord struct {
	logs.Injection
	warnings []logs.Warning

	checkout     *workspace.Checkout
	data         string
	start        time.Time
	parsedBefore int
}

func (c *Call) beginRecord(place workspace.Place, start time.Time, kind, via, agent string) *contextRecord {
	r := &contextRecord{checkout: place.Checkout, data: c.Access.Workspace.Folders.Data, start: start}
	r.Injection = logs.Injection{Kind: kind, Via: via, Agent: agent,
		Entry: logs.Entry{Time: start.UTC().Truncate(time.Millisecond), Project: place.Project, File: place.Path}}
	r.parsedBefore, _ = place.Work()
	return r
}

// read notes a block. A later call replaces an earlier one, as when an answer is made again.
func (r *contextRecord) read(view *workspace.View, request related.Request, block related.Context) {
	r.File, r.FirstLine, r.LastLine = request.Path, request.Lines.First, request.Lines.Last
	r.Repeats, r.Targets, r.warnings = block.Repeats, nil, nil
	for _, symbol := range block.Symbols {
		target := logs.Target{Symbol: symbol.String(), Line: symbol.NameRange.Start.Line}
		if info, err := os.Stat(r.checkout.Tree.Abs(symbol.Path)); err == nil {
			target.CacheAge = max(0, int(time.Since(info.ModTime()).Seconds()))
		}
		r.Targets = append(r.Targets, target)
	}
	if view.Settings.WarningLogging {
		for _, w := range slices.Concat(related.Warnings(view, request.Path), related.CycleWarnings(view, request.Index, request.Path)) {
			if line := w.Range.Start.Line; request.Lines.First <= line && line <= request.Lines.Last {
				r.warn(request.Path, w.Range, w.Kind)
			}
		}
	}
}

func (r *contextRecord) warn(path string, at graph.Range, kind string) {
	r.warnings = append(r.warnings, logs.Warning{Entry: logs.Entry{Time: r.Time, Project: r.Project, File: path}, Line: at.Start.Line, Kind: kind})
}

// write adds to the logs that the settings ask for.
func (r *contextRecord) write(ctx context.Context, added string) {
	settings := r.checkout.Settings()
	if settings.WarningLogging {
		logs.Warnings(r.data).Add(r.warnings...)
	}
	if !settings.InjectionLogging {
		return
	}
	if r.Late = ctx.Err() != nil; r.Late {
		r.Targets, r.Breaks = nil, 0
	} else if added != "" {
		r.Tokens = tokens.Count(added)
	}
	parsed, _ := r.checkout.Work()
	r.CacheHit, r.Milliseconds = parsed == r.parsedBefore, float64(time.Since(r.start).Microseconds()/100)/10
	logs.Injections(r.data).Add(r.Injection)
}

// Stats is the result of context_stats.
type Stats struct {
	Project string `json:"project"`
	Days    int    `json:"days"`
	logs.Summary
	// ToolCalls counts agents' calls by tool.
	ToolCalls map[string]int `json:"tool_calls"`
	// Logging is whether reads are being recorded.
	Logging bool `json:"logging"`
}

type statsInput struct {
	Days int `arg:"days" min:"1" max:"36500"`
}

var contextStats = define(Operation{Name: "context_stats"}, func(ctx context.Context, call *Call, in statsInput) (Stats, error) {
	roots, err := call.Access.Roots()
	if err != nil {
		return Stats{}, err
	}
	stats := Stats{Project: roots[0].Project, Days: cmp.Or(in.Days, 30), ToolCalls: map[string]int{}, Logging: roots[0].Settings().InjectionLogging}
	since := time.Now().AddDate(0, 0, -stats.Days)
	if stats.Summary, err = logs.Summarize(call.Access.Workspace.Folders.Data, stats.Project, since); err != nil {
		return Stats{}, err
	}
	usage, err := call.Tasks.Usage(ctx, stats.Project, since)
	for _, use := range usage {
		stats.ToolCalls[use.Tool] += use.Calls
	}
	return stats, err
})
