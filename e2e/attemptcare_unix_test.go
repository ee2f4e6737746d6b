//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestDeletingATaskStopsItsAgent(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	a := s.planner()
	running := func(title string) attempt {
		started := a.await(s.begin(a, title, "echo work > new.txt; echo ready; sleep 600"), "running")
		eventuallyContains(t, "ready", func() string { return s.xfile("attempt", "logs", started.ID) })
		return started
	}
	hasStopped := func(started attempt) {
		t.Helper()
		equal(t, isAlive(started.Runs[0].PID), false)
		equal(t, s.read(started.Path+"/new.txt"), "work\n")
	}
	parent, child, onBoard, imported, last := running("Parent"), running("Child"), running("Board"), running("Imported"), running("Last")
	a.update(child.TaskID, object{"parent_task_id": parent.TaskID})

	contains(t, s.xfile("task", "delete", fmt.Sprint(parent.TaskID)), "Stopped attempt "+parent.ID[:8], "Stopped attempt "+child.ID[:8])
	hasStopped(parent)
	hasStopped(child)
	contains(t, s.xfile("attempt", "list"), "task deleted")
	contains(t, s.refuses("follow-up", child.ID, "Go on"), "is deleted")

	contains(t, s.board().expect(http.StatusOK, fmt.Sprint("DELETE /api/tasks/", onBoard.TaskID), ""), onBoard.ID)
	hasStopped(onBoard)

	elsewhere := s.withHome("elsewhere").withEnv("XFILE_NO_DAEMON=1")
	equal(t, elsewhere.runWithInput(s.xfile("task", "export"), "xfile", "task", "import", "-").code, 0)
	elsewhere.xfile("task", "delete", fmt.Sprint(imported.TaskID))
	contains(t, s.runWithInput(elsewhere.xfile("task", "export"), "xfile", "task", "import", "-").stdout, imported.ID+" was stopped")
	hasStopped(imported)

	equal(t, isAlive(last.Runs[0].PID), true)
	s.xfile("project", "delete", s.root, "--yes")
	hasStopped(last)
}

func TestAMovedRepositoryGetsItsAttemptsBack(t *testing.T) {
	for name, base := range map[string]string{"worktrees outside it": "../worktrees", "worktrees inside it": ".git/attempts"} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, shop).forAttempts("").withEnv("XFILE_NO_DAEMON=1")
			s = s.withEnv("WORKTREE_BASE_PATH=" + s.path(base))
			a := s.planner()
			dirty, cleaned := s.work(a, "Dirty", commits("a.txt", "a")+"; echo b > b.txt"), s.work(a, "Cleaned", "true")
			s.xfile("attempt", "clean", cleaned.ID)
			moved := s.at(s.path("../moved"))
			must(t, os.Rename(s.root, moved.root))
			t.Cleanup(func() { _ = os.Rename(moved.root, s.root) }) // for the sandbox's own clean-up
			contains(t, moved.xfileFails(1, "attempt", "merge", dirty.ID), "xfile project relink "+s.root)

			moved.xfile("project", "relink", s.root)
			shown := xfileJSON[attempt](moved, "attempt", "show", dirty.ID)
			equal(t, shown.Warnings, nil)
			contains(t, moved.at(shown.Path).xfile("task", "list"), "Dirty")
			contains(t, moved.xfile("attempt", "merge", dirty.ID, "-m", "B"), "Task #1 is done")
			equal(t, moved.read("a.txt")+moved.read("b.txt"), "a\nb\n")
			moved.xfile("attempt", "follow-up", cleaned.ID, "Again")
			moved.xfile("attempt", "logs", "-f", cleaned.ID)
			contains(t, moved.xfile("attempt", "show", cleaned.ID), "finished")
		})
	}
}

func TestAFreshCloneDoesNotTakeOverAttempts(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("").withEnv("XFILE_NO_DAEMON=1")
	done := s.work(s.planner(), "Limit", commits("a.txt", "a"))
	clone := s.at(s.path("../clone"))
	s.git("clone", "-q", s.root, clone.root)
	clone.xfile("project", "relink", s.root)
	contains(t, clone.xfile("attempt", "diff", done.ID), "+a")
	contains(t, s.git("worktree", "list"), done.Path)
}

func TestADamagedRecordIsReportedAndItsWorkKept(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	a := s.planner()
	hurt := a.await(s.begin(a, "Hurt", "sleep 600"), "running")
	healthy := s.work(a, "Healthy", commits("a.txt", "a"))
	s.at(hurt.Path).write("new.txt", "work\n")
	record := s.recordOf(hurt)
	whole := s.read(record)
	for _, content := range []string{
		whole[:len(whole)/2], "", "{}", "null", s.read(s.recordOf(healthy)),
		strings.Replace(whole, `"repos": [`, `"repos": [null,`, 1),
		regexp.MustCompile(`"(runs|setup_completed_at)"`).ReplaceAllString(whole, `"lost_$1"`),
		"removed",
	} {
		if content == "removed" {
			s.remove(record)
		} else {
			s.overwrite(record, content)
		}
		contains(t, s.xfile("attempt", "list"), hurt.ID[:8]+"  damaged", "#1 Hurt", record, "#2 Healthy")
		contains(t, s.xfileFails(1, "attempt", "show", hurt.ID), "damaged", "vk-"+hurt.ID)
		contains(t, s.xfile("attempt", "clean", "--idle", "0"), hurt.ID[:8]+" (task #1): kept", "damaged")
		equal(t, s.read(hurt.Path+"/new.txt"), "work\n")
	}
	contains(t, s.board().expect(http.StatusOK, "GET /api/task-attempts?task_id=1", ""), `"state":"damaged"`)
	contains(t, s.xfile("attempt", "show", healthy.ID), "clashes with attempt "+hurt.ID+" could not be looked for")
	contains(t, a.call("list_tasks", nil), `"has_in_progress_attempt":true`)
	s.xfile("attempt", "stop", hurt.ID)
	equal(t, isAlive(hurt.Runs[0].PID), false)

	s.overwrite(record, whole)
	contains(t, s.xfile("attempt", "show", hurt.ID), "stopped", "1 file")
}
