//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestAnAttemptGoesFromTaskToMerge(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	a := s.planner()
	id := s.scripted(a, "--upload-pack=$(touch hacked); Cap the Total!", `echo "{\"session_id\":\"s-1\"} volume $VOLUME"; `+commits("prices.py", "LIMIT = 9"))
	a.update(id, object{"file_references": []string{"prices.py::total"}})
	done := a.await(s.start(a, object{"task_id": id, "executor": "Script", "variant": "loud"}), "finished")

	equal(t, done.Branch, "vk-"+done.ID+"-upload-packtouch-hacked-cap-the-total")
	equal(t, done.Diff, totals{1, 1, 0})
	contains(t, done.Log, "volume 11")
	contains(t, s.read(filepath.Join(s.home, "prompt")), "Cap the Total!", "def total(items)")
	contains(t, s.xfile("attempt", "diff", done.ID[:8]), "+LIMIT = 9")
	contains(t, s.xfile("attempt", "list"), done.ID[:8], "finished")
	equal(t, a.task(id).Status, "in_progress")
	lacks(t, s.read("prices.py"), "LIMIT")

	inside := s.at(done.Path).agent("--tools", "all")
	equal(t, callJSON[attempt](inside, "get_context", nil).ID, done.ID)
	inside.create(object{"title": "Found on the way"})
	contains(t, a.call("get_task_relationships", object{"task_id": id}), "Found on the way")
	a.fails("NOT_FOUND", "get_context", nil)

	s.xfile("attempt", "follow-up", done.ID, "Now round it")
	contains(t, s.xfile("attempt", "logs", "-f", done.ID), "volume 11", "resumed s-1", "Now round it")

	s.write("other.txt", "The target has moved.\n")
	s.commit()
	contains(t, s.xfile("attempt", "merge", done.ID), "Merged into main", "Task #1 is done.")
	contains(t, s.read("prices.py"), "LIMIT = 9")
	equal(t, a.task(id).Status, "done")
	contains(t, s.xfile("attempt", "clean", done.ID), "removed")
	equal(t, strings.Fields(s.git("branch", "--format=%(refname:short)")), []string{"main"})
	equal(t, isThere(done.Path), false)
	equal(t, s.git("status", "--porcelain"), "")
}

func TestARefusedStartLeavesNothing(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("max_running_attempts: 1\n")
	a := s.planner()
	id := s.scripted(a, "First", "true")
	waiting := a.create(object{"title": "Second", "depends_on": []int{id}}).ID
	from := func(base object) object { return object{"task_id": id, "executor": "script", "repos": []object{base}} }
	for _, bad := range []struct {
		code, cause string
		arguments   object
	}{
		{"INVALID_ARGUMENT", "nobody", object{"task_id": id, "executor": "nobody"}},
		{"INVALID_ARGUMENT", "quiet", object{"task_id": id, "executor": "script", "variant": "quiet"}},
		{"NOT_FOUND", "no-such-agent", object{"task_id": id, "executor": "absent"}},
		{"NOT_FOUND", "--orphan", from(object{"base_branch": "--orphan"})},
		{"NOT_FOUND", "elsewhere", from(object{"repo_id": "elsewhere"})},
		{"NOT_FOUND", "dev script", object{"task_id": id, "executor": "script", "run_dev_script": true}},
		{"DEPENDENCY_INCOMPLETE", "waits", object{"task_id": waiting, "executor": "script"}},
	} {
		contains(t, a.fails(bad.code, "start_workspace_session", bad.arguments).Error.Message, bad.cause)
	}
	s.xfile("project", "set", "--agent-dir", "missing") // this shows only once the worktree is made
	a.fails("NOT_FOUND", "start_workspace_session", from(object{}))
	s.xfile("project", "set", "--agent-dir", "")
	equal(t, strings.Fields(s.git("branch", "--format=%(refname:short)")), []string{"main"})
	equal(t, strings.Count(s.git("worktree", "list", "--porcelain"), "worktree "), 1)
	equal(t, a.task(id).Status, "todo")
	contains(t, s.xfile("attempt", "list"), "No attempts yet")

	running := s.begin(a, "Slow", "sleep 600")
	a.fails("LIMIT_REACHED", "start_workspace_session", from(object{}))
	a.fails("CONFLICT", "merge_workspace", running.args())
	contains(t, a.call("list_tasks", nil), `"has_in_progress_attempt":true`)
}

