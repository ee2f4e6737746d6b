// Package watch says when something in a set of folders may have changed. It is only a
// hint to refresh in the background: answers check the disk for themselves.
package watch

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const pollInterval = 2 * time.Second

// Watcher uses the system's notifications, and polls where they cost too much or have run out.
type Watcher struct {
	changed func()
	matters func(path string) bool

	mu     sync.Mutex
	system *fsnotify.Watcher // nil while polling, and once closed
	// watched tells each folder from a later one of its name.
	watched map[string]fs.FileInfo
	poll    *time.Timer
	closed  bool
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
	needed := w.dropOutdatedWatches(folders)

	// Only a parent's watch is sure to report that a folder was deleted. The root has none, so
	// once it is empty it can go without another event.
	mayBeDeleted := len(folders) == 1 && isEmpty(folders[0])
	anyAdded := false
	for _, folder := range needed {
		err := w.system.Add(folder)
		switch {
		case err == nil:
			anyAdded = true
		case errors.Is(err, fs.ErrNotExist):
			mayBeDeleted = true
		case errors.Is(err, fs.ErrPermission):
			// What cannot be read needs no watch.
		default: // the system has no watches left
			w.stopWatching()
			w.pollSoon()
			return
		}
	}
	if anyAdded {
		w.changed()
	} else if mayBeDeleted { // nothing would tell of a deleted root's return
		w.pollSoon()
	}
}

// dropOutdatedWatches keeps the watches of the wanted folders, and returns those folders that lack one.
func (w *Watcher) dropOutdatedWatches(wanted []string) (unwatched []string) {
	before := w.watched
	w.watched = make(map[string]fs.FileInfo, len(wanted))
	for _, folder := range wanted {
		w.watched[folder], _ = os.Stat(folder)
	}
	kept := map[string]bool{}
	for _, folder := range w.system.WatchList() {
		// The name is not enough: a deleted folder keeps its watch for as long as it is some process's working directory.
		if os.SameFile(before[folder], w.watched[folder]) {
			kept[folder] = true
		} else {
			_ = w.system.Remove(folder)
		}
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(folder string) bool { return kept[folder] })
}

func isEmpty(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return len(entries) == 0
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
		w.changed()
		if w.system == nil {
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
