//go:build unix

// xfile makes two promises: all that a release offered is still offered, and what users stored with it opens whole.
// The tests in this file hold today's commands to what testdata/releases has recorded of each release.
// testdata/releases/README.md describes the recordings.

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"xfile/internal/fixture"
)

const releasesFolder = "testdata/releases"

// release is the folder of one recording.
type release string

func recordedReleases(t *testing.T) (all []release) {
	t.Helper()
	entries, err := os.ReadDir(releasesFolder)
	must(t, err)
	for _, entry := range entries {
		if entry.IsDir() {
			all = append(all, releaseNamed(t, entry.Name()))
		}
	}
	return all
}

func releaseNamed(t *testing.T, name string) release {
	t.Helper()
	folder, err := filepath.Abs(filepath.Join(releasesFolder, name))
	must(t, err)
	return release(folder)
}

func (r release) name() string { return filepath.Base(string(r)) }

func (r release) path(name string) string { return filepath.Join(string(r), name) }

func (r release) read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(r.path(name))
	must(t, err)
	return string(content)
}

// forEachRelease gives a check a user who has the repository of each recording, and an empty XFILE_HOME.
func forEachRelease(t *testing.T, check func(s *sandbox, r release)) {
	t.Parallel()
	for _, r := range recordedReleases(t) {
		t.Run(r.name(), func(t *testing.T) {
			t.Parallel()
			check(newUser(t).withRepositoryOf(r), r)
		})
	}
}

func TestAllThatAReleaseOfferedIsStillOffered(t *testing.T) {
	t.Parallel()
	offered := newUser(t).withReleaseProject().surface(fixture.Root())
	for _, r := range recordedReleases(t) {
		if gone := parseSurface(r.read(t, "surface.txt")).without(offered); len(gone) > 0 {
			t.Errorf("release %s offered these, and today's code does not:\n%s", r.name(), gone)
		}
	}
}

func TestTheHomeFolderOfAReleaseOpensWhole(t *testing.T) {
	forEachRelease(t, func(s *sandbox, r release) {
		s.restoreHome(r)
		s.expectAnswers(r, "home.json", s.askAboutHome())
		s.expectAnswers(r, "tasks.json", s.askAboutTasks())
		s.expectNextTaskID()

		// An attempt that was left open can go on, with the executor that config.yml gave it.
		a := s.planner()
		open := xfileJSON[struct{ Items []attempt }](s, "attempt", "list", fmt.Sprint(openAttemptTask)).Items[0]
		s.xfile("attempt", "follow-up", open.ID, "Go on")
		contains(s.t, a.await(open, "finished").Log, "resumed")
		a.call("merge_workspace", open.args())
		equal(s.t, a.task(openAttemptTask).Status, "done")
	})
}

func TestTheExportOfAReleaseImportsWhole(t *testing.T) {
	forEachRelease(t, func(s *sandbox, r release) {
		s.xfile("task", "import", r.path("export.jsonl"))
		s.expectAnswers(r, "tasks.json", s.askAboutTasks())
		s.expectNextTaskID()
	})
}

func TestTheBackupOfAReleaseRestoresWhole(t *testing.T) {
	forEachRelease(t, func(s *sandbox, r release) {
		s.xfile("task", "add", "Replaced by the backup")
		s.xfile("project", "restore", r.path("backup.jsonl"))
		s.expectAnswers(r, "tasks.json", s.askAboutTasks())
		s.expectNextTaskID()
	})
}

func TestTheTeamDatabaseOfAReleaseOpensWhole(t *testing.T) {
	fixture.RequirePostgres(t)
	server, err := fixture.NewPostgres()
	must(t, err)
	t.Cleanup(server.Remove)
	forEachRelease(t, func(s *sandbox, r release) {
		database := server.NewDatabase(s.t)
		server.Load(s.t, database, r.read(s.t, "team.sql"))
		s.joinReleaseTeam(server, database)
		s.expectAnswers(r, "tasks.json", s.askAboutTasks())
		s.expectNextTaskID()
	})
}

// expectNextTaskID checks that the data takes a write, and that the ids of purged tasks are not used again.
func (s *sandbox) expectNextTaskID() {
	s.t.Helper()
	equal(s.t, xfileJSON[task](s, "task", "add", "New").ID, purgedTask+1)
}

// expectAnswers compares today's answers with those that a release gave about the same data.
func (s *sandbox) expectAnswers(r release, file string, today answers) {
	s.t.Helper()
	recorded := decode[answers](s.t, r.read(s.t, file))
	for _, question := range slices.Sorted(maps.Keys(recorded)) {
		if lost := losses("", recorded[question], today[question]); len(lost) > 0 {
			s.t.Errorf("%s:\n%s", question, strings.Join(lost, "\n"))
		}
	}
}

// losses describes where a JSON value no longer says what it once said. New members of an object are no loss.
func losses(path string, old, now any) (lost []string) {
	oldMembers, wasObject := old.(object)
	members, isObject := now.(object)
	if wasObject && isObject {
		for _, name := range slices.Sorted(maps.Keys(oldMembers)) {
			lost = append(lost, losses(path+"."+name, oldMembers[name], members[name])...)
		}
		return lost
	}
	oldItems, wasArray := old.([]any)
	items, isArray := now.([]any)
	if wasArray && isArray && len(items) == len(oldItems) {
		for i := range oldItems {
			lost = append(lost, losses(fmt.Sprintf("%s[%d]", path, i), oldItems[i], items[i])...)
		}
		return lost
	}
	if difference(now, old) != "" {
		return []string{fmt.Sprintf("%s was %v, and is %v", path, old, now)}
	}
	return nil
}
