// Package follow tells an open board when a project's tasks, attempts or code have changed, so that it need not poll.
// It says only which of the three did. The board then asks again for what it shows.
package follow

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"xfile/internal/base/home"
	"xfile/internal/checkout/workspace"
	"xfile/internal/work/projects"
	"xfile/tasks"
)

// Marks each change when their part of a project does. They mean nothing else.
type Marks struct {
	Tasks    string `json:"tasks"`
	Attempts string `json:"attempts"`
	Code     int64  `json:"code"`
}

const (
	// pollInterval is how often attempts and the user's settings are looked at. A run that is killed can tell nobody.
	pollInterval = time.Second
	// burstTime lets many writes cost one message.
	burstTime = 100 * time.Millisecond
)

// Project calls tell at once and at each change, until that fails or ctx ends.
func Project(ctx context.Context, p *projects.Project, tell func(Marks) error) error {
	l := &listener{woken: make(chan struct{}, 1)}
	stopWatching := p.Caller.Tasks.Watch(l.wake)
	defer stopWatching()
	if checkout := p.Code().Checkout; checkout != nil {
		stopListening := checkout.Listen(l)
		defer stopListening()
	}
	ticks := time.Tick(pollInterval)
	var told Marks
	var lastTeam tasks.Team
	isWoken := true
	for {
		// Asking the store may cost a trip to a server, so a tick alone does not.
		taskMark := told.Tasks
		team, _ := p.Caller.Tasks.TeamOf(p.Info.Path)
		if isWoken || taskMark == "" || team != lastTeam {
			taskMark = markOfTasks(ctx, p)
			lastTeam = team
		}
		now := Marks{Tasks: taskMark, Attempts: markOfAttempts(p), Code: l.indexes.Load()}
		if now != told {
			if err := tell(now); err != nil {
				return err
			}
			told = now
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
			isWoken = false
		case <-l.woken:
			isWoken = true
			time.Sleep(burstTime)
		}
	}
}

// listener hears of writes to tasks, and of each new index of the checkout.
type listener struct {
	woken   chan struct{}
	indexes atomic.Int64
}

func (l *listener) wake() {
	select {
	case l.woken <- struct{}{}:
	default:
	}
}

func (l *listener) Indexing(*workspace.Checkout, int, int) {}

func (l *listener) Indexed(*workspace.Checkout) {
	l.indexes.Add(1)
	l.wake()
}

// markOfTasks is empty while the store is away.
func markOfTasks(ctx context.Context, p *projects.Project) string {
	project, err := p.Caller.Tasks.ByID(ctx, p.Info.ID) // the settings may have moved it to another store
	if err != nil {
		return ""
	}
	revision, err := project.Stamp(ctx)
	if err != nil {
		return ""
	}
	return fmt.Sprint(revision, " ", home.ShortName(project.Database(), project.Team))
}

// markOfAttempts counts what runs, since the end of a run does not touch its attempt's record.
func markOfAttempts(p *projects.Project) string {
	all := p.Caller.Attempts.List(p.Info.ID)
	var running int
	var lastUpdate int64
	for _, a := range all {
		lastUpdate = max(lastUpdate, a.UpdatedAt.UnixMilli())
		if a.IsCleaned() {
			continue
		}
		if a.IsActive() {
			running++
		}
		if a.IsDevScriptRunning() {
			running++
		}
	}
	return fmt.Sprint(len(all), running, lastUpdate)
}
