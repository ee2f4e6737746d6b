package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// loners starts agents that each work in a process of their own.
func (s *sandbox) loners(count int) (agents []*agent) {
	s.t.Helper()
	for range count {
		agents = append(agents, s.withEnv("XFILE_NO_DAEMON=1").planner())
	}
	return agents
}

// race has all agents call at once, and returns each one's result or error.
func race(agents []*agent, call func(i int) (tool string, arguments object)) []string {
	results := make([]string, len(agents))
	var calls sync.WaitGroup
	for i, a := range agents {
		calls.Go(func() { results[i], _ = a.try(call(i)) })
	}
	calls.Wait()
	return results
}

func countWith(texts []string, part string) int {
	return len(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !strings.Contains(text, part) }))
}

func TestEightProcessesRaceForTasks(t *testing.T) {
	agents := newChatbot(t).loners(8)
	// The first of these also race to create the databases.
	created := race(agents, func(int) (string, object) { return "create_task", object{"title": "Wanted"} })
	for id := 1; id <= 8; id++ {
		equal(t, countWith(created, fmt.Sprintf(`{"id":%d,`, id)), 1)
	}
	for id := 1; id <= 5; id++ {
		claims := race(agents, func(i int) (string, object) {
			return "claim_task", object{"task_id": id, "assignee": fmt.Sprint("agent", i)}
		})
		equal(t, countWith(claims, `"code":"CONFLICT"`), 7)
		winner := slices.IndexFunc(claims, func(result string) bool { return !strings.Contains(result, "CONFLICT") })
		equal(t, agents[0].task(id).Assignee, fmt.Sprint("agent", winner))
	}
	claims := race(agents, func(i int) (string, object) { return "claim_task", object{"assignee": fmt.Sprint("agent", i)} })
	equal(t, []int{countWith(claims, `{"id":6,`), countWith(claims, `{"id":7,`), countWith(claims, `{"id":8,`), countWith(claims, "NOT_FOUND")}, []int{1, 1, 1, 5})
}

func TestServersThatUpdateDifferentFieldsKeepBoth(t *testing.T) {
	agents := newChatbot(t).loners(4)
	agents[0].create(object{"title": "Shared"})
	for round := range 10 {
		value := strconv.Itoa(round)
		results := race(agents, func(i int) (string, object) {
			if i == 3 {
				return "list_tasks", nil
			}
			return "update_task", object{"task_id": 1, []string{"title", "description", "tags"}[i]: value}
		})
		got := agents[3].task(1)
		equal(t, []any{got.Title, got.Description, got.Tags, countWith(results, "error")}, []any{value, value, value, 0})
	}
}

// createUntilEnded has a server create tasks, and returns the titles that it acknowledged.
// With a victim's number it kills the server when that many are in, while more are under way.
func createUntilEnded(p *peer, name string, count, victim int) (acknowledged []string) {
	for i := range count {
		p.begin("tools/call", object{"name": "create_task", "arguments": object{"title": fmt.Sprint(name, "-", i), "tags": "written"}})
	}
	for range cmp.Or(victim, count) {
		p.take("a result", func(m *message) bool { return m.Result != nil })
	}
	if victim > 0 {
		_ = p.command.Process.Kill()
	}
	p.close()
	for _, m := range p.received[1:] {
		var result struct{ Content []struct{ Text string } }
		var created task
		if json.Unmarshal(m.Result, &result) != nil || len(result.Content) != 1 || json.Unmarshal([]byte(result.Content[0].Text), &created) != nil || created.ID == 0 {
			p.t.Errorf("%s was told %s %v", name, m.Result, m.Error)
		}
		acknowledged = append(acknowledged, fmt.Sprint(created.ID, " ", created.Title))
	}
	return acknowledged
}

