//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"xfile/internal/base/text"
)

func (s *sandbox) database() string {
	return xfileJSON[struct{ Database string }](s, "project", "show").Database
}

func TestAServerFollowsADatabaseThatIsReplacedUnderIt(t *testing.T) {
	s := newChatbot(t).withEnv("XFILE_NO_DAEMON=1")
	a := s.planner()
	a.create(object{"title": "Small"})
	file := s.database()
	small := s.read(file)
	a.create(object{"title": "Large", "description": strings.Repeat("word ", 1990)})
	large := s.read(file)

	overwrite := func(content string) { must(t, os.WriteFile(file, []byte(content), 0o600)) }
	rename := func(content string) {
		must(t, os.WriteFile(file+".copy", []byte(content), 0o600))
		must(t, os.Rename(file+".copy", file))
	}
	moveFolder := func(content string) {
		must(t, os.Rename(filepath.Dir(file), filepath.Join(t.TempDir(), "databases")))
		must(t, os.Mkdir(filepath.Dir(file), 0o700))
		overwrite(content)
	}
	for _, replace := range []func(string){overwrite, rename, moveFolder} {
		replace(small)
		a.create(object{"title": "By the server"})
		equal(t, s.titles(), []string{"#2 By the server", "#1 Small"})
		// The server still holds the index of the smaller file's log.
		replace(large)
		s.xfile("task", "add", "By a command")
		a.create(object{"title": "By the server"})
		equal(t, s.titles(), []string{"#3 By a command", "#4 By the server", "#2 Large", "#1 Small"})
	}

	must(t, os.Rename(file, file+".away"))
	contains(t, a.fails("UNAVAILABLE", "create_task", object{"title": "Refused"}).Suggestion, "xfile project restore")
	must(t, os.Remove(file+"-wal"))
	must(t, os.Rename(file+".away", file))
	equal(t, a.create(object{"title": "Back"}).ID, 5)
	equal(t, len(s.titles()), 5)
}

func TestAnEditorAndABoardShowADatabaseThatWasPutBack(t *testing.T) {
	s := newChatbot(t)
	s.xfile("task", "add", "Copied", "--at", "retry.py::retry_with_backoff")
	file := s.database()
	copied := s.read(file)
	s.xfile("task", "edit", "1", "--title", "Replaced")
	e := s.editor()
	e.open("retry.py")
	contains(t, strings.Join(e.lensTitles("retry.py"), "\n"), "Replaced")
	next := s.board().events("")
	before := next()["tasks"]
	must(t, os.WriteFile(file, []byte(copied), 0o600))
	eventually(t, true, func() bool {
		mark := next()["tasks"]
		return mark != before && mark != ""
	})
	contains(t, strings.Join(e.lensTitles("retry.py"), "\n"), "Copied")
}

func TestBackupsAreListedRestoredAndRepairedFromWhileAServerRuns(t *testing.T) {
	s := newChatbot(t)
	a := s.planner()
	contains(t, s.xfile("project", "backup", "--list"), "no backups")
	a.create(object{"title": "First"})
	a.create(object{"title": "Second"})
	s.xfile("project", "name", "Bot")
	contains(t, s.xfile("project", "backup"), "Backed up to "+s.home, "manual", "routine")
	a.create(object{"title": "Third"})
	_, undo, _ := strings.Cut(s.withEnv("XFILE_NO_DAEMON=1").xfile("project", "restore"), "To undo it: xfile ")
	equal(t, a.ids("list_tasks", nil), []int{2, 1})
	contains(t, s.xfile(strings.Fields(undo)...), "Restored 3 tasks")

	contains(t, s.xfile("project", "repair"), "is sound")
	a.create(object{"title": "In no backup"})
	file := s.database()
	s.write("../xfile-home/master.db", "not a database any more")
	must(t, os.WriteFile(file, []byte("damaged"+s.read(file)[7:]), 0o600))
	contains(t, s.xfileFails(1, "task", "list"), "xfile project repair")
	contains(t, a.read("bot.py"), "no tasks are shown")
	contains(t, s.xfile("project", "backup", "--list"), "before-restore")
	contains(t, s.withEnv("XFILE_NO_DAEMON=1").xfile("project", "repair", "--project", "Bot"), "Saved 4 tasks")
	equal(t, a.create(object{"title": "Fifth"}).ID, 5)

	s.xfile("project", "delete", "Bot", "--yes")
	contains(t, s.xfile("project", "restore"), "Restored 5 tasks")
}

func TestARestoreGoesBackToAnOldBackupAndNotToOneThatItMakes(t *testing.T) {
	s := newChatbot(t)
	s.xfile("task", "add", "Wanted")
	s.xfile("task", "delete", "1")
	routine := xfileJSON[struct{ Backups []struct{ Path string } }](s, "project", "backup", "--list").Backups[0].Path
	project, _, _ := strings.Cut(filepath.Base(routine), "-")
	must(t, os.Rename(routine, filepath.Join(filepath.Dir(routine), project+"-20200101T000000.000-routine.jsonl")))
	s.xfile("project", "restore")
	equal(t, s.titles(), []string{"#1 Wanted"})
}

