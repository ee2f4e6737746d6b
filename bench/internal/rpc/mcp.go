package rpc

import (
	"encoding/json"
	"fmt"
	"os/exec"

	"xfile/internal/front/wire"
)

// StartMCP starts an MCP server, and greets it.
func StartMCP(server *exec.Cmd) (*Client, error) { return Options{}.StartMCP(server) }

// StartMCP is the function of that name, with options.
func (o Options) StartMCP(server *exec.Cmd) (*Client, error) {
	params := Object{"protocolVersion": "2025-06-18", "clientInfo": Object{"name": "bench", "version": "1"}}
	return o.start(server, handshake{wire.Lines, params, "notifications/initialized"})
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
	err = json.Unmarshal(encoded, &result)
	if err != nil || result.IsError || len(result.Content) != 1 {
		return "", fmt.Errorf("%s%v failed: %.300s", name, arguments, encoded)
	}
	return result.Content[0].Text, nil
}

// CallToolJSON decodes the text that an MCP tool gives into result.
func (c *Client) CallToolJSON(name string, arguments Object, result any) error {
	text, err := c.CallTool(name, arguments)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), result)
}
