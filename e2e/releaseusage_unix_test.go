//go:build unix

// A user's work with every tool, and with the commands that print JSON. A release does it to make the data of its recording,
// and today's commands do it to show that their results still have the same fields. So add to it, and take nothing away.

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"xfile/internal/fixture"
)

// The ids of the tasks that later steps come back to. The others have ids between these.
const (
	epicTask = iota + 1
	pythonTask
	typeScriptTask
	goTask
	openAttemptTask

	purgedTask = 16
)

// userSettings has, with the executors before it, each key of config.yml but those of a team.
const userSettings = `    args: [--quiet]
    env: {COLOUR: none}
max_running_attempts: 4
container: {image: "", cli: podman, network: none, env: [COLOUR]}
forges:
  git.example.test: {type: gitea, token_env: FORGE_TOKEN, api_url: "https://git.example.test/api/v1"}
`

// withReleaseProject makes project.txtar the project.
func (s *sandbox) withReleaseProject() *sandbox {
	s.t.Helper()
	archive, err := filepath.Abs(filepath.Join(releasesFolder, "project.txtar"))
	must(s.t, err)
	files, refactored := map[string]string{}, map[string]string{}
	for name, content := range fixture.Parse(s.read(archive)).Files {
		if rest, isRefactored := strings.CutPrefix(name, "refactored/"); isRefactored {
			refactored[rest] = content
		} else {
			files[name] = content
		}
	}
	s = s.repository("project", files)
	s.git("switch", "-q", "-c", "refactored")
	for name, content := range refactored {
		s.write(name, content)
	}
	s.commit()
	s.git("switch", "-q", "main")
	return s.withEnv("XFILE_USER=kim").forAttempts(userSettings)
}

// usage adds the fields of each result that it gets to a surface.
type usage struct {
	*sandbox
	agent   *agent
	offered surface
}

func (s *sandbox) useEverything(offered surface) {
	s.t.Helper()
	s = s.withForge()
	u := &usage{s, s.planner(), offered}
	u.readCode()
	u.linkTasks()
	u.runAttempts()
	u.planTasks()
	u.keepEntities()
	u.workInEditor()
	u.deleteTasks()
	u.readTasks()
	u.manageProjects()
	for _, tool := range u.agent.tools() {
		if !offered["tool "+tool.Name]["answers"] {
			s.t.Logf("%s is never called here, so a recording would lack the fields of its result", tool.Name)
		}
	}
	u.agent.close()
}

// note adds the fields of a result, if that is JSON.
func (u *usage) note(subject, result string) {
	u.offered.add(subject, "answers")
	var value any
	if json.Unmarshal([]byte(result), &value) == nil {
		u.offered.add(subject, valueFacts("result", value)...)
	}
}

// valueFacts is schemaFacts for a value that has no schema.
func valueFacts(path string, value any) (facts []string) {
	facts = []string{path}
	switch value := value.(type) {
	case object:
		for name, member := range value {
			facts = append(facts, valueFacts(path+"."+name, member)...)
		}
	case []any:
		for _, item := range value {
			facts = append(facts, valueFacts(path+"[]", item)...)
		}
	case string:
		return []string{path + ": string"}
	case float64:
		return []string{path + ": number"}
	case bool:
		return []string{path + ": boolean"}
	case nil:
		return nil
	}
	return facts
}

func (u *usage) call(tool string, arguments object) string {
	u.t.Helper()
	result := u.agent.call(tool, arguments)
	u.note("tool "+tool, result)
	return result
}

// command runs a subcommand such as "task add" with --json.
func (u *usage) command(subcommand string, arguments ...string) {
	u.t.Helper()
	words := append(strings.Fields(subcommand), arguments...)
	u.note("command xfile "+subcommand, u.xfile(append(words, "--json")...))
}

func (u *usage) readCode() {
	u.call("read_with_context", object{"file_path": "cart.py", "offset": 1, "limit": 10, "token_budget": 300})
	u.call("query_relationships", object{"file_path": "prices.py", "depth": 2})
	u.call("query_relationships", object{"symbol": "server/store.go::Store.Reserve", "direction": "used_by"})
	u.call("find_symbol", object{"query": "Box.create", "file_path": "web"})
	u.call("export_graph", object{"format": "json"})
	u.command("deps", "prices.py")
	u.command("find", "total")
	u.command("index")
	u.command("stats")
	u.command("status")
	event := u.readEvent("cart.py")
	maps.Copy(event, object{"hook_event_name": "PostToolUse", "session_id": "one", "cwd": u.root})
	u.note("command xfile hook", u.withPatientHook().hookOutput(encode(u.t, event)))

	prices := u.read("prices.py")
	u.write("prices.py", strings.Replace(prices, "total(items, ", "total(items, tax, ", 1))
	u.call("check_changes", object{"base": "HEAD"})
	u.note("command xfile check", u.run("xfile", "check", "--json").stdout)
	u.write("prices.py", prices)
}

