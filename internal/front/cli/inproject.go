package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"xfile/internal/base/fault"
)

func (a *app) withProjectFlag(command *cobra.Command) *cobra.Command {
	command.PersistentFlags().StringVar(&a.project, "project", "", "another `project`, by id, name or path")
	command.PersistentFlags().Bool("local", false, "use this machine's own tasks, though the project has a team's server")
	return command
}

// inProject adds the project that the flag names, if it is set.
func (a *app) inProject(command *cobra.Command, args arguments) (arguments, error) {
	if a.project == "" {
		target, err := targetOf(a.roots...)
		if err == nil && len(target.Roots) == 0 {
			return nil, fault.New(fault.WorkspaceRequired, "this folder is no project").
				Suggest("Change to a project's folder, or pass --project.")
		}
		return args, err
	}
	found, err := a.findProject(command, a.project)
	if err != nil && isFolder(a.project) { // a project that has no tasks yet
		args["workspace_path"], err = filepath.Abs(a.project)
		return args, err
	}
	args["project_id"] = found.ID
	return args, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// A parser turns a command's flags and words into an operation's arguments.
type parser func(command *cobra.Command, words []string) (arguments, error)

func noArguments(*cobra.Command, []string) (arguments, error) { return arguments{}, nil }

// firstIsID is for a command whose only word is a task's id.
func firstIsID(_ *cobra.Command, words []string) (arguments, error) {
	return arguments{"task_id": words[0]}, nil
}

// onProject has a command run an operation on one project, and show its result.
func onProject[Record any](a *app, command *cobra.Command, operation string, parse parser, show func(*printer, Record)) *cobra.Command {
	command.ValidArgsFunction = cobra.NoFileCompletions
	command.RunE = runs(func(command *cobra.Command, words []string) error {
		args, err := parse(command, words)
		if err != nil {
			return err
		}
		args, err = a.inProject(command, args)
		if err != nil {
			return err
		}
		return printRecord(a, command, operation, args, show)
	})
	return withJSONFlag(command)
}
