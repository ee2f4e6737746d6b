// Package rpc is the benchmarks' client for LSP and MCP servers. It makes one request at a time.
package rpc

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"time"

	"xfile/internal/front/wire"
)

// Object is a JSON object.
type Object = map[string]any

// ErrResponse marks a request that the server answered with an error. The server can be asked again.
var ErrResponse = errors.New("the server answered with an error")

const (
	// defaultTimeout allows for a server that loads a large project before its first answer.
	defaultTimeout = 10 * time.Minute
	closeTimeout   = 3 * time.Second
)

// Options adjust a client. The zero value is a well-behaved one that declares no capabilities.
type Options struct {
	Capabilities Object
	// Timeout is the longest wait for an answer, after which the server is killed.
	Timeout time.Duration
	// NeverReads makes a client that leaves the server's output unread. It can Send, but not Request.
	NeverReads bool
}

// Client speaks to a server on its standard streams.
type Client struct {
	server    *exec.Cmd
	input     io.Closer
	stream    *wire.Stream
	responses chan []byte
	timeout   time.Duration
	lastID    int
}

// handshake is how a protocol opens a session.
type handshake struct {
	framing wire.Framing
	// params are those of the initialize request.
	params Object
	// confirmation is the notification that follows the server's answer.
	confirmation string
}

func (o Options) start(server *exec.Cmd, greeting handshake) (*Client, error) {
	input, _ := server.StdinPipe() // these fail only on a command that has started
	output, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		return nil, fmt.Errorf("starting %q: %w", server, err)
	}
	c := &Client{
		server:    server,
		input:     input,
		stream:    wire.NewStream(greeting.framing, output, input),
		responses: make(chan []byte, 1),
		timeout:   cmp.Or(o.Timeout, defaultTimeout),
	}
	greeting.params["capabilities"] = Object{}
	if o.Capabilities != nil {
		greeting.params["capabilities"] = o.Capabilities
	}

	var err error
	if o.NeverReads {
		err = c.Send("initialize", greeting.params)
	} else {
		go c.receive()
		_, err = c.Request("initialize", greeting.params)
	}
	if err != nil {
		c.Kill()
		return nil, fmt.Errorf("%q stopped answering: %w", server, err)
	}
	c.Notify(greeting.confirmation, Object{})
	return c, nil
}

// Notify sends a notification. If that fails, so does the next request.
func (c *Client) Notify(method string, params any) {
	_ = c.write(Object{"method": method, "params": params})
}

// Send sends a request without waiting for its answer.
func (c *Client) Send(method string, params any) error {
	c.lastID++
	return c.write(Object{"id": c.lastID, "method": method, "params": params})
}

func (c *Client) write(message Object) error {
	message["jsonrpc"] = "2.0"
	encoded, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return c.stream.Write(encoded)
}

// Request sends a request and returns its result.
func (c *Client) Request(method string, params any) (json.RawMessage, error) {
	watchdog := c.killAfter(c.timeout)
	defer watchdog.Stop()
	if err := c.Send(method, params); err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	message, isOpen := <-c.responses
	if !isOpen {
		return nil, fmt.Errorf("%s: the server ended, or ran out of time", method)
	}
	var response struct {
		ID, Result json.RawMessage
		Error      *json.RawMessage
	}
	err := json.Unmarshal(message, &response)
	if err != nil || string(response.ID) != strconv.Itoa(c.lastID) {
		return nil, fmt.Errorf("%s: this is not the answer to request %d: %.300s", method, c.lastID, message)
	}
	if response.Error != nil {
		return nil, fmt.Errorf("%s: %w: %.300s", method, ErrResponse, *response.Error)
	}
	return response.Result, nil
}

// receive drops notifications as they come, since a server may not read on until they are read.
func (c *Client) receive() {
	defer close(c.responses)
	for {
		message, err := c.stream.Read()
		if err != nil {
			return
		}
		envelope := wire.Open(message)
		switch {
		case envelope.IsRequest():
			go c.answer(envelope) // writing may block, and reading must go on
		case envelope.Method == "":
			c.responses <- message
		}
	}
}

// answer gives a server's request null, or a null for each item that workspace/configuration asks for.
func (c *Client) answer(request wire.Envelope) {
	var params struct{ Items []any }
	_ = json.Unmarshal(request.Params, &params) // other requests have no items
	var result any
	if len(params.Items) > 0 {
		result = make([]any, len(params.Items))
	}
	_ = c.stream.Write(wire.Response(request.ID, "result", result))
}

// Shutdown closes the server's input and waits for it to end, killing it after the timeout.
func (c *Client) Shutdown(timeout time.Duration) (*os.ProcessState, error) {
	watchdog := c.killAfter(timeout)
	defer watchdog.Stop()
	_ = c.input.Close()
	err := c.server.Wait()
	return c.server.ProcessState, err
}

// Close is Shutdown for a caller to whom only the answers matter.
func (c *Client) Close() { _, _ = c.Shutdown(closeTimeout) }

// Kill ends the server without warning.
func (c *Client) Kill() {
	_ = c.server.Process.Kill()
	_ = c.server.Wait()
}

func (c *Client) killAfter(timeout time.Duration) *time.Timer {
	return time.AfterFunc(timeout, func() { _ = c.server.Process.Kill() })
}
