package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/base/text"
	"xfile/internal/ops"
	"xfile/internal/query/related"
	"xfile/internal/query/relationships"
	"xfile/internal/query/search"
)

// sourceLine matches a numbered line of the file that was asked for, which a program may need exactly.
var sourceLine = regexp.MustCompile(`^\d+\t`)

func (a *app) read() *cobra.Command {
	command := &cobra.Command{
		Use:     "read FILE[::SYMBOL]",
		Short:   "Print a file or a declaration, with the signatures that it uses from other files",
		Example: "  xfile read bot.py\n  xfile read bot.py --offset 40 --limit 20\n  xfile read bot.py::Bot.run",
		Args:    cobra.ExactArgs(1),
		RunE: runs(func(command *cobra.Command, args []string) error {
			flags := argumentByFlag{"offset": "offset", "limit": "limit", "budget": "token_budget"}
			result, err := a.call(command, "read_with_context", arguments{"filepath": args[0]}.withFlags(command, flags), io.Discard)
			if err != nil {
				return err
			}
			out := newPrinter(command.OutOrStdout())
			for line := range strings.Lines(result) {
				line = strings.TrimSuffix(line, "\n")
				switch {
				case line == related.Heading || strings.HasPrefix(line, "==== "):
					out.heading("%s", line)
				case sourceLine.MatchString(line):
					out.verbatim(line)
				default:
					out.line("%s", line)
				}
			}
			return out.err
		}),
	}
	command.Flags().Int("offset", 1, "the first `line`")
	command.Flags().Int("limit", 0, "how many `lines` (default: all that fit in a result)")
	command.Flags().Int("budget", 0, "`tokens` for the related context (default: the setting context_token_limit)")
	return command
}

func (a *app) deps() *cobra.Command {
	command := withJSONFlag(&cobra.Command{
		Use:     "deps FILE[::SYMBOL]",
		Short:   "List what a file or a declaration uses, and what uses it",
		Example: "  xfile deps retry.py\n  xfile deps retry.py::retry_with_backoff --direction used_by --depth 2",
		Args:    cobra.ExactArgs(1),
		RunE: runs(func(command *cobra.Command, args []string) error {
			flags := argumentByFlag{"direction": "direction", "depth": "depth"}
			given := arguments{"filepath": args[0]}.withFlags(command, flags)
			return printRecord(a, command, "query_relationships", given, showRelationships)
		}),
	})
	choiceFlag(command, "direction", "both", "uses", "used_by")
	command.Flags().Int("depth", 1, "how many `steps` to follow")
	return command
}

