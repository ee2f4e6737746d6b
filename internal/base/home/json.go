package home

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// ReadJSON reads one of xfile's own files, and reports whether it was there and whole.
func ReadJSON(path string, into any) bool {
	content, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(content, into) == nil
}

// WriteJSON replaces a file in the cache, so that another process never reads a part of it.
// The file has a name that starts with a dot until it is whole.
func WriteJSON(path string, value any) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".writing-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := errors.Join(json.NewEncoder(file).Encode(value), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
