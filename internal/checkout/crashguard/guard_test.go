//go:build unix

package crashguard_test

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"xfile/internal/checkout/crashguard"
)

// TestMain lets the test binary stand in for a process that dies while it parses.
func TestMain(m *testing.M) {
	if folder := os.Getenv("CRASH_FOLDER"); folder != "" {
		die := map[string]func(){"crash": crash, "kill": kill}[os.Getenv("CRASH_HOW")]
		_ = crashguard.Open(folder, "build").Run("bad.py", die)
		os.Exit(0)
	}
	os.Exit(m.Run())
}

// crash faults as a parser would. A signal sent to the process will not do: it can reach a thread
// that holds one of the runtime's locks, and the crash report then waits for that lock for ever.
func crash() {
	forbidden, _ := syscall.Mmap(-1, 0, os.Getpagesize(), syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	forbidden[0] = 1
}

func kill() {
	_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	select {}
}

func TestOnlyRepeatedCrashesCount(t *testing.T) {
	folder := t.TempDir()
	for _, step := range []struct {
		how     string
		refused bool
	}{{"kill", false}, {"kill", false}, {"crash", false}, {"crash", true}} {
		child := exec.CommandContext(t.Context(), os.Args[0])
		child.Env = append(os.Environ(), "CRASH_FOLDER="+folder, "CRASH_HOW="+step.how)
		if child.Run() == nil {
			t.Fatal("the process lived")
		}
		guard := crashguard.Open(folder, "build")
		if err := guard.Run("bad.py", func() {}); errors.Is(err, crashguard.ErrRefused) != step.refused {
			t.Errorf("after a %s: %v", step.how, err)
		}
		if err := guard.Run("good.py", func() {}); err != nil {
			t.Error(err)
		}
		guard.Close()
	}
	guard := crashguard.Open(folder, "next build")
	defer guard.Close()
	if err := guard.Run("bad.py", func() {}); err != nil {
		t.Errorf("another build: %v", err)
	}
}
