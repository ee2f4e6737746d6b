package cli

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"xfile/internal/base/text"
	"xfile/internal/front/tasktext"
	"xfile/internal/ops"
	"xfile/internal/work/attempts"
	"xfile/internal/work/clashes"
)

func (a *app) attempt() *cobra.Command {
	command := a.attemptList()
	command.Use, command.Aliases, command.Short = "attempt", []string{"attempts"}, "Run tasks with agents, each in a worktree of its own"
	command.Long = "Run tasks with agents, each in a worktree of its own. An attempt's ID may be cut to its first four digits."
	command.Example = "  xfile attempt start 12 --executor codex\n  xfile attempt logs -f 7d8d\n  xfile attempt pr 7d8d -m \"Cap the delay\""
	command.Args = cobra.NoArgs
	command.PersistentPreRun = func(command *cobra.Command, _ []string) { a.input = command.InOrStdin() }
	a.withProjectFlag(command).AddCommand(a.attemptStart(), a.attemptList(), a.attemptShow(), a.attemptLogs(), a.attemptDiff(), a.attemptFollowUp(),
		a.attemptDev(), a.attemptStop(), a.attemptMerge(), a.attemptPush(), a.attemptPR(), a.attemptRefresh(), a.attemptClean())
	return command
}

func shortID(id string) string { return id[:min(len(id), 8)] }

// onAttempt makes a command of an operation on the attempt that its first word names.
func onAttempt[Record any](a *app, command *cobra.Command, operation string, flags map[string]string, show func(*printer, Record)) *cobra.Command {
	command.Args, command.ValidArgsFunction = cobra.ExactArgs(1), cobra.NoFileCompletions
	command.RunE = runs(func(command *cobra.Command, words []string) error {
		return printRecord(a, command, operation, arguments{"workspace_id": words[0]}.withFlags(command, flags), show)
	})
	return withJSONFlag(command)
}

func (a *app) attemptStart() *cobra.Command {
	command := &cobra.Command{Use: "start TASK", Short: "Start an agent on a task", Args: cobra.ExactArgs(1)}
	executor := command.Flags().StringP("executor", "e", "claude_code", "claude_code, codex, gemini, opencode, cursor_agent, or one from your config.yml")
	command.Flags().String("variant", "", "one of the executor's variants")
	base := command.Flags().String("base", "", "the `branch` to start from and to merge into (default: the current one)")
	repos := command.Flags().StringArray("repo", nil, "a repository to work in, as `NAME` or NAME=BRANCH; repeat it for several")
	command.Flags().Bool("dev", false, "also run the project's dev script")
	return onProject(a, command, "start_workspace_session", func(command *cobra.Command, words []string) (arguments, error) {
		var bases []attempts.Base
		for _, repo := range *repos {
			name, branch, _ := strings.Cut(repo, "=")
			bases = append(bases, attempts.Base{Repo: name, Branch: cmp.Or(branch, *base)})
		}
		if bases == nil {
			bases = []attempts.Base{{Branch: *base}}
		}
		return arguments{"task_id": words[0], "executor": *executor, "repos": bases}.withFlags(command, map[string]string{"variant": "variant", "dev": "run_dev_script"}), nil
	}, func(out *printer, s ops.Started) {
		out.line("Started attempt %s at task #%d, in %s\nTo watch it: xfile attempt logs -f %s", s.ID, s.TaskID, s.Path, shortID(s.ID))
		showWarnings(out, s.Warnings)
	})
}

// outcomeOf says how far an attempt's work has got.
func outcomeOf(r ops.AttemptRecord) string {
	var parts []string
	for _, repo := range r.Repos {
		if outcome := repoOutcome(repo); outcome != "" && len(r.Repos) > 1 {
			parts = append(parts, repo.Name+": "+outcome)
		} else if outcome != "" {
			parts = append(parts, outcome)
		}
	}
	if r.TaskDeleted {
		parts = append(parts, "task deleted")
	}
	if r.CleanedAt != nil {
		parts = append(parts, "cleaned")
	}
	return strings.Join(parts, ", ")
}

func repoOutcome(repo ops.RepoRecord) string {
	switch {
	case repo.Outstanding == attempts.MergeUndone:
		return "merge undone"
	case repo.Merge != nil:
		return "merged"
	case repo.Outstanding == attempts.NewEdits && (repo.Pull == nil || repo.Pull.Status != "open"):
		return "new edits to merge"
	case repo.Pull != nil:
		return fmt.Sprintf("PR %d %s", repo.Pull.Number, repo.Pull.Status)
	}
	return ""
}

