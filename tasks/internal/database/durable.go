package database

import (
	"errors"
	"os"
	"path/filepath"
)

// WriteDurably makes or replaces a file, so that a failure or a power cut leaves the old one or the new one whole.
func WriteDurably(path string, write func(draft *os.File) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.new")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	if err := errors.Join(write(draft), draft.Close()); err != nil {
		return err
	}
	return MoveDurably(draft.Name(), path)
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
