package mcpserver

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"xfile/internal/checkout/workspace"
	"xfile/internal/front/wire"
	"xfile/internal/ops"
)

// rootsID starts the id of each request for a client's roots.
const rootsID = "xfile-roots"

// rootsPatience is how long calls wait for a client that has offered its roots and does not give them.
const rootsPatience = 5 * time.Second

// clientRoots learns from a client's MCP roots which worktree it works in. They only choose
// among the trees that it may read anyway.
type clientRoots struct {
	access *workspace.Access
	stream *wire.Stream

	mu sync.Mutex // guards the rest
	// areOffered is set if the handshake said that the client has roots, and areStale while it has not been asked for the latest.
	areOffered, areStale bool
	// request is the id of the latest question, and answered ends when calls need no longer wait for it.
	request  string
	answered context.Context
	release  context.CancelFunc
}

func newClientRoots(access *workspace.Access, stream *wire.Stream) *clientRoots {
	r := &clientRoots{access: access, stream: stream}
	r.answered, r.release = context.WithCancel(context.Background())
	r.release()
	return r
}

// observe asks for the roots after the handshake, and whenever they change.
func (r *clientRoots) observe(envelope wire.Envelope) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch envelope.Method {
	case string(mcp.MethodInitialize):
		var params struct{ Capabilities struct{ Roots *struct{} } }
		_ = json.Unmarshal(envelope.Params, &params) // the library has refused a malformed one
		r.areOffered = params.Capabilities.Roots != nil
	case "notifications/initialized", "notifications/roots/list_changed":
		r.areStale = r.areOffered
		r.askIfStale()
	}
}

// askIfStale is called with mu held. In a repository without worktrees the question can wait.
func (r *clientRoots) askIfStale() {
	if !r.areStale || !r.access.MayFollow() {
		return
	}
	r.areStale = false
	r.release()
	r.request = rootsID + "-" + rand.Text()[:8] // the answer to an earlier process may still come
	r.answered, r.release = context.WithTimeout(context.Background(), rootsPatience)
	question := ops.Encode(map[string]string{"jsonrpc": "2.0", "id": r.request, "method": string(mcp.MethodListRoots)})
	_ = r.stream.Write([]byte(question)) // if the client is gone, its input ends too
}

// takeAnswer reports whether a message answers a request for roots, and if so acts on it.
func (r *clientRoots) takeAnswer(envelope wire.Envelope, message []byte) bool {
	var id string
	if envelope.Method != "" || json.Unmarshal(envelope.ID, &id) != nil || !strings.HasPrefix(id, rootsID) {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if id == r.request {
		var response struct{ Result mcp.ListRootsResult }
		_ = json.Unmarshal(message, &response) // an error lists no roots
		r.follow(response.Result.Roots)
		r.release()
	}
	return true
}

// stopWaiting is for when no answer can come any more.
func (r *clientRoots) stopWaiting() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.areStale = false
	r.release()
}

// follow prefers the roots to the working folder, which cannot change after the start.
func (r *clientRoots) follow(roots []mcp.Root) {
	var folders []string
	for _, root := range roots {
		folders = append(folders, folderOf(root.URI))
	}
	r.access.WorkIn(append(folders, r.access.Folder)...)
}

// folderOf returns the path of a file URI on this machine, or "".
func folderOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" && parsed.Host != "localhost" {
		return ""
	}
	path := filepath.FromSlash(parsed.Path)
	if !filepath.IsAbs(path) {
		return strings.TrimPrefix(path, `\`) // as in /C:/project
	}
	return path
}

// beforeCall holds a tool call back until it is known which worktree it is about.
func (r *clientRoots) beforeCall(next server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if !server.IsModernRequest(ctx) {
			r.await(ctx)
			return next(ctx, request)
		}
		// Without a handshake a server cannot send requests. It asks in its result, and the client calls again.
		offered := server.RequestProtocolInfoFromContext(ctx).ClientCapabilities
		wasAsked := request.Params.RequestState == rootsID
		if !wasAsked && offered != nil && offered.Roots != nil && r.access.MayFollow() {
			question := server.NewInputRequestBuilder(rootsID)
			return question.Roots(rootsID).ToolResult(), nil
		}
		if answer := server.RootsResponse(request.Params.InputResponses, rootsID); answer != nil {
			r.follow(answer.Roots)
		}
		return next(ctx, request)
	}
}

func (r *clientRoots) await(ctx context.Context) {
	r.mu.Lock()
	r.askIfStale()
	answered := r.answered
	r.mu.Unlock()
	select {
	case <-answered.Done():
	case <-ctx.Done():
	}
}