// choiceFlag adds a flag whose default is its first choice. The operation checks the value.
func choiceFlag(command *cobra.Command, name string, choices ...string) {
	command.Flags().String(name, choices[0], "one of "+strings.Join(choices, ", "))
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

func showRelationships(out *printer, r relationships.Answer) {
	out.heading("%s", r.Target.Symbol)
	for _, meaning := range r.Meanings {
		out.line("  %d: %s", meaning.Line, meaning.Signature)
	}
	if len(r.Meanings) == 0 && r.Target.Signature != "" {
		out.line("  %d: %s", r.Target.Line, r.Target.Signature)
	}
	showLinks(out, "Uses", r.Uses, func(link relationships.Link) []string {
		return []string{fmt.Sprintf("%s:%d", link.Path, link.Line), link.Symbol, "at " + joinLines(link.Lines) + prefixed(" of ", link.Via)}
	})
	user := func(link relationships.Link) []string {
		return []string{link.Path + ":" + joinLines(link.Lines), prefixed("in ", link.Symbol),
			strings.TrimSpace(prefixed("→ ", link.Via) + prefixed(" through ", link.Through))}
	}
	showLinks(out, "Used by", r.UsedBy, user)
	showLinks(out, "Mentioned in strings", r.Mentions, user)
	if len(r.Unseen) > 0 {
		out.line("")
		showUnseen(out, r.Unseen)
	}
	for _, cycle := range r.Cycles {
		out.line("\nImport cycle: %s → %s", strings.Join(cycle, " → "), cycle[0])
	}
	for _, note := range r.Notes {
		out.line("\nNote: %s", note)
	}
}

func joinLines(lines []int) string {
	const most = 6
	return strings.Join(lists.Abridge(lists.Map(lines, strconv.Itoa), most), ",")
}

func showLinks(out *printer, title string, links []relationships.Link, columns func(relationships.Link) []string) {
	if links == nil {
		return
	}
	out.line("")
	out.heading("%s", title)
	if len(links) == 0 {
		out.line("  nothing that xfile can prove")
	}
	var rows [][]string
	for _, link := range links {
		row := append([]string{string(link.Type)}, columns(link)...)
		remarks := row[len(row)-1] + prefixed(" as ", link.Overload.Signature)
		if link.Test {
			remarks += " (test)"
		}
		row[len(row)-1] = strings.TrimSpace(remarks)
		rows = append(rows, row)
	}
	out.table(rows)
}

// describeFound adds a symbol's spelling if that cannot be told from its signature.
func describeFound(d search.Declaration) string {
	if _, namespace := graph.SplitName(d.Symbol); namespace != "" && d.Signature != "" {
		return d.Signature + "  (" + d.Symbol + ")"
	}
	return cmp.Or(d.Signature, d.Symbol)
}

func (a *app) find() *cobra.Command {
	command := withJSONFlag(&cobra.Command{
		Use:               "find NAME",
		Short:             "Find declarations by name",
		Example:           "  xfile find retry\n  xfile find Client.send",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: runs(func(command *cobra.Command, args []string) error {
			query := strings.Join(args, " ")
			flags := argumentByFlag{"limit": "limit", "in": "filepath"}
			given := arguments{"query": query}.withFlags(command, flags)
			return printRecord(a, command, "find_symbol", given, func(out *printer, found ops.Found) {
				for _, d := range found.Symbols {
					out.line("%s:%d-%d  %s", d.Path, d.Line, d.EndLine, describeFound(d))
				}
				if more := found.Total - len(found.Symbols); more > 0 {
					out.line("and %d more; narrow the name, or use --in or --limit", more)
				} else if found.Total == 0 {
					out.line("No declaration matches %q.", query)
				}
			})
		}),
	})
	command.Flags().Int("limit", 20, "how many `matches` to print")
	command.Flags().String("in", "", "search only this `path`")
	return command
}

func (a *app) index() *cobra.Command {
	return withJSONFlag(&cobra.Command{
		Use:   "index [DIR]",
		Short: "Parse every file, resolve every reference, and print totals",
		Args:  cobra.MaximumNArgs(1),
		RunE: runs(func(command *cobra.Command, args []string) error {
			a.roots = append(args, a.roots...)
			return printRecord(a, command, "index", arguments{}, showIndexed)
		}),
	})
}

func showIndexed(out *printer, x ops.Indexed) {
	const most = 10
	work := fmt.Sprintf("%d parsed", x.Parsed)
	if cached := x.Files - x.Parsed - len(x.Skipped); cached > 0 {
		work += fmt.Sprintf(", %d cached", cached)
	}
	out.line("Indexed %s in %.2f s (%s): %s, %s, %s.", text.Count(x.Files, "file"), x.Seconds, work,
		text.Count(x.Symbols, "symbol"), text.Count(x.Relationships, "relationship"), text.Count(x.Cycles, "import cycle"))
	notes := x.SettingsProblems
	for _, path := range slices.Sorted(maps.Keys(x.Skipped)) {
		notes = append(notes, path+" was not analysed: "+x.Skipped[path])
	}
	for _, path := range x.WithSyntaxErrors {
		notes = append(notes, path+" has syntax errors, and was analysed in part")
	}
	for _, note := range notes[:min(len(notes), most)] {
		out.line("  %s", note)
	}
	if len(notes) > most {
		out.line("  and %d more; --json lists them all", len(notes)-most)
	}
}

func (a *app) export() *cobra.Command {
	command := &cobra.Command{
		Use:     "export [FILE]",
		Short:   "Print the graph, whole or around one file",
		Example: "  xfile export > graph.json\n  xfile export bot.py --format dot | dot -Tsvg > bot.svg",
		Args:    cobra.MaximumNArgs(1),
		RunE: runs(func(command *cobra.Command, args []string) error {
			given := arguments{"filepath": strings.Join(args, "")}.withFlags(command, argumentByFlag{"format": "format"})
			_, err := a.call(command, "export_graph", given, command.OutOrStdout())
			return err
		}),
	}
	choiceFlag(command, "format", "json", "dot", "mermaid")
	return command
}
