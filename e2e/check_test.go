package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"xfile/internal/fixture"
)

type brokenUse struct{ At, Reason string }

type unseen struct {
	Kind, Name, Message string
	Places              []string
}

type checked struct {
	Breaks   []brokenUse
	UsedHere []brokenUse `json:"used_here"`
	Changed  []struct {
		Symbol, Change, Was          string
		Callers, Overrides, Mentions []string
	}
	Unseen     []unseen
	Tests      []string
	MoreTests  int `json:"more_tests"`
	BreakCount int `json:"break_count"`
	Tasks      []struct{ ID int }
	Notes      []string
}

func (s *sandbox) replace(name, old, replacement string) {
	s.t.Helper()
	if !strings.Contains(s.read(name), old) {
		s.t.Fatalf("%s has no %q", name, old)
	}
	s.write(name, strings.Replace(s.read(name), old, replacement, 1))
}

var breakMark = regexp.MustCompile(`(?:#|//) (broken: .*|used here|unseen: \w+)`)

// Each case is a project, and a file "edits" with lines of `path: old => new`. With neither
// text, the file is deleted. A file that ends in .new is added without that ending. Comments mark
// the lines that are then broken, only in doubt, or unseen. The first line stands for a whole file.
func TestBreakingEdits(t *testing.T) {
	t.Parallel()
	cases, err := filepath.Glob("testdata/breaks/*.txtar")
	must(t, err)
	for _, path := range cases {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := os.ReadFile(path)
			must(t, err)
			files := fixture.Parse(string(archive)).Files
			edits, added := files["edits"], map[string]string{}
			delete(files, "edits")
			for name, content := range files {
				if path, isNew := strings.CutSuffix(name, ".new"); isNew {
					added[path] = content
					delete(files, name)
				}
			}
			s := sandboxOf(t, files)
			for name, content := range added {
				s.write(name, content)
				files[name] = content
			}
			for edit := range strings.Lines(edits) {
				name, change, _ := strings.Cut(strings.TrimSpace(edit), ": ")
				if old, replacement, found := strings.Cut(change, " => "); found {
					s.replace(name, old, replacement)
				} else {
					s.remove(name)
					delete(files, name)
				}
			}
			want, got := map[string]string{}, map[string]string{}
			for name := range files {
				for i, line := range strings.Split(s.read(name), "\n") {
					if mark := breakMark.FindStringSubmatch(line); mark != nil {
						want[fmt.Sprintf("%s:%d", name, i+1)] = mark[1]
					}
				}
			}
			result := callJSON[checked](s.withEnv("XFILE_NO_DAEMON=1").agent(), "check_changes", nil)
			for _, entry := range result.Unseen {
				for _, place := range entry.Places {
					if !strings.Contains(place, ":") {
						place += ":1"
					}
					got[place] = "unseen: " + entry.Kind
				}
			}
			for _, use := range result.UsedHere {
				got[use.At] = "used here"
			}
			for _, use := range result.Breaks {
				got[use.At] = "broken: " + use.Reason
			}
			equal(t, got, want)
		})
	}
}

func TestCheckTellsWhatChangedAndWhatToRun(t *testing.T) {
	s := newChatbot(t)
	s.write("config.py", `RETRY = "retry.retry_with_backoff"`+"\n")
	s.commit()
	a := s.agent("--root", s.root)
	a.call("create_task", object{"title": "Cap it", "file_references": []string{"retry.py::retry_with_backoff"}})
	a.call("create_task", object{"title": "Elsewhere", "file_references": []string{"net/client.py::Client.connect"}})
	equal(t, s.xfile("check"), "0 declarations changed since HEAD: 0 broken, 0 probably broken, 0 unseen. All clear.\n")

	s.replace("retry.py", "max_attempts=3", "tries=3")
	s.replace("net/client.py", "def on_close(self) -> None:\n        pass", "def on_close(self) -> None:\n        print()")
	result := callJSON[checked](a, "check_changes", nil)
	equal(t, result.Breaks, []brokenUse{{"bot.py:9", "retry_with_backoff has no parameter max_attempts"},
		{"retry.py:6", "max_attempts is not declared; the nearest is attempt"}})
	equal(t, fmt.Sprint(result.Changed), "[{retry.py::retry_with_backoff signature changed "+retrySignature+" [bot.py:9] [] [config.py:1]} "+
		"{net/client.py::Client.on_close body changed  [] [bot.py:12] []}]")
	equal(t, result.Tests, []string{"python -m pytest tests/test_bot.py::test_the_bot_greets"})
	equal(t, result.Tasks, []struct{ ID int }{{1}})
	equal(t, result.Notes, nil)

	printed := s.run("xfile", "check")
	equal(t, []any{printed.code, printed.stderr}, []any{1, ""})
	contains(t, printed.stdout, "\nbot.py:9: retry_with_backoff has no parameter max_attempts\n", "pytest tests/", "#1 Cap it")

	s.git("checkout", "--", ".")
	s.replace("retry.py", "def retry_with_backoff", "def retry")
	s.replace("net/client.py", "on_close", "on_end")
	result = callJSON[checked](a, "check_changes", nil)
	equal(t, fmt.Sprint(result.Changed), "[{net/client.py::Client.on_end renamed net/client.py::Client.on_close [] [bot.py:12] []} "+
		"{retry.py::retry renamed retry.py::retry_with_backoff [] [] [config.py:1]}]")
	equal(t, result.Unseen, []unseen{{"mention", "retry_with_backoff", "text that mentions retry_with_backoff", []string{"config.py:1"}}})
	contains(t, fmt.Sprint(result.UsedHere), "{bot.py:12 Bot.on_close overrides nothing: Client.on_close was renamed to Client.on_end}")
}

