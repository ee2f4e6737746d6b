package tasks

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"xfile/tasks/internal/database"
)

const (
	// pollInterval is for systems that have run out of watches.
	pollInterval = 400 * time.Millisecond
	// fileInterval is how often the databases' files are looked at. Whoever replaces one by hand raises no signal.
	fileInterval = time.Second
)

// signal tells all processes of a write. Watching the databases would not do: their files
// change before a commit can be seen.
type signal struct {
	folder string

	mu        sync.Mutex // guards the rest
	listeners map[*func()]bool
	// watching goes on while there are listeners.
	watching context.Context
	stop     context.CancelFunc
	// servers have a function to end the listening to each, if that has begun.
	servers map[*database.Server]context.CancelFunc
}

// Watch calls changed, which must not block, whenever any project may have changed, until
// stop is called. Project.Stamp tells which one did. That includes a team's projects, once any
// on their server has been looked up.
func (r *Registry) Watch(changed func()) (stop func()) {
	s := &r.signal
	stamps := r.fileStamps()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.listeners) == 0 {
		s.listeners = map[*func()]bool{}
		s.watching, s.stop = context.WithCancel(context.Background())
		for server := range s.servers {
			s.listenTo(server)
		}
		if r.folder != "" {
			go s.forward(s.watcher(), s.watching.Done())
			go r.pollFiles(stamps, s.watching.Done())
		}
	}
	s.listeners[&changed] = true
	return sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.listeners, &changed)
		if len(s.listeners) == 0 {
			s.stop()
		}
	})
}

// fileStamps returns the size and time of each database in use that exists, by its path.
func (r *Registry) fileStamps() map[string][2]int64 {
	r.mu.Lock()
	paths := []string{r.masterPath()}
	for id := range r.databases {
		paths = append(paths, r.databasePath(id))
	}
	r.mu.Unlock()
	stamps := map[string][2]int64{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamps[path] = [2]int64{info.Size(), info.ModTime().UnixNano()}
		}
	}
	return stamps
}

func (r *Registry) pollFiles(seen map[string][2]int64, stop <-chan struct{}) {
	ticks := time.Tick(fileInterval)
	for {
		select {
		case <-stop:
			return
		case <-ticks:
		}
		current := r.fileStamps()
		if !maps.Equal(current, seen) {
			r.signal.tell()
		}
		seen = current
	}
}

// follow has the listeners hear of a server's changes too.
func (s *signal) follow(server *database.Server) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.servers == nil {
		s.servers = map[*database.Server]context.CancelFunc{}
	}
	s.servers[server] = func() {}
	if len(s.listeners) > 0 {
		s.listenTo(server)
	}
}

// listenTo is called with mu held.
func (s *signal) listenTo(server *database.Server) {
	ctx, cancel := context.WithCancel(s.watching)
	s.servers[server] = cancel
	go server.Listen(ctx)
}

func (s *signal) forgetServers() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, stop := range s.servers {
		stop()
	}
	clear(s.servers)
}

// watcher returns nil if the folder cannot be watched.
func (s *signal) watcher() *fsnotify.Watcher {
	w, err := fsnotify.NewWatcher()
	if err != nil {
		return nil
	}
	if os.MkdirAll(s.folder, 0o700) != nil || w.Add(s.folder) != nil {
		_ = w.Close()
		return nil
	}
	return w
}

func (s *signal) forward(w *fsnotify.Watcher, stop <-chan struct{}) {
	var events <-chan fsnotify.Event
	var problems <-chan error
	var ticks <-chan time.Time
	if w != nil {
		defer func() { _ = w.Close() }()
		events = w.Events
		problems = w.Errors
	} else {
		ticks = time.Tick(pollInterval)
	}
	for {
		select {
		case <-stop:
			return
		case <-events:
		case <-problems:
		case <-ticks:
		}
		s.tell()
	}
}

func (s *signal) tell() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for changed := range s.listeners {
		(*changed)()
	}
}

// raise does nothing where nobody has ever watched, since the folder is then missing.
func (s *signal) raise() {
	if file, err := os.OpenFile(filepath.Join(s.folder, "changed"), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(".")
		_ = file.Close()
	}
}
