package cli

import (
	"cmp"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/internal/front/tasktext"
	"xfile/internal/ops"
	"xfile/tasks"
)

func (a *app) projects() *cobra.Command {
	command := a.projectList()
	command.Use = "project"
	command.Aliases = []string{"projects"}
	command.Short = "List, name, back up, relink and delete the projects that have tasks"
	a.withProjectFlag(command).AddCommand(
		a.projectList(), a.projectShow(), a.projectName(), a.projectSet(), a.projectRepos(),
		a.projectRelink(), a.projectSetAside(), a.projectDelete(),
		a.projectBackup(), a.projectRestore(), a.projectRepair(),
	)
	return command
}

func (a *app) allProjects(command *cobra.Command) ([]ops.ProjectRecord, error) {
	var all ops.Projects
	result, err := a.call(command, "list_projects", arguments{}, io.Discard)
	if err == nil {
		err = json.Unmarshal([]byte(result), &all)
	}
	return all.Projects, err
}

// findProject takes an id, a name, or a path that need not exist any more.
func (a *app) findProject(command *cobra.Command, wanted string) (ops.ProjectRecord, error) {
	all, err := a.allProjects(command)
	if err != nil {
		return ops.ProjectRecord{}, err
	}
	absolute, _ := filepath.Abs(wanted)
	for _, matches := range []func(ops.ProjectRecord) bool{
		func(p ops.ProjectRecord) bool { return strings.EqualFold(p.ID, wanted) },
		func(p ops.ProjectRecord) bool { return p.Path == absolute },
		func(p ops.ProjectRecord) bool { return strings.EqualFold(p.Name, wanted) },
	} {
		found := slices.DeleteFunc(slices.Clone(all), func(p ops.ProjectRecord) bool { return !matches(p) })
		switch {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return ops.ProjectRecord{}, fault.New(fault.InvalidArgument, "%d projects are named %q", len(found), wanted).
				Suggest("Pass its id, from xfile project list.")
		}
	}
	return ops.ProjectRecord{}, fault.New(fault.NotFound, "no project has the id, name or path %q", wanted).
		Suggest("Run xfile project list.")
}

func (a *app) projectList() *cobra.Command {
	return withJSONFlag(&cobra.Command{
		Use:   "list",
		Short: "List the projects, the last to be used first",
		Args:  cobra.NoArgs,
		RunE: runs(func(command *cobra.Command, _ []string) error {
			return printRecord(a, command, "list_projects", arguments{}, showProjects)
		}),
	})
}

func showProjects(out *printer, all ops.Projects) {
	if len(all.Projects) == 0 {
		out.line("No project has tasks yet.")
		return
	}
	var rows [][]string
	for _, p := range all.Projects {
		path := p.Path
		if p.Missing {
			path += " (missing)"
		}
		store := cmp.Or(p.Team, p.Problem, "this machine")
		rows = append(rows, []string{p.ID, text.OneLine(p.Name), tasktext.Time(p.LastAccessed), path, store})
	}
	out.table(rows, "ID", "NAME", "LAST USED", "PATH", "TASKS IN")
}

