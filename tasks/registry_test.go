package tasks

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"xfile/internal/fixture"
	"xfile/tasks/internal/database"
)

func storeAt(t *testing.T, r *Registry, path string) store {
	return store{ok(r.Project(t.Context(), path)), t}
}

func TestPathsWithOneHashGetProjectsOfTheirOwnEvenIfTheRegistryIsLost(t *testing.T) {
	folder, paths := t.TempDir(), []string{"/home/u/p31552", "/home/u/p40381"}
	r := newRegistry(t, folder)
	first, second := storeAt(t, r, paths[0]), storeAt(t, r, paths[1])
	first.create(paths[0], Change{})
	second.create(paths[1], Change{})
	if alone := storeAt(t, newRegistry(t, t.TempDir()), paths[1]); alone.Info.ID != first.Info.ID || second.Info.ID == first.Info.ID {
		t.Errorf("the ids are %s and %s, and %s for the second alone", first.Info.ID, second.Info.ID, alone.Info.ID)
	}
	check(r.Close())
	check(os.Remove(filepath.Join(folder, "master.db")))
	r = newRegistry(t, folder)
	equal(t, len(ok(r.Projects(t.Context()))), 2)
	equal(t, []string{storeAt(t, r, paths[1]).get(1).Title, storeAt(t, r, paths[0]).get(1).Title}, []string{paths[1], paths[0]})
}

func TestLookingCreatesNothing(t *testing.T) {
	folder := t.TempDir()
	r := newRegistry(t, folder)
	equal(t, ok(r.Find(t.Context(), "/project")) == nil, true)
	equal(t, ok(r.Projects(t.Context())), nil)
	equal(t, filesIn(folder), nil)
}

func TestAMissingOrDamagedDatabaseIsNotReplaced(t *testing.T) {
	r := newRegistry(t, t.TempDir())
	file := r.databasePath(storeAt(t, r, "/project").Info.ID)
	check(r.Close())
	check(os.WriteFile(file, []byte("something else, and long enough to be taken for a header"), 0o600))
	before := filesIn(filepath.Dir(file))
	contains(t, refusal(r.Project(t.Context(), "/project")), "UNAVAILABLE", "not a database")
	equal(t, filesIn(filepath.Dir(file)), before)
	check(os.Remove(file))
	contains(t, refusal(r.Project(t.Context(), "/project")), "UNAVAILABLE", "is missing")
	ok(r.Delete(t.Context(), ok(r.Projects(t.Context()))[0].ID))
	equal(t, storeAt(t, r, "/project").create("Anew", Change{}).ID, 1)
}

func TestRelinkingMovesTasksButOverwritesNone(t *testing.T) {
	r, ctx := newRegistry(t, t.TempDir()), t.Context()
	old := storeAt(t, r, "/old")
	old.create("Moved", Change{})
	r.RecordUse("/old", "get_task", false)
	storeAt(t, r, "/taken").create("Theirs", Change{})
	contains(t, refusal(r.Relink(ctx, old.Info.ID, "/taken")), "CONFLICT")
	equal(t, storeAt(t, r, "/taken").get(1).Title, "Theirs")

	storeAt(t, r, "/new")
	ok(r.Relink(ctx, old.Info.ID, "/new"))
	equal(t, storeAt(t, r, "/new").get(1).Title, "Moved")
	equal(t, ok(old.KnownPaths(ctx)), []string{"/old", "/new"})
	equal(t, ok(r.Usage(ctx, "/new", time.Time{}))[0].Calls, 1)
	equal(t, storeAt(t, r, "/old").ids(Filter{}), nil)
}

func TestDeletingAProjectLeavesABackup(t *testing.T) {
	r := newRegistry(t, t.TempDir())
	s := storeAt(t, r, "/project").fill()
	export := s.export()
	equal(t, string(ok(os.ReadFile(ok(r.Delete(t.Context(), s.Info.ID))))), export)
	contains(t, refusal(s.Create(t.Context(), Origin{}, Change{Title: new("Late")})), "has just been deleted")
	equal(t, ok(r.Projects(t.Context())), nil)

	s = storeAt(t, r, "/project")
	equal(t, s.ids(Filter{Text: "delay"}), nil)
	s.load(export)
	equal(t, s.export(), export)
	s.checkDerived()
}

var addVersion = flag.Bool("add-version", false, "write the fixture of the newest schemas")

// The fixtures lie outside this package, whose files are all embedded in the commands.
func versionFolder(project, registry int) string {
	return filepath.Join(fixture.Root(), "testdata", "databases", fmt.Sprintf("project-v%d-registry-v%d", project, registry))
}

func writeVersion(t *testing.T, folder string) {
	check(os.RemoveAll(folder))
	r := newRegistry(t, folder)
	s := storeAt(t, r, "/project").fill()
	s.Info = ok(r.Configure(t.Context(), s.Info.ID, func(info *ProjectInfo) { info.Name, info.DevScript = "Fixture", "make dev" }))
	r.RecordUse("/project", "get_task", true)
	check(os.WriteFile(filepath.Join(folder, "export.jsonl"), []byte(s.export()), 0o644))
	check(r.Close())
	check(os.RemoveAll(r.backups()))
	for _, lock := range []string{filepath.Join(folder, "master.db"), r.databasePath(s.Info.ID)} {
		check(os.Remove(lock + ".lock"))
	}
}

func definitions(t *testing.T, db *database.DB) (all []string) {
	check(db.Read(t.Context(), 0, func(tx *database.Tx) error {
		all = database.Column[string](tx, "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name")
		return nil
	}))
	return all
}

func TestTheDatabasesOfEveryVersionOpenWhole(t *testing.T) {
	newest := versionFolder(len(projectSchema), len(registrySchema))
	if *addVersion {
		writeVersion(t, newest)
	}
	if !exists(newest) {
		t.Fatal("a schema has a new version: run go test ./tasks -run EveryVersion -add-version")
	}
	fresh := newRegistry(t, t.TempDir())
	freshProject := storeAt(t, fresh, "/project")
	for _, version := range ok(filepath.Glob(filepath.Join(filepath.Dir(newest), "*"))) {
		folder := t.TempDir()
		check(os.CopyFS(folder, os.DirFS(version)))
		r := newRegistry(t, folder)
		s := storeAt(t, r, "/project")
		equal(t, s.export(), string(ok(os.ReadFile(filepath.Join(version, "export.jsonl")))))
		equal(t, []any{s.Info.DevScript, ok(r.Usage(t.Context(), "/project", time.Time{}))[0].Failures, s.ids(Filter{Text: "delay"})}, []any{"make dev", 1, []int{1}})
		equal(t, s.create("Next", Change{}).ID, 6)
		s.checkDerived()
		// This fails if a migration is changed rather than added.
		equal(t, definitions(t, s.db), definitions(t, freshProject.db))
		equal(t, definitions(t, r.master.DB), definitions(t, fresh.master.DB))
	}
}
