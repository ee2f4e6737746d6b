package ops

import (
	"cmp"
	"context"
	"time"

	"xfile/internal/base/logs"
)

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
