package attempts

import (
	"cmp"
	"context"
	"errors"
	"os/exec"

	"xfile/internal/base/fault"
	"xfile/internal/base/userconfig"
	"xfile/internal/work/runner"
)

// Stop ends the agent and the dev script, with all that they have started. It works for a damaged attempt too.
func (m *Manager) Stop(ctx context.Context, id string) (*Attempt, error) {
	a, _, err := m.stopAll(ctx, id)
	return a, err
}

func (m *Manager) stopAll(ctx context.Context, id string) (a *Attempt, wasRunning bool, err error) {
	a, err = m.find(id)
	if err != nil {
		return nil, false, err
	}
	if a.Damage != nil {
		wasRunning = a.hasRunning()
		for _, run := range a.Runs {
			err = errors.Join(err, a.Files(run).Stop(ctx))
		}
		return a, wasRunning, err
	}
	a, err = m.withLock(ctx, id, func(a *Attempt) error {
		wasRunning = a.hasRunning()
		return cmp.Or(m.stop(ctx, a, false), m.stop(ctx, a, true))
	})
	return a, wasRunning, err
}

// StopWhere stops those of a project's attempts that match, and returns the ids of those that were running.
// It goes on when its client leaves, since that client may be one of the agents.
func (m *Manager) StopWhere(ctx context.Context, projectID string, matches func(*Attempt) bool) (stopped []string, err error) {
	ctx = context.WithoutCancel(ctx)
	for _, a := range m.List(projectID) {
		mayRun := a.hasRunning() || runner.IsLocked(a.lockFile()) // whoever has the lock may be starting an agent
		if !mayRun || !matches(a) {
			continue
		}
		_, wasRunning, failure := m.stopAll(ctx, a.ID)
		switch {
		case failure != nil && exists(a.home):
			err = errors.Join(err, fault.New(fault.Unavailable, "attempt %s may still be running: %v", a.ID, failure))
		case wasRunning:
			stopped = append(stopped, a.ID)
		}
	}
	return stopped, err
}

// StopDeleted stops a project's attempts whose tasks are deleted, whoever deleted them.
func (m *Manager) StopDeleted(ctx context.Context, projectID string) (stopped []string, err error) {
	return m.StopWhere(ctx, projectID, func(a *Attempt) bool { return m.isTaskDeleted(ctx, a) })
}

func (m *Manager) isTaskDeleted(ctx context.Context, a *Attempt) bool {
	_, _, _ = m.TaskOf(ctx, a) // which sets TaskDeleted
	return a.TaskDeleted
}

// checkTaskIsThere keeps a program from being started where no task's page would show it.
func (m *Manager) checkTaskIsThere(ctx context.Context, a *Attempt) error {
	_, _, err := m.TaskOf(ctx, a)
	if fault.Is(err, fault.NotFound) {
		return err
	}
	return nil
}

func (m *Manager) stop(ctx context.Context, a *Attempt, devScript bool) error {
	last := a.LastRun(devScript)
	if last == nil {
		return nil
	}
	if err := a.Files(*last).Stop(ctx); err != nil {
		return fault.New(fault.Unavailable, "the run could not be stopped: %v", err).
			Suggest("End process %d with your system's tools.", last.PID)
	}
	if a.Image != "" && a.Files(*last).Outcome() == nil { // its supervisor was killed before it could remove the container
		settings, _ := userconfig.Read(m.Folders.Config)
		if cli, err := m.program(a, settings, ""); err == nil {
			remove := exec.CommandContext(ctx, cli, "rm", "--force", a.containerOf(devScript))
			remove.Env = m.Env
			_ = remove.Run() // it may be gone already
		}
	}
	return nil
}
