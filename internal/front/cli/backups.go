package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"xfile/internal/base/text"
	"xfile/internal/front/tasktext"
	"xfile/internal/ops"
	"xfile/tasks"
)

func (a *app) projectBackup() *cobra.Command {
	command := withJSONFlag(&cobra.Command{
		Use:   "backup",
		Short: "Back up the project's tasks, and list its backups",
		Args:  cobra.NoArgs,
		Long: "Back up the project's tasks, and list its backups. " +
			"Routine ones are also made, at most once an hour; only those are rotated.",
	})
	onlyList := command.Flags().BoolP("list", "l", false, "only list them")
	command.RunE = runs(func(command *cobra.Command, _ []string) error {
		args, err := a.inProject(command, arguments{})
		if err != nil {
			return err
		}
		if *onlyList {
			return printRecord(a, command, "list_backups", args, showBackups)
		}
		return printRecord(a, command, "back_up_project", args, showBackups)
	})
	return command
}

func showBackups(out *printer, all ops.Backups) {
	if all.Made != "" {
		out.line("Backed up to %s", all.Made)
	}
	var rows [][]string
	for _, b := range all.Backups {
		rows = append(rows, []string{tasktext.Time(b.At), string(b.Kind), fmt.Sprintf("%d kB", (b.Bytes+999)/1000), filepath.Base(b.Path)})
	}
	if len(rows) == 0 {
		out.line("The project has no backups yet.")
	} else {
		out.table(rows, "MADE", "KIND", "SIZE", "BACKUP")
	}
	if all.Team != "" {
		out.line("The team project %s gets no routine backups here. Back up its server with pg_dump.", all.Team)
	}
}

func (a *app) projectRestore() *cobra.Command {
	command := &cobra.Command{
		Use:   "restore [BACKUP]",
		Short: "Replace the project's tasks with a backup's, after backing them up",
		Long: "Replace the project's tasks with a backup's, after backing them up. BACKUP is a name from xfile project backup --list,\n" +
			"an export, or a copy of the database. The default is the latest backup. Editors and agents may keep running.",
		Args: cobra.MaximumNArgs(1),
	}
	onProject(a, command, "restore_project", parseBackup, func(out *printer, r tasks.Recovery) {
		out.line("Restored %s from %s", text.Count(r.Tasks, "task"), r.Backup)
		if r.Replaced != "" {
			out.line("To undo it: xfile project restore %s", filepath.Base(r.Replaced))
		}
		showLosses(out, r)
	})
	command.ValidArgsFunction = nil // files are completed
	return command
}

// parseBackup takes a bare name that is no file here for one of the project's own backups.
func parseBackup(_ *cobra.Command, words []string) (arguments, error) {
	if len(words) == 0 {
		return arguments{}, nil
	}
	name := words[0]
	if _, err := os.Stat(name); err != nil && filepath.Base(name) == name {
		return arguments{"backup": name}, nil
	}
	path, err := filepath.Abs(name)
	return arguments{"backup": path}, err
}

func (a *app) projectRepair() *cobra.Command {
	command := &cobra.Command{
		Use:     "repair",
		Aliases: []string{"salvage", "recover"},
		Short:   "Save what is readable from a damaged database",
		Args:    cobra.NoArgs,
		Long: "Make a damaged database anew from what is readable in it, and take the rest from the latest backup.\n" +
			"The damaged file is kept.",
	}
	return onProject(a, command, "repair_project", noArguments, func(out *printer, r tasks.Recovery) {
		if r.Damaged == "" {
			out.line("The database on this machine is sound, with %s. Nothing was changed.", text.Count(r.Tasks, "task"))
		} else {
			out.line("Saved %s%s", text.Count(r.Tasks, "task"), prefixed(", with the help of ", r.Backup))
		}
		showLosses(out, r)
	})
}

func showLosses(out *printer, r tasks.Recovery) {
	if r.Damaged != "" {
		out.line("The damaged file is now %s", r.Damaged)
	}
	for _, note := range r.Notes {
		out.line("Note: %s", text.OneLine(note))
	}
}
