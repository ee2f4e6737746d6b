package tasks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"xfile/internal/fixture"
)

// taskMCPFolder has a database for each workspace, whose two tasks are all from the same second.
func taskMCPFolder(t *testing.T, workspaces ...string) string {
	folder := t.TempDir()
	master := foreignDatabase(t, filepath.Join(folder, "master.db"), "CREATE TABLE projects (id, workspace_path, friendly_name)")
	for i, workspace := range workspaces {
		name := filepath.Base(workspace)
		ok(master.Exec("INSERT INTO projects VALUES (?, ?, ?)", i, workspace, "The "+name))
		check(foreignDatabase(t, filepath.Join(folder, "databases", fmt.Sprintf("project_%d.db", i)), fmt.Sprintf(`
			CREATE TABLE tasks (id INTEGER PRIMARY KEY, title, status, depends_on, file_references, created_at);
			INSERT INTO tasks VALUES (1, 'First of %[1]s', 'todo', NULL, '["a.py::f", "%[2]s/a.py"]', '2025-11-01 10:00:00'),
				(2, 'Second of %[1]s', 'todo', '[1]', NULL, '2025-11-01 10:00:00')`, name, filepath.ToSlash(workspace))).Close())
	}
	return folder
}

func TestTaskMCPsDatabasesOfSubfoldersAndWorktreesComeToo(t *testing.T) {
	root := ok(filepath.EvalSymlinks(fixture.Parse("-- a.py --\n-- web/a.py --\n").Commit(t)))
	outside := ok(filepath.EvalSymlinks(t.TempDir()))
	tree, removed, nested := filepath.Join(outside, "tree"), filepath.Join(outside, "removed"), filepath.Join(root, "nested")
	fixture.Git(t, root, "worktree", "add", "-q", tree)
	fixture.Git(t, root, "worktree", "add", "-q", removed)
	check(os.RemoveAll(removed))
	fixture.Git(t, root, "init", "-q", nested)
	folder := taskMCPFolder(t, filepath.Join(root, "web"), root, tree, removed, filepath.Join(root, "gone"),
		nested, outside, filepath.Join(outside, "lost"))

	onBoth(t, func(t *testing.T, on system) {
		s := on.newStore(t)
		s.Info.Path = root
		report := ok(s.ImportTaskMCP(t.Context(), folder))
		equal(t, []any{report.Added, report.ProjectName}, []any{10, "The " + filepath.Base(root)})
		equal(t, report.Renumbered[filepath.Join(root, "web")+"#1"], 3)
		notes := strings.Join(report.Notes, "\n")
		contains(t, notes, `the name "The web"`, nested+" were left out", "lost were left out: that folder is gone")
		equal(t, []any{s.get(3).Title, s.get(4).DependsOn, s.get(3).References[0]}, []any{"First of web", []int{3}, "web/a.py::f"})
		for id, want := range map[int]string{1: "a.py", 3: "web/a.py", 5: "a.py", 7: "a.py"} {
			for _, link := range ok(s.Links(t.Context(), s.get(id))) {
				equal(t, link.Anchors[0].Path, want)
			}
		}
		s.checkDerived()

		once := s.export()
		equal(t, ok(s.ImportTaskMCP(t.Context(), folder)).Unchanged, 10)
		equal(t, ok(s.ImportTaskMCP(t.Context(), filepath.Join(folder, "databases", "project_0.db"))).Unchanged, 2)
		equal(t, s.export(), once)
		equal(t, ok(s.ImportTaskMCP(t.Context(), filepath.Join(folder, "databases", "project_7.db"))).Added, 2)
	})
}

func TestTaskMCPsDatabasesComeAllOrNoneAndOnlyOnce(t *testing.T) {
	root := ok(filepath.EvalSymlinks(fixture.Parse("-- web/a.py --\n-- api/a.py --\n").Commit(t)))
	s, folder := storeAt(t, newRegistry(t, t.TempDir()), root), taskMCPFolder(t, filepath.Join(root, "web"), filepath.Join(root, "api"))
	web, api := filepath.Join(folder, "databases", "project_0.db"), filepath.Join(folder, "databases", "project_1.db")
	check(os.WriteFile(api, []byte(strings.Repeat("damaged ", 100)), 0o600))
	contains(t, refusal(s.ImportTaskMCP(t.Context(), folder)), api)
	equal(t, s.ids(Filter{}), nil)

	alone := filepath.Join(t.TempDir(), "copy.db")
	check(os.WriteFile(alone, ok(os.ReadFile(web)), 0o600))
	equal(t, ok(s.ImportTaskMCP(t.Context(), alone)).Added, 2)
	check(os.Remove(api))
	report := ok(s.ImportTaskMCP(t.Context(), folder))
	equal(t, report.Added, 0)
	contains(t, strings.Join(report.Notes, "\n"), api+" is missing")
}
