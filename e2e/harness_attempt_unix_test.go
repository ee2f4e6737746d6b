//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"xfile/internal/fixture"
)

const shop = `
-- prices.py --
def total(items):
    return sum(items)
-- cart.py --
from prices import total

def checkout(items):
    return total(items)
`

// The executor "script" saves its prompt, and runs the shell commands that the test has left for its task.
const scriptExecutor = `
executors:
  script:
    command: [sh, -ec, 'cat > "$XFILE_HOME/prompt"; . "$XFILE_HOME/script$XFILE_TASK_ID"']
    resume: [sh, -ec, 'echo "resumed $0"; cat', '{session}']
    variants:
      loud: {env: {VOLUME: "11"}}
  absent:
    command: [no-such-agent]
`

// forAttempts gives the user a git identity, the executor "script", and more settings.
func (s *sandbox) forAttempts(settings string) *sandbox {
	s.t.Helper()
	fixture.WriteFile(s.t, s.base, "user/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	fixture.WriteFile(s.t, s.home, "config.yml", scriptExecutor+settings)
	return s
}

type attempt struct {
	ID       string `json:"workspace_id"`
	TaskID   int    `json:"task_id"`
	State    string
	Branch   string
	Path     string
	Log      string `json:"log_tail"`
	Diff     totals
	Clashes  []clash
	Warnings []string
	Runs     []struct {
		State      string
		PID        int
		Supervisor int `json:"supervisor_pid"`
	}
}

type totals struct {
	Files                int `json:"files_changed"`
	Additions, Deletions int
}

type clash struct {
	Kind, Branch, Here, There string
	Attempt                   string `json:"workspace_id"`
}

func (a attempt) args() object { return object{"workspace_id": a.ID} }

func (a attempt) with(name string, value any) object {
	return object{"workspace_id": a.ID, name: value}
}

// scripted creates a task for which the executor "script" runs some commands.
func (s *sandbox) scripted(a *agent, title, script string) int {
	s.t.Helper()
	id := a.create(object{"title": title}).ID
	fixture.WriteFile(s.t, s.home, fmt.Sprint("script", id), script)
	return id
}

func (s *sandbox) start(a *agent, arguments object) attempt {
	s.t.Helper()
	started := callJSON[attempt](a, "start_workspace_session", arguments)
	s.t.Cleanup(func() { s.run("xfile", "attempt", "stop", started.ID) })
	return started
}

// begin starts an attempt at a new task.
func (s *sandbox) begin(a *agent, title, script string) attempt {
	s.t.Helper()
	return s.start(a, object{"task_id": s.scripted(a, title, script), "executor": "script"})
}

// work runs an attempt at a new task to its end.
func (s *sandbox) work(a *agent, title, script string) attempt {
	s.t.Helper()
	return a.await(s.begin(a, title, script), "finished")
}

func (a *agent) await(started attempt, state string) (now attempt) {
	a.t.Helper()
	eventually(a.t, state, func() string {
		if now = callJSON[attempt](a, "get_workspace", started.args()); now.State == "failed" && state != "failed" {
			a.t.Fatalf("the attempt failed:\n%s", now.Log)
		}
		return now.State
	})
	return now
}

func commits(file, line string) string {
	return fmt.Sprintf("echo '%s' >> %s; git add -A; git commit -qm Work", line, file)
}

// isAlive does not count a process that only waits to be reaped.
func isAlive(pid int) bool {
	stat, _ := os.ReadFile(filepath.Join("/proc", fmt.Sprint(pid), "stat"))
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

func isThere(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// withProgram puts a shell script first on the PATH.
func (s *sandbox) withProgram(name, script string) *sandbox {
	s.t.Helper()
	folder := filepath.Join(s.base, "programs")
	fixture.WriteFile(s.t, folder, name, "#!/bin/sh\n"+script)
	must(s.t, os.Chmod(filepath.Join(folder, name), 0o755))
	return s.withEnv("PATH=" + strings.Join([]string{folder, commands, os.Getenv("PATH")}, ":"))
}

// shell runs commands in the sandbox's folder, and returns what they printed. The first that fails ends the test.
func (s *sandbox) shell(script string) string {
	s.t.Helper()
	result := s.run("/bin/sh", "-ec", script)
	if result.code != 0 {
		s.t.Fatalf("%s: exit code %d\n%s%s", script, result.code, result.stdout, result.stderr)
	}
	return result.stdout
}

// gitState describes the refs of the project and of its remote, and each worktree's HEAD, index and files.
func (s *sandbox) gitState() string {
	s.t.Helper()
	return s.shell(`export GIT_OPTIONAL_LOCKS=0
git for-each-ref
[ ! -e ../remote.git ] || git -C ../remote.git for-each-ref
git worktree list --porcelain | sed -n 's/^worktree //p' | while read -r folder; do
	git -C "$folder" status --porcelain=v2 --branch --untracked-files=all
	git -C "$folder" diff
done`)
}

// refuses runs a subcommand of xfile attempt that must fail and change nothing, and returns why.
func (s *sandbox) refuses(arguments ...string) string {
	s.t.Helper()
	before := s.gitState()
	said := s.xfileFails(1, append([]string{"attempt"}, arguments...)...)
	equal(s.t, s.gitState(), before)
	return said
}

// recordOf returns the file in which an attempt is stored.
func (s *sandbox) recordOf(a attempt) string {
	s.t.Helper()
	found, _ := filepath.Glob(filepath.Join(s.home, "attempts", "*", "*."+a.ID))
	equal(s.t, len(found), 1)
	return filepath.Join(found[0], "attempt.json")
}

func (s *sandbox) overwrite(path, content string) {
	s.t.Helper()
	must(s.t, os.WriteFile(path, []byte(content), 0o600))
}
