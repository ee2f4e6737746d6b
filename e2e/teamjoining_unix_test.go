//go:build unix

package e2e

import (
	"slices"
	"testing"

	"xfile/internal/fixture"
)

func TestAnOpenBoardAndAnEditorFollowAJoin(t *testing.T) {
	s, server := newTeam(t)
	s.colleague(teamURL(server)).xfile("task", "add", "The team's", "--at", "prices.py::total")
	s.xfile("task", "add", "Mine", "--at", "prices.py::total")
	editor, next := s.editor(), s.board().events("")
	editor.open("prices.py")
	eventually(t, true, func() bool { return slices.Contains(editor.lensTitles("prices.py"), "1: #1 todo · Mine") })
	before := next()["tasks"]

	fixture.WriteFile(t, s.home, "config.yml", teamSettings(teamURL(server)))
	for after := before; after == before || after == ""; {
		after = next()["tasks"]
	}
	editor.open("cart.py")
	for editor.next("workspace/codeLens/refresh"); !slices.Contains(editor.lensTitles("prices.py"), "1: #1 todo · The team's"); {
		editor.next("workspace/codeLens/refresh")
	}
}

func TestAttemptsFollowTheirTasksToATeam(t *testing.T) {
	s, server := newTeam(t)
	s.colleague(teamURL(server)).xfile("task", "add", "Unrelated")
	s = s.forAttempts("")
	kim := s.planner()
	renumbered, early, late := s.work(kim, "Round", commits("a.py", "# a")), s.work(kim, "Early", commits("b.py", "# b")), s.work(kim, "Late", commits("c.py", "# c"))
	s.forAttempts(teamSettings(teamURL(server)))

	contains(t, s.xfile("attempt", "merge", early.ID), "could not be made done")
	contains(t, s.run("/bin/sh", "-c", "xfile task export --local | xfile task import").stdout, "1 is #4")
	contains(t, s.xfile("attempt", "show", early.ID), "#2 Early")
	contains(t, s.xfile("attempt", "list"), "#4 Round")
	contains(t, s.xfile("attempt", "show", renumbered.ID), "#4 Round")
	contains(t, s.xfile("attempt", "merge", renumbered.ID), "Task #4 is done.")
	contains(t, s.git("log", "-1", "--format=%s"), "Merge task #4: Round")

	s.xfile("project", "delete", ".", "--yes")
	contains(t, s.xfile("attempt", "merge", late.ID), "Task #3 is done.")
	equal(t, s.titles("--status", "done"), []string{"#2 Early", "#3 Late", "#4 Round"})
}
