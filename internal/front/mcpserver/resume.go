package mcpserver

import (
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"

	"xfile/internal/base/fault"
	"xfile/internal/front/wire"
	"xfile/internal/ops"
)

// Resumer remembers what a new server must be told to take over a client.
type Resumer struct{ initialize, initialized []byte }

// Observe notes a message from the client. It always reports that more may follow.
func (r *Resumer) Observe(envelope wire.Envelope, message []byte) bool {
	switch envelope.Method {
	case string(mcp.MethodInitialize):
		r.initialize = message
	case "notifications/initialized":
		r.initialized = message
	}
	return true
}

// Missed returns nil, since no message depends on an earlier one.
func (r *Resumer) Missed(wire.Envelope) []byte { return nil }

// Replay returns the handshake.
func (r *Resumer) Replay() [][]byte { return [][]byte{r.initialize, r.initialized} }

// MayRepeat reports a request that changes nothing.
func (r *Resumer) MayRepeat(request wire.Envelope) bool {
	op := calledOperation(request)
	return op == nil || op.Effect == ops.Reads
}

// Interrupted returns the response to a request whose server died.
func (r *Resumer) Interrupted(request wire.Envelope) []byte {
	lost := fault.New(fault.Interrupted, "xfile's shared process ended during this call; if the call writes, the write may have happened").
		Suggest("Check the result of any write, then call again. The next call starts a new process.")
	if request.Method != string(mcp.MethodToolsCall) {
		return wire.ErrorResponse(request.ID, wire.InternalError, lost.Message)
	}
	return wire.Response(request.ID, "result", failure(lost))
}

func calledOperation(request wire.Envelope) *ops.Operation {
	var params struct{ Name string }
	if request.Method != string(mcp.MethodToolsCall) || json.Unmarshal(request.Params, &params) != nil {
		return nil
	}
	return ops.Named(params.Name)
}