// linkTasks makes links of every form, to every kind of declaration whose identity could be mistaken.
func (u *usage) linkTasks() {
	u.call("set_snippet", object{"name": "review", "content": "Ask for a review."})
	u.call("create_task", object{"title": "Open the shop", "description": "Größe & «price»\n\n@review", "priority": "high",
		"tags": "epic backend", "created_by": "lee"})
	u.call("create_task", object{"title": "Python links", "parent_task_id": epicTask, "file_references": []string{
		"prices.py", "prices.py:5", "prices.py:9-10", "prices.py::total", "prices.py::CURRENCY", "prices.py::Price",
		"prices.py::Price.cents", "prices.py::Price.parse", "prices.py::Price.scale", "prices.py:25", "prices.py:27",
		"prices.py::Price.euros", "prices.py:32", "prices.py:36", "prices.py::not_yet_written",
	}})
	u.call("create_task", object{"title": "TypeScript links", "parent_task_id": epicTask, "file_references": []string{
		"web/box.ts", "web/box.ts::Box", "web/box.ts::Box.limit", "web/box.ts::Box.items", "web/box.ts::Box.create",
		"web/box.ts::Box.size", "web/box.ts:12", "web/box.ts:16", // the name, then the static and the instance method that have it
		"web/box.ts::Box.take", "web/box.ts:20", "web/box.ts:21", "web/box.ts:23", // the name, then each overload and the body
		"web/box.ts::label", "web/box.ts:28", "web/app.js::show", "web/app.js:1",
	}})
	u.command("task add", "Go links", "--parent", fmt.Sprint(epicTask), "--depends-on", fmt.Sprint(pythonTask), "--tag", "backend",
		"--at", "server/store.go", "--at", "server/store.go:1", "--at", "server/store.go:10-12", "--at", "server/store.go::Store",
		"--at", "server/store.go::Store.counts", "--at", "server/store.go::Store.Reserve", "--at", "server/order.go::Store.Restock")
	u.command("task link", fmt.Sprint(goTask), "server/order.go::Order")
	u.command("task link", fmt.Sprint(goTask), "cart.py")
	u.command("task unlink", fmt.Sprint(goTask), "cart.py")
}

// runAttempts leaves one attempt open, one merged and cleaned up, one in a pull request, and one stopped.
func (u *usage) runAttempts() {
	start := func(title, script string) attempt {
		arguments := object{"task_id": u.scripted(u.agent, title, script), "executor": "script", "variant": "loud"}
		return decode[attempt](u.t, u.call("start_workspace_session", arguments))
	}
	open := u.agent.await(start("Left open", `echo '{"session_id": "s1"}'; `+commits("open.txt", "open")), "finished")
	u.call("get_workspace", open.args())
	u.note("tool get_context", u.at(open.Path).planner().call("get_context", object{}))
	u.command("attempt show", open.ID)

	merged := u.agent.await(start("Merged", commits("merged.txt", "merged")), "finished")
	u.call("merge_workspace", merged.args())
	u.command("attempt clean", merged.ID)

	proposed := u.agent.await(start("Proposed", commits("proposed.txt", "proposed")), "finished")
	for _, tool := range []string{"push_workspace_branch", "create_workspace_pr", "get_workspace_pr_status", "refresh_workspace_pr_status"} {
		u.call(tool, proposed.args())
	}

	u.call("stop_workspace_session", start("Stopped", "sleep 600").args())
	u.command("attempt list")
}

// planTasks gives the project a task of each status, with comments and history.
func (u *usage) planTasks() {
	create := func(title string) int { return decode[task](u.t, u.call("create_task", object{"title": title})).ID }
	blocked, cancelled, doomed, claimed := create("Blocked"), create("Cancelled"), create("To be deleted"), create("Claimed")
	u.call("update_task", object{"id": blocked, "status": "blocked", "blocker_reason": "No supplier", "priority": "low", "if_version": 1,
		"depends_on": []int{pythonTask, typeScriptTask}})
	u.call("bulk_update_tasks", object{"task_ids": []int{doomed}, "status": "to_be_deleted"})
	u.call("claim_task", object{"task_id": claimed, "assignee": "lee"})
	u.call("assign_task", object{"task_id": pythonTask, "assignee": "ana"})
	u.call("add_task_comment", object{"task_id": epicTask, "content": "Before **Friday**.\nPlease 🙏", "author": "lee"})
	u.call("add_agent_metadata", object{"task_id": epicTask, "agent_name": "planner", "action": "split", "summary": "In three"})
	u.command("task cancel", fmt.Sprint(cancelled))
	u.command("task comment", fmt.Sprint(epicTask), "Agreed")
	u.command("task edit", fmt.Sprint(goTask), "--description", "Count the stock", "--assignee", "kim")
}

