package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

const retrySignature = "async def retry_with_backoff(func, max_attempts=3, base_delay=1.0)"

func TestAnEditorAndTwoAgentsShareOneProcess(t *testing.T) {
	s := newChatbot(t)
	contains(t, s.xfile("status", "--json"), `"pid":null`, `"clients":[]`)
	e, first, second := s.in(s.base).editor(), s.agent(), s.in("net").agent()
	contains(t, first.read("bot.py"), retrySignature)
	contains(t, second.read("bot.py"), retrySignature)
	equal(t, e.definition("bot.py", "self.^send"), []string{"net/client.py:15"})
	equal(t, s.status().protocols(), []string{"lsp", "mcp", "mcp"})
	equal(t, len(s.status().Checkouts), 1)
	contains(t, s.xfile("status"), "serves 1 editor and 2 agents")

	first.close()
	e.close()
	eventually(t, []string{"mcp"}, func() []string { return s.status().protocols() })
}

func TestAnAgentOutlivesTheProcess(t *testing.T) {
	s := newChatbot(t)
	a, old := s.agent(), s.rawAgent() // one for each way to shake hands
	for range 2 {
		killed := s.killShared()
		contains(t, a.read("bot.py"), retrySignature)
		contains(t, string(old.result("tools/call", object{"name": "find_symbol", "arguments": object{"query": "Bot"}})), "bot.py::Bot")
		if now := s.status(); now.PID == 0 || now.PID == killed || len(now.Clients) != 2 {
			t.Fatalf("after killing %d: %+v", killed, now)
		}
	}
}

func TestAnEditorKeepsItsBuffersWhenTheProcessDies(t *testing.T) {
	s := newChatbot(t)
	e := s.editor()
	e.open("retry.py")
	e.replace("retry.py", "import asyncio\n", "import asyncio\n\n\n")
	e.settle()
	killed := s.killShared()
	e.replace("retry.py", "base_delay=1.0", "base_delay=2.5")
	equal(t, e.definition("bot.py", "await ^retry"), []string{"retry.py:6"})
	contains(t, e.hover("bot.py", "await ^retry"), "base_delay=2.5")
	if now := s.status(); now.PID == 0 || now.PID == killed {
		t.Errorf("after killing %d: %+v", killed, now)
	}
}

func TestStopEndsTheProcessAndClientsStartAnother(t *testing.T) {
	s := newChatbot(t)
	contains(t, s.xfile("stop"), "No shared process")
	a := s.agent()
	equal(t, s.xfile("stop"), "Stopped.\n")
	equal(t, s.status().PID, 0)
	contains(t, a.read("bot.py"), retrySignature)
	equal(t, s.status().protocols(), []string{"mcp"})
}

func TestClientsThatStartTogetherShareOneProcess(t *testing.T) {
	s := newChatbot(t)
	var peers []*peer
	for range 4 {
		peers = append(peers, s.startPeer("xfile-mcp"))
	}
	for _, p := range peers {
		p.result("ping", nil)
	}
	equal(t, s.status().protocols(), []string{"mcp", "mcp", "mcp", "mcp"})
}

func TestNoDaemonServesInProcess(t *testing.T) {
	s := newChatbot(t)
	alone := s.withEnv("XFILE_NO_DAEMON=1")
	contains(t, alone.agent().read("bot.py"), retrySignature)
	equal(t, alone.editor().definition("bot.py", "await ^retry"), []string{"retry.py:4"})
	equal(t, s.status().PID, 0)

	// The process of other clients can still be seen and stopped.
	contains(t, s.agent().read("bot.py"), retrySignature)
	equal(t, alone.status().protocols(), []string{"mcp"})
	alone.xfile("stop")
	equal(t, s.status().PID, 0)
}

func TestEachHomeHasItsOwnProcessHoweverLongItsPath(t *testing.T) {
	s := newChatbot(t)
	deep := s.withHome(filepath.Join(strings.Repeat("long", 40), strings.Repeat("深", 40)))
	contains(t, deep.withEnv("TMPDIR="+s.base).agent().read("bot.py"), retrySignature)
	equal(t, deep.status().protocols(), []string{"mcp"})
	equal(t, s.status().PID, 0)
}

func TestTheCommandLineUsesTheProcessButNeverStartsIt(t *testing.T) {
	s := newChatbot(t)
	alone := s.xfile("deps", "bot.py")
	equal(t, s.status().PID, 0)
	s.rawAgent()
	equal(t, s.xfile("deps", "bot.py"), alone)
	contains(t, s.xfileFails(1, "read", "boat.py"), "Did you mean bot.py?")
	equal(t, s.git("status", "--porcelain", "--ignored"), "")
}

func TestAKilledClientIsForgotten(t *testing.T) {
	s := newChatbot(t)
	for _, p := range []*peer{s.rawAgent(), s.editor().peer} {
		must(t, p.command.Process.Kill())
		p.exitCode()
	}
	// With no client left, the process ends after its idle time, which package daemon tests.
	eventually(t, nil, func() []string { return s.status().protocols() })
}
