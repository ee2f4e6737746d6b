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
}

// Workspace is all that one process has open.
type Workspace struct {
	Options
	guard *crashguard.Guard

	mu        sync.Mutex // guards the maps, and each checkout's holders and idle timer
	checkouts map[string]*Checkout
	stores    map[[2]string]factstore.Store // by project and format
}

// New returns a workspace with nothing open. A process has one at a time.
func New(options Options) *Workspace {
	w := &Workspace{Options: options, checkouts: map[string]*Checkout{}, stores: map[[2]string]factstore.Store{}}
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
	if c.holders++; c.idle != nil {
		c.idle.Stop()
	}
	return c
}

func (w *Workspace) release(c *Checkout) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if c.holders--; c.holders == 0 {
		c.idle = time.AfterFunc(idleTime, func() { w.dropIfIdle(c) })
	}
}

func (w *Workspace) dropIfIdle(c *Checkout) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if c.holders == 0 {
		if c.close(); w.checkouts[c.Root] == c {
			delete(w.checkouts, c.Root)
		}
	}
}

// store is shared by a project's worktrees, so that a new one parses only what differs.
func (w *Workspace) store(project, format string) factstore.Store {
	w.mu.Lock()
	defer w.mu.Unlock()
	key := [2]string{project, format}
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
