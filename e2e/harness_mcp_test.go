package e2e

import (
	"context"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// agent is xfile-mcp behind the official SDK's client.
type agent struct {
	t       *testing.T
	session *mcp.ClientSession
}

// agent starts xfile-mcp with some flags, until the test ends.
func (s *sandbox) agent(flags ...string) *agent {
	s.t.Helper()
	s.mayStartProcess()
	command := s.command(context.Background(), "xfile-mcp", flags...)
	command.Stderr = s.t.Output()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	client := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: command, TerminateDuration: patience}, nil)
	must(s.t, err)
	a := &agent{s.t, session}
	s.t.Cleanup(a.close)
	return a
}

func (a *agent) close() {
	if err := a.session.Close(); err != nil {
		a.t.Errorf("xfile-mcp did not end well: %v", err)
	}
}

func (a *agent) tools() []*mcp.Tool {
	a.t.Helper()
	listed, err := a.session.ListTools(a.t.Context(), nil)
	must(a.t, err)
	return listed.Tools
}

// try calls a tool that may fail. Any goroutine may use it.
func (a *agent) try(tool string, arguments object) (text string, failed bool) {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(a.t.Context(), patience)
	defer cancel()
	result, err := a.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.t.Errorf("%s %v got no result: %v", tool, arguments, err)
		return err.Error(), true
	}
	if len(result.Content) == 1 && result.StructuredContent == nil {
		if content, ok := result.Content[0].(*mcp.TextContent); ok {
			return content.Text, result.IsError
		}
	}
	a.t.Errorf("the result of %s is not just one text: %+v", tool, result)
	return "", true
}

// call returns the text of a call that must succeed.
func (a *agent) call(tool string, arguments object) string {
	a.t.Helper()
	text, failed := a.try(tool, arguments)
	if failed {
		a.t.Fatalf("%s %v: %s", tool, arguments, text)
	}
	return text
}

// callJSON decodes the result of a call that must succeed.
func callJSON[T any](a *agent, tool string, arguments object) T {
	a.t.Helper()
	return decode[T](a.t, a.call(tool, arguments))
}

// toolFault is the result of a call that failed.
type toolFault struct {
	Error struct {
		Code, Message string
		Details       object
	}
	Suggestion string
}

// fails expects an error code, with a message and a next step.
func (a *agent) fails(code, tool string, arguments object) toolFault {
	a.t.Helper()
	text, failed := a.try(tool, arguments)
	if !failed {
		a.t.Fatalf("%s %v should fail with %s, but gave %.2000s", tool, arguments, code, text)
	}
	fault := decode[toolFault](a.t, text)
	if fault.Error.Code != code || fault.Error.Message == "" || fault.Error.Details == nil || fault.Suggestion == "" {
		a.t.Errorf("%s %v should fail with %s, a message, details and a suggestion, but gave %s", tool, arguments, code, text)
	}
	return fault
}

// read is read_with_context on a file or a symbol.
func (a *agent) read(filepath string) string {
	a.t.Helper()
	return a.call("read_with_context", object{"filepath": filepath})
}

// rawAgent starts xfile-mcp for messages that no SDK would send, and shakes hands.
func (s *sandbox) rawAgent() *peer {
	s.t.Helper()
	p := s.startPeer("xfile-mcp")
	p.result("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "e2e", "version": "1"}})
	p.notify("notifications/initialized", nil)
	return p
}
