package graph

import (
	"io"
	"io/fs"

	"xfile/analysis"
)

// Source is the tree of files behind a snapshot. Paths are relative to its root,
// with slashes, and the root is ".". It must be safe for concurrent use.
type Source interface {
	// ReadFile returns a file's bytes. For a file over analysis.MaxFileSize it may
	// return analysis.ErrTooLarge instead.
	ReadFile(path string) ([]byte, error)
	// ReadDir lists the files and folders that count as part of the project.
	ReadDir(path string) ([]Entry, error)
	// Stamp returns a number that changes whenever what is at the path may have
	// changed. It returns 0 if it cannot promise that, and the path is then read again.
	Stamp(path string) uint64
}

// Ignorer is a Source that leaves files out. A name that one of them could supply is not reported as missing.
type Ignorer interface {
	// IsIgnored reports whether a path would be left out, whether or not it exists.
	IsIgnored(path string, isFolder bool) bool
	// Unlisted returns the names in a folder that ReadDir leaves out.
	Unlisted(folder string) []string
}

// Entry is one item of a folder.
type Entry struct {
	Name  string
	IsDir bool
	// IsLink marks another name for something else in the tree. Imports may pass
	// through it, but the index does not list it.
	IsLink bool
}

// Store keeps the facts of files between runs. It must be safe for concurrent use,
// and may lose or damage anything.
type Store interface {
	// Get returns what was put under a key, or nil.
	Get(key string) []byte
	Put(key string, blob []byte)
}

// Options configure a graph. The zero value works.
type Options struct {
	Store Store
	// SourceRoots are import roots to search besides those that are found.
	SourceRoots []string
	// Guard, if set, runs each analysis, or refuses it with the reason as its error.
	Guard func(key string, analyze func()) error
}

// FromFS returns a Source that reads all of a file system and ignores nothing.
func FromFS(files fs.FS) Source { return fsSource{files} }

type fsSource struct{ files fs.FS }

func (s fsSource) Stamp(string) uint64 { return 0 }

func (s fsSource) ReadFile(path string) ([]byte, error) {
	file, err := s.files.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, analysis.MaxFileSize+1))
}

func (s fsSource) ReadDir(path string) ([]Entry, error) {
	found, err := fs.ReadDir(s.files, path)
	var entries []Entry
	for _, entry := range found {
		if entry.IsDir() || entry.Type().IsRegular() {
			entries = append(entries, Entry{Name: entry.Name(), IsDir: entry.IsDir()})
		}
	}
	return entries, err
}
