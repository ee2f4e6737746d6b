// Package workspace owns lifetimes: it opens checkouts on demand, keeps their graphs in
// step with the disk, and closes them when nobody needs them. It has no rules about answers.
package workspace

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"xfile/internal/base/home"
	"xfile/internal/checkout/crashguard"
	"xfile/internal/checkout/factstore"
	"xfile/internal/checkout/repo"
)

// idleTime is how long a checkout stays open after its last use.
const idleTime = 10 * time.Minute

// Options configure a Workspace.
type Options struct {
	Folders home.Folders
	// Build names the caches.
	Build string
	// Watch is for a process that stays: it keeps indexes current in the background.
	Watch bool
	// Follow, if set, runs in a goroutine for each checkout that is watched. Its context ends when that closes.
	Follow func(context.Context, *Checkout)
	// Now is the clock by which a file counts as old enough for its times to be trusted. The default is time.Now.
	Now func() time.Time
}

// Workspace is all that one process has open.
type Workspace struct {
	Options
	guard *crashguard.Guard

	mu        sync.Mutex // guards the maps, and each checkout's holders and idle timer
	checkouts map[string]*Checkout
	stores    map[storeKey]factstore.Store
}

type storeKey struct{ project, format string }

// New returns a workspace with nothing open. A process has one at a time.
func New(options Options) *Workspace {
	if options.Now == nil {
		options.Now = time.Now
	}
	w := &Workspace{Options: options, checkouts: map[string]*Checkout{}, stores: map[storeKey]factstore.Store{}}
	w.guard = crashguard.Open(w.CacheFolder("crashes"), options.Build)
	return w
}

// CacheFolder returns a folder in the cache, or "" if the user has no cache.
func (w *Workspace) CacheFolder(name string) string {
	if w.Folders.Cache == "" {
		return ""
	}
	return filepath.Join(w.Folders.Cache, name)
}

// acquire opens a checkout, or shares it if it is open. Each call needs a release.
func (w *Workspace) acquire(location repo.Checkout) *Checkout {
	w.mu.Lock()
	defer w.mu.Unlock()
	c := w.checkouts[location.Root]
	if c == nil || c.Checkout != location { // as after `git init`
		c = newCheckout(w, location)
		w.checkouts[location.Root] = c
	}
	c.holders++
	if c.idle != nil {
		c.idle.Stop()
	}
	return c
}

func (w *Workspace) release(c *Checkout) {
	w.mu.Lock()
	defer w.mu.Unlock()
	c.holders--
	if c.holders == 0 {
		c.idle = time.AfterFunc(idleTime, func() { w.dropIfIdle(c) })
	}
}

func (w *Workspace) dropIfIdle(c *Checkout) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if c.holders > 0 {
		return
	}
	c.close()
	if w.checkouts[c.Root] == c { // acquire may have replaced it
		delete(w.checkouts, c.Root)
	}
}

// store is shared by a project's worktrees, so that a new one parses only what differs.
func (w *Workspace) store(project, format string) factstore.Store {
	w.mu.Lock()
	defer w.mu.Unlock()
	key := storeKey{project, format}
	if w.stores[key] == nil {
		w.stores[key] = factstore.Open(format, w.CacheFolder("facts"), home.ShortName(project), w.Build)
	}
	return w.stores[key]
}

// Statuses describes the open checkouts.
func (w *Workspace) Statuses() []Status {
	w.mu.Lock()
	checkouts := slices.Collect(maps.Values(w.checkouts))
	w.mu.Unlock()
	statuses := []Status{}
	for _, c := range checkouts {
		statuses = append(statuses, c.status())
	}
	slices.SortFunc(statuses, func(a, b Status) int { return strings.Compare(a.Root, b.Root) })
	return statuses
}

// Close stops background work and writes the caches.
func (w *Workspace) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, c := range w.checkouts {
		c.close()
	}
	for _, store := range w.stores {
		store.Close()
	}
	w.guard.Close()
}
