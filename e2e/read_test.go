package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"xfile/internal/base/tokens"
)

const contextHeading = "--- Related Context ---\n"

// blockOf returns the related context of a result, heading included, or "".
func blockOf(result string) string {
	if start := strings.Index(result, contextHeading); start >= 0 {
		return result[start:]
	}
	return ""
}

func TestAFileComesWithWhatItUsesAndWhoUsesIt(t *testing.T) {
	s := newChatbot(t)
	a := s.agent()
	s.indexed()
	result := a.read("bot.py")
	contains(t, result, "==== File: bot.py (lines 1-13 of 13) ====\n1\t\"\"\"A chat bot", "\n13\t        print(")
	equal(t, blockOf(result), contextHeading+`retry.py
  4: async def retry_with_backoff(func, max_attempts=3, base_delay=1.0)  # Retry with exponential backoff.
net/client.py
  4: class Client(host: str, timeout: float = 5.0)  # A connection to a chat server.
  8: Client.host: str
  12: async def Client.connect(self) -> None
  15: def Client.send(self, message: Message) -> None  # Queue a message for its channel.
  19: def Client.on_close(self) -> None  # overridden at line 12
net/message.py
  5: class Message(channel: str, text: str, urgent: bool = False)
Used by: main.py, 1 test
`)
}

func TestOnlyTheLinesShownGetContext(t *testing.T) {
	a := newChatbot(t).agent()
	line := a.call("read_with_context", object{"file_path": "bot.py", "offset": "10", "limit": 1, "token_budget": nil})
	contains(t, line, "(lines 10-10 of 13)", "def Client.send(", "class Message(channel: str, text: str, urgent: bool = False)")
	lacks(t, line, "retry_with_backoff")

	for _, spec := range []string{"bot.py::Bot.run", "bot.py::Bot::run", "bot.py::run", "Bot.run"} {
		method := a.read(spec)
		contains(t, method, "(lines 8-10 of 13)", retrySignature)
		lacks(t, method, "on_close")
	}
	contains(t, a.read("bot.py::Message"), "==== File: net/message.py (lines 4-8 of 8)")
}

func TestWithNothingToSayThereIsNoBlock(t *testing.T) {
	a := newSandbox(t, "-- alone.py --\nprint(1)\n-- notes.md --\n# Notes\n-- empty.py --\n").agent()
	equal(t, a.read("alone.py"), "==== File: alone.py (lines 1-1 of 1) ====\n1\tprint(1)\n")
	equal(t, a.read("notes.md"), "==== File: notes.md (lines 1-1 of 1) ====\n1\t# Notes\n")
	equal(t, a.read("empty.py"), "==== File: empty.py (empty) ====\n")
}

func manyHelpers(count int) map[string]string {
	var library, user strings.Builder
	user.WriteString("import library\n")
	for i := range count {
		fmt.Fprintf(&library, "def helper_%d(first: int, second: str = %q) -> list[int]:\n    \"\"\"Does step %d.\"\"\"\n", i, "数据", i)
		fmt.Fprintf(&user, "library.helper_%d(1)\n", i)
	}
	return map[string]string{"library.py": library.String(), "user.py": user.String()}
}

func TestTheBlockFitsEveryBudget(t *testing.T) {
	a := sandboxOf(t, manyHelpers(80)).agent()
	for _, budget := range []int{0, 1, 10, 25, 60, 150, 500, 1200} {
		block := blockOf(a.call("read_with_context", object{"filepath": "user.py", "token_budget": budget}))
		if used := tokens.Count(block); used > budget || budget >= 150 && used < budget*8/10 {
			t.Errorf("a budget of %d gave %d tokens:\n%s", budget, used, block)
		}
	}
	block := blockOf(a.read("user.py"))
	lacks(t, block, "Does step 5.")
	if !regexp.MustCompile(`\nNot shown: (helper_\d+, ){3,8}\+\d+ \(`).MatchString(block) || tokens.Count(block) > 500 {
		t.Errorf("the default block has %d tokens:\n%s", tokens.Count(block), block)
	}
}

func TestALongFileStopsEarlyAndSaysHowToGoOn(t *testing.T) {
	const lines = 4000
	a := sandboxOf(t, map[string]string{"long.py": strings.Repeat("value = compute(first, second) + 12345\n", lines)}).agent()
	seen := 0
	for offset := "1"; offset != ""; {
		page := a.call("read_with_context", object{"filepath": "long.py", "offset": offset})
		if size := tokens.Count(page); size > 15000 {
			t.Fatalf("a page has %d tokens", size)
		}
		seen, offset = seen+strings.Count(page, "\tvalue"), ""
		if next := regexp.MustCompile(`continue with offset=(\d+)`).FindStringSubmatch(page); next != nil {
			offset = next[1]
		}
	}
	equal(t, seen, lines)
}

func TestChangedMeansDifferentFromHead(t *testing.T) {
	s := newChatbot(t)
	lacks(t, s.xfile("read", "bot.py"), "changed") // every file was written a moment ago
	s.write("retry.py", s.read("retry.py")+"# more\n")
	contains(t, s.xfile("read", "bot.py"), "retry.py (changed just now)\n", "net/client.py\n")
}

func TestDynamicPatternsAreToldOutsideTests(t *testing.T) {
	const dispatch = "def run(plugin, name):\n    return getattr(plugin, name)()\n"
	a := sandboxOf(t, map[string]string{"app.py": dispatch, "tests/helper.py": dispatch}).agent()
	contains(t, a.read("app.py"), "Dynamic: line 2 calls through getattr")
	lacks(t, a.read("tests/helper.py"), "Dynamic")
}

func TestAnAgentIsToldOfUnsavedChangesAndSeesTheDisk(t *testing.T) {
	s := newChatbot(t)
	e, a := s.editor(), s.agent()
	e.open("retry.py")
	e.settle()
	lacks(t, a.read("retry.py"), "unsaved")

	e.replace("retry.py", "max_attempts=3", "tries=9")
	contains(t, e.hover("bot.py", "await ^retry"), "tries=9")
	contains(t, s.editor().hover("bot.py", "await ^retry"), "max_attempts=3")
	contains(t, a.read("retry.py"), "someone has unsaved changes", "max_attempts=3")
	contains(t, a.read("bot.py"), retrySignature)

	e.save("retry.py")
	lacks(t, a.read("retry.py"), "unsaved", "max_attempts=3")
}
