package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"xfile/internal/fixture"
)

func TestClaudeCodeWorksOnATaskInItsWorktree(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	program := s.claudeProgram()
	self, err := os.Executable()
	must(t, err)
	// The built-in executor finds this as claude. It runs the real one beside the model, where there is no other network.
	s = s.withProgram("claude", fmt.Sprintf(`%s=$(cat "$XFILE_HOME/model") %s=1 exec '%s' '%s' "$@"`, modelVariable, isolateVariable, self, program)).forClaude()
	s.requireNamespace()
	script := func(name string, turns ...toolUse) string {
		folder := filepath.Join(s.base, name)
		fixture.WriteFile(t, folder, "turns", encode(t, turns))
		fixture.WriteFile(t, s.home, "model", folder)
		return folder
	}
	first := script("first", toolUse{"Write", object{"file_path": "limits.py", "content": "LIMIT = 9\n"}},
		toolUse{"mcp__xfile__add_task_comment", object{"task_id": 1, "author": "claude", "content": "I added the limit."}})
	a := s.planner()
	id := a.create(object{"title": "Cap the total", "file_references": []string{"prices.py::total"}}).ID
	done := a.await(s.start(a, object{"task_id": id, "executor": "CLAUDE_CODE"}), "finished")

	contains(t, s.read(filepath.Join(first, "0")), "Cap the total", "def total(items)", "mcp__xfile__get_context")
	equal(t, s.at(done.Path).read("limits.py"), "LIMIT = 9\n")
	equal(t, isThere(s.path("limits.py")), false)
	contains(t, a.call("get_task_context", object{"task_id": id}), "I added the limit.")

	second := script("second")
	s.xfile("attempt", "follow-up", done.ID, "Now round it")
	a.await(done, "finished")
	contains(t, s.read(filepath.Join(second, "0")), "I added the limit.", "Now round it")
}
