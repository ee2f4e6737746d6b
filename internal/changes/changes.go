// Package changes finds what the edits to a checkout have changed, and which uses they have broken.
package changes

import (
	"context"
	"errors"
	"maps"
	"slices"

	"xfile/graph"
	"xfile/internal/fault"
	"xfile/internal/repo"
	"xfile/internal/text"
	"xfile/internal/workspace"
)

// Result is a comparison, with the view of the checkout that it ends at.
type Result struct {
	*graph.Comparison
	View *workspace.View
	// Commit is the id of the one that was compared with, or "" if there is none yet.
	Commit string
	// Paths are the source files that differ.
	Paths []string
}

// Since compares the disk with the commit where HEAD and a revision parted. That is the
// revision itself unless it has moved on, and what it has gained since is no edit of ours.
func Since(ctx context.Context, checkout *workspace.Checkout, revision string, progress func(done, total int)) (*Result, error) {
	commit, err := baseOf(checkout, revision)
	if err != nil {
		return nil, err
	}
	view, err := checkout.AskIndex(ctx, nil, progress)
	if err != nil {
		return nil, err
	}
	undo, untracked, err := checkout.Undo(commit, view.Index, nil)
	if err != nil {
		return nil, gitFailed(err)
	}
	for _, file := range untracked {
		undo = append(undo, graph.Remove(file))
	}
	return compare(ctx, view, commit, undo, nil)
}

func compare(ctx context.Context, view *workspace.View, commit string, undo []graph.Change, pause func()) (result *Result, err error) {
	result = &Result{View: view, Commit: commit}
	for _, change := range undo {
		result.Paths = append(result.Paths, change.Path())
	}
	slices.Sort(result.Paths)
	result.Comparison, err = view.Index.Compare(ctx, pause, undo...)
	return result, err
}

func gitFailed(err error) error {
	return fault.New(fault.Unavailable, "git could not read the history: %v", err).Suggest("Check that git is installed, and that `git status` works here.")
}

func baseOf(checkout *workspace.Checkout, revision string) (string, error) {
	head, err := checkout.Commit("HEAD")
	switch {
	case errors.Is(err, repo.ErrNoGit):
		return "", fault.New(fault.Unavailable, "%s is not a git checkout, so there is nothing to compare it with", checkout.Root).Suggest("Commit it to a repository first.")
	case err != nil && !errors.Is(err, repo.ErrNoCommit):
		return "", gitFailed(err)
	case revision == "HEAD":
		return head, nil
	}
	commit, err := checkout.Commit(revision)
	if err != nil {
		return "", fault.New(fault.NotFound, "%q names no commit in this repository", text.Shorten(revision, 200)).With("field", "base").
			Suggest("Pass a branch, a tag, a commit's id, or something like HEAD~1.")
	}
	if fork := checkout.ForkPoint(commit, head); fork != "" {
		return fork, nil
	}
	return commit, nil
}

// ByEdit returns the uses that fitted when path had the text before, and no longer fit the disk.
func ByEdit(ctx context.Context, checkout *workspace.Checkout, path, before string) ([]graph.Break, error) {
	view, err := checkout.AskIndex(ctx, nil, nil)
	if err != nil {
		return nil, err
	}
	comparison, err := view.Index.Compare(ctx, nil, graph.Edit(path, before))
	return comparison.Breaks, err
}

// InEditor compares an editor's view with HEAD. edits are its buffers, and opened what each of
// those that has changed held when it was opened, which stands in for a file that HEAD lacks.
func InEditor(ctx context.Context, checkout *workspace.Checkout, edits []graph.Change, opened map[string]graph.Change) (*Result, error) {
	view, err := checkout.AskIndex(ctx, edits, nil)
	if err != nil {
		return nil, err
	}
	head, _ := checkout.Commit("HEAD") // without one, every file is untracked
	undo, untracked, err := checkout.Undo(head, view.Index, slices.Collect(maps.Keys(opened)))
	if err != nil {
		return nil, err
	}
	for _, file := range untracked {
		if original, ok := opened[file]; ok {
			undo = append(undo, original)
		}
	}
	return compare(ctx, view, head, undo, checkout.GiveWay) // nobody waits for it
}

// IsCause reports whether an alteration is what a use does not fit.
func IsCause(a graph.Alteration, b graph.Break) bool {
	switch {
	case b.Kind == graph.UnknownName || a.Kind == graph.BodyChanged:
		return false
	case b.Kind == graph.MissingField || b.Kind == graph.MissingMethod: // a member that is new, or has a new name, is now required
		return a.After != nil && a.After.String() == b.Symbol.String()
	case a.Before == nil:
		return false
	case a.Kind != graph.SignatureChanged:
		return b.IsGone && a.Before.String() == b.Symbol.String()
	}
	return !b.IsGone && slices.ContainsFunc([]*graph.Symbol{b.Symbol, b.Constructor}, func(s *graph.Symbol) bool { return s != nil && s.String() == a.After.String() })
}
