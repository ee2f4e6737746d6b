package tasks

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAnExportIsLosslessAndImportsOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		export := on.newStore(t).fill().export()
		for name, saved := range map[string]string{"as it is": export, "by Windows": "\ufeff" + strings.ReplaceAll(export, "\n", "\r\n\r\n"),
			"as a list": "[" + strings.ReplaceAll(strings.TrimSpace(export), "\n", ",\n") + "]"} {
			t.Run(name, func(t *testing.T) {
				s := on.newStore(t)
				equal(t, s.load(saved), Report{Format: formatName, Added: 4, Comments: 1, Entities: 2})
				equal(t, s.load(saved), Report{Format: formatName, Unchanged: 4})
				equal(t, s.export(), export)
				s.checkDerived()
				equal(t, s.create("Next", Change{}).ID, 6)
			})
		}
	})
}

func TestAnOldExportUndoesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		s, ctx := on.newStore(t).fill(), t.Context()
		old := s.export()
		s.update(1, Change{Title: new("Newer"), Status: new(Done), References: &[]string{}})
		ok(s.Delete(ctx, "kim", 3, true))
		ok(s.Restore(ctx, "kim", 5))
		ok(s.SetSnippet(ctx, "done", ""))
		ok(s.UnlinkEntity(ctx, 2, 1))
		ok(s.UpdateEntity(ctx, "kim", 1, EntityChange{Name: new("Newer")}))
		newer := s.export()
		s.load(old)
		equal(t, s.export(), newer)

		ok(s.Purge(ctx, "kim", 0))
		contains(t, strings.Join(s.load(old).Notes, "\n"), "#3 was purged here")
		equal(t, s.ids(Filter{Deleted: true}), []int{3})
	})
}

func TestTwoCopiesMergeFieldByField(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		here, there := on.newStore(t), on.newStore(t)
		here.create("Shared", Change{})
		there.load(here.export())
		here.update(1, Change{Title: new("From here")})
		there.update(1, Change{Priority: new(High)})
		ok(there.AddComment(t.Context(), "kim", 1, "From there"))
		here.create("Second here", Change{})
		there.create("Second there", Change{})
		there.create("Third there", Change{ParentID: new(2)})
		there.update(3, Change{DependsOn: &[]int{2}})

		equal(t, here.load(there.export()), Report{Format: formatName, Added: 2, Updated: 1, Comments: 1, Renumbered: map[string]int{"2": 4}})
		equal(t, []any{here.get(1).Title, here.get(1).Priority, here.get(3).ParentID, here.get(3).DependsOn}, []any{"From here", High, 4, []int{4}})
		equal(t, here.journal(3, History)[1], "depends_on:  > [4]")
		equal(t, here.load(there.export()).Unchanged, 3)
	})
}

func TestAnImportDropsTheEdgeThatClosesACycle(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		here, there := on.newStore(t), on.newStore(t)
		here.create("One", Change{})
		here.create("Two", Change{})
		there.load(here.export())
		here.update(1, Change{DependsOn: &[]int{2}, ParentID: new(2)})
		there.update(2, Change{DependsOn: &[]int{1}, ParentID: new(1)})
		equal(t, here.load(there.export()).Notes, []string{"task #2 lost its parent #1, which made a cycle", "task #2 lost its dependency #1, which made a cycle"})
		equal(t, here.get(1).DependsOn, []int{2})
		here.checkDerived()
	})
}

func TestABadImportNamesItsFaultAndAddsNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		export, s := on.newStore(t).fill().export(), on.newStore(t)
		empty, lines := s.export(), strings.SplitAfter(export, "\n")
		for want, input := range map[string]string{
			"is empty":                             " \n",
			"is not text":                          "SQLite format 3\x00\x10\x00",
			"is cut short":                         strings.Join(lines[:4], ""),
			"line 3: this is not a whole JSON":     lines[0] + lines[1] + lines[2][:40],
			"line 2: this is not a whole JSON":     lines[0] + "<<<<<<< HEAD\n" + lines[1],
			"line 2: priority must be one of":      strings.Replace(export, `"high"`, `"urgent"`, 1),
			"line 2: id cannot be a JSON string":   strings.Replace(export, `"id":1,`, `"id":"one",`, 1),
			"the task 1, or its uid, twice":        lines[0] + lines[1] + strings.Join(lines[1:], ""),
			"starts a second export":               export + export,
			"NEWER_DATABASE":                       strings.Replace(export, `"version":1`, `"version":2`, 1),
			"line 2: this is neither the start of": `{"id":"a","title":"Fine"}` + "\n" + `{"name":"other"}`,
		} {
			contains(t, refusal(s.Import(t.Context(), strings.NewReader(input))), want)
		}
		equal(t, s.export(), empty)
	})
}

const beadsExport = `{"id":"x-b","title":"Build","description":"Body","design":"Plan","acceptance_criteria":"Works","notes":"Note","status":"in_progress","priority":0,"issue_type":"bug","assignee":"kim","labels":["Needs review"],"estimated_minutes":30,"created_at":"2026-01-02T10:00:00.123456-08:00","updated_at":"2026-01-05T00:00:00Z","dependencies":[{"issue_id":"x-b","depends_on_id":"x-a","type":"Blocks "},{"issue_id":"x-b","depends_on_id":"x-a","type":"parent-child"},{"issue_id":"x-b","depends_on_id":"x-c","type":"related"},{"issue_id":"x-b","depends_on_id":"y-1","type":"blocks"}],"comments":[{"id":1,"author":"lee","text":"Hello","created_at":"2026-01-03T00:00:00Z"}]}
{"_type":"issue","id":"x-a","title":"Design","status":"closed","priority":2,"created_at":"2026-01-01T00:00:00Z","closed_at":"2026-01-04T00:00:00Z","close_reason":"Shipped"}
{"_type":"memory","key":"k","value":"v"}
{"id":"x-c","title":"Later","status":"deferred","priority":4,"created_at":"2026-01-03T00:00:00Z"}
{"id":"x-d","title":"Gone","status":"tombstone","priority":1,"created_at":"2026-01-04T00:00:00Z"}
{"id":"x-e","title":"Odd","status":"pinned","created_at":"2026-01-05T00:00:00Z"}
`

func TestBeadsIssuesBecomeTasks(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		s := on.newStore(t)
		report := s.load(beadsExport)
		equal(t, report.Renumbered, map[string]int{"x-a": 1, "x-b": 2, "x-c": 3, "x-d": 4, "x-e": 5})
		contains(t, strings.Join(report.Notes, "\n"), "line 3 was left out: it is a memory", "estimated_minutes", "related x-c, blocks y-1 (not in the file)", `status "pinned"`)
		built := s.get(2)
		equal(t, built, Task{ID: 2, UID: built.UID, Title: "Build", Description: "Body\n\n## Design\n\nPlan\n\n## Acceptance criteria\n\nWorks\n\n## Notes\n\nNote",
			Status: InProgress, Priority: High, ParentID: 1, DependsOn: []int{1}, Tags: "needs-review type:bug", Assignee: "kim", Version: 1,
			CreatedAt: time.Date(2026, 1, 2, 18, 0, 0, 123e6, time.UTC), UpdatedAt: time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)})
		equal(t, s.journal(2, Comment)[1], "Hello")
		equal(t, []any{s.get(1).CompletedAt.Day(), s.get(3).Status, s.get(3).Priority, s.ids(Filter{Deleted: true}), s.get(5).Tags}, []any{4, Blocked, Low, []int{4}, "status:pinned"})

		once := s.export()
		s.load(beadsExport)
		equal(t, s.export(), once)
	})
}

