package e2e

import (
	"slices"
	"strings"
	"testing"
)

func (e *editor) callOn(name, operation string, arguments any) *message {
	e.t.Helper()
	return e.request("xfile/call", object{"uri": e.s.uri(name), "operation": operation, "arguments": arguments})
}

func TestViewsGetTasksAndRelationshipsWithURIs(t *testing.T) {
	s := newChatbot(t)
	e := s.editor(object{"rootUri": s.uri("net")}, withOptions(object{"ownViews": true}))
	s.xfile("task", "add", "Limit the queue", "--at", "net/client.py::Client.send")
	e.take("news of the task", func(m *message) bool {
		return m.Method == "xfile/changed" && strings.Contains(string(m.Params), `"tasks":true`)
	})
	contains(t, string(e.callOn("net", "browse_tasks", []any{}).Result), "Limit the queue")
	contains(t, string(e.callOn("net", "describe_task", object{"task_id": 1}).Result), `"uri":"`+s.uri("net/client.py"))
	contains(t, string(e.callOn("net/client.py", "query_relationships", nil).Result), `"uri":"`+s.uri("bot.py"))
}

func TestViewsReachOnlyTheirOwnProjectAndOperations(t *testing.T) {
	s := newChatbot(t)
	other := s.otherProject("other", "-- lib.py --\ndef f(): pass\n")
	other.xfile("task", "add", "Private")
	e := s.editor()
	contains(t, e.callOn(".", "delete_project", nil).Error.Message, "one of the operations add_task_comment")
	contains(t, e.callOn(other.root, "browse_tasks", nil).Error.Message, "open folder")
	contains(t, string(e.callOn(".", "browse_tasks", object{"workspace_path": other.root}).Result), `"total_count":0`)
	contains(t, e.callOn("bot.py", "query_relationships", object{"symbol": other.path("lib.py") + "::f"}).Error.Message, "is outside")
	contains(t, e.callOn(".", "describe_task", object{"task_id": 7}).Error.Message, "7")
	equal(t, e.request("xfile/call", []int{1}).code(), -32602)
	equal(t, len(e.heard("xfile/changed")), 0)
}

func TestTheModeFollowsTheEditorAndOutlivesTheProcess(t *testing.T) {
	s := newChatbot(t)
	e := s.editor(withOptions(object{"mode": object{"go": "companion"}}),
		object{"capabilities": object{"textDocument": object{"definition": object{"dynamicRegistration": true}}}})
	registered := func() (languages []string) {
		type registration struct {
			RegisterOptions struct{ DocumentSelector []struct{ Language string } }
		}
		e.next("client/unregisterCapability")
		all := decode[struct{ Registrations []registration }](t, e.next("client/registerCapability").Params).Registrations
		equal(t, len(all), 1)
		for _, filter := range all[0].RegisterOptions.DocumentSelector {
			languages = append(languages, filter.Language)
		}
		return slices.DeleteFunc(languages, func(language string) bool { return language == "" })
	}
	equal(t, []any{e.capabilities["definitionProvider"], e.capabilities["referencesProvider"]}, []any{false, true})
	equal(t, registered(), []string{"javascript", "python", "typescript"})
	equal(t, e.definition("bot.py", "await ^retry"), []string{"retry.py:4"})

	for _, settings := range []any{object{"xfile": object{"mode": object{"python": "companion"}}}, nil, object{"pyright": 1}} {
		e.notify("workspace/didChangeConfiguration", object{"settings": settings})
	}
	equal(t, registered(), []string{"go", "javascript", "typescript"})
	equal(t, e.definition("bot.py", "await ^retry"), nil)
	s.killShared()
	equal(t, e.definition("bot.py", "await ^retry"), nil)
	contains(t, e.hover("bot.py", "def ^run"), retrySignature)
}

func TestACompanionInEveryLanguageOffersNoNavigation(t *testing.T) {
	mode := object{"python": "companion", "go": "companion", "typescript": "companion", "javascript": "companion"}
	capabilities := newChatbot(t).editor(withOptions(object{"mode": mode})).capabilities
	equal(t, []any{capabilities["definitionProvider"], capabilities["workspaceSymbolProvider"], capabilities["hoverProvider"]}, []any{false, false, true})
}
