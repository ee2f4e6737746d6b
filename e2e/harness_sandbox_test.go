package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"

	"xfile/internal/fixture"
)

// sandbox is a project, and a user who has nothing else on the machine.
type sandbox struct {
	t *testing.T
	// base holds all the rest, and has room for whatever must lie outside the project.
	base string
	// root is the project, and folder is where commands run.
	root, folder string
	// home is XFILE_HOME.
	home string
	env  []string
	// bin holds the commands, if they are not those that TestMain built.
	bin string
	// served holds a sandbox for each folder and home that may have a shared process.
	served *sync.Map
}

// newSandbox commits a txtar archive to a new repository. It makes the test parallel, so
// call it once a test. At the end it stops the shared processes, and fails the test if
// one of them panicked or any process had a data race.
func newSandbox(t *testing.T, archive string) *sandbox {
	t.Helper()
	return sandboxOf(t, fixture.Parse(archive).Files)
}

func sandboxOf(t *testing.T, files map[string]string) *sandbox {
	t.Helper()
	t.Parallel()
	return newUser(t).repository("project", files)
}

// newUser returns a sandbox that has no project yet.
func newUser(t *testing.T) *sandbox {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return userIn(t, base)
}

// userIn is newUser in a given folder.
func userIn(t *testing.T, base string) *sandbox {
	t.Helper()
	s := &sandbox{t: t, base: base, home: filepath.Join(base, "xfile-home"), served: &sync.Map{}, env: []string{
		"HOME=" + filepath.Join(base, "user"),
		"PATH=" + commands + string(os.PathListSeparator) + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1",
		"XFILE_CONNECT_TIMEOUT=" + (patience / 2).String(),
		"GORACE=atexit_sleep_ms=0 log_path=" + strconv.Quote(filepath.Join(base, "race")), // a test's name may have a comma
	}}
	must(t, os.Mkdir(filepath.Join(base, "user"), 0o700))
	t.Cleanup(s.close)
	return s
}

// otherProject gives the same user one more repository.
func (s *sandbox) otherProject(name, archive string) *sandbox {
	s.t.Helper()
	return s.repository(name, fixture.Parse(archive).Files)
}

func (s *sandbox) repository(name string, files map[string]string) *sandbox {
	s.t.Helper()
	other := s.at(filepath.Join(s.base, name))
	must(s.t, os.MkdirAll(other.root, 0o755))
	for file, content := range files {
		other.write(file, content)
	}
	other.git("init", "-q", "-b", "main")
	other.commit()
	return other
}

// worktree adds a linked worktree on a new branch. Its path is relative to the project.
func (s *sandbox) worktree(path, branch string) *sandbox {
	s.t.Helper()
	s.git("worktree", "add", "-q", "-b", branch, s.path(path))
	return s.at(s.path(path))
}

// at returns the sandbox with another folder as its project.
func (s *sandbox) at(root string) *sandbox {
	other := *s
	other.root, other.folder = root, root
	return &other
}

// in returns the sandbox with commands running in another folder.
func (s *sandbox) in(folder string) *sandbox {
	other := *s
	other.folder = s.path(folder)
	return &other
}

// withEnv returns the sandbox with more variables, as NAME=value.
func (s *sandbox) withEnv(variables ...string) *sandbox {
	other := *s
	other.env = slices.Concat(s.env, variables)
	return &other
}

// withCommands returns the sandbox with the commands of another folder.
func (s *sandbox) withCommands(bin string) *sandbox {
	other := s.withEnv("PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"))
	other.bin = bin
	return other
}

// withHome returns the sandbox with another XFILE_HOME, and so other processes.
func (s *sandbox) withHome(name string) *sandbox {
	other := *s
	other.home = filepath.Join(s.base, name)
	return &other
}

// path makes a name in the project absolute.
func (s *sandbox) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.root, filepath.FromSlash(name))
}

func (s *sandbox) write(name, content string) {
	s.t.Helper()
	fixture.WriteFile(s.t, s.root, name, content)
}

func (s *sandbox) read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(s.path(name))
	must(s.t, err)
	return string(content)
}

func (s *sandbox) remove(name string) {
	s.t.Helper()
	must(s.t, os.RemoveAll(s.path(name)))
}

func (s *sandbox) symlink(name, target string) {
	s.t.Helper()
	must(s.t, os.Symlink(target, s.path(name)))
}

func (s *sandbox) git(arguments ...string) string {
	s.t.Helper()
	return fixture.Git(s.t, s.root, arguments...)
}

func (s *sandbox) commit() {
	s.t.Helper()
	s.git("add", "-A")
	s.git("commit", "-q", "--allow-empty", "-m", "Work")
}

// mayStartProcess has the project's shared process stopped when the test ends.
func (s *sandbox) mayStartProcess() { s.served.LoadOrStore([2]string{s.root, s.home}, s.at(s.root)) }

func (s *sandbox) close() {
	for _, value := range s.served.Range {
		served := value.(*sandbox)
		if _, err := os.Stat(served.root); err == nil {
			served.xfile("stop")
		}
		if errors, _ := os.ReadFile(filepath.Join(served.home, "logs", "errors.log")); len(errors) > 0 {
			s.t.Errorf("the shared process logged:\n%s", errors)
		}
	}
	races, _ := filepath.Glob(filepath.Join(s.base, "race.*"))
	for _, report := range races {
		s.t.Error(s.read(report))
	}
}
