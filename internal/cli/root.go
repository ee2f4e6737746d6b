package cli

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"xfile/internal/ops"
)

// app is what the subcommands of xfile share.
type app struct {
	backend Backend
	roots   []string
}

// Command returns xfile.
func Command(backend Backend) *cobra.Command {
	a := &app{backend: backend}
	root := &cobra.Command{
		Use:   "xfile",
		Short: "Read code with the signatures that it uses from other files",
		Long: "xfile reads code together with the signatures that it uses from other files, and says who uses what.\n" +
			"The same answers reach agents through xfile-mcp and editors through xfile-lsp.",
		Version: backend.Version(),
	}
	root.PersistentFlags().StringArrayVar(&a.roots, "root", nil, "the project's `folder` (default: the checkout around the working directory)")
	_ = root.MarkPersistentFlagDirname("root")
	root.AddCommand(a.read(), a.deps(), a.find(), a.index(), a.export(), a.status(), a.stop())
	return root
}

// arguments are an operation's, by name.
type arguments map[string]any

// withFlags adds the flags that the user has set, under the names that the operation uses.
func (args arguments) withFlags(command *cobra.Command, argumentByFlag map[string]string) arguments {
	for flag, argument := range argumentByFlag {
		if command.Flags().Changed(flag) {
			args[argument] = command.Flag(flag).Value.String()
		}
	}
	return args
}

func (a *app) call(command *cobra.Command, operation string, args arguments, output io.Writer) (string, error) {
	target, err := targetOf(a.roots...)
	if err != nil {
		return "", err
	}
	bar := newProgressBar(command.ErrOrStderr())
	defer bar.clear()
	return a.backend.Call(command.Context(), Request{target, operation, []byte(ops.Encode(args))}, bar.clearBefore(output), bar.update)
}

// printRecord runs an operation, and prints its result as JSON or for a person.
func printRecord[Record any](a *app, command *cobra.Command, operation string, args arguments, show func(*printer, Record)) error {
	result, err := a.call(command, operation, args, io.Discard)
	if err != nil {
		return err
	}
	out := newPrinter(command.OutOrStdout())
	if wantsJSON(command) {
		out.line("%s", result)
		return out.err
	}
	var record Record
	if err := json.Unmarshal([]byte(result), &record); err != nil {
		return err
	}
	show(out, record)
	return out.err
}

func withJSONFlag(command *cobra.Command) *cobra.Command {
	command.Flags().Bool("json", false, "print JSON")
	return command
}
