// Package watch says when something in a set of folders may have changed. It is only a
// hint to refresh in the background: answers check the disk for themselves.
package watch

import (
	"errors"
	"io/fs"
	"runtime"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const pollInterval = 2 * time.Second

// Watcher uses the system's notifications, and polls where they are dear or run out.
type Watcher struct {
	changed func()
	matters func(path string) bool

	mu     sync.Mutex
	system *fsnotify.Watcher // nil while polling, and once closed
	poll   *time.Timer
	closed bool
}

// New returns a watcher of no folders yet. It calls changed, which must not block, when
// an entry comes or goes, and when a file that matters is written.
func New(changed func(), matters func(path string) bool) *Watcher {
	w := &Watcher{changed: changed, matters: matters}
	w.mu.Lock()
	defer w.mu.Unlock()
	// Elsewhere, fsnotify holds a descriptor for every file.
	if runtime.GOOS == "linux" || runtime.GOOS == "windows" {
		w.system, _ = fsnotify.NewWatcher()
	}
	if w.system == nil {
		w.pollSoon()
	} else {
		go w.forward(w.system)
	}
	return w
}

func (w *Watcher) forward(system *fsnotify.Watcher) {
	for {
		select {
		case event, open := <-system.Events:
			if !open {
				return
			}
			if event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) || w.matters(event.Name) {
				w.changed()
			}
		case _, open := <-system.Errors: // an overflow may hide anything
			if !open {
				return
			}
			w.changed()
		}
	}
}

// Follow sets the folders to watch. A new one counts as a change, because it may have
// changed before its watch began.
func (w *Watcher) Follow(folders []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.system == nil {
		return
	}
	unwanted := map[string]bool{}
	for _, folder := range w.system.WatchList() {
		unwanted[folder] = true
	}
	added, missing := false, false
	for _, folder := range folders {
		if unwanted[folder] {
			delete(unwanted, folder)
			continue
		}
		switch err := w.system.Add(folder); {
		case err == nil:
			added = true
		case errors.Is(err, fs.ErrNotExist):
			missing = true
		case !errors.Is(err, fs.ErrPermission):
			w.stopWatching()
			w.pollSoon()
			return
		}
	}
	for folder := range unwanted {
		_ = w.system.Remove(folder)
	}
	if added {
		w.changed()
	} else if missing { // nothing would tell of a deleted root's return
		w.pollSoon()
	}
}

// Count returns how many folders the system watches for us. It is 0 while polling.
func (w *Watcher) Count() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.system == nil {
		return 0
	}
	return len(w.system.WatchList())
}

// pollSoon reports a change after a while, and goes on doing so if the system is not watching.
func (w *Watcher) pollSoon() {
	if w.poll != nil {
		w.poll.Stop()
	}
	w.poll = time.AfterFunc(pollInterval, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.closed {
			return
		}
		if w.changed(); w.system == nil {
			w.pollSoon()
		}
	})
}

func (w *Watcher) stopWatching() {
	if w.system != nil {
		_ = w.system.Close()
		w.system = nil
	}
}

// Close stops the watcher.
func (w *Watcher) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	w.stopWatching()
}
