package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"xfile/internal/ops"
)

// Tools says what xfile-mcp offers.
type Tools struct {
	Sets []string
	// Hooks is set if the client's own reads get their context from xfile hook.
	Hooks bool
}

func toolSetChoices() string { return strings.Join(ops.Sets(), ", ") + ", or all" }

// mcp is for an xfile that was installed without xfile-mcp.
func (a *app) mcp() *cobra.Command {
	command := MCPCommand(a.backend)
	command.Use, command.Hidden = "mcp", true
	return command
}

// MCPCommand returns xfile-mcp.
func MCPCommand(backend Backend) *cobra.Command {
	var roots []string
	var sets string
	var tools Tools
	command := &cobra.Command{
		Use:     "xfile-mcp",
		Short:   "Serve xfile to an agent over MCP, on standard input and output",
		Version: backend.Version(),
		Args:    cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) (err error) {
			tools.Sets, err = ops.ParseSets(sets)
			return err
		},
		RunE: runs(func(*cobra.Command, []string) error {
			target, err := targetOf(roots...)
			if err != nil {
				return err
			}
			if slices.Contains(tools.Sets, "attempts") {
				target.Env = os.Environ()
			}
			return backend.ServeMCP(target, tools)
		}),
	}
	command.Flags().StringArrayVar(&roots, "root", nil,
		"a `folder` to serve; repeat it for several (default: the checkout around the working directory)")
	command.Flags().StringVar(&sets, "tools", strings.Join(ops.DefaultSets, ","), "the tool `sets` to list: "+toolSetChoices())
	command.Flags().BoolVar(&tools.Hooks, "hooks", false, "the client runs xfile hook after its own reads, so tell the model to use those")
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
