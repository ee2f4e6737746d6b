// Package mcpserver shows the operations to agents as MCP tools.
package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"xfile/internal/fault"
	"xfile/internal/ops"
	"xfile/internal/tokens"
	"xfile/internal/wire"
)

// Instructions tell a model when the tools beat its own. Clients cut them at 2 KB.
const Instructions = `xfile knows how this repository's files use each other, from imports, scopes and types. Its answers reflect the disk at the moment of the call.
- To read source code, prefer read_with_context to a plain read: it adds the signatures that those lines use from other files, so you need not open them. Pass path::Class.method to read just one declaration.
- To find where something is declared, prefer find_symbol to grep.
- Before you change, rename or delete a declaration, call query_relationships for its callers, subclasses and tests. Unlike grep, it follows aliases and re-exports, and skips namesakes.
It reports only what it can prove. Still use grep for text, config, docs, and uses through untyped or dynamic values.`

// maxInFlight holds back a client that sends faster than it reads.
const maxInFlight = 16

// Serve answers one client until its input ends. version is xfile's, and sets selects the tools.
func Serve(ctx context.Context, stream *wire.Stream, client *ops.Client, sets []string, version string) {
	tokens.Preload()
	protocol := server.NewMCPServer("xfile", version,
		server.WithToolCapabilities(false), server.WithInstructions(Instructions), server.WithRecovery())
	for _, op := range ops.InSets(sets) {
		protocol.AddTool(toolOf(op), handlerOf(op, client))
	}
	ctx, cancel := context.WithCancel(protocol.WithContext(ctx, &session{}))
	defer cancel()

	var calls sync.WaitGroup
	defer calls.Wait() // a client may close its output and still read
	slots := make(chan struct{}, maxInFlight)
	for {
		message, err := stream.Read()
		if bad, ok := errors.AsType[wire.BadFrame](err); ok {
			_ = stream.Write(wire.ErrorResponse(nil, wire.InvalidRequest, bad.Error()))
			continue
		} else if err != nil {
			return
		}
		answer := func() {
			if response := respond(ctx, protocol, message); response != nil && stream.Write(response) != nil {
				cancel()
			}
		}
		// Everything else is quick, and its order may matter.
		if wire.Open(message).Method != string(mcp.MethodToolsCall) {
			answer()
			continue
		}
		slots <- struct{}{}
		calls.Go(func() {
			defer func() { <-slots }()
			answer()
		})
	}
}

func respond(ctx context.Context, protocol *server.MCPServer, message []byte) (response []byte) {
	defer func() {
		if cause := recover(); cause != nil {
			response = wire.ErrorResponse(wire.Open(message).ID, wire.InternalError, fmt.Sprint(cause))
		}
	}()
	if json.Valid(message) && message[0] != '{' {
		return wire.ErrorResponse(nil, wire.InvalidRequest, "a message must be one JSON object; batches are not supported")
	}
	result := protocol.HandleMessage(ctx, message)
	if result == nil {
		return nil
	}
	return []byte(ops.Encode(result))
}

func toolOf(op *ops.Operation) mcp.Tool {
	tool := mcp.NewToolWithRawSchema(op.Name, op.Description, op.Schema())
	tool.Annotations = mcp.ToolAnnotation{
		Title:           op.Title,
		ReadOnlyHint:    new(op.Effect == ops.Reads),
		DestructiveHint: new(op.Effect == ops.Destroys),
		IdempotentHint:  new(op.Effect == ops.Reads),
		OpenWorldHint:   new(false),
	}
	if op.Prominent {
		tool.Meta = mcp.NewMetaFromMap(map[string]any{"anthropic/alwaysLoad": true})
	}
	return tool
}

// Results are text only: major clients drop the text when there is structured content.
func handlerOf(op *ops.Operation, client *ops.Client) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := op.Run(ctx, &ops.Call{Client: client}, request.Params.RawArguments)
		if err != nil {
			return failure(err), nil
		}
		return mcp.NewToolResultText(result), nil
	}
}

func failure(err error) *mcp.CallToolResult {
	return mcp.NewToolResultError(ops.Encode(fault.Wrap(err)))
}

// session is what the library needs to tie a cancellation to its request. Each
// connection has a server of its own, so the id need not be unique.
type session struct{ initialized atomic.Bool }

func (s *session) SessionID() string { return "stream" }
func (s *session) Initialize()       { s.initialized.Store(true) }
func (s *session) Initialized() bool { return s.initialized.Load() }

func (s *session) NotificationChannel() chan<- mcp.JSONRPCNotification { return nil }
