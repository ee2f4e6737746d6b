// Package usage sums up the registry's daily counts of tool calls, by tool and by day.
package usage

import (
	"cmp"
	"math"
	"slices"
	"time"

	"xfile/tasks"
)

// Summary counts some calls.
type Summary struct {
	Calls      int     `json:"total_calls"`
	Successful int     `json:"successful_calls"`
	Rate       float64 `json:"success_rate"`
	// Tools has the most used first.
	Tools    []Tool `json:"tools"`
	Timeline []Day  `json:"timeline"`
}

// Tool counts the calls of one tool.
type Tool struct {
	Name       string  `json:"tool_name"`
	Calls      int     `json:"calls"`
	Successful int     `json:"successful"`
	Rate       float64 `json:"success_rate"`
}

// Day counts the calls on one day, in UTC.
type Day struct {
	Date  string `json:"date"`
	Calls int    `json:"calls"`
}

// Summarize takes counts in the order of their days. If onlyTool is set, it leaves out the other tools.
func Summarize(counts []tasks.Usage, onlyTool string) Summary {
	summary := Summary{Tools: []Tool{}, Timeline: []Day{}}
	for _, count := range counts {
		if onlyTool != "" && count.Tool != onlyTool {
			continue
		}
		successful := count.Calls - count.Failures
		summary.Calls += count.Calls
		summary.Successful += successful
		summary.day(count.Day).Calls += count.Calls

		tool := summary.tool(count.Tool)
		tool.Calls += count.Calls
		tool.Successful += successful
		tool.Rate = percent(tool.Successful, tool.Calls)
	}
	summary.Rate = percent(summary.Successful, summary.Calls)
	slices.SortFunc(summary.Tools, func(a, b Tool) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Name, b.Name)) })
	return summary
}

// tool adds an entry if there is none yet.
func (s *Summary) tool(name string) *Tool {
	if i := slices.IndexFunc(s.Tools, func(tool Tool) bool { return tool.Name == name }); i >= 0 {
		return &s.Tools[i]
	}
	s.Tools = append(s.Tools, Tool{Name: name})
	return &s.Tools[len(s.Tools)-1]
}

// day adds an entry unless the last one is of that day.
func (s *Summary) day(at time.Time) *Day {
	date := at.Format(time.DateOnly)
	if len(s.Timeline) == 0 || s.Timeline[len(s.Timeline)-1].Date != date {
		s.Timeline = append(s.Timeline, Day{Date: date})
	}
	return &s.Timeline[len(s.Timeline)-1]
}

// percent has two decimals.
func percent(part, whole int) float64 {
	return math.Round(10000*float64(part)/float64(max(whole, 1))) / 100
}
