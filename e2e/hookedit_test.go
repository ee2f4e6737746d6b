package e2e

import (
	"fmt"
	"strings"
	"testing"
)

const (
	fetchBefore = "def fetch(address): ...\ndef store(value): ...\n"
	fetchAfter  = "def fetch(address, timeout): ...\ndef store(value): ...\n"
)

func newLibrary(t *testing.T, user string) *sandbox {
	return sandboxOf(t, map[string]string{"library.py": fetchBefore, "app.py": "from library import fetch, store\n" + user}).withPatientHook()
}

func TestHookNamesWhatEachClientsEditBroke(t *testing.T) {
	s := newLibrary(t, "fetch('a')\nstore()\n")
	s.write("library.py", strings.ReplaceAll(fetchAfter, "\n", "\r\n"))
	path := s.path("library.py")
	snake, camel := object{"file_path": path, "old_string": "address)", "new_string": "address, timeout)"}, object{"filePath": path, "oldString": "address)", "newString": "address, timeout)"}
	const patch = "*** Begin Patch\n*** Update File: gone.py\n-a\n+b\n*** Update File: library.py\n@@\n-def fetch(address): ...\n+def fetch(address, timeout): ...\n*** End Patch\n"
	for client, event := range map[string][]object{
		"claude, Edit":      {used("Edit", snake), {"tool_response": object{"originalFile": nil}}},
		"claude, MultiEdit": {used("MultiEdit", object{"file_path": path, "edits": []object{{"old_string": "address)", "new_string": "x)"}, {"old_string": "x)", "new_string": "address, timeout)"}}})},
		"claude, Write":     {used("Write", object{"file_path": path, "content": fetchAfter}), {"tool_response": object{"originalFile": fetchBefore}}},
		"codex":             {used("apply_patch", object{"command": patch})},
		"gemini":            {used("write_file", object{"file_path": "library.py"}), {"hook_event_name": "AfterTool", "tool_response": object{"returnDisplay": object{"originalContent": fetchBefore}}}},
		"opencode":          {used("apply_patch", object{"patchText": patch})},
		"vscode":            {used("replace_string_in_file", camel)},
		"vscode, several":   {used("multi_replace_string_in_file", object{"replacements": []object{camel}})},
	} {
		t.Log(client)
		added := s.hook(event...)
		contains(t, added, "that edit broke 1 use:\napp.py:2: ", "timeout")
		lacks(t, added, "app.py:3") // it was broken before
	}
	got := xfileJSON[stats](s, "stats")
	equal(t, []int{got.Edits, got.Breaks, got.Warnings["broken_use"]}, []int{8, 8, 1})

	contains(t, s.hook(used("Edit", snake), object{"tool_use_id": "1"}), "app.py:2")
	equal(t, s.hook(used("Edit", snake), object{"tool_use_id": "1"}), "")
	contains(t, s.withEnv("XFILE_NO_DAEMON=1").hook(used("Edit", snake), object{"tool_use_id": "2"}), "app.py:2")
}

func TestHookSaysNothingOfAnEditThatIsHarmlessOrUnknown(t *testing.T) {
	s := newLibrary(t, "fetch('a')\n")
	s.write("library.py", fetchAfter)
	for _, input := range []object{
		{"old_string": "store(item)", "new_string": "store(value)"},
		{"old_string": "class", "new_string": "def", "replace_all": true},
		{"old_string": "address)", "new_string": "not there"},
		{"old_string": "more", "new_string": ""},
		{"content": fetchAfter},
	} {
		input["file_path"] = s.path("library.py")
		equal(t, s.hook(used("Edit", input)), "")
	}
}

func TestHookNamesWhatAnEditProbablyBroke(t *testing.T) {
	s := newSandbox(t, "-- api.py --\nimport requests\nclass Api(requests.Session):\n    def pull(self): pass\n-- app.py --\nimport api\napi.Api().pull()\n")
	s.agent().call("check_changes", nil)
	s.replace("api.py", "pull", "fetch")
	edit := used("Edit", object{"file_path": s.path("api.py"), "old_string": "pull", "new_string": "fetch"})
	eventuallyContains(t, "probably broke 1 use:\napp.py:2: Api.pull was renamed to Api.fetch", func() string { return s.hook(edit) })
}

func TestHookCountsTheBreaksThatItDoesNotName(t *testing.T) {
	s := newLibrary(t, strings.Repeat("fetch('a')\n", 40))
	s.write("library.py", fetchAfter)
	added := s.hook(used("Write", object{"file_path": "library.py"}), object{"tool_response": object{"originalFile": fetchBefore}})
	contains(t, added, "broke 40 uses", "app.py:16: ", "and 25 more")
	lacks(t, added, "app.py:17")
}

func TestHookFollowsAPatchThatMovesAFile(t *testing.T) {
	s := newLibrary(t, "fetch('a')\n")
	s.remove("library.py")
	s.write("moved.py", fetchAfter)
	patch := fmt.Sprintf("*** Update File: %s\n*** Move to: moved.py\n-def fetch(address): ...\n+def fetch(address, timeout): ...\n", s.path("library.py"))
	contains(t, s.hook(used("apply_patch", object{"command": patch})), "app.py:1: ")
}

func TestHookChecksANewFile(t *testing.T) {
	s := newLibrary(t, "fetch()\n")
	s.write("fresh.py", "from library import fetch\nfetch()\n")
	file := object{"file_path": s.path("fresh.py")}
	for client, event := range map[string][]object{
		"claude":       {used("Write", file), {"tool_response": object{"type": "create", "originalFile": nil}}},
		"claude, Edit": {used("Edit", object{"file_path": "fresh.py", "old_string": "", "new_string": s.read("fresh.py")})},
		"codex":        {used("apply_patch", object{"command": "*** Add File: fresh.py\n+from library import fetch\n+fetch()\n"})},
		"gemini":       {used("write_file", file), {"tool_response": object{"returnDisplay": object{"isNewFile": true}}}},
		"cursor":       {used("Write", file)},
		"vscode":       {used("create_file", object{"filePath": s.path("fresh.py")})},
	} {
		t.Log(client)
		contains(t, s.hook(event...), "that edit broke 1 use:\nfresh.py:2: ")
	}
	s.write("fresh.py", "from library import fetch_all\n")
	contains(t, s.hook(used("Write", file)), "fresh.py:1: ", "fetch_all")
	equal(t, s.hook(used("Write", file), object{"tool_response": object{"type": "update"}}), "")
	equal(t, s.hook(used("Write", object{"file_path": "app.py"})), "") // it was there, with a text that the event does not tell
}
