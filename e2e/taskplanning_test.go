package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// These tests hold xfile to what users of Vibe Kanban's task tools rely on.

func TestAnOrchestratorDispatchesATaskAndReadsItsTrail(t *testing.T) {
	s := newChatbot(t)
	s.xfile("project", "name", "Chat")
	a := s.agent("--tools", "all")
	project := callJSON[struct{ Projects []struct{ ID string } }](a, "list_projects", nil).Projects[0].ID
	id := callJSON[object](a, "create_task", object{"project_id": project, "title": "Fix authentication bug", "description": "Users cannot log in."})["task_id"]
	call := func(tool string, arguments object) object {
		arguments["project_id"], arguments["task_id"] = project, id
		return callJSON[object](a, tool, arguments)
	}
	equal(t, call("assign_task", object{"assignee": "Ferris"})["task"].(object)["assignee"], "Ferris")
	for _, step := range [][2]string{{"started", "Beginning work"}, {"updated", "Fixed the pattern"}, {"completed", "Tests pass"}} {
		recorded := call("add_agent_metadata", object{"agent_name": "Ferris", "action": step[0], "summary": step[1]})
		equal(t, []any{recorded["task_id"], keysOf(recorded["entry"])}, []any{id, "action agent_name summary timestamp"})
		equal(t, keysOf(call("add_task_comment", object{"content": step[1], "author": "Ferris"})["comment"]), "author content created_at id task_id")
	}
	call("update_task", object{"status": "inprogress", "title": "Fix logging in"})
	call("update_task", object{"status": "inreview", "description": "Addresses with a plus fail."})
	equal(t, call("assign_task", object{"assignee": nil})["task"].(object)["assignee"], nil)
	call("update_task", object{"status": "done"})
	equal(t, call("get_task", object{})["status"], "done")

	trail := func(tool, list string, fields ...string) (lines []string) {
		result := call(tool, object{})
		for _, entry := range result[list].([]any) {
			var values []string
			for _, field := range fields {
				values = append(values, fmt.Sprint(entry.(object)[field]))
			}
			lines = append(lines, strings.Join(values, " | "))
		}
		equal(t, []any{result["count"], result["task_id"]}, []any{float64(len(lines)), id})
		return lines
	}
	equal(t, trail("get_task_comments", "comments", "author", "content"), []string{"Ferris | Beginning work", "Ferris | Fixed the pattern", "Ferris | Tests pass"})
	equal(t, trail("get_agent_metadata", "metadata", "action"), []string{"started", "updated", "completed"})
	equal(t, trail("get_task_history", "history", "field_changed", "old_value", "new_value"), []string{
		"created | <nil> | Fix authentication bug", "assignee | <nil> | Ferris",
		"title | Fix authentication bug | Fix logging in", "status | todo | in_progress",
		"description | Users cannot log in. | Addresses with a plus fail.", "status | in_progress | in_review",
		"assignee | Ferris | <nil>", "status | in_review | done"})
	equal(t, keysOf(call("get_task_history", object{})["history"].([]any)[0]), "changed_at changed_by field_changed id new_value old_value task_id")
	equal(t, call("delete_task", object{})["success"], true)
}

func TestAdvancedListsFilterAndSort(t *testing.T) {
	a := newChatbot(t).planner()
	a.create(object{"title": "cherry", "status": "inprogress", "assignee": "Ferris"})
	second := a.create(object{"title": "Apple", "status": "inreview", "assignee": "Ferris", "priority": "low"})
	third := a.create(object{"title": "banana", "assignee": "Miley", "priority": "high"})
	a.update(1, object{"tags": "late"})
	for _, c := range []struct {
		arguments object
		want      []int
	}{
		{nil, []int{3, 2, 1}},
		{object{"statuses": []string{"inprogress", "inreview"}, "assignee": "Ferris", "sort_by": "updated_at", "sort_order": "desc", "limit": 20}, []int{1, 2}},
		{object{"assignee": "Ferr"}, nil},
		{object{"sort_by": "title", "sort_order": "asc"}, []int{2, 3, 1}},
		{object{"sort_by": "title"}, []int{1, 3, 2}},
		{object{"sort_by": "priority"}, []int{3, 1, 2}},
		{object{"sort_order": "asc", "offset": 1}, []int{2, 3}},
		{object{"created_after": second.CreatedAt}, []int{3}},
		{object{"created_before": second.CreatedAt}, []int{1}},
		{object{"updated_after": third.UpdatedAt}, []int{1}},
		{object{"updated_before": third.UpdatedAt}, []int{2}},
	} {
		if diff := difference(a.ids("list_tasks_advanced", c.arguments), c.want); diff != "" {
			t.Errorf("%v:\n%s", c.arguments, diff)
		}
	}
	contains(t, a.call("list_tasks_advanced", object{"statuses": "inreview"}), `"project_id":"`,
		`"applied_filters":{"statuses":["in_review"],"sort_by":"created_at","sort_order":"desc","limit":50,"offset":0}`)
	equal(t, a.ids("list_tasks", object{"status": "todo", "limit": 10}), []int{3})
}

