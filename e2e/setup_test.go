package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

// dig follows names and indexes into decoded JSON.
func dig(value any, steps ...any) any {
	for _, step := range steps {
		if index, ok := step.(int); ok {
			value = value.([]any)[index]
		} else {
			value = value.(object)[step.(string)]
		}
	}
	return value
}

// serverLine returns the command line of an MCP entry, as an editor would expand it.
func (s *sandbox) serverLine(entry any) (line []string) {
	words, isList := dig(entry, "command").([]any)
	if !isList {
		words = append([]any{dig(entry, "command")}, dig(entry, "args").([]any)...)
	}
	for _, word := range words {
		line = append(line, strings.ReplaceAll(word.(string), "${workspaceFolder}", s.root))
	}
	return line
}

func (s *sandbox) config(name string) (config object) {
	s.t.Helper()
	if filepath.Ext(name) == ".toml" {
		must(s.t, toml.Unmarshal([]byte(s.read(name)), &config))
		return config
	}
	return decode[object](s.t, s.read(name))
}

// serve starts a command line far from the project, reads through it, and returns the server's instructions.
func (s *sandbox) serve(line []string) string {
	s.t.Helper()
	server := s.in(s.base).startPeer(line[0], line[1:]...)
	defer server.close()
	server.result("ping", nil)
	greeting := server.result("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "e2e", "version": "1"}})
	contains(s.t, string(server.result("tools/call", object{"name": "read_with_context", "arguments": object{"filepath": "bot.py"}})), retrySignature)
	return decode[struct{ Instructions string }](s.t, greeting).Instructions
}

func TestSetupWritesEntriesThatWork(t *testing.T) {
	for client, want := range map[string]struct {
		file, key, hooksFile string
		handler              []any
		readsAreHooked       bool
	}{
		"claude":   {".mcp.json", "mcpServers", ".claude/settings.json", []any{"PostToolUse", 0, "hooks", 0}, true},
		"codex":    {".codex/config.toml", "mcp_servers", ".codex/hooks.json", []any{"PostToolUse", 0, "hooks", 0}, false},
		"gemini":   {".gemini/settings.json", "mcpServers", ".gemini/settings.json", []any{"AfterTool", 0, "hooks", 0}, true},
		"cursor":   {".cursor/mcp.json", "mcpServers", ".cursor/hooks.json", []any{"postToolUse", 0}, true},
		"vscode":   {".vscode/mcp.json", "servers", ".github/hooks/xfile.json", []any{"PostToolUse", 0}, true},
		"opencode": {file: "opencode.json", key: "mcp"},
	} {
		t.Run(client, func(t *testing.T) {
			s := newChatbot(t).withPatientHook()
			contains(t, s.xfile("setup", client, "--dry-run"), "Would create "+want.file, "xfile-mcp")
			equal(t, s.git("status", "--porcelain"), "")
			contains(t, s.in("net").xfile("setup", client), "Created "+want.file)
			contains(t, s.xfile("setup", client), "already set up")

			instructions := s.serve(s.serverLine(dig(s.config(want.file), want.key, "xfile")))
			equal(t, strings.Contains(instructions, "your own Read"), want.readsAreHooked)
			equal(t, strings.Contains(instructions, "prefer read_with_context"), !want.readsAreHooked)
			if len(instructions) > 2000 {
				t.Errorf("the instructions have %d bytes, and would be cut", len(instructions))
			}
			if want.hooksFile != "" {
				command := dig(dig(s.config(want.hooksFile)["hooks"], want.handler...), "command").(string)
				contains(t, s.runWithInput(encode(t, s.readEvent("bot.py")), requireTool(t, "sh"), "-c", command).stdout, retrySignature)
				stop := cmp.Or(map[string]string{"gemini": "AfterAgent", "cursor": "stop"}[client], "Stop")
				atStop := append([]any{stop}, want.handler[1:]...)
				equal(t, dig(dig(s.config(want.hooksFile)["hooks"], atStop...), "command").(string), command)
			}

			contains(t, s.xfile("setup", client, "--remove"), "Deleted "+want.file)
			equal(t, s.git("clean", "-nd"), "")
			contains(t, s.xfile("setup", client, "--remove"), "has no xfile entries")
		})
	}
}

func TestSetupWorksAloneAndFromAnAwkwardFolder(t *testing.T) {
	s := newChatbot(t).withPatientHook()
	alone := filepath.Join(s.base, `it's $HOME "&" more`, "xfile")
	must(t, os.Mkdir(filepath.Dir(alone), 0o755))
	must(t, os.Link(filepath.Join(commands, "xfile"), alone))
	contains(t, s.withEnv("PATH=").run(alone, "setup", "claude").stdout, "is set up")
	line := s.serverLine(dig(s.config(".mcp.json"), "mcpServers", "xfile"))
	equal(t, line[0], alone)
	s.serve(line)
	command := dig(s.config(".claude/settings.json"), "hooks", "PostToolUse", 0, "hooks", 0, "command").(string)
	contains(t, s.runWithInput(encode(t, s.readEvent("bot.py")), requireTool(t, "sh"), "-c", command).stdout, retrySignature)

	s.xfile("setup", "claude")
	equal(t, s.serverLine(dig(s.config(".mcp.json"), "mcpServers", "xfile")), []string{filepath.Join(commands, "xfile-mcp"), "--root", s.root, "--hooks"})
	lacks(t, s.read(".claude/settings.json"), "more")
}

func TestSetupChangesNothingIfAFileCannotBeEdited(t *testing.T) {
	s := newChatbot(t)
	for content, cause := range map[string]string{
		"{\n  \"hooks\": {,}\n}":           "line 2",
		"[]":                               "not a JSON object",
		`{"hooks": []}`:                    "hooks must be an object",
		`{"hooks": {"PostToolUse": null}}`: "hooks.PostToolUse must be a list",
		"\xff\xfe{\x00}\x00":               "not UTF-8",
		strings.Repeat(" ", 5<<20):         "over 4 MB",
	} {
		s.write(".claude/settings.json", content)
		contains(t, s.xfileFails(1, "setup", "claude"), ".claude/settings.json", cause, "No file was changed")
		equal(t, s.read(".claude/settings.json") == content, true)
		lacks(t, s.git("status", "--porcelain"), ".mcp.json")
	}
	s.write(".codex/config.toml", "model = 'a'\n[broken\n")
	contains(t, s.xfileFails(1, "setup", "codex"), "not valid TOML: line 2")
	s.write(".codex/config.toml", "mcp_servers = { a = { command = 'a' } }\n")
	contains(t, s.xfileFails(1, "setup", "codex"), "inline table")
	s.write(".opencode/plugins/xfile.js", "// Mine.\n")
	contains(t, s.xfileFails(1, "setup", "opencode"), "xfile did not write this file")
	s.symlink(".gemini", filepath.Join(s.base, "user"))
	contains(t, s.xfileFails(1, "setup", "gemini"), "leads out of the project")

	contains(t, s.xfileFails(2, "setup", "emacs"), "claude, codex, gemini, cursor, opencode, vscode")
	contains(t, s.in(filepath.Join(s.base, "user")).xfileFails(1, "setup", "claude"), "--root")
}

func TestSetupKeepsLinksAndPermissions(t *testing.T) {
	s := newChatbot(t)
	s.write("shared.json", "{}")
	must(t, os.Chmod(s.path("shared.json"), 0o600))
	s.symlink(".mcp.json", "shared.json")
	type file struct{ Path, Action string }
	report := xfileJSON[struct{ Files []file }](s, "setup", "Claude")
	equal(t, slices.Contains(report.Files, file{".mcp.json", "update"}), true)
	contains(t, s.read("shared.json"), "xfile-mcp")
	info, err := os.Stat(s.path("shared.json"))
	must(t, err)
	equal(t, info.Mode().Perm(), 0o600)
}

// openCodeSession plays OpenCode's part for its plugin, and prints the prompts that the plugin submits.
const openCodeSession = `
import { writeFileSync } from "node:fs"
import { Xfile } from "./plugin.mjs"
const client = { session: { promptAsync: async (prompt) => console.log(JSON.stringify(prompt)) }, tui: { showToast: async () => {} } }
const hooks = await Xfile({ directory: process.cwd(), client })
const send = (type, properties) => hooks.event({ event: { type, properties } })
await hooks["chat.message"]({ sessionID: "main", agent: "build" })
await send("session.created", { info: { id: "child", parentID: "main" } })
await hooks["chat.message"]({ sessionID: "child" })
for (const parameters of ["address, timeout", "address, timeout, retries"]) {
  writeFileSync("library.py", "def fetch(" + parameters + "): ...\ndef store(value): ...\n")
  await send("session.idle", { sessionID: "child" })
  await send("session.idle", { sessionID: "main" })
  await hooks["chat.message"]({ sessionID: "main", agent: "build" })
}
`

func TestTheOpenCodePluginPromptsTheMainAgentOnce(t *testing.T) {
	s := newWorkshop(t)
	s.mayStartProcess()
	s.xfile("setup", "opencode")
	s.write("../plugin.mjs", s.read(".opencode/plugins/xfile.js"))
	s.write("../session.mjs", openCodeSession)
	result := s.run(requireTool(t, "node"), s.path("../session.mjs"))
	equal(t, result.stderr, "")
	contains(t, result.stdout, `"id":"main"`, `"agent":"build"`, "app.py:2: ")
	equal(t, strings.Count(result.stdout, "\n"), 1)
}
