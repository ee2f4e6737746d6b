//go:build unix

package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// crash runs a subcommand that is killed at the first git command whose folder and
// arguments match a shell pattern: before that runs, or just after.
func (s *sandbox) crash(when, pattern string, arguments ...string) {
	s.t.Helper()
	git, err := exec.LookPath("git")
	must(s.t, err)
	script := fmt.Sprintf("case \"$(pwd -P) $*\" in %s) [ %s = before ] || '%s' \"$@\"; kill -9 $PPID; exit 1;; esac\nexec '%[3]s' \"$@\"\n", pattern, when, git)
	s.withProgram("git", script).withEnv("XFILE_NO_DAEMON=1").xfileFails(-1, arguments...)
}

func (s *sandbox) taskStatus() string {
	s.t.Helper()
	return xfileJSON[struct{ Items []struct{ Status string } }](s, "task", "list", "--all").Items[0].Status
}

func TestACrashDuringAStartIsUndone(t *testing.T) {
	for name, point := range map[string][2]string{
		"before the worktree": {"before", `*"worktree add"*`},
		"after the worktree":  {"after", `*"worktree add"*`},
		"during the briefing": {"before", `*/worktrees/*excludesFile*`},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, shop).forAttempts("")
			s.xfile("task", "add", "Limit", "--at", "prices.py::total")
			s.crash(point[0], point[1], "attempt", "start", "1", "--executor", "script")
			s.agent() // the shared process recovers as it starts
			eventuallyContains(t, "No attempts yet", func() string { return s.xfile("attempt", "list") })
			equal(t, s.taskStatus(), "todo")
			equal(t, strings.Fields(s.git("branch", "--format=%(refname:short)")), []string{"main"})
			equal(t, strings.Count(s.git("worktree", "list", "--porcelain"), "worktree "), 1)
			left, _ := filepath.Glob(filepath.Join(s.home, "worktrees", "*"))
			equal(t, left, nil)
		})
	}
}

func TestACrashDuringAMergeIsFinishedOrLeftForTheNext(t *testing.T) {
	for name, point := range map[string]struct {
		when, pattern string
		merged        bool
	}{
		"before the target moves": {"before", `*"merge --ff-only"*`, false},
		"after the target moves":  {"after", `*"merge --ff-only"*`, true},
		"before the task is done": {"before", `*"--left-right"*`, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, shop).forAttempts("")
			done := s.work(s.withEnv("XFILE_NO_DAEMON=1").planner(), "Limit", commits("prices.py", "LIMIT = 9"))
			s.write("other.txt", "The target has moved.\n")
			s.commit()
			s.crash(point.when, point.pattern, "attempt", "merge", done.ID)
			equal(t, strings.Contains(s.read("prices.py"), "LIMIT"), point.merged)
			if s.agent(); !point.merged {
				s.xfile("attempt", "show", done.ID)
				equal(t, s.taskStatus(), "in_progress")
				s.xfile("attempt", "merge", done.ID)
			}
			eventually(t, "done", s.taskStatus)
			equal(t, strings.Count(s.git("log", "--format=%s"), "Merge task #1"), 1)
			equal(t, s.git("status", "--porcelain"), "")
		})
	}
}
