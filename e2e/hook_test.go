package e2e

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const sendSignature = "def Client.send(self, message: Message)"

// withPatientHook keeps a slow machine from silencing the hook.
func (s *sandbox) withPatientHook() *sandbox {
	return s.withEnv("XFILE_HOOK_TIMEOUT=" + patience.String())
}

// hookOutput runs the hook, which must succeed whatever it is given.
func (s *sandbox) hookOutput(input string, arguments ...string) string {
	s.t.Helper()
	s.mayStartProcess()
	result := s.runWithInput(input, "xfile", append([]string{"hook"}, arguments...)...)
	if result.code != 0 || result.stderr != "" {
		s.t.Errorf("xfile hook: exit code %d\n%s", result.code, result.stderr)
	}
	return result.stdout
}

// hook sends an event as Claude Code does, and returns the context that is added.
func (s *sandbox) hook(members ...object) string {
	s.t.Helper()
	event := object{"hook_event_name": "PostToolUse", "session_id": "one", "cwd": s.folder}
	for _, more := range members {
		maps.Copy(event, more)
	}
	output := s.hookOutput(encode(s.t, event))
	if output == "" {
		return ""
	}
	type specific struct{ HookEventName, AdditionalContext string }
	reply := decode[struct{ HookSpecificOutput specific }](s.t, output).HookSpecificOutput
	if reply.HookEventName != event["hook_event_name"] || reply.AdditionalContext == "" {
		s.t.Errorf("the hook printed %s", output)
	}
	return reply.AdditionalContext
}

func used(tool string, input object) object { return object{"tool_name": tool, "tool_input": input} }

func (s *sandbox) readEvent(name string) object {
	return used("Read", object{"file_path": s.path(name)})
}

func TestHookAddsTheContextOfTheLinesRead(t *testing.T) {
	s := newChatbot(t).withPatientHook()
	whole := s.hook(s.readEvent("bot.py"))
	contains(t, whole, "bot.py:\n--- Related Context ---\n", retrySignature, sendSignature)
	lacks(t, whole, "class Bot")
	if s.status().PID == 0 {
		t.Error("the hook left no shared process for the next call")
	}

	path, line := s.path("bot.py"), 1+strings.Count(strings.Split(s.read("bot.py"), "await retry_with_backoff")[0], "\n")
	for client, event := range map[string][]object{
		"claude":          {used("Read", object{"file_path": path, "offset": line, "limit": 1})},
		"claude, cut":     {s.readEvent("bot.py"), {"tool_response": object{"file": object{"startLine": line, "numLines": 1}}}},
		"numbers as text": {used("Read", object{"file_path": path, "offset": fmt.Sprint(line), "limit": "1"})},
		"gemini":          {used("read_file", object{"file_path": "bot.py", "start_line": line, "end_line": line}), {"hook_event_name": "AfterTool"}},
		"opencode":        {used("read", object{"filePath": path, "offset": line, "limit": 1})},
		"vscode":          {used("read_file", object{"filePath": path, "startLine": line, "endLine": line}), {"tool_response": "text"}},
	} {
		t.Log(client)
		added := s.hook(append(event, object{"session_id": client})...)
		contains(t, added, retrySignature)
		lacks(t, added, sendSignature)
	}

	cursor := object{"hook_event_name": "postToolUse", "conversation_id": "c", "workspace_roots": []string{s.root}, "tool_name": "Read", "tool_input": object{"file_path": path}}
	contains(t, decode[map[string]string](t, s.in(s.base).hookOutput("\ufeff"+encode(t, cursor)+"\r\n"))["additional_context"], retrySignature)
}

func TestHookDoesNotRepeatItself(t *testing.T) {
	for _, variable := range []string{"XFILE_NO_DAEMON=0", "XFILE_NO_DAEMON=1"} {
		t.Run(variable, func(t *testing.T) {
			s := newChatbot(t).withPatientHook().withEnv(variable)
			s.write("other.py", "from retry import retry_with_backoff\nretry_with_backoff(print)\n")
			read := s.readEvent("other.py")
			contains(t, s.hook(read), retrySignature)
			equal(t, s.hook(read), "")
			added := s.hook(s.readEvent("bot.py"))
			contains(t, added, sendSignature)
			lacks(t, added, "retry")

			contains(t, s.hook(read, object{"session_id": "two"}), retrySignature)
			contains(t, s.hook(read, object{"agent_id": "helper"}), retrySignature)
			equal(t, s.hook(read, object{"agent_id": "helper"}), "")

			original := s.read("retry.py")
			s.write("retry.py", strings.Replace(original, "=3", "=5", 1))
			contains(t, s.hook(read), "max_attempts=5")
			s.write("retry.py", original)
			contains(t, s.hook(read), retrySignature)
			s.write("retry.py", "\n\n"+original)
			equal(t, s.hook(object{"hook_event_name": "SessionStart", "source": "resume"})+s.hook(read), "")

			equal(t, s.hook(object{"hook_event_name": "SessionStart", "source": "compact"}), "")
			contains(t, s.hook(read), retrySignature)
			s.write(".cross_file_context_links.yml", "cache_expiry_minutes: 0\n")
			contains(t, s.hook(read), retrySignature)
		})
	}
}

