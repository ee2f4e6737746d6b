package ops

import (
	"context"
	"fmt"
	"io"
	"time"

	"xfile/internal/checkout/workspace"
	"xfile/internal/work/attempts"
)

type startInput struct {
	taskID
	Executor string `arg:"executor" required:"" help:"CLAUDE_CODE, CODEX, GEMINI, CURSOR_AGENT, OPENCODE, or one of the user's."`
	Variant  string `arg:"variant"`

	Repos []attempts.Base `arg:"repos" help:"Objects with repo_id and base_branch. Default: the project's repository at its current branch."`

	Agent     string `arg:"agent_name" help:"Recorded as agent metadata."`
	DevScript bool   `arg:"run_dev_script"`
	inProject
}

// Started is the result of start_workspace_session.
type Started struct {
	TaskID   int      `json:"task_id"`
	ID       string   `json:"workspace_id"`
	Branch   string   `json:"branch"`
	Path     string   `json:"path"`
	Warnings []string `json:"warnings,omitempty"`
}

var startWorkspaceSession = defineInProject(Operation{
	Name: "start_workspace_session", Set: "attempts", Effect: Writes, Outward: true,
	Description: "Start an attempt at a task: a branch and a worktree of its own, " +
		"and an agent that is briefed on the task and keeps running. Follow it with get_workspace.",
}, func(ctx context.Context, c projectCall, in startInput) (Started, error) {
	a, warnings, err := c.attempts().Start(ctx, attempts.Plan{
		Project:   c.project.Project,
		TaskID:    in.ID,
		Executor:  in.Executor,
		Variant:   in.Variant,
		Bases:     in.Repos,
		Checkout:  c.project.Root.Root,
		AgentName: in.Agent,
		DevScript: in.DevScript,
		Brief:     c.briefAgent,
	})
	if err != nil {
		return Started{}, err
	}
	return Started{TaskID: a.TaskID, ID: a.ID, Branch: a.Branch, Path: a.Path(), Warnings: warnings}, nil
})

// briefAgent calls get_task_context as a client in the attempt's worktree would, so that the agent is shown its own code.
func (c *Call) briefAgent(ctx context.Context, a *attempts.Attempt) (string, error) {
	root, err := workspace.NamedRoot(a.Repos[0].Worktree)
	if err != nil {
		return "", err
	}
	inside := &Client{Access: c.Access.Workspace.NewAccess(root.Root, root), Tasks: c.Tasks, Home: root.Root}
	defer inside.Access.Close()
	return getTaskContext.Run(ctx, &Call{Client: inside, Output: io.Discard}, fmt.Appendf(nil, `{"task_id":%d}`, a.TaskID))
}

// stopWorkspaceSession does not use defineOnAttempt: an agent must be stoppable without recovery, and without a readable record.
var stopWorkspaceSession = define(Operation{
	Name: "stop_workspace_session", Set: "attempts", Effect: Destroys,
	Description: "Stop an attempt's agent and all that it has started. Its work stays.",
}, func(ctx context.Context, c *Call, in onAttempt) (AttemptRecord, error) {
	a, err := c.attempts().Stop(ctx, in.ID)
	if a != nil {
		c.noteProjectOf(ctx, a)
	}
	if err != nil {
		return AttemptRecord{}, err
	}
	return c.attemptOf(ctx, a), nil
})

type followUpInput struct {
	onAttempt
	Prompt string `arg:"prompt" required:"" prose:""`
}

var followUpAttempt = defineOnAttempt(Operation{
	Name: "follow_up_attempt", Effect: Writes,
}, func(ctx context.Context, c attemptCall, in followUpInput) (AttemptRecord, error) {
	a, err := c.attempts().FollowUp(ctx, c.attempt.ID, in.Prompt, c.briefAgent)
	if err != nil {
		return AttemptRecord{}, err
	}
	return c.attemptOf(ctx, a), nil
})

var runDevScript = defineOnAttempt(Operation{
	Name: "run_dev_script", Effect: Writes,
}, func(ctx context.Context, c attemptCall, _ onAttempt) (AttemptRecord, error) {
	a, err := c.attempts().RunDevScript(ctx, c.attempt.ID)
	if err != nil {
		return AttemptRecord{}, err
	}
	return c.attemptOf(ctx, a), nil
})

type cleanInput struct {
	ID    string `arg:"workspace_id"`
	Hours *int   `arg:"idle_hours" min:"0" max:"100000"`
	inProject
}

func (in cleanInput) idleTime() time.Duration {
	switch {
	case in.Hours != nil:
		return time.Duration(*in.Hours) * time.Hour
	case in.ID != "":
		return 0
	}
	return attempts.IdleTime
}

var cleanAttempts = defineInProject(Operation{
	Name: "clean_attempts", Effect: Destroys,
}, func(ctx context.Context, c projectCall, in cleanInput) (map[string][]attempts.Cleaned, error) {
	cleaned, err := c.attempts().CleanIn(ctx, c.project.Project, in.ID, in.idleTime())
	return map[string][]attempts.Cleaned{"attempts": cleaned}, err
})

var listExecutors = define(Operation{
	Name:        "list_executors",
	Description: "List the executors and their variants.",
}, func(_ context.Context, c *Call, _ struct{}) (map[string][]attempts.ExecutorRecord, error) {
	all, err := c.attempts().Executors()
	return map[string][]attempts.ExecutorRecord{"executors": all}, err
})
