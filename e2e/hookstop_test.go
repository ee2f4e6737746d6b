package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"
)

const (
	// storeAfter breaks the third line of newWorkshop's app.py, as fetchAfter does the second.
	storeAfter = "def fetch(address): ...\ndef store(value, key): ...\n"
	bothAfter  = "def fetch(address, timeout): ...\ndef store(value, key): ...\n"
)

var (
	sessionStart = object{"hook_event_name": "SessionStart", "source": "startup"}
	userPrompt   = object{"hook_event_name": "UserPromptSubmit"}
	firstStop    = object{"stop_hook_active": false}
	repeatedStop = object{"stop_hook_active": true}
)

func newWorkshop(t *testing.T) *sandbox { return newLibrary(t, "fetch('a')\nstore(1)\n") }

type stopReply struct{ Decision, Reason, SystemMessage string }

// stopOutput sends a stop that says nothing of earlier ones, unless a member does.
func (s *sandbox) stopOutput(members ...object) string {
	s.t.Helper()
	event := object{"hook_event_name": "Stop", "session_id": "one", "cwd": s.folder}
	for _, more := range members {
		maps.Copy(event, more)
	}
	return s.hookOutput(encode(s.t, event))
}

// sentBack expects a stop to be refused, and returns the reason.
func (s *sandbox) sentBack(members ...object) string {
	s.t.Helper()
	output := s.stopOutput(members...)
	if output == "" {
		s.t.Fatal("the agent was not sent back")
	}
	reply := decode[stopReply](s.t, output)
	equal(s.t, reply.Decision, "block")
	return reply.Reason
}

// toldUser expects the agent to be let go with a message for the user, and returns that.
func (s *sandbox) toldUser(members ...object) string {
	s.t.Helper()
	reply := decode[stopReply](s.t, s.stopOutput(members...))
	equal(s.t, reply.Decision, "")
	return reply.SystemMessage
}

// edit writes a file, and returns the event of a tool that did so.
func (s *sandbox) edit(name, content string) object {
	event := used("Write", object{"file_path": s.path(name)})
	event["tool_response"] = object{"originalFile": s.read(name)}
	s.write(name, content)
	return event
}

func TestStopHookHoldsAnAgentToItsOwnEditsOnce(t *testing.T) {
	s := newWorkshop(t)
	s.write("library.py", storeAfter)
	s.write("notes.py", "def note(): ...\n")
	s.write("diary.py", "from notes import note\n")
	s.hook(sessionStart)
	equal(t, s.stopOutput(firstStop), "")

	s.write("library.py", bothAfter)
	s.remove("notes.py")
	s.commit()
	s.hook(object{"hook_event_name": "SessionStart", "source": "compact"})
	s.killShared()
	reason := s.sentBack(firstStop)
	contains(t, reason, "your edits leave", "app.py:2: ", "diary.py:1: ")
	lacks(t, reason, "app.py:3", "did not see")
	equal(t, s.stopOutput(repeatedStop)+s.stopOutput(firstStop), "")

	s.write("app.py", s.read("app.py")+"fetch()\n") // the user's, between two turns
	s.hook(userPrompt)
	equal(t, s.stopOutput(firstStop), "")
	s.write("app.py", s.read("app.py")+"store(1, 2, 3)\n")
	contains(t, s.sentBack(firstStop), "leave 1 broken use:\napp.py:5: ")
}

func TestStopHookCannotLoop(t *testing.T) {
	s := newWorkshop(t)
	s.hook(sessionStart)
	s.write("library.py", fetchAfter)
	s.sentBack()
	s.hook(userPrompt) // some clients submit the reason as one
	s.write("library.py", bothAfter)
	contains(t, s.toldUser(firstStop), "the agent's edits leave 2 broken uses")
	contains(t, s.toldUser(), "app.py:3")
	s.hook(userPrompt)
	contains(t, s.sentBack(), "app.py:3")

	// Without a memory, only the client's word allows it.
	homeless := s.withHome("project/app.py/home").withEnv("XFILE_NO_DAEMON=1")
	contains(t, homeless.toldUser(), "app.py:2")
	contains(t, homeless.toldUser(repeatedStop), "app.py:2")
	contains(t, homeless.sentBack(firstStop), "app.py:2")
}

func TestStopHookLeavesOutWhatGitBrought(t *testing.T) {
	const gap = "\n\n\n"
	for name, bring := range map[string][]string{
		"merge":      {"pull", "-q", "--no-rebase", "--no-edit", ".", "theirs"},
		"rebase":     {"pull", "-q", "--rebase", ".", "theirs"},
		"unfinished": {"merge", "-q", "--no-commit", "theirs"},
		"switch":     {"switch", "-q", "theirs"},
	} {
		t.Run(name, func(t *testing.T) {
			s := sandboxOf(t, map[string]string{
				"library.py": "def fetch(): ...\n" + gap + "def store(): ...\n", "clock.py": "def tick(): ...\n",
				"app.py": "from library import *\nfetch()\nstore()\n", "timer.py": "from clock import tick\ntick()\n",
			}).withPatientHook()
			s.git("switch", "-qc", "theirs")
			s.write("library.py", "def fetch(): ...\n"+gap+"def store(key): ...\n")
			s.commit()
			s.git("switch", "-q", "main")
			s.hook(sessionStart)
			s.write("clock.py", "def tick(step): ...\n")
			if name != "unfinished" {
				s.write("library.py", "def fetch(address): ...\n"+gap+"def store(): ...\n")
			}
			s.commit()
			s.git(bring...)
			if name == "switch" {
				equal(t, s.stopOutput(), "")
				s.git("switch", "-q", "main")
			}
			reason := s.sentBack()
			contains(t, reason, "timer.py:2")
			lacks(t, reason, "app.py:3")
			if name != "unfinished" {
				contains(t, reason, "app.py:2")
			}
		})
	}
}

