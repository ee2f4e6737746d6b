package e2e

import (
	"slices"
	"strings"
	"testing"
)

func TestBadTaskInputIsExplainedAndChangesNothing(t *testing.T) {
	s := newChatbot(t)
	a := s.planner()
	a.create(object{"title": "First"})
	a.create(object{"title": "Second", "depends_on": 1, "parent_task_id": 1})
	a.call("create_entity", object{"entity_type": "other", "name": "Vendor"})
	a.call("set_snippet", object{"name": "long", "content": strings.Repeat("x", 6000)})
	before := s.xfile("task", "export")

	const invalid, missing, paging, filter = "INVALID_ARGUMENT", "NOT_FOUND", "PAGINATION_INVALID", "INVALID_FILTER"
	over := func(limit int) string { return strings.Repeat("é", limit+1) }
	valid := map[string]object{
		"create_task": {"title": "x"}, "update_task": {"task_id": 1, "priority": "high"}, "search_tasks": {"search_term": "x"},
		"get_task_tree": {"task_id": 1}, "claim_task": {"assignee": "x"}, "bulk_update_tasks": {"task_ids": 1, "status": "done"},
		"add_task_comment": {"task_id": 1, "author": "x", "content": "x"}, "add_agent_metadata": {"task_id": 1, "agent_name": "x", "action": "x"},
		"create_entity": {"entity_type": "other", "name": "x"}, "update_entity": {"entity_id": 1, "name": "y"}, "get_entity_tasks": {"entity_id": 1},
		"link_entity_to_task": {"task_id": 1, "entity_id": 1}, "set_snippet": {"name": "x", "content": "x"}, "get_task_context": {"task_id": 1},
	}
	for _, c := range []struct {
		code, tool, field string
		value             any
		// allowed is one of the values that the error must offer.
		allowed string
	}{
		{invalid, "create_task", "title", nil, ""},
		{invalid, "create_task", "title", " \n", ""},
		{invalid, "create_task", "title", over(500), ""},
		{invalid, "create_task", "title", "a\x00b", ""},
		{invalid, "create_task", "title", object{}, ""},
		{invalid, "create_task", "titel", "x", "title"},
		{invalid, "create_task", "description", over(10000), ""},
		{invalid, "create_task", "description", "@long @long", ""},
		{invalid, "create_task", "status", "finished", "in_review"},
		{invalid, "create_task", "priority", "urgent", "high"},
		{invalid, "create_task", "tags", over(200), ""},
		{invalid, "create_task", "created_by", over(200), ""},
		{invalid, "create_task", "depends_on", "one", ""},
		{invalid, "create_task", "depends_on", slices.Repeat([]int{1}, 1001), ""},
		{invalid, "create_task", "file_references", []string{" "}, ""},
		{invalid, "create_task", "file_references", over(1000), ""},
		{missing, "create_task", "depends_on", []int{1, 99}, ""},
		{missing, "create_task", "parent_task_id", 99, ""},
		{missing, "create_task", "parent_task_id", 3, ""},
		{missing, "create_task", "parent_task_id", -1, ""},
		{invalid, "update_task", "title", "", ""},
		{invalid, "update_task", "description", over(10000), ""},
		{invalid, "update_task", "assignee", over(200), ""},
		{invalid, "update_task", "depends_on", 1, ""},
		{invalid, "update_task", "depends_on", 2, ""},
		{invalid, "update_task", "parent_task_id", 1, ""},
		{invalid, "update_task", "parent_task_id", 2, ""},
		{invalid, "update_task", "task_id", 1.5, ""},
		{invalid, "update_task", "task_id", 1e30, ""},
		{invalid, "update_task", "task_id", "1; DROP TABLE tasks", ""},
		{missing, "get_task", "task_id", 999, ""},
		{missing, "get_entity", "entity_id", 999, ""},
		{missing, "link_entity_to_task", "entity_id", 999, ""},
		{missing, "link_entity_to_task", "task_id", 999, ""},
		{paging, "list_tasks", "limit", 0, "1 to 1000"},
		{paging, "list_tasks", "limit", -5, "1 to 1000"},
		{paging, "search_tasks", "limit", 2000, "1 to 1000"},
		{paging, "list_entities", "offset", -1, "from 0"},
		{paging, "list_tasks_advanced", "limit", 501, "1 to 500"},
		{"INVALID_MODE", "list_tasks", "mode", "full", "details"},
		{"INVALID_MODE", "get_task_tree", "mode", "invalid_mode", "summary"},
		{filter, "list_tasks", "status", "invalid", "todo"},
		{filter, "list_tasks", "priority", "unknown", "medium"},
		{filter, "list_tasks", "tags", over(200), ""},
		{filter, "list_entities", "entity_type", "vendor", "other"},
		{filter, "get_entity_tasks", "status", "open", "todo"},
		{filter, "list_tasks_advanced", "statuses", []string{"todo", "open"}, "todo"},
		{filter, "list_tasks_advanced", "sort_by", "title; DROP TABLE tasks", "title"},
		{filter, "list_tasks_advanced", "created_after", "yesterday", ""},
		{invalid, "search_tasks", "search_term", " ", ""},
		{invalid, "claim_task", "assignee", " ", ""},
		{invalid, "bulk_update_tasks", "task_ids", []int{}, ""},
		{invalid, "add_task_comment", "content", over(10000), ""},
		{invalid, "add_task_comment", "author", " ", ""},
		{invalid, "add_agent_metadata", "action", over(200), ""},
		{invalid, "create_entity", "entity_type", "vendor", "file"},
		{invalid, "create_entity", "description", over(10000), ""},
		{invalid, "update_entity", "metadata", "{broken", ""},
		{invalid, "set_snippet", "name", "two words", ""},
		{invalid, "set_project_name", "friendly_name", over(200), ""},
		{invalid, "cleanup_deleted_tasks", "days", -1, "from 0"},
		{invalid, "get_task_context", "token_budget", 1, "from 100"},
	} {
		arguments := object{c.field: c.value}
		for name, value := range valid[c.tool] {
			if name != c.field {
				arguments[name] = value
			}
		}
		details := a.fails(c.code, c.tool, arguments).Error.Details
		if details["field"] != c.field || !strings.Contains(encode(t, details["allowed"]), c.allowed) {
			t.Errorf("a bad %s for %s gave the details %v", c.field, c.tool, details)
		}
	}
	equal(t, s.xfile("task", "export"), before)
}

