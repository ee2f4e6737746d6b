package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"xfile/internal/ops"
	"xfile/internal/text"
)

func (a *app) check() *cobra.Command {
	command := withJSONFlag(&cobra.Command{
		Use:     "check",
		Short:   "List what has changed, and the uses that no longer fit",
		Long:    "List the declarations that have changed, the uses that no longer fit them, and the tests to run. It exits with 1 if a use is broken.",
		Example: "  xfile check\n  xfile check --base main",
		Args:    cobra.NoArgs,
		RunE: runs(func(command *cobra.Command, _ []string) error {
			checked, err := fetchAndPrint(a, command, "check_changes", arguments{}.withFlags(command, map[string]string{"base": "base"}), showChecked)
			if err == nil && checked.BreakCount > 0 {
				return errSilent
			}
			return err
		}),
	})
	command.Flags().String("base", "HEAD", "the `revision` to compare with")
	return command
}

func showChecked(out *printer, c ops.Checked) {
	section := func(title string, count int) {
		if count > 0 {
			out.heading("%s", title)
		}
	}
	section("Changed since "+c.Base, len(c.Changed))
	for _, a := range c.Changed {
		out.line("  %s  %s", a.Symbol, a.Change)
		for _, detail := range [][2]string{{"was", a.Was}, {"callers", strings.Join(a.Callers, ", ")},
			{"overrides", strings.Join(a.Overrides, ", ")}, {"mentions", strings.Join(a.Mentions, ", ")}} {
			if detail[1] != "" {
				out.line("    %s: %s", detail[0], detail[1])
			}
		}
	}
	section("Tests to run", len(c.Tests))
	for _, test := range c.Tests {
		out.line("  %s", test)
	}
	if c.MoreTests > 0 {
		out.line("  and %d more", c.MoreTests)
	}
	section("Open tasks", len(c.Tasks))
	for _, t := range c.Tasks {
		out.line("  #%d %s (%s)", t.ID, text.OneLine(t.Title), t.On)
	}
	for _, note := range c.Notes {
		out.line("Note: %s", note)
	}
	showClashes(out, c.Clashes)
	showUses(out, "Used here; something that xfile cannot see may supply it", c.UsedHere)
	if showUses(out, "Broken", c.Breaks); c.BreakCount == 0 {
		out.line("%s changed since %s. No use is known to be broken.", text.Count(c.ChangeCount, "declaration"), c.Base)
	}
}

// showUses starts each line with its place, as compilers do, so that editors can jump there.
func showUses(out *printer, title string, uses []ops.BrokenUse) {
	if len(uses) > 0 {
		out.heading("%s", title)
	}
	for _, use := range uses {
		out.line("%s: %s", use.At, use.Reason)
	}
}
