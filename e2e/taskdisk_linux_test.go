package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestADiskThatFillsUnderTheTasksLosesNoneThatWereAcknowledged(t *testing.T) {
	s := newChatbot(t)
	a := s.confined(smallDisk).planner()
	a.create(object{"title": "First"})
	disk := fmt.Sprintf("/proc/%d/root%s", s.status().PID, s.home)
	must(t, os.WriteFile(filepath.Join(disk, "filler"), make([]byte, 500<<10), 0o600))
	acknowledged := 1
	for ; acknowledged < 1000; acknowledged++ {
		if result, failed := a.try("create_task", object{"title": "Long", "description": strings.Repeat(fmt.Sprint(acknowledged, " "), 2000)}); failed {
			contains(t, result, "UNAVAILABLE", "disk is full", "Nothing was changed")
			break
		}
	}
	equal(t, callJSON[taskPage](a, "list_tasks", nil).Total, acknowledged)

	// A copy is what a power cut would leave.
	copied := s.withHome("copy")
	must(t, os.CopyFS(copied.home, os.DirFS(disk)))
	equal(t, xfileJSON[taskPage](copied, "task").Total, acknowledged)
	must(t, os.Remove(filepath.Join(disk, "filler")))
	equal(t, a.create(object{"title": "With room again"}).ID, acknowledged+1)
}

func TestTasksCanBeRescuedFromAFolderThatCannotBeWritten(t *testing.T) {
	const copyToSmallDisk = `cp -r "$XFILE_HOME" "$HOME/kept$$"; ` + smallDisk + `; cp -r "$HOME/kept$$/." "$XFILE_HOME"`
	for name, setUp := range map[string]string{
		"read-only": `mount --bind "$XFILE_HOME" "$XFILE_HOME"; mount -o remount,bind,ro "$XFILE_HOME"`,
		"full":      copyToSmallDisk + fillDisk,
	} {
		t.Run(name, func(t *testing.T) {
			s := newChatbot(t).withEnv("XFILE_NO_DAEMON=1")
			s.xfile("task", "add", "Kept")
			confined := s.confined(setUp)
			contains(t, confined.xfileFails(1, "task", "add", "Refused"), s.home, "Nothing was changed")
			contains(t, confined.xfile("task", "export"), "Kept")
			equal(t, xfileJSON[taskPage](s, "task").Total, 1)
		})
	}
}
