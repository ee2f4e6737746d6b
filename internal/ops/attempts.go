package ops

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"xfile/internal/base/fault"
	"xfile/internal/checkout/workspace"
	"xfile/internal/work/attempts"
	"xfile/tasks"
)

// briefer returns a function that briefs an agent from its own worktree.
func (c *Call) briefer(ctx context.Context) func(*attempts.Attempt) (string, error) {
	return func(a *attempts.Attempt) (string, error) {
		root, err := workspace.NamedRoot(a.Repos[0].Worktree)
		if err != nil {
			return "", err
		}
		inside := &Client{Access: c.Access.Workspace.NewAccess(root.Root, root), Tasks: c.Tasks, Home: root.Root}
		defer inside.Access.Close()
		return getTaskContext.Run(ctx, &Call{Client: inside, Output: io.Discard}, fmt.Appendf(nil, `{"task_id":%d}`, a.TaskID))
	}
}

type startInput struct {
	taskID
	Executor  string          `arg:"executor" required:"" help:"CLAUDE_CODE, CODEX, GEMINI, CURSOR_AGENT, OPENCODE, or one of the user's."`
	Variant   string          `arg:"variant"`
	Repos     []attempts.Base `arg:"repos" help:"Objects with repo_id and base_branch. Default: the project's repository at its current branch."`
	Agent     string          `arg:"agent_name" help:"Recorded as agent metadata."`
	DevScript bool            `arg:"run_dev_script"`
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
	Description: "Start an attempt at a task: a branch and a worktree of its own, and an agent that is briefed on the task and keeps running. Follow it with get_workspace.",
}, start)

func start(ctx context.Context, c *projectCall, in startInput) (Started, error) {
	m := c.manager()
	a, err := m.Start(ctx, attempts.Plan{Project: c.Project, TaskID: in.ID, Executor: in.Executor, Variant: in.Variant, Bases: in.Repos,
		Checkout: c.root.Root, DevScript: in.DevScript, Brief: c.briefer(ctx)})
	if err != nil {
		return Started{}, err
	}
	result := Started{a.TaskID, a.ID, a.Branch, a.Path(), nil}
	warn := func(_ any, err error) { // the agent runs, whatever else fails
		if err != nil {
			result.Warnings = append(result.Warnings, err.Error())
		}
	}
	if in.Agent != "" {
		warn(c.AddActivity(ctx, in.Agent, in.ID, "started", "Attempt "+a.ID))
	}
	if in.DevScript {
		warn(m.RunDevScript(ctx, a.ID))
	}
	m.Clean(ctx, m.List(c.Info.ID), attempts.IdleTime)
	return result, nil
}

// onAttempt is a part of the input of every operation on one attempt. Its id says which project it is of.
type onAttempt struct {
	ID string `arg:"workspace_id" required:""`
	inProject
}

func (in onAttempt) attempt() string { return in.ID }

func defineOnAttempt[In interface{ attempt() string }, Out any](op Operation, run func(context.Context, *Call, *attempts.Attempt, In) (Out, error)) *Operation {
	return define(op, func(ctx context.Context, call *Call, in In) (none Out, err error) {
		a, err := call.manager().Current(ctx, in.attempt())
		if err != nil {
			return none, err
		}
		call.noteProjectOf(ctx, a)
		return run(ctx, call, a, in)
	})
}

func (c *Call) noteProjectOf(ctx context.Context, a *attempts.Attempt) {
	if project, err := c.Tasks.ByID(ctx, a.ProjectID); err == nil {
		c.projectPath = project.Info.Path
	}
}

var getWorkspace = defineOnAttempt(Operation{
	Name: "get_workspace", Set: "attempts", Description: "Get an attempt: its state, branch and path, the totals of its diff, its clashes with other attempts, and the end of its log.",
}, func(ctx context.Context, call *Call, a *attempts.Attempt, _ onAttempt) (r AttemptRecord, err error) {
	_, _, _ = call.manager().TaskOf(ctx, a) // for its number
	r = call.attemptOf(ctx, a)              // before the rest, which is then at least as new as the state
	r.AttemptDetails = &AttemptDetails{}
	for i, repo := range a.Repos {
		p := call.manager().Inspect(ctx, a, repo)
		r.Repos[i] = repoOf(repo, p.Standing)
		r.Repos[i].RepoProgress = &RepoProgress{p.Totals, p.Ahead, p.Behind, p.Uncommitted}
		r.Diff = attempts.Totals{Files: r.Diff.Files + p.Files, Additions: r.Diff.Additions + p.Additions, Deletions: r.Diff.Deletions + p.Deletions}
		if p.Problem != "" {
			r.Warnings = append(r.Warnings, p.Problem)
		}
	}
	if last := a.LastRun(false); last != nil {
		r.Log = a.Files(*last).Tail(3000)
	}
	if r.Clashes, err = call.clashes(ctx, a, a.Repos); err != nil {
		r.Warnings = append(r.Warnings, "clashes could not be looked for: "+err.Error())
	}
	r.Warnings = append(r.Warnings, call.damagedRivals(a)...)
	return r, nil
})

// stopWorkspaceSession needs no recovery and no readable record, so that an agent can always be stopped.
var stopWorkspaceSession = define(Operation{
	Name: "stop_workspace_session", Set: "attempts", Effect: Destroys, Description: "Stop an attempt's agent and all that it has started. Its work stays.",
}, func(ctx context.Context, call *Call, in onAttempt) (AttemptRecord, error) {
	a, err := call.manager().Stop(ctx, in.ID)
	if a != nil {
		call.noteProjectOf(ctx, a)
	}
	return call.outcomeOf(ctx, a, err)
})

