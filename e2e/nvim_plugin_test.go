package e2e

import (
	"path/filepath"
	"strconv"
	"testing"

	"xfile/internal/fixture"
)

// pluginPrelude gives scripts what they need to see the screen as a user does.
const pluginPrelude = `
local function text(buffer) return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n") end
local function press(keys) vim.api.nvim_feedkeys(vim.keycode(keys), "x", false) end
local function shell(...)
  local result = vim.system({...}):wait()
  return assert(result.code == 0 and result.stdout, result.stderr)
end

local notices = {}
vim.notify = function(message) table.insert(notices, message) end
local function notice(part)
  return await("a message with " .. part, function() return vim.iter(notices):find(function(m) return m:find(part, 1, true) end) end)
end

local function open(file)
  vim.cmd.edit(file)
  return await("xfile", function() return vim.lsp.get_clients({name = "xfile", bufnr = 0})[1] end)
end

local function drawn(line)
  vim.cmd("redraw!")
  return vim.inspect(vim.api.nvim_buf_get_extmarks(0, -1, {line - 1, 0}, {line - 1, -1}, {details = true}))
end
local function lens(line, title) await("the lens " .. title, function() return drawn(line):find(title, 1, true) end) end

local function page(part)
  return await("a task with " .. part, function() return vim.bo.filetype == "xfile" and text(0):find(part, 1, true) and text(0) end)
end

local function hover()
  vim.lsp.buf.hover()
  local float = await("the hover", function() return vim.b.lsp_floating_preview end)
  local shown = text(vim.api.nvim_win_get_buf(float))
  vim.api.nvim_win_close(float, true)
  vim.b.lsp_floating_preview = nil
  return shown
end

local function offers(client, method, wanted)
  await(method .. " " .. tostring(wanted), function() return (client:supports_method("textDocument/" .. method, 0) or false) == wanted end)
end

-- listed runs a request that fills a list, and returns its places.
local function listed(request)
  local places
  request({on_list = function(list)
    places = vim.tbl_map(function(item) return vim.fs.basename(item.filename) .. ":" .. item.lnum end, list.items)
  end})
  await("a list", function() return places end)
  table.sort(places)
  return table.concat(places, " ")
end

local function health()
  vim.cmd("checkhealth xfile")
  local report = await("the report", function() return text(0):find("Set-up", 1, true) and text(0) end)
  vim.cmd.bwipeout()
  return report
end

-- startPyright attaches it to the current buffer.
local function startPyright()
  local id = vim.lsp.start({name = "pyright", cmd = {"pyright-langserver", "--stdio"}, root_dir = vim.fs.root(0, ".git"),
    settings = {python = {analysis = {autoSearchPaths = true}}}})
  return await("pyright", function() return vim.lsp.get_clients({id = id, bufnr = 0})[1] end)
end
`

// inEachNeovim runs a test on the example project for each supported version. run gives a
// script the plugin on its runtime path, and returns what it says.
func inEachNeovim(t *testing.T, test func(t *testing.T, s *sandbox, run func(script string) string)) {
	t.Parallel()
	plugin := "vim.opt.runtimepath:append(" + strconv.Quote(filepath.Join(fixture.Root(), "editors", "nvim")) + ")\n"
	for _, program := range []string{"nvim", "nvim-0.11"} {
		t.Run(program, func(t *testing.T) {
			s := newChatbot(t)
			test(t, s, func(script string) string { return s.runNvim(program, plugin+pluginPrelude+script) })
		})
	}
}

func TestNeovimFollowsATaskFromItsLensToDone(t *testing.T) {
	inEachNeovim(t, func(t *testing.T, s *sandbox, run func(string) string) {
		said := run(`
			require("xfile").setup()
			open("retry.py")
			lens(4, "used by 1 file")
			vim.fn.append(0, "# An unsaved line.")
			vim.api.nvim_exec_autocmds("TextChanged", {})
			lens(5, "used by 1 file")
			shell("xfile", "task", "add", "Add jitter", "--at", "retry.py::retry_with_backoff")
			lens(5, "#1 todo · Add jitter")

			vim.ui.select = function(items, options, done)
			  done(vim.iter(items):find(function(item) return options.format_item(item):find(vim.g.wanted, 1, true) end))
			end
			vim.g.wanted = "Add jitter"
			vim.fn.cursor(5, 1)
			vim.lsp.codelens.run()
			say(page("#1 Add jitter"))
			vim.ui.input = function(_, done) done("Up to 10% | echo %") end
			press("c")
			page("Up to 10%")
			press("s")
			page("in progress")
			press("f")
			page("Status      done")
			press("q")
			await("the lens to go", function() return not drawn(5):find("Add jitter") end)

			lens(5, "used by 1 file")
			vim.g.wanted = "used by"
			vim.lsp.codelens.run()
			await("the list", function() return vim.bo.buftype == "quickfix" end)
			say(text(0))
		`)
		contains(t, said, "Code        retry.py:5 retry_with_backoff", "bot.py|9 col 15")
		contains(t, s.xfile("task", "show", "1"), "done", "Up to 10% | echo %")
	})
}

