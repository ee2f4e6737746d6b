package tasks

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"xfile/internal/base/fault"
)

const pageSize = 4096

func kindsOf(all []Backup) (kinds []BackupKind) {
	for _, backup := range all {
		kinds = append(kinds, backup.Kind)
	}
	return kinds
}

// records returns an export without its first line, which has the counters.
func records(export string) string { return export[strings.IndexByte(export, '\n'):] }

func TestRoutineBackupsAreMadeWhenDueAndOnlyTheyAreRotated(t *testing.T) {
	folder := t.TempDir()
	r := newRegistry(t, folder)
	s := storeAt(t, r, "/project")
	id := s.Info.ID
	equal(t, ok(r.Backups(id)), nil)
	s.fill()
	equal(t, kindsOf(ok(r.Backups(id))), []BackupKind{Routine})

	check(os.RemoveAll(r.backups()))
	lastSunday := time.Now().UTC().Truncate(7 * 24 * time.Hour).Add(-7*24*time.Hour - time.Hour)
	ok(r.writeBackup(id, Manual, lastSunday.AddDate(-1, 0, 0), &archive{}))
	for days := range 30 {
		for _, earlier := range []time.Duration{0, time.Hour} {
			ok(r.writeBackup(id, Routine, lastSunday.AddDate(0, 0, -days).Add(-earlier), &archive{}))
		}
	}
	storeAt(t, newRegistry(t, folder), "/project") // a later process, which only reads
	all := ok(r.Backups(id))
	equal(t, string(ok(os.ReadFile(all[0].Path))), s.export())
	var hours []int
	for _, backup := range all[1 : len(all)-1] {
		hours = append(hours, int(lastSunday.Sub(backup.At).Hours()))
	}
	equal(t, hours, []int{0, 1, 24, 25, 48, 72, 96, 120, 7 * 24, 14 * 24})
	equal(t, all[len(all)-1].Kind, Manual)
}

func TestARestoreKeepsWhatItReplacesAndGivesNoIDTwice(t *testing.T) {
	r, ctx := newRegistry(t, t.TempDir()), t.Context()
	s := storeAt(t, r, "/project").fill()
	backedUp := s.export()
	ok(r.BackUp(ctx, s.Project))
	s.update(1, Change{Title: new("Later")})
	s.create("Sixth", Change{})
	later := s.export()

	restored := ok(r.Restore(ctx, s.Info.ID, ""))
	equal(t, records(s.export()), records(backedUp))
	s.checkDerived()
	equal(t, s.create("Seventh", Change{}).ID, 7)
	ok(r.Restore(ctx, s.Info.ID, filepath.Base(restored.Replaced)))
	equal(t, records(s.export()), records(later))

	current, bad := s.export(), filepath.Join(t.TempDir(), "bad")
	for content, want := range map[string]string{later[:len(later)-20]: "cannot be used", beadsExport: "is not a backup", "": "is empty",
		"SQLite format 3\x00 and no more": "is not a backup"} {
		check(os.WriteFile(bad, []byte(content), 0o600))
		contains(t, refusal(r.Restore(ctx, s.Info.ID, bad)), "INVALID_ARGUMENT", want)
	}
	contains(t, refusal(r.Restore(ctx, s.Info.ID, "absent.jsonl")), "NOT_FOUND")
	contains(t, refusal(r.Restore(ctx, s.Info.ID, s.Database())), "database itself")
	check(os.WriteFile(bad, []byte(backedUp), 0o600))
	check(os.RemoveAll(r.backups()))
	contains(t, refusal(r.Restore(ctx, s.Info.ID, "")), "there is no backup")
	check(os.WriteFile(r.backups(), nil, 0o600))
	contains(t, refusal(r.Restore(ctx, s.Info.ID, bad)), "nothing was restored")
	equal(t, s.export(), current)
}

func TestEveryWriteDuringARestoreIsInTheProjectOrInWhatItReplaced(t *testing.T) {
	folder := t.TempDir()
	r := newRegistry(t, folder)
	s := storeAt(t, r, "/project").fill()
	backup := ok(r.BackUp(t.Context(), s.Project))
	writer := storeAt(t, newRegistry(t, folder), "/project")
	var writing sync.WaitGroup
	var titles []string
	writing.Go(func() {
		for i := range 30 {
			titles = append(titles, writer.create(fmt.Sprint("Number ", i, "."), Change{}).Title)
		}
	})
	replaced := ok(r.Restore(t.Context(), s.Info.ID, backup)).Replaced
	writing.Wait()
	contains(t, s.export()+string(ok(os.ReadFile(replaced))), titles...)
}

