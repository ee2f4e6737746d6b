package ops

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"xfile/internal/base/home"
	"xfile/internal/checkout/workspace"
	"xfile/tasks"
)

// Marks each change when their part of a project does. They mean nothing else.
type Marks struct {
	Tasks    string `json:"tasks"`
	Attempts string `json:"attempts"`
	Code     int64  `json:"code"`
}

const (
	// attemptInterval is how often attempts and the user's settings are looked at. A run that is killed can tell nobody.
	attemptInterval = time.Second
	// burstTime lets many writes cost one message.
	burstTime = 100 * time.Millisecond
)

type follower struct {
	awake   chan struct{}
	indexes atomic.Int64
}

func (f *follower) wake() {
	select {
	case f.awake <- struct{}{}:
	default:
	}
}

func (f *follower) Indexing(*workspace.Checkout, int, int) {}

func (f *follower) Indexed(*workspace.Checkout) {
	f.indexes.Add(1)
	f.wake()
}

// followProject writes Marks at once and at each change, one to a write, until it is cancelled.
var followProject = defineInProject(Operation{Name: "follow_project", Description: "Hear of changes to a project's tasks, attempts and code."},
	func(ctx context.Context, c *projectCall, _ inProject) (string, error) {
		f := &follower{awake: make(chan struct{}, 1)}
		defer c.Tasks.Watch(f.wake)()
		if checkout := c.code().Checkout; checkout != nil {
			defer checkout.Listen(f)()
		}
		var told, now Marks
		var followed tasks.Team
		for ticks, isWoken := time.Tick(attemptInterval), true; ; {
			if team, _ := c.Tasks.TeamOf(c.Info.Path); isWoken || now.Tasks == "" || team != followed {
				now.Tasks, followed = c.taskMark(ctx), team
			}
			if now.Attempts, now.Code = c.attemptMark(), f.indexes.Load(); now != told {
				if _, err := io.WriteString(c.Output, Encode(now)); err != nil {
					return "", err
				}
				told = now
			}
			select {
			case <-ctx.Done():
				return "", nil
			case <-ticks:
				isWoken = false
			case <-f.awake:
				isWoken = true
				time.Sleep(burstTime)
			}
		}
	})

// taskMark is empty while the store is away.
func (c *projectCall) taskMark(ctx context.Context) string {
	project, err := c.Tasks.ByID(ctx, c.Info.ID) // the settings may have moved it to another store
	if err != nil {
		return ""
	}
	revision, err := project.Stamp(ctx)
	if err != nil {
		return ""
	}
	return fmt.Sprint(revision, " ", home.ShortName(project.Database(), project.Team))
}

func (c *projectCall) attemptMark() string {
	var count, running int
	var latest int64
	for _, a := range c.manager().List(c.Info.ID) {
		count, latest = count+1, max(latest, a.UpdatedAt.UnixMilli())
		if !a.CleanedAt.IsZero() {
			continue
		}
		running += rank(a.IsActive())
		if script := a.LastRun(true); script != nil {
			running += rank(a.Files(*script).IsRunning())
		}
	}
	return fmt.Sprint(count, running, latest)
}
