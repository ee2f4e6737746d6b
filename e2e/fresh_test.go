package e2e

import (
	"fmt"
	"os"
	"testing"
)

const callerAndCallee = `
-- lib.py --
def work(size=0):
    """Old words."""
-- app.py --
from lib import work, later
work()
later()
`

func TestAWriteIsSeenAtOnce(t *testing.T) {
	s := newSandbox(t, callerAndCallee)
	a, e := s.agent(), s.editor()
	for i := range 200 {
		signature := fmt.Sprintf("def work(size=%d)", 100+i) // always the same length
		s.write("lib.py", signature+": pass\n")
		if i%10 == 0 {
			contains(t, e.hover("app.py", "work()"), signature)
		}
		contains(t, a.read("app.py"), signature)
	}
}

func TestARewriteWithinOneClockTickIsSeen(t *testing.T) {
	s := newSandbox(t, callerAndCallee)
	a := s.agent()
	contains(t, a.read("app.py"), "size=0")
	before, err := os.Stat(s.path("lib.py"))
	must(t, err)
	s.write("lib.py", "def work(size=1):\n    \"\"\"Old words.\"\"\"\n")
	must(t, os.Chtimes(s.path("lib.py"), before.ModTime(), before.ModTime()))
	contains(t, a.read("app.py"), "size=1")
}

func TestEdgesFollowEdits(t *testing.T) {
	s := newSandbox(t, callerAndCallee)
	a, original := s.agent(), s.read("lib.py")
	callers := []string{"import app.py:1", "call app.py:2"}
	equal(t, a.users("lib.py::work"), callers)

	s.write("lib.py", "def work(size=0):\n    \"\"\"New words.\"\"\"\n")
	equal(t, a.users("lib.py::work"), callers)
	contains(t, a.read("app.py"), "# New words.")

	s.write("lib.py", original+"def later(when=1): pass\n")
	equal(t, a.users("lib.py::later"), []string{"import app.py:1", "call app.py:3"})

	s.write("lib.py", original)
	lacks(t, a.read("app.py"), "when=1")
	a.fails("NOT_FOUND", "query_relationships", object{"symbol": "lib.py::later"})

	s.write("new/user.py", "import lib\nlib.work()\n")
	equal(t, a.users("lib.py::work"), append(callers, "call new/user.py:2"))
}

func TestADeletedBaseClassTakesItsMembersWithIt(t *testing.T) {
	s := newChatbot(t)
	a, e := s.agent(), s.editor()
	equal(t, e.definition("bot.py", "self.^send"), []string{"net/client.py:15"})
	s.remove("net/client.py")
	equal(t, e.definition("bot.py", "self.^send"), nil)
	lacks(t, blockOf(a.read("bot.py")), "Client")
	s.git("checkout", "--", ".")
	contains(t, a.read("bot.py"), "def Client.send(")
}

func TestABranchSwitchIsSeen(t *testing.T) {
	s := newSandbox(t, callerAndCallee)
	s.git("switch", "-q", "-c", "package")
	s.remove("lib.py")
	s.write("lib/__init__.py", "from .jobs import work\n")
	s.write("lib/jobs.py", "def work(queue): pass\n")
	s.commit()
	a := s.agent()
	for range 3 {
		contains(t, a.read("app.py"), "lib/jobs.py", "def work(queue)")
		s.git("switch", "-q", "main")
		contains(t, a.read("app.py"), "lib.py", "def work(size=0)")
		s.git("switch", "-q", "package")
	}
}

func TestANestedWorktreeAnswersFromItsOwnFilesAndSharesFacts(t *testing.T) {
	s := newChatbot(t)
	a := s.agent()
	s.indexed()
	nested := s.worktree(".worktrees/fix", "fix")
	nested.write("retry.py", "def retry_with_backoff(func, patience): pass\n")
	contains(t, a.read(".worktrees/fix/bot.py"), "==== File: bot.py", "(func, patience)")
	contains(t, a.read("bot.py"), retrySignature)
	equal(t, a.users("retry_with_backoff"), []string{"import bot.py:4", "call bot.py:9 Bot.run"})
	equal(t, nested.indexed().Parsed, 1)
}
