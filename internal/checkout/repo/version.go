package repo

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
)

// Version is a set of files as git has them, with those of its submodules in their folders.
type Version struct {
	Files map[string]File
	// Unread lists the submodules whose files are not known.
	Unread []Unread
}

// Unread is a file or folder that git could not supply.
type Unread struct {
	Path string
	// Reason says why, and what to do if anything can be done.
	Reason string
}

// Covers reports whether a path is in a submodule whose files are not known.
func (v Version) Covers(file string) bool {
	return slices.ContainsFunc(v.Unread, func(u Unread) bool { return file == u.Path || strings.HasPrefix(file, u.Path+"/") })
}

// PassesLink reports whether a path, or a folder above it, is a symlink.
func (v Version) PassesLink(file string) bool {
	for ; file != "."; file = path.Dir(file) {
		if v.Files[file].IsLink {
			return true
		}
	}
	return false
}

// Missing returns the files that a partial clone has not downloaded.
func (v Version) Missing() []string {
	var missing []string
	for name, file := range v.Files {
		if file.IsMissing() {
			missing = append(missing, name)
		}
	}
	return missing
}

// File is a regular file or a symlink of a Version.
type File struct {
	// Blob is the id of its content. That of a link is its target.
	Blob   string
	IsLink bool
	blobs  *blobReader
}

// Read returns the content, ErrTooLarge if that is over a limit in bytes, or ErrMissingBlob.
func (f File) Read(limit int) ([]byte, error) { return f.blobs.read(f.Blob, limit) }

// IsMissing reports a file that a partial clone has not downloaded.
func (f File) IsMissing() bool { return f.blobs.lacks(f.Blob) }

// Store reads the versions of a checkout. It keeps the latest listings, since an editor asks for
// the same ones at each keystroke. It is safe for concurrent use.
type Store struct {
	root Checkout

	mu sync.Mutex // guards repositories, and their listings
	// repositories holds the checkout's own and those of its submodules.
	repositories map[Checkout]*repository
}

// NewStore reads nothing yet.
func NewStore(root Checkout) *Store {
	return &Store{root: root, repositories: map[Checkout]*repository{}}
}

func (s *Store) repository(location Checkout) *repository {
	if s.repositories[location] == nil {
		s.repositories[location] = &repository{Checkout: location, blobs: &blobReader{location: location}}
	}
	s.repositories[location].blobs.refresh()
	return s.repositories[location]
}

// Commit returns the files of a commit, given by its id. The commit "" has none.
func (s *Store) Commit(id string) (Version, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id == "" {
		return Version{}, nil
	}
	root := s.repository(s.root)
	entries, err := root.commitEntries(id)
	if err != nil {
		return Version{}, err
	}
	return s.versionOf(root, entries), nil
}

// Staged returns the files that a commit would have if it were made now. indexFile is
// the value of GIT_INDEX_FILE, or "" for the checkout's own index.
func (s *Store) Staged(indexFile string) (Version, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	root := s.repository(s.root)
	entries, err := root.stagedEntries(indexFile)
	if err != nil {
		return Version{}, err
	}
	return s.versionOf(root, entries), nil
}

func (s *Store) versionOf(root *repository, entries []entry) Version {
	v := Version{Files: make(map[string]File, len(entries))}
	s.addTree(&v, root, "", entries)
	return v
}

// addTree adds the entries of a repository that is checked out in a folder.
func (s *Store) addTree(v *Version, r *repository, folder string, entries []entry) {
	for _, e := range entries {
		file := path.Join(folder, e.path)
		if e.mode != submoduleMode {
			v.Files[file] = r.fileOf(e)
			continue
		}
		location, found := s.checkedOutAt(file)
		if !found {
			location, found = r.keptRepository(entries, e.path)
		}
		if !found {
			v.Unread = append(v.Unread, notInitialised(file))
			continue
		}
		submodule := s.repository(location)
		inner, err := submodule.commitEntries(e.id)
		if err != nil {
			reason := fmt.Sprintf("this submodule lacks its commit %.12s; run `git fetch` in it", e.id)
			v.Unread = append(v.Unread, Unread{file, reason})
			continue
		}
		s.addTree(v, submodule, file, inner)
	}
}

// LeftOut returns what is part of the checkout although the disk may lack it: the files that
// a sparse checkout skips and, as Unread, the submodules that are not initialised.
func (s *Store) LeftOut() (Version, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := Version{Files: map[string]File{}}
	if s.root.GitDir == "" {
		return v, nil
	}
	err := s.addLeftOut(&v, s.repository(s.root), "")
	return v, err
}

func (s *Store) addLeftOut(v *Version, r *repository, folder string) error {
	entries, err := r.leftOutEntries()
	if err != nil {
		return err
	}
	for _, e := range entries {
		file := path.Join(folder, e.path)
		if e.mode != submoduleMode {
			v.Files[file] = r.fileOf(e)
			continue
		}
		location, found := s.checkedOutAt(file)
		if !found {
			v.Unread = append(v.Unread, notInitialised(file))
			continue
		}
		if err := s.addLeftOut(v, s.repository(location), file); err != nil {
			v.Unread = append(v.Unread, Unread{file, "git cannot read this submodule: " + err.Error()})
		}
	}
	return nil
}