func TestStopHookSeesThroughRewrittenCommits(t *testing.T) {
	s := newWorkshop(t)
	s.write("library.py", storeAfter)
	s.commit()
	s.hook(sessionStart)
	s.write("library.py", bothAfter)
	s.git("commit", "-qa", "--amend", "-m", "More")
	s.git("reset", "-q", "--soft", "HEAD~1")
	s.commit()
	contains(t, s.sentBack(), "leave 1 broken use:\napp.py:2: ")

	s.hook(sessionStart, object{"session_id": "two"})
	s.commit()
	s.git("reflog", "expire", "--expire=all", "--all")
	contains(t, s.toldUser(object{"session_id": "two"}), "only uncommitted edits")
}

func TestStopHookWithoutASessionStart(t *testing.T) {
	s := newWorkshop(t)
	s.write("library.py", storeAfter)
	contains(t, s.sentBack(), "app.py:3: ", "did not see this work begin")

	late := object{"session_id": "late"}
	s.hook(s.edit("library.py", bothAfter), late)
	contains(t, s.sentBack(late), "leave 1 broken use:\napp.py:2: ")
}

func TestStopHookFollowsTheAgentIntoWorktreesAndSubmodules(t *testing.T) {
	s := newWorkshop(t)
	inner := s.otherProject("inner", "-- tools.py --\ndef sharpen(): ...\nsharpen()\n")
	s.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", inner.root, "inner")
	s.commit()
	s.hook(sessionStart)
	s.write("inner/tools.py", "def sharpen(edge): ...\nsharpen()\n")
	tree := s.worktree("trees/one", "one")
	tree.write("library.py", fetchAfter)
	tree.git("commit", "-qam", "Work")
	reason := tree.sentBack()
	contains(t, reason, "2 broken uses", "\napp.py:2: ", s.root+string(filepath.Separator)+"inner/tools.py:2: ")
	lacks(t, reason, "did not see")
}

func TestStopHookTellsAgentsApart(t *testing.T) {
	s := newWorkshop(t)
	subagentStop := func(id string) object {
		return object{"hook_event_name": "SubagentStop", "agent_id": id, "agent_transcript_path": "", "stop_hook_active": false}
	}
	other := object{"session_id": "other"}
	s.hook(sessionStart)
	s.hook(sessionStart, other)
	s.write("library.py", storeAfter)
	s.hook(s.edit("library.py", bothAfter), object{"agent_id": "writer"})
	equal(t, s.stopOutput(subagentStop("reader")), "")
	contains(t, s.sentBack(subagentStop("writer")), "leave 1 broken use:\napp.py:2: ")
	equal(t, s.stopOutput(other), "")
	equal(t, s.stopOutput(object{"background_tasks": []object{{"id": "writer"}}}), "")
	contains(t, s.sentBack(), "app.py:2", "app.py:3")

	tree := s.worktree("trees/agent-loner", "one")
	tree.write("library.py", storeAfter)
	equal(t, tree.stopOutput(subagentStop("guest")), "")
	contains(t, tree.sentBack(subagentStop("loner")), "leave 1 broken use:\napp.py:3: ")
}

func TestStopHookSpeaksEachClientsProtocol(t *testing.T) {
	s := newWorkshop(t)
	s.write("library.py", fetchAfter)
	reply := func(event object) object { return decode[object](t, s.stopOutput(event)) }

	equal(t, len(reply(object{"session_id": "codex", "turn_id": "1", "stop_hook_active": false})), 2) // it refuses other fields
	equal(t, reply(object{"session_id": "gemini", "hook_event_name": "AfterAgent", "timestamp": "now"})["decision"], "deny")
	equal(t, dig(reply(object{"session_id": "vscode", "timestamp": "now"}), "hookSpecificOutput", "decision"), "block")

	cursor := object{"hook_event_name": "stop", "conversation_id": "cursor", "cwd": "", "workspace_roots": []string{s.root}, "loop_count": 0}
	equal(t, s.stopOutput(cursor, object{"status": "aborted"}), "")
	lacks(t, s.stopOutput(cursor, object{"loop_count": 1}), "followup_message")
	contains(t, reply(cursor)["followup_message"].(string), "app.py:2")
}

func TestStopHookCanBeTurnedOff(t *testing.T) {
	s := newWorkshop(t)
	s.write(".cross_file_context_links.yml", "enable_stop_hook: false\n")
	s.hook(sessionStart)
	contains(t, s.hook(s.edit("library.py", fetchAfter)), "app.py:2")
	equal(t, s.stopOutput(firstStop), "")
}

func TestStopHookWorksOutsideGitAndWithADamagedBaseline(t *testing.T) {
	s := newWorkshop(t)
	s.hook(sessionStart)
	baselines, _ := filepath.Glob(filepath.Join(s.home, "cache", "hooks", "*", "*", "baselines", "*"))
	equal(t, len(baselines), 1)
	must(t, os.WriteFile(baselines[0], []byte(`{"Re`), 0o600))
	s.write("library.py", storeAfter)
	later := time.Now().Add(time.Minute) // a file system may have coarse times
	must(t, os.Chtimes(s.path("library.py"), later, later))
	contains(t, s.sentBack(), "app.py:3", "did not see this work begin")

	s.remove(".git")
	plain := object{"session_id": "plain"}
	s.hook(sessionStart, plain)
	s.write("library.py", bothAfter)
	contains(t, s.sentBack(plain), "leave 1 broken use:\napp.py:2: ")
}
