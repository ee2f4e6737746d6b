// Package changes decides which two versions of a checkout to compare, and gets them from git and from the
// disk. The comparison itself is graph.Index.Compare. The earlier version can be:
//
//   - a commit: Compare, Since and InEditor;
//   - the checkout as an agent found it: Baseline, OwnEdits and Against;
//   - either of two lines of work, before they were merged: Side and Clashes.
package changes

import (
	"context"
	"errors"
	"maps"
	"slices"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/base/fault"
	"xfile/internal/checkout/repo"
	"xfile/internal/checkout/workspace"
)

// Result is a comparison, with the view of the checkout that it ends at.
type Result struct {
	*graph.Comparison
	View *workspace.View
	// Commit is the id of the one that was compared with, or "" if there is none yet.
	Commit string
	// Paths are the source files that differ.
	Paths []string
	// Unread lists the submodules and files that git could not supply, sorted. A break may hide in them.
	Unread []repo.Unread
}

// Unseen is the comparison's, with what git could not supply.
func (r *Result) Unseen() []graph.Unseen {
	var unseen []graph.Unseen
	isUnread := map[string]bool{}
	for _, unread := range r.Unread {
		unseen = append(unseen, graph.Unseen{Kind: graph.Unread, Path: unread.Path, Reason: unread.Reason})
		isUnread[unread.Path] = true
	}
	for _, other := range r.Comparison.Unseen() {
		// The graph meets some of the same gaps, but knows less of why.
		if other.Kind != graph.Unread || !isUnread[other.Path] {
			unseen = append(unseen, other)
		}
	}
	return unseen
}

// Request says which two versions of a checkout to compare.
type Request struct {
	// Base is a revision, as for Since, or a range of two commits: A..B or A...B.
	Base string
	// Staged compares the index, and not the disk. IndexFile is then the value of GIT_INDEX_FILE, if that is set.
	Staged    bool
	IndexFile string
}

// Progress is told how far the index has got that a comparison waits for. It may be nil.
type Progress = func(done, total int)

// Compare compares the disk, the index or a commit with an earlier commit.
func Compare(ctx context.Context, checkout *workspace.Checkout, request Request, progress Progress) (*Result, error) {
	commits, isRange := parseRange(request.Base)
	switch {
	case isRange && request.Staged:
		return nil, fault.New(fault.InvalidArgument, "staged compares the index, but %q names two commits", shown(request.Base)).
			With("field", "base").Suggest("Leave out one of them, or give a single revision as the base.")
	case isRange:
		return compareCommits(ctx, checkout, commits, progress)
	case request.Staged:
		return compareStaged(ctx, checkout, request, progress)
	}
	return Since(ctx, checkout, request.Base, progress)
}

// Since compares the disk with the commit where HEAD and a revision parted. That is the
// revision itself unless it has moved on, and what it has gained since is no edit of ours.
func Since(ctx context.Context, checkout *workspace.Checkout, revision string, progress Progress) (*Result, error) {
	base, err := baseOf(checkout, revision)
	if err != nil {
		return nil, err
	}
	view, err := checkout.AskWhole(ctx, nil, progress)
	if _, isFromGit := errors.AsType[*workspace.GitError](err); isFromGit {
		return nil, explain(checkout, err)
	}
	if err != nil {
		return nil, err
	}
	return compareWithCommit(ctx, view, base)
}

func compareStaged(ctx context.Context, checkout *workspace.Checkout, request Request, progress Progress) (*Result, error) {
	base, err := baseOf(checkout, request.Base)
	if err != nil {
		return nil, err
	}
	index, err := checkout.Versions.Staged(request.IndexFile)
	if err != nil {
		return nil, explain(checkout, err)
	}
	view, err := checkout.AskVersion(ctx, index, progress)
	if err != nil {
		return nil, err
	}
	return compareWithCommit(ctx, view, base)
}

func compareCommits(ctx context.Context, checkout *workspace.Checkout, commits commitRange, progress Progress) (*Result, error) {
	from, to, err := commits.resolve(checkout)
	if err != nil {
		return nil, err
	}
	later, err := checkout.Versions.Commit(to)
	if err != nil {
		return nil, explain(checkout, err)
	}
	view, err := checkout.AskVersion(ctx, later, progress)
	if err != nil {
		return nil, err
	}
	return compareWithCommit(ctx, view, from)
}

// compareWithCommit takes the files that the commit lacks to be new.
func compareWithCommit(ctx context.Context, view *workspace.View, commit string) (*Result, error) {
	difference, err := view.Checkout.Diff(commit, view, nil)
	if err != nil {
		return nil, explain(view.Checkout, err)
	}
	for _, file := range difference.Untracked {
		difference.Reverts = append(difference.Reverts, graph.Remove(file))
	}
	return compare(ctx, view, commit, difference, nil)
}

// compare is where all the comparisons of a view end. pause is as for graph.Index.Compare.
func compare(ctx context.Context, view *workspace.View, commit string, difference workspace.Difference, pause func()) (*Result, error) {
	comparison, err := view.Index.Compare(ctx, pause, difference.Reverts...)
	var sources []string
	for _, change := range difference.Reverts {
		if analysis.Language(change.Path()) != "" {
			sources = append(sources, change.Path())
		}
	}
	slices.Sort(sources)
	return &Result{Comparison: comparison, View: view, Commit: commit, Paths: sources, Unread: difference.Unread}, err
}

// InEditor compares an editor's view with HEAD. edits are its buffers, and opened what each of
// those that has changed held when it was opened, which stands in for a file that HEAD lacks.
func InEditor(ctx context.Context, checkout *workspace.Checkout, edits []graph.Change, opened map[string]graph.Change) (*Result, error) {
	view, err := checkout.AskWhole(ctx, edits, nil)
	if err != nil {
		return nil, err
	}
	head, _ := checkout.Commit("HEAD") // without one, every file is untracked
	difference, err := checkout.Diff(head, view, slices.Collect(maps.Keys(opened)))
	if err != nil {
		return nil, err
	}
	// The other untracked files stay as they are, so without a commit the project files must too.
	if head == "" {
		difference.Reverts = nil
	}
	for _, file := range difference.Untracked {
		if original, ok := opened[file]; ok {
			difference.Reverts = append(difference.Reverts, original)
		}
	}
	return compare(ctx, view, head, difference, checkout.GiveWay) // nobody waits for it
}
