package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"xfile/internal/fixture"
)

// testCommandsOf edits each top folder of a case in turn, since a check lists only ten commands, and returns them all.
func testCommandsOf(t *testing.T, language string) (s *sandbox, got, want []string) {
	archive, err := os.ReadFile(filepath.Join("testdata", "testcommands", language+".txtar"))
	must(t, err)
	files := fixture.Parse(string(archive)).Files
	want = strings.Split(strings.TrimSpace(files["commands"]), "\n")
	delete(files, "commands")
	s = sandboxOf(t, files)
	edited := map[string][]string{}
	for name, text := range files {
		if folder, _, _ := strings.Cut(name, "/"); strings.Contains(text, "return 1") {
			edited[folder] = append(edited[folder], name)
		}
	}
	a := s.withEnv("XFILE_NO_DAEMON=1").agent()
	for _, names := range edited {
		for _, name := range names {
			s.replace(name, "return 1", "return 2")
		}
		got = append(got, callJSON[checked](a, "check_changes", nil).Tests...)
		for _, name := range names {
			s.write(name, files[name])
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	return s, got, want
}

// paste runs some lines in one shell, and returns what they print. All must succeed.
func (s *sandbox) paste(lines ...string) string {
	s.t.Helper()
	if runtime.GOOS == "windows" {
		s.t.Skip("the commands are for a POSIX shell")
	}
	result := s.runWithInput(strings.Join(lines, "\n")+"\n", "/bin/sh", "-e")
	if result.code != 0 {
		s.t.Fatalf("%q: exit code %d\n%s%s", lines, result.code, result.stdout, result.stderr)
	}
	return result.stdout + result.stderr
}

func thoseWith(part string, commands []string) []string {
	return slices.DeleteFunc(slices.Clone(commands), func(command string) bool { return !strings.Contains(command, part) })
}

func TestCommandsForPythonTests(t *testing.T) {
	s, got, want := testCommandsOf(t, "python")
	equal(t, got, want)
	python := requireTool(t, "python3")
	printed := s.paste(append([]string{`python() { '` + python + `' "$@"; }`}, thoseWith("unittest", got)...)...)
	equal(t, strings.Count(printed, "Ran 1 test"), 2)
}

func TestCommandsForJavaScriptTests(t *testing.T) {
	s, got, want := testCommandsOf(t, "javascript")
	equal(t, got, want)
	requireTool(t, "node")
	contains(t, s.paste(thoseWith("node --test", got)...), "pass 1")
}

func TestCommandsForGoTests(t *testing.T) {
	s, got, want := testCommandsOf(t, "go")
	equal(t, got, want)
	cache, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	must(t, err)
	s = s.withEnv("GOCACHE="+strings.TrimSpace(string(cache)), "GOFLAGS=-vet=off")
	printed := s.paste(slices.Concat(thoseWith("GOWORK", got), thoseWith("-tags", got))...)
	equal(t, strings.Count(printed, "ok "), 2)
	lacks(t, printed, "no tests to run")
}
