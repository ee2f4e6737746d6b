package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"xfile/internal/base/text"
	"xfile/internal/ops"
)

func (a *app) stats() *cobra.Command {
	command := withJSONFlag(&cobra.Command{
		Use:   "stats",
		Short: "Show how much context was added, how fast, and how often files were read again",
		Args:  cobra.NoArgs,
		RunE: runs(func(command *cobra.Command, _ []string) error {
			return printRecord(a, command, "context_stats", arguments{}.withFlags(command, argumentByFlag{"days": "days"}), showStats)
		}),
	})
	command.Flags().Int("days", 30, "how many `days` to look back")
	return command
}

func showStats(out *printer, s ops.Stats) {
	out.heading("%s, in the last %s", s.Project, text.Count(s.Days, "day"))
	row := func(label, format string, args ...any) { out.line("  %-13s %s", label, fmt.Sprintf(format, args...)) }
	share := func(part, whole int) string {
		return fmt.Sprintf("%d (%.0f%%)", part, 100*float64(part)/float64(max(whole, 1)))
	}
	if answers := s.Reads + s.Edits; answers > 0 {
		var files []string
		for _, file := range s.MostReread {
			files = append(files, fmt.Sprintf("%s %d", file.File, file.Count))
		}
		row("Reads", "%d%s", s.Reads, prefixed(": ", tally(s.ReadsVia)))
		row("With context", "%s", share(s.ReadsWithContext, s.Reads))
		row("Re-reads", "%s%s", share(s.Rereads, s.Reads), prefixed(": ", strings.Join(files, ", ")))
		row("Signatures", "%d given, %d left out as repeats", s.Signatures, s.Repeats)
		row("Edits", "%d checked, %s", s.Edits, text.Count(s.Breaks, "broken use"))
		row("Tokens added", "%d: median %.0f, 95th percentile %.0f, most %.0f", s.TokensAdded, s.Tokens.Median, s.Tokens.P95, s.Tokens.Max)
		row("Latency", "median %.1f ms, 95th percentile %.1f ms, %d too late", s.Latency.Median, s.Latency.P95, s.Late)
		row("Cache hits", "%s", share(s.CacheHits, answers))
	} else {
		out.line("  No reads are recorded. 'xfile setup CLIENT' connects an agent.")
	}
	if len(s.Warnings) > 0 {
		row("Warnings", "%s", tally(s.Warnings))
	}
	if len(s.ToolCalls) > 0 {
		row("Tool calls", "%s", tally(s.ToolCalls))
	}
	if !s.Logging {
		out.line("Reads are not being recorded, because enable_injection_logging is false.")
	}
}

// tally lists counts, largest first.
func tally(counts map[string]int) string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, name := range names {
		names[i] = fmt.Sprintf("%s %d", name, counts[name])
	}
	return strings.Join(names, ", ")
}