func TestABulkUpdateIsAllOrNothing(t *testing.T) {
	a := newChatbot(t).planner()
	a.create(object{"title": "First"})
	a.create(object{"title": "Second", "depends_on": 1})
	a.create(object{"title": "Third"})
	a.fails("NOT_FOUND", "bulk_update_tasks", object{"task_ids": []int{3, 9}, "status": "done"})
	a.fails("DEPENDENCY_INCOMPLETE", "bulk_update_tasks", object{"task_ids": []int{3, 2}, "status": "done"})
	equal(t, a.ids("list_tasks", object{"status": "done"}), nil)
	contains(t, a.call("bulk_update_tasks", object{"task_ids": []string{"2", "1"}, "status": "done"}), `{"updated_tasks":[{"id":2,`, `"count":2`)
	contains(t, a.call("get_task_history", object{"task_id": 1}), `"old_value":"todo","new_value":"done"`)
}

func TestSearchPutsTitlesFirstAndThenTheLatest(t *testing.T) {
	a := newChatbot(t).planner()
	a.create(object{"title": "Reauthentication"})
	a.create(object{"title": "AUTHENTICATION"})
	a.create(object{"title": "Other", "description": "About authentication."})
	a.update(1, object{"priority": "low"})
	equal(t, a.ids("search_tasks", object{"query": "authentication", "limit": 10}), []int{1, 2, 3})
	a.update(2, object{"title": "Renamed"})
	equal(t, a.ids("search_tasks", object{"query": "authentication"}), []int{1, 3})
}

func TestRelationshipsShowParentsAndChildren(t *testing.T) {
	a := newChatbot(t).planner()
	for parent := range 3 {
		a.create(object{"title": "Level", "parent_task_id": parent})
	}
	r := callJSON[struct {
		Relationships struct {
			Current  task `json:"current_task"`
			Parent   task `json:"parent_task"`
			Children []task
			Count    int `json:"children_count"`
		}
	}](a, "get_task_relationships", object{"task_id": 2}).Relationships
	equal(t, []int{r.Parent.ID, r.Current.ID, r.Children[0].ID, r.Count}, []int{1, 2, 3, 1})
}

func TestSnippetsExpandInDescriptions(t *testing.T) {
	a := newChatbot(t).planner()
	a.call("set_snippet", object{"name": "checklist", "content": "Run the tests, $1 @checklist"})
	const untouched = " Ask me@checklist, @checklist/core, @checklists or @dataclass."
	equal(t, a.create(object{"title": "@checklist", "description": "@checklist." + untouched}).Description, "Run the tests, $1 @checklist."+untouched)
	equal(t, a.update(1, object{"description": "(@checklist)"}).Description, "(Run the tests, $1 @checklist)")
	contains(t, a.call("list_snippets", nil), `"count":1`, `"name":"checklist"`)
	a.call("set_snippet", object{"name": "checklist", "content": ""})
	equal(t, a.update(1, object{"description": "@checklist"}).Description, "@checklist")
}

func TestAClaimTakesTheNextReadyTaskUntilItReturnsToTodo(t *testing.T) {
	a := newChatbot(t).planner()
	a.create(object{"title": "Theirs", "priority": "high", "assignee": "Miley"})
	a.create(object{"title": "Free"})
	claimed := callJSON[task](a, "claim_task", object{"assignee": "Ferris"})
	equal(t, []any{claimed.ID, claimed.Status, claimed.Assignee}, []any{2, "in_progress", "Ferris"})
	a.fails("NOT_FOUND", "claim_task", object{"assignee": "Bree"})
	a.fails("CONFLICT", "claim_task", object{"assignee": "Bree", "task_id": 1})
	equal(t, a.fails("CONFLICT", "claim_task", object{"assignee": "Bree", "task_id": 2}).Error.Details["assignee"], "Ferris")
	equal(t, a.update(2, object{"status": "todo"}).Assignee, "")
	equal(t, callJSON[task](a, "claim_task", object{"assignee": "Bree"}).ID, 2)
}

func TestABriefingHasAllThatIsNeededToStart(t *testing.T) {
	s := newChatbot(t)
	a := s.planner()
	a.create(object{"title": "Choose a timeout"})
	a.create(object{"title": "Reconnect on timeout", "description": "It hangs.", "depends_on": 1, "file_references": "bot.py::Bot.run"})
	a.call("add_task_comment", object{"task_id": 2, "author": "kim", "content": "Seen on slow links."})
	contains(t, a.call("get_task_context", object{"task_id": 2}), "Task #2: Reconnect on timeout", "It hangs.", `Depends on: #1 todo "Choose a timeout"`,
		"Seen on slow links.", "9\t        await retry_with_backoff(self.connect", retrySignature, "Callers: main.py:", "Tests: tests/test_bot.py")
	contains(t, a.read("bot.py"), `Tasks: #2 todo "Reconnect on timeout" (Bot.run)`)
	lacks(t, a.read("bot.py::Bot.on_close"), "Tasks:")

	a.update(2, object{"description": strings.Repeat("word ", 2000)})
	if short := a.call("get_task_context", object{"task_id": 2, "token_budget": 500}); len(short) > 5*500 || !strings.Contains(short, "async def run") {
		t.Errorf("a small budget gave %s", short)
	}
	stranger := s.otherProject("other", "").agent().call("get_task_context", object{"task_id": 2, "workspace_path": s.root})
	contains(t, stranger, "Not shown:")
	lacks(t, stranger, "await retry")
}