func TestARestoreMendsADatabaseThatIsDamagedOrMissing(t *testing.T) {
	r, ctx := newRegistry(t, t.TempDir()), t.Context()
	s := storeAt(t, r, "/project").fill()
	backedUp, copied := s.export(), filepath.Join(t.TempDir(), "copy.db")
	check(os.WriteFile(copied, ok(os.ReadFile(s.Database())), 0o600))
	ok(r.BackUp(ctx, s.Project))
	s.create("After the backup", Change{})
	damaged := ok(os.ReadFile(s.Database()))
	clear(damaged[:100])
	check(os.WriteFile(s.Database(), damaged, 0o600))

	restored := ok(r.Restore(ctx, s.Info.ID, ""))
	equal(t, records(s.export()), records(backedUp))
	equal(t, bytes.Equal(ok(os.ReadFile(restored.Damaged)), damaged), true)
	contains(t, string(ok(os.ReadFile(restored.Replaced))), "After the backup")

	check(os.Remove(s.Database()))
	contains(t, refusal(r.Repair(ctx, s.Info.ID)), "is missing")
	ok(r.Restore(ctx, s.Info.ID, copied))
	equal(t, s.export(), backedUp)
}

// damageable returns a closed project of many pages that has no backup, and its file's content.
func damageable(t *testing.T) (r *Registry, id, export string, sound []byte) {
	r = newRegistry(t, t.TempDir())
	s := storeAt(t, r, "/project").fill()
	s.load(largeExport(60))
	s.create("Long", Change{Description: new(strings.Repeat("Überlänge ", 999) + "end")})
	export = s.export()
	check(r.Close())
	check(os.RemoveAll(r.backups()))
	return r, s.Info.ID, export, ok(os.ReadFile(r.databasePath(s.Info.ID)))
}

func TestARepairLosesNothingToDamageOutsideTheRows(t *testing.T) {
	t.Parallel()
	r, id, export, sound := damageable(t)
	equal(t, ok(r.Repair(t.Context(), id)).Damaged, "")
	for _, length := range []int{16, pageSize} {
		damaged := bytes.Clone(sound)
		clear(damaged[:length])
		check(os.WriteFile(r.databasePath(id), damaged, 0o600))
		_, err := r.Project(t.Context(), "/project")
		contains(t, fault.From(err).Suggestion, "xfile project repair")
		ok(r.Repair(t.Context(), id))
		s := storeAt(t, r, "/project")
		equal(t, s.export(), export)
		s.checkDerived()
	}
}

func TestARepairSaysWhatIsLostAndTakesThatFromABackup(t *testing.T) {
	t.Parallel()
	r, id, export, sound := damageable(t)
	ctx, damaged := t.Context(), bytes.Clone(sound)
	for i := 0; i < len(damaged); i += pageSize {
		page := damaged[i : i+pageSize]
		hasFirstTasks := bytes.Contains(page, []byte("No keys")) && bytes.Contains(page, []byte("missing.py"))
		if hasFirstTasks || bytes.Contains(page, []byte("länge end")) {
			clear(page)
		}
	}
	check(os.WriteFile(r.databasePath(id), damaged, 0o600))
	notes := strings.Join(ok(r.Repair(ctx, id)).Notes, "\n")
	contains(t, notes, "lost, with", "#1, #2", "the end of the description is lost")
	contains(t, storeAt(t, r, "/project").export(), "Überlänge", "[rest lost]")

	check(os.WriteFile(r.databasePath(id), sound, 0o600))
	ok(r.BackUp(ctx, storeAt(t, r, "/project").Project))
	check(os.WriteFile(r.databasePath(id), damaged, 0o600))
	contains(t, strings.Join(ok(r.Repair(ctx, id)).Notes, "\n"), "as in the backup, without any later change: #1, #2")
	equal(t, storeAt(t, r, "/project").export(), export)
}

