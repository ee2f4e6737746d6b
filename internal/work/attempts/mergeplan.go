package attempts

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
)

// mergePlan is a merge whose commit exists, but is on no branch yet.
type mergePlan struct {
	repo  *Repo
	merge *Merge
	// isDraft is set if the plan assumes a commit of the uncommitted work. undoCommit is set once that is made.
	isDraft    bool
	undoCommit func() error
}

func errNothingToMerge() error {
	return fault.New(fault.Conflict, "the attempt has no commits that its target lacks").Suggest("There is nothing to merge.")
}

// planMerges returns a plan for each repository that has something to merge.
func (m *Manager) planMerges(ctx context.Context, a *Attempt, d Delivery) (plans []*mergePlan, err error) {
	repos := a.Repos
	if d.Repo != "" {
		r, err := a.Repo(d.Repo)
		if err != nil {
			return nil, err
		}
		repos = []*Repo{r}
	}
	for _, r := range repos {
		plan, err := m.planMerge(ctx, a, r, d.CommitMessage)
		if err != nil {
			return nil, err
		}
		if plan != nil {
			plans = append(plans, plan)
		}
	}
	if len(plans) == 0 {
		return nil, errNothingToMerge()
	}
	return plans, nil
}

// planMerge touches no branch and no file. It returns nil if there is nothing to merge.
func (m *Manager) planMerge(ctx context.Context, a *Attempt, r *Repo, message string) (*mergePlan, error) {
	o, err := m.offerOf(ctx, a, r, message)
	if err != nil {
		return nil, err
	}
	if len(o.uncommitted) > 0 {
		return nil, errUncommitted(r, o.uncommitted)
	}
	head := o.commit
	undoing := m.undoneMerge(ctx, r, head)
	isStillMerged := undoing == nil && m.isOnRecord(ctx, r, head)
	if head == r.Start || isStillMerged {
		return nil, nil
	}
	target := m.commitAt(ctx, r, branchRef(r.Target))
	if target == "" {
		return nil, fault.New(fault.NotFound, "%s has no local branch %s to merge into", r.Name, r.Target).
			Suggest("Create that branch, or open a pull request.")
	}
	if err := m.checkTargetIsIdle(ctx, r); err != nil {
		return nil, err
	}
	folder := m.checkedOutAt(ctx, r, branchRef(r.Target))
	base := m.mergeBase(ctx, r, target, head)
	isReverted := undoing != nil && undoing.revertedSince != ""
	plan := &mergePlan{repo: r, merge: &Merge{Head: head}, isDraft: o.isDraft}
	if base == head && !isReverted { // someone has merged it by hand
		plan.merge.Commit = target
		return plan, nil
	}
	if err := m.checkTargetIsClean(ctx, r, folder); err != nil {
		return nil, err
	}
	plan.merge.Base = base
	switch {
	case isReverted:
		plan.merge.Base = undoing.revertedSince
		plan.merge.Commit, err = m.mergeAfterRevert(ctx, a, r, target, head, undoing.revertedSince)
	case base == target:
		plan.merge.Commit = head
	default:
		plan.merge.Commit, err = m.mergeCommit(ctx, a, r, target, target, head)
	}
	if err != nil {
		return nil, err
	}
	return plan, m.checkNothingIsOverwritten(ctx, r, folder, target, plan.merge.Commit)
}

// mergeCommit merges head with ours, which has the target's files, and makes that a commit on top of the target.
func (m *Manager) mergeCommit(ctx context.Context, a *Attempt, r *Repo, target, ours, head string) (string, error) {
	tree, conflicts, err := m.mergeTrees(ctx, r, ours, head)
	if err != nil {
		return "", err
	}
	if len(conflicts) > 0 {
		return "", fault.New(fault.MergeConflict, "the attempt conflicts with %s in %s", r.Target, firstFew(conflicts)).
			With("files", conflicts).
			Suggest("Merge %s into the attempt's worktree and resolve that there, or ask its agent to in a follow-up. "+
				"Nothing was changed.", r.Target)
	}
	subject := fmt.Sprintf("Merge task #%d: %s", a.TaskID, text.OneLine(a.Title))
	out, err := m.git(ctx, r.Path, "commit-tree", "-p", target, "-p", head, "-m", subject, tree)
	return strings.TrimSpace(out), explainGit(err, "make the merge's commit", "Fix that, and merge again. Nothing was changed.")
}

// mergeAfterRevert brings back reverted work. Git would leave it out, since the target has its commits,
// so the target's files are merged as if they had grown from the work's base without those commits.
func (m *Manager) mergeAfterRevert(ctx context.Context, a *Attempt, r *Repo, target, head, base string) (string, error) {
	ours, err := m.scratchCommit(ctx, r, treeOf(target), base)
	if err != nil {
		return "", err
	}
	commit, err := m.mergeCommit(ctx, a, r, target, ours, head)
	if fault.Is(err, fault.MergeConflict) {
		return "", fault.From(err).Suggest("%s has reverted this work. Merge it into the attempt's worktree, revert the revert there, "+
			"and resolve that. Nothing was changed.", r.Target)
	}
	return commit, err
}

// checkTargetIsClean takes the folder in which the target is checked out, or "".
func (m *Manager) checkTargetIsClean(ctx context.Context, r *Repo, folder string) error {
	if folder == "" {
		return nil
	}
	paths, err := m.uncommitted(ctx, folder, "no")
	if err != nil || len(paths) == 0 {
		return err
	}
	return fault.New(fault.Conflict, "the target %s has uncommitted changes in %s: %s", r.Target, folder, firstFew(paths)).
		Suggest("Commit or stash them, and merge again.")
}

// checkNothingIsOverwritten finds untracked files that a merge would overwrite. Git would refuse too, but
// only when the targets of the attempt's other repositories may have moved.
func (m *Manager) checkNothingIsOverwritten(ctx context.Context, r *Repo, folder, target, commit string) error {
	if folder == "" {
		return nil
	}
	files, err := m.changedFiles(ctx, r, target, commit)
	if err != nil {
		return err
	}
	tracked := map[string]bool{} // in lower case: where names ignore case, a file that is renamed so seems to be in its own way
	for _, file := range files {
		if !file.before.isAbsent() {
			tracked[strings.ToLower(file.path)] = true
		}
	}
	var overwritten []string
	for _, file := range files {
		info, err := os.Lstat(filepath.Join(folder, file.path))
		if err == nil && !info.IsDir() && !tracked[strings.ToLower(file.path)] && !isBelowAny(tracked, file.path) {
			overwritten = append(overwritten, file.path)
		}
	}
	if len(overwritten) == 0 {
		return nil
	}
	return fault.New(fault.GitFailed, "the merge would overwrite untracked files in %s: %s", folder, firstFew(overwritten)).
		With("files", overwritten).Suggest("Move them away, and merge again. Nothing was changed.")
}

// isBelowAny reports a path that leads through one of some others, as through a symlink that becomes a folder.
func isBelowAny(lowerCase map[string]bool, path string) bool {
	for i, char := range path {
		if char == '/' && lowerCase[strings.ToLower(path[:i])] {
			return true
		}
	}
	return false
}
