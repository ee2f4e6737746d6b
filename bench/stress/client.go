//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"xfile/internal/front/wire"
)

type object = map[string]any

// place is a line of a file, counting from 1. The zero place is no answer.
type place struct {
	file string
	line int
}

// client is an editor or an agent that makes one request at a time.
type client struct {
	project   *project
	server    *exec.Cmd
	input     io.Closer
	stream    *wire.Stream
	responses chan []byte
	lastID    int
}

// start runs a server. Nothing reads its output until listen is called.
func (p *project) start(program string, framing wire.Framing, flags ...string) (*client, error) {
	server := p.command(context.Background(), filepath.Join(*bin, program), flags...)
	in, _ := server.StdinPipe() // these fail only on a command that has started
	out, _ := server.StdoutPipe()
	return &client{project: p, server: server, input: in, stream: wire.NewStream(framing, out, in), responses: make(chan []byte, 1)}, server.Start()
}

func (p *project) editor(reads bool) (*client, error) {
	c, err := p.start("xfile-lsp", wire.Headers)
	if err != nil {
		return nil, err
	}
	return c, c.shakeHands(reads, "initialized", object{"rootUri": "file://" + p.root, "capabilities": object{
		"general": object{"positionEncodings": []string{"utf-8"}}, "window": object{"workDoneProgress": true},
		"workspace": object{"codeLens": object{"refreshSupport": true}}}})
}

func (p *project) agent(reads bool) (*client, error) {
	c, err := p.start("xfile-mcp", wire.Lines, "--root", p.root)
	if err != nil {
		return nil, err
	}
	return c, c.shakeHands(reads, "notifications/initialized",
		object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "stress", "version": "1"}})
}

func (c *client) shakeHands(reads bool, confirmation string, params object) (err error) {
	if reads {
		go c.listen()
		_, err = c.request("initialize", params)
	} else {
		err = c.begin("initialize", params)
	}
	if err = errors.Join(err, c.notify(confirmation, object{})); err != nil {
		c.kill()
	}
	return err
}

func (c *client) listen() {
	defer close(c.responses)
	for {
		message, err := c.stream.Read()
		if err != nil {
			return
		}
		if envelope := wire.Open(message); envelope.IsRequest() {
			go func() { _ = c.stream.Write(wire.Response(envelope.ID, "result", nil)) }()
		} else if envelope.Method == "" {
			c.responses <- message
		}
	}
}

func (c *client) send(message object) error {
	message["jsonrpc"] = "2.0"
	encoded, err := json.Marshal(message)
	return errors.Join(err, c.stream.Write(encoded))
}

func (c *client) notify(method string, params object) error {
	return c.send(object{"method": method, "params": params})
}

func (c *client) begin(method string, params object) error {
	c.lastID++
	return c.send(object{"id": c.lastID, "method": method, "params": params})
}

func (c *client) request(method string, params object) (json.RawMessage, error) {
	defer time.AfterFunc(*timeout, func() { _ = c.server.Process.Kill() }).Stop()
	err := c.begin(method, params)
	var response struct{ ID, Result, Error json.RawMessage }
	switch message, open := <-c.responses; {
	case err != nil || !open:
		return nil, fmt.Errorf("%s: the server ended, or ran out of time", method)
	case json.Unmarshal(message, &response) != nil || string(response.ID) != strconv.Itoa(c.lastID) || response.Error != nil:
		return nil, fmt.Errorf("%s (%d): %.300s", method, c.lastID, message)
	}
	return response.Result, nil
}

func (c *client) tool(name string, arguments object) (string, error) {
	raw, err := c.request("tools/call", object{"name": name, "arguments": arguments})
	if err != nil {
		return "", err
	}
	var result struct {
		Content []struct{ Text string }
		IsError bool
	}
	if json.Unmarshal(raw, &result) != nil || result.IsError || len(result.Content) != 1 {
		return "", fmt.Errorf("%s: %.300s", name, raw)
	}
	return result.Content[0].Text, nil
}

func (c *client) toolJSON(name string, arguments object, result any) error {
	text, err := c.tool(name, arguments)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), result)
}

func (c *client) document(file string) object { return object{"uri": "file://" + c.project.path(file)} }

func (c *client) cursor(at place, column int) object {
	return object{"textDocument": c.document(at.file), "position": object{"line": at.line - 1, "character": column}}
}

func (c *client) open(file, text string) error {
	item := c.document(file)
	item["languageId"], item["version"], item["text"] = "", 0, text
	return c.notify("textDocument/didOpen", object{"textDocument": item})
}

// places is for a request whose result is a list of locations.
func (c *client) places(method string, params object) (places []place, err error) {
	raw, err := c.request(method, params)
	var locations []struct {
		URI   string
		Range struct{ Start struct{ Line int } }
	}
	if err == nil {
		err = json.Unmarshal(raw, &locations)
	}
	for _, l := range locations {
		places = append(places, place{strings.TrimPrefix(l.URI, "file://"+c.project.root+"/"), l.Range.Start.Line + 1})
	}
	return places, err
}

// leave ends the server's input, and waits for it to end.
func (c *client) leave() (*os.ProcessState, error) {
	defer time.AfterFunc(*timeout, func() { _ = c.server.Process.Kill() }).Stop()
	_ = c.input.Close()
	err := c.server.Wait()
	return c.server.ProcessState, err
}

func (c *client) kill() {
	_ = c.server.Process.Kill()
	_ = c.server.Wait()
}
