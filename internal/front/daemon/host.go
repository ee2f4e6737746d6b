package daemon

import (
	"context"
	"io"
	"maps"
	"os"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"time"

	"xfile"
	"xfile/internal/base/fault"
	"xfile/internal/checkout/workspace"
	"xfile/internal/front/cli"
	"xfile/internal/front/lspserver"
	"xfile/internal/front/mcpserver"
	"xfile/internal/front/wire"
	"xfile/internal/ops"
	"xfile/internal/query/changes"
	"xfile/internal/work/attempts"
	"xfile/internal/work/pins"
	"xfile/internal/work/team"
	"xfile/tasks"
)

// What a connection is for.
const (
	forLSP    = "lsp"
	forMCP    = "mcp"
	forHTTP   = "http"
	forCall   = "call"
	forStatus = "status"
	forStop   = "stop"
)

// hello opens a connection. It brings all that differs between clients, so that nothing
// depends on the one that started the process.
type hello struct {
	Purpose string
	cli.Request
	cli.Tools
	// Connection tells one agent from another of the same name, and outlasts a reconnection.
	Connection string
	Board      *cli.Board `json:",omitempty"`
}

func framingOf(purpose string) wire.Framing {
	if purpose == forLSP {
		return wire.Headers
	}
	return wire.Lines
}

// host serves clients from one workspace, in the shared process or in a command's own.
type host struct {
	workspace   *workspace.Workspace
	tasks       *tasks.Registry
	background  changes.Background
	version     string
	usedTickets sync.Map

	mu      sync.Mutex
	clients map[*hello]bool
}

func newHost(options workspace.Options, version string) *host {
	registry := tasks.Open(options.Folders.Data).WithTeams(team.Chooser{Config: options.Folders.Config}.Of)
	options.Follow = func(ctx context.Context, checkout *workspace.Checkout) { pins.Keep(ctx, registry, checkout) }
	return &host{workspace: workspace.New(options), tasks: registry, version: version, clients: map[*hello]bool{}}
}

func (h *host) close() {
	h.workspace.Close()
	_ = h.tasks.Close() // every write is on disk already
	h.workspace.Folders.TrimCache()
}

// client returns what a connection may use, for its Access to be closed at the end.
func (h *host) client(target cli.Target, roots ...workspace.Root) *ops.Client {
	client := &ops.Client{
		Access:     h.workspace.NewAccess(target.Folder, roots...),
		Tasks:      h.tasks,
		Background: &h.background,
		Env:        target.Env,
	}
	client.Settle(roots, target.Database)
	return client
}

// clientAtHome is for a user's own commands, which mean the project that they are run in.
func (h *host) clientAtHome(target cli.Target) *ops.Client {
	client := h.client(target, target.Roots...)
	if len(target.Roots) > 0 {
		client.Home = target.Roots[0].Folder()
	}
	return client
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
	if greeting.Purpose == forLSP {
		client := h.client(greeting.Target) // the editor names its own folders
		defer client.Access.Close()
		lspserver.Serve(ctx, stream, client, greeting.User, xfile.Version)
		return
	}
	client := h.client(greeting.Target, greeting.Roots...)
	defer client.Access.Close()
	client.Access.WorkIn(greeting.Folder)
	if len(greeting.Roots) > 0 { // its worktree may be that of an attempt
		client.Settle([]workspace.Root{client.Access.Followed(greeting.Roots[0])}, greeting.Database)
	}
	if greeting.Named && len(greeting.Roots) == 1 || client.Attempt != "" {
		client.Home = greeting.Roots[0].Folder()
	}
	options := mcpserver.Options{Sets: greeting.Sets, Hooks: greeting.Hooks, Version: xfile.Version, Connection: greeting.Connection}
	mcpserver.Serve(ctx, stream, client, options)
}

func (h *host) call(ctx context.Context, request cli.Request, output io.Writer, progress func(done, total int)) (string, error) {
	op := ops.Named(request.Operation)
	if op == nil {
		return "", fault.New(fault.Internal, "there is no operation %q", request.Operation)
	}
	client := h.clientAtHome(request.Target)
	defer client.Access.Close()
	client.Access.FolderFirst = true
	call := &ops.Call{Client: client, Author: request.User, Input: request.Input, Output: output, Progress: progress}
	return op.Run(ctx, call, request.Arguments)
}

func (h *host) status() cli.Status {
	status := cli.Status{PID: new(os.Getpid()), Version: h.version, Clients: []cli.Client{}, Checkouts: h.workspace.Statuses()}
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	status.Goroutines, status.LiveHeap = runtime.NumGoroutine(), heap[0].Value.Uint64()
	h.mu.Lock()
	defer h.mu.Unlock()
	for greeting := range maps.Keys(h.clients) {
		status.Clients = append(status.Clients, cli.Client{Protocol: greeting.Purpose})
	}
	slices.SortFunc(status.Clients, func(a, b cli.Client) int { return strings.Compare(a.Protocol, b.Protocol) })
	return status
}

// keepHouse removes a project's idle worktrees and trims the cache now, and then from time to time.
func (h *host) keepHouse(ctx context.Context, path string) {
	manager := &attempts.Manager{Folders: h.workspace.Folders, Tasks: h.tasks, Env: os.Environ(), Author: "xfile"}
	for {
		if len(manager.List("")) > 0 {
			if project, _ := h.tasks.Find(ctx, path); project != nil {
				manager.Clean(ctx, manager.List(project.Info.ID), attempts.IdleTime)
			}
		}
		h.workspace.Folders.TrimCache()
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Hour):
		}
	}
}
