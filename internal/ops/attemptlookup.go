package ops

import (
	"context"
	"os"
	"slices"

	"xfile/internal/base/fault"
	"xfile/internal/base/userconfig"
	"xfile/internal/checkout/workspace"
	"xfile/internal/work/attempts"
	"xfile/internal/work/team"
	"xfile/tasks"
)

func (c *Client) managerFor(author string) *attempts.Manager {
	m := &attempts.Manager{Folders: c.Access.Workspace.Folders, Tasks: c.Tasks, Env: c.Env, Author: author}
	if m.Env == nil { // enough to read with git
		m.Env = os.Environ()
	}
	return m
}

func (c *Call) manager() *attempts.Manager { return c.managerFor(c.Author) }

// Settle notes the attempt that a client works in, if its first root is a part of one, and
// has its variables say where its tasks are.
func (c *Client) Settle(roots []workspace.Root, database userconfig.Env) {
	chooser := team.Chooser{Env: database, Config: c.Access.Workspace.Folders.Config}
	if len(roots) > 0 {
		if a := c.managerFor("").At(roots[0].Root); a != nil {
			c.Attempt, chooser.Joined = a.ID, a.Teams
		}
	}
	c.Tasks = c.Tasks.WithTeams(chooser.Of)
}

// attemptHere returns the attempt that the client works in, or that the call names a folder of, or nil.
func (c *projectCall) attemptHere() *attempts.Attempt {
	if a, err := c.manager().Get(c.Attempt); c.Attempt != "" && err == nil {
		return a
	}
	return c.manager().At(c.root.Root)
}

// throughAttempt leads from any folder of an attempt to its project, though that folder be of another repository.
func (c *Call) throughAttempt(ctx context.Context, root workspace.Root) workspace.Root {
	a := c.manager().At(root.Root)
	if a == nil {
		return root
	}
	project, err := c.Tasks.ByID(ctx, a.ProjectID)
	if err != nil || project.Info.Path == root.Project {
		return root
	}
	for _, r := range a.Repos {
		if own, err := workspace.NamedRoot(r.Worktree); err == nil && own.Project == project.Info.Path {
			return own
		}
	}
	own := c.checkoutOf(project.Info.Path)
	own.Project = project.Info.Path
	return own
}

// renumbered gives attempts the numbers that their tasks have now, which a move to or from a team's server may have changed.
func (c *projectCall) renumbered(ctx context.Context, all []*attempts.Attempt) []*attempts.Attempt {
	c.nameDamaged(ctx, all)
	for _, a := range all {
		task, err := c.WithUID(ctx, a.TaskUID)
		a.NoteTask(task, err)
		if err != nil && fault.From(err).Code != fault.NotFound {
			break // attempts can be listed while the server is away
		}
	}
	return all
}

// AttemptFlags say how a task's attempts stand.
type AttemptFlags struct {
	InProgress bool `json:"has_in_progress_attempt"`
	LastFailed bool `json:"last_attempt_failed"`
}

func (c *projectCall) withAttempts(convert func(tasks.Task) TaskRecord) func(tasks.Task) TaskRecord {
	if c.attemptsOf == nil {
		c.attemptsOf = c.manager().ByTask(c.Info.ID)
	}
	return func(t tasks.Task) TaskRecord {
		r := convert(t)
		if all := c.attemptsOf(t.UID); len(all) > 0 {
			last := all[0].State()
			lastFailed := last == attempts.Failed || last == attempts.Damaged
			r.AttemptFlags = &AttemptFlags{slices.ContainsFunc(all, (*attempts.Attempt).IsActive), lastFailed}
		}
		return r
	}
}
