// Package lspserver shows the graph and the tasks to editors over the Language Server Protocol.
package lspserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"runtime/debug"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"xfile/internal/checkout/workspace"
	"xfile/internal/front/wire"
	"xfile/internal/ops"
)

// server is one editor's connection.
type server struct {
	conn       jsonrpc2.Conn
	stream     *stream
	access     *workspace.Access
	operations *ops.Client
	// user is the author of changes to tasks.
	user, version string
	pusher        *pusher

	// Set by initialize, before any request can run, and then constant.
	initialized bool
	client      clientFeatures
	// registrable are the navigation methods that are offered by registration, and not at the start.
	registrable []string

	options liveOptions
	// shutDown belongs to the goroutine that reads.
	shutDown bool

	mu        sync.Mutex // guards the rest
	folders   []folder
	documents map[string]*document // by URI
	running   map[jsonrpc2.ID]context.CancelFunc
}

// Serve answers one editor until it exits or its input ends. version is xfile's.
func Serve(ctx context.Context, frames *wire.Stream, client *ops.Client, user, version string) {
	s := &server{stream: newStream(frames), access: client.Access, operations: client, user: user, version: version,
		documents: map[string]*document{}, running: map[jsonrpc2.ID]context.CancelFunc{}}
	s.conn = jsonrpc2.NewConn(s.stream, jsonrpc2.WithCodec(codec{}))
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.pusher = newPusher(ctx, s)
	s.conn.Go(ctx, s.handle)
	<-s.conn.Done()
	s.pusher.stop()
	for _, doc := range s.openDocuments() {
		s.forget(doc)
	}
}

// A handler decodes its parameters and runs. Notifications return no result.
type handler func(ctx context.Context, r *request, params []byte) (any, error)

func answers[P any](run func(context.Context, *request, *P) (any, error)) handler {
	return func(ctx context.Context, r *request, raw []byte) (any, error) {
		params := new(P)
		if err := protocol.Unmarshal(raw, params); err != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the parameters are malformed: %v", err)
		}
		return run(ctx, r, params)
	}
}

func hears[P any](run func(*server, *P)) handler {
	return answers(func(_ context.Context, r *request, params *P) (any, error) {
		run(r.server, params)
		return nil, nil
	})
}

var requests = map[string]handler{
	"textDocument/hover":                answers(hover),
	"textDocument/definition":           answers(definition),
	"textDocument/references":           answers(references),
	"textDocument/implementation":       answers(implementation),
	"textDocument/documentSymbol":       answers(documentSymbols),
	"textDocument/codeAction":           answers(codeActions),
	"textDocument/codeLens":             answers(codeLenses),
	"textDocument/prepareCallHierarchy": answers(prepareCallHierarchy),
	"callHierarchy/incomingCalls":       answers(incomingCalls),
	"callHierarchy/outgoingCalls":       answers(outgoingCalls),
	"textDocument/prepareTypeHierarchy": answers(prepareTypeHierarchy),
	"typeHierarchy/supertypes":          answers(supertypes),
	"typeHierarchy/subtypes":            answers(subtypes),
	"workspace/symbol":                  answers(workspaceSymbols),
	"workspace/executeCommand":          answers(executeCommand),
	callMethod:                          callOperation,
}

var notifications = map[string]handler{
	"textDocument/didOpen":                hears((*server).didOpen),
	"textDocument/didChange":              hears((*server).didChange),
	"textDocument/didSave":                hears((*server).didSave),
	"textDocument/didClose":               hears((*server).didClose),
	lostMethod:                            hears((*server).didLose),
	"workspace/didChangeWorkspaceFolders": hears((*server).didChangeFolders),
	"workspace/didChangeConfiguration":    didChangeConfiguration,
}

const requestCancelled jsonrpc2.Code = -32800

// handle runs on the goroutine that reads, so notifications keep their order. A request
// takes the buffers as they are, and then lets reading go on.
func (s *server) handle(ctx context.Context, message *jsonrpc2.Request) (result any, err error) {
	method := message.Method()
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("%s failed: %v\n%s", method, cause, debug.Stack())
			result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "%s failed: %v", method, cause)
		}
		if !message.IsCall() && err != nil { // returning it would close the connection
			s.log(protocol.MessageTypeWarning, fmt.Sprintf("%s was ignored: %v", method, err))
			err = nil
		}
	}()
	if !message.IsCall() {
		return nil, s.notified(ctx, method, message.Params())
	}
	switch {
	case method == "initialize" && !s.initialized:
		return s.initialize(message.Params())
	case !s.initialized:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case method == "initialize" || s.shutDown:
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "%s is not allowed at this point", method)
	case method == "shutdown":
		s.shutDown = true
		return nil, nil
	case requests[method] == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "xfile does not answer %s", method)
	}
	r, run := &request{s, s.openDocuments()}, requests[method]
	work, done := s.track(message.ID())
	defer done()
	jsonrpc2.Async(ctx)
	method = message.Method() // the first was borrowed from the frame
	result, err = run(work, r, message.Params())
	if errors.Is(err, context.Canceled) {
		return nil, jsonrpc2.NewError(requestCancelled, "the request was cancelled")
	}
	return result, err
}

// track returns a context that $/cancelRequest ends. The library's own are pooled, and cannot be kept.
func (s *server) track(id jsonrpc2.ID) (ctx context.Context, done func()) {
	ctx, cancel := context.WithCancel(s.pusher.ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running[id] = cancel
	return ctx, func() {
		cancel()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.running, id)
	}
}

func (s *server) notified(ctx context.Context, method string, params []byte) (err error) {
	switch {
	case method == "exit":
		_ = s.stream.Close()
	case !s.initialized:
	case method == "initialized":
		s.pusher.reconfigure()
		s.pusher.start()
	case method == "$/cancelRequest":
		s.cancel(params)
	case notifications[method] != nil:
		_, err = notifications[method](ctx, &request{server: s}, params)
	}
	return err
}

func (s *server) cancel(raw []byte) {
	var params struct{ ID any }
	_ = json.Unmarshal(raw, &params) // a malformed one cancels nothing
	var id jsonrpc2.ID
	switch value := params.ID.(type) {
	case float64:
		id = jsonrpc2.NewNumberID(int64(value))
	case string:
		id = jsonrpc2.NewStringID(value)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.running[id]; cancel != nil {
		cancel()
	}
}

// notify ignores failure: the connection then ends by itself.
func (s *server) notify(method string, params any) {
	_ = s.conn.Notify(context.Background(), method, params)
}

func (s *server) log(level protocol.MessageType, message string) {
	s.notify("window/logMessage", &protocol.LogMessageParams{Type: level, Message: "xfile: " + message})
}
