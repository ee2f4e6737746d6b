package e2e

import (
	"slices"
	"strings"
	"testing"
)

func TestNeovimKeepsATaskLensOnItsFunction(t *testing.T) {
	s := newChatbot(t)
	said := s.nvim(`
		local agent = vim.system({"xfile-mcp", "--root", "."}, {stdin = true, stdout = function(_, data) Heard = (Heard or "") .. (data or "") end})
		local function ask(id, method, params)
		  agent:write(vim.json.encode({jsonrpc = "2.0", id = id, method = method, params = params}) .. "\n")
		  await(method, function() return Heard and Heard:find('"id":' .. id .. ',"result"', 1, true) end)
		end
		ask(1, "initialize", {protocolVersion = "2025-06-18", capabilities = vim.empty_dict(), clientInfo = {name = "e2e", version = "1"}})

		-- under returns the line of code that shows a lens. Neovim 0.12 redraws it when the server says so.
		local function under(lens)
		  if not vim.lsp.codelens.enable then vim.lsp.codelens.refresh() end
		  vim.cmd.redraw()
		  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, {details = true})) do
		    if vim.inspect(mark[4]):find(lens, 1, true) then return vim.fn.getline(mark[2] + 1) end
		  end
		end
		local function show(file)
		  edit(file)
		  if vim.lsp.codelens.enable then vim.lsp.codelens.enable(true) end
		end
		local function expect(lens, code)
		  await(lens .. " on " .. code, function() return (under(lens) or ""):find(code, 1, true) end)
		  say(vim.fn.expand("%:t"), under(lens))
		end
		local task = "#1 todo · Cap the delay"

		show("retry.py")
		await("the index", function() return under("used by") end)
		local start = vim.uv.hrtime()
		ask(2, "tools/call", {name = "create_task", arguments = {title = "Cap the delay", file_references = {"retry.py::retry_with_backoff"}}})
		expect(task, "def retry_with_backoff")
		say("the lens came after", math.floor((vim.uv.hrtime() - start) / 1e6), "ms")

		vim.cmd("%s/retry_with_backoff/persist/")
		vim.api.nvim_buf_set_lines(0, 3, 3, true, {"def other():", "    pass", "", ""})
		expect(task, "def persist")
		vim.cmd.write()

		local moved = vim.api.nvim_buf_get_lines(0, 7, -1, true)
		vim.api.nvim_buf_set_lines(0, 7, -1, true, {})
		vim.cmd.write()
		vim.fn.writefile(vim.list_extend({"import asyncio", "LIMIT = 3", ""}, moved), "net/again.py")
		await("the lens to leave", function() return not under(task) end)
		show("net/again.py")
		expect(task, "def persist")

		ask(3, "tools/call", {name = "update_task", arguments = {task_id = 1, status = "done"}})
		await("the lens to go", function() return not under(task) end)
		agent:write(nil)
		agent:wait()
	`)
	t.Log(said)
	contains(t, said, "retry.py async def retry_with_backoff(", "retry.py async def persist(", "again.py async def persist(")
}

// taskLenses returns lensTitles without those about users.
func (e *editor) taskLenses(name string) []string {
	e.t.Helper()
	return slices.DeleteFunc(e.lensTitles(name), func(title string) bool { return strings.Contains(title, "used by") })
}

// actions returns the code actions at a text, each in the shape of a lens so that it can be clicked.
func (e *editor) actions(name, text string, context object) (titles []string, byTitle map[string]lens) {
	e.t.Helper()
	params := e.at(name, text)
	context["diagnostics"], byTitle = []object{}, map[string]lens{}
	params["range"], params["context"] = object{"start": params["position"], "end": params["position"]}, context
	for _, action := range decode[[]lens](e.t, e.result("textDocument/codeAction", params)) {
		titles, byTitle[action.Command.Title] = append(titles, action.Command.Title), action
	}
	return titles, byTitle
}

// act chooses a code action, and returns the message that follows.
func (e *editor) act(name, text, title string) string {
	e.t.Helper()
	titles, byTitle := e.actions(name, text, object{})
	if !slices.Contains(titles, title) {
		e.t.Fatalf("%q is not among %q", title, titles)
	}
	e.click(byTitle[title])
	return decode[struct{ Message string }](e.t, e.next("window/showMessage").Params).Message
}

