//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

// shows checks the outcome that the list and the attempt itself give.
func (s *sandbox) shows(a attempt, outcome string) {
	s.t.Helper()
	for _, said := range []string{s.xfile("attempt", "list"), s.xfile("attempt", "show", a.ID)} {
		contains(s.t, said, outcome)
		equal(s.t, strings.Contains(said, "merged"), strings.Contains(outcome, "merged"))
	}
}

func TestAMergeThatGitHasUndoneCanBeMadeAgain(t *testing.T) {
	const moveTarget = "echo other > other.txt; git add -A; git commit -qm Other"
	for name, c := range map[string]struct {
		before, undo       string
		cleaned, oldRecord bool
	}{
		"a reset":                    {undo: "git reset -q --hard before"},
		"a reset after the clean-up": {before: moveTarget, undo: "git reset -q --hard before; " + commits("a.txt", "a"), cleaned: true},
		"a revert":                   {before: moveTarget, undo: "git revert -m1 HEAD; " + commits("prices.py", "# the end")},
		"a revert of a fast-forward": {undo: "git revert before..HEAD", cleaned: true},
		"a revert in an old record":  {before: moveTarget, undo: "git revert -m1 HEAD", oldRecord: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, shop).forAttempts("")
			a := s.planner()
			done := s.work(a, "Limit", commits("limits.py", "LIMIT = 9")+"; "+commits("cart.py", "# capped"))
			s.shell(c.before + "\ngit tag before")
			s.xfile("attempt", "merge", done.ID)
			contains(t, s.refuses("merge", done.ID), "nothing to merge")
			if c.cleaned {
				contains(t, s.xfile("attempt", "clean", done.ID), "removed")
			}
			if c.oldRecord {
				s.overwrite(s.recordOf(done), regexp.MustCompile(`"base_commit": "\w+",`).ReplaceAllString(s.read(s.recordOf(done)), ""))
			}
			s.shell(c.undo)
			s.shows(done, "merge undone")
			contains(t, s.xfile("attempt", "show", done.ID), "2 files")
			a.update(done.TaskID, object{"status": "todo"})

			contains(t, s.xfile("attempt", "merge", done.ID), "Task #1 is done")
			contains(t, s.read("limits.py")+s.read("cart.py"), "LIMIT = 9", "# capped")
			s.shows(done, "merged")
			contains(t, s.refuses("merge", done.ID), "nothing to merge")
		})
	}
}

func TestLaterWorkOnTheTargetIsToldFromARevert(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	done := s.work(s.planner(), "Limit", commits("prices.py", "LIMIT = 9"))
	s.shell("git tag start; " + commits("other.txt", "a"))
	s.xfile("attempt", "merge", done.ID)
	s.git("tag", "merged")
	for _, script := range []string{
		"echo 'LIMIT = 10' > prices.py; git commit -qam Raise",
		"git revert -m1 HEAD; git revert HEAD",
		"git reset -q --soft start; git commit -qm Squashed",
		"git rebase -q --force-rebase merged^1; echo 'LIMIT = 10' > prices.py; git commit -qam Raise",
	} {
		s.shell(script)
		s.shows(done, "merged")
		s.git("reset", "-q", "--hard", "merged")
	}
	s.shell("git revert -m1 HEAD; " + commits("prices.py", "LIMIT = 1"))
	s.shows(done, "merge undone")
	contains(t, s.refuses("merge", done.ID), "conflicts with main", "revert the revert")
}

func TestEditsAfterAMergeAreNotShownAsMerged(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	done := s.work(s.planner(), "Limit", commits("limits.py", "LIMIT = 9"))
	s.xfile("attempt", "merge", done.ID)
	inside := s.at(done.Path)
	inside.write("second.txt", "second\n")
	s.shows(done, "new edits to merge")
	inside.commit()
	s.shows(done, "new edits to merge")
	contains(t, s.xfile("attempt", "list", "--json"), "new_edits", "earlier_merge")
	contains(t, s.xfile("attempt", "clean", done.ID), "kept")
	s.xfile("attempt", "merge", done.ID)
	s.shows(done, "merged")

	// Git itself would now bring only the third part.
	s.shell("git revert HEAD~2..HEAD")
	inside.write("third.txt", "third\n")
	s.xfile("attempt", "merge", done.ID, "-m", "Third")
	equal(t, s.read("limits.py")+s.read("second.txt")+s.read("third.txt"), "LIMIT = 9\nsecond\nthird\n")
}

func TestEditsAfterAPullRequestAreNotShownAsMerged(t *testing.T) {
	for name, isHeadKnown := range map[string]bool{"its head is the attempt's": true, "someone added to it": false} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, shop).forAttempts("").withForge()
			github := newStandIn(t)
			s.git("remote", "set-url", "origin", github.URL+"/dev/shop.git")
			s = s.withEnv("GH_HOST=" + github.Listener.Addr().String())
			a := s.planner()
			done := s.work(a, "Limit", commits("limits.py", "LIMIT = 9"))
			head := strings.Repeat("1", 40)
			if isHeadKnown {
				head = strings.TrimSpace(s.git("rev-parse", done.Branch))
			}
			answer := func(state string) {
				pull := fmt.Sprintf(`{"number":7,%s,"head":{"sha":%q}}`, state, head)
				github.answer(replies(http.StatusOK, pull))
			}
			answer(`"state":"open"`)
			s.xfile("attempt", "pr", done.ID)
			inside := s.at(done.Path)
			inside.remove("limits.py") // which leaves it no different from the target
			answer(`"state":"closed","merged":true`)
			contains(t, s.xfile("attempt", "refresh", done.ID), "the task stays open")
			s.shows(done, "new edits to merge")
			s.xfile("attempt", "push", done.ID, "-m", "Late")
			s.shows(done, "new edits to merge")
			equal(t, a.task(done.TaskID).Status, "in_review")

			inside.git("reset", "-q", "--hard", "HEAD~")
			s.xfile("attempt", "show", done.ID)
			s.shows(done, "PR 7 merged")
			equal(t, a.task(done.TaskID).Status, "done")
		})
	}
}
