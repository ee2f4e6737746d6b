package attempts

import (
	"cmp"
	"context"
	"slices"
)

// Standing is how much of a repository's work its target has now. The record only says what was merged once.
type Standing string

// The standings.
const (
	NeverMerged Standing = ""
	AllMerged   Standing = "all"
	// NewEdits are those made since the last merge, committed or not.
	NewEdits Standing = "new_edits"
	// MergeUndone means that the target was reset to before a merge, or has reverted it.
	MergeUndone Standing = "merge_undone"
)

// Standing asks git only about a repository that was merged once.
func (m *Manager) Standing(ctx context.Context, a *Attempt, r *Repo) Standing {
	if !r.WasMerged() {
		return NeverMerged
	}
	if hasMoved(r) { // git cannot be asked, and only a worktree could have been edited
		if hasWorktree(r) {
			return NeverMerged
		}
		return AllMerged
	}
	head := m.tip(ctx, a, r)
	if m.undoneMerge(ctx, r, head) != nil {
		return MergeUndone
	}
	if hasWorktree(r) {
		paths, err := m.uncommitted(ctx, r.Worktree, "all")
		if err != nil || len(paths) > 0 {
			return NewEdits
		}
		// Commits may also have been made on another branch there.
		checkedOut := m.ask(ctx, r.Worktree, "rev-parse", "--verify", "HEAD")
		if checkedOut != head && !m.isMerged(ctx, r, checkedOut) {
			return NewEdits
		}
	}
	if !m.isMerged(ctx, r, head) {
		return NewEdits
	}
	return AllMerged
}

// QuickStanding is Standing for a long list of old attempts. Where neither worktree nor branch is left,
// it compares no files, and so misses a revert that lacks git's own message.
func (m *Manager) QuickStanding(ctx context.Context, a *Attempt, r *Repo) Standing {
	isCleanedUp := r.WasMerged() && !hasWorktree(r) && m.commitAt(ctx, r, branchRef(a.Branch)) == ""
	if !isCleanedUp {
		return m.Standing(ctx, a, r)
	}
	target := branchRef(r.Target)
	if r.Merge == nil || m.contains(ctx, r, target, r.Merge.Commit) && m.revertOf(ctx, r, r.Merge.Commit, target) == "" {
		return AllMerged
	}
	return m.Standing(ctx, a, r)
}

// tip returns the attempt's last commit, which a merge still names after a clean-up has removed the branch. It may be "".
func (m *Manager) tip(ctx context.Context, a *Attempt, r *Repo) string {
	head := m.commitAt(ctx, r, branchRef(a.Branch))
	switch {
	case head != "":
		return head
	case r.Merge != nil:
		return r.Merge.Head
	}
	return m.mergedPullHead(ctx, r)
}

// mergedPullHead returns the last commit of a merged pull request, or "".
func (m *Manager) mergedPullHead(ctx context.Context, r *Repo) string {
	if !r.hasMergedPull() {
		return ""
	}
	// The forge's commit is unknown here if someone has added to the branch there.
	known := m.ask(ctx, r.Path, "rev-parse", "--verify", "--quiet", "--end-of-options", r.Pull.Head+"^{commit}")
	return cmp.Or(known, r.Proposed, r.Pushed, r.Pull.Head)
}

func (m *Manager) isInMergedPull(ctx context.Context, r *Repo, commit string) bool {
	pullHead := m.mergedPullHead(ctx, r)
	return pullHead != "" && m.hasCommitsOf(ctx, r, pullHead, commit)
}

// isOnRecord reports a commit that was part of the last merge or of a merged pull request.
func (m *Manager) isOnRecord(ctx context.Context, r *Repo, commit string) bool {
	return r.Merge != nil && r.Merge.Head == commit || m.isInMergedPull(ctx, r, commit)
}

// isMerged also counts a commit that someone has merged by hand.
func (m *Manager) isMerged(ctx context.Context, r *Repo, commit string) bool {
	return m.isOnRecord(ctx, r, commit) || m.contains(ctx, r, branchRef(r.Target), commit)
}

// undone says how git has undone a merge.
type undone struct {
	// revertedSince is set for a revert. It is the commit that the reverted work starts from.
	revertedSince string
}

// undoneMerge returns nil if the target still has all that was merged directly. head is the attempt's last commit.
func (m *Manager) undoneMerge(ctx context.Context, r *Repo, head string) *undone {
	if r.Merge == nil {
		return nil
	}
	target := m.commitAt(ctx, r, branchRef(r.Target))
	if target == "" || target == r.Merge.Commit { // a branch is often deleted once it is merged in its turn
		return nil
	}
	for _, merge := range slices.Concat(r.EarlierMerges, []*Merge{r.Merge}) {
		if !m.contains(ctx, r, target, merge.Head) {
			continue
		}
		base := m.baseOf(ctx, r, merge)
		if m.isReverted(ctx, r, merge, base, target, head) {
			return &undone{revertedSince: base}
		}
	}
	// The target may have been rebased or squashed since, or have got the attempt's work again some other way.
	isKept := m.hasCommitsOf(ctx, r, target, r.Merge.Head) || m.addsNothing(ctx, r, target, r.Merge.Head)
	isBack := head != r.Start && m.contains(ctx, r, target, head) || m.isInMergedPull(ctx, r, head)
	if isKept || isBack {
		return nil
	}
	return &undone{}
}

// baseOf works out a merge's base if the record has none.
func (m *Manager) baseOf(ctx context.Context, r *Repo, merge *Merge) string {
	if merge.Base != "" {
		return merge.Base
	}
	isMergeCommit := m.ask(ctx, r.Path, "rev-parse", "--verify", "--quiet", merge.Commit+"^2") == merge.Head
	if isMergeCommit {
		return m.mergeBase(ctx, r, merge.Commit+"^1", merge.Head)
	}
	return r.Start
}

// isReverted reports a merge whose commits the target has, but none of whose changes, while the attempt still has them.
func (m *Manager) isReverted(ctx context.Context, r *Repo, merge *Merge, base, target, head string) bool {
	inverse, err := m.scratchCommit(ctx, r, treeOf(base), merge.Head)
	if err != nil {
		return false
	}
	if m.addsNothing(ctx, r, target, inverse) {
		return !m.addsNothing(ctx, r, head, inverse)
	}
	// Where the target has edited the same lines since, only git's own message tells of the revert.
	revert := m.revertOf(ctx, r, merge.Commit, target)
	if merge != r.Merge || revert == "" || m.contains(ctx, r, head, revert) {
		return false
	}
	// Reverting the last commit of a fast-forward takes back only a part, which is an edit like any other.
	coversAll := merge.Commit != merge.Head || m.ask(ctx, r.Path, "rev-parse", merge.Head+"^") == base
	return coversAll && m.revertOf(ctx, r, revert, target) == ""
}

// revertOf returns the latest commit of the target that git revert made of another, or "".
func (m *Manager) revertOf(ctx context.Context, r *Repo, commit, target string) string {
	return m.ask(ctx, r.Path, "rev-list", "--max-count=1", "--grep=^This reverts commit "+commit, commit+".."+target)
}
