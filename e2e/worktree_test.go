package e2e

import (
	"context"
	"net/url"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestAPinnedServerAnswersForTheWorktreeThatItRunsIn(t *testing.T) {
	s := newWorkshop(t)
	tree := s.worktree("trees/one", "one")
	tree.write("library.py", fetchAfter)
	tree.write("deep/only.py", "def only_here(): ...\n")
	a := tree.in("deep").agent("--root", s.root)
	contains(t, a.call("check_changes", nil), "app.py:2")
	contains(t, a.read("app.py"), "timeout")
	contains(t, a.call("find_symbol", object{"query": "only_here"}), "deep/only.py")
	lacks(t, a.read(s.path("app.py")), "timeout")

	contains(t, a.call("create_task", object{"title": "Shared", "file_references": "deep/only.py::only_here"}), `"state":"ok"`)
	contains(t, s.xfile("task", "list"), "Shared")

	event := encode(t, object{"hook_event_name": "Stop", "session_id": "one", "cwd": tree.root})
	contains(t, s.hookOutput(event, "--root", s.root), `\napp.py:2: `)

	s.git("worktree", "remove", "--force", tree.root)
	lacks(t, a.read("app.py"), "timeout")
}

func TestAPinnedServerFollowsNothingButARealWorktree(t *testing.T) {
	s := sandboxOf(t, map[string]string{"open/a.py": "main = 1\n", "closed.py": "closed = 1\n"})
	tree := s.worktree("../tree", "one")
	tree.write("open/a.py", "tree = 1\n")
	scoped := tree.agent("--root", s.path("open"))
	contains(t, scoped.read("a.py"), "tree = 1")
	scoped.fails("OUTSIDE_WORKSPACE", "read_with_context", object{"filepath": tree.path("closed.py")})

	pretender := s.at(filepath.Join(s.base, "pretender"))
	pretender.write(".git", tree.read(".git"))
	pretender.write("open/a.py", "pretender = 1\n")
	for _, elsewhere := range []*sandbox{pretender, s.otherProject("other", "-- open/a.py --\nother = 1\n")} {
		a := s.in(elsewhere.root).agent("--root", s.root)
		contains(t, a.read("open/a.py"), "main = 1")
		a.fails("OUTSIDE_WORKSPACE", "read_with_context", object{"filepath": elsewhere.path("open/a.py")})
	}
	contains(t, s.agent("--root", tree.root).read("open/a.py"), "tree = 1")
}

func TestAPinnedServerFollowsTheClientsRoots(t *testing.T) {
	for _, version := range []string{"2025-06-18", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			s := newWorkshop(t)
			tree := s.worktree("../a tree", "one")
			tree.write("library.py", fetchAfter)
			other := s.otherProject("other", "-- app.py --\n")
			uriOf := func(s *sandbox) string { return (&url.URL{Scheme: "file", Path: filepath.ToSlash(s.root)}).String() }

			client := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, nil)
			client.AddRoots(&mcp.Root{URI: uriOf(other)}, &mcp.Root{URI: uriOf(tree)}) //nolint:staticcheck // clients still use roots
			s.mayStartProcess()
			command := s.command(context.Background(), "xfile-mcp", "--root", s.root)
			transport := &mcp.CommandTransport{Command: command, TerminateDuration: patience}
			session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
			must(t, err)
			a := &agent{t, session}
			t.Cleanup(a.close)

			breakCount := func() int { return int(callJSON[object](a, "check_changes", nil)["break_count"].(float64)) }
			eventually(t, 1, breakCount)
			a.fails("OUTSIDE_WORKSPACE", "read_with_context", object{"filepath": other.path("app.py")})
			s.killShared()
			eventually(t, 1, breakCount)
			client.RemoveRoots(uriOf(tree)) //nolint:staticcheck // clients still use roots
			eventually(t, 0, breakCount)
		})
	}
}