func (a *app) attemptList() *cobra.Command {
	return onProject(a, &cobra.Command{Use: "list [TASK]", Aliases: []string{"ls"}, Short: "List the attempts, newest first", Args: cobra.MaximumNArgs(1)},
		"list_attempts", func(_ *cobra.Command, words []string) (arguments, error) {
			return arguments{"task_id": strings.Join(words, "")}, nil
		},
		func(out *printer, page ops.Page[ops.AttemptRecord]) {
			var rows [][]string
			for _, r := range page.Items {
				rows = append(rows, []string{shortID(r.ID), string(r.State), outcomeOf(r), strings.ToLower(r.Executor), tasktext.Time(r.CreatedAt), "#" + strconv.Itoa(r.TaskID) + " " + text.OneLine(r.Title)})
			}
			if len(rows) == 0 {
				out.line("No attempts yet. To start one: xfile attempt start TASK")
			} else {
				out.table(rows, "ID", "STATE", "WORK", "EXECUTOR", "STARTED", "TASK")
			}
			for _, r := range page.Items {
				if r.Problem != "" {
					out.line("Warning: %s: %s", shortID(r.ID), r.Problem)
				}
			}
		})
}

func showClashes(out *printer, found []clashes.ClashRecord) {
	if len(found) > 0 {
		out.heading("Clashes")
	}
	for _, c := range found {
		with := c.Branch
		if c.Attempt != "" {
			with = fmt.Sprintf("attempt %s (task #%d)", shortID(c.Attempt), c.TaskID)
		}
		out.line("  %s here, and %s in %s: %s", c.Here, c.There, with, c.Reason)
	}
}

func (a *app) attemptShow() *cobra.Command {
	return onAttempt(a, &cobra.Command{Use: "show ID", Aliases: []string{"status"}, Short: "Show an attempt, with its diff's totals and its clashes"}, "get_workspace", nil,
		func(out *printer, r ops.AttemptRecord) {
			out.heading("Attempt %s at #%d %s", r.ID, r.TaskID, text.OneLine(r.Title))
			out.table([][]string{{"State", string(r.State) + prefixed(", ", outcomeOf(r))}, {"Branch", r.Branch}, {"Path", r.Path},
				{"Diff", fmt.Sprintf("%s, +%d -%d", text.Count(r.Diff.Files, "file"), r.Diff.Additions, r.Diff.Deletions)}})
			showClashes(out, r.Clashes)
			showWarnings(out, r.Warnings)
		})
}

// lineWriter prints whole lines, so that an agent's output cannot send codes to the terminal.
type lineWriter struct {
	out     *printer
	pending string
}

func (w *lineWriter) Write(p []byte) (int, error) {
	w.pending += string(p)
	if end := strings.LastIndexByte(w.pending, '\n'); end >= 0 {
		w.out.verbatim(w.pending[:end])
		w.pending = w.pending[end+1:]
	}
	return len(p), w.out.err
}

// printsText makes a command of an operation on an attempt whose result, or output, is text.
func (a *app) printsText(command *cobra.Command, operation string, flags map[string]string) *cobra.Command {
	command.Args = cobra.ExactArgs(1)
	command.RunE = runs(func(command *cobra.Command, words []string) error {
		w := &lineWriter{out: newPrinter(command.OutOrStdout())}
		result, err := a.call(command, operation, arguments{"workspace_id": words[0]}.withFlags(command, flags), w)
		if _, _ = io.WriteString(w, result); w.pending != "" {
			w.out.verbatim(w.pending)
		}
		return cmp.Or(err, w.out.err)
	})
	return command
}

func (a *app) attemptLogs() *cobra.Command {
	command := &cobra.Command{Use: "logs ID", Aliases: []string{"log"}, Short: "Print what the agent has printed"}
	command.Flags().BoolP("follow", "f", false, "go on until it ends")
	command.Flags().Bool("dev", false, "the dev script's instead")
	return a.printsText(command, "attempt_log", map[string]string{"follow": "follow", "dev": "dev_script"})
}

func (a *app) attemptDiff() *cobra.Command {
	command := &cobra.Command{Use: "diff ID", Short: "Print all that an attempt has changed, committed or not"}
	command.Flags().Bool("stat", false, "only a summary")
	return a.printsText(command, "attempt_diff", map[string]string{"stat": "stat"})
}

func showState(out *printer, r ops.AttemptRecord) {
	out.line("Attempt %s is %s.", shortID(r.ID), r.State)
}

