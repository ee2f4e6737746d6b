package e2e

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// These tests hold xfile to what users of Task MCP rely on. docs/migrating.md has the differences.

const (
	summaryKeys = "created_at id parent_task_id priority status tags title updated_at"
	detailKeys  = "assignee blocker_reason completed_at created_at created_by deleted_at depends_on description file_references " +
		"has_in_progress_attempt id last_attempt_failed parent_task_id priority status tags title updated_at version workspace_metadata"
)

func TestEveryToolNeedsItsProjectNamed(t *testing.T) {
	s := newChatbot(t)
	a := s.withEnv("TASK_MCP_WORKSPACE="+s.root).agent("--tools", "tasks,planning,entities,admin")
	for _, tool := range a.tools() {
		schema := decode[struct {
			Required   []string
			Properties map[string]struct {
				Type string
				Enum []string
			}
		}](t, encode(t, tool.InputSchema))
		arguments := object{}
		for _, name := range schema.Required {
			arguments[name] = append(schema.Properties[name].Enum, "1")[0]
		}
		if tool.Name != "list_projects" {
			a.fails("WORKSPACE_REQUIRED", tool.Name, arguments)
		}
	}
	for _, blank := range []any{nil, "", " "} {
		a.fails("WORKSPACE_REQUIRED", "create_task", object{"title": "Fix authentication bug", "workspace_path": blank})
	}
	a.fails("NOT_FOUND", "create_task", object{"title": "x", "workspace_path": s.path("nowhere")})
	a.fails("INVALID_ARGUMENT", "create_task", object{"title": "x", "workspace_path": "."})
	a.fails("NOT_FOUND", "create_task", object{"title": "x", "project_id": "00000000"})
	equal(t, a.call("list_projects", nil), `{"projects":[],"count":0}`)

	other := s.otherProject("other", "")
	s.agent("--root", s.root, "--root", other.root).fails("WORKSPACE_REQUIRED", "list_tasks", nil)
	equal(t, s.agent("--root", s.root).create(object{"title": "Fix authentication bug"}).ID, 1)
	equal(t, a.ids("list_tasks", object{"workspace_path": s.root}), []int{1})
	equal(t, a.ids("list_tasks", object{"workspace_path": other.root}), nil)
}

func TestAProjectIsRegisteredByItsFirstUse(t *testing.T) {
	s := newChatbot(t)
	a := s.planner()
	a.create(object{"title": "One", "priority": "high"})
	a.create(object{"title": "Two", "status": "blocked", "blocker_reason": "No keys"})
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(s.root)))[:8]
	for _, file := range []string{"master.db", "databases/project_" + id + ".db"} {
		if header := s.read(filepath.Join(s.home, file)); header[18] != 2 {
			t.Errorf("%s has no write-ahead log", file)
		}
	}
	equal(t, callJSON[object](a, "set_project_name", object{"friendly_name": "Chat"}),
		object{"success": true, "project_id": id, "workspace_path": s.root, "friendly_name": "Chat"})

	elsewhere := s.otherProject("other", "").agent("--tools", "all")
	listed := func() object {
		return callJSON[struct{ Projects []object }](elsewhere, "list_projects", nil).Projects[0]
	}
	first := listed()
	equal(t, keysOf(first), "created_at friendly_name id last_accessed name updated_at workspace_path")
	equal(t, []any{first["id"], first["name"]}, []any{id, "Chat"})
	contains(t, elsewhere.call("get_project_info", object{"project_id": id}),
		`"total_tasks":2,"by_status":{"blocked":1,"todo":1},"by_priority":{"high":1,"medium":1},"blocked_count":1`)
	eventually(t, true, func() bool {
		elsewhere.call("list_tasks", object{"project_id": id})
		return listed()["last_accessed"].(string) > first["last_accessed"].(string)
	})
	equal(t, s.git("status", "--porcelain", "--ignored"), "")
}

