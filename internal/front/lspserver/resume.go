package lspserver

import (
	"encoding/json"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"xfile/internal/front/wire"
)

// Resumer remembers what a new server must be told to take over an editor: the
// handshake, the folders, and the open buffers.
type Resumer struct {
	handshake [][]byte
	// configuration is the last message that changed the options.
	configuration []byte
	utf8          bool
	buffers       map[string]protocol.TextDocumentItem
	// lost holds, by URI, the message about each open buffer whose text is unknown.
	lost map[string][]byte
	// retractions are by URI or progress token. They belong to the goroutine that reads the server.
	retractions map[string][]byte
	// ShutDown and Exited say which of the two the editor has sent.
	ShutDown, Exited bool
}

// Observe notes a message from the editor, and reports whether more may follow.
func (r *Resumer) Observe(envelope wire.Envelope, message []byte) bool {
	switch envelope.Method {
	case "initialize":
		if r.handshake == nil {
			r.handshake, r.utf8 = [][]byte{message}, parseInitialize(envelope.Params).features().utf8
			r.buffers, r.lost = map[string]protocol.TextDocumentItem{}, map[string][]byte{}
		}
	case "initialized", "workspace/didChangeWorkspaceFolders":
		if r.handshake != nil {
			r.handshake = append(r.handshake, message)
		}
	case "workspace/didChangeConfiguration":
		if r.handshake != nil && optionsIn(envelope.Params) != nil {
			r.configuration = message
		}
	case "textDocument/didOpen":
		if params := decoded[protocol.DidOpenTextDocumentParams](envelope); params != nil && r.buffers != nil {
			r.buffers[string(params.TextDocument.URI)] = params.TextDocument
			delete(r.lost, string(params.TextDocument.URI))
		}
	case "textDocument/didChange":
		if params := decoded[protocol.DidChangeTextDocumentParams](envelope); params != nil {
			if item, open := r.buffers[string(params.TextDocument.URI)]; open {
				item.Version, item.Text = params.TextDocument.Version, applyChanges(item.Text, params.ContentChanges, r.utf8)
				r.buffers[string(item.URI)] = item
			}
		}
	case "textDocument/didClose":
		if params := decoded[protocol.DidCloseTextDocumentParams](envelope); params != nil {
			delete(r.buffers, string(params.TextDocument.URI))
			delete(r.lost, string(params.TextDocument.URI))
		}
	case lostMethod:
		if params := decoded[protocol.TextDocumentIdentifier](envelope); params != nil && r.lost != nil {
			delete(r.buffers, string(params.URI))
			r.lost[string(params.URI)] = message
		}
	case "shutdown":
		r.ShutDown = true
	case "exit":
		r.Exited = true
	}
	return !r.Exited
}

// lostMethod says that a buffer is open, and that its text is unknown.
const lostMethod = "xfile/didLose"

// Missed returns what to tell the server in the place of a message that was skipped, or nil.
func (r *Resumer) Missed(envelope wire.Envelope) []byte {
	var params struct{ TextDocument struct{ URI string } }
	carriesText := envelope.Method == "textDocument/didOpen" || envelope.Method == "textDocument/didChange"
	if !carriesText || json.Unmarshal(envelope.Params, &params) != nil {
		return nil
	}
	return notification(lostMethod, map[string]string{"uri": params.TextDocument.URI})
}

func decoded[P any](envelope wire.Envelope) *P {
	params := new(P)
	if protocol.Unmarshal(envelope.Params, params) != nil {
		return nil
	}
	return params
}

// Replay returns the messages that bring a new server to where the old one was.
func (r *Resumer) Replay() [][]byte {
	messages := append([][]byte{}, r.handshake...)
	if r.configuration != nil {
		messages = append(messages, r.configuration)
	}
	for _, item := range r.buffers {
		params, _ := protocol.Marshal(&protocol.DidOpenTextDocumentParams{TextDocument: item}) // it was decoded from JSON
		messages = append(messages, notification("textDocument/didOpen", json.RawMessage(params)))
	}
	return slices.AppendSeq(messages, maps.Values(r.lost))
}

// MayRepeat reports a request that changes nothing.
func (r *Resumer) MayRepeat(request wire.Envelope) bool {
	return request.Method != "workspace/executeCommand" && (request.Method != callMethod || onlyReads(request.Params))
}

// Interrupted returns the response to a request whose server died.
func (r *Resumer) Interrupted(request wire.Envelope) []byte {
	const message = "xfile's shared process ended during this request; the next one starts a new process"
	return wire.ErrorResponse(request.ID, wire.InternalError, message)
}