func TestARefusedMergeChangesNothing(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	a := s.planner()
	done := s.work(a, "Limit", "echo 'LIMIT = 1' >> prices.py")
	contains(t, a.fails("CONFLICT", "merge_workspace", done.args()).Error.Message, "not committed", "prices.py")

	s.write("prices.py", s.read("prices.py")+"LIMIT = 2\n")
	contains(t, a.fails("CONFLICT", "merge_workspace", done.with("commit_message", "--amend")).Error.Message, "the target main has uncommitted changes")
	s.commit()
	before := s.git("rev-parse", "HEAD")
	contains(t, a.fails("MERGE_CONFLICT", "merge_workspace", done.with("commit_message", "--amend")).Error.Message, "prices.py")
	equal(t, s.git("rev-parse", "HEAD"), before)
	equal(t, s.git("status", "--porcelain"), "")

	s.git("reset", "-q", "--hard", "HEAD~")
	a.update(done.TaskID, object{"status": "cancelled"})
	contains(t, a.call("merge_workspace", done.with("commit_message", "--amend")), `"task_updated":false`, "stays cancelled")
	equal(t, a.task(done.TaskID).Status, "cancelled")
}

func TestTheLastRepositorysMergeFinishesTheTask(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	web := s.otherProject("web", "-- app.js --\nexport const a = 1\n")
	a := s.planner()
	id := s.scripted(a, "Both", "(cd project; "+commits("prices.py", "A = 1")+"); cd web; "+commits("app.js", "// b"))
	s.xfile("project", "repos", "add", web.root)
	contains(t, a.call("list_repos", nil), `"count":2`)
	done := a.await(s.start(a, object{"task_id": id, "executor": "script", "repos": []object{{"repo_id": "project"}, {"repo_id": "web"}}}), "finished")
	contains(t, s.xfile("attempt", "diff", done.ID), "b/project/prices.py", "b/web/app.js")

	contains(t, a.call("merge_workspace", done.with("repo_id", "web")), "stays open until project")
	equal(t, a.task(id).Status, "in_progress")
	a.call("merge_workspace", done.args())
	equal(t, a.task(id).Status, "done")
	contains(t, web.read("app.js")+s.read("prices.py"), "// b", "A = 1")
}

func TestAttemptsThatGitMergesCanStillClash(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	a := s.planner()
	taxed := s.work(a, "Add tax", `printf 'def total(items, tax):\n    return sum(items) * tax\n' > prices.py
printf 'from prices import total\n\ndef checkout(items):\n    return total(items, 2)\n' > cart.py; git commit -qam Tax`)
	quote := s.work(a, "Add quotes", `printf 'from prices import total\n\nquote = total([1])\n' > quotes.py; git add -A; git commit -qm Quote`)
	bystander := s.work(a, "Add a note", commits("notes.py", "NOTE = 1"))
	s.git("merge-tree", "--write-tree", taxed.Branch, quote.Branch)

	equal(t, a.await(taxed, "finished").Clashes, []clash{{"broken_use", quote.Branch, "prices.py:1", "quotes.py:3", quote.ID}})
	equal(t, a.await(quote, "finished").Clashes, []clash{{"broken_use", taxed.Branch, "quotes.py:3", "prices.py:1", taxed.ID}})
	equal(t, bystander.Clashes, nil)
	contains(t, s.at(quote.Path).agent().call("check_changes", nil), "quotes.py:3", "prices.py:1")
	contains(t, a.fails("CLASH", "merge_workspace", taxed.args()).Error.Message, "prices.py:1", "quotes.py:3", "tax")

	a.call("merge_workspace", taxed.with("ignore_clashes", true))
	equal(t, a.await(quote, "finished").Clashes, []clash{{"broken_use", "main", "quotes.py:3", "prices.py:1", ""}})
	a.fails("CLASH", "merge_workspace", quote.args())
}

func TestAnAttemptParsesOnlyWhatDiffersFromItsBase(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	a := s.planner()
	equal(t, s.indexed().Parsed, 2)
	inside := s.at(s.work(a, "Limit", commits("prices.py", "LIMIT = 9")).Path)
	inside.agent().read("cart.py")
	checkout := inside.indexed()
	equal(t, []int{checkout.Files, checkout.Parsed}, []int{2, 1})
}

