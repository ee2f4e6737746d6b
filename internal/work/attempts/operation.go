package attempts

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/checkout/repo"
)

// operations are the git commands that can stop halfway, each with the file in a worktree's git folder that shows it.
// The order matters: git am shares a folder with git rebase, and a rebase picks and merges commits.
var operations = []struct{ file, command string }{
	{"rebase-apply/applying", "am"},
	{"rebase-apply", "rebase"},
	{"rebase-merge", "rebase"},
	{"MERGE_HEAD", "merge"},
	{"CHERRY_PICK_HEAD", "cherry-pick"},
	{"REVERT_HEAD", "revert"},
	{"sequencer/todo", "cherry-pick"},
	{"BISECT_LOG", "bisect"},
}

// gitFile returns a file of a worktree's git folder, or "".
func gitFile(worktree repo.Checkout, name string) string {
	content, _ := os.ReadFile(filepath.Join(worktree.GitDir, name))
	return string(content)
}

// operationIn returns the git command that is in progress in a worktree, or "".
func operationIn(folder string) string {
	worktree, isCheckout := repo.At(folder)
	if !isCheckout {
		return ""
	}
	for _, operation := range operations {
		if !exists(filepath.Join(worktree.GitDir, operation.file)) {
			continue
		}
		// A series of reverts shares its list with a series of picks.
		if operation.command == "cherry-pick" && strings.HasPrefix(gitFile(worktree, "sequencer/todo"), "revert") {
			return "revert"
		}
		return operation.command
	}
	return ""
}

// willReturnTo reports whether a rebase or a bisection, which detach HEAD, has a claim on a branch in a worktree.
func willReturnTo(folder, branch string) bool {
	worktree, isCheckout := repo.At(folder)
	if !isCheckout {
		return false
	}
	for _, name := range []string{"rebase-merge/head-name", "rebase-apply/head-name", "rebase-merge/update-refs"} {
		if slices.Contains(strings.Fields(gitFile(worktree, name)), branchRef(branch)) {
			return true
		}
	}
	return strings.TrimSpace(gitFile(worktree, "BISECT_START")) == branch
}

func howToEnd(operation string) string {
	if operation == "bisect" {
		return "end it with git bisect reset"
	}
	return "finish it with git " + operation + " --continue, or give it up with git " + operation + " --abort"
}

// checkTargetIsIdle refuses a target that git is in the middle of changing: finishing or aborting that would drop a merge.
func (m *Manager) checkTargetIsIdle(ctx context.Context, r *Repo) error {
	worktrees, err := m.worktrees(ctx, r.Path)
	if err != nil {
		return err
	}
	for _, w := range worktrees {
		operation := operationIn(w.folder)
		concernsTarget := w.ref == branchRef(r.Target) || willReturnTo(w.folder, r.Target)
		if operation != "" && concernsTarget {
			return fault.New(fault.Conflict, "git %s is in progress on the target %s, in %s", operation, r.Target, w.folder).
				With("operation", operation).
				Suggest("There, %s. Then merge again. Nothing was changed.", howToEnd(operation))
		}
	}
	return nil
}

// checkWorktree refuses an attempt's worktree that is in the middle of something, or on another branch.
func (m *Manager) checkWorktree(ctx context.Context, a *Attempt, r *Repo) error {
	if hasMoved(r) {
		return errMoved(r)
	}
	if !hasWorktree(r) {
		return nil
	}
	unmerged, err := m.unmergedPaths(ctx, r.Worktree)
	if err != nil {
		return err
	}
	operation := operationIn(r.Worktree)
	switch {
	case len(unmerged) > 0:
		next := "resolve it and git add the files"
		if operation != "" {
			next += ", then " + howToEnd(operation)
		}
		return fault.New(fault.MergeConflict, "the attempt has an unresolved conflict in %s: %s", r.Name, firstFew(unmerged)).
			With("files", unmerged).Suggest("In %s, %s.", r.Worktree, next)
	case operation != "":
		return fault.New(fault.Conflict, "git %s is in progress in the attempt's worktree of %s", operation, r.Name).
			With("operation", operation).Suggest("In %s, %s.", r.Worktree, howToEnd(operation))
	}
	return m.checkOnOwnBranch(ctx, a, r)
}

func (m *Manager) unmergedPaths(ctx context.Context, folder string) (paths []string, err error) {
	out, err := m.git(ctx, folder, "ls-files", "--unmerged", "-z")
	for _, entry := range splitNul(out) {
		_, path, _ := strings.Cut(entry, "\t")
		paths = append(paths, path)
	}
	return slices.Compact(paths), explainGit(err, "read the state of "+folder, "Run git status there.")
}
