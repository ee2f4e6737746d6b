package workspace

import (
	"context"
	"slices"
	"sync"
	"time"

	"xfile/graph"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/repo"
	"xfile/internal/checkout/settings"
)

// Checkout is one working tree with its graph.
type Checkout struct {
	repo.Checkout
	Tree *disk.Tree
	// Versions reads its commits and its index.
	Versions *repo.Store

	workspace *Workspace
	holders   int
	idle      *time.Timer

	indexer *indexer
	changes changeLog
	base    baseCommit
	buffers bufferSet
	sparse  sparseGraph

	mu                       sync.Mutex // guards the rest
	settingsFile, ignoreFile *disk.SmallFile
	settings                 *settings.Settings
	snapshot                 *graph.Snapshot
}

func newCheckout(w *Workspace, location repo.Checkout) *Checkout {
	c := &Checkout{
		Checkout:  location,
		Tree:      disk.NewTreeWithClock(location, w.Now),
		Versions:  repo.NewStore(location),
		workspace: w,
	}
	c.indexer = newIndexer(c)
	if w.Watch && w.Follow != nil {
		go w.Follow(c.indexer.ctx, c)
	}
	return c
}

func (c *Checkout) close() { c.indexer.close() }

// current returns the settings as they are on disk now, and the latest snapshot.
func (c *Checkout) current() (*graph.Snapshot, *settings.Settings) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.settings == nil {
		c.settingsFile = c.Tree.SmallFile(settings.FileName)
		c.ignoreFile = c.Tree.SmallFile(settings.IgnoreFileName)
		c.loadSettings()
	} else {
		c.refreshSettings()
	}
	c.Tree.RefreshIgnores()
	return c.snapshot, c.settings
}

func (c *Checkout) refreshSettings() {
	settingsChanged := c.settingsFile.Refresh()
	ignoresChanged := c.ignoreFile.Refresh()
	if settingsChanged || ignoresChanged {
		c.loadSettings()
		c.indexer.noteChange()
	}
}

func (c *Checkout) loadSettings() {
	old := c.settings
	c.settings = settings.Parse(settings.File{Content: c.settingsFile.Content, Err: c.settingsFile.Err},
		settings.File{Content: c.ignoreFile.Content, Err: c.ignoreFile.Err})
	c.Tree.SetIgnorePatterns(c.settings.IgnorePatterns)
	keepsGraph := old != nil && old.StorageFormat == c.settings.StorageFormat && slices.Equal(old.SourceRoots, c.settings.SourceRoots)
	if !keepsGraph {
		c.snapshot = graph.New(c.Tree, c.graphOptions(c.settings))
	}
}

func (c *Checkout) graphOptions(current *settings.Settings) graph.Options {
	store := c.workspace.store(c.Project, current.StorageFormat)
	return graph.Options{Store: store, SourceRoots: current.SourceRoots, Guard: c.workspace.guard.Run}
}

// Settings returns the settings as they are on disk now.
func (c *Checkout) Settings() *settings.Settings {
	_, current := c.current()
	return current
}

func (c *Checkout) apply(changes []graph.Change) {
	c.changes.noteEdits(changes)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.snapshot = c.snapshot.With(changes...)
}

// View is one request's view of a checkout.
type View struct {
	*graph.Query
	Checkout *Checkout
	Settings *settings.Settings
	// Index is set by AskIndex, and is of the same snapshot as the Query.
	Index *graph.Index

	// fromGit has the files that the view reads from git: those that the disk lacks or, if it ignoresDisk, all.
	fromGit     repo.Version
	ignoresDisk bool
}

// maxAttempts bounds the wait for a file that is being written without pause. Each
// attempt sees everything that was written before it began.
const maxAttempts = 8

// Ask calls answer with a view of the disk as it is now, under the given edits. If what
// the answer rests on turns out to have changed, it calls answer again.
func (c *Checkout) Ask(ctx context.Context, edits []graph.Change, answer func(*View) error) error {
	defer c.indexer.beginRequest()()
	for attempt := 1; ctx.Err() == nil; attempt++ {
		snapshot, current := c.current()
		snapshot, _ = withEdits(snapshot, edits)
		view := &View{Query: snapshot.Query(), Checkout: c, Settings: current}
		err := answer(view)
		changes := view.Changed()
		if len(changes) == 0 || attempt == maxAttempts {
			return err
		}
		c.apply(changes)
		// New content can lead to other files that have changed, and each attempt would find only
		// the next of them. After a second miss, checking everything at once is quicker.
		if attempt == 2 {
			c.sweep()
		}
		c.indexer.noteChange()
	}
	return ctx.Err()
}

// withEdits applies those edits that differ from what the snapshot has, and reports whether there are any.
func withEdits(snapshot *graph.Snapshot, edits []graph.Change) (edited *graph.Snapshot, differs bool) {
	effective := snapshot.Effective(edits)
	if len(effective) == 0 {
		return snapshot, false
	}
	return snapshot.With(effective...), true
}

// sweep checks everything that has been read, and returns a snapshot that is up to date.
func (c *Checkout) sweep() (*graph.Snapshot, *settings.Settings) {
	for attempt := 1; ; attempt++ {
		snapshot, _ := c.current()
		rules := c.Tree.IgnoreVersion()
		changes := snapshot.Changed()
		if len(changes) > 0 {
			c.apply(changes)
		}
		// All else that the latest snapshot holds has just been checked, or was read since. But a
		// listing may have shown new rules, which change the listings of other folders.
		latest, current := c.current()
		if c.Tree.IgnoreVersion() == rules || attempt == maxAttempts {
			return latest, current
		}
	}
}

// AskIndex returns a view for questions about the whole checkout. It waits until every
// file is resolved as it is on disk now. progress may be nil.
func (c *Checkout) AskIndex(ctx context.Context, edits []graph.Change, progress func(done, total int)) (*View, error) {
	defer c.indexer.beginRequest()()
	sweep := c.indexer.beginSweep()
	snapshot, current := c.sweep()
	snapshot, isEdited := withEdits(snapshot, edits)
	index := c.indexer.indexOf(snapshot)
	if index == nil {
		var err error
		index, err = snapshot.Index(ctx, progress)
		if err != nil {
			return nil, err
		}
		if !isEdited { // an editor's buffers are its own
			c.indexer.publish(sweep, snapshot, current, index)
			c.indexer.wake() // to watch any new folders
		}
	}
	return &View{Query: index.Query(), Checkout: c, Settings: current, Index: index}, nil
}

// Work counts the files parsed and resolved since the checkout was opened.
func (c *Checkout) Work() (parsed, resolved int) {
	snapshot, _ := c.current()
	return snapshot.Work()
}

// Status describes an open checkout.
type Status struct {
	Root string `json:"root"`
	// Files is 0 until Indexed.
	Indexed bool `json:"indexed"`
	Files   int  `json:"files"`
	Parsed  int  `json:"parsed"`
	// Watches is 0 if the checkout is polled.
	Watches  int      `json:"watches"`
	Problems []string `json:"settings_problems,omitempty"`
}

func (c *Checkout) status() Status {
	s := Status{Root: c.Root, Watches: c.indexer.watches()}
	s.Parsed, _ = c.Work()
	if index := c.indexer.latest(); index != nil {
		s.Indexed = true
		s.Files = len(index.Files())
	}
	for _, problem := range c.Settings().Problems {
		s.Problems = append(s.Problems, problem.String())
	}
	return s
}
