// Package rpc is the benchmarks' client for LSP and MCP servers. It asks one thing at a time.
package rpc

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"time"

	"xfile/internal/front/wire"
)

// Object is a JSON object.
type Object = map[string]any

// maxSilence allows for a server that loads a large project before its first answer.
const maxSilence = 10 * time.Minute

// Client speaks to a server on its standard streams.
type Client struct {
	// Close ends the server.
	Close func()

	root     string
	stream   *wire.Stream
	messages chan []byte
	lastID   int
	watchdog *time.Timer
}

// StartLSP starts a language server for the command's folder, and greets it.
func StartLSP(server *exec.Cmd) (*Client, error) {
	root := uri(server.Dir, ".")
	return start(server, wire.Headers, "initialized", Object{
		"processId": os.Getpid(), "rootUri": root, "workspaceFolders": []Object{{"uri": root, "name": "folder"}},
		"capabilities": Object{},
		// While its project loads, typescript-language-server would answer from one file's syntax.
		"initializationOptions": Object{"disableAutomaticTypingAcquisition": true, "tsserver": Object{"useSyntaxServer": "never"}},
	})
}

// StartMCP starts an MCP server, and greets it.
func StartMCP(server *exec.Cmd) (*Client, error) {
	return start(server, wire.Lines, "notifications/initialized", Object{
		"protocolVersion": "2025-06-18", "capabilities": Object{}, "clientInfo": Object{"name": "bench", "version": "1"}})
}

func start(server *exec.Cmd, framing wire.Framing, initialized string, greeting Object) (*Client, error) {
	in, _ := server.StdinPipe() // these fail only on a command that has started
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		return nil, fmt.Errorf("starting %q: %w", server, err)
	}
	c := &Client{root: server.Dir, stream: wire.NewStream(framing, out, in), messages: make(chan []byte, 1024),
		watchdog: time.AfterFunc(maxSilence, func() { _ = server.Process.Kill() })}
	c.Close = func() {
		_ = in.Close()
		c.watchdog.Reset(3 * time.Second)
		_ = server.Wait() // its answers count, however it ends
		c.watchdog.Stop()
	}
	go c.receive()
	if _, err := c.Request("initialize", greeting); err != nil {
		c.Close()
		return nil, fmt.Errorf("%q stopped answering: %w", server, err)
	}
	c.Notify(initialized, Object{})
	return c, nil
}

func uri(root, file string) string {
	return (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(root), file)}).String()
}

// Document identifies a file of the server's folder.
func (c *Client) Document(file string) Object { return Object{"uri": uri(c.root, file)} }

// Open gives a language server a file's text.
func (c *Client) Open(file, language, text string) {
	c.Notify("textDocument/didOpen", Object{"textDocument": Object{"uri": uri(c.root, file), "languageId": language, "version": 1, "text": text}})
}

// RequestAt asks a language server about a line, counting from 1, and a column in UTF-16 units.
func (c *Client) RequestAt(method, file string, line, column int) (json.RawMessage, error) {
	return c.Request(method, Object{"textDocument": c.Document(file), "position": Object{"line": line - 1, "character": column}})
}

// CallTool returns the text that an MCP tool gives.
func (c *Client) CallTool(name string, arguments Object) (string, error) {
	encoded, err := c.Request("tools/call", Object{"name": name, "arguments": arguments})
	if err != nil {
		return "", err
	}
	var result struct {
		Content []struct{ Text string }
		IsError bool
	}
	if json.Unmarshal(encoded, &result) != nil || result.IsError || len(result.Content) == 0 {
		return "", fmt.Errorf("%s%v failed: %s", name, arguments, encoded)
	}
	return result.Content[0].Text, nil
}

// Notify leaves a failure to the next request to find.
func (c *Client) Notify(method string, params any) {
	_ = c.send(Object{"method": method, "params": params})
}

func (c *Client) send(message Object) error {
	message["jsonrpc"] = "2.0"
	encoded, _ := json.Marshal(message) // plain data
	return c.stream.Write(encoded)
}

// Request returns nothing for an error response, which is a server's way to have no answer.
func (c *Client) Request(method string, params any) (json.RawMessage, error) {
	c.lastID++
	c.watchdog.Reset(maxSilence)
	if err := c.send(Object{"id": c.lastID, "method": method, "params": params}); err != nil {
		return nil, err
	}
	for message := range c.messages {
		switch envelope := wire.Open(message); {
		case envelope.IsRequest():
			var asked struct{ Items []any }
			_ = json.Unmarshal(envelope.Params, &asked) // only workspace/configuration wants more than null
			var result any
			if len(asked.Items) > 0 {
				result = make([]any, len(asked.Items))
			}
			_ = c.stream.Write(wire.Response(envelope.ID, "result", result))
		case string(envelope.ID) == fmt.Sprint(c.lastID):
			var response struct{ Result json.RawMessage }
			err := json.Unmarshal(message, &response)
			return response.Result, err
		}
	}
	return nil, errors.New("it closed its output")
}

// receive drops notifications as they come, since a server may not read on until they are read.
func (c *Client) receive() {
	defer close(c.messages)
	for {
		message, err := c.stream.Read()
		if err != nil {
			return
		}
		if wire.Open(message).ID != nil {
			c.messages <- message
		}
	}
}
