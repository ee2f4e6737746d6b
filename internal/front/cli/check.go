package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"xfile/internal/base/text"
	"xfile/internal/ops"
	"xfile/internal/query/check"
	"xfile/internal/query/unseen"
)

func (a *app) check() *cobra.Command {
	command := withJSONFlag(&cobra.Command{
		Use:   "check",
		Short: "List what has changed, and the uses that no longer fit",
		Long: "List the declarations that have changed, the uses that no longer fit them, and the tests to run. " +
			"It exits with 1 if a use is broken.",
		Example: "  xfile check\n  xfile check --base main\n  xfile check --staged\n  xfile check --base main...HEAD --format github",
		Args:    cobra.NoArgs,
		RunE: runs(func(command *cobra.Command, _ []string) error {
			checked, err := a.fetchCheck(command)
			if err == nil && checked.BreakCount > 0 {
				return errSilent
			}
			return err
		}),
	})
	addCheckFlags(command)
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
		for _, detail := range detailsOf(a) {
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
	showUnseen(out, c.Unseen)
	showUses(out, "Probably broken", c.Doubts)
	showUses(out, "Broken", c.Breaks)
	out.line("%s", verdictOf(c))
}

// detailsOf returns the labelled lines below a change. Those without a value are not shown.
func detailsOf(a check.Alteration) [][2]string {
	var now string
	if a.Was != "" {
		now = a.Signature
	}
	return [][2]string{
		{"was", a.Was}, {"now", now},
		{"callers", strings.Join(a.Callers, ", ")},
		{"callers through an interface or a base", strings.Join(a.IndirectCallers, ", ")},
		{"overrides", strings.Join(a.Overrides, ", ")},
		{"mentions", strings.Join(a.Mentions, ", ")},
	}
}

// verdictOf is a check's last line. It is an all-clear only if there is nothing to count.
func verdictOf(c ops.Checked) string {
	verdict := fmt.Sprintf("%s changed since %s: %d broken, %d probably broken, %d unseen.",
		text.Count(c.ChangeCount, "declaration"), c.Base, c.BreakCount, c.DoubtCount, c.UnseenCount)
	switch {
	case len(c.Clashes) > 0:
		return verdict + " See the clashes above."
	case c.BreakCount+c.DoubtCount+c.UnseenCount == 0:
		return verdict + " All clear."
	}
	return verdict
}

func showUnseen(out *printer, entries []unseen.Entry) {
	if len(entries) > 0 {
		out.heading("Unseen")
	}
	for _, entry := range entries {
		out.line("%s", entry.String())
	}
}

// showUses starts each line with its place, as compilers do, so that editors can jump there.
func showUses(out *printer, title string, uses []check.BrokenUse) {
	if len(uses) > 0 {
		out.heading("%s", title)
	}
	for _, use := range uses {
		out.line("%s: %s", use.At, use.Reason)
	}
}
