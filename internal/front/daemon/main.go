// Package daemon gives all the editors and agents of a project one process, and so one
// graph and one watcher. It is an optimisation: where that process cannot be had, each
// command does the same work by itself.
package daemon

import (
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"xfile"
	_ "xfile/internal/base/collector" // paces the garbage collector
	"xfile/internal/base/home"
	"xfile/internal/checkout/workspace"
	"xfile/internal/front/cli"
	"xfile/internal/work/attempts"
	"xfile/internal/work/runner"
)

// Command is one of the three commands.
type Command func(cli.Backend) *cobra.Command

// The commands.
var (
	CLI Command = cli.Command
	MCP Command = cli.MCPCommand
	LSP Command = cli.LSPCommand
)

// serveArgument turns any of the commands into the shared process, so that each works
// when installed alone.
const serveArgument = "--serve-shared"

// Main runs a command, and exits.
func Main(command Command) {
	b := &backend{folders: home.Find(), build: xfile.BuildID()}
	if len(os.Args) == 3 && os.Args[1] == serveArgument {
		os.Exit(b.serveShared(os.Args[2]))
	}
	if len(os.Args) == 2 && os.Args[1] == serveOnceArgument {
		b.serveOnce()
		return
	}
	if len(os.Args) == 2 && os.Args[1] == runner.Argument {
		os.Exit(runner.Supervise())
	}
	if len(os.Args) > 1 && os.Args[1] == attempts.MCPArgument {
		command, os.Args = MCP, slices.Delete(os.Args, 1, 2)
	}
	code := cli.Execute(command(b))
	b.children.Wait()
	if b.own != nil {
		b.own.close()
	}
	os.Exit(code)
}

// backend implements cli.Backend.
type backend struct {
	folders home.Folders
	build   string
	// own is set once this process has had to do the work itself.
	own *host
	// children counts the processes that are writing their caches after a CallApart.
	children sync.WaitGroup
}

func (b *backend) Version() string { return xfile.Version + " (build " + b.build + ")" }

func (b *backend) ownHost(watch bool) *host {
	if b.own == nil {
		b.own = newHost(workspace.Options{Folders: b.folders, Build: b.build, Watch: watch}, b.Version())
	}
	return b.own
}
