package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// peer speaks JSON-RPC to xfile-lsp or xfile-mcp. It shares no code with them, and fails
// the test if they print anything but well-framed messages. It answers their requests with null.
type peer struct {
	t       *testing.T
	command *exec.Cmd
	input   io.WriteCloser
	headers bool
	lastID  atomic.Int64
	ended   chan struct{}

	mu       sync.Mutex // guards the rest
	received []*message
	news     chan struct{} // closed and replaced with each message
}

type message struct {
	ID             json.RawMessage
	Method         string
	Params, Result json.RawMessage
	Error          *struct {
		Code    int
		Message string
	}
	taken bool
}

// code returns the error's code, or 0.
func (m *message) code() int {
	if m.Error == nil {
		return 0
	}
	return m.Error.Code
}

// startPeer starts a server, until the test ends, and sends it nothing.
func (s *sandbox) startPeer(program string, flags ...string) *peer {
	s.t.Helper()
	s.mayStartProcess()
	p := &peer{t: s.t, command: s.command(context.Background(), program, flags...), headers: program == "xfile-lsp",
		ended: make(chan struct{}), news: make(chan struct{})}
	p.command.Stderr = s.t.Output()
	output, err := p.command.StdoutPipe()
	must(s.t, err)
	p.input, err = p.command.StdinPipe()
	must(s.t, err)
	must(s.t, p.command.Start())
	go p.receive(bufio.NewReader(output))
	s.t.Cleanup(p.close)
	return p
}

// close ends the server's input, and waits for it to end.
func (p *peer) close() {
	_ = p.input.Close()
	p.exitCode()
}

// exitCode waits for the server to end.
func (p *peer) exitCode() int {
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Errorf("%s did not end", p.command.Path)
		_ = p.command.Process.Kill()
		<-p.ended
	}
	return p.command.ProcessState.ExitCode()
}

func (p *peer) receive(output *bufio.Reader) {
	defer close(p.ended)
	defer func() { _ = p.command.Wait() }()
	for {
		if _, err := output.Peek(1); err != nil {
			return
		}
		m := &message{}
		frame, err := p.readFrame(output)
		if err = errors.Join(err, json.Unmarshal(frame, m)); err != nil {
			p.t.Errorf("the server printed %.500q, which is no message: %v", frame, err)
			return
		}
		if m.Method != "" && m.ID != nil {
			go func() {
				_, _ = io.WriteString(p.input, p.frame(`{"jsonrpc":"2.0","result":null,"id":`+string(m.ID)+"}"))
			}()
		}
		p.mu.Lock()
		close(p.news)
		p.received, p.news = append(p.received, m), make(chan struct{})
		p.mu.Unlock()
	}
}

func (p *peer) readFrame(output *bufio.Reader) ([]byte, error) {
	line, err := output.ReadBytes('\n')
	if err != nil || !p.headers {
		return line, err
	}
	var length int
	if _, err := fmt.Sscanf(string(line), "Content-Length: %d\r\n", &length); err != nil {
		return line, err
	}
	rest := make([]byte, len("\r\n")+length)
	_, err = io.ReadFull(output, rest)
	return rest, err
}

func (p *peer) frame(body string) string {
	if p.headers {
		return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return body + "\n"
}

// write sends bytes as they are.
func (p *peer) write(bytes string) {
	p.t.Helper()
	_, err := io.WriteString(p.input, bytes)
	must(p.t, err)
}

// send frames a text, which need not be JSON.
func (p *peer) send(body string) {
	p.t.Helper()
	p.write(p.frame(body))
}

func (p *peer) post(members object, params any) {
	p.t.Helper()
	if members["jsonrpc"] = "2.0"; params != nil {
		members["params"] = params
	}
	p.send(encode(p.t, members))
}

func (p *peer) notify(method string, params any) {
	p.t.Helper()
	p.post(object{"method": method}, params)
}

// begin sends a request, and returns its id.
func (p *peer) begin(method string, params any) int64 {
	p.t.Helper()
	id := p.lastID.Add(1)
	p.post(object{"id": id, "method": method}, params)
	return id
}

func (p *peer) response(id int64) *message {
	p.t.Helper()
	return p.take(fmt.Sprint("response ", id), func(m *message) bool { return m.Method == "" && string(m.ID) == strconv.FormatInt(id, 10) })
}

// request returns the response, which may be an error.
func (p *peer) request(method string, params any) *message {
	p.t.Helper()
	return p.response(p.begin(method, params))
}

// result is for a request that must succeed.
func (p *peer) result(method string, params any) json.RawMessage {
	p.t.Helper()
	response := p.request(method, params)
	if response.Error != nil {
		p.t.Fatalf("%s %v: %+v", method, params, *response.Error)
	}
	return response.Result
}

// take waits for a message that matches, and that no earlier call has taken.
func (p *peer) take(what string, matches func(*message) bool) *message {
	p.t.Helper()
	for timeout, ended := time.After(patience), false; ; {
		p.mu.Lock()
		received, news := p.received, p.news
		if i := slices.IndexFunc(received, func(m *message) bool { return !m.taken && matches(m) }); i >= 0 {
			defer p.mu.Unlock()
			received[i].taken = true
			return received[i]
		}
		if p.mu.Unlock(); ended {
			p.t.Fatalf("the server ended before %s", what)
		}
		select {
		case <-news:
		case <-p.ended:
			ended = true
		case <-timeout:
			p.t.Fatalf("%s did not come within %v", what, patience)
		}
	}
}

// next takes the next notification or request from the server that has a method.
func (p *peer) next(method string) *message {
	p.t.Helper()
	return p.take(method, func(m *message) bool { return m.Method == method })
}

// nextError takes the next response that is an error.
func (p *peer) nextError() *message {
	p.t.Helper()
	return p.take("an error", func(m *message) bool { return m.Error != nil })
}

// heard returns all that the server has sent with a method, and counts them as taken.
func (p *peer) heard(method string) (messages []*message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, m := range p.received {
		if m.Method == method {
			m.taken, messages = true, append(messages, m)
		}
	}
	return messages
}
