package attempts

import (
	"context"
	"slices"
	"time"

	"xfile/internal/base/fault"
	"xfile/internal/work/runner"
)

// orphanTimeout is how long recovery waits for a git command that has outlived the xfile that started it.
const orphanTimeout = time.Minute

// wasInterrupted reports a record that names a step and not its outcome. That step is still going on if the record is locked.
func (a *Attempt) wasInterrupted() bool {
	return a.SetUpAt.IsZero() || slices.ContainsFunc(a.Repos, func(r *Repo) bool { return r.Merging != nil || r.Pushing != "" })
}

// recover finishes or undoes what a crash has interrupted. It is called with the attempt's lock held.
func (m *Manager) recover(ctx context.Context, a *Attempt) error {
	waiting, cancel := context.WithTimeout(ctx, orphanTimeout)
	defer cancel()
	if err := runner.AwaitOrphan(waiting, a.gitLockFile()); err != nil {
		return fault.New(fault.Unavailable, "a command on attempt %s was interrupted, and its git %v", a.ID, err).
			Suggest("Wait for that process or end it, and try again.")
	}
	if a.SetUpAt.IsZero() && !a.hasRun() {
		_ = m.undo(ctx, a) // its task may be gone
		return fault.New(fault.NotFound, "the start of attempt %s was interrupted, and has been undone", a.ID).Suggest("Start another.")
	}
	if slices.ContainsFunc(a.Repos, hasMoved) {
		return nil // what git has done can be told only once the repository is relinked
	}
	changed := a.wasInterrupted()
	if a.SetUpAt.IsZero() { // its agent may have worked
		a.SetUpAt = a.Runs[0].StartedAt
	}
	for _, r := range a.Repos {
		m.confirmMerge(ctx, a, r)
		m.confirmPush(ctx, a, r)
	}
	if !a.Delivered {
		m.finishTask(ctx, a)
		changed = changed || a.Delivered
	}
	if last := a.LastRun(false); last != nil && !exists(a.AgentFolder) && a.Files(*last).IsRunning() {
		_ = m.stop(ctx, a, false) // it shows as failed already
	}
	if changed {
		return a.save()
	}
	return nil
}

// Current returns an attempt after any recovery, unless someone is at work on its record.
func (m *Manager) Current(ctx context.Context, id string) (*Attempt, error) {
	if a, err := m.Get(id); err != nil || runner.IsLocked(a.lockFile()) {
		return a, err
	}
	return m.withAttempt(ctx, id, func(*Attempt) error { return nil })
}

// recovered returns what List does, after recovering from any crash.
func (m *Manager) recovered(ctx context.Context, projectID string) []*Attempt {
	all := m.List(projectID)
	isOutdated := false
	for _, a := range all {
		if a.Damage == nil && a.wasInterrupted() {
			_, _ = m.Current(ctx, a.ID) // the list shows how that has ended
			isOutdated = true
		}
	}
	if isOutdated {
		return m.List(projectID)
	}
	return all
}
