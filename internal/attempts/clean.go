package attempts

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"xfile/internal/fault"
	"xfile/internal/runner"
)

// IdleTime is how long an attempt's worktrees stay after anything last happened in it.
const IdleTime = 72 * time.Hour

// recover finishes or undoes what a crash has interrupted. It is called with the attempt's lock held.
func (m *Manager) recover(ctx context.Context, a *Attempt) error {
	if a.SetUpAt.IsZero() && len(a.Runs) == 0 {
		_ = m.undo(ctx, a) // its task may be gone
		return fault.New(fault.NotFound, "the start of attempt %s was interrupted, and has been undone", a.ID).Suggest("Start another.")
	}
	changed := a.SetUpAt.IsZero()
	if changed { // its agent may have worked
		a.SetUpAt = a.Runs[0].StartedAt
	}
	for _, r := range a.Repos {
		changed = changed || r.Merging != nil
		m.settleMerge(ctx, r)
	}
	if !a.Delivered {
		m.deliver(ctx, a)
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
	return m.with(ctx, id, func(*Attempt) error { return nil })
}

// restoreWorktrees makes again, from the branch, those that were cleaned up or removed by hand.
func (m *Manager) restoreWorktrees(ctx context.Context, a *Attempt) error {
	for _, r := range a.Repos {
		if err := m.onOwnBranch(ctx, a, r); err != nil {
			return err
		} else if hasWorktree(r) {
			continue
		}
		_, _ = m.git(ctx, r.Path, "worktree", "remove", r.Worktree) // git may still list it
		args := []string{"worktree", "add", "--quiet", r.Worktree, a.Branch}
		if m.commitAt(ctx, r, branchRef(a.Branch)) == "" {
			args = []string{"worktree", "add", "--quiet", "--no-track", "-b", a.Branch, r.Worktree, r.TargetRef}
		}
		if _, err := m.git(ctx, r.Path, args...); err != nil {
			return refused(err, "make the worktree of "+r.Name+" again", "Fix that, or start another attempt.")
		}
	}
	a.CleanedAt = time.Time{}
	return nil
}

// Cleaned is what became of one attempt in a clean-up.
type Cleaned struct {
	ID     string `json:"workspace_id"`
	TaskID int    `json:"task_id"`
	// Kept says why its worktrees are still there, if they are.
	Kept string `json:"kept,omitempty"`
}

func (a *Attempt) lastActivity() time.Time {
	times := []time.Time{a.UpdatedAt}
	for _, run := range a.Runs {
		if info, err := os.Stat(a.Files(run).Log()); err == nil {
			times = append(times, info.ModTime())
		}
		if outcome := a.Files(run).Outcome(); outcome != nil {
			times = append(times, outcome.EndedAt)
		}
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

// Clean removes the worktrees of those of some attempts that have been idle for long enough.
// It keeps any that holds work which is uncommitted, or neither pushed nor merged. Records and logs stay.
func (m *Manager) Clean(ctx context.Context, candidates []*Attempt, idle time.Duration) []Cleaned {
	all := []Cleaned{}
	for _, candidate := range candidates {
		needsRecovery := candidate.SetUpAt.IsZero() || slices.ContainsFunc(candidate.Repos, func(r *Repo) bool { return r.Merging != nil })
		isDue := candidate.CleanedAt.IsZero() && time.Since(candidate.lastActivity()) >= idle
		if !needsRecovery && !isDue || runner.IsLocked(candidate.lockFile()) {
			continue
		}
		result := Cleaned{ID: candidate.ID, TaskID: candidate.TaskID}
		if _, err := m.with(ctx, candidate.ID, func(a *Attempt) (err error) {
			if result.Kept = m.reasonToKeep(ctx, a, idle); result.Kept == "" {
				err = m.removeWorktrees(ctx, a)
			}
			return err
		}); err != nil && exists(candidate.home) {
			result.Kept = err.Error()
		}
		all = append(all, result)
	}
	return all
}

func (m *Manager) reasonToKeep(ctx context.Context, a *Attempt, idle time.Duration) string {
	if time.Since(a.lastActivity()) < idle {
		return "it was in use lately"
	}
	if slices.ContainsFunc(a.Runs, func(run Run) bool { return a.Files(run).IsRunning() }) {
		return "it is running"
	}
	for _, r := range a.Repos {
		if !hasWorktree(r) {
			continue
		}
		if paths, err := m.uncommitted(ctx, r.Worktree, "all"); err != nil {
			return err.Error()
		} else if len(paths) > 0 {
			return fmt.Sprintf("%s has uncommitted changes: %s", r.Name, someOf(paths))
		}
		if head := m.ask(ctx, r.Worktree, "rev-parse", "--verify", "HEAD"); !m.isSafe(ctx, r, head) {
			return r.Name + " has commits that are neither pushed nor merged"
		}
	}
	return ""
}

// isSafe reports a commit that the target or a remote has.
func (m *Manager) isSafe(ctx context.Context, r *Repo, commit string) bool {
	return commit != "" && (commit == r.Start || commit == r.Pushed || m.contains(ctx, r, m.commitAt(ctx, r, r.TargetRef), commit) ||
		m.ask(ctx, r.Path, "for-each-ref", "--count=1", "--contains="+commit, "refs/remotes") != "")
}

// removeWorktrees also removes a branch that has nothing which its target lacks.
func (m *Manager) removeWorktrees(ctx context.Context, a *Attempt) error {
	for _, devScript := range []bool{false, true} {
		_ = m.stop(ctx, a, devScript) // only what a killed supervisor has left
	}
	for _, r := range a.Repos {
		if _, err := m.git(ctx, r.Path, "worktree", "remove", r.Worktree); err != nil && hasWorktree(r) {
			return refused(err, "remove "+r.Worktree, "Remove it yourself.")
		}
		ref := branchRef(a.Branch)
		if head := m.commitAt(ctx, r, ref); head != "" && m.contains(ctx, r, m.commitAt(ctx, r, r.TargetRef), head) && m.checkedOutAt(ctx, r, ref) == "" {
			_, _ = m.git(ctx, r.Path, "update-ref", "-d", ref, head)
		}
	}
	_ = os.Remove(a.Folder) // anything else that is in it stays
	a.CleanedAt = now()
	return a.save()
}