func TestHooksSideBySideTellASignatureOnce(t *testing.T) {
	s := newChatbot(t).withPatientHook()
	var hooks sync.WaitGroup
	added := make([]string, 4)
	for i := range added {
		hooks.Go(func() { added[i] = s.hook(s.readEvent("bot.py")) })
	}
	hooks.Wait()
	equal(t, strings.Count(strings.Join(added, ""), retrySignature), 1)
}

func TestHookKeepsToItsLimitsAndTellsTheRestNextTime(t *testing.T) {
	var library, user strings.Builder
	for i := range 150 {
		fmt.Fprintf(&library, "def function_%d(international_configuration, representation_of_everything, extraordinary_circumstances): ...\n", i)
		fmt.Fprintf(&user, "library.function_%d(1, 2, 3)\n", i)
	}
	s := sandboxOf(t, map[string]string{"library.py": library.String(), "user.py": "import library\n" + user.String(),
		".cross_file_context_links.yml": "context_token_limit: 10000\n"}).withPatientHook()
	first, second := s.hook(s.readEvent("user.py")), s.hook(s.readEvent("user.py"))
	if len(first) < 7000 || len(first) >= 10000 {
		t.Errorf("the hook added %d bytes", len(first))
	}
	contains(t, first, "Not shown: ")
	equal(t, strings.Count(first+second, "def function_"), 150)
}

func TestHookFollowsTheAgentIntoAWorktreeOrAFolder(t *testing.T) {
	s := newChatbot(t).withPatientHook()
	tree := s.worktree("trees/one", "one")
	tree.write("retry.py", strings.Replace(tree.read("retry.py"), "=3", "=7", 1))
	contains(t, s.in("net").hook(s.readEvent("bot.py")), retrySignature)
	contains(t, tree.withEnv("CLAUDE_PROJECT_DIR="+s.root).hook(tree.readEvent("bot.py")), "max_attempts=7", sendSignature)
}

func TestHookIsSilentWhateverGoesWrong(t *testing.T) {
	s := newChatbot(t).withPatientHook()
	outside := s.otherProject("outside", "-- a.py --\nfrom b import f\nf()\n-- b.py --\ndef f(x): ...\n")
	s.write("picture.py", "\x00\x00\x01\x02")
	s.write("notes.txt", "Nothing to add.\n")
	for _, input := range []string{"", "{", "null", "[1]", "\x00\x00\xff", `{"tool_name": 3, "tool_input": 4, "cwd": []}`, `{"tool_name": "Read", "tool_input": {}}`} {
		equal(t, s.hookOutput(input), "")
	}
	equal(t, s.hookOutput("{}", "claude", "--no-such-flag", "--root"), "")
	for _, name := range []string{"missing.py", "net", "picture.py", "notes.txt", ".git/config", outside.path("a.py")} {
		equal(t, s.hook(s.readEvent(name)), "")
	}
	read := s.readEvent("bot.py")
	for _, change := range []object{{"cwd": s.path("gone")}, {"cwd": "/"}, {"hook_event_name": "PreToolUse"}, {"tool_name": "Bash"}, {"tool_response": object{"error": object{}}}} {
		equal(t, s.hook(read, change), "")
	}
	contains(t, s.runWithInput(encode(t, s.readEvent("missing.py")), "xfile", "hook", "--verbose").stderr, "missing.py does not exist")

	contains(t, s.hook(read), retrySignature)
	memories, _ := filepath.Glob(filepath.Join(s.home, "cache", "hooks", "*", "*.json"))
	equal(t, len(memories), 1)
	must(t, os.WriteFile(memories[0], []byte(`{"cut`), 0o600))
	contains(t, s.hook(read), retrySignature)
	contains(t, s.withHome("project/notes.txt/home").withEnv("XFILE_NO_DAEMON=1").hook(read), retrySignature)

	s.write(".cross_file_context_links.yml", "enable_context_injection: false\n")
	equal(t, s.hook(read, object{"session_id": "two"}), "")
}

func TestHookEndsThoughItsInputNeverDoes(t *testing.T) {
	s := newChatbot(t)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	command := s.command(ctx, "xfile", "hook")
	_, err := command.StdinPipe()
	must(t, err)
	output, err := command.CombinedOutput()
	must(t, err)
	equal(t, string(output), "")
}
