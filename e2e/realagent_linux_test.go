package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestClaudeCodeUsesWhatSetupWrote(t *testing.T) {
	s := newChatbot(t).withPatientHook()
	s.write("retry.py", s.read("retry.py")+strings.Repeat("# Clients say less about an edit to a long file.\n", 3000))
	s.xfile("setup", "claude")
	readBot := toolUse{"Read", object{"file_path": s.path("bot.py")}}
	readSome := toolUse{"Read", object{"file_path": s.path("bot.py"), "offset": 2, "limit": 11}}
	flags := []string{"--permission-mode", "acceptEdits", "--allowedTools", "mcp__xfile", "--settings", `{"enabledMcpjsonServers": ["xfile"]}`}
	requests := s.claude([]toolUse{
		{"mcp__xfile__read_with_context", object{"filepath": "main.py"}},
		readBot,
		readSome,
		{"Agent", object{"description": "Look", "prompt": "Look at the bot.", "subagent_type": "general-purpose", "run_in_background": false}},
		readBot,
		{}, // the subagent ends
		{"Read", object{"file_path": s.path("retry.py"), "limit": 20}},
		{"Edit", object{"file_path": s.path("retry.py"), "old_string": "max_attempts=3, ", "new_string": ""}},
		{"Write", object{"file_path": s.path("retry.py"), "content": retrySignature + ": ...\n"}},
		{"Write", object{"file_path": s.path("retry.py"), "content": "# Later.\n"}},
	}, append(flags, "-p", "Improve the bot.")...)

	contains(t, requests[0], "mcp__xfile__read_with_context", "Read files with your own Read tool")
	lacks(t, requests[0], "prefer read_with_context to a plain read")
	contains(t, requests[1], "==== File: main.py", "async def Bot.run(self, greeting)")
	lacks(t, requests[1], retrySignature)
	contains(t, requests[2], "xfile, on the lines just read from bot.py", retrySignature)
	equal(t, strings.Count(requests[3], retrySignature), 1)

	contains(t, requests[4], "Look at the bot.")
	lacks(t, requests[4], retrySignature)
	contains(t, requests[5], retrySignature)

	lacks(t, requests[7], "that edit broke")
	contains(t, requests[8], `that edit broke 2 uses:\nbot.py:9: `, `\nretry.py:6: max_attempts`)
	equal(t, strings.Count(requests[9], "that edit broke"), 1)
	contains(t, requests[10], `that edit broke 2 uses:\nbot.py:4: `)

	s.write("retry.py", retrySignature+": ...\n")
	s.claude(nil, append(flags, "--continue", "-p", "/compact")...)
	requests = s.claude([]toolUse{readSome}, append(flags, "--continue", "-p", "Go on.")...)
	lacks(t, requests[0], retrySignature)
	contains(t, requests[1], retrySignature)
}

func TestClaudeCodeIsSentBackOnceForWhatItsShellBroke(t *testing.T) {
	s := newWorkshop(t)
	s.xfile("setup", "claude")
	shell := func(command string) toolUse { return toolUse{"Bash", object{"command": command}} }
	requests := s.claude([]toolUse{
		shell("sed -i 's/(address)/(address, timeout)/' library.py"),
		{}, // it is sent back, and breaks more
		shell("sed -i 's/(value)/(value, key)/' library.py"),
	}, "--allowedTools", "Bash", "-p", "Change the library.")

	lacks(t, requests[1], "broken use")
	contains(t, requests[2], `your edits leave 1 broken use:\napp.py:2: `)
	equal(t, s.read("library.py"), bothAfter)
	saved, _ := filepath.Glob(filepath.Join(s.base, "model*", "[0-9]*"))
	equal(t, len(saved), len(requests)) // the second stop was the last
}
