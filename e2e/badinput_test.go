package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBadPathsGetClearErrors(t *testing.T) {
	s := newChatbot(t)
	secret := filepath.Join(s.base, "secret.py")
	must(t, os.WriteFile(secret, []byte("KEY = 1\n"), 0o600))
	s.symlink("leak.py", secret)
	s.write("logo.png", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")
	s.write(".env.local", "KEY=1\n")
	s.symlink("harmless.txt", ".env.local")
	s.write(".gitignore", "*.key\ngenerated.py\n")
	s.write("deploy.key", "KEY\n")
	s.write("generated.py", "from retry import retry_with_backoff\n")
	a := s.agent()
	for _, bad := range []struct{ path, code, says string }{
		{"net/clint.py", "NOT_FOUND", "Did you mean net/client.py?"},
		{"bot.py::Bot.rum", "NOT_FOUND", "Did you mean bot.py::Bot.run?"},
		{"on_close", "INVALID_ARGUMENT", "ambiguous"},
		{"net", "INVALID_ARGUMENT", "is a folder"},
		{"logo.png", "INVALID_ARGUMENT", "binary"},
		{"a\x00b", "INVALID_ARGUMENT", "NUL"},
		{"../secret.py", "OUTSIDE_WORKSPACE", "is outside"},
		{secret, "OUTSIDE_WORKSPACE", "is outside"},
		{"leak.py", "OUTSIDE_WORKSPACE", "is outside"},
		{".git/config", "OUTSIDE_WORKSPACE", "secrets"},
		{".env.local", "OUTSIDE_WORKSPACE", "secrets"},
		{"harmless.txt", "OUTSIDE_WORKSPACE", "secrets"},
		{"deploy.key", "OUTSIDE_WORKSPACE", "ignored"},
	} {
		for _, tool := range []string{"read_with_context", "query_relationships"} {
			if bad.path != "logo.png" || tool == "read_with_context" {
				fault := a.fails(bad.code, tool, object{"filepath": bad.path})
				contains(t, fault.Error.Message+" "+fault.Suggestion, bad.says)
			}
		}
	}
	contains(t, a.read("generated.py"), retrySignature)
}

func TestAnImportCannotLeaveTheCheckout(t *testing.T) {
	s := newSandbox(t, "-- app.py --\nfrom leak import hidden\nhidden()\n")
	must(t, os.WriteFile(filepath.Join(s.base, "secret.py"), []byte("def hidden(key='hunter2'): pass\n"), 0o600))
	s.symlink("leak.py", "../secret.py")
	lacks(t, s.xfile("read", "app.py"), "hunter2")
}

func TestBadArgumentsNameTheirField(t *testing.T) {
	a := newChatbot(t).agent()
	for field, arguments := range map[string]object{
		"filepath":     {},
		"offest":       {"filepath": "bot.py", "offest": 3},
		"offset":       {"filepath": "bot.py", "offset": 99},
		"limit":        {"filepath": "bot.py", "limit": "many"},
		"token_budget": {"filepath": "bot.py", "token_budget": 2.5},
	} {
		equal(t, a.fails("INVALID_ARGUMENT", "read_with_context", arguments).Error.Details["field"], any(field))
	}
	contains(t, a.fails("INVALID_ARGUMENT", "read_with_context", object{"offest": 3}).Suggestion, `"offset"`)
	fault := a.fails("INVALID_ARGUMENT", "export_graph", object{"format": "svg"})
	equal(t, fault.Error.Details["allowed"], any([]any{"json", "dot", "mermaid"}))
}

func TestTheHomeFolderIsNeverAnImpliedRoot(t *testing.T) {
	s := newChatbot(t)
	home := s.in(filepath.Join(s.base, "user"))
	contains(t, home.agent().fails("WORKSPACE_REQUIRED", "find_symbol", object{"query": "Bot"}).Suggestion, "--root")
	contains(t, home.agent("--root", s.root).read("bot.py"), retrySignature)
}

func TestEachRootIsServed(t *testing.T) {
	s := newChatbot(t)
	other := s.otherProject("other", "-- tool.py --\ndef sharpen(): pass\n")
	s.agent().fails("OUTSIDE_WORKSPACE", "read_with_context", object{"filepath": other.path("tool.py")})
	both := s.agent("--root", s.root, "--root", other.root)
	contains(t, both.read("tool.py"), "def sharpen")
	contains(t, both.call("find_symbol", object{"query": "sharpen"}), other.path("tool.py")+"::sharpen")
}

func TestMalformedMessagesLeaveTheConnectionAlive(t *testing.T) {
	s := newChatbot(t)
	agent, editor := s.rawAgent(), s.editor()
	for _, p := range []*peer{agent, editor.peer} {
		for body, code := range map[string]int{`{"id": 1, "meth`: -32700, `[1, 2]`: -32600, `42`: -32600} {
			p.send(body)
			equal(t, p.nextError().code(), code)
		}
		equal(t, p.request("no/such", object{}).code(), -32601)
	}
	equal(t, editor.request("textDocument/hover", object{"position": "here"}).code(), -32602)
	editor.notify("textDocument/didChange", object{"textDocument": 7})
	contains(t, string(editor.next("window/logMessage").Params), "didChange was ignored")

	contains(t, string(agent.result("tools/call", object{"name": "find_symbol", "arguments": []int{1}})), "must be a JSON object")
	contains(t, string(agent.result("tools/call", object{"name": "find_symbol", "arguments": object{"query": "Bot"}})), "bot.py::Bot")
	equal(t, editor.definition("bot.py", "await ^retry"), []string{"retry.py:4"})
}

func TestFilesPastALimitAreReadButNotAnalysed(t *testing.T) {
	const use = "from retry import retry_with_backoff\n"
	s := newChatbot(t)
	s.write("huge.py", use+strings.Repeat("# padding\n", 220_000))
	s.write("deep.py", use+"x = "+strings.Repeat("[", 5000)+strings.Repeat("]", 5000)+"\n")
	s.write("broken.py", use+"def f(:\n    pass\nretry_with_backoff(f)\n")
	a := s.agent()
	huge := a.call("read_with_context", object{"filepath": "huge.py", "limit": 2})
	contains(t, huge, "(lines 1-2 of 220001)", "not analysed, because it is over the limit of 2 MB")
	contains(t, a.read("deep.py"), "1\t"+use, "not analysed, because", "2000")
	contains(t, a.read("broken.py"), "syntax error near line 2", retrySignature)
	contains(t, s.xfile("index"), "huge.py was not analysed", "deep.py was not analysed", "broken.py has syntax errors")
}

func TestExitCodesTellUsageFromFailure(t *testing.T) {
	s := newChatbot(t)
	for _, usage := range [][]string{{"read"}, {"reed"}, {"read", "bot.py", "--limit", "x"}, {"export", "--format", "svg"}, {"status", "--bad"}} {
		contains(t, s.xfileFails(2, usage...), "--help")
	}
	contains(t, s.xfileFails(1, "index", "nowhere"), "does not exist")
	contains(t, s.run("xfile", "deps", "nowhere.py", "--json").stdout, `"code":"NOT_FOUND"`)
	sets := s.run("xfile-mcp", "--tools", "cod")
	equal(t, []any{sets.code, sets.stdout}, []any{2, ""})
	contains(t, sets.stderr, "choose from code")
}
