package cli

import (
	"cmp"
	"fmt"
	"io"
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
	command.Use = "attempt"
	command.Aliases = []string{"attempts"}
	command.Short = "Run tasks with agents, each in a worktree of its own"
	command.Long = "Run tasks with agents, each in a worktree of its own. An attempt's ID may be cut to its first four digits."
	command.Example = "  xfile attempt start 12 --executor codex\n  xfile attempt logs -f 7d8d\n" +
		"  xfile attempt pr 7d8d -m \"Cap the delay\""
	command.Args = cobra.NoArgs
	command.PersistentPreRun = func(command *cobra.Command, _ []string) { a.input = command.InOrStdin() }
	a.withProjectFlag(command).AddCommand(
		a.attemptStart(), a.attemptFollowUp(), a.attemptDev(), a.attemptStop(), a.attemptClean(),
		a.attemptList(), a.attemptShow(), a.attemptLogs(), a.attemptDiff(),
		a.attemptMerge(), a.attemptPush(), a.attemptPR(), a.attemptRefresh(),
	)
	return command
}

func shortID(id string) string { return id[:min(len(id), 8)] }

// onAttempt makes a command of an operation on the attempt that its first word names.
func onAttempt[Record any](
	a *app, command *cobra.Command, operation string, flags argumentByFlag, show func(*printer, Record),
) *cobra.Command {
	command.Args, command.ValidArgsFunction = cobra.ExactArgs(1), cobra.NoFileCompletions
	command.RunE = runs(func(command *cobra.Command, words []string) error {
		return printRecord(a, command, operation, arguments{"workspace_id": words[0]}.withFlags(command, flags), show)
	})
	return withJSONFlag(command)
}

func (a *app) attemptStart() *cobra.Command {
	command := &cobra.Command{Use: "start TASK", Short: "Start an agent on a task", Args: cobra.ExactArgs(1)}
	executor := command.Flags().StringP("executor", "e", "claude_code",
		"claude_code, codex, gemini, opencode, cursor_agent, or one from your config.yml")
	command.Flags().String("variant", "", "one of the executor's variants")
	base := command.Flags().String("base", "", "the `branch` to start from and to merge into (default: the current one)")
	repos := command.Flags().StringArray("repo", nil, "a repository to work in, as `NAME` or NAME=BRANCH; repeat it for several")
	command.Flags().Bool("dev", false, "also run the project's dev script")
	parse := func(command *cobra.Command, words []string) (arguments, error) {
		var bases []attempts.Base
		for _, repo := range *repos {
			name, branch, _ := strings.Cut(repo, "=")
			bases = append(bases, attempts.Base{Repo: name, Branch: cmp.Or(branch, *base)})
		}
		if bases == nil {
			bases = []attempts.Base{{Branch: *base}}
		}
		args := arguments{"task_id": words[0], "executor": *executor, "repos": bases}
		return args.withFlags(command, argumentByFlag{"variant": "variant", "dev": "run_dev_script"}), nil
	}
	return onProject(a, command, "start_workspace_session", parse, func(out *printer, s ops.Started) {
		out.line("Started attempt %s at task #%d, in %s\nTo watch it: xfile attempt logs -f %s", s.ID, s.TaskID, s.Path, shortID(s.ID))
		showWarnings(out, s.Warnings)
	})
}