func TestEightWritersLoseNothingWhileSomeAreKilled(t *testing.T) {
	s := newChatbot(t).withEnv("XFILE_NO_DAEMON=1")
	const writers, writes = 8, 30
	var acknowledged []string
	for round := range 2 {
		results := make([][]string, writers)
		var running sync.WaitGroup
		var peers []*peer
		for range writers {
			p := s.startPeer("xfile-mcp", "--root", s.root)
			p.result("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "e2e", "version": "1"}})
			peers = append(peers, p)
		}
		for i, p := range peers {
			running.Go(func() { results[i] = createUntilEnded(p, fmt.Sprint(round, "-", i), writes, i%2*i) })
		}
		running.Wait()
		for i := 0; i < writers; i += 2 {
			equal(t, len(results[i]), writes)
		}
		acknowledged = slices.Concat(acknowledged, slices.Concat(results...))
	}
	var stored []string
	for _, stays := range xfileJSON[struct{ Items []task }](s, "task", "list", "--limit", "0", "--tag", "written").Items {
		stored = append(stored, fmt.Sprint(stays.ID, " ", stays.Title))
	}
	equal(t, slices.DeleteFunc(slices.Clone(acknowledged), func(task string) bool { return slices.Contains(stored, task) }), nil)
	export := s.xfile("task", "export")
	equal(t, []int{strings.Count(export, `"type":"task"`), strings.Count(export, `"subject":"created"`)}, []int{len(stored), len(stored)})
	t.Logf("%d of %d writes were acknowledged, and %d are stored", len(acknowledged), 2*writers*writes, len(stored))
}

func TestAnExportCarriesHistoryAndUndoesNoNewerEdit(t *testing.T) {
	s := newChatbot(t)
	s.xfile("task", "add", "Old title", "--at", "retry.py::retry_with_backoff")
	s.xfile("task", "comment", "1", "Noted")
	s.xfile("task", "start", "1")
	file := s.path("../tasks.jsonl")
	s.xfile("task", "export", file)

	fresh := s.withHome("fresh")
	contains(t, fresh.xfile("task", "import", file), "1 task added")
	equal(t, fresh.xfile("task", "export"), s.read(file))
	equal(t, fresh.xfile("task", "history", "1", "--json"), s.xfile("task", "history", "1", "--json"))

	s.xfile("task", "edit", "1", "--title", "New title", "--status", "done")
	edited := s.xfile("task", "export")
	for range 2 {
		contains(t, s.xfile("task", "import", file), "0 tasks added, 0 updated, 1 unchanged")
		equal(t, s.xfile("task", "export"), edited)
	}
	contains(t, s.runWithInput(edited[:len(edited)-20], "xfile", "task", "import").stderr, "line ")
}

func TestWorktreesAndSubfoldersShareTheProjectsTasks(t *testing.T) {
	s := newChatbot(t)
	other := s.worktree("../other", "other")
	s.symlink("../alias", s.root)
	other.in("net").xfile("task", "add", "From a worktree", "--at", "client.py::Client")
	a := s.agent()
	for _, folder := range []string{s.path("net"), other.root, s.path("../alias") + "/"} {
		a.create(object{"title": "From " + folder, "workspace_path": folder})
	}
	equal(t, a.ids("list_tasks", object{"workspace_path": s.root}), []int{4, 3, 2, 1})
	equal(t, s.shownTask(1).Links[0].String(), "ok net/client.py:4 Client")
	contains(t, a.call("list_projects", nil), `"count":1`)
}

func TestAMovedRepositoryGetsItsTasksBack(t *testing.T) {
	s := newChatbot(t)
	s.xfile("task", "add", "Cap the delay", "--at", s.path("retry.py")+"::retry_with_backoff")
	id := xfileJSON[struct{ ID string }](s, "project", "show").ID
	moved := s.at(filepath.Join(s.base, "moved"))
	must(t, os.Rename(s.root, moved.root))
	contains(t, moved.xfile("task", "list"), "No tasks", "xfile project relink "+id)
	contains(t, moved.xfile("project", "list"), s.root+" (missing)")
	moved.xfile("project", "relink", id)
	equal(t, moved.shownTask(1).Links[0].String(), "ok retry.py:4 retry_with_backoff")
	a := moved.planner()
	contains(t, a.call("validate_task_workspace", object{"task_id": 1}), `"valid":true`, "another path of this project")
	contains(t, a.call("audit_workspace_integrity", nil), `"contamination_found":false`)

	moved.xfileFails(2, "project", "delete", id)
	backup := xfileJSON[struct{ Backup string }](moved, "project", "delete", id, "--yes").Backup
	equal(t, a.ids("list_tasks", nil), nil)
	moved.xfile("task", "import", backup)
	equal(t, a.task(1).Title, "Cap the delay")
}

func TestTheCommandLineShowsTablesAndTrees(t *testing.T) {
	s := newChatbot(t).withEnv("XFILE_USER=kim")
	equal(t, s.xfile("task", "add", "Ship", "it", "-p", "high", "--at", "bot.py:9"), "Created #1 Ship it\n  at bot.py:8 Bot.run\n")
	s.xfile("task", "add", "Design", "--parent", "1", "-t", "ui")
	s.xfile("task", "add", "Build", "--parent", "#1", "--depends-on", "2")
	s.xfile("task", "claim", "2")
	equal(t, s.xfile("task"), `ID  STATUS       PRIORITY  ASSIGNEE  TITLE
#1  todo         high                Ship it
#2  in progress  medium    kim       Design  [ui]
#3  waiting      medium              Build
`)
	equal(t, s.xfile("task", "tree"), "#1 Ship it  (todo)\n├─ #2 Design  (in progress)\n└─ #3 Build  (waiting)\n")
	contains(t, s.xfileFails(1, "task", "done", "3"), "before #2 is done")
	contains(t, s.xfileFails(2, "task", "add", "x", "-p", "hihg"), `Did you mean "high"?`)
	s.xfile("task", "done", "2", "3")
	contains(t, s.xfile("task", "delete", "1"), "Deleted 3 tasks")
	contains(t, s.xfile("task", "list", "--deleted"), "Design")
	contains(t, s.xfile("task", "restore", "1"), "Restored 3 tasks")
}
