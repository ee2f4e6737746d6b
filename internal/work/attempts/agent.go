package attempts

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/internal/base/userconfig"
	"xfile/internal/work/runner"
)

// maxPrompt leaves room for a briefing within what the system takes as one argument.
const maxPrompt = 64 << 10

// The prompts start with our own words, so that they cannot pass for an option.
const (
	firstPrompt = "Do the task below. You are in a git worktree of your own, on the branch %s; leave other branches alone. " +
		"Commit your work if you may. The xfile tools know this task: comment on it with what you did, " +
		"and run check_changes before you finish.\n\n%s"
	resumePrompt = "A follow-up on this task:\n\n%s\n"
	// restartPrompt follows firstPrompt if there is a follow-up, but no conversation to resume.
	restartPrompt = "\nSome of it is done already. A follow-up:\n\n%s\n"
)

// FollowUp gives the agent more to do, in the same conversation if it has one.
func (m *Manager) FollowUp(ctx context.Context, id, prompt string, brief Briefer) (*Attempt, error) {
	if strings.TrimSpace(prompt) == "" || len(prompt) > maxPrompt || strings.ContainsRune(prompt, 0) {
		return nil, fault.New(fault.InvalidArgument, "the prompt must be text of 1 to %d bytes", maxPrompt).
			With("field", "prompt").Suggest("Say what the agent should do next.")
	}
	settings, err := userconfig.Read(m.Folders.Config)
	if err != nil {
		return nil, err
	}
	return m.withAttempt(ctx, id, func(a *Attempt) error {
		if a.IsActive() {
			return errRunning(a)
		}
		if err := m.checkTaskIsThere(ctx, a); err != nil {
			return err
		}
		release, err := m.reserve(ctx, settings)
		if err != nil {
			return err
		}
		defer release()
		if err := cmp.Or(m.stop(ctx, a, false), m.restoreWorktrees(ctx, a)); err != nil {
			return err
		}
		return m.runAgent(ctx, a, settings, brief, prompt)
	})
}

func errRunning(a *Attempt) error {
	return fault.New(fault.Conflict, "the agent of attempt %s is still running", a.ID).Suggest("Wait for it, or stop it.")
}

// runAgent resumes the conversation if it can, and otherwise begins one with the briefing.
func (m *Manager) runAgent(ctx context.Context, a *Attempt, settings userconfig.Config, brief Briefer, followUp string) error {
	e, err := executorOf(settings, a.Executor, a.Variant)
	if err != nil {
		return err
	}
	env, err := m.databaseEnv(ctx, a)
	if err != nil {
		return err
	}
	mcp, err := m.configureMCP(a, len(env) > 0)
	if err != nil {
		return err
	}
	session := a.session()
	lacksSession := session == "" && slices.Contains(e.Resume, "{session}")
	canResume := followUp != "" && e.Resume != nil && !lacksSession
	command, prompt := e.Resume, fmt.Sprintf(resumePrompt, followUp)
	if !canResume {
		command = e.Command
		prompt, err = openingPrompt(ctx, a, brief, followUp)
		if err != nil {
			return err
		}
	}

	fill := placeholders(a, mcp, session, prompt)
	env = append(env, "XFILE_MCP_CONFIG="+mcp.file)
	for name, value := range e.Env {
		env = append(env, name+"="+fill.Replace(value))
	}
	job := runner.Job{Command: expand(command, e.Args, fill), Folder: a.AgentFolder}
	if !slices.Contains(command, "{prompt}") {
		job.Input = prompt
	}
	return m.launch(a, settings, Run{}, job, env)
}

func openingPrompt(ctx context.Context, a *Attempt, brief Briefer, followUp string) (string, error) {
	briefing, err := brief(ctx, a)
	if err != nil {
		return "", err
	}
	prompt := fmt.Sprintf(firstPrompt, a.Branch, briefing)
	if followUp != "" {
		prompt += fmt.Sprintf(restartPrompt, followUp)
	}
	return prompt, nil
}

// placeholders has all that an executor's command and variables may use, besides {args}.
func placeholders(a *Attempt, mcp mcpConfig, session, prompt string) *strings.Replacer {
	return strings.NewReplacer(
		"{folder}", a.AgentFolder,
		"{session}", session,
		"{prompt}", prompt,
		"{mcp_config}", mcp.file,
		"{gemini_config}", mcp.geminiFile,
		"{codex_mcp}", mcp.codexSetting,
		"{opencode_config}", mcp.openCodeJSON,
	)
}

// expand fills in a command's placeholders, each word staying one word. The executor's Args
// go where {args} is, or else at the end.
func expand(command, args []string, fill *strings.Replacer) []string {
	words := slices.Concat(command, args)
	if at := slices.Index(command, "{args}"); at >= 0 {
		words = slices.Concat(command[:at], args, command[at+1:])
	}
	return lists.Map(words, fill.Replace)
}

var sessionID = regexp.MustCompile(`"(?:session_id|thread_id|sessionID)"\s*:\s*"(\w[\w.-]{0,127})"`)

// session returns the id that the agent gave its conversation, in the latest run that says.
func (a *Attempt) session() string {
	for _, run := range slices.Backward(a.runsOf(false)) {
		file, err := os.Open(run.Log())
		if err != nil {
			continue
		}
		head, _ := io.ReadAll(io.LimitReader(file, 1<<20))
		_ = file.Close()
		if match := sessionID.FindSubmatch(head); match != nil {
			return string(match[1])
		}
	}
	return ""
}