func TestATaskCapturesWhereAndByWhomItWasMade(t *testing.T) {
	s := newChatbot(t)
	a := s.in("net").agent()
	text := a.call("create_task", object{"title": "Fix authentication bug", "workspace_path": s.root, "description": "Fix login issue"})
	made := decode[task](t, text)
	contains(t, text, `{"id":1,"task_id":1,`, `"status":"todo","priority":"medium"`, `"depends_on":[],"file_references":[]`, `"completed_at":null`)
	equal(t, made.Workspace, object{"workspace_path": s.root, "git_root": s.root, "cwd_at_creation": s.path("net"), "project_name": "project"})
	if at, err := time.Parse(time.RFC3339, made.CreatedAt); err != nil || at.Location() != time.UTC || made.UpdatedAt != made.CreatedAt {
		t.Errorf("it was made at %s and updated at %s", made.CreatedAt, made.UpdatedAt)
	}
	plain := s.path("../plain")
	must(t, os.Mkdir(plain, 0o755))
	second := s.agent().create(object{"title": "Outside git", "workspace_path": plain})
	if !strings.HasPrefix(made.CreatedBy, "e2e/") || second.CreatedBy == made.CreatedBy || second.Workspace["git_root"] != nil {
		t.Errorf("two connections made %+v and %+v", made, second)
	}
	equal(t, a.create(object{"title": "x", "workspace_path": s.root, "created_by": "planner"}).CreatedBy, "planner")
}

func TestDependenciesHoldATaskBack(t *testing.T) {
	a := newChatbot(t).planner()
	a.create(object{"title": "Design", "priority": "low"})
	a.create(object{"title": "Build", "depends_on": []int{1}, "priority": "high"})
	a.create(object{"title": "Write"})
	equal(t, a.ids("get_next_tasks", nil), []int{3, 1})
	for _, status := range []string{"in_progress", "in_review", "done"} {
		equal(t, a.fails("DEPENDENCY_INCOMPLETE", "update_task", object{"task_id": 2, "status": status}).Error.Details["incomplete"], any([]any{1.0}))
		a.fails("DEPENDENCY_INCOMPLETE", "create_task", object{"title": "x", "depends_on": "[1]", "status": status})
	}
	a.fails("DEPENDENCY_INCOMPLETE", "claim_task", object{"task_id": 2, "assignee": "a"})
	a.update(1, object{"status": "cancelled"})
	equal(t, a.ids("get_next_tasks", nil), []int{3})
	a.update(1, object{"status": "done"})
	equal(t, a.ids("get_next_tasks", nil), []int{2, 3})
	equal(t, a.update(2, object{"status": "done"}).CompletedAt != "", true)
	equal(t, a.update(2, object{"status": "todo"}).CompletedAt, "")

	a.create(object{"title": "A part", "parent_task_id": 3})
	equal(t, a.update(3, object{"status": "done"}).Status, "done")
}

func TestABlockedTaskHasAReason(t *testing.T) {
	a := newChatbot(t).planner()
	a.create(object{"title": "Deploy"})
	a.create(object{"title": "A part", "parent_task_id": 1})
	equal(t, a.fails("INVALID_ARGUMENT", "update_task", object{"task_id": 2, "status": "blocked"}).Error.Details["field"], "blocker_reason")
	a.update(2, object{"status": "blocked", "blocker_reason": "No keys"})
	a.fails("INVALID_ARGUMENT", "update_task", object{"task_id": 2, "blocker_reason": ""})
	contains(t, a.call("get_blocked_tasks", nil), `"total_count":1`, `"id":2`, `"blocker_reason":"No keys"`)
	equal(t, a.task(1).Status, "todo")
	for spelled, status := range map[string]string{"inprogress": "in_progress", "In Review": "in_review", "DONE": "done", "canceled": "cancelled", "to_be_deleted": "to_be_deleted"} {
		moved := a.update(2, object{"status": spelled})
		equal(t, moved.Status+moved.BlockerReason, status)
	}
}

