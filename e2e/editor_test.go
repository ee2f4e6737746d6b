package e2e

import (
	"strings"
	"testing"
)

func TestAHoverShowsRelatedSignaturesAndUsers(t *testing.T) {
	s := newChatbot(t)
	e := s.editor()
	hover := eventuallyContains(t, "Used by", func() string { return e.hover("main.py", `.^run("Hello`) })
	contains(t, hover, "```python\nasync def Bot.run(self, greeting)\n```", "`bot.py:8`",
		"**Related**", retrySignature+"  # retry.py:4", "**Used by** `main.py, 1 test`")
	contains(t, e.hover("bot.py", "from ^net"), "**Used here**", "class Message(channel: str")
	equal(t, e.hover("bot.py", "print"), "")
}

func TestDocsStayTextInAHover(t *testing.T) {
	e := newSandbox(t, "-- a.py --\ndef f():\n    \"\"\"```\n    [run](command:evil) ![](x.png)\"\"\"\n").editor()
	contains(t, e.hover("a.py", "f()"), "````text\n```\n[run](command:evil) ![](x.png)\n````")
}

func TestReferencesCrossFilesAndSkipNamesakes(t *testing.T) {
	s := newChatbot(t)
	s.write("other.py", "def retry_with_backoff(): pass\nretry_with_backoff()\n")
	e := s.editor()
	references := func(name, text string, declaration bool) []string {
		params := e.at(name, text)
		params["context"] = object{"includeDeclaration": declaration}
		return e.places("textDocument/references", params)
	}
	equal(t, references("retry.py", "retry_with_backoff", true), []string{"retry.py:4", "bot.py:4", "bot.py:9"})
	equal(t, references("retry.py", "func,", false), []string{"retry.py:8", "retry.py:11"})
	e.openWith("draft.py", "import retry\nretry.retry_with_backoff(print)\n")
	equal(t, references("bot.py", "await ^retry", false), []string{"bot.py:4", "bot.py:9", "draft.py:2"})
}

func TestSymbolsOfAFileAndOfTheWorkspace(t *testing.T) {
	type symbol struct {
		Name     string
		Children []symbol
	}
	e := newChatbot(t).editor()
	equal(t, decode[[]symbol](t, e.result("textDocument/documentSymbol", e.document("bot.py"))),
		[]symbol{{"Bot", []symbol{{Name: "run"}, {Name: "on_close"}}}})
	found := decode[[]struct{ Location location }](t, e.result("workspace/symbol", object{"query": "backoff"}))
	equal(t, e.place(found[0].Location), "retry.py:4")
}

func TestLensesFollowTheDiskAndListUsers(t *testing.T) {
	s := newChatbot(t)
	e := s.editor()
	titles := func() []string { return e.lensTitles("retry.py") }
	eventually(t, []string{"1: file used by 1 file", "4: used by 1 file"}, titles)
	e.next("workspace/codeLens/refresh")

	s.write("jobs/nightly.py", "from retry import retry_with_backoff\n")
	eventually(t, []string{"1: file used by 2 files", "4: used by 2 files"}, titles)
	e.next("workspace/codeLens/refresh")
	e.click(e.lenses("retry.py")[1])
	contains(t, string(e.next("window/showMessage").Params), "is used by bot.py:9, jobs/nightly.py:1.")
}

func TestHintsComeAndGo(t *testing.T) {
	s := newSandbox(t, "-- a.py --\nimport b\neval(b.code)\n-- b.py --\nimport a\n")
	e := s.editor()
	e.open("a.py")
	e.open("b.py")
	e.awaitDiagnostics("a.py", "2: exec_eval", "1: circular_import")
	equal(t, e.diagnostics("a.py")[1].Message, "Is part of an import cycle: a.py → b.py → a.py")
	equal(t, e.diagnostics("a.py")[1].Severity, 4)
	equal(t, e.diagnostics("b.py"), nil)

	e.replace("a.py", "eval", "print")
	e.awaitDiagnostics("a.py", "1: circular_import")
	e.closeFile("a.py")
	e.awaitDiagnostics("a.py")
}

func TestInitializeIsAnsweredBeforeIndexingIsReported(t *testing.T) {
	e := newChatbot(t).editor()
	e.next("window/workDoneProgress/create")
	contains(t, string(e.next("$/progress").Params), `"kind":"begin"`)
	e.take("the end of indexing", func(m *message) bool { return strings.Contains(string(m.Params), `"kind":"end"`) })
	e.mu.Lock()
	defer e.mu.Unlock()
	equal(t, string(e.received[0].ID)+e.received[0].Method, "1")
}

func TestFoldersComeAndGo(t *testing.T) {
	s := newChatbot(t)
	other := s.otherProject("other", "-- lib.py --\ndef f(): pass\n-- app.py --\nfrom lib import f\n")
	e, folder := s.editor(), []object{{"uri": other.uri("."), "name": "other"}}
	equal(t, e.definition("../other/app.py", "import ^f"), nil)
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": folder, "removed": []object{}}})
	equal(t, e.definition("../other/app.py", "import ^f"), []string{"../other/lib.py:1"})
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{}, "removed": folder}})
	equal(t, e.definition("../other/app.py", "import ^f"), nil)
}

func TestACompanionGivesOnlyWhatAnotherServerLacks(t *testing.T) {
	s := newChatbot(t)
	for _, mode := range []any{"companion", object{"python": "companion"}} {
		e := s.editor(withOptions(object{"mode": mode}))
		equal(t, e.definition("bot.py", "await ^retry"), nil)
		hover := e.hover("main.py", `.^run("Hello`)
		contains(t, hover, retrySignature)
		lacks(t, hover, "async def Bot.run")
	}
	e := s.editor(withOptions(object{"features": object{"codeLens": false}}))
	equal(t, e.capabilities["codeLensProvider"], nil)
}

func TestTheLifeOfAConnection(t *testing.T) {
	s := newChatbot(t)
	equal(t, s.startPeer("xfile-lsp").request("textDocument/hover", object{}).code(), -32002)
	orderly, abrupt := s.editor(), s.editor()
	orderly.result("shutdown", nil)
	equal(t, orderly.request("textDocument/hover", orderly.at("bot.py", "Bot")).code(), -32600)
	orderly.notify("exit", nil)
	abrupt.notify("exit", nil)
	equal(t, []int{orderly.exitCode(), abrupt.exitCode()}, []int{0, 1})
}
