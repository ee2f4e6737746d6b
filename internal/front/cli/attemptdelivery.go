package cli

import (
	"github.com/spf13/cobra"

	"xfile/internal/ops"
)

func deliveryFlags(command *cobra.Command) *cobra.Command {
	command.Flags().String("repo", "", "the repository's `name`, if the attempt has several")
	command.Flags().StringP("message", "m", "", "first commit all uncommitted work with this `text`")
	return command
}

func (a *app) attemptMerge() *cobra.Command {
	command := deliveryFlags(&cobra.Command{Use: "merge ID", Short: "Merge an attempt into its target, and finish its task"})
	command.Flags().Bool("ignore-clashes", false, "merge although that breaks a use elsewhere")
	flags := argumentByFlag{"repo": "repo_id", "message": "commit_message", "ignore-clashes": "ignore_clashes"}
	return onAttempt(a, command, "merge_workspace", flags, func(out *printer, m ops.MergeResult) {
		for _, r := range m.Merged {
			out.line("Merged into %s of %s, as %s.", r.Target, r.Name, shortID(r.Merge.Commit))
		}
		showClashes(out, m.Clashes)
		if m.TaskUpdated {
			out.line("Task #%d is done.", m.TaskID)
		}
		showNote(out, m.Note)
	})
}

func (a *app) attemptPush() *cobra.Command {
	command := deliveryFlags(&cobra.Command{Use: "push ID", Short: "Push an attempt's branch"})
	command.Flags().Bool("force", false, "replace commits that xfile pushed before, and never anyone else's")
	flags := argumentByFlag{"repo": "repo_id", "message": "commit_message", "force": "force"}
	return onAttempt(a, command, "push_workspace_branch", flags, func(out *printer, p ops.PushResult) {
		out.line("Pushed %s to %s.", p.Branch, p.Remote)
		showNote(out, p.Note)
	})
}

func showPull(out *printer, p ops.PullResult) {
	out.line("Pull request %d is %s: %s", p.Number, p.Status, p.URL)
	showNote(out, p.Note)
}

func (a *app) attemptPR() *cobra.Command {
	command := deliveryFlags(&cobra.Command{Use: "pr ID", Short: "Push an attempt's branch, and open a pull request"})
	command.Flags().String("title", "", "its title (default: the task's)")
	command.Flags().String("body", "", "its description")
	command.Flags().String("base", "", "the `branch` to merge into (default: the attempt's target)")
	command.Flags().Bool("draft", false, "open it as a draft")
	flags := argumentByFlag{"repo": "repo_id", "message": "commit_message", "title": "title", "body": "body",
		"base": "target_branch", "draft": "draft"}
	command.Args, command.ValidArgsFunction = cobra.ExactArgs(1), cobra.NoFileCompletions
	command.RunE = runs(func(command *cobra.Command, words []string) error {
		args := arguments{"workspace_id": words[0], "push": true}.withFlags(command, flags)
		return printRecord(a, command, "create_workspace_pr", args, showPull)
	})
	return withJSONFlag(command)
}

func (a *app) attemptRefresh() *cobra.Command {
	command := &cobra.Command{
		Use:   "refresh ID",
		Short: "Ask the forge about the pull request, and finish the task if it is merged",
	}
	command.Flags().String("repo", "", "the repository's `name`, if the attempt has several")
	return onAttempt(a, command, "refresh_workspace_pr_status", argumentByFlag{"repo": "repo_id"}, showPull)
}
