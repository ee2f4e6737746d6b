package e2e

import (
	"fmt"
	"strings"
	"testing"
)

type link struct {
	Type, Path, Symbol string
	Line, Depth        int
	Test               bool
}

type relationships struct {
	Uses, Mentions []link
	UsedBy         []link `json:"used_by"`
	Cycles         [][]string
	Notes          []string
}

func describe(links []link) (lines []string) {
	for _, l := range links {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s:%d %s", l.Type, l.Path, l.Line, l.Symbol)))
	}
	return lines
}

func (a *agent) users(symbol string) []string {
	a.t.Helper()
	return describe(callJSON[relationships](a, "query_relationships", object{"symbol": symbol, "direction": "used_by"}).UsedBy)
}

func TestRelationshipsGoBothWays(t *testing.T) {
	a := newChatbot(t).agent()
	run := callJSON[relationships](a, "query_relationships", object{"filepath": "bot.py", "symbol": "Bot.run"})
	equal(t, describe(run.Uses), []string{"reference net/client.py:12 Client.connect", "call net/client.py:15 Client.send",
		"call net/message.py:5 Message", "call retry.py:4 retry_with_backoff"})
	equal(t, run.UsedBy, []link{{Type: "call", Path: "main.py", Line: 6},
		{Type: "call", Path: "tests/test_bot.py", Symbol: "test_the_bot_greets", Line: 8, Test: true}})
	equal(t, a.users("Client.on_close"), []string{"override bot.py:12 Bot.on_close"})

	far := callJSON[relationships](a, "query_relationships", object{"symbol": "retry_with_backoff", "direction": "callers", "depth": 2})
	equal(t, far.UsedBy[2], link{Type: "call", Path: "main.py", Line: 6, Depth: 2})
}

func TestCyclesAndMentionsAreReported(t *testing.T) {
	a := newSandbox(t, `
-- app/__init__.py --
-- app/a.py --
from app import b
def f(): pass
-- app/b.py --
from app import a
-- config.py --
HANDLER = "app.a.f"
OTHER = "f"
`).agent()
	equal(t, callJSON[relationships](a, "query_relationships", object{"filepath": "app/a.py"}).Cycles, [][]string{{"app/a.py", "app/b.py"}})
	f := callJSON[relationships](a, "query_relationships", object{"symbol": "app/a.py::f"})
	equal(t, describe(f.Mentions), []string{"mention config.py:1"})
	equal(t, f.UsedBy, nil)
}

func TestALongListOfRelationshipsComesInPages(t *testing.T) {
	const count = 900
	a := sandboxOf(t, manyHelpers(count)).agent()
	seen := 0
	for pages := 1; ; pages++ {
		page := callJSON[relationships](a, "query_relationships", object{"filepath": "user.py", "direction": "uses", "offset": seen})
		if seen += len(page.Uses); len(page.Notes) == 0 {
			equal(t, []any{seen, pages > 1}, []any{count + 1, true}) // and the import
			return
		}
		contains(t, page.Notes[0], fmt.Sprintf("continue with offset=%d", seen))
	}
}

func TestFindRanksDeclarations(t *testing.T) {
	type symbol struct {
		Symbol, Signature string
		Line              int
		EndLine           int `json:"end_line"`
	}
	a := newChatbot(t).agent()
	find := func(query string) []symbol {
		return callJSON[struct{ Symbols []symbol }](a, "find_symbol", object{"query": query}).Symbols
	}
	for _, query := range []string{"retry_with_backoff", "RETRY", "backoff retry"} {
		equal(t, find(query), []symbol{{"retry.py::retry_with_backoff", retrySignature, 4, 11}})
	}
	equal(t, find("Client.on_close")[0].Symbol, "net/client.py::Client.on_close")
	equal(t, find("bot")[0].Symbol, "bot.py::Bot")
	equal(t, find("nothing_like_it"), nil)
}

func TestTheExportIsTheSameEverywhere(t *testing.T) {
	s := newChatbot(t)
	printed := s.xfile("export")
	a := s.agent()
	equal(t, a.call("export_graph", nil), printed)
	graph := decode[struct {
		Version       int
		Files         []any
		Relationships []object
	}](t, printed)
	equal(t, []int{graph.Version, len(graph.Files)}, []int{1, 7})
	contains(t, encode(t, graph.Relationships), encode(t, object{"source_file": "bot.py", "line_number": 9, "relationship_type": "call",
		"target_file": "retry.py", "target_line": 4, "target_symbol": "retry_with_backoff"}))

	around := a.call("export_graph", object{"format": "DOT", "filepath": "retry.py"})
	contains(t, around, "digraph", `n0 [label="bot.py"]`, "n0 -> n1")
	lacks(t, around, "main.py")
	contains(t, s.xfile("export", "--format", "mermaid"), "graph LR", "retry.py")
}

func TestALargeExportGoesToTheCache(t *testing.T) {
	s := sandboxOf(t, manyHelpers(900))
	path := callJSON[struct{ Path string }](s.agent(), "export_graph", nil).Path
	contains(t, path, s.home)
	equal(t, s.read(path), s.xfile("export"))
}

func TestTheCommandsPrintForPeople(t *testing.T) {
	s := newChatbot(t)
	contains(t, s.xfile("index"), "Indexed 7 files in ", "(7 parsed)")
	contains(t, s.xfile("index"), "(0 parsed, 7 cached)")
	equal(t, s.in("net").xfile("find", "send"), "net/client.py:15-17  def Client.send(self, message: Message) -> None\n")
	contains(t, s.in("net").xfile("read", "client.py", "--offset", "15", "--limit", "1"), "net/client.py (lines 15-15 of 20)", "class Message")
	contains(t, s.xfile("deps", "retry.py"), "Used by\n", "bot.py:9", "in Bot.run")
	lacks(t, s.xfile("read", "bot.py"), "\x1b")
	contains(t, s.xfile("completion", "bash"), "__start_xfile")
	for _, program := range []string{"xfile", "xfile-lsp", "xfile-mcp"} {
		contains(t, s.run(program, "--help").stdout, "Usage:")
		equal(t, strings.TrimPrefix(s.run(program, "--version").stdout, program), strings.TrimPrefix(s.xfile("--version"), "xfile"))
	}
}
