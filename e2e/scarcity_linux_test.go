package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"xfile/internal/fixture"
)

// confined returns the sandbox with servers that start in namespaces of their own, after a
// shell command that is root there. Nothing that it mounts or sets reaches the machine.
func (s *sandbox) confined(setUp string) *sandbox {
	s.t.Helper()
	user := fmt.Sprintf("unshare --map-user=%d --map-group=%d", os.Geteuid(), os.Getegid())
	if out, err := exec.Command("sh", "-c", "unshare -Urm "+user+" true").CombinedOutput(); err != nil && os.Getenv("XFILE_REQUIRE_TOOLS") != "1" {
		s.t.Skipf("there are no user namespaces: %s", out)
	}
	bin := filepath.Join(s.base, "confined")
	must(s.t, os.MkdirAll(s.home, 0o700))
	for _, name := range []string{"xfile", "xfile-mcp", "xfile-lsp"} {
		fixture.WriteFile(s.t, bin, name+".sh", fmt.Sprintf("%s\nexec %s '%s' \"$@\"\n", setUp, user, filepath.Join(commands, name)))
		fixture.WriteFile(s.t, bin, name, "#!/bin/sh\nexec unshare -Urm sh -e \"$0.sh\" \"$@\"\n")
		must(s.t, os.Chmod(filepath.Join(bin, name), 0o755))
	}
	return s.withCommands(bin)
}

// checkCodeTools asks what must work whatever else is lacking, before and after an edit.
func checkCodeTools(s *sandbox, a *agent) {
	s.t.Helper()
	contains(s.t, a.read("bot.py"), retrySignature)
	original := s.read("retry.py")
	s.write("retry.py", strings.Replace(original, "base_delay=1.0", "base_delay=4.0", 1))
	contains(s.t, a.read("bot.py"), "base_delay=4.0")
	contains(s.t, a.call("query_relationships", object{"symbol": "retry_with_backoff"}), "bot.py")
	s.write("retry.py", original)
}

const (
	smallDisk = `mount -t tmpfs -o size=2m tmpfs "$XFILE_HOME"`
	fillDisk  = `; cat /dev/zero > "$XFILE_HOME/filler" 2> /dev/null || true`
)

func TestCodeToolsWorkWhereNothingCanBeWritten(t *testing.T) {
	for name, setUp := range map[string]string{
		"a full disk":      smallDisk + fillDisk,
		"a read-only home": `mount -t tmpfs -o ro tmpfs "$XFILE_HOME"; mount -t tmpfs -o ro tmpfs "$HOME"`,
		"no home":          `unset XFILE_HOME HOME; export XFILE_NO_DAEMON=1`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newChatbot(t)
			confined := s.confined(setUp)
			a := confined.agent()
			checkCodeTools(s, a)
			equal(t, confined.editor().definition("bot.py", "await ^retry"), []string{"retry.py:4"})
			contains(t, confined.withEnv("XFILE_NO_DAEMON=1").xfile("index"), "Indexed")
			a.fails("UNAVAILABLE", "create_task", object{"workspace_path": s.root, "title": "Not kept"})
		})
	}
}

func TestADiskThatFillsUnderTheCacheCostsNoAnswer(t *testing.T) {
	s := newChatbot(t)
	a := s.confined(smallDisk).agent()
	checkCodeTools(s, a)
	filler := fmt.Sprintf("/proc/%d/root%s/filler", s.status().PID, s.home)
	if os.WriteFile(filler, make([]byte, 2<<20), 0o600) == nil {
		t.Fatal("the disk is not full")
	}
	var many strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&many, "from retry import retry_with_backoff as f%d\nf%[1]d()\n", i)
	}
	s.write("many.py", many.String())
	contains(t, a.fails("RESPONSE_SIZE_EXCEEDED", "export_graph", nil).Error.Message, "no space left")
	checkCodeTools(s, a)
	must(t, os.Remove(filler))
	contains(t, a.call("export_graph", nil), `"path"`)
}

func TestLensesFollowChangesWhenInotifyHasRunOut(t *testing.T) {
	// These settings are those of the new user namespace.
	for name, limit := range map[string]string{"watches": "1 > /proc/sys/user/max_inotify_watches", "instances": "0 > /proc/sys/user/max_inotify_instances"} {
		t.Run(name, func(t *testing.T) {
			s := newChatbot(t)
			e := s.confined("echo " + limit).editor()
			eventually(t, 0, func() int { return s.indexed().Watches })
			s.write("net/late.py", "from retry import retry_with_backoff\n")
			e.awaitLens("4: used by 2 files")
			s.withEnv("XFILE_NO_DAEMON=1").xfile("task", "add", "Seen by polling", "--at", "retry.py")
			e.awaitLens("Seen by polling")
		})
	}
}