func (c *Call) outcomeOf(ctx context.Context, a *attempts.Attempt, err error) (AttemptRecord, error) {
	if err != nil {
		return AttemptRecord{}, err
	}
	return c.attemptOf(ctx, a), nil
}

type followUpInput struct {
	onAttempt
	Prompt string `arg:"prompt" required:"" prose:""`
}

var followUpAttempt = defineOnAttempt(Operation{Name: "follow_up_attempt", Effect: Writes}, func(ctx context.Context, call *Call, a *attempts.Attempt, in followUpInput) (AttemptRecord, error) {
	a, err := call.manager().FollowUp(ctx, a.ID, in.Prompt, call.briefer(ctx))
	return call.outcomeOf(ctx, a, err)
})

var runDevScript = defineOnAttempt(Operation{Name: "run_dev_script", Effect: Writes}, func(ctx context.Context, call *Call, a *attempts.Attempt, _ onAttempt) (AttemptRecord, error) {
	a, err := call.manager().RunDevScript(ctx, a.ID)
	return call.outcomeOf(ctx, a, err)
})

var getContext = define(Operation{
	Name: "get_context", Set: "attempts", Description: "Inside an attempt, get its project, task, branch and repositories.",
}, func(ctx context.Context, call *Call, _ struct{}) (map[string]any, error) {
	if call.Attempt == "" {
		return nil, fault.New(fault.NotFound, "this server is not running inside an attempt").Suggest("Use get_workspace with an attempt's id.")
	}
	a, err := call.manager().Get(call.Attempt)
	if err != nil {
		return nil, err
	}
	_, _, _ = call.manager().TaskOf(ctx, a) // for its number
	return map[string]any{"project_id": a.ProjectID, "task_id": a.TaskID, "task_title": a.Title, "workspace_id": a.ID, "workspace_branch": a.Branch,
		"workspace_repos": call.attemptOf(ctx, a).Repos}, nil
})

type listAttemptsInput struct {
	TaskID int `arg:"task_id"`
	inProject
}

var listAttempts = defineInProject(Operation{Name: "list_attempts"}, func(ctx context.Context, c *projectCall, in listAttemptsInput) (Page[AttemptRecord], error) {
	all := c.manager().Recovered(ctx, c.Info.ID)
	if in.TaskID != 0 { // by its uid, since a move to or from a team's server may have renumbered it
		found, err := c.GetAll(ctx, []int{in.TaskID})
		if err != nil {
			return Page[AttemptRecord]{}, err
		}
		all = slices.DeleteFunc(all, func(a *attempts.Attempt) bool { return len(found) == 0 || !a.IsAt(found[0].UID) })
	}
	page := tasks.Page[*attempts.Attempt]{Items: c.renumbered(ctx, all), Total: len(all)}
	return pageOf(page, tasks.Window{}, func(a *attempts.Attempt) AttemptRecord { return c.attemptOf(ctx, a) }), nil
})

type logInput struct {
	onAttempt
	DevScript bool `arg:"dev_script"`
	Follow    bool `arg:"follow"`
}

// attemptLog writes the logs of all runs, in order.
var attemptLog = defineOnAttempt(Operation{Name: "attempt_log"}, func(ctx context.Context, call *Call, a *attempts.Attempt, in logInput) (string, error) {
	for _, run := range a.Runs {
		if log, err := os.Open(a.Files(run).Log()); err == nil {
			for goesOn := run.IsDevScript == in.DevScript; goesOn && err == nil; {
				goesOn = in.Follow && a.Files(run).IsRunning()
				if _, err = io.Copy(call.Output, log); goesOn {
					time.Sleep(100 * time.Millisecond)
				}
				err = cmp.Or(err, ctx.Err())
			}
			if err = cmp.Or(err, log.Close()); err != nil {
				return "", err
			}
		}
	}
	return "", nil
})

type diffInput struct {
	onAttempt
	Stat bool `arg:"stat"`
}

var attemptDiff = defineOnAttempt(Operation{Name: "attempt_diff"}, func(ctx context.Context, call *Call, a *attempts.Attempt, in diffInput) (string, error) {
	return call.diffOf(ctx, a, map[bool]string{false: "--patch", true: "--stat"}[in.Stat])
})

func (c *Call) diffOf(ctx context.Context, a *attempts.Attempt, style string) (all string, err error) {
	for _, r := range a.Repos {
		format := []string{style, "--src-prefix=a/", "--dst-prefix=b/"}
		if len(a.Repos) > 1 {
			format[1], format[2] = format[1]+r.Name+"/", format[2]+r.Name+"/"
		}
		diff, err := c.manager().Diff(ctx, a, r, format...)
		if all += diff; err != nil {
			return "", err
		}
	}
	return all, nil
}

type cleanInput struct {
	ID    string `arg:"workspace_id"`
	Hours *int   `arg:"idle_hours" min:"0" max:"100000"`
	inProject
}

var cleanAttempts = defineInProject(Operation{Name: "clean_attempts", Effect: Destroys}, func(ctx context.Context, c *projectCall, in cleanInput) (map[string][]attempts.Cleaned, error) {
	candidates, idle := c.manager().List(c.Info.ID), attempts.IdleTime
	if in.ID != "" {
		a, err := c.manager().Get(in.ID)
		if candidates, idle = []*attempts.Attempt{a}, 0; err != nil {
			return nil, err
		}
	}
	if in.Hours != nil {
		idle = time.Duration(*in.Hours) * time.Hour
	}
	c.nameDamaged(ctx, candidates)
	return map[string][]attempts.Cleaned{"attempts": c.manager().Clean(ctx, candidates, idle)}, nil
})
