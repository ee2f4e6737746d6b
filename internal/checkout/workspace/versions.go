package workspace

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"xfile/graph"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/gittree"
	"xfile/internal/checkout/ignore"
	"xfile/internal/checkout/repo"
	"xfile/internal/checkout/settings"
)

// AskVersion returns a view of a commit or the index. Of the disk it takes only the settings files that the version lacks.
func (c *Checkout) AskVersion(ctx context.Context, version repo.Version, progress func(done, total int)) (*View, error) {
	defer c.indexer.standAside()()
	current := c.settingsOf(version)
	snapshot := graph.New(gittree.New(version, hiddenBy(current)), c.graphOptions(current))
	index, err := snapshot.Index(ctx, progress)
	if err != nil {
		return nil, err
	}
	return &View{Query: index.Query(), Checkout: c, Settings: current, Index: index, fromGit: version, ignoresDisk: true}, nil
}

func (c *Checkout) settingsOf(version repo.Version) *settings.Settings {
	source := gittree.New(version, func(string, bool) bool { return false })
	read := func(name string) settings.File {
		content, err := source.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			content, err = c.Tree.ReadFile(name)
		}
		return settings.File{Content: string(content), Err: err}
	}
	return settings.Parse(read(settings.FileName), read(settings.IgnoreFileName))
}

func hiddenBy(current *settings.Settings) func(file string, isFolder bool) bool {
	rules := ignore.Parse(strings.Join(current.IgnorePatterns, "\n"))
	return func(file string, isFolder bool) bool { return disk.IsLeftOut(rules, file, isFolder) }
}

// isHidden reports a file that is hidden itself, or by a folder above it.
func isHidden(hides func(file string, isFolder bool) bool, file string) bool {
	for entry := file; entry != "."; entry = path.Dir(entry) {
		if hides(entry, entry != file) {
			return true
		}
	}
	return false
}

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
	defer c.indexer.standAside()()
	current := c.Settings()
	snapshot := c.completed.snapshotOf(c, leftOut, current)
	var index *graph.Index
	if effective := snapshot.Effective(edits); len(effective) > 0 {
		index, err = snapshot.With(effective...).Index(ctx, progress)
	} else {
		index, err = c.completed.indexOf(ctx, snapshot, progress)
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

// completed keeps the snapshot of a sparse checkout with its other files, so that its work carries over between requests.
type completed struct {
	mu       sync.Mutex // guards the rest
	snapshot *graph.Snapshot
	// index is the latest, and is of the snapshot indexed.
	index   *graph.Index
	indexed *graph.Snapshot
	// The snapshot was made for these.
	leftOut  repo.Version
	missing  int
	settings *settings.Settings
}

// snapshotOf returns a snapshot that is up to date.
func (w *completed) snapshotOf(c *Checkout, leftOut repo.Version, current *settings.Settings) *graph.Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	missing := len(leftOut.Missing())
	isSameVersion := maps.Equal(w.leftOut.Files, leftOut.Files) && slices.Equal(w.leftOut.Unread, leftOut.Unread) && w.missing == missing
	if !isSameVersion || w.settings != current {
		source := gittree.Completed{Disk: c.Tree, LeftOut: gittree.New(leftOut, hiddenBy(current))}
		w.snapshot = graph.New(source, c.graphOptions(current))
		w.leftOut, w.missing, w.settings = leftOut, missing, current
	}
	// A listing may show new ignore rules, which change the listings of other folders.
	for range maxAttempts {
		rules := c.Tree.IgnoreVersion()
		if changes := w.snapshot.Changed(); len(changes) > 0 {
			w.snapshot = w.snapshot.With(changes...)
		}
		if c.Tree.IgnoreVersion() == rules {
			break
		}
	}
	return w.snapshot
}

// indexOf returns the same index for as long as the snapshot stays, as AskIndex does. Callers tell by it that nothing has changed.
func (w *completed) indexOf(ctx context.Context, snapshot *graph.Snapshot, progress func(done, total int)) (*graph.Index, error) {
	w.mu.Lock()
	index, isKnown := w.index, w.indexed == snapshot
	w.mu.Unlock()
	if isKnown {
		return index, nil
	}
	index, err := snapshot.Index(ctx, progress)
	if err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.indexed != snapshot {
		w.index, w.indexed = index, snapshot
	}
	return w.index, nil
}
