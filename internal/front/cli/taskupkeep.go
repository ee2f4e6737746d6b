package cli

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"xfile/internal/base/lists"
	"xfile/internal/base/text"
	"xfile/internal/ops"
	"xfile/internal/work/audit"
)

func (a *app) taskPurge() *cobra.Command {
	command := &cobra.Command{Use: "purge", Short: "Remove for good what has been deleted for 30 days", Args: cobra.NoArgs}
	days := command.Flags().Int("days", 30, "how long it must have been deleted")
	parse := func(*cobra.Command, []string) (arguments, error) { return arguments{"days": *days}, nil }
	return onProject(a, command, "cleanup_deleted_tasks", parse, func(out *printer, purged ops.Purged) {
		out.line("Purged %s. Entities purged: %d.", text.Count(purged.Tasks, "task"), purged.Entities)
	})
}

func (a *app) taskAudit() *cobra.Command {
	command := &cobra.Command{
		Use:   "audit",
		Short: "List lost links, and tasks that seem to belong to another project",
		Args:  cobra.NoArgs,
	}
	return onProject(a, command, "audit_workspace_integrity", noArguments, showAudit)
}

func showAudit(out *printer, report ops.Audit) {
	for _, kind := range slices.Sorted(maps.Keys(report.Issues)) {
		if findings := report.Issues[kind]; len(findings) > 0 {
			out.heading("%s", strings.ReplaceAll(kind, "_", " "))
			out.table(lists.Map(findings, auditRow))
		}
	}
	switch {
	case len(report.Recommendations) == 0:
		out.line("No link is lost, and nothing seems to belong to another project.")
	case len(report.Issues[audit.LostLinks]) > 0:
		out.line("To relink: xfile task link ID CODE --instead-of LINK")
	}
}

func auditRow(f audit.Finding) []string {
	owner := "#" + strconv.Itoa(f.TaskID)
	if f.TaskID == 0 {
		owner = "entity " + strconv.Itoa(f.EntityID)
	}
	return []string{owner, text.OneLine(f.Title), text.OneLine(strings.Join(f.Found, ", "))}
}

func (a *app) taskExport() *cobra.Command {
	return &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write all of the project's tasks as JSON Lines",
		Args:  cobra.MaximumNArgs(1),
		RunE: runs(func(command *cobra.Command, words []string) error {
			args, err := a.inProject(command, arguments{})
			if err != nil {
				return err
			}
			if len(words) == 0 || words[0] == "-" {
				_, err = a.call(command, "export_tasks", args, command.OutOrStdout())
				return err
			}
			// An earlier export stays whole until this one is.
			draft, err := os.CreateTemp(filepath.Dir(words[0]), filepath.Base(words[0])+".*")
			if err != nil {
				return err
			}
			defer func() { _ = os.Remove(draft.Name()) }()
			_, err = a.call(command, "export_tasks", args, draft)
			if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
				return err
			}
			return os.Rename(draft.Name(), words[0])
		}),
	}
}

func (a *app) taskImport() *cobra.Command {
	command := &cobra.Command{
		Use:   "import [FILE]",
		Short: "Add an export of xfile's or of beads', or a Task MCP database",
		Long: "Add the tasks in a file, or on standard input: all of them or none. " +
			"Importing twice adds nothing, and an old export undoes no newer edit.",
		Example: "  xfile task import tasks.jsonl\n  xfile task import .beads/issues.jsonl\n  xfile task import ~/.task-mcp\n" +
			"  xfile task export --local | xfile task import    # to the team's server\n" +
			"  xfile task export | xfile task import --local    # and back",
		Args: cobra.MaximumNArgs(1),
	}
	onProject(a, command, "import_tasks", func(command *cobra.Command, words []string) (arguments, error) {
		a.input = command.InOrStdin()
		if len(words) == 0 || words[0] == "-" {
			return arguments{}, nil
		}
		file, err := filepath.Abs(words[0])
		return arguments{"file": file}, err
	}, showImported)
	command.ValidArgsFunction = nil // files are completed
	return command
}

func showImported(out *printer, report ops.Imported) {
	into := cmp.Or(prefixed("the team project ", report.Team), "this machine's tasks")
	out.line("Imported from %s into %s: %s added, %d updated, %d unchanged; %s added; entities added: %d.", report.Format, into,
		text.Count(report.Added, "task"), report.Updated, report.Unchanged, text.Count(report.Comments, "comment"), report.Entities)
	if len(report.Folders) > 1 {
		out.line("They are from: %s.", text.OneLine(strings.Join(report.Folders, ", ")))
	}
	if len(report.Renumbered) > 0 {
		old := slices.SortedFunc(maps.Keys(report.Renumbered), func(a, b string) int { return report.Renumbered[a] - report.Renumbered[b] })
		var some []string
		for _, id := range old[:min(len(old), 5)] {
			some = append(some, id+" is #"+strconv.Itoa(report.Renumbered[id]))
		}
		if len(old) > len(some) {
			some = append(some, "and so on; --json lists them all")
		}
		out.line("New numbers: %s.", strings.Join(some, ", "))
	}
	if len(report.Notes) > 0 {
		out.heading("Not carried over as it was:")
	}
	for _, note := range report.Notes {
		out.line("  %s", text.OneLine(note))
	}
}