func TestALaterBeadsExportChangesOnlyWhatWasNotEditedHere(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		s := on.newStore(t)
		s.load(beadsExport)
		s.update(2, Change{Title: new("Edited here")})
		later := strings.NewReplacer(`"Build"`, `"Edited there"`, "in_progress", "closed", `"updated_at":"2026-01-05`, `"updated_at":"2026-01-06`).Replace(beadsExport)
		contains(t, strings.Join(s.load(later).Notes, "\n"), "task #2 keeps the title")
		s.load(beadsExport)
		equal(t, []any{s.get(2).Title, s.get(2).Status}, []any{"Edited here", Done})
	})
}

func TestForeignTextThatIsTooLongGoesIntoComments(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		s, long := on.newStore(t), strings.Repeat("é", 25000)
		contains(t, s.load(`{"id":"a","title":"Long","description":"` + long + `"}`).Notes[0], "the rest is in a comment")
		equal(t, s.get(1).Description+strings.TrimPrefix(strings.Join(s.journal(1, Comment), ""), "The rest of the description:\n"), long)
	})
}

// foreignDatabase leaves its connection open, as a running program would.
func foreignDatabase(t *testing.T, path, script string) *sql.DB {
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	db := ok(sql.Open("sqlite", path))
	t.Cleanup(func() { _ = db.Close() })
	ok(db.Exec("PRAGMA journal_mode = WAL; " + script))
	return db
}

const taskMCPTasks = `
CREATE TABLE tasks (id INTEGER PRIMARY KEY, title TEXT, description TEXT, status TEXT, priority TEXT, parent_task_id INTEGER, depends_on TEXT, tags TEXT,
	blocker_reason TEXT, file_references TEXT, created_by TEXT, created_at TIMESTAMP, updated_at TIMESTAMP, completed_at TIMESTAMP, deleted_at TIMESTAMP);
INSERT INTO tasks VALUES
	(1, 'Parent', NULL, 'done', 'high', NULL, NULL, NULL, NULL, NULL, 'c1', '2025-11-01T10:00:00.123456', '2025-11-02 10:00:00', '2025-11-02 10:00:00', '2025-11-03T10:00:00'),
	(2, 'Live child', 'Text', 'blocked', 'low', 1, '[7, 99]', 'a b', NULL, '["src/a.py"]', NULL, '2025-11-01T11:00:00', NULL, NULL, NULL),
	(7, 'In a cycle', NULL, 'todo', NULL, NULL, '["2"]', NULL, NULL, 'not json', NULL, '2025-11-01T12:00:00', NULL, NULL, NULL);`

const taskMCPEntities = `
ALTER TABLE tasks ADD COLUMN workspace_metadata TEXT;
UPDATE tasks SET file_references = '["/old/src/a.py"]', workspace_metadata = '{"workspace_path":"/old","git_root":null}' WHERE id = 2;
CREATE TABLE entities (id INTEGER PRIMARY KEY, entity_type TEXT, name TEXT, identifier TEXT, description TEXT, metadata TEXT, tags TEXT,
	created_by TEXT, created_at TEXT, updated_at TEXT, deleted_at TEXT);
INSERT INTO entities VALUES (3, 'other', 'ABC', 'ABC-INS', NULL, '{"phase": "active"}', 'vendor', NULL, '2025-11-01T10:00:00', NULL, NULL);
CREATE TABLE task_entity_links (id INTEGER PRIMARY KEY, task_id INTEGER, entity_id INTEGER, created_by TEXT, created_at TEXT, deleted_at TEXT);
INSERT INTO task_entity_links VALUES (1, 2, 3, 'c1', '2025-11-01T10:00:00', NULL), (2, 50, 3, 'c1', '2025-11-01T10:00:00', NULL);`

func filesIn(folder string) map[string]string {
	files := map[string]string{}
	for _, entry := range ok(os.ReadDir(folder)) {
		content, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		files[entry.Name()] = string(content)
	}
	return files
}

