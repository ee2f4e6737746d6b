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

// processesOf returns a run's processes, also those that have left its group. It needs /proc.
func processesOf(run Run) (pids []int) {
	variable := []byte(runVariable + "=" + string(run) + "\x00")
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || pid == os.Getpid() {
			continue
		}
		environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ")
		if bytes.Contains(environment, variable) {
			pids = append(pids, pid)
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
		for _, pid := range processesOf(run) {
			_ = syscall.Kill(pid, signal)
		}
	}
	_, err := os.Stat("/proc/self/environ")
	hasProc := err == nil
	remain := func() bool {
		if hasProc { // where nobody reaps orphans, a group stays for ever
			return len(processesOf(run)) > 0
		}
		return group != 0 && syscall.Kill(-group, 0) == nil
	}
	send(syscall.SIGTERM)
	for deadline := time.Now().Add(gracePeriod); remain() && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	send(syscall.SIGKILL)
}
