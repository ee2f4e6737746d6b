package attempts

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"xfile/internal/base/fault"
)

// Totals sum up a diff. Binary files have no lines.
type Totals struct {
	Files     int `json:"files_changed"`
	Additions int `json:"additions"`
	Deletions int `json:"deletions"`
}

// Add returns the totals of two diffs together.
func (t Totals) Add(other Totals) Totals {
	return Totals{Files: t.Files + other.Files, Additions: t.Additions + other.Additions, Deletions: t.Deletions + other.Deletions}
}

// Progress is how a repository's worktree stands now.
type Progress struct {
	Totals
	// Ahead counts the commits that the target lacks, and Behind those that it has gained.
	Ahead, Behind int
	Uncommitted   int
	Standing      Standing
	// Problem says what keeps the attempt from going on.
	Problem string
}

// Fork returns the commit that a repository's work is measured from.
func (m *Manager) Fork(ctx context.Context, a *Attempt, r *Repo) string {
	switch m.Standing(ctx, a, r) {
	case AllMerged:
		return r.Start
	case MergeUndone:
		if undoing := m.undoneMerge(ctx, r, m.tip(ctx, a, r)); undoing != nil && undoing.revertedSince != "" {
			return undoing.revertedSince
		}
	}
	head := m.ask(ctx, r.Worktree, "rev-parse", "--verify", "HEAD")
	if head == "" {
		head = m.tip(ctx, a, r)
	}
	return m.mergeBase(ctx, r, r.TargetRef, head)
}

func hasWorktree(r *Repo) bool { return exists(filepath.Join(r.Worktree, ".git")) }

// progressOf leaves out the totals and the problem.
func (m *Manager) progressOf(ctx context.Context, a *Attempt, r *Repo) (p Progress) {
	counts := m.ask(ctx, r.Path, "rev-list", "--left-right", "--count", r.TargetRef+"..."+branchRef(a.Branch))
	_, _ = fmt.Sscan(counts, &p.Behind, &p.Ahead) // the branch may be gone
	if hasWorktree(r) {
		paths, _ := m.uncommitted(ctx, r.Worktree, "all")
		p.Uncommitted = len(paths)
	}
	p.Standing = m.Standing(ctx, a, r)
	return p
}

// Inspect asks git how a repository's worktree stands. It changes nothing.
func (m *Manager) Inspect(ctx context.Context, a *Attempt, r *Repo) Progress {
	p := m.progressOf(ctx, a, r)
	numbers, _ := m.diff(ctx, a, r, "--numstat")
	for line := range strings.Lines(numbers) {
		words := append(strings.Fields(line), "", "")
		added, _ := strconv.Atoi(words[0])
		deleted, _ := strconv.Atoi(words[1])
		p.Totals = p.Add(Totals{Files: 1, Additions: added, Deletions: deleted})
	}
	if err := m.checkWorktree(ctx, a, r); err != nil {
		p.Problem = err.Error() + ". " + fault.From(err).Suggestion
	} else if !hasWorktree(r) && !a.IsCleaned() && !a.SetUpAt.IsZero() {
		p.Problem = fmt.Sprintf("the worktree of %s is gone; a follow-up makes it again from the branch", r.Name)
	}
	return p
}

func (m *Manager) checkOnOwnBranch(ctx context.Context, a *Attempt, r *Repo) error {
	current := m.currentBranch(ctx, r.Worktree)
	if !hasWorktree(r) || current == a.Branch {
		return nil
	}
	switchedTo := cmp.Or(current, "a detached commit")
	return fault.New(fault.Conflict, "the worktree of %s was switched from the attempt's branch to %s", r.Name, switchedTo).
		With("current_branch", current).
		Suggest("In %s, run git switch %s, and bring over any commits that belong to it.", r.Worktree, a.Branch)
}

// WholeDiff joins the diffs of all of an attempt's repositories, in a style such as --patch.
// If there are several, each path starts with its repository's name.
func (m *Manager) WholeDiff(ctx context.Context, a *Attempt, style string) (string, error) {
	var whole strings.Builder
	for _, r := range a.Repos {
		folder := ""
		if len(a.Repos) > 1 {
			folder = r.Name + "/"
		}
		diff, err := m.diff(ctx, a, r, style, "--src-prefix=a/"+folder, "--dst-prefix=b/"+folder)
		if err != nil {
			return "", err
		}
		whole.WriteString(diff)
	}
	return whole.String(), nil
}

// diff returns all that an attempt has changed in a repository, committed or not, in a format such as --patch.
func (m *Manager) diff(ctx context.Context, a *Attempt, r *Repo, format ...string) (string, error) {
	args := append([]string{"diff", "--no-color", "--no-ext-diff", "--no-textconv"}, format...)
	if !hasWorktree(r) {
		out, err := m.git(ctx, r.Path, append(args, m.Fork(ctx, a, r), cmp.Or(m.tip(ctx, a, r), r.Start), "--")...)
		return out, explainGit(err, "compare the branch", "Check that it still exists.")
	}
	// New files show in a diff only once an index names them, so a copy of the index does.
	scratch, remove, err := m.onScratchIndex(a, r)
	if err != nil {
		return "", err
	}
	defer remove()
	_, _ = scratch.git(ctx, r.Worktree, "add", "--intent-to-add", "--ignore-errors", "--all") // what it cannot add is left out
	out, err := scratch.git(ctx, r.Worktree, append(args, m.Fork(ctx, a, r), "--")...)
	return out, explainGit(err, "compare the worktree", "Run git status there.")
}

// ChangedPaths lists the files that differ in a worktree since Fork, and reports whether there is a worktree.
func (m *Manager) ChangedPaths(ctx context.Context, a *Attempt, r *Repo) ([]string, bool) {
	out, err := m.diff(ctx, a, r, "--name-only", "-z", "--no-renames")
	return splitNul(out), err == nil && hasWorktree(r)
}

// TargetChanges returns the target's commit, and the files that it has changed since Fork.
func (m *Manager) TargetChanges(ctx context.Context, a *Attempt, r *Repo) (commit string, paths []string) {
	commit = m.commitAt(ctx, r, r.TargetRef)
	if commit == "" {
		return "", nil
	}
	return commit, splitNul(m.ask(ctx, r.Path, "diff-tree", "-r", "--name-only", "-z", "--no-renames", m.Fork(ctx, a, r), commit))
}
