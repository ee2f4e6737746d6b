package e2e

import "testing"

func TestAVendorIsAnEntityThatTasksShare(t *testing.T) {
	a := newChatbot(t).planner()
	vendor := callJSON[object](a, "create_entity", object{"entity_type": "other", "name": "ABC Insurance", "identifier": "ABC-INS",
		"metadata": object{"phase": "active", "formats": []string{"xlsx", "pdf"}}, "tags": "Vendor insurance active"})
	const details = "created_at created_by deleted_at description entity_type id identifier metadata name tags updated_at updated_by"
	equal(t, keysOf(vendor), details)
	equal(t, []any{vendor["metadata"], vendor["tags"]}, []any{`{"formats":["xlsx","pdf"],"phase":"active"}`, "vendor insurance active"})
	equal(t, callJSON[object](a, "get_entity", object{"entity_id": 1}), vendor)
	a.call("create_entity", object{"entity_type": "file", "name": "Authentication Controller", "identifier": "/src/api/auth.py",
		"metadata": object{"language": "python", "line_count": 250}, "tags": "backend api authentication"})

	equal(t, a.ids("list_entities", nil), []int{2, 1})
	equal(t, a.ids("list_entities", object{"entity_type": "other", "tags": "vendor"}), []int{1})
	equal(t, a.ids("list_entities", object{"tags": "insur back"}), []int{2, 1})
	equal(t, a.ids("list_entities", object{"limit": 1, "offset": 1}), []int{1})
	for term, want := range map[string][]int{"abc insur": {1}, "auth.py": {2}, "%": nil, "a_c": nil} {
		equal(t, a.ids("search_entities", object{"search_term": term}), want)
	}
	equal(t, keysOf(callJSON[taskPage](a, "list_entities", nil).Items[0]), "created_at entity_type id identifier name tags")
	equal(t, keysOf(callJSON[taskPage](a, "search_entities", object{"query": "abc", "mode": "details"}).Items[0]), details)

	a.create(object{"title": "Urgent", "priority": "high"})
	a.create(object{"title": "Started", "status": "in_progress"})
	for _, pair := range [][2]int{{2, 1}, {1, 2}, {1, 1}} {
		link := callJSON[object](a, "link_entity_to_task", object{"task_id": pair[0], "entity_id": pair[1]})
		equal(t, keysOf(link), "created_at created_by entity_id link_id task_id")
	}
	a.fails("CONFLICT", "link_entity_to_task", object{"task_id": 1, "entity_id": 1})
	equal(t, a.ids("get_task_entities", object{"task_id": 1}), []int{1, 2})
	equal(t, a.ids("get_entity_tasks", object{"entity_id": 1}), []int{1, 2})
	equal(t, a.ids("get_entity_tasks", object{"entity_id": 1, "priority": "high"}), []int{1})
	equal(t, a.ids("get_entity_tasks", object{"entity_id": 1, "status": "in_progress"}), []int{2})
	for _, mode := range []string{"summary", "details"} {
		contains(t, a.call("get_task_entities", object{"task_id": 1, "mode": mode}), `"link_created_at":"20`, `"link_created_by":"e2e/`)
		contains(t, a.call("get_entity_tasks", object{"entity_id": 1, "mode": mode, "limit": 1}), `"total_count":2,"returned_count":1`, `"link_created_by":"e2e/`)
	}
	a.call("delete_task", object{"task_id": 2})
	equal(t, a.ids("get_entity_tasks", object{"entity_id": 1}), []int{1})

	equal(t, callJSON[object](a, "delete_entity", object{"entity_id": 1}), object{"success": true, "entity_id": 1.0, "deleted_links": 2.0})
	a.fails("NOT_FOUND", "get_entity", object{"entity_id": 1})
	equal(t, a.ids("list_entities", nil), []int{2})
	equal(t, a.ids("get_task_entities", object{"task_id": 1}), []int{2})
}

func TestAnIdentifierIsUniqueAmongLiveEntitiesOfAType(t *testing.T) {
	a := newChatbot(t).planner()
	entity := func(kind string, identifier any) object {
		return object{"entity_type": kind, "name": "Name", "identifier": identifier}
	}
	for _, allowed := range []object{entity("other", "x"), entity("file", "x"), entity("other", nil), entity("other", nil)} {
		a.call("create_entity", allowed)
	}
	a.fails("CONFLICT", "create_entity", entity("other", "x"))
	a.fails("CONFLICT", "update_entity", object{"entity_id": 3, "identifier": "x"})
	a.fails("CONFLICT", "update_entity", object{"entity_id": 2, "entity_type": "other"})
	a.call("delete_entity", object{"entity_id": 1})
	contains(t, a.call("create_entity", entity("other", "x")), `"id":5`)

	for _, metadata := range []any{[]int{1, 2}, "[1,2]"} {
		updated := callJSON[object](a, "update_entity", object{"entity_id": 5, "metadata": metadata})
		equal(t, []any{updated["metadata"], updated["identifier"], updated["updated_at"] != updated["created_at"]}, []any{"[1,2]", "x", true})
	}
}