func TestATaskMCPDatabaseIsOnlyRead(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		s, file := on.newStore(t), filepath.Join(t.TempDir(), "a b#%", "project_1.db")
		check(foreignDatabase(t, file, taskMCPTasks).Close())
		before := filesIn(filepath.Dir(file))
		report := ok(s.ImportTaskMCP(t.Context(), file))
		equal(t, filesIn(filepath.Dir(file)), before)
		contains(t, strings.Join(report.Notes, "\n"), "#2 lost its dependency #99", "which made a cycle", "the file_references of #7 cannot be read")
		equal(t, s.ids(Filter{}), []int{7, 2})
		equal(t, []any{s.get(2).DependsOn, s.get(2).ParentID, s.get(2).References, s.get(2).BlockerReason != ""}, []any{[]int{7}, 1, []string{"src/a.py"}, true})
		equal(t, s.get(1).CreatedAt, time.Date(2025, 11, 1, 10, 0, 0, 123e6, time.Local))
		s.checkDerived()

		once := s.export()
		ok(s.ImportTaskMCP(t.Context(), file))
		equal(t, s.export(), once)
	})
}

func TestTaskMCPsFolderLeadsToTheProjectsDatabaseWhileItIsInUse(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		s, folder := on.newStore(t), t.TempDir()
		foreignDatabase(t, filepath.Join(folder, "databases", "project_1.db"), taskMCPTasks+taskMCPEntities)
		master := foreignDatabase(t, filepath.Join(folder, "master.db"), "CREATE TABLE projects (id, workspace_path); INSERT INTO projects VALUES ('1', '/old')")
		contains(t, refusal(s.ImportTaskMCP(t.Context(), folder)), "NOT_FOUND: Task MCP has no project at /project")
		s.Info.Path = ok(filepath.EvalSymlinks(t.TempDir()))
		ok(master.Exec("UPDATE projects SET workspace_path = ?", s.Info.Path))
		contains(t, strings.Join(ok(s.ImportTaskMCP(t.Context(), folder)).Notes, "\n"), "the link between task #50 and entity 3 was left out")
		equal(t, ok(s.EntitiesOf(t.Context(), 2, Window{})).Items[0].Item.Metadata, `{"phase": "active"}`)
		equal(t, ok(s.Links(t.Context(), s.get(2)))[0].Anchors, []Anchor{{Path: "src/a.py"}})

		foreignDatabase(t, filepath.Join(folder, "other.db"), "CREATE TABLE users (id)")
		contains(t, refusal(s.ImportTaskMCP(t.Context(), filepath.Join(folder, "other.db"))), "not one of Task MCP's")
	})
}

// It is large enough for a server to be sent it in parts.
func TestALargeImportIsWhole(t *testing.T) {
	export := largeExport(1200)
	onBoth(t, func(t *testing.T, on system) {
		s := on.newStore(t)
		equal(t, s.load(export), Report{Format: formatName, Added: 1200, Comments: 1200})
		equal(t, s.load(export), Report{Format: formatName, Unchanged: 1200})
		equal(t, s.export() == export, true)
		s.checkDerived()
	})
}

func TestAnEditedExportOverwritesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		s := on.newStore(t)
		s.load(strings.Replace(smallExport, `"uid":"e","id":3`, `"uid":"e","id":1`, 1))
		contains(t, s.load(strings.Replace(smallExport, `"uid":"b","title":"B"`, `"uid":"e","title":"E"`, 1)).Notes[0], "came back as the deleted task #4")
		equal(t, []string{s.get(1).Title, s.get(4).Title}, []string{"A", "E"})
		for want, edit := range map[string][2]string{"must be after the start of 1970": {"2026", "1970"}, "would pass the limit": {`"task":3`, `"task":1073741824`}} {
			contains(t, refusal(s.Import(t.Context(), strings.NewReader(strings.NewReplacer(edit[0], edit[1], `"uid":"a"`, `"uid":"z"`).Replace(smallExport)))), want)
		}
	})
}
