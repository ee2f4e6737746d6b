package mcpserver

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"io"
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"xfile/internal/base/text"
	"xfile/internal/front/wire"
	"xfile/internal/ops"
)

// Handler serves MCP over streamable HTTP. It keeps nothing between requests, so that a
// session outlives the process: its id carries the client's name, which is all there is to know.
func Handler(client *ops.Client, options Options) http.Handler {
	protocol := newServer(client, options, authorInHeader)
	transport := server.NewStreamableHTTPServer(protocol, server.WithStateLess(true), server.WithDisableStreaming(true))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		message, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(message))
		var s session
		s.noteClientName(wire.Open(message))
		if name, hasName := s.clientName.Load().(string); hasName {
			connection := strings.ToLower(rand.Text()[:6])
			w.Header().Set(server.HeaderKeySessionID, connection+"."+hex.EncodeToString([]byte(text.Shorten(name, 100))))
		}
		transport.ServeHTTP(w, r)
	})
}

func authorInHeader(request mcp.CallToolRequest) string {
	connection, encoded, _ := strings.Cut(request.Header.Get(server.HeaderKeySessionID), ".")
	name, _ := hex.DecodeString(encoded) // without one, it is just an agent
	s := session{connection: text.Shorten(text.OneLine(connection), 12)}
	s.clientName.Store(strings.ToValidUTF8(string(name), ""))
	return s.author(request)
}
