//go:build unix

package daemon

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"regexp"
	"strings"
	"testing"
	"time"

	"xfile/internal/base/home"
	"xfile/internal/checkout/workspace"
	"xfile/internal/fixture"
	"xfile/internal/front/cli"
	"xfile/internal/front/lspserver"
	"xfile/internal/front/mcpserver"
	"xfile/internal/front/wire"
)

const fuzzedText = "from lib import Base\nclass A(Base):\n    def run(self): self.go('é😀')  # TODO: stop\n"

// fuzzedFront is a protocol, on a project of its own. Messages name that as @root.
type fuzzedFront struct {
	greeting   hello
	newResumer func() resumer
	opening    []string
}

// leavesProject keeps the fuzzer from naming the machine's other folders.
var leavesProject = regexp.MustCompile(`(?i)file:|"\\?/|\.\.|~|%|\\u|@root[^/"]`)

// fuzz sends some lines as messages through a forwarder. The connection must live on, no
// handler may panic, and each well-formed request must get a response.
func (front fuzzedFront) fuzz(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	root, err := workspace.NamedRoot(fixture.Parse("-- lib.py --\nclass Base:\n    def go(self, x): pass\n-- a.py --\n" + fuzzedText).Commit(f))
	if err != nil {
		f.Fatal(err)
	}
	front.greeting.Target = cli.Target{Folder: root.Root, Roots: []workspace.Root{root}, Named: true}
	h := newHost(workspace.Options{Folders: home.Folders{Data: f.TempDir(), Cache: f.TempDir()}}, "fuzz")
	f.Cleanup(h.close)
	defer log.SetOutput(log.Writer())
	f.Fuzz(func(t *testing.T, lines string) {
		if leavesProject.MatchString(lines) || strings.Contains(lines, `"exit"`) {
			t.Skip()
		}
		log.SetOutput(failingWriter{t})
		in, toForwarder := io.Pipe()
		fromForwarder, out := io.Pipe()
		framing := framingOf(front.greeting.Purpose)
		forwarder := newForwarder(framing, in, out, front.newResumer(), func(wire.Envelope) server { return h.servePipes(&front.greeting) })
		forwarder.wasStopped = func() bool { return true }
		go func() { _ = out.CloseWithError(forwarder.run()) }()
		defer time.AfterFunc(time.Minute, func() { _ = fromForwarder.Close() }).Stop()
		defer func() {
			_ = toForwarder.Close()
			_, _ = io.Copy(io.Discard, fromForwarder)
		}()

		messages := strings.Split(strings.Join(front.opening, "\n")+"\n"+lines+"\n"+requestLine(`"last"`, "ping", "{}"), "\n")
		client := wire.NewStream(framing, fromForwarder, toForwarder)
		go func() {
			for _, message := range messages {
				_ = client.Write([]byte(strings.ReplaceAll(message, "@root", "file://"+root.Root)))
			}
		}()
		awaitResponses(t, client, messages)
	})
}

type failingWriter struct{ t *testing.T }

func (w failingWriter) Write(p []byte) (int, error) {
	w.t.Errorf("logged: %s", p)
	return len(p), nil
}

var plainRequest = regexp.MustCompile(`^\{"jsonrpc":"2.0","id":([1-9]|"last"),"method":"[a-z][\w/]+","params":\{.*\}\}$`)

func awaitResponses(t *testing.T, client *wire.Stream, sent []string) {
	awaited := map[string]bool{}
	for _, message := range sent {
		var members map[string]any
		if match := plainRequest.FindStringSubmatch(message); match != nil && json.Unmarshal([]byte(message), &members) == nil &&
			len(members) == 4 && string(wire.Open([]byte(message)).ID) == match[1] {
			awaited[match[1]] = true
		}
	}
	for len(awaited) > 0 {
		message, err := client.Read()
		if text := string(message); err != nil || !json.Valid(message) || strings.Contains(text, "runtime error") || strings.Contains(text, "shared process ended") {
			t.Fatalf("awaiting %v, got %s, %v", awaited, message, err)
		}
		if envelope := wire.Open(message); envelope.Method == "" {
			delete(awaited, string(envelope.ID))
		}
	}
}

func requestLine(id, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q,"params":%s}`, id, method, params)
}

func notificationLine(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":%q,"params":%s}`, method, params)
}

