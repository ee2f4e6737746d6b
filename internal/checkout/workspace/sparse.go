package workspace

import (
	"context"
	"maps"
	"os"
	"slices"
	"sync"

	"xfile/graph"
	"xfile/internal/checkout/gittree"
	"xfile/internal/checkout/repo"
	"xfile/internal/checkout/settings"
)

// AskWhole is AskIndex for a comparison, to which a file that is merely not checked out must not
// look deleted. The view also has the files that a sparse checkout leaves out, read from git.
func (c *Checkout) AskWhole(ctx context.Context, edits []graph.Change, progress func(done, total int)) (*View, error) {
	leftOut, err := c.Versions.LeftOut()
	if err != nil {
		return nil, &GitError{err}
	}
	if c.hasOnDisk(leftOut) {
		return c.AskIndex(ctx, edits, progress)
	}
	defer c.indexer.beginRequest()()
	current := c.Settings()
	snapshot := c.sparse.snapshotOf(c, leftOut, current)
	var index *graph.Index
	if edited, differs := withEdits(snapshot, edits); differs {
		index, err = edited.Index(ctx, progress)
	} else {
		index, err = c.sparse.indexOf(ctx, snapshot, progress)
	}
	if err != nil {
		return nil, err
	}
	return &View{Query: index.Query(), Checkout: c, Settings: current, Index: index, fromGit: leftOut}, nil
}

// GitError is a failure of git to list the index.
type GitError struct{ Err error }

func (e *GitError) Error() string { return e.Err.Error() }

func (e *GitError) Unwrap() error { return e.Err }

// hasOnDisk reports whether nothing is really left out, as when skip-worktree only hides a local edit.
func (c *Checkout) hasOnDisk(leftOut repo.Version) bool {
	for file := range leftOut.Files {
		if c.lacks(file) {
			return false
		}
	}
	return len(leftOut.Unread) == 0
}

func (c *Checkout) lacks(file string) bool {
	_, err := os.Lstat(c.Tree.Abs(file))
	return isAbsence(err)
}

// sparseGraph keeps the snapshot of a sparse checkout with its other files, so that its work carries over between requests.
type sparseGraph struct {
	mu       sync.Mutex // guards the rest
	snapshot *graph.Snapshot
	// index is the latest, and indexed the snapshot that it is of.
	index   *graph.Index
	indexed *graph.Snapshot
	// The snapshot is good for as long as these stay the same. missing counts the files that a partial clone lacks.
	leftOut  repo.Version
	missing  int
	settings *settings.Settings
}

// snapshotOf returns a snapshot that is up to date.
func (g *sparseGraph) snapshotOf(c *Checkout, leftOut repo.Version, current *settings.Settings) *graph.Snapshot {
	g.mu.Lock()
	defer g.mu.Unlock()
	missing := len(leftOut.Missing())
	isSameVersion := maps.Equal(g.leftOut.Files, leftOut.Files) && slices.Equal(g.leftOut.Unread, leftOut.Unread) && g.missing == missing
	if !isSameVersion || g.settings != current {
		source := gittree.Completed{Disk: c.Tree, LeftOut: gittree.New(leftOut, hiddenBy(current))}
		g.snapshot = graph.New(source, c.graphOptions(current))
		g.leftOut, g.missing = leftOut, missing
		g.settings = current
	}
	// A listing may show new ignore rules, which change the listings of other folders.
	for range maxAttempts {
		rules := c.Tree.IgnoreVersion()
		if changes := g.snapshot.Changed(); len(changes) > 0 {
			g.snapshot = g.snapshot.With(changes...)
		}
		if c.Tree.IgnoreVersion() == rules {
			break
		}
	}
	return g.snapshot
}

// indexOf returns the same index for as long as the snapshot stays, as AskIndex does.
// Callers tell by it that nothing has changed.
func (g *sparseGraph) indexOf(ctx context.Context, snapshot *graph.Snapshot, progress func(done, total int)) (*graph.Index, error) {
	g.mu.Lock()
	index, isKnown := g.index, g.indexed == snapshot
	g.mu.Unlock()
	if isKnown {
		return index, nil
	}
	index, err := snapshot.Index(ctx, progress)
	if err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.indexed != snapshot {
		g.index, g.indexed = index, snapshot
	}
	return g.index, nil
}