func TestCheckComparesWithWhereABranchParted(t *testing.T) {
	s := newChatbot(t)
	s.git("branch", "feature")
	s.write("later.py", "def only_on_main(): pass\n")
	s.commit()
	s.git("switch", "-q", "feature")
	s.replace("net/client.py", "message: Message)", "message: Message, now)")
	s.commit()
	a := s.agent()
	equal(t, callJSON[checked](a, "check_changes", nil).BreakCount, 0)
	for _, base := range []string{"main", "HEAD~1"} {
		result := callJSON[checked](a, "check_changes", object{"base": base})
		equal(t, []int{result.BreakCount, len(result.Changed)}, []int{1, 1})
	}
	for _, base := range []string{"mian", "--output=x", "HEAD:bot.py", "^main"} {
		a.fails("NOT_FOUND", "check_changes", object{"base": base})
	}
	equal(t, s.git("status", "--porcelain"), "")
}

func TestLineEndsAreNoChange(t *testing.T) {
	s := newChatbot(t)
	s.write("retry.py", "\ufeff"+strings.ReplaceAll(s.read("retry.py"), "\n", "\r\n"))
	equal(t, xfileJSON[checked](s, "check").Changed, nil)
}

func TestCheckNeedsGitButNoCommit(t *testing.T) {
	s := newSandbox(t, "-- a.py --\ndef f(x): pass\nf()\n")
	s.remove(".git")
	contains(t, s.xfileFails(1, "check"), "not a git checkout")
	s.git("init", "-q")
	contains(t, s.run("xfile", "check").stdout, "a.py:2: f lacks its argument x")
}

func TestManyBreaksStayWithinAResult(t *testing.T) {
	const count = 1500
	files := manyHelpers(count)
	for i := range 12 {
		files[fmt.Sprintf("test_%d.py", i)] = "import library\ndef test_it():\n    library.helper_0(1)\n"
	}
	s := sandboxOf(t, files)
	s.write("library.py", strings.ReplaceAll(files["library.py"], "first: int", "first: int, extra"))
	result := callJSON[checked](s.agent(), "check_changes", nil)
	equal(t, []int{result.BreakCount, len(result.Tests), result.MoreTests}, []int{count + 12, 10, 2})
	contains(t, result.Notes[0], fmt.Sprintf("Showing %d of %d breaks", len(result.Breaks), count+12))
}

func TestAnEditorSeesABreakBeforeSavingAndUntilItIsFixed(t *testing.T) {
	s := newChatbot(t)
	e := s.editor()
	e.open("retry.py")
	e.replace("retry.py", "(func, ", "(func, clock, ")
	e.awaitDiagnostics("bot.py", "9: broken_use")
	e.awaitDiagnostics("retry.py", "4: breaking_change")
	equal(t, e.diagnostics("bot.py"), []diagnostic{{span{position{8, 14}, position{8, 32}}, 1, "broken_use", "retry_with_backoff lacks its argument clock"}})
	equal(t, e.diagnostics("retry.py")[0].Message, "This change to retry_with_backoff breaks 1 use: bot.py:9")
	equal(t, xfileJSON[checked](s, "check").BreakCount, 0)

	e.save("retry.py")
	e.closeFile("retry.py")
	e.open("bot.py")
	e.replace("bot.py", "\nclass", "\n\nclass")
	e.awaitDiagnostics("bot.py", "10: broken_use")
	e.replace("bot.py", "self.connect,", "self.connect, None,")
	e.awaitDiagnostics("bot.py")
	e.awaitDiagnostics("retry.py")
}

func TestACompanionReportsBreaksOnlyInFilesThatAreNotOpen(t *testing.T) {
	s := newChatbot(t)
	s.remove(".git") // the text when it was opened then stands in for HEAD
	e := s.editor(withOptions(object{"mode": "companion"}))
	e.open("main.py")
	e.open("bot.py")
	e.replace("bot.py", "async def run(self, greeting):\n        await", "async def start(self, greeting):\n        await")
	e.awaitDiagnostics("tests/test_bot.py", "8: broken_use")
	e.awaitDiagnostics("bot.py", "8: breaking_change")
	equal(t, e.diagnostics("main.py"), nil)
	contains(t, e.diagnostics("bot.py")[0].Message, "Renaming Bot.run breaks 2 uses")
}