func TestATeamsTasksAreBackedUpButNotRolledBack(t *testing.T) {
	s, server := newTeam(t)
	s.xfile("task", "add", "Own")
	member := s.joining(teamURL(server))
	member.xfile("task", "add", "Shared")
	contains(t, s.read(xfileJSON[struct{ Backup string }](member, "project", "backup").Backup), "Shared")
	contains(t, member.xfileFails(1, "project", "restore"), "xfile task import", "--local")
	member.xfile("project", "restore", "--local")
	equal(t, [][]string{s.titles(), member.titles()}, [][]string{{"#1 Own"}, {"#1 Shared"}})
}

func TestAnUnrelatedRepositoryDoesNotInheritTasks(t *testing.T) {
	s := newSandbox(t, "-- LICENSE --\nMIT\n-- a.py --\nold = 1\n")
	s.xfile("task", "add", "Old task", "--at", "a.py")
	id := xfileJSON[struct{ ID string }](s, "project", "show").ID
	replace := func(content string) {
		must(t, os.RemoveAll(s.root))
		s.otherProject("project", "-- LICENSE --\nMIT\n-- a.py --\n"+content)
	}
	replace("new = 2\n")
	contains(t, s.xfileFails(1, "task", "add", "Astray"), "another repository", "xfile project relink "+id, "xfile project set-aside "+id)
	read := s.xfile("read", "a.py")
	contains(t, read, "no tasks are shown")
	lacks(t, read, "Old task")
	s.xfile("project", "relink", id)
	equal(t, s.titles(), []string{"#1 Old task"})

	replace("third = 3\n")
	s.xfileFails(1, "task", "list")
	s.xfile("project", "set-aside", id)
	s.xfile("task", "add", "New task")
	equal(t, s.titles(), []string{"#1 New task"})
	contains(t, s.xfile("task", "list", "--project", id), "Old task")
}

func TestARepositoryKeepsItsTasksThroughClonesAndRewrites(t *testing.T) {
	s := newSandbox(t, "-- a.py --\n0\n")
	edit := func(s *sandbox, content string) {
		s.write("a.py", content)
		s.commit()
	}
	// reclone moves the repository away, lets it change there, and clones it to the old path.
	reclone := func(change func(moved *sandbox), flags ...string) {
		moved := s.at(filepath.Join(t.TempDir(), "moved"))
		must(t, os.Rename(s.root, moved.root))
		change(moved)
		moved.git(append([]string{"clone", "-q", "file://" + moved.root, s.root}, flags...)...)
		s.git("remote", "remove", "origin")
	}
	s.remove(".git")
	s.xfile("task", "add", "Kept")
	for _, step := range []struct {
		name string
		take func()
	}{
		{"a repository with no commit", func() { s.git("init", "-q", "-b", "main") }},
		{"its first commit", func() { edit(s, "1") }},
		{"a history rewritten in place", func() {
			s.write("a.py", "2")
			s.git("commit", "-qa", "--amend", "-m", "Rewritten")
			s.git("reflog", "expire", "--expire=now", "--all")
			s.git("gc", "-q", "--prune=now")
		}},
		{"a fresh clone", func() { reclone(func(moved *sandbox) { edit(moved, "3") }) }},
		{"a clone of a rewritten history", func() {
			reclone(func(moved *sandbox) {
				moved.git("checkout", "-q", "--orphan", "again")
				moved.git("commit", "-qm", "Squashed")
				edit(moved, "4")
			}, "--single-branch")
		}},
		{"a shallow clone", func() { reclone(func(moved *sandbox) { edit(moved, "5") }, "--depth=1") }},
		{"a folder without its history", func() { s.remove(".git") }},
	} {
		step.take()
		t.Log(step.name)
		equal(t, s.titles(), []string{"#1 Kept"})
	}
}

func TestNoCommandPassesOnControlCharactersFromARepository(t *testing.T) {
	const name = "a\x1b[2J\a\x7f\u009b\u202e\u2066b"
	s := sandboxOf(t, map[string]string{
		name + ".ts": "export function f(a: number) {}\nexport class K { '" + name + "'() {} }\n",
		"main.ts":    "import { f, K } from './" + name + "';\nf(1);\nnew K()['" + name + "']();\n",
	})
	s.xfile("task", "add", name, "--at", name+".ts")
	s.write(name+".ts", "export function f() {}\nexport class K { '"+name+"'() {} }\n")
	for _, line := range []string{"export", "export --format dot", "export --format mermaid", "deps main.ts", "deps main.ts --json",
		"find K", "find K --json", "check", "check --json", "read main.ts --limit 1 --offset 2", "task show 1", "task show 1 --json",
		"task context 1", "task export", "task list", "deps " + name + ".ts::absent --json"} {
		result := s.run("xfile", strings.Fields(line)...)
		output := strings.NewReplacer("\n", "", "\t", "").Replace(result.stdout + result.stderr)
		if !strings.Contains(output, "[2J") || strings.ContainsFunc(output, text.IsControl) {
			t.Errorf("xfile %q printed %q", line, output)
		}
	}
	equal(t, decode[struct{ Files []string }](t, s.xfile("export")).Files, []string{name + ".ts", "main.ts"})
}
