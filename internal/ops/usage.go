package ops

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"
)

type usageInput struct {
	Days int    `arg:"days" min:"1" max:"36500" help:"Default 30."`
	Tool string `arg:"tool_name"`
	inProject
}

// UsageStats is the result of get_usage_stats.
type UsageStats struct {
	Calls      int            `json:"total_calls"`
	Successful int            `json:"successful_calls"`
	Rate       float64        `json:"success_rate"`
	Tools      []ToolUsage    `json:"tools"`
	Timeline   []dayUsage     `json:"timeline"`
	Range      map[string]any `json:"date_range"`
	Filter     map[string]any `json:"filter"`
}

// ToolUsage counts the calls of one tool.
type ToolUsage struct {
	Name       string  `json:"tool_name"`
	Calls      int     `json:"calls"`
	Successful int     `json:"successful"`
	Rate       float64 `json:"success_rate"`
}

type dayUsage struct {
	Date  string `json:"date"`
	Calls int    `json:"calls"`
}

func percent(part, whole int) float64 {
	return math.Round(10000*float64(part)/float64(max(whole, 1))) / 100
}

var getUsageStats = defineInProject(Operation{
	Name: "get_usage_stats", Set: "admin", Description: "Count the project's tool calls and their failures, by tool and by day.",
}, func(ctx context.Context, c *projectCall, in usageInput) (UsageStats, error) {
	days, end := cmp.Or(in.Days, 30), time.Now()
	start := end.UTC().AddDate(0, 0, -days)
	all, err := c.Tasks.Usage(ctx, c.Info.Path, start)
	stats := UsageStats{Tools: []ToolUsage{}, Timeline: []dayUsage{}, Range: map[string]any{"start": stamp(start), "end": stamp(end), "days": days},
		Filter: map[string]any{"workspace_id": c.Info.ID, "tool_name": orNull(in.Tool)}}
	for _, use := range all {
		if in.Tool != "" && use.Tool != in.Tool {
			continue
		}
		i := slices.IndexFunc(stats.Tools, func(tool ToolUsage) bool { return tool.Name == use.Tool })
		if i < 0 {
			i, stats.Tools = len(stats.Tools), append(stats.Tools, ToolUsage{Name: use.Tool})
		}
		tool, successes := &stats.Tools[i], use.Calls-use.Failures
		tool.Calls, tool.Successful, stats.Calls, stats.Successful = tool.Calls+use.Calls, tool.Successful+successes, stats.Calls+use.Calls, stats.Successful+successes
		tool.Rate, stats.Rate = percent(tool.Successful, tool.Calls), percent(stats.Successful, stats.Calls)
		if date := use.Day.Format(time.DateOnly); len(stats.Timeline) == 0 || stats.Timeline[len(stats.Timeline)-1].Date != date {
			stats.Timeline = append(stats.Timeline, dayUsage{Date: date})
		}
		stats.Timeline[len(stats.Timeline)-1].Calls += use.Calls
	}
	slices.SortFunc(stats.Tools, func(a, b ToolUsage) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Name, b.Name)) })
	return stats, err
})