func (a *app) attemptFollowUp() *cobra.Command {
	return withJSONFlag(&cobra.Command{Use: "follow-up ID PROMPT", Short: "Give the agent more to do; - reads the prompt from standard input", Args: cobra.MinimumNArgs(2),
		RunE: runs(func(command *cobra.Command, words []string) error {
			prompt, err := textOrInput(command, strings.Join(words[1:], " "))
			if err != nil {
				return err
			}
			return printRecord(a, command, "follow_up_attempt", arguments{"workspace_id": words[0], "prompt": prompt}, showState)
		})})
}

func (a *app) attemptDev() *cobra.Command {
	return onAttempt(a, &cobra.Command{Use: "dev ID", Short: "Run the project's dev script in an attempt"}, "run_dev_script", nil, func(out *printer, r ops.AttemptRecord) {
		out.line("The dev script runs. To watch it: xfile attempt logs --dev -f %s", shortID(r.ID))
	})
}

func (a *app) attemptStop() *cobra.Command {
	return onAttempt(a, &cobra.Command{Use: "stop ID", Short: "Stop the agent and the dev script"}, "stop_workspace_session", nil, showState)
}

func deliveryFlags(command *cobra.Command) *cobra.Command {
	command.Flags().String("repo", "", "the repository's `name`, if the attempt has several")
	command.Flags().StringP("message", "m", "", "first commit all uncommitted work with this `text`")
	return command
}

func showWarnings(out *printer, warnings []string) {
	for _, warning := range warnings {
		out.line("Warning: %s", warning)
	}
}

func showNote(out *printer, note string) {
	if note != "" {
		out.line("Note: %s", note)
	}
}

func (a *app) attemptMerge() *cobra.Command {
	command := deliveryFlags(&cobra.Command{Use: "merge ID", Short: "Merge an attempt into its target, and finish its task"})
	command.Flags().Bool("ignore-clashes", false, "merge although that breaks a use elsewhere")
	return onAttempt(a, command, "merge_workspace", map[string]string{"repo": "repo_id", "message": "commit_message", "ignore-clashes": "ignore_clashes"},
		func(out *printer, m ops.MergeResult) {
			for _, r := range m.Merged {
				out.line("Merged into %s of %s, as %s.", r.Target, r.Name, shortID(r.Merge.Commit))
			}
			if showClashes(out, m.Clashes); m.TaskUpdated {
				out.line("Task #%d is done.", m.TaskID)
			}
			showNote(out, m.Note)
		})
}

func (a *app) attemptPush() *cobra.Command {
	command := deliveryFlags(&cobra.Command{Use: "push ID", Short: "Push an attempt's branch"})
	command.Flags().Bool("force", false, "replace commits that xfile pushed before, and never anyone else's")
	flags := map[string]string{"repo": "repo_id", "message": "commit_message", "force": "force"}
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
	flags := map[string]string{"repo": "repo_id", "message": "commit_message", "title": "title", "body": "body",
		"base": "target_branch", "draft": "draft"}
	command.Args, command.ValidArgsFunction = cobra.ExactArgs(1), cobra.NoFileCompletions
	command.RunE = runs(func(command *cobra.Command, words []string) error {
		args := arguments{"workspace_id": words[0], "push": true}.withFlags(command, flags)
		return printRecord(a, command, "create_workspace_pr", args, showPull)
	})
	return withJSONFlag(command)
}

func (a *app) attemptRefresh() *cobra.Command {
	command := &cobra.Command{Use: "refresh ID", Short: "Ask the forge about the pull request, and finish the task if it is merged"}
	command.Flags().String("repo", "", "the repository's `name`, if the attempt has several")
	return onAttempt(a, command, "refresh_workspace_pr_status", map[string]string{"repo": "repo_id"}, showPull)
}

func (a *app) attemptClean() *cobra.Command {
	command := &cobra.Command{Use: "clean [ID]", Short: "Remove one attempt's worktrees, or those idle for 72 hours, unless they hold unsaved work", Args: cobra.MaximumNArgs(1)}
	command.Flags().Int("idle", 72, "how many `hours` they must have been idle")
	return onProject(a, command, "clean_attempts", func(command *cobra.Command, words []string) (arguments, error) {
		return arguments{"workspace_id": strings.Join(words, "")}.withFlags(command, map[string]string{"idle": "idle_hours"}), nil
	}, func(out *printer, result struct{ Attempts []attempts.Cleaned }) {
		for _, c := range result.Attempts {
			out.line("%s (task #%d): %s", shortID(c.ID), c.TaskID, cmp.Or(prefixed("kept, because ", c.Kept), "removed"))
		}
		if len(result.Attempts) == 0 {
			out.line("There is nothing to clean up.")
		}
	})
}
