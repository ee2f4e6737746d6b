package mcpserver

import (
	"cmp"
	"encoding/json"
	"strings"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"xfile/internal/base/text"
	"xfile/internal/front/wire"
)

// session is what the library needs to tie a cancellation to its request. Each
// connection has a server of its own, so the id need not be unique.
type session struct {
	initialized atomic.Bool
	connection  string
	clientName  atomic.Value
}

func (s *session) SessionID() string { return "stream" }
func (s *session) Initialize()       { s.initialized.Store(true) }
func (s *session) Initialized() bool { return s.initialized.Load() }

func (s *session) NotificationChannel() chan<- mcp.JSONRPCNotification { return nil }

// noteClientName notes the client's name, if a message gives it.
func (s *session) noteClientName(envelope wire.Envelope) {
	var params struct{ ClientInfo struct{ Name string } }
	if envelope.Method == string(mcp.MethodInitialize) && json.Unmarshal(envelope.Params, &params) == nil {
		s.clientName.Store(params.ClientInfo.Name)
	}
}

// author names the client. In the stateless protocol each request says who sends it.
func (s *session) author(request mcp.CallToolRequest) string {
	name, _ := s.clientName.Load().(string)
	if meta := request.Params.Meta; meta != nil {
		info, _ := meta.AdditionalFields["io.modelcontextprotocol/clientInfo"].(map[string]any)
		own, _ := info["name"].(string)
		name = cmp.Or(own, name)
	}
	return strings.TrimSuffix(cmp.Or(text.Shorten(text.OneLine(name), 100), "agent")+"/"+s.connection, "/")
}