func (u *usage) keepEntities() {
	const file, vendor, former = 1, 2, 3
	u.call("create_entity", object{"entity_type": "file", "name": "Packing", "identifier": "web/box.ts::Box.create", "tags": "web"})
	u.call("create_entity", object{"entity_type": "other", "name": "Acme", "identifier": "vendor-7", "metadata": object{"phase": 1}})
	u.call("create_entity", object{"entity_type": "other", "name": "Former vendor"})
	u.call("update_entity", object{"entity_id": vendor, "description": "Delivers the boxes"})
	for _, entity := range []int{file, vendor, former} {
		u.call("link_entity_to_task", object{"task_id": epicTask, "entity_id": entity})
	}
	u.call("unlink_entity_from_task", object{"task_id": epicTask, "entity_id": former})
	u.call("delete_entity", object{"entity_id": former})
	u.call("get_entity", object{"entity_id": vendor})
	u.call("list_entities", object{"mode": "details"})
	u.call("search_entities", object{"query": "acme"})
	u.call("get_task_entities", object{"task_id": epicTask})
	u.call("get_entity_tasks", object{"entity_id": file})
}

func (u *usage) workInEditor() {
	e := u.editor()
	defer e.close()
	u.offered.add("lsp capabilities", capabilityFacts("", e.capabilities)...)
	execute := func(command string, arguments ...any) string {
		params := object{"command": command, "arguments": append([]any{u.uri("cart.py")}, arguments...)}
		result := string(e.result("workspace/executeCommand", params))
		u.note("lsp command "+command, result)
		return result
	}
	id := decode[task](u.t, execute("xfile.createTask", "cart.py::checkout", "From the editor")).ID
	execute("xfile.linkTask", id, "cart.py", "cart.py::checkout")
	execute("xfile.startTask", id)
	execute("xfile.listTasks", []int{id})
	execute("xfile.openTask", id)
	execute("xfile.showUsers", "checkout")
	call := func(operation string, arguments object) {
		params := object{"uri": u.uri("cart.py"), "operation": operation, "arguments": arguments}
		u.note("lsp xfile/call "+operation, string(e.result("xfile/call", params)))
	}
	call("create_task", object{"title": "From a view"})
	call("update_task", object{"task_id": id, "priority": "low"})
	call("add_task_comment", object{"task_id": id, "content": "Seen"})
	call("browse_tasks", object{})
	call("describe_task", object{"task_id": id})
	call("query_relationships", object{})
	execute("xfile.finishTask", id)
}

// capabilityFacts keeps the values too: a capability that turns false is no longer offered.
func capabilityFacts(path string, value any) (facts []string) {
	switch value := value.(type) {
	case object:
		for name, member := range value {
			facts = append(facts, capabilityFacts(strings.TrimPrefix(path+"."+name, "."), member)...)
		}
	case []any:
		for _, item := range value {
			facts = append(facts, capabilityFacts(path, item)...)
		}
	default:
		facts = []string{fmt.Sprint(path, ": ", value)}
	}
	return facts
}

// deleteTasks purges the newest task, and leaves another deleted.
func (u *usage) deleteTasks() {
	deleted := decode[task](u.t, u.call("create_task", object{"title": "Deleted", "file_references": []string{"cart.py::checkout"}})).ID
	equal(u.t, u.agent.create(object{"title": "Purged"}).ID, purgedTask)
	u.call("delete_task", object{"task_id": purgedTask})
	u.call("cleanup_deleted_tasks", object{"days": 0})
	u.command("task delete", fmt.Sprint(deleted))
	u.call("restore_task", object{"task_id": deleted})
	u.call("delete_task", object{"task_id": deleted})
}

func (u *usage) readTasks() {
	for _, id := range []int{epicTask, goTask, openAttemptTask} {
		for _, tool := range strings.Fields(`get_task get_task_tree get_task_comments get_task_context get_task_relationships
			get_task_history get_agent_metadata validate_task_workspace`) {
			u.call(tool, object{"task_id": id})
		}
	}
	for _, mode := range []string{"summary", "details"} {
		for _, tool := range []string{"list_tasks", "list_tasks_advanced", "get_next_tasks", "get_blocked_tasks"} {
			u.call(tool, object{"mode": mode})
		}
		u.call("search_tasks", object{"query": "links", "mode": mode})
	}
	u.call("list_snippets", object{})
	u.call("audit_workspace_integrity", object{})
	for _, subcommand := range []string{"task list", "task next", "task tree", "task audit"} {
		u.command(subcommand)
	}
	u.command("task search", "links")
	u.command("task show", fmt.Sprint(epicTask))
	u.command("task history", fmt.Sprint(goTask))
	refusal, _ := u.agent.try("get_task", object{"task_id": purgedTask})
	u.note("tool that refuses", refusal)
}

func (u *usage) manageProjects() {
	other := u.otherProject("notes", "-- notes.md --\n")
	other.xfile("task", "add", "In another project")
	u.call("set_project_name", object{"friendly_name": "The shop"})
	u.command("project set", "--dev-script", "make dev", "--dev-script-dir", "web", "--agent-dir", "server")
	u.command("project repos add", other.root)
	for _, tool := range []string{"list_projects", "get_project_info", "list_repos", "get_usage_stats"} {
		u.call(tool, object{})
	}
	for _, subcommand := range []string{"project list", "project show", "project repos"} {
		u.command(subcommand)
	}
}
