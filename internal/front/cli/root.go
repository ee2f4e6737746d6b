package cli

import (
	"encoding/json"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"xfile/internal/ops"
)

// app is what the subcommands of xfile share.
type app struct {
	backend Backend
	roots   []string
	// project is the flag of the commands about tasks.
	project string
	// input is set by a command whose operation reads it or starts programs, and so runs in this process.
	input io.Reader
}

// Command returns xfile.
func Command(backend Backend) *cobra.Command {
	a := &app{backend: backend}
	root := &cobra.Command{
		Use:   "xfile",
		Short: "Read code with the signatures that it uses from other files",
		Long: "xfile reads code together with the signatures that it uses from other files, says who uses what,\n" +
			"and keeps tasks pinned to that code.\n" +
			"The same answers reach agents through xfile-mcp and editors through xfile-lsp.",
		Version: backend.Version(),
	}
	root.PersistentFlags().StringArrayVar(&a.roots, "root", nil,
		"the project's `folder` (default: the checkout around the working directory)")
	_ = root.MarkPersistentFlagDirname("root")
	root.AddCommand(
		a.read(), a.deps(), a.find(), a.check(), a.index(), a.export(),
		a.task(), a.attempt(), a.projects(), a.board(),
		a.status(), a.stop(), a.setup(), a.hook(), a.stats(), a.mcp(),
	)
	return root
}

// arguments are an operation's, by name.
type arguments map[string]any

// argumentByFlag says which of an operation's arguments each flag sets.
type argumentByFlag map[string]string

// withFlags adds the flags that the user has set, under the names that the operation uses.
func (args arguments) withFlags(command *cobra.Command, flags argumentByFlag) arguments {
	for flag, argument := range flags {
		if !command.Flags().Changed(flag) {
			continue
		}
		value := command.Flag(flag).Value
		if list, isList := value.(interface{ GetSlice() []string }); isList {
			args[argument] = slices.DeleteFunc(list.GetSlice(), func(item string) bool { return item == "" }) // "" clears a list
		} else {
			args[argument] = value.String()
		}
	}
	return args
}

func (a *app) call(command *cobra.Command, operation string, args arguments, output io.Writer) (string, error) {
	target, err := targetOf(a.roots...)
	if err != nil {
		return "", err
	}
	if a.input != nil {
		target.Env = os.Environ()
	}
	bar := newProgressBar(command.ErrOrStderr())
	defer bar.clear()
	request := Request{Target: target.withLocalFlag(command), Operation: operation, Arguments: []byte(ops.Encode(args)), Input: a.input}
	return a.backend.Call(command.Context(), request, bar.clearBefore(output), bar.update)
}

// printRecord runs an operation, and prints its result as JSON or for a person.
func printRecord[Record any](a *app, command *cobra.Command, operation string, args arguments, show func(*printer, Record)) error {
	_, err := fetchAndPrint(a, command, operation, args, show)
	return err
}

// fetchAndPrint is printRecord for a command whose exit code depends on the record.
func fetchAndPrint[Record any](
	a *app, command *cobra.Command, operation string, args arguments, show func(*printer, Record),
) (record Record, err error) {
	result, err := a.call(command, operation, args, io.Discard)
	if err != nil {
		return record, err
	}
	if err := json.Unmarshal([]byte(result), &record); err != nil {
		return record, err
	}
	out := newPrinter(command.OutOrStdout())
	if wantsJSON(command) {
		out.json(result)
	} else {
		show(out, record)
	}
	return record, out.err
}

func withJSONFlag(command *cobra.Command) *cobra.Command {
	command.Flags().Bool("json", false, "print JSON")
	return command
}
