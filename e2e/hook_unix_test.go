//go:build unix

package e2e

import (
	"syscall"
	"testing"
)

func TestHookGivesUpOnAStuckProcessAndTellsLater(t *testing.T) {
	s := newChatbot(t)
	equal(t, s.withPatientHook().hook(object{"hook_event_name": "SessionStart", "source": "startup"}), "")
	s.indexed()
	pid := s.status().PID
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	added := s.hook(s.readEvent("bot.py"))
	must(t, syscall.Kill(pid, syscall.SIGCONT))
	equal(t, added, "")
	contains(t, s.withPatientHook().hook(s.readEvent("bot.py")), retrySignature)
}