func showProject(out *printer, p ops.ProjectRecord) {
	out.heading("%s", text.OneLine(p.Name))
	rows := [][]string{
		{"Id", p.ID},
		{"Path", p.Path},
		{"Team project", p.Team},
		{"Database", p.Database},
		{"Dev script", p.DevScript},
		{"Dev script folder", p.DevScriptFolder},
		{"Agent folder", p.AgentFolder},
	}
	out.table(slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" }))
}

func (a *app) projectShow() *cobra.Command {
	command := &cobra.Command{
		Use:     "show",
		Aliases: []string{"info"},
		Short:   "Describe the project, and count its tasks",
		Args:    cobra.NoArgs,
	}
	return onProject(a, command, "get_project_info", noArguments, func(out *printer, p ops.ProjectTotals) {
		showProject(out, p.ProjectRecord)
		var counts []string
		for _, status := range tasks.Statuses() {
			if p.ByStatus[status] > 0 {
				counts = append(counts, strconv.Itoa(p.ByStatus[status])+" "+tasktext.Status(status))
			}
		}
		out.line("%s%s", text.Count(p.Tasks, "task"), prefixed(": ", strings.Join(counts, ", ")))
		showNote(out, p.Note)
	})
}

func (a *app) projectName() *cobra.Command {
	command := &cobra.Command{
		Use:     "name NAME",
		Aliases: []string{"rename"},
		Short:   "Name the project",
		Args:    cobra.MinimumNArgs(1),
	}
	return onProject(a, command, "configure_project", func(_ *cobra.Command, words []string) (arguments, error) {
		return arguments{"friendly_name": strings.Join(words, " ")}, nil
	}, showProject)
}

func (a *app) projectSet() *cobra.Command {
	command := &cobra.Command{
		Use:   "set",
		Short: "Set the project's script and folders; an empty value clears one",
		Args:  cobra.NoArgs,
	}
	command.Flags().String("dev-script", "", "a shell `command` that starts its development server")
	command.Flags().String("dev-script-dir", "", "the `folder` where that runs, relative to a checkout")
	command.Flags().String("agent-dir", "", "the `folder` where agents start, relative to a checkout")
	return onProject(a, command, "configure_project", func(command *cobra.Command, _ []string) (arguments, error) {
		return arguments{}.withFlags(command, argumentByFlag{
			"dev-script":     "dev_script",
			"dev-script-dir": "dev_script_working_dir",
			"agent-dir":      "default_agent_working_dir",
		}), nil
	}, showProject)
}

func (a *app) projectRelink() *cobra.Command {
	return withJSONFlag(&cobra.Command{
		Use:   "relink PROJECT [FOLDER]",
		Short: "Give a moved repository its tasks back",
		Args:  cobra.RangeArgs(1, 2),
		Long: "Give a moved repository its tasks back. PROJECT is its id, its name or its old path. " +
			"FOLDER is where it is now, by default here.",
		RunE: runs(func(command *cobra.Command, words []string) error {
			found, err := a.findProject(command, words[0])
			if err != nil {
				return err
			}
			folder, err := filepath.Abs(cmp.Or(slices.Concat(words[1:], a.roots)...))
			if err != nil {
				return err
			}
			return printRecord(a, command, "relink_project", arguments{"project_id": found.ID, "folder": folder}, showProject)
		}),
	})
}

func (a *app) projectSetAside() *cobra.Command {
	return withJSONFlag(&cobra.Command{
		Use:   "set-aside PROJECT",
		Short: "Keep a project's tasks, and free its path for another repository",
		Args:  cobra.ExactArgs(1),
		RunE: runs(func(command *cobra.Command, words []string) error {
			found, err := a.findProject(command, words[0])
			if err != nil {
				return err
			}
			return printRecord(a, command, "set_project_aside", arguments{"project_id": found.ID}, func(out *printer, p ops.ProjectRecord) {
				out.line("Set aside the tasks of %s. To read them: xfile task list --project %s", found.Path, p.ID)
				out.line("To give them to a repository, run there: xfile project relink %s", p.ID)
			})
		}),
	})
}

func (a *app) projectDelete() *cobra.Command {
	command := withJSONFlag(&cobra.Command{
		Use:   "delete PROJECT",
		Short: "Delete a project's tasks from this machine, after exporting them to a backup",
		Args:  cobra.ExactArgs(1),
	})
	confirmed := command.Flags().BoolP("yes", "y", false, "confirm it")
	command.RunE = runs(func(command *cobra.Command, words []string) error {
		found, err := a.findProject(command, words[0])
		if err != nil {
			return err
		}
		if !*confirmed {
			return fault.New(fault.InvalidArgument, "this would delete all the tasks of %s that are on this machine", found.Path).
				With("field", "yes").Suggest("Pass --yes to go ahead.")
		}
		return printRecord(a, command, "delete_project", arguments{"project_id": found.ID}, func(out *printer, deleted ops.ProjectDeleted) {
			out.line("Deleted the project at %s.%s", found.Path, prefixed(" To undo it: xfile task import ", deleted.Backup))
			if found.Team != "" {
				out.line("The team project %s keeps its tasks.", found.Team)
			}
		})
	})
	return command
}

func (a *app) projectRepos() *cobra.Command {
	command := &cobra.Command{
		Use:     "repos",
		Aliases: []string{"repo"},
		Short:   "List, add and remove the repositories that attempts can work in",
		Args:    cobra.NoArgs,
	}
	command.AddCommand(a.reposAdd(), a.reposRemove())
	return onProject(a, command, "list_repos", noArguments, showRepos)
}

func (a *app) reposAdd() *cobra.Command {
	command := &cobra.Command{Use: "add FOLDER", Short: "Add a repository", Args: cobra.ExactArgs(1)}
	return onProject(a, command, "edit_repos", func(_ *cobra.Command, words []string) (arguments, error) {
		folder, err := filepath.Abs(words[0])
		return arguments{"add": folder}, err
	}, showRepos)
}

func (a *app) reposRemove() *cobra.Command {
	command := &cobra.Command{Use: "remove NAME", Short: "Take a repository out of the project", Args: cobra.ExactArgs(1)}
	return onProject(a, command, "edit_repos", func(_ *cobra.Command, words []string) (arguments, error) {
		return arguments{"remove": words[0]}, nil
	}, showRepos)
}

func showRepos(out *printer, all ops.Repositories) {
	var rows [][]string
	for _, r := range all.Repos {
		rows = append(rows, []string{r.Name, r.Path})
	}
	out.table(rows, "NAME", "PATH")
}
