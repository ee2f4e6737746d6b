package attempts

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"xfile/internal/work/runner"
	"xfile/tasks"
)

// IdleTime is how long an attempt's worktrees stay after anything last happened in it.
const IdleTime = 72 * time.Hour

// restoreWorktrees makes again, from the branch, those that were cleaned up or removed by hand.
func (m *Manager) restoreWorktrees(ctx context.Context, a *Attempt) error {
	for _, r := range a.Repos {
		if hasMoved(r) {
			return errMoved(r)
		}
		// A rebase detaches HEAD, and a follow-up is a way to have it finished.
		if willReturnTo(r.Worktree, a.Branch) {
			continue
		}
		if err := m.onOwnBranch(ctx, a, r); err != nil {
			return err
		}
		if hasWorktree(r) {
			continue
		}
		_, _ = m.change(ctx, a, r.Path, "worktree", "remove", r.Worktree) // git may still list it
		args := []string{"worktree", "add", "--quiet", r.Worktree, a.Branch}
		if m.commitAt(ctx, r, branchRef(a.Branch)) == "" {
			start := r.TargetRef
			if m.Standing(ctx, a, r) == MergeUndone { // the target no longer has the work
				start = r.Merge.Head
			}
			args = []string{"worktree", "add", "--quiet", "--no-track", "-b", a.Branch, r.Worktree, start}
		}
		if _, err := m.change(ctx, a, r.Path, args...); err != nil {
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

// CleanIn is Clean for a project's attempts, or for the one with an id.
func (m *Manager) CleanIn(ctx context.Context, project *tasks.Project, id string, idle time.Duration) ([]Cleaned, error) {
	if id == "" {
		all := m.List(project.Info.ID)
		nameDamaged(ctx, project, all)
		return m.Clean(ctx, all, idle), nil
	}
	a, err := m.Get(id)
	if err != nil {
		return nil, err
	}
	return m.Clean(ctx, []*Attempt{a}, idle), nil
}

// Clean removes the worktrees of those of some attempts that have been idle for long enough.
// It keeps any that holds work which is uncommitted, or neither pushed nor merged. Records and logs stay.
func (m *Manager) Clean(ctx context.Context, candidates []*Attempt, idle time.Duration) []Cleaned {
	all := []Cleaned{}
	for _, candidate := range candidates {
		if candidate.Damage != nil {
			all = append(all, Cleaned{ID: candidate.ID, TaskID: candidate.TaskID, Kept: candidate.Damage.Message})
			continue
		}
		if candidate.hasRunning() && m.isTaskDeleted(ctx, candidate) { // by a teammate, say
			_, _ = m.Stop(ctx, candidate.ID) // if that fails, the list of attempts still shows it
		}
		isDue := !candidate.IsCleaned() && time.Since(candidate.lastActivity()) >= idle
		if !candidate.wasInterrupted() && !isDue || runner.IsLocked(candidate.lockFile()) {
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
	if a.hasRunning() {
		return "it is running"
	}
	for _, r := range a.Repos {
		reason, err := m.unsavedWork(ctx, r)
		if err != nil {
			return err.Error()
		}
		if reason != "" {
			return reason
		}
	}
	return ""
}

// unsavedWork describes what would be lost with a worktree, or returns "".
func (m *Manager) unsavedWork(ctx context.Context, r *Repo) (string, error) {
	if !hasWorktree(r) {
		return "", nil
	}
	if hasMoved(r) {
		return "", errMoved(r)
	}
	if operation := operationIn(r.Worktree); operation != "" {
		return fmt.Sprintf("git %s is in progress in %s", operation, r.Name), nil
	}
	paths, err := m.uncommitted(ctx, r.Worktree, "all")
	if err != nil {
		return "", err
	}
	if len(paths) > 0 {
		return fmt.Sprintf("%s has uncommitted changes: %s", r.Name, someOf(paths)), nil
	}
	if !m.isSafe(ctx, r, m.ask(ctx, r.Worktree, "rev-parse", "--verify", "HEAD")) {
		return r.Name + " has commits that are neither pushed nor merged", nil
	}
	return m.nestedWork(ctx, r)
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
		if _, err := m.change(ctx, a, r.Path, "worktree", "remove", r.Worktree); err != nil && hasWorktree(r) {
			return refused(err, "remove "+r.Worktree, "Remove it yourself.")
		}
		ref := branchRef(a.Branch)
		if head := m.commitAt(ctx, r, ref); head != "" && m.contains(ctx, r, m.commitAt(ctx, r, r.TargetRef), head) && m.checkedOutAt(ctx, r, ref) == "" {
			_, _ = m.change(ctx, a, r.Path, "update-ref", "-d", ref, head)
		}
	}
	_ = os.Remove(a.Folder) // anything else that is in it stays
	a.CleanedAt = now()
	return a.save()
}