func TestNeovimPicksCreatesAndRefusesTasks(t *testing.T) {
	inEachNeovim(t, func(t *testing.T, s *sandbox, run func(string) string) {
		a := s.agent("--root", s.root)
		a.call("create_task", object{"title": "Write the manual", "priority": "low"})
		a.call("create_task", object{"title": "Reconnect", "status": "in_progress", "file_references": []string{"bot.py::Bot.run"}, "description": "One\r\nTwo"})
		a.call("create_task", object{"title": "Release", "depends_on": []int{1}})
		said := run(`
			require("xfile").setup()
			vim.ui.select = function(items, options, done)
			  say(table.concat(vim.tbl_map(options.format_item, items), "; "))
			  done(items[1])
			end
			vim.cmd("Xfile") -- with no file open
			say(page("#2 Reconnect"))
			vim.fn.search("^Code")
			press("<CR>")
			say("at", vim.fn.expand("%:t"), vim.fn.line("."))

			await("xfile", function() return vim.lsp.get_clients({name = "xfile", bufnr = 0})[1] end)
			vim.fn.cursor(13, 1)
			vim.cmd("Xfile create Say why it closed")
			notice("#4 todo")
			vim.cmd("Xfile finish 3")
			say(notice("xfile:"))
			vim.cmd("Xfile fnish")
			say(notice("fnish"))
			say(#vim.lsp.get_clients(), "client;", unpack(vim.fn.getcompletion("Xfile c", "cmdline")))
		`)
		contains(t, said, "#2 in progress · Reconnect; #3 todo · Release; #1 todo · Write the manual", "One\nTwo", "at bot.py 8",
			"#1", "use comment, create, finish, open, start, tasks", "1 client; comment create")
		contains(t, a.call("get_task", object{"task_id": 4}), `"bot.py::Bot.on_close"`, "Say why it closed")
		contains(t, a.call("get_task", object{"task_id": 3}), `"status":"todo"`)
	})
}

func TestNeovimExplainsAWrongSetUp(t *testing.T) {
	inEachNeovim(t, func(t *testing.T, _ *sandbox, run func(string) string) {
		said := run(`
			say(health())
			for _, options in ipairs({{mdoe = "full"}, {mode = "half"}, {mode = {rust = "full"}}, {cmd = "xfile-lsp"}}) do
			  say(select(2, pcall(require("xfile").setup, options)))
			end
			require("xfile").setup({cmd = {"xfile-absent"}})
			say(health())
			vim.cmd("Xfile")
			say(notice("xfile-absent did not"))
			vim.cmd("help xfile-companion")
			say(vim.fn.getline("."))
		`)
		contains(t, said, "setup() has not run", `no option "mdoe"`, `no mode "half"`, `the language "rust"`, "cmd: expected table",
			"xfile-absent was not found", "did not start; see :checkhealth xfile", "*xfile-companion*")
	})
}

func TestBesidePyrightNothingShowsTwice(t *testing.T) {
	requireTool(t, "pyright-langserver")
	inEachNeovim(t, func(t *testing.T, s *sandbox, run func(string) string) {
		s.write("tool.go", "package tool\n")
		said := run(`
			local navigation = {"definition", "references", "implementation", "documentSymbol", "prepareCallHierarchy", "prepareTypeHierarchy"}
			local function navigates(client, wanted)
			  for _, method in ipairs(navigation) do offers(client, method, wanted) end
			end
			local function survey(label)
			  vim.fn.cursor(8, 15)
			  local shown = await("the users", function() local shown = hover(); return shown:find("Used by") and shown end)
			  local function count(pattern) return select(2, shown:gsub(pattern, "")) end
			  say(label, "signatures:", count("def [%w.]*run%("), "related:", count("def retry_with_backoff"))
			  say(label, "symbols:", listed(vim.lsp.buf.document_symbol))
			  vim.fn.cursor(9, 15)
			  say(label, "definitions:", listed(vim.lsp.buf.definition))
			  say(label, "references:", listed(function(options) vim.lsp.buf.references(nil, options) end))
			end

			require("xfile").setup()
			local xfile = open("bot.py")
			navigates(xfile, true)
			survey("alone")
			vim.lsp.buf.incoming_calls()
			await("the callers", function() return vim.bo.buftype == "quickfix" end)
			say("callers:", text(0))
			vim.cmd.cclose()

			local pyright = startPyright()
			navigates(xfile, false)
			await("pyright's index", function() return #vim.split(listed(function(o) vim.lsp.buf.references(nil, o) end), " ") >= 3 end)
			survey("beside")
			lens(8, "used by 2 files")
			say(health())

			local function errors(label, want)
			  await(label, function()
			    local found = vim.tbl_map(function(d)
			      return ("%s:%d %s"):format(vim.fs.basename(vim.api.nvim_buf_get_name(d.bufnr)), d.lnum + 1, d.source)
			    end, vim.diagnostic.get(nil, {severity = vim.diagnostic.severity.ERROR}))
			    table.sort(found)
			    return table.concat(found, ", ") == want
			  end)
			end
			vim.fn.setline(8, "    async def run(self, greeting, channel):")
			errors("xfile's errors in closed files", "main.py:6 xfile, test_bot.py:8 xfile")
			open("main.py")
			startPyright()
			errors("pyright's error in place of xfile's", "main.py:6 Pyright, test_bot.py:8 xfile")
			navigates(open("tool.go"), true)

			open("bot.py")
			pyright:stop(true)
			navigates(xfile, true)
			errors("xfile's error in the open file", "main.py:6 xfile, test_bot.py:8 xfile")
			survey("again")
		`)
		for _, when := range []string{"alone", "beside", "again"} {
			contains(t, said, when+" signatures: 1 related: 1\n", when+" definitions: retry.py:4\n", when+" references: bot.py:4 bot.py:9 retry.py:4\n")
		}
		// The second on line 8 is pyright's, for the parameter.
		contains(t, said, "alone symbols: bot.py:12 bot.py:7 bot.py:8\n", "beside symbols: bot.py:12 bot.py:7 bot.py:8 bot.py:8\n",
			"callers: bot.py|9", "python: companion to pyright", "go: full")
	})
}