func FuzzLSP(f *testing.F) {
	const document, span = `"textDocument":{"uri":"@root/a.py"}`, `{"start":{"line":2,"character":24},"end":{"line":2,"character":30}}`
	const item = `{"item":{"name":"A","kind":5,"uri":"@root/a.py","range":` + span + `,"selectionRange":` + span + `,"data":"A"}}`
	seeds := []string{
		`[]`, `{"id":null,"method":7}`, `{"jsonrpc":"2.0","id":3,"result":null}`, `{"jsonrpc":"2.0","id":1.5,"method":"shutdown"}`,
		notificationLine("textDocument/didChange", `{`+document+`,"contentChanges":[{"range":`+span+`,"text":"x\r"},{"text":"("}]}`) + "\n" +
			requestLine("2", "textDocument/hover", `{`+document+`,"position":{"line":4294967295,"character":9}}`),
		notificationLine("textDocument/didClose", `{`+document+`}`) + "\n" + notificationLine("$/cancelRequest", `{"id":1}`),
		notificationLine("workspace/didChangeWorkspaceFolders", `{"event":{"added":[],"removed":[{"uri":"@root","name":""}]}}`),
		notificationLine("workspace/didChangeConfiguration", `{"settings":{"xfile":{"mode":{"python":"companion"}}}}`),
		requestLine("2", "workspace/symbol", `{"query":"A.r"}`),
		requestLine("2", "workspace/executeCommand", `{"command":"xfile.createTask","arguments":["@root/a.py","a.py:2-3","Title"]}`),
		requestLine("2", "workspace/executeCommand", `{"command":"xfile.listTasks","arguments":["@root/a.py",[1]]}`),
		requestLine("2", "xfile/call", `{"uri":"@root/a.py","operation":"query_relationships","arguments":{"depth":2}}`),
		requestLine("2", "textDocument/codeAction", `{`+document+`,"range":`+span+`,"context":{"diagnostics":[]}}`),
	}
	for _, method := range strings.Fields("hover definition references implementation documentSymbol codeLens prepareCallHierarchy prepareTypeHierarchy") {
		seeds = append(seeds, requestLine("2", "textDocument/"+method, `{`+document+`,"position":{"line":2,"character":25},"context":{}}`))
	}
	for _, method := range strings.Fields("callHierarchy/incomingCalls callHierarchy/outgoingCalls typeHierarchy/supertypes typeHierarchy/subtypes") {
		seeds = append(seeds, requestLine("2", method, item))
	}
	fuzzedFront{hello{Purpose: forLSP}, func() resumer { return &lspserver.Resumer{} }, []string{
		requestLine("1", "initialize", `{"rootUri":"@root","capabilities":{}}`),
		notificationLine("textDocument/didOpen", fmt.Sprintf(`{"textDocument":{"uri":"@root/a.py","languageId":"","version":1,"text":%q}}`, fuzzedText)),
	}}.fuzz(f, seeds...)
}

func FuzzMCP(f *testing.F) {
	seeds := []string{
		`[]`, `{"id":null,"method":7}`, `{"jsonrpc":"2.0","id":3,"result":null}`, `{"jsonrpc":"2.0","id":{},"method":"ping"}`,
		notificationLine("notifications/cancelled", `{"requestId":1}`), requestLine("2", "tools/list", `{"cursor":"x"}`),
	}
	for _, call := range []string{
		`"read_with_context","arguments":{"filepath":"a.py::A.run","offset":"2","limit":9,"token_budget":50}`,
		`"query_relationships","arguments":{"symbol":"Base","direction":"both","depth":3}`,
		`"find_symbol","arguments":{"query":"A.r"},"_meta":{"io.modelcontextprotocol/clientInfo":{"name":"n"}}`,
		`"export_graph","arguments":{"format":"dot","filepath":"a.py"}`,
		`"create_task","arguments":{"title":"T","description":"@x","file_references":["a.py:2-3"],"depends_on":"[]","tags":"a b"}`,
		`"update_task","arguments":{"task_id":1,"status":"In Progress","parent_task_id":0}`,
		`"search_tasks","arguments":{"query":"\"T*","limit":1,"offset":0}`,
		`"get_task_context","arguments":{"task_id":1,"token_budget":100}`,
	} {
		seeds = append(seeds, requestLine("2", "tools/call", `{"name":`+call+`}`))
	}
	fuzzedFront{hello{Purpose: forMCP, Tools: cli.Tools{Sets: []string{"code", "tasks"}}}, func() resumer { return &mcpserver.Resumer{} }, []string{
		requestLine("1", "initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"fuzz","version":"1"}}`),
	}}.fuzz(f, seeds...)
}