func TestCodeActionsTakeATaskThroughItsLife(t *testing.T) {
	s := newChatbot(t)
	e := s.withEnv("XFILE_USER=kim").editor()
	e.open("bot.py")
	equal(t, e.act("bot.py", "self.send", "Create a task on Bot.run"), "Created #1 Work on Bot.run")
	equal(t, e.taskLenses("bot.py"), []string{"8: #1 todo · Work on Bot.run"})
	equal(t, s.shownTask(1).CreatedBy, "kim")
	e.act("bot.py", "Goodbye", "Link to Bot.on_close #1: Work on Bot.run")
	e.act("bot.py", "self.send", "Start #1: Work on Bot.run")
	equal(t, e.taskLenses("bot.py"), []string{"8: #1 in progress · Work on Bot.run", "12: #1 in progress · Work on Bot.run"})
	contains(t, e.hover("main.py", `.^run("Hello`), "#1 in progress · Work on Bot.run")
	contains(t, e.act("bot.py", "self.send", "Open #1: Work on Bot.run"), "bot.py:12 Bot.on_close")

	e.replace("bot.py", "    def on_close(self) -> None:\n        print(\"Goodbye from\", self.host)\n", "    def stop(self): pass\n")
	equal(t, e.taskLenses("bot.py")[0], "1: #1 in progress · Work on Bot.run (lost link to Bot.on_close)")
	equal(t, s.shownTask(1).Links[1].State, "ok")
	e.act("bot.py", "stop", "Relink to Bot.stop #1: Work on Bot.run")
	equal(t, s.shownTask(1).References, []string{"bot.py::Bot.run", "bot.py::Bot.stop"})
	e.act("bot.py", "self.send", "Finish #1: Work on Bot.run")
	equal(t, e.taskLenses("bot.py"), nil)
}

func TestATodoCommentBecomesATask(t *testing.T) {
	s := newSandbox(t, `
-- a.py --
def f():
    pass  # TODO(kim): handle errors
# FIXME split this
def g(): return "no TODO here"
-- a.go --
package a

// TODO: close the file
func Open() {}
-- a.ts --
export function h() {
  /* TODO - debounce */
}
-- notes.md --
Plans
<!-- TODO: add a diagram -->
`)
	e := s.editor()
	automatic := object{"triggerKind": 2}
	for i, c := range [][3]string{{"a.py", "handle errors", "ok a.py:1 f"}, {"a.py", "split this", "ok a.py:4 g"},
		{"a.go", "close the file", "ok a.go:4 Open"}, {"a.ts", "debounce", "ok a.ts:1 h"}, {"notes.md", "add a diagram", "ok notes.md:2"}} {
		e.open(c[0])
		titles, _ := e.actions(c[0], c[1], automatic)
		equal(t, titles, []string{"Create a task from this TODO: " + c[1]})
		e.act(c[0], c[1], titles[0])
		created := s.shownTask(i + 1)
		equal(t, []string{created.Title, created.Links[0].String()}, c[1:])
	}
	titles, _ := e.actions("a.py", "no TODO", automatic)
	equal(t, titles, nil)
}

func TestLensesHearOfAWriteByAnyProcess(t *testing.T) {
	s := newChatbot(t)
	e := s.editor()
	alone := s.withEnv("XFILE_NO_DAEMON=1")
	s.indexed()
	for range 6 {
		e.heard("workspace/codeLens/refresh")
		alone.xfile("task", "add", "Cap", "--at", "retry.py:6")
		e.next("workspace/codeLens/refresh")
	}
	alone.xfile("task", "start", "5")
	alone.xfile("task", "add", "Document", "--at", "retry.py")
	equal(t, e.taskLenses("retry.py"), []string{"1: #7 todo · Document", "4: #5 in progress · Cap", "4: #1 todo · Cap", "4: #2 todo · Cap", "4: 3 more tasks"})
	equal(t, decode[[]string](t, e.click(e.lenses("retry.py")[4])), []string{"#3 todo · Cap", "#4 todo · Cap", "#6 todo · Cap"})
	equal(t, s.editor(withOptions(object{"features": object{"tasks": false}})).taskLenses("retry.py"), nil)
}

func TestTaskCommandsOpenAPageAndRefuseBadArguments(t *testing.T) {
	s := newChatbot(t)
	s.xfile("task", "add", "First", "--description", "The details.")
	s.xfile("task", "add", "Second", "--depends-on", "1")
	e := s.editor(object{"capabilities": object{"window": object{"showDocument": object{"support": true}}}})
	run := func(command string, arguments ...any) *message {
		return e.request("workspace/executeCommand", object{"command": "xfile." + command, "arguments": arguments})
	}
	file := s.uri("bot.py")
	for range 2 {
		run("openTask", file, 1)
		page := s.nameOf(decode[struct{ URI string }](t, e.next("window/showDocument").Params).URI)
		contains(t, s.read(page), "#1 First", "The details.", "Needed by   #2 Second")
	}
	contains(t, run("startTask", file, 2).Error.Message, "before #1 is done")
	contains(t, run("finishTask", file, 9).Error.Message, "there is no task #9")
	contains(t, run("createTask", file, "bot.py").Error.Message, "title is required")
	contains(t, run("linkTask", file, 1).Error.Message, "no link")
	equal(t, []int{run("startTask").code(), run("startTask", 1).code(), run("unknown", file).code()}, []int{-32602, -32602, -32602})
}
