package e2e

import (
	"strings"
	"testing"

	"xfile/internal/base/tokens"
)

const settingsFile = ".cross_file_context_links.yml"

func TestSettingsApplyAtOnce(t *testing.T) {
	s := newChatbot(t)
	s.write("plugins.py", "from net import *\nexec('pass')\n")
	a := s.agent()
	contains(t, a.read("plugins.py"), "Dynamic: line 2")
	lacks(t, a.read("plugins.py"), "Dynamic: line 1")

	s.write(settingsFile, "context_token_limit: 60\n")
	if block := blockOf(a.read("bot.py")); block == "" || tokens.Count(block) > 60 {
		t.Errorf("with a limit of 60: %s", block)
	}
	s.write(settingsFile, "enable_context_injection: false\n")
	equal(t, blockOf(a.read("bot.py")), "")
	s.write(settingsFile, "warn_on_wildcards: true\nsuppress_exec_eval_warnings: true\n")
	contains(t, a.read("plugins.py"), "Dynamic: line 1")
	lacks(t, a.read("plugins.py"), "Dynamic: line 2")
	s.write(settingsFile, "suppress_warnings: [plug*.py]\n")
	lacks(t, a.read("plugins.py"), "Dynamic")

	s.write(settingsFile, "ignore_patterns: [tests/]\n")
	equal(t, a.users("Bot.run"), []string{"call main.py:6"})
	s.remove(settingsFile)
	s.write(".cross_file_context_links_ignore.yml", "- main.py\n")
	equal(t, a.users("Bot.run"), []string{"call tests/test_bot.py:8 test_the_bot_greets"})
}

func TestSourceRootsAddToThoseFound(t *testing.T) {
	s := newSandbox(t, "-- third/party/kit.py --\ndef work(): pass\n-- app.py --\nfrom kit import work\n")
	a := s.agent()
	equal(t, blockOf(a.read("app.py")), "")
	s.write(settingsFile, "source_roots: [third/party]\n")
	contains(t, a.read("app.py"), "third/party/kit.py\n  1: def work()")
}

func TestAMistakeInTheSettingsCostsOneWarning(t *testing.T) {
	s := newChatbot(t)
	a, e := s.agent(), s.editor()
	s.write(settingsFile, "\ufeff# ours\r\ncontext_token_limit: lots\r\nsource_root: x\r\n")
	first := a.read("bot.py")
	contains(t, first, settingsFile+":2: context_token_limit must be a whole number", settingsFile+":3: unknown key", retrySignature)
	lacks(t, a.read("bot.py"), settingsFile)
	e.awaitDiagnostics(settingsFile, "2: settings", "3: settings")
	s.write(settingsFile, "")
	e.awaitDiagnostics(settingsFile)
}

func TestEveryStoreGivesTheSameGraph(t *testing.T) {
	s := newChatbot(t)
	want := s.xfile("export")
	for format, parsedAgain := range map[string]int{"sqlite": 0, "json": 0, "memory": 7} {
		s.write(settingsFile, "storage_format: "+strings.ToUpper(format))
		equal(t, s.xfile("export"), want)
		equal(t, xfileJSON[struct{ Parsed int }](s, "index").Parsed, parsedAgain)
	}
}
