package ops

import (
	"context"
	"io"
	"os"
	"sync"

	"xfile/internal/base/userconfig"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/changes"
	"xfile/internal/query/target"
	"xfile/internal/work/attempts"
	"xfile/internal/work/clashes"
	"xfile/internal/work/pins"
	"xfile/internal/work/projects"
	"xfile/internal/work/team"
	"xfile/tasks"
)

// Client is the other end of one connection.
type Client struct {
	Access *workspace.Access
	Tasks  *tasks.Registry
	// Background is shared by all the clients of a process.
	Background *changes.Background
	// Home is the folder whose project a call means if it names none. It is empty unless the user has chosen one.
	Home string
	// Env is the client's environment, if it may start programs.
	Env userconfig.Env
	// Attempt is the id of the one that the client works in, if any.
	Attempt string

	// told holds the notes that are given once a connection.
	told sync.Map
}

// Settle notes the attempt that a client works in, if its first root is a part of one, and
// has its variables say where its tasks are.
func (c *Client) Settle(roots []workspace.Root, database userconfig.Env) {
	chooser := team.Chooser{Env: database, Config: c.Access.Workspace.Folders.Config}
	if len(roots) > 0 {
		if a := c.attemptsAs("").At(roots[0].Root); a != nil {
			c.Attempt = a.ID
			chooser.Joined = a.Teams
		}
	}
	c.Tasks = c.Tasks.WithTeams(chooser.Of)
}

func (c *Client) attemptsAs(author string) *attempts.Manager {
	m := &attempts.Manager{Folders: c.Access.Workspace.Folders, Tasks: c.Tasks, Env: c.Env, Author: author}
	if m.Env == nil { // enough to read with git
		m.Env = os.Environ()
	}
	return m
}

// Call is one use of an operation.
type Call struct {
	*Client
	// Author is who the history says made a change.
	Author string
	// Output is set for a caller that takes results of any size, which an agent does not.
	// Operations may write to it, and read from Input.
	Output io.Writer
	Input  io.Reader
	// Progress, if set, hears how indexing goes.
	Progress func(done, total int)
	// Editor is set for a caller that has buffers of its own.
	Editor pins.Code

	// projectPath is set once the call is known to be about a project, for the counts of use.
	projectPath string
}

func (c *Call) isFromAgent() bool { return c.Output == nil }

func (c *Call) noteProjectOf(ctx context.Context, a *attempts.Attempt) {
	if project, err := c.Tasks.ByID(ctx, a.ProjectID); err == nil {
		c.projectPath = project.Info.Path
	}
}

// The rule packages take a call in these forms.

func (c *Call) attempts() *attempts.Manager { return c.attemptsAs(c.Author) }

func (c *Call) locator() target.Locator {
	return target.Locator{Access: c.Access, Progress: c.Progress}
}

func (c *Call) clashes() clashes.Finder {
	return clashes.Finder{Attempts: c.attempts(), Workspace: c.Access.Workspace}
}

func (c *Call) caller() *projects.Caller {
	return &projects.Caller{
		Access:   c.Access,
		Tasks:    c.Tasks,
		Attempts: c.attempts(),
		Author:   c.Author,
		Home:     c.Home,
		Attempt:  c.Attempt,
		Editor:   c.Editor,
	}
}
