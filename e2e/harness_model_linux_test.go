package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"xfile/internal/fixture"
)

// modelVariable turns the test program into a model that runs an agent. It names the model's folder.
const modelVariable = "XFILE_E2E_MODEL"

// isolateVariable has it make its own network namespace first, for when the product starts it.
const isolateVariable = "XFILE_E2E_ISOLATE"

func init() {
	if folder := os.Getenv(modelVariable); folder != "" {
		if err := runWithModel(folder, os.Args[1:]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// toolUse is one turn of the model. Without a name, the model ends its turn.
type toolUse struct {
	Name  string
	Input object
}

// claude runs the real Claude Code against a model that makes some tool calls, and returns
// the requests of the conversation: one before the first call, and one after each. Both run in a
// network namespace that has nothing else, with a new home and no variable of the user's.
func (s *sandbox) claude(turns []toolUse, arguments ...string) (requests []string) {
	s.t.Helper()
	program := s.claudeProgram()
	s.requireNamespace()
	folder, err := os.MkdirTemp(s.base, "model")
	must(s.t, err)
	must(s.t, os.WriteFile(filepath.Join(folder, "turns"), []byte(encode(s.t, turns)), 0o600))
	self, err := os.Executable()
	must(s.t, err)
	s.mayStartProcess()
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*patience)
	defer cancel()
	command := s.forClaude().withEnv(modelVariable+"="+folder).command(ctx, self, append([]string{program}, arguments...)...)
	if output, err := isolated(command).CombinedOutput(); err != nil {
		s.t.Fatalf("claude: %v\n%s", err, output)
	}
	for turn := range len(turns) + 1 {
		requests = append(requests, s.read(filepath.Join(folder, fmt.Sprint(turn))))
	}
	return requests
}

func (s *sandbox) claudeProgram() string {
	s.t.Helper()
	// The package for the platform works whether or not npm ran install scripts.
	platform := "claude-code-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	return requireTool(s.t, filepath.Join(fixture.Root(), "e2e", "agents", "node_modules", "@anthropic-ai", platform, "claude"))
}

func (s *sandbox) forClaude() *sandbox {
	return s.withEnv("ANTHROPIC_API_KEY=none", "CLAUDE_CONFIG_DIR="+filepath.Join(s.base, "user", "claude"),
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_TMPDIR="+s.base)
}

// isolated gives a command a network of its own, with nothing on it.
func isolated(command *exec.Cmd) *exec.Cmd {
	command.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Geteuid() != 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWUSER, AmbientCaps: []uintptr{unix.CAP_NET_ADMIN},
			UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}}
	}
	return command
}

func (s *sandbox) requireNamespace() {
	s.t.Helper()
	err := isolated(exec.Command("true")).Run()
	if err != nil && os.Getenv("XFILE_REQUIRE_TOOLS") != "1" {
		s.t.Skipf("there is no network namespace to run an agent in: %v", err)
	}
	must(s.t, err)
}

func runIsolated() error {
	command := isolated(exec.Command(os.Args[0], os.Args[1:]...))
	command.Env = append(os.Environ(), isolateVariable+"=")
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command.Run()
}

func runWithModel(folder string, agent []string) error {
	if os.Getenv(isolateVariable) != "" {
		return runIsolated()
	}
	m := &model{folder: folder}
	turns, err := os.ReadFile(filepath.Join(folder, "turns"))
	if err = errors.Join(err, json.Unmarshal(turns, &m.turns), raiseLoopback()); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	go func() { _ = http.Serve(listener, m) }()
	command := exec.Command(agent[0], agent[1:]...)
	command.Env = append(os.Environ(), "ANTHROPIC_BASE_URL=http://"+listener.Addr().String())
	command.Stdin, command.Stdout, command.Stderr, command.SysProcAttr = os.Stdin, os.Stdout, os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return command.Run()
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request, _ := unix.NewIfreq("lo")
	request.SetUint16(unix.IFF_UP)
	return errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request), unix.Close(socket))
}

// model speaks the Messages API. It saves each request that offers tools, and answers it with the next turn.
type model struct {
	folder string
	turns  []toolUse

	mu   sync.Mutex
	next int
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request struct {
		Model string
		Tools []any
	}
	if !strings.HasSuffix(r.URL.Path, "/v1/messages") || json.Unmarshal(body, &request) != nil {
		http.NotFound(w, r)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."}, "end_turn"
	if len(request.Tools) > 0 {
		_ = os.WriteFile(filepath.Join(m.folder, fmt.Sprint(m.next)), body, 0o600)
		if m.next++; m.next <= len(m.turns) && m.turns[m.next-1].Name != "" {
			input, _ := json.Marshal(m.turns[m.next-1].Input)
			block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", filepath.Base(m.folder), "_", m.next), "name": m.turns[m.next-1].Name, "input": object{}}
			delta, reason = object{"type": "input_json_delta", "partial_json": string(input)}, "tool_use"
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	usage := object{"input_tokens": 1, "output_tokens": 1}
	for _, event := range []object{
		{"type": "message_start", "message": object{"id": fmt.Sprint("msg_", filepath.Base(m.folder), "_", m.next), "type": "message", "role": "assistant", "model": request.Model, "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	} {
		encoded, _ := json.Marshal(event)
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], encoded)
	}
}
