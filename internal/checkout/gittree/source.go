// Package gittree shows the graph files that are in git and not on disk: a commit, the index,
// or what a sparse checkout leaves out.
package gittree

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/checkout/repo"
)

// ErrUnreadSubmodule is why a submodule's folder cannot be listed.
var ErrUnreadSubmodule = errors.New("it is a submodule whose files are not here")

// Source is a version of a checkout as a graph.Source. It never changes.
type Source struct {
	version repo.Version
	// folders holds the names in each folder.
	folders map[string][]string
	hides   func(path string, isFolder bool) bool
	rules   sync.Map // folder → the ignore.Rules of its .gitignore
}

// New returns a source that leaves out the entries for which hides is true, with all that is below them.
func New(version repo.Version, hides func(path string, isFolder bool) bool) *Source {
	s := &Source{version: version, folders: map[string][]string{".": nil}, hides: hides}
	for file := range version.Files {
		s.add(file)
	}
	for _, submodule := range version.Unread {
		s.addFolder(submodule.Path)
	}
	for _, names := range s.folders {
		slices.Sort(names)
	}
	return s
}

func (s *Source) add(entry string) {
	folder := path.Dir(entry)
	s.addFolder(folder)
	s.folders[folder] = append(s.folders[folder], path.Base(entry))
}

func (s *Source) addFolder(folder string) {
	if !s.isFolder(folder) {
		s.folders[folder] = nil
		s.add(folder)
	}
}

func (s *Source) isFolder(name string) bool {
	_, found := s.folders[name]
	return found
}

// Stamp implements graph.Source.
func (s *Source) Stamp(string) uint64 { return 1 }

// ReadFile implements graph.Source.
func (s *Source) ReadFile(name string) ([]byte, error) {
	target, _ := s.resolve(name)
	file, found := s.version.Files[target]
	if !found {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	}
	content, err := file.Read(analysis.MaxFileSize)
	switch {
	case errors.Is(err, repo.ErrTooLarge):
		return nil, analysis.ErrTooLarge
	case err != nil:
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return content, nil
}

// ReadDir implements graph.Source.
func (s *Source) ReadDir(name string) ([]graph.Entry, error) {
	folder, _ := s.resolve(name)
	switch {
	case !s.isFolder(folder):
		return nil, &fs.PathError{Op: "list", Path: name, Err: fs.ErrNotExist}
	case s.version.Covers(folder):
		return nil, &fs.PathError{Op: "list", Path: name, Err: ErrUnreadSubmodule}
	}
	var entries []graph.Entry
	for _, child := range s.folders[folder] {
		target, isLink := s.resolve(path.Join(folder, child))
		if target != "" {
			entries = append(entries, graph.Entry{Name: child, IsDir: s.isFolder(target), IsLink: isLink})
		}
	}
	return entries, nil
}

// The limits that Linux puts on symlinks.
const (
	maxLinks      = 40
	maxLinkTarget = 4096
)

// resolve follows symlinks, and returns where a path really is. That is "" if it does not exist,
// is hidden, or leads out of the tree.
func (s *Source) resolve(name string) (target string, passesLink bool) {
	target = "."
	pending := strings.Split(name, "/")
	for links := 0; len(pending) > 0; {
		next := path.Join(target, pending[0])
		pending = pending[1:]
		file, isFile := s.version.Files[next]
		exists := isFile || s.isFolder(next)
		if !exists || next != "." && s.hides(next, !isFile) {
			return "", passesLink
		}
		if !file.IsLink {
			target = next
			continue
		}
		links++
		destination, err := file.Read(maxLinkTarget)
		if err != nil || links > maxLinks || path.IsAbs(string(destination)) {
			return "", true
		}
		passesLink = true
		pending = append(strings.Split(string(destination), "/"), pending...)
	}
	return target, passesLink
}