func TestLimitsCountCharacters(t *testing.T) {
	a := newChatbot(t).planner()
	title, description := strings.Repeat("🙂", 500), strings.Repeat("語", 10000)
	created := a.create(object{"title": title, "description": description})
	equal(t, created.Title+created.Description, title+description)
	refused := a.fails("INVALID_ARGUMENT", "update_task", object{"task_id": 1, "description": description + "語"})
	equal(t, refused.Error.Details, object{"field": "description", "length": 10001.0, "max_length": 10000.0})
}

func TestASearchIsLiteral(t *testing.T) {
	a := newChatbot(t).planner()
	for _, title := range []string{"100% done", "1000 done", "snake_case", "snakeXcase", `say "hi"`, "it's'; DROP TABLE tasks; --", `C:\temp`,
		"a OR b NOT c*", "Straße in ÅRHUS", "検索を直す", "cafe\u0301", "{project} ?"} {
		a.create(object{"title": title})
	}
	for term, want := range map[string][]int{"%": {1}, "0% d": {1}, "_": {3}, "e_c": {3}, `"`: {5}, `"hi"`: {5}, `y "h`: {5}, "'": {6}, "'; DROP": {6}, `\`: {7},
		`:\t`: {7}, "a OR b": {8}, "c*": {8}, "say OR done": nil, "snak*": nil, "text:say": nil, "århus": {9}, "STRASSE": {9}, "検索": {10}, "café": {11}, "{project}": {12}, "?": {12}} {
		if diff := difference(a.ids("search_tasks", object{"search_term": term}), want); diff != "" {
			t.Errorf("%s:\n%s", term, diff)
		}
	}
}

func TestTaskTextStaysTextInHoversAndTerminals(t *testing.T) {
	s := newChatbot(t)
	const title = "``` [x](command:evil) ![](a.png)\n\x1b[2J\x1b]0;t\a\u009b\u202e\r"
	a := s.planner()
	a.call("set_project_name", object{"friendly_name": title})
	a.create(object{"title": title, "description": title, "tags": title, "assignee": title, "created_by": title,
		"file_references": []string{"retry.py::retry_with_backoff", title}})
	a.call("add_task_comment", object{"task_id": 1, "author": title, "content": title})
	codes := []string{"\x1b", "\a", "\u009b", "\u202e", "\r"}
	for _, command := range []string{"task list", "task next", "task tree", "task show 1", "task history 1", "task context 1", "task audit",
		"task search evil", "task start 1", "task edit 1 -p low", "project list", "project show"} {
		printed := s.xfile(strings.Fields(command)...)
		contains(t, printed, "evil")
		lacks(t, printed, codes...)
	}
	lacks(t, s.xfileFails(1, "task", "claim", "1"), codes...)
	lacks(t, a.read("retry.py"), codes...)

	e := s.editor()
	hover := e.hover("bot.py", "await ^retry")
	contains(t, hover, "**Tasks**\n````text\n#1 in progress · ``` [x](command:evil) ![](a.png) [2J ]0;t\n````")
	e.click(e.lenses("retry.py")[0])
	lacks(t, decode[struct{ Message string }](t, e.next("window/showMessage").Params).Message, append(codes, "](")...)
}
