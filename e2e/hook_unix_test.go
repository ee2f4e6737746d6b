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

// whileStuck runs hooks that are sure to run out of time.
func (s *sandbox) whileStuck(run func(hurried *sandbox)) {
	defer s.pause(s.status().PID)()
	run(s.withEnv("XFILE_HOOK_TIMEOUT=1ms"))
}

func TestHookTellsOfALateEditAtTheNextEvent(t *testing.T) {
	s := newWorkshop(t)
	s.hook(sessionStart)
	replace := func(hurried *sandbox, content, old, replacement string) {
		s.write("library.py", content)
		event := used("Edit", object{"file_path": "library.py", "old_string": old, "new_string": replacement})
		contains(t, hurried.hook(event), "has not finished checking that edit")
	}
	s.whileStuck(func(hurried *sandbox) {
		replace(hurried, fetchAfter, "address)", "address, timeout)")
		replace(hurried, bothAfter, "value)", "value, key)")
		equal(t, hurried.hook(s.readEvent("app.py")), "")
	})
	s.killShared()
	s.write("app.py", "from library import fetch, store\nfetch('a', 1)\nstore(1)\n")
	equal(t, s.hook(used("Bash", nil), object{"agent_id": "helper"}), "")
	added := s.hook(s.readEvent("app.py"))
	contains(t, added, "your recent edits broke 1 use:\napp.py:3: ", "def store(value, key)")
	equal(t, s.hook(used("Bash", nil)), "")

	s.whileStuck(func(hurried *sandbox) { replace(hurried, storeAfter, "address, timeout)", "address)") })
	contains(t, s.hook(userPrompt), "your recent edits broke 1 use:\napp.py:2: ")
}

func TestStopHookThatRunsOutOfTimeSaysSo(t *testing.T) {
	s := newWorkshop(t)
	s.hook(sessionStart)
	s.write("library.py", fetchAfter)
	s.whileStuck(func(hurried *sandbox) {
		contains(t, hurried.sentBack(firstStop), "not fully checked", "check_changes")
		contains(t, hurried.toldUser(repeatedStop), "not fully checked")
	})
	s.hook(userPrompt)
	contains(t, s.sentBack(firstStop), "app.py:2")
}
