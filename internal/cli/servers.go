package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"xfile/internal/ops"
)

// MCPCommand returns xfile-mcp.
func MCPCommand(backend Backend) *cobra.Command {
	var roots, sets []string
	var tools string
	command := &cobra.Command{
		Use:     "xfile-mcp",
		Short:   "Serve xfile to an agent over MCP, on standard input and output",
		Version: backend.Version(),
		Args:    cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) (err error) {
			sets, err = ops.ParseSets(tools)
			return err
		},
		RunE: runs(func(*cobra.Command, []string) error {
			target, err := targetOf(roots...)
			if err != nil {
				return err
			}
			return backend.ServeMCP(target, sets)
		}),
	}
	command.Flags().StringArrayVar(&roots, "root", nil, "a `folder` to serve; repeat it for several (default: the checkout around the working directory)")
	command.Flags().StringVar(&tools, "tools", strings.Join(ops.DefaultSets, ","), "the tool `sets` to list: "+strings.Join(ops.Sets(), ", ")+", or all")
	return command
}

// LSPCommand returns xfile-lsp.
func LSPCommand(backend Backend) *cobra.Command {
	command := &cobra.Command{
		Use:     "xfile-lsp",
		Short:   "Serve xfile to an editor over LSP, on standard input and output",
		Version: backend.Version(),
		Args:    cobra.NoArgs,
		RunE: runs(func(*cobra.Command, []string) error {
			target, _ := targetOf() // the editor names its own folders
			orderly, err := backend.ServeLSP(target)
			if err == nil && !orderly {
				return errSilent
			}
			return err
		}),
	}
	command.Flags().Bool("stdio", true, "use standard input and output, which is the only transport")
	// Editors built on vscode-languageclient add this. The end of input tells us as much.
	command.Flags().Int("clientProcessId", 0, "")
	_ = command.Flags().MarkHidden("clientProcessId")
	return command
}
