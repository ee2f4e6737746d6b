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
		if err := m.checkOnOwnBranch(ctx, a, r); err != nil {
			return err
		}
		if hasWorktree(r) {
			continue
		}
		if err := m.addWorktreeAgain(ctx, a, r); err != nil {
			return explainGit(err, "make the worktree of "+r.Name+" again", "Fix that, or start another attempt.")
		}
	}
	a.CleanedAt = time.Time{}
	return nil
}

// addWorktreeAgain also makes the branch again, if that is gone.
func (m *Manager) addWorktreeAgain(ctx context.Context, a *Attempt, r *Repo) error {
	_, _ = m.gitWrite(ctx, a, r.Path, "worktree", "remove", r.Worktree) // git may still list it
	if m.commitAt(ctx, r, branchRef(a.Branch)) != "" {
		_, err := m.gitWrite(ctx, a, r.Path, "worktree", "add", "--quiet", r.Worktree, a.Branch)
		return err
	}
	start := r.TargetRef
	if m.Standing(ctx, a, r) == MergeUndone { // the target no longer has the work
		start = r.Merge.Head
	}
	return m.addWorktree(ctx, a, r, start)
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
		needsLook := isDue || candidate.wasInterrupted()
		if needsLook && !runner.IsLocked(candidate.lockFile()) {
			all = append(all, Cleaned{ID: candidate.ID, TaskID: candidate.TaskID, Kept: m.cleanOne(ctx, candidate, idle)})
		}
	}
	return all
}

// cleanOne returns why the worktrees were kept, or "".
func (m *Manager) cleanOne(ctx context.Context, candidate *Attempt, idle time.Duration) (kept string) {
	_, err := m.withAttempt(ctx, candidate.ID, func(a *Attempt) error {
		kept = m.reasonToKeep(ctx, a, idle)
		if kept != "" {
			return nil
		}
		return m.removeWorktrees(ctx, a)
	})
	if err != nil && exists(candidate.home) { // otherwise recovery has undone its start, and nothing is left
		return err.Error()
	}
	return kept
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
		return fmt.Sprintf("%s has uncommitted changes: %s", r.Name, firstFew(paths)), nil
	}
	if !m.isKeptElsewhere(ctx, r, m.ask(ctx, r.Worktree, "rev-parse", "--verify", "HEAD")) {
		return r.Name + " has commits that are neither pushed nor merged", nil
	}
	return m.nestedWork(ctx, r)
}

// isKeptElsewhere reports a commit that the target or a remote has.
func (m *Manager) isKeptElsewhere(ctx context.Context, r *Repo, commit string) bool {
	if commit == "" {
		return false
	}
	if commit == r.Start || commit == r.Pushed || m.isInTarget(ctx, r, commit) {
		return true
	}
	return m.ask(ctx, r.Path, "for-each-ref", "--count=1", "--contains="+commit, "refs/remotes") != ""
}

func (m *Manager) isInTarget(ctx context.Context, r *Repo, commit string) bool {
	return m.contains(ctx, r, m.commitAt(ctx, r, r.TargetRef), commit)
}

// removeWorktrees also removes a branch that has nothing which its target lacks.
func (m *Manager) removeWorktrees(ctx context.Context, a *Attempt) error {
	for _, devScript := range []bool{false, true} {
		_ = m.stop(ctx, a, devScript) // only what a killed supervisor has left
	}
	for _, r := range a.Repos {
		_, err := m.gitWrite(ctx, a, r.Path, "worktree", "remove", r.Worktree)
		if err != nil && hasWorktree(r) {
			return explainGit(err, "remove "+r.Worktree, "Remove it yourself.")
		}
		ref := branchRef(a.Branch)
		head := m.commitAt(ctx, r, ref)
		if head != "" && m.isInTarget(ctx, r, head) && m.checkedOutAt(ctx, r, ref) == "" {
			_, _ = m.gitWrite(ctx, a, r.Path, "update-ref", "-d", ref, head)
		}
	}
	_ = os.Remove(a.Folder) // anything else that is in it stays
	a.CleanedAt = now()
	return a.save()
}
