//go:build unix

package e2e

import "syscall"

// pause holds a process still until resume is called.
func (s *sandbox) pause(pid int) (resume func()) {
	if pid == 0 {
		s.t.Fatal("no process runs")
	}
	must(s.t, syscall.Kill(pid, syscall.SIGSTOP))
	return func() { must(s.t, syscall.Kill(pid, syscall.SIGCONT)) }
}
