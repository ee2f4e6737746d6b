// Package atomicfile replaces a file in one step, so that a reader finds the old content or the new, never a part.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
)

// Write has write fill a draft, and then renames that to path. The draft has a name that starts with
// a dot. It is readable by the user alone, as are any folders that have to be made for it.
func Write(path string, write func(draft *os.File) error) error {
	return replace(path, write, os.Rename)
}

// WriteDurably is Write for content that must also survive a power cut.
func WriteDurably(path string, write func(draft *os.File) error) error {
	return replace(path, write, MoveDurably)
}

func replace(path string, write func(draft *os.File) error, move func(from, to string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".xfile-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	if err := errors.Join(write(draft), draft.Close()); err != nil {
		return err
	}
	return move(draft.Name(), path)
}

// MoveDurably renames a file so that a power cut leaves it whole.
func MoveDurably(from, to string) error {
	file, err := os.OpenFile(from, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(to)); err == nil {
		_ = errors.Join(folder.Sync(), folder.Close()) // not every system syncs folders
	}
	return nil
}
