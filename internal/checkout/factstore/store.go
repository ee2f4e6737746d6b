// Package factstore keeps the facts of files between runs, as blobs by key. It is only
// a cache: on any failure it forgets, and the file is parsed again.
package factstore

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"xfile/internal/base/home"
)

// Store is a graph.Store that can be closed.
type Store interface {
	Get(key string) []byte
	Put(key string, blob []byte)
	// Flush writes what is pending.
	Flush()
	// Close flushes. Afterwards, Get finds nothing and Put does nothing.
	Close()
}

// Open returns a store in the given format: sqlite, json or memory. Its files are in
// folder, and named after the project and the build. It touches nothing until used.
func Open(format, folder, project, build string) Store {
	stem := filepath.Join(folder, project+"-"+build)
	switch {
	case folder == "" || format == "memory":
		return &memory{blobs: map[string][]byte{}}
	case format == "json":
		return &jsonFolder{path: stem + ".json.d", prepare: sync.OnceFunc(func() { prepare(stem, project) })}
	}
	return &sqlite{path: stem + ".db", prepare: func() { prepare(stem, project) }, pending: map[string][]byte{}}
}

// How long caches stay after their last use.
const (
	keepOtherBuilds   = 24 * time.Hour
	keepOtherProjects = 30 * 24 * time.Hour
)

// prepare makes the folder, marks our files as used, and removes those that nobody uses.
func prepare(stem, project string) {
	folder := filepath.Dir(stem)
	now := time.Now()
	_ = os.MkdirAll(folder, 0o700)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		keep := keepOtherProjects
		if strings.HasPrefix(entry.Name(), project) {
			keep = keepOtherBuilds
		}
		if strings.HasPrefix(path, stem) {
			_ = os.Chtimes(path, now, now)
		} else if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > keep {
			_ = os.RemoveAll(path)
		}
	}
}

const maxInMemory = 512 << 20

type memory struct {
	mu    sync.Mutex
	blobs map[string][]byte // nil once closed
	size  int
}

func (m *memory) Get(key string) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.blobs[key]
}

func (m *memory) Put(key string, blob []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.size += len(blob)
	if m.size > maxInMemory {
		clear(m.blobs)
		m.size = len(blob)
	}
	if m.blobs != nil {
		m.blobs[key] = blob
	}
}

func (m *memory) Flush() {}

func (m *memory) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.blobs = nil
}

// jsonFolder has a file for each key, for file systems on which SQLite cannot lock.
type jsonFolder struct {
	path    string
	prepare func()

	mu     sync.RWMutex // held for reading during each use
	closed bool
}

type jsonRecord struct {
	Key   string `json:"key"`
	Facts []byte `json:"facts"`
}

func (j *jsonFolder) Get(key string) []byte {
	j.mu.RLock()
	defer j.mu.RUnlock()
	if j.closed {
		return nil
	}
	j.prepare()
	var record jsonRecord
	isWhole := home.ReadJSON(filepath.Join(j.path, key+".json"), &record)
	if !isWhole || record.Key != key {
		return nil
	}
	return record.Facts
}

func (j *jsonFolder) Put(key string, blob []byte) {
	j.mu.RLock()
	defer j.mu.RUnlock()
	if !j.closed {
		_ = home.WriteJSON(filepath.Join(j.path, key+".json"), jsonRecord{key, blob}) // a failure is a miss later
	}
}

func (j *jsonFolder) Flush() {}

func (j *jsonFolder) Close() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closed = true
}
