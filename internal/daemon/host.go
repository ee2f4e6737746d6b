package daemon

import (
	"context"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"xfile"
	"xfile/internal/cli"
	"xfile/internal/fault"
	"xfile/internal/lspserver"
	"xfile/internal/mcpserver"
	"xfile/internal/ops"
	"xfile/internal/wire"
	"xfile/internal/workspace"
)

// What a connection is for.
const (
	forLSP    = "lsp"
	forMCP    = "mcp"
	forCall   = "call"
	forStatus = "status"
	forStop   = "stop"
)

// hello opens a connection. It brings all that differs between clients, so that nothing
// depends on the one that started the process.
type hello struct {
	Purpose string
	cli.Request
	Sets []string
}

func framingOf(purpose string) wire.Framing {
	if purpose == forLSP {
		return wire.Headers
	}
	return wire.Lines
}

// host serves clients from one workspace, in the shared process or in a command's own.
type host struct {
	workspace *workspace.Workspace
	version   string

	mu      sync.Mutex
	clients map[*hello]bool
}

func newHost(w *workspace.Workspace, version string) *host {
	return &host{workspace: w, version: version, clients: map[*hello]bool{}}
}

// enter lists an editor or agent as a client until leave is called.
func (h *host) enter(greeting *hello) (leave func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.clients[greeting] = true
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.clients, greeting)
	}
}

// serveStream speaks LSP or MCP until the input ends.
func (h *host) serveStream(ctx context.Context, greeting *hello, in io.Reader, out io.Writer) {
	stream := wire.NewStream(framingOf(greeting.Purpose), in, out)
	access := h.workspace.NewAccess(greeting.Folder)
	defer access.Close()
	if greeting.Purpose == forLSP {
		lspserver.Serve(ctx, stream, access, xfile.Version)
		return
	}
	for _, root := range greeting.Roots {
		access.Add(root)
	}
	mcpserver.Serve(ctx, stream, &ops.Client{Access: access}, greeting.Sets, xfile.Version)
}

func (h *host) call(ctx context.Context, request cli.Request, output io.Writer, progress func(done, total int)) (string, error) {
	op := ops.Named(request.Operation)
	if op == nil {
		return "", fault.New(fault.Internal, "there is no operation %q", request.Operation)
	}
	access := h.workspace.NewAccess(request.Folder, request.Roots...)
	defer access.Close()
	access.FolderFirst = true
	return op.Run(ctx, &ops.Call{Client: &ops.Client{Access: access}, Output: output, Progress: progress}, request.Arguments)
}

func (h *host) status() cli.Status {
	status := cli.Status{PID: new(os.Getpid()), Version: h.version, Clients: []cli.Client{}, Checkouts: h.workspace.Statuses()}
	h.mu.Lock()
	defer h.mu.Unlock()
	for greeting := range maps.Keys(h.clients) {
		status.Clients = append(status.Clients, cli.Client{Protocol: greeting.Purpose})
	}
	slices.SortFunc(status.Clients, func(a, b cli.Client) int { return strings.Compare(a.Protocol, b.Protocol) })
	return status
}
