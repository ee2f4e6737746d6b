package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"xfile/internal/home"
	"xfile/internal/hook"
	"xfile/internal/ops"
	"xfile/internal/workspace"
)

// hookTime leaves room within a second for a busy machine to start and end the process.
const hookTime = 750 * time.Millisecond

func (a *app) hook() *cobra.Command {
	var verbose bool
	command := &cobra.Command{
		Use:   "hook",
		Short: "Answer an agent client's hook, from the event on standard input",
		Long: "Answer an agent client's hook, from the event on standard input. After a read it adds the related context,\n" +
			"and after an edit the uses that broke. It exits 0 within a second, whatever goes wrong.\n'xfile setup' registers it.",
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
			limit, err := time.ParseDuration(os.Getenv("XFILE_HOOK_TIMEOUT"))
			if err != nil || limit <= 0 {
				limit = hookTime
			}
			time.AfterFunc(limit, func() {
				explain(fmt.Sprint("stopped after ", limit))
				os.Exit(0)
			})
			turn, cancel := context.WithTimeout(command.Context(), limit/3)
			defer cancel()
			explain(a.answerHook(turn, command))
		},
	}
	command.SetFlagErrorFunc(func(*cobra.Command, error) error { return nil })
	command.Flags().BoolVar(&verbose, "verbose", false, "say on standard error why there is no answer")
	return command
}

func (a *app) answerHook(turn context.Context, command *cobra.Command) error {
	event, err := hook.Parse(command.InOrStdin())
	if err != nil {
		return err
	}
	return event.Answer(turn, home.Find().Cache, command.OutOrStdout(), func(asked ops.HookEvent) (answer ops.HookAnswer, err error) {
		target, err := a.hookTarget(event.Folder)
		if err != nil {
			return answer, err
		}
		result, err := a.backend.CallApart(Request{Target: target, Operation: "answer_hook", Arguments: []byte(ops.Encode(arguments{"event": asked}))})
		if err == nil {
			err = json.Unmarshal([]byte(result), &answer)
		}
		return answer, err
	})
}

func (a *app) hookTarget(folder string) (Target, error) {
	if len(a.roots) > 0 {
		return targetOf(a.roots...)
	}
	root, ok := workspace.ImpliedRoot(folder)
	if !ok {
		return Target{}, fmt.Errorf("%s is not in a project", folder)
	}
	return Target{Folder: folder, Roots: []workspace.Root{root}, Database: databaseVariables()}, nil
}
