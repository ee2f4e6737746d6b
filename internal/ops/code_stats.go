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

var contextStats = define(Operation{
	Name: "context_stats",
}, func(ctx context.Context, c *Call, in statsInput) (Stats, error) {
	roots, err := c.Access.Roots()
	if err != nil {
		return Stats{}, err
	}
	root := roots[0]
	days := cmp.Or(in.Days, 30)
	since := time.Now().AddDate(0, 0, -days)
	summary, err := logs.Summarize(c.Access.Workspace.Folders.Data, root.Project, since)
	if err != nil {
		return Stats{}, err
	}
	counts, err := c.Tasks.Usage(ctx, root.Project, since)
	toolCalls := map[string]int{}
	for _, count := range counts {
		toolCalls[count.Tool] += count.Calls
	}
	return Stats{Project: root.Project, Days: days, Summary: summary, ToolCalls: toolCalls, Logging: root.Settings().InjectionLogging}, err
})
