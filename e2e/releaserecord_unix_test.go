//go:build unix

package e2e

import (
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"xfile/internal/fixture"
)

var commitToRecord = flag.String("release", "", "record this `commit` into "+releasesFolder)

// TestRecordARelease is the only test of the releases that needs git history.
func TestRecordARelease(t *testing.T) {
	if *commitToRecord == "" {
		t.Skip("it runs with make record-release COMMIT=…")
	}
	must(t, os.Mkdir(recordingBase, 0o755))
	t.Cleanup(func() { _ = os.RemoveAll(recordingBase) })
	source, bin := buildCommit(t, *commitToRecord)
	r := releaseNamed(t, *commitToRecord)
	must(t, os.RemoveAll(string(r)))

	s := userIn(t, recordingBase).withCommands(bin).withReleaseProject()
	added := s.surface(source)
	for _, earlier := range recordedReleases(t) {
		added = added.without(parseSurface(earlier.read(t, "surface.txt")))
	}
	r.write(t, "surface.txt", added.String())
	s.recordData(r)

	// The release is asked as today's commands will be: about a copy of its data, in another folder, with the first one gone.
	for _, folder := range []string{"project", "notes", "xfile-home"} {
		s.remove(filepath.Join(recordingBase, folder))
	}
	restored := newUser(t).withCommands(bin).withRepositoryOf(r)
	restored.restoreHome(r)
	r.writeAnswers(t, "home.json", restored.askAboutHome())
	r.writeAnswers(t, "tasks.json", restored.askAboutTasks())
}

// buildCommit returns the folders of a commit's source and of its commands.
func buildCommit(t *testing.T, commit string) (source, bin string) {
	t.Helper()
	source, bin = filepath.Join(recordingBase, "source"), filepath.Join(recordingBase, "bin")
	fixture.Git(t, fixture.Root(), "clone", "-q", "--shared", "--no-checkout", ".", source)
	fixture.Git(t, source, "checkout", "-q", commit)
	build := exec.CommandContext(t.Context(), "go", slices.Concat([]string{"build"}, buildFlags, []string{"-o", bin + "/", "./cmd/..."})...)
	build.Dir, build.Stderr = source, t.Output()
	must(t, build.Run())
	return source, bin
}

// recordData saves what the commands have stored, in each form that a user may have it.
func (s *sandbox) recordData(r release) {
	s.t.Helper()
	r.write(s.t, "repository.txt", s.git("fast-export", "--branches"))
	r.write(s.t, "export.jsonl", s.xfile("task", "export"))
	s.xfile("stop")
	s.recordHome(r)

	server, err := fixture.NewPostgres()
	must(s.t, err)
	defer server.Remove()
	database := server.NewDatabase(s.t)
	s.joinReleaseTeam(server, database)
	s.xfile("task", "import", r.path("export.jsonl"))
	r.write(s.t, "team.sql", server.Dump(s.t, database))

	// Every release makes a backup before it deletes a project. The first had no other kind.
	s.xfile("project", "delete", ".", "--yes")
	backups, err := filepath.Glob(filepath.Join(s.home, "backups", "project_"+s.releaseProjectID(r)+"-*.jsonl"))
	must(s.t, err)
	r.write(s.t, "backup.jsonl", s.read(slices.Max(backups)))
}

// releaseProjectID takes the id from the folder of the attempts, which only the main project has.
func (s *sandbox) releaseProjectID(r release) string {
	s.t.Helper()
	projects, err := os.ReadDir(r.path("home/attempts"))
	must(s.t, err)
	return projects[0].Name()
}

// recordHome saves XFILE_HOME, less what can be made again and the empty files that are only locked.
func (s *sandbox) recordHome(r release) {
	s.t.Helper()
	must(s.t, fs.WalkDir(os.DirFS(s.home), ".", func(name string, entry fs.DirEntry, err error) error {
		if slices.Contains([]string{"cache", "logs", "signals", "worktrees"}, name) {
			return fs.SkipDir
		}
		isScenarioFile := name == "prompt" || strings.HasPrefix(name, "script")
		if err != nil || entry.IsDir() || isScenarioFile {
			return err
		}
		if content := s.read(filepath.Join(s.home, name)); content != "" {
			r.write(s.t, "home/"+name, content)
		}
		return nil
	}))
}

func (r release) write(t *testing.T, name, content string) {
	t.Helper()
	fixture.WriteFile(t, string(r), name, content)
}

func (r release) writeAnswers(t *testing.T, name string, all answers) {
	t.Helper()
	encoded, err := json.MarshalIndent(all, "", "\t")
	must(t, err)
	r.write(t, name, string(encoded)+"\n")
}
