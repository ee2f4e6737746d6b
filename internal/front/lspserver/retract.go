package lspserver

import (
	"encoding/json"

	"xfile/internal/front/wire"
)

// Told notes what a server puts on display. A new server would not know to take it away.
func (r *Resumer) Told(envelope wire.Envelope) {
	if envelope.Method != "textDocument/publishDiagnostics" && envelope.Method != "$/progress" {
		return
	}
	var params struct {
		URI, Token  string
		Diagnostics []struct{}
		Value       struct{ Kind string }
	}
	_ = json.Unmarshal(envelope.Params, &params) // we wrote them
	if r.retractions == nil {
		r.retractions = map[string][]byte{}
	}
	switch {
	case len(params.Diagnostics) > 0:
		r.retractions[params.URI] = notification(envelope.Method, map[string]any{"uri": params.URI, "diagnostics": []any{}})
	case params.Value.Kind == "begin":
		end := map[string]any{"token": params.Token, "value": map[string]any{"kind": "end"}}
		r.retractions[params.Token] = notification(envelope.Method, end)
	case params.Value.Kind != "report":
		delete(r.retractions, params.URI+params.Token)
	}
}

// Retract returns the messages that clear a dead server's diagnostics and end its progress.
func (r *Resumer) Retract() (messages [][]byte) {
	for _, message := range r.retractions {
		messages = append(messages, message)
	}
	clear(r.retractions)
	return messages
}

func notification(method string, params any) []byte {
	message, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "method": method, "params": params}) // plain data
	return message
}