func TestCleanUpKeepsWorkThatIsNowhereElse(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	a := s.planner()
	dirty, unpushed, empty := s.work(a, "Dirty", "echo x > new.txt"), s.work(a, "Unpushed", commits("a.txt", "a")), s.work(a, "Empty", "true")
	contains(t, s.xfile("attempt", "clean"), "nothing to clean up")

	then := time.Now().Add(-73 * time.Hour).UTC()
	records, _ := filepath.Glob(filepath.Join(s.home, "attempts", "*", "*", "*.json"))
	runs, _ := filepath.Glob(filepath.Join(s.home, "attempts", "*", "*", "runs", "*"))
	inRuns, _ := filepath.Glob(filepath.Join(s.home, "attempts", "*", "*", "runs", "*", "*"))
	for _, file := range append(append(records, runs...), inRuns...) {
		if content, err := os.ReadFile(file); err == nil {
			must(t, os.WriteFile(file, regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`).ReplaceAll(content, []byte(then.Format(time.RFC3339))), 0o600))
			must(t, os.Chtimes(file, then, then))
		}
	}
	contains(t, s.xfile("attempt", "clean"), "uncommitted changes: new.txt", "neither pushed nor merged", empty.ID[:8]+" (task #3): removed")
	equal(t, []bool{isThere(dirty.Path + "/new.txt"), isThere(unpushed.Path), isThere(empty.Path)}, []bool{true, true, false})
	equal(t, strings.HasPrefix(dirty.Path, s.home), true) // not a temporary folder, which a reboot empties

	s.xfile("attempt", "follow-up", empty.ID, "Once more")
	a.await(empty, "finished")
	equal(t, isThere(empty.Path+"/cart.py"), true)
}

func childOf(t *testing.T, log func() string) int {
	t.Helper()
	_, after, _ := strings.Cut(eventuallyContains(t, "child ", log), "child ")
	pid, err := strconv.Atoi(strings.Fields(after)[0])
	must(t, err)
	return pid
}

func TestAnAgentOutlivesItsClientAndStopsWithItsChildren(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	a := s.planner()
	id := s.scripted(a, "Serve", `sleep 600 & echo "child $!"; while :; do echo tick; sleep 0.1; done`)
	s.xfile("project", "set", "--dev-script", `echo "child $$"; exec sleep 600`)
	started := xfileJSON[attempt](s, "attempt", "start", fmt.Sprint(id), "-e", "script", "--dev")
	t.Cleanup(func() { s.run("xfile", "attempt", "stop", started.ID) })
	s.killShared()
	child := childOf(t, func() string { return s.xfile("attempt", "logs", started.ID) })
	server := childOf(t, func() string { return s.xfile("attempt", "logs", "--dev", started.ID) })

	follower := s.command(t.Context(), "xfile", "attempt", "logs", "-f", started.ID)
	stream, err := follower.StdoutPipe()
	must(t, err)
	must(t, follower.Start())
	_, err = stream.Read(make([]byte, 1))
	must(t, err)
	equal(t, []bool{isAlive(child), isAlive(server)}, []bool{true, true})
	contains(t, s.xfile("attempt", "stop", started.ID), "is stopped")
	must(t, follower.Wait())
	eventually(t, false, func() bool { return isAlive(child) || isAlive(server) })
}

func TestWhatHappensBehindOurBackIsNoticed(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	a := s.planner()
	orphan := a.await(s.begin(a, "Killed", "sleep 600"), "running")
	must(t, syscall.Kill(orphan.Runs[0].Supervisor, syscall.SIGKILL))
	a.await(orphan, "failed")
	contains(t, a.call("list_tasks", nil), `"has_in_progress_attempt":false`, `"last_attempt_failed":true`)

	removed := a.await(s.begin(a, "Removed", "sleep 600"), "running")
	s.remove(removed.Path)
	eventually(t, false, func() bool {
		return callJSON[attempt](a, "get_workspace", removed.args()).State == "running" || isAlive(removed.Runs[0].PID)
	})

	switched := s.work(a, "Switched", commits("a.txt", "a")+"; git checkout -qb mine")
	contains(t, strings.Join(switched.Warnings, "\n"), "mine")
	contains(t, a.fails("CONFLICT", "merge_workspace", switched.args()).Error.Message, "mine")
}

func TestAContainerGetsTheWorktreeAndNoValueOnItsCommandLine(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("container: {image: agents, network: shared, env: [MODEL_KEY]}\n").withEnv("MODEL_KEY=hush").
		withProgram("docker", `echo "$*" >> "$XFILE_HOME/docker"; [ "$1" = run ] || exit 0; while [ "$1" != agents ]; do shift; done; shift; exec "$@"`)
	a := s.planner()
	done := s.work(a, "Boxed", commits("a.txt", "a"))
	calls := s.read(filepath.Join(s.home, "docker"))
	contains(t, calls, "--name vk-"+done.ID, "--network host", "--workdir "+done.Path, `"source=`+filepath.Dir(done.Path)+`"`, `"source=`+s.path(".git")+`"`, "--env=MODEL_KEY")
	lacks(t, calls, "hush")
	equal(t, done.Diff.Files, 1)
}