// outcomeOf says how far an attempt's work has got.
func outcomeOf(r ops.AttemptRecord) string {
	var parts []string
	for _, repo := range r.Repos {
		outcome := repoOutcome(repo)
		if outcome == "" {
			continue
		}
		if len(r.Repos) > 1 {
			outcome = repo.Name + ": " + outcome
		}
		parts = append(parts, outcome)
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
	command := &cobra.Command{
		Use:     "list [TASK]",
		Aliases: []string{"ls"},
		Short:   "List the attempts, newest first",
		Args:    cobra.MaximumNArgs(1),
	}
	return onProject(a, command, "list_attempts", func(_ *cobra.Command, words []string) (arguments, error) {
		return arguments{"task_id": strings.Join(words, "")}, nil
	}, showAttempts)
}

func showAttempts(out *printer, page ops.Page[ops.AttemptRecord]) {
	if len(page.Items) == 0 {
		out.line("No attempts yet. To start one: xfile attempt start TASK")
		return
	}
	var rows [][]string
	for _, r := range page.Items {
		task := fmt.Sprintf("#%d %s", r.TaskID, text.OneLine(r.Title))
		started := tasktext.Time(r.CreatedAt)
		rows = append(rows, []string{shortID(r.ID), string(r.State), outcomeOf(r), strings.ToLower(r.Executor), started, task})
	}
	out.table(rows, "ID", "STATE", "WORK", "EXECUTOR", "STARTED", "TASK")
	for _, r := range page.Items {
		if r.Problem != "" {
			out.line("Warning: %s: %s", shortID(r.ID), r.Problem)
		}
	}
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
	command := &cobra.Command{
		Use:     "show ID",
		Aliases: []string{"status"},
		Short:   "Show an attempt, with its diff's totals and its clashes",
	}
	return onAttempt(a, command, "get_workspace", nil, func(out *printer, r ops.AttemptRecord) {
		out.heading("Attempt %s at #%d %s", r.ID, r.TaskID, text.OneLine(r.Title))
		out.table([][]string{
			{"State", string(r.State) + prefixed(", ", outcomeOf(r))},
			{"Branch", r.Branch},
			{"Path", r.Path},
			{"Diff", fmt.Sprintf("%s, +%d -%d", text.Count(r.Diff.Files, "file"), r.Diff.Additions, r.Diff.Deletions)},
		})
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
func (a *app) printsText(command *cobra.Command, operation string, flags argumentByFlag) *cobra.Command {
	command.Args = cobra.ExactArgs(1)
	command.RunE = runs(func(command *cobra.Command, words []string) error {
		w := &lineWriter{out: newPrinter(command.OutOrStdout())}
		result, err := a.call(command, operation, arguments{"workspace_id": words[0]}.withFlags(command, flags), w)
		_, _ = io.WriteString(w, result) // the printer keeps the error
		if w.pending != "" {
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
	return a.printsText(command, "attempt_log", argumentByFlag{"follow": "follow", "dev": "dev_script"})
}

func (a *app) attemptDiff() *cobra.Command {
	command := &cobra.Command{Use: "diff ID", Short: "Print all that an attempt has changed, committed or not"}
	command.Flags().Bool("stat", false, "only a summary")
	return a.printsText(command, "attempt_diff", argumentByFlag{"stat": "stat"})
}

func showState(out *printer, r ops.AttemptRecord) {
	out.line("Attempt %s is %s.", shortID(r.ID), r.State)
}

func (a *app) attemptFollowUp() *cobra.Command {
	return withJSONFlag(&cobra.Command{
		Use:   "follow-up ID PROMPT",
		Short: "Give the agent more to do; - reads the prompt from standard input",
		Args:  cobra.MinimumNArgs(2),
		RunE: runs(func(command *cobra.Command, words []string) error {
			prompt, err := textOrInput(command, strings.Join(words[1:], " "))
			if err != nil {
				return err
			}
			return printRecord(a, command, "follow_up_attempt", arguments{"workspace_id": words[0], "prompt": prompt}, showState)
		}),
	})
}

func (a *app) attemptDev() *cobra.Command {
	command := &cobra.Command{Use: "dev ID", Short: "Run the project's dev script in an attempt"}
	return onAttempt(a, command, "run_dev_script", nil, func(out *printer, r ops.AttemptRecord) {
		out.line("The dev script runs. To watch it: xfile attempt logs --dev -f %s", shortID(r.ID))
	})
}

func (a *app) attemptStop() *cobra.Command {
	command := &cobra.Command{Use: "stop ID", Short: "Stop the agent and the dev script"}
	return onAttempt(a, command, "stop_workspace_session", nil, showState)
}

func (a *app) attemptClean() *cobra.Command {
	command := &cobra.Command{
		Use:   "clean [ID]",
		Short: "Remove one attempt's worktrees, or those idle for 72 hours, unless they hold unsaved work",
		Args:  cobra.MaximumNArgs(1),
	}
	command.Flags().Int("idle", 72, "how many `hours` they must have been idle")
	return onProject(a, command, "clean_attempts", func(command *cobra.Command, words []string) (arguments, error) {
		return arguments{"workspace_id": strings.Join(words, "")}.withFlags(command, argumentByFlag{"idle": "idle_hours"}), nil
	}, func(out *printer, result struct{ Attempts []attempts.Cleaned }) {
		for _, c := range result.Attempts {
			out.line("%s (task #%d): %s", shortID(c.ID), c.TaskID, cmp.Or(prefixed("kept, because ", c.Kept), "removed"))
		}
		if len(result.Attempts) == 0 {
			out.line("There is nothing to clean up.")
		}
	})
}
