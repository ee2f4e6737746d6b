package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"xfile/internal/fixture"
)

// buildIn runs a build tool with this machine's environment, and so with its caches.
func buildIn(folder string, env []string, program string, arguments ...string) error {
	command := exec.Command(program, arguments...)
	command.Dir = folder
	// The flags of a race run would keep it from reusing what the linter has compiled.
	command.Env = slices.Concat(os.Environ(), []string{"GOFLAGS="}, env)
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %q: %w\n%s", program, arguments, err, out)
	}
	return nil
}

var makeDist = sync.OnceValue(func() error {
	return buildIn(fixture.Root(), nil, "make", "dist", "DIST="+filepath.Join(commands, "dist"))
})

// distributed returns the one file from `make dist` that matches a pattern.
func distributed(t *testing.T, pattern string) string {
	t.Helper()
	for _, tool := range []string{"make", "node", "tar", filepath.Join(fixture.Root(), "editors", "vscode", "node_modules", ".bin", "vsce")} {
		requireTool(t, tool)
	}
	must(t, makeDist())
	return onlyMatch(t, filepath.Join(commands, "dist", pattern))
}

func onlyMatch(t *testing.T, pattern string) string {
	t.Helper()
	matches, _ := filepath.Glob(pattern)
	if len(matches) != 1 {
		t.Fatalf("%s matches %q", pattern, matches)
	}
	return matches[0]
}

// runsTheMainJob checks each of the commands in a folder, and that they share their tasks.
func runsTheMainJob(s *sandbox, bin string) {
	s.t.Helper()
	s = s.withCommands(bin)
	contains(s.t, s.xfile("read", "bot.py"), "--- Related Context ---", retrySignature)
	a := s.agent("--root", s.root)
	contains(s.t, a.read("bot.py"), retrySignature)
	a.call("create_task", object{"title": "Reconnect", "file_references": []string{"bot.py::Bot.run"}})
	contains(s.t, s.editor().hover("bot.py", "def ^run"), retrySignature, "#1 todo · Reconnect")
	equal(s.t, len(s.status().Clients), 2)
}

func TestTheArchiveRunsOutsideTheCheckout(t *testing.T) {
	s := newChatbot(t)
	archive := distributed(t, "*.tar.gz")
	must(t, buildIn(s.base, nil, "tar", "-xzf", archive))
	unpacked := filepath.Join(s.base, strings.TrimSuffix(filepath.Base(archive), ".tar.gz"))
	runsTheMainJob(s, filepath.Join(unpacked, "bin"))
	contains(t, s.read(filepath.Join(unpacked, "editors", "nvim", "doc", "tags")), "xfile.setup()")
	lacks(t, s.read(filepath.Join(unpacked, "bin", "xfile")), filepath.Join(fixture.Root(), "internal"))
}

func TestGoInstallFromACloneRunsWithoutIt(t *testing.T) {
	s := newChatbot(t)
	origin, clone, bin := filepath.Join(s.base, "origin.git"), filepath.Join(s.base, "clone"), filepath.Join(s.base, "bin")
	// A commit of the work tree as it is, so that a file which git ignores by mistake is missed here too.
	s.git("init", "-q", "--bare", origin)
	s.git("--git-dir", origin, "--work-tree", fixture.Root(), "add", "-A")
	s.git("--git-dir", origin, "--work-tree", fixture.Root(), "commit", "-q", "-m", "Work")
	s.git("clone", "-q", s.uri(origin), clone)
	env := []string{"GOBIN=" + bin}
	if os.Getenv("XFILE_REQUIRE_TOOLS") == "1" {
		env = append(env, "GOFLAGS=-trimpath -ldflags=-w") // shares what `make dist` compiles
	}
	must(t, buildIn(clone, env, "go", "install", "./cmd/..."))
	s.remove(clone)
	runsTheMainJob(s, bin)
}