func TestARepairOfAnyDamageGivesASoundDatabase(t *testing.T) {
	t.Parallel()
	r, id, _, sound := damageable(t)
	random := rand.New(rand.NewPCG(1, 0))
	for round := range 8 {
		damaged := bytes.Clone(sound[:len(sound)-random.IntN(len(sound)/2)-pageSize])
		for range round * 200 {
			damaged[100+random.IntN(len(damaged)-100)] = byte(random.IntN(256))
		}
		check(os.WriteFile(r.databasePath(id), damaged, 0o600))
		check(os.RemoveAll(r.backups()))
		equal(t, ok(r.Repair(t.Context(), id)).Damaged != "", true)
		s := storeAt(t, r, "/project")
		s.checkDerived()
		equal(t, s.get(s.create("Next", Change{}).ID).Title, "Next")
		system(sqlite).newStore(t).load(s.export())
	}
}

func overwriting(offset int, replacement []byte) func([]byte) []byte {
	return func(content []byte) []byte {
		copy(content[offset:], replacement)
		return content
	}
}

func TestADamagedRegistryLosesNothing(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"overwritten":  func([]byte) []byte { return bytes.Repeat([]byte("x"), 5000) },
		"emptied":      func([]byte) []byte { return nil },
		"cut short":    func(b []byte) []byte { return b[:pageSize+10] },
		"a name":       func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("Shop"), []byte("Sh0p")) },
		"a version":    overwriting(60, []byte("junk")),
		"no version":   overwriting(60, make([]byte, 4)),
		"an index":     overwriting(3*pageSize+3, make([]byte, 2)),
		"usage's page": overwriting(4*pageSize, make([]byte, pageSize)),
	} {
		t.Run(name, func(t *testing.T) {
			r, ctx := newRegistry(t, t.TempDir()), t.Context()
			s := storeAt(t, r, "/project")
			s.create("Kept", Change{})
			ok(r.Delete(ctx, storeAt(t, r, "/deleted").Info.ID))
			r.RecordUse("/project", "get_task", true)
			want := ok(r.Configure(ctx, s.Info.ID, func(info *ProjectInfo) {
				info.Name, info.DevScript, info.DevScriptFolder, info.AgentFolder = "Shop", "make dev", "web", "api"
				info.Repositories = []string{"/library"}
			}))
			refusal(r.Configure(ctx, s.Info.ID, func(info *ProjectInfo) { info.Name, info.AgentFolder = "Refused", "../outside" }))
			check(os.WriteFile(r.masterPath(), damage(ok(os.ReadFile(r.masterPath()))), 0o600))

			s = storeAt(t, r, "/project")
			want.LastAccessed = s.Info.LastAccessed
			equal(t, ok(r.Projects(ctx)), []ProjectInfo{want})
			equal(t, s.get(1).Title, "Kept")
			equal(t, ok(r.Usage(ctx, "/project", time.Time{}))[0].Failures, 1)
			equal(t, len(ok(filepath.Glob(filepath.Join(r.backups(), "master-*-damaged.db")))) == 1, name != "a name")
		})
	}
}

func TestADamagedRegistryOfTheFirstReleaseKeepsItsNames(t *testing.T) {
	folder := t.TempDir()
	check(os.CopyFS(folder, os.DirFS(versionFolder(1, 1))))
	r := newRegistry(t, folder)
	damaged := ok(os.ReadFile(r.masterPath()))
	clear(damaged[:pageSize])
	check(os.WriteFile(r.masterPath(), damaged, 0o600))
	info := storeAt(t, r, "/project").Info
	equal(t, []string{info.Name, info.DevScript}, []string{"Fixture", "make dev"})
}

func TestAnOlderRegistryThatIsPutBackLearnsOfLaterProjects(t *testing.T) {
	r, ctx := newRegistry(t, t.TempDir()), t.Context()
	deleted := storeAt(t, r, "/deleted").Info.ID
	older := ok(os.ReadFile(r.masterPath()))
	ok(r.Delete(ctx, deleted))
	later := storeAt(t, r, "/later")
	ok(r.Configure(ctx, later.Info.ID, func(info *ProjectInfo) { info.Name = "Later" }))
	check(os.WriteFile(r.masterPath(), older, 0o600))
	equal(t, ok(r.ByID(ctx, later.Info.ID)).Info.Name, "Later")
	equal(t, storeAt(t, r, "/deleted").create("Anew", Change{}).ID, 1)
}