func TestDeletingIsSoftAndTakesSubtasks(t *testing.T) {
	s := newChatbot(t)
	a := s.planner()
	for parent := range 4 {
		a.create(object{"title": "Level", "parent_task_id": parent})
	}
	a.create(object{"title": "After", "depends_on": 2})
	a.call("delete_task", object{"task_id": 4})
	equal(t, a.call("delete_task", object{"task_id": 1}), `{"success":true,"task_id":1,"deleted_count":3,"cascade":true}`)
	equal(t, a.ids("list_tasks", nil), []int{5})
	equal(t, a.ids("get_next_tasks", nil), []int{5})
	equal(t, a.ids("search_tasks", object{"search_term": "Level"}), nil)
	for _, tool := range []string{"get_task", "update_task", "delete_task", "get_task_tree", "get_task_comments", "get_task_context"} {
		a.fails("NOT_FOUND", tool, object{"task_id": 2})
	}
	a.fails("NOT_FOUND", "create_task", object{"title": "x", "parent_task_id": 2})
	a.fails("NOT_FOUND", "create_task", object{"title": "x", "depends_on": 2})

	contains(t, a.call("restore_task", object{"task_id": 1}), `"restored_count":3`)
	equal(t, a.ids("get_next_tasks", nil), []int{1, 2, 3})
	a.fails("CONFLICT", "restore_task", object{"task_id": 1})
	contains(t, a.call("delete_task", object{"task_id": 1, "cascade": "false"}), `"deleted_count":1,"cascade":false`)
	equal(t, a.ids("list_tasks", nil), []int{5, 3, 2})
	contains(t, a.call("cleanup_deleted_tasks", object{"days": 0}), `"purged_count":2`)
	a.fails("NOT_FOUND", "restore_task", object{"task_id": 1})
	equal(t, a.task(2).ParentID, 0)
	equal(t, a.create(object{"title": "Ids are not used again"}).ID, 6)
}

func TestCleanupPurgesAfterThirtyDays(t *testing.T) {
	s := newChatbot(t)
	for id, days := range []int{29, 31} {
		s.importBeads(object{"id": fmt.Sprint("old-", id), "title": "Old", "status": "tombstone", "deleted_at": time.Now().AddDate(0, 0, -days)})
	}
	a := s.planner()
	purged := callJSON[object](a, "cleanup_deleted_tasks", nil)
	equal(t, []any{purged["success"], purged["purged_count"], purged["cutoff_days"], purged["cutoff_date"] != nil}, []any{true, 1.0, 30.0, true})
	equal(t, a.ids("list_tasks_advanced", object{"deleted": true}), []int{1})
}

// importBeads is the quick way to many tasks, or to old ones.
func (s *sandbox) importBeads(issues ...object) {
	s.t.Helper()
	if result := s.runWithInput(encode(s.t, issues), "xfile", "task", "import"); result.code != 0 {
		s.t.Fatal(result.stderr)
	}
}

func (s *sandbox) importMany(count int, fields object) {
	s.t.Helper()
	var issues []object
	for i := range count {
		issues = append(issues, object{"id": fmt.Sprint("many-", i), "title": fmt.Sprint("Authentication ", i)})
		maps.Copy(issues[i], fields)
	}
	s.importBeads(issues...)
}

func TestListsAreSummariesUnlessDetailsAreAskedFor(t *testing.T) {
	a := newChatbot(t).planner()
	a.create(object{"title": "Authentication", "description": "Long", "status": "in_progress"})
	a.create(object{"title": "Child", "parent_task_id": 1})
	a.create(object{"title": "Grandchild", "parent_task_id": 2})
	for mode, keys := range map[any]string{nil: summaryKeys, "summary": summaryKeys, "details": detailKeys} {
		for tool, arguments := range map[string]object{"list_tasks": {"status": "in_progress"}, "search_tasks": {"search_term": "authentication"}} {
			arguments["mode"] = mode
			page := callJSON[taskPage](a, tool, arguments)
			equal(t, []any{page.Total, keysOf(page.Items[0])}, []any{1, keys})
		}
		node := callJSON[object](a, "get_task_tree", object{"task_id": 1, "mode": mode})
		for _, title := range []string{"Authentication", "Child", "Grandchild"} {
			children := node["subtasks"].([]any)
			delete(node, "subtasks")
			equal(t, []any{node["title"], keysOf(node)}, []any{title, keys})
			node, _ = append(children, nil)[0].(object)
		}
	}
	equal(t, a.ids("list_tasks", object{"parent_task_id": 1}), []int{2})
	equal(t, a.ids("list_tasks", object{"parent_task_id": 0}), []int{1})
}

