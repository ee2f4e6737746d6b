package e2e

import (
	"strings"
	"testing"
)

func TestClaudeCodeUsesWhatSetupWrote(t *testing.T) {
	s := newChatbot(t).withPatientHook()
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

	s.claude(nil, append(flags, "--continue", "-p", "/compact")...)
	requests = s.claude([]toolUse{readSome}, append(flags, "--continue", "-p", "Go on.")...)
	lacks(t, requests[0], retrySignature)
	contains(t, requests[1], retrySignature)
}
