package e2e

import (
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// awaitLens waits for a lens in retry.py, and asks again only when told to, as editors do.
func (e *editor) awaitLens(title string) {
	e.t.Helper()
	for !strings.Contains(strings.Join(e.lensTitles("retry.py"), "\n"), title) {
		e.next("workspace/codeLens/refresh")
	}
}

func TestCodeToolsWorkWithoutGit(t *testing.T) {
	s := newChatbot(t)
	s.write(".gitignore", "generated.py\n")
	s.write("generated.py", "from retry import retry_with_backoff\n")
	bare := s.withEnv("PATH=" + commands)
	a := bare.agent()
	contains(t, a.read("bot.py"), retrySignature)
	lacks(t, a.read("bot.py"), "changed")
	lacks(t, a.call("query_relationships", object{"symbol": "retry_with_backoff"}), "generated.py")
	contains(t, bare.xfile("task", "add", "Retry", "--at", "retry.py::retry_with_backoff"), "#1")
	contains(t, a.read("retry.py"), `#1 todo "Retry"`)
	contains(t, a.fails("UNAVAILABLE", "check_changes", nil).Error.Message, `"git": executable file not found`)
}

func TestADeletedCheckoutIsMissedAndThenFoundAgain(t *testing.T) {
	s := newChatbot(t)
	a, e := s.agent(), s.editor()
	s.xfile("task", "add", "Outlast it", "--at", "retry.py::retry_with_backoff")
	e.awaitLens("4: used by 1 file")
	cursor, copied := e.at("bot.py", "await ^retry"), filepath.Join(s.base, "copy")
	must(t, os.CopyFS(copied, os.DirFS(s.root)))
	s.remove(".")

	a.fails("NOT_FOUND", "read_with_context", object{"filepath": "bot.py"})
	for tool, arguments := range map[string]object{"find_symbol": {"query": "Bot"}, "export_graph": nil, "check_changes": nil} {
		contains(t, a.fails("NOT_FOUND", tool, arguments).Error.Message, "no longer exists")
	}
	equal(t, e.places("textDocument/definition", cursor), nil)

	s.at(copied).write("late.py", "from retry import retry_with_backoff\n")
	must(t, os.Rename(copied, s.root))
	eventually(t, true, func() bool { return s.indexed().Files > 0 }) // by itself, with no question to prompt it
	e.awaitLens("4: used by 2 files")
	contains(t, a.read("retry.py"), `#1 todo "Outlast it"`)
}

func TestNoDamageToTheCacheChangesAnAnswer(t *testing.T) {
	s := newChatbot(t)
	want, random := s.xfile("export"), rand.New(rand.NewPCG(1, 2))
	cache := filepath.Join(s.home, "cache")
	rewrite := func(change func([]byte) []byte) func(string) error {
		return func(path string) error { return os.WriteFile(path, change([]byte(s.read(path))), 0o600) }
	}
	flip := rewrite(func(content []byte) []byte {
		for i := 0; i < len(content); i += 1 + random.IntN(600) {
			content[i] ^= 1 << random.IntN(8)
		}
		return content
	})
	for _, damage := range []func(path string) error{
		flip, flip, flip, rewrite(func(content []byte) []byte { return content[:len(content)*2/3] }),
		func(path string) error { return os.Rename(t.TempDir(), strings.TrimSuffix(path, ".lock")+"-wal") },
	} {
		files, err := filepath.Glob(filepath.Join(cache, "facts", "*.db"))
		if must(t, err); len(files) == 0 {
			t.Fatal("there is no cache")
		}
		for _, path := range files {
			must(t, damage(path))
		}
		equal(t, s.xfile("export"), want)
	}
	a := s.agent()
	s.indexed()
	s.remove(cache)
	s.write(cache, "a file in place of the folder")
	s.write("late.py", "from retry import retry_with_backoff\n")
	contains(t, a.read("late.py"), retrySignature)
	contains(t, s.withEnv("XFILE_NO_DAEMON=1").xfile("read", "late.py"), retrySignature)
}

func TestAnIdleEditorFindsTheNextProcess(t *testing.T) {
	s := newChatbot(t)
	s.write(".cross_file_context_links.yml", "no_such_key: 1\n")
	e := s.editor()
	e.awaitDiagnostics(".cross_file_context_links.yml", "1: settings")
	s.xfile("stop")
	e.awaitDiagnostics(".cross_file_context_links.yml")
	time.Sleep(time.Second) // longer than it would wait after a crash
	equal(t, s.status().PID, 0)

	s.agent().close()
	e.awaitDiagnostics(".cross_file_context_links.yml", "1: settings")
	killed := s.killShared()
	eventually(t, true, func() bool {
		now := s.status()
		return now.PID != killed && len(now.Clients) == 1
	})
	e.heard("workspace/codeLens/refresh")
	s.xfile("task", "add", "While it was idle", "--at", "retry.py")
	e.next("workspace/codeLens/refresh")
}

func TestAMessagePastTheLimitCostsOnlyItself(t *testing.T) {
	s := newChatbot(t)
	for _, p := range []*peer{s.rawAgent(), s.editor().peer} {
		p.send(strings.Repeat("x", 64<<20+1))
		contains(t, p.nextError().Error.Message, "over the limit of 64 MB")
		for range 200 { // more than may be pending at once
			p.begin("no/such", object{})
		}
		equal(t, p.request("no/such", object{}).code(), -32601)
	}
}

func TestARequestPastTheLimitIsRefusedByItsID(t *testing.T) {
	p := newChatbot(t).rawAgent()
	reply := p.request("tools/call", object{"name": "create_task", "arguments": object{"title": strings.Repeat("x", 64<<20)}})
	contains(t, reply.Error.Message, "over the limit of 64 MB")
}

func TestABufferThatMissedAnEditGetsNoAnswersUntilItIsOpenedAgain(t *testing.T) {
	s := newChatbot(t)
	e := s.editor()
	e.open("retry.py")
	s.indexed()
	cursor, lines := e.at("retry.py", "def ^retry"), span{position{0, 0}, position{20, 0}}
	change := func(at span, text string) {
		e.notify("textDocument/didChange", object{"textDocument": object{"uri": s.uri("retry.py"), "version": 9}, "contentChanges": []object{{"range": at, "text": text}}})
	}
	change(span{}, strings.Repeat(strings.Repeat("#", 4<<20)+"\n", 20))
	change(lines, "") // undone, which would take the whole file out of the text as we had it
	for range 2 {
		e.awaitDiagnostics("retry.py", "1: not_analysed")
		equal(t, string(e.result("textDocument/hover", cursor)), "null")
		equal(t, e.definition("bot.py", "await ^retry"), []string{"retry.py:4"})
		equal(t, len(e.diagnostics("bot.py")), 0)
		s.killShared()
	}
	e.closeFile("retry.py")
	e.open("retry.py")
	contains(t, e.hover("retry.py", "def ^retry"), "retry_with_backoff")
}

func TestAClientThatStopsReadingHoldsUpNobodyElse(t *testing.T) {
	s := newChatbot(t)
	a, e := s.agent(), s.editor()
	for program, flood := range map[string]struct {
		*peer
		request object
	}{
		"xfile-mcp": {&peer{}, object{"method": "tools/call", "params": object{"name": "read_with_context", "arguments": object{"filepath": "bot.py"}}}},
		"xfile-lsp": {e.peer, object{"method": "textDocument/hover", "params": e.at("bot.py", "await ^retry")}},
	} {
		command := s.command(t.Context(), program)
		input, inputErr := command.StdinPipe()
		_, outputErr := command.StdoutPipe()
		must(t, errors.Join(inputErr, outputErr, command.Start()))
		t.Cleanup(func() { _ = command.Wait() })
		_, err := io.WriteString(input, flood.frame(encode(t, object{"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": object{"rootUri": s.uri(".")}})))
		flood.request["jsonrpc"], flood.request["id"] = "2.0", 1
		// Once every buffer on the way is full, the server must stop taking requests.
		for sent := 0; err == nil; sent++ {
			if sent > 100_000 {
				t.Fatalf("%s takes requests without end", program)
			}
			must(t, input.(interface{ SetWriteDeadline(time.Time) error }).SetWriteDeadline(time.Now().Add(500*time.Millisecond)))
			_, err = io.WriteString(input, flood.frame(encode(t, flood.request)))
		}
		equal(t, errors.Is(err, os.ErrDeadlineExceeded), true)
	}
	s.write("late.py", "from retry import retry_with_backoff\n")
	contains(t, a.read("late.py"), retrySignature)
	s.xfile("task", "add", "Unhindered", "--at", "retry.py")
	e.awaitLens("Unhindered")
}
