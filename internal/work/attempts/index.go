package attempts

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"xfile/internal/base/fault"
	"xfile/internal/checkout/repo"
)

// savedIndex is a worktree's index as it was at some time.
type savedIndex struct {
	path    string
	content []byte
	// Git rereads the files that are as new as the index. With a later time on a copy, it would miss edits to them.
	modified time.Time
}

func saveIndex(r *Repo) (savedIndex, error) {
	checkout, isCheckout := repo.At(r.Worktree)
	if !isCheckout {
		return savedIndex{}, errMoved(r)
	}
	path := filepath.Join(checkout.GitDir, "index")
	info, statErr := os.Stat(path)
	content, readErr := os.ReadFile(path)
	if err := errors.Join(statErr, readErr); err != nil {
		return savedIndex{}, fault.New(fault.Unreadable, "git's index of %s cannot be read: %v", r.Worktree, err).
			Suggest("Run git status there.")
	}
	return savedIndex{path, content, info.ModTime()}, nil
}

// copyTo fails if the file exists.
func (s savedIndex) copyTo(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(s.content)
	err = errors.Join(err, file.Close(), os.Chtimes(path, s.modified, s.modified))
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}

// restore goes through index.lock, as git does, so that it cannot overwrite what a running git writes.
func (s savedIndex) restore() error {
	lock := s.path + ".lock"
	if err := s.copyTo(lock); err != nil {
		return err
	}
	return os.Rename(lock, s.path)
}

// onScratchIndex returns a manager whose git commands use a copy of a worktree's index, and a function that removes the copy.
func (m *Manager) onScratchIndex(a *Attempt, r *Repo) (scratch *Manager, remove func(), err error) {
	index, err := saveIndex(r)
	if err != nil {
		return nil, nil, err
	}
	folder, err := os.MkdirTemp(a.home, "index-")
	if err != nil {
		return nil, nil, err
	}
	remove = func() { _ = os.RemoveAll(folder) }
	path := filepath.Join(folder, "index")
	if err := index.copyTo(path); err != nil {
		remove()
		return nil, nil, err
	}
	return m.withGitEnv("GIT_INDEX_FILE=" + path), remove, nil
}
