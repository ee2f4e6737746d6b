package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"xfile/internal/base/home"
	"xfile/internal/checkout/workspace"
	"xfile/internal/front/hook"
)

// hookGrace ends a hook whose input never does, or whose own writes hang.
const hookGrace = 3 * time.Second

func (a *app) hook() *cobra.Command {
	var verbose bool
	command := &cobra.Command{
		Use:   "hook",
		Short: "Answer an agent client's hook, from the event on standard input",
		Long: "Answer an agent client's hook, from the event on standard input. After a read it adds the related context,\n" +
			"and after an edit the uses that broke, within a second. At a stop it sends the agent back, once, if its edits\n" +
			"leave broken uses. It exits 0, whatever goes wrong.\n'xfile setup' registers it.",
		Example: `  echo '{"tool_name": "Read", "tool_input": {"file_path": "bot.py"}}' | xfile hook --verbose`,
		// Clients take the exit code of a usage error for a veto.
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Run: func(command *cobra.Command, _ []string) {
			explain := func(cause any) {
				if verbose && cause != nil {
					newPrinter(command.ErrOrStderr()).line("xfile hook: %v", cause)
				}
			}
			defer func() { explain(recover()) }()
			signal.Ignore(syscall.SIGPIPE)
			a.answerHook(command, explain)
		},
	}
	command.SetFlagErrorFunc(func(*cobra.Command, error) error { return nil })
	command.Flags().BoolVar(&verbose, "verbose", false, "say on standard error why there is no answer")
	return command
}

func (a *app) answerHook(command *cobra.Command, explain func(cause any)) {
	began := time.Now()
	chosen, _ := time.ParseDuration(os.Getenv("XFILE_HOOK_TIMEOUT")) // anything else leaves the defaults
	exit := time.AfterFunc(max(chosen, hookGrace), func() { os.Exit(0) })
	event, err := hook.Parse(command.InOrStdin())
	if err != nil {
		explain(err)
		return
	}
	limit := event.TimeLimit(chosen)
	exit.Reset(limit + hookGrace)
	ctx, cancel := context.WithDeadline(command.Context(), began.Add(limit))
	defer cancel()

	// Outside any project there may still be a turn to check.
	target, err := a.hookTarget(event)
	explain(err)
	err = event.Answer(ctx, hook.Host{Cache: home.Find().Cache, Roots: target.Roots, Call: a.callApart(target)}, command.OutOrStdout())
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("stopped after %v", limit)
	}
	explain(err)
	// A process that did the work may use the time that is left to write its cache.
	exit.Reset(time.Until(began.Add(limit)))
}

func (a *app) callApart(target Target) func(workspace.Root, string, []byte) (string, error) {
	return func(root workspace.Root, operation string, arguments []byte) (string, error) {
		request := Request{Target: target, Operation: operation, Arguments: arguments}
		request.Roots = []workspace.Root{root}
		return a.backend.CallApart(request)
	}
}

// hookTarget follows the agent into its own worktree, also if the roots are named.
func (a *app) hookTarget(event *hook.Event) (Target, error) {
	if len(a.roots) > 0 {
		target, err := targetOf(a.roots...)
		for i, root := range target.Roots {
			target.Roots[i] = root.From(event.WorkingFolder)
		}
		return target, err
	}
	target := Target{Folder: event.Folder, Database: databaseVariables()}
	root, ok := workspace.ImpliedRoot(event.Folder)
	if !ok {
		return target, fmt.Errorf("%s is not in a project", event.Folder)
	}
	target.Roots = []workspace.Root{root}
	return target, nil
}
