// Package disk reads a checkout from the file system. Every read of a user's file goes
// through it, and so through one check that the file is inside the checkout.
package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/checkout/repo"
)

// The reasons, besides the system's, why a path cannot be read.
var (
	ErrOutside    = errors.New("it leads outside the checkout")
	ErrPrivate    = errors.New("it may hold secrets")
	ErrNotRegular = errors.New("it is not a regular file")
)

// Tree is a checkout as a graph.Source.
type Tree struct {
	checkout repo.Checkout
	ignores  ignores
	read     sync.Map // the set of paths given to ReadFile
	stamper  stamper
	// transientErrors counts the failures that say nothing about a file, such as running out of
	// descriptors. Each changes every stamp, so that nobody remembers the file as unreadable.
	transientErrors atomic.Uint64
}

// NewTree reads nothing yet.
func NewTree(checkout repo.Checkout) *Tree { return NewTreeWithClock(checkout, time.Now) }

// NewTreeWithClock is NewTree with the clock that decides whether a file is old enough for its times to be trusted.
func NewTreeWithClock(checkout repo.Checkout, now func() time.Time) *Tree {
	t := &Tree{checkout: checkout, stamper: stamper{now: now, stat: stat}}
	t.ignores.tree = t
	return t
}

// Abs returns the absolute form of a path in the tree.
func (t *Tree) Abs(file string) string {
	return filepath.Join(t.checkout.Root, filepath.FromSlash(file))
}

// Inside returns an absolute path relative to a folder, with slashes, if it is in or at it.
func Inside(folder, absolute string) (string, bool) {
	relative, err := filepath.Rel(folder, absolute)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// IsPrivate reports git's own files, and environment files.
func IsPrivate(file string) bool {
	for part := range strings.SplitSeq(strings.ToLower(file), "/") {
		if part == ".git" || strings.HasPrefix(part, ".env") {
			return true
		}
	}
	return false
}

// resolve follows symlinks, and returns where a path really is.
func (t *Tree) resolve(file string) (string, error) {
	absolute, err := filepath.EvalSymlinks(t.Abs(file))
	if err != nil {
		return "", err
	}
	target, inside := Inside(t.checkout.Root, absolute)
	switch {
	case !inside:
		return "", ErrOutside
	case IsPrivate(target):
		return "", ErrPrivate
	}
	return target, nil
}

// Open opens a regular file. It does not block on a FIFO or a device.
func (t *Tree) Open(file string) (*os.File, fs.FileInfo, error) {
	opened, _, err := t.open(file, 0)
	return regular(opened, err)
}

// open also returns where the path really is.
func (t *Tree) open(file string, flags int) (opened *os.File, target string, err error) {
	if fs.ValidPath(file) && !IsPrivate(file) {
		if opened := openWithoutLinks(t.Abs(file), flags); opened != nil {
			return opened, file, nil
		}
	}
	target, err = t.resolve(file)
	if err == nil {
		opened, err = os.OpenFile(t.Abs(target), os.O_RDONLY|openFlags|flags, 0)
	}
	return opened, target, t.noteIfTransient(err)
}

var transientCauses = []syscall.Errno{syscall.EMFILE, syscall.ENFILE, syscall.ENOMEM, syscall.EIO}

// noteIfTransient returns its argument.
func (t *Tree) noteIfTransient(err error) error {
	cause, _ := errors.AsType[syscall.Errno](err)
	if slices.Contains(transientCauses, cause) {
		t.transientErrors.Add(1)
	}
	return err
}

func openRegular(absolute string) (*os.File, fs.FileInfo, error) {
	return regular(os.OpenFile(absolute, os.O_RDONLY|openFlags, 0))
}

func regular(opened *os.File, err error) (*os.File, fs.FileInfo, error) {
	if err != nil {
		return nil, nil, err
	}
	info, err := opened.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = ErrNotRegular
	}
	if err != nil {
		_ = opened.Close()
		return nil, nil, err
	}
	return opened, info, nil
}

// ReadFile implements graph.Source.
func (t *Tree) ReadFile(file string) ([]byte, error) {
	if !t.HasRead(file) {
		t.read.Store(strings.Clone(file), true)
	}
	return t.Peek(file)
}

// Peek is ReadFile for a file that no graph depends on, so HasRead stays false and a write to it wakes no watcher.
func (t *Tree) Peek(file string) ([]byte, error) {
	content, err := readAll(t.Open(file))
	return content, t.noteIfTransient(err)
}

func readAll(opened *os.File, info fs.FileInfo, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	if info.Size() > analysis.MaxFileSize {
		return nil, analysis.ErrTooLarge
	}
	content := make([]byte, info.Size())
	count, err := io.ReadFull(opened, content)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // it is being rewritten, and its stamp will say so
	}
	return content[:count], err
}

// HasRead reports whether anything may depend on a file's content.
func (t *Tree) HasRead(file string) bool {
	_, ok := t.read.Load(file)
	return ok
}

// ReadDir implements graph.Source. It leaves out what is ignored.
func (t *Tree) ReadDir(folder string) ([]graph.Entry, error) {
	entries, _, err := t.list(folder)
	return entries, err
}

// Unlisted implements graph.Ignorer.
func (t *Tree) Unlisted(folder string) []string {
	_, unlisted, _ := t.list(folder)
	return unlisted
}

func (t *Tree) list(folder string) (entries []graph.Entry, unlisted []string, err error) {
	opened, folder, err := t.open(folder, folderFlags)
	if err != nil {
		return nil, nil, err
	}
	found, err := opened.ReadDir(-1)
	_ = opened.Close()
	if err != nil {
		return nil, nil, t.noteIfTransient(err)
	}
	slices.SortFunc(found, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	rules := t.ignores.listed(folder, found)
	for _, item := range found {
		entry := graph.Entry{Name: item.Name(), IsDir: item.IsDir(), IsLink: item.Type()&fs.ModeSymlink != 0}
		child := path.Join(folder, entry.Name)
		isListed := !t.ignores.hides(rules, child, entry.IsDir)
		if isListed && entry.IsLink {
			isListed, entry.IsDir = t.followLink(child)
		} else if isListed {
			isListed = entry.IsDir || item.Type().IsRegular()
		}
		if isListed {
			entries = append(entries, entry)
		} else {
			unlisted = append(unlisted, entry.Name)
		}
	}
	return entries, unlisted, nil
}

// followLink lists a symlink only if its target would be listed too.
func (t *Tree) followLink(link string) (isListed, isFolder bool) {
	target, err := t.resolve(link)
	if err != nil {
		return false, false
	}
	info, err := os.Stat(t.Abs(target))
	if err != nil {
		return false, false
	}
	isReadable := info.IsDir() || info.Mode().IsRegular()
	return isReadable && !t.IsIgnored(target, info.IsDir()), info.IsDir()
}

// Stamp implements graph.Source.
func (t *Tree) Stamp(file string) uint64 {
	stamp, found := t.stamper.stamp(t.Abs(file))
	if stamp == untrustedStamp || !found.exists {
		return stamp
	}
	events := t.transientErrors.Load()
	if found.isFolder {
		events += t.ignores.generation.Load() // other rules give another listing
	}
	return stamp + 2*events // it stays odd
}
