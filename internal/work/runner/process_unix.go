//go:build unix

package runner

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
	"time"
)

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// marked returns a run's processes, also those that have left its group. It needs /proc.
func marked(run Run) (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && pid != os.Getpid() {
			if environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ"); bytes.Contains(environment, []byte(marker+"="+string(run)+"\x00")) {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

// endProcesses asks, and then forces, a run's processes to end. group is 0 if it is not known to be the run's.
func endProcesses(group int, run Run) {
	send := func(signal syscall.Signal) {
		if group != 0 {
			_ = syscall.Kill(-group, signal)
		}
		for _, pid := range marked(run) {
			_ = syscall.Kill(pid, signal)
		}
	}
	_, noProc := os.Stat("/proc/self/environ")
	// Where nobody reaps orphans, a group stays for ever, so /proc decides if there is one.
	remain := func() bool {
		return len(marked(run)) > 0 || noProc != nil && group != 0 && syscall.Kill(-group, 0) == nil
	}
	send(syscall.SIGTERM)
	for deadline := time.Now().Add(gracePeriod); remain() && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	send(syscall.SIGKILL)
}
