// Package mcpserver shows the operations to agents as MCP tools.
package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"xfile/internal/base/fault"
	"xfile/internal/base/tokens"
	"xfile/internal/front/wire"
	"xfile/internal/ops"
)

// maxInFlight holds back a client that sends faster than it reads.
const maxInFlight = 16

// Options describe a connection.
type Options struct {
	// Sets selects the tools, and Version is xfile's.
	Sets    []string
	Version string
	// Hooks is set if the client's own reads get context too.
	Hooks bool
	// Connection goes after the client's name in what it writes.
	Connection string
}

// authorOf names the client that sent a request.
type authorOf func(mcp.CallToolRequest) string

func newServer(client *ops.Client, options Options, author authorOf, more ...server.ServerOption) *server.MCPServer {
	tokens.Preload()
	more = append(more, server.WithToolCapabilities(false), server.WithInstructions(instructions(options, client.Home != "")))
	protocol := server.NewMCPServer("xfile", options.Version, append(more, server.WithRecovery())...)
	listed := ops.InSets(options.Sets)
	if client.Attempt != "" {
		listed = append(listed, ops.Named("get_context"))
	}
	for _, op := range listed {
		protocol.AddTool(toolOf(op), handlerOf(op, client, author))
	}
	return protocol
}

// Serve answers one client until its input ends.
func Serve(ctx context.Context, stream *wire.Stream, client *ops.Client, options Options) {
	s := &session{connection: options.Connection}
	roots := newClientRoots(client.Access, stream)
	protocol := newServer(client, options, s.author, server.WithToolHandlerMiddleware(roots.beforeCall))
	ctx, cancel := context.WithCancel(protocol.WithContext(ctx, s))
	defer cancel()

	var calls sync.WaitGroup
	defer calls.Wait() // a client may close its output and still read
	defer roots.stopWaiting()
	slots := make(chan struct{}, maxInFlight)
	for {
		message, err := stream.Read()
		if bad, ok := errors.AsType[wire.BadFrame](err); ok {
			_ = stream.Write(bad.Response())
			continue
		} else if err != nil {
			return
		}
		answer := func() {
			response := respond(ctx, protocol, message)
			if response == nil {
				return
			}
			if err := stream.Write(response); err != nil {
				cancel()
			}
		}
		envelope := wire.Open(message)
		if roots.takeAnswer(envelope, message) {
			continue
		}
		// Everything else is quick, and its order may matter.
		if envelope.Method != string(mcp.MethodToolsCall) {
			s.noteClientName(envelope)
			answer()
			roots.observe(envelope)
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
		ReadOnlyHint:    new(op.Effect == ops.Reads),
		DestructiveHint: new(op.Effect == ops.Destroys),
		OpenWorldHint:   new(op.Outward),
	}
	if op.Prominent {
		tool.Meta = mcp.NewMetaFromMap(map[string]any{"anthropic/alwaysLoad": true})
	}
	return tool
}

// Results are text only: major clients drop the text when there is structured content.
func handlerOf(op *ops.Operation, client *ops.Client, author authorOf) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := op.Run(ctx, &ops.Call{Client: client, Author: author(request)}, request.Params.RawArguments)
		if err != nil {
			return failure(err), nil
		}
		return mcp.NewToolResultText(result), nil
	}
}

func failure(err error) *mcp.CallToolResult {
	return mcp.NewToolResultError(ops.Encode(fault.Wrap(err)))
}
