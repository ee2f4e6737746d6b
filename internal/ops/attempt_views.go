package ops

import (
	"context"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/internal/work/attempts"
)

const (
	// logTailBytes is how much of its log an attempt's record has.
	logTailBytes = 3000
	// maxPatchBytes is the most of a diff in one result.
	maxPatchBytes = 1 << 20
)

var getWorkspace = defineOnAttempt(Operation{
	Name: "get_workspace", Set: "attempts",
	Description: "Get an attempt: its state, branch and path, the totals of its diff, its clashes with other attempts, " +
		"and the end of its log.",
}, func(ctx context.Context, c attemptCall, _ onAttempt) (AttemptRecord, error) {
	a, m := c.attempt, c.attempts()
	m.Renumber(ctx, a)
	r := c.attemptOf(ctx, a) // before the details, which are then at least as new as the state
	r.AttemptDetails = &AttemptDetails{}
	for i, repo := range a.Repos {
		r.setProgress(i, repo, m.Inspect(ctx, a, repo))
	}
	if last := a.LastRun(false); last != nil {
		r.Log = a.Files(*last).Tail(logTailBytes)
	}
	found, err := c.clashes().Find(ctx, a, a.Repos)
	if err != nil {
		r.Warnings = append(r.Warnings, "clashes could not be looked for: "+err.Error())
	}
	r.Clashes = found
	r.Warnings = append(r.Warnings, c.clashes().Skipped(a)...)
	return r, nil
})

var getContext = define(Operation{
	Name: "get_context", Set: "attempts",
	Description: "Inside an attempt, get its project, task, branch and repositories.",
}, func(ctx context.Context, c *Call, _ struct{}) (object, error) {
	if c.Attempt == "" {
		return nil, fault.New(fault.NotFound, "this server is not running inside an attempt").
			Suggest("Use get_workspace with an attempt's id.")
	}
	a, err := c.attempts().Get(c.Attempt)
	if err != nil {
		return nil, err
	}
	c.attempts().Renumber(ctx, a)
	return object{
		"project_id":       a.ProjectID,
		"task_id":          a.TaskID,
		"task_title":       a.Title,
		"workspace_id":     a.ID,
		"workspace_branch": a.Branch,
		"workspace_repos":  c.reposOf(ctx, a),
	}, nil
})

type listAttemptsInput struct {
	TaskID int `arg:"task_id"`
	inProject
}

var listAttempts = defineInProject(Operation{
	Name: "list_attempts",
}, func(ctx context.Context, c projectCall, in listAttemptsInput) (Page[AttemptRecord], error) {
	all, err := c.attempts().ListIn(ctx, c.project.Project, in.TaskID)
	return onePage(all, func(a *attempts.Attempt) AttemptRecord { return c.attemptOf(ctx, a) }), err
})

// ContainerRecord is where an attempt runs: its folder and, if it has one, its container.
type ContainerRecord struct {
	Container *string        `json:"container_ref"`
	Path      string         `json:"path"`
	State     attempts.State `json:"state"`
	ProjectID string         `json:"project_id"`
	TaskID    int            `json:"task_id"`
	Attempt   string         `json:"workspace_id"`
}

type containersInput struct {
	Ref string `arg:"ref" help:"Only the one with this container name, or whose folder holds this path."`
	inProject
}

var listContainers = defineInProject(Operation{
	Name:        "list_containers",
	Description: "List where the attempts that are not cleaned up run.",
}, func(ctx context.Context, c projectCall, in containersInput) (Page[ContainerRecord], error) {
	all := c.attempts().WithWorktrees(ctx, c.project.Project, in.Ref)
	if in.Ref != "" && len(all) == 0 {
		return Page[ContainerRecord]{}, fault.New(fault.NotFound, "no attempt of this project runs in %s", text.Echo(in.Ref)).
			With("field", "ref").Suggest("Pass a container's name, or an absolute path in an attempt's worktree.")
	}
	return onePage(all, containerOf), nil
})

func containerOf(a *attempts.Attempt) ContainerRecord {
	return ContainerRecord{
		Container: orNull(a.ContainerName()),
		Path:      a.Path(),
		State:     a.State(),
		ProjectID: a.ProjectID,
		TaskID:    a.TaskID,
		Attempt:   a.ID,
	}
}

type logInput struct {
	onAttempt
	DevScript bool `arg:"dev_script"`
	Follow    bool `arg:"follow"`
}

var attemptLog = defineOnAttempt(Operation{
	Name: "attempt_log",
}, func(ctx context.Context, c attemptCall, in logInput) (string, error) {
	return "", c.attempt.CopyLogs(ctx, c.Output, in.DevScript, in.Follow)
})

type logPartInput struct {
	onAttempt
	Offset    *int `arg:"offset" min:"0" help:"In bytes. Without it, the end of the log."`
	DevScript bool `arg:"dev_script" help:"The dev script's log instead."`
}

var readAttemptLog = defineOnAttempt(Operation{
	Name:        "read_attempt_log",
	Description: "Read up to 256 KB of an attempt's log.",
}, func(_ context.Context, c attemptCall, in logPartInput) (attempts.LogPart, error) {
	return c.attempt.ReadLog(in.DevScript, in.Offset)
})

type diffInput struct {
	onAttempt
	Stat bool `arg:"stat"`
}

var attemptDiff = defineOnAttempt(Operation{
	Name: "attempt_diff",
}, func(ctx context.Context, c attemptCall, in diffInput) (string, error) {
	if in.Stat {
		return c.attempts().WholeDiff(ctx, c.attempt, "--stat")
	}
	return c.attempts().WholeDiff(ctx, c.attempt, "--patch")
})

// Patch is an attempt's diff.
type Patch struct {
	Text      string `json:"patch"`
	Truncated bool   `json:"truncated"`
}

var readAttemptDiff = defineOnAttempt(Operation{
	Name:        "read_attempt_diff",
	Description: "Get up to 1 MB of all that an attempt has changed, committed or not.",
}, func(ctx context.Context, c attemptCall, _ onAttempt) (Patch, error) {
	patch, err := c.attempts().WholeDiff(ctx, c.attempt, "--patch")
	if len(patch) <= maxPatchBytes {
		return Patch{Text: patch}, err
	}
	lastLineEnd := strings.LastIndexByte(patch[:maxPatchBytes], '\n')
	return Patch{Text: patch[:lastLineEnd+1], Truncated: true}, nil
})