func TestPagesCoverAListOnce(t *testing.T) {
	s := newChatbot(t)
	s.importMany(450, object{"status": "in_progress"})
	a := s.planner()
	for tool, arguments := range map[string]object{"list_tasks": {"status": "in_progress"}, "search_tasks": {"query": "authentication"}} {
		var all []int
		for offset := 0; ; offset += 100 {
			arguments["offset"] = offset
			page := callJSON[taskPage](a, tool, arguments)
			equal(t, []int{page.Total, page.Returned, page.Limit, page.Offset}, []int{450, min(100, 450-offset), 100, offset})
			for _, item := range page.Items {
				all = append(all, int(item["id"].(float64)))
			}
			if page.Returned < page.Limit {
				break
			}
		}
		slices.Reverse(all)
		equal(t, []any{slices.IsSorted(all), len(slices.Compact(all))}, []any{true, 450})
	}
	equal(t, a.call("list_tasks", object{"limit": 1000, "offset": 9000}), `{"total_count":450,"returned_count":0,"limit":1000,"offset":9000,"items":[]}`)
}

func TestALargeListIsWarnedOfAndThenRefused(t *testing.T) {
	s := newChatbot(t)
	s.importMany(60, object{"description": strings.Repeat("word ", 1000)})
	a := s.planner()
	details := func(limit int) object { return object{"mode": "details", "limit": limit} }
	equal(t, callJSON[taskPage](a, "list_tasks", details(10)).Warning, "")
	contains(t, callJSON[taskPage](a, "list_tasks", details(12)).Warning, "near the limit of 15000")
	refused := a.fails("RESPONSE_SIZE_EXCEEDED", "list_tasks", details(14))
	equal(t, []any{refused.Error.Details["max_tokens"], refused.Error.Details["actual_tokens"].(float64) > 15000}, []any{15000.0, true})
	contains(t, refused.Suggestion, "at most 10 items", "summary")
	a.fails("RESPONSE_SIZE_EXCEEDED", "search_tasks", object{"query": "word", "mode": "details"})
	equal(t, len(a.ids("list_tasks", object{"mode": "summary"})), 60)

	var ids []int
	for id := 2; id <= 16; id++ {
		a.update(id, object{"parent_task_id": 1})
		ids = append(ids, id)
	}
	a.fails("RESPONSE_SIZE_EXCEEDED", "get_task_tree", object{"task_id": 1, "mode": "details"})
	contains(t, a.call("bulk_update_tasks", object{"task_ids": ids, "status": "done"}), `"count":15`, "the call succeeded")
	equal(t, len(a.ids("list_tasks", object{"status": "done"})), 15)

	dense := strings.Repeat("𒀱", 10000)
	contains(t, a.call("create_task", object{"title": "Dense", "description": dense}), "they are stored whole")
	equal(t, s.shownTask(61).Description, dense)
}

func TestUsageIsCountedForEveryTool(t *testing.T) {
	s := newChatbot(t)
	a := s.planner()
	a.create(object{"title": "One"})
	a.create(object{"title": "A secret title"})
	a.fails("INVALID_ARGUMENT", "create_task", nil)
	a.read("bot.py")
	a.call("list_tasks", object{"workspace_path": s.otherProject("other", "").root})
	stats := callJSON[object](a, "get_usage_stats", nil)
	equal(t, keysOf(stats), "date_range filter success_rate successful_calls timeline tools total_calls")
	contains(t, encode(t, stats), `"total_calls":4`, `"successful_calls":3`, `"success_rate":75`, `"days":30`, `"tool_name":null`, `"date":"20`,
		`"tools":[{"calls":3,"success_rate":66.67,"successful":2,"tool_name":"create_task"},{"calls":1,"success_rate":100,"successful":1,"tool_name":"read_with_context"}]`)
	contains(t, a.call("get_usage_stats", object{"days": 7, "tool_name": "create_task"}), `"total_calls":3`, `"days":7`, `"filter":{"tool_name":"create_task"`)
	lacks(t, s.read(filepath.Join(s.home, "master.db"))+s.read(filepath.Join(s.home, "master.db-wal")), "secret")
}

func TestTagsGroupTasks(t *testing.T) {
	a := newChatbot(t).planner()
	equal(t, a.create(object{"title": "Implement user authentication", "tags": " Backend  security\tproject:auth-refactor backend"}).Tags, "backend security project:auth-refactor")
	a.create(object{"title": "Add login UI", "tags": []string{"frontend", "ui", "project:auth-refactor"}})
	a.create(object{"title": "Other", "tags": "project:auth"})
	for tags, want := range map[string][]int{"project:auth-refactor": {2, 1}, "PROJECT:AUTH": {3}, "ui project:auth-refactor": {2}, "end": nil, "%": nil} {
		equal(t, a.ids("list_tasks", object{"tags": tags}), want)
	}
	a.update(1, object{"tags": "api backend project:workspace-metadata"})
	equal(t, a.ids("list_tasks", object{"tags": "project:auth-refactor"}), []int{2})
	equal(t, a.ids("list_tasks", object{"tags": "project:workspace-metadata"}), []int{1})
}

func TestAnUpdateChangesOnlyWhatItNames(t *testing.T) {
	a := newChatbot(t).planner()
	a.create(object{"title": "First"})
	full := a.create(object{"title": "Full", "description": "Text", "parent_task_id": "1", "depends_on": "[1]", "tags": "a", "file_references": `["bot.py"]`, "assignee": "kim"})
	equal(t, a.update(2, object{"title": nil, "description": nil, "depends_on": nil, "parent_task_id": nil}), full)
	cleared := a.update(2, object{"description": "", "parent_task_id": 0, "depends_on": []int{}, "tags": "", "file_references": []string{}, "assignee": ""})
	equal(t, cleared, task{ID: 2, Title: "Full", Status: "todo", Priority: "medium", Version: 2,
		CreatedBy: full.CreatedBy, CreatedAt: full.CreatedAt, UpdatedAt: cleared.UpdatedAt, Workspace: full.Workspace})
	a.fails("CONFLICT", "update_task", object{"task_id": 2, "title": "Stale", "if_version": 1})
}

func TestTasksFromAnotherProjectAreFoundOut(t *testing.T) {
	s := newChatbot(t)
	other := s.otherProject("billing", "-- pay.py --\n")
	a := s.planner()
	a.create(object{"title": "Ours", "file_references": s.path("bot.py"), "tags": "project", "description": "See " + s.path("main.py") + " and /api/users."})
	equal(t, callJSON[object](a, "validate_task_workspace", object{"task_id": 1}), object{"valid": true, "task_id": 1.0, "current_workspace": s.root,
		"task_workspace": s.root, "workspace_match": true, "warnings": []any{}, "metadata": a.task(1).Workspace})
	clean := callJSON[object](a, "audit_workspace_integrity", nil)
	equal(t, keysOf(clean), "audit_timestamp contamination_found issues recommendations statistics workspace_path")
	equal(t, []any{clean["contamination_found"], clean["recommendations"]}, []any{false, []any{}})

	other.xfile("task", "add", "Theirs", "--tag", "project:billing", "--description", "In "+other.path("pay.py"))
	s.runWithInput(other.xfile("task", "export"), "xfile", "task", "import")
	contains(t, a.call("validate_task_workspace", object{"task_id": 2}), `"valid":false`, `"workspace_match":false`, `"task_workspace":"`+other.root, "not this project")
	a.create(object{"title": "Pasted", "file_references": other.path("pay.py")})
	a.call("create_entity", object{"entity_type": "file", "name": "Pay", "identifier": other.path("pay.py")})
	s.importBeads(object{"id": "old", "title": "Without metadata"})
	contains(t, a.call("validate_task_workspace", object{"task_id": 4}), `"valid":true`, `"metadata":null`, "no workspace metadata")

	found := func(arguments object) map[string]int {
		return callJSON[struct{ Statistics map[string]int }](a, "audit_workspace_integrity", arguments).Statistics
	}
	all := map[string]int{"contaminated_tasks": 2, "contaminated_entities": 1, "file_reference_mismatches": 1, "suspicious_tags": 1,
		"git_repo_mismatches": 1, "entity_identifier_mismatches": 1, "description_path_references": 1, "lost_links": 1}
	equal(t, found(nil), all)
	contains(t, a.call("audit_workspace_integrity", nil), `"contamination_found":true`, `"suspicious_tags":[{"task_id":2,"title":"Theirs","found":["project:billing"]}]`)
	equal(t, found(object{"check_git_repo": false})["git_repo_mismatches"], 0)
	a.call("delete_task", object{"task_id": 2})
	equal(t, found(nil)["contaminated_tasks"], 1)
	equal(t, found(object{"include_deleted": true}), all)
}
