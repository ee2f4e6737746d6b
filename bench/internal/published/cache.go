package published

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"xfile/bench/internal/folders"
)

// Cache keeps what has been fetched.
type Cache struct {
	Folder string
	// Log hears of each fetch.
	Log io.Writer
}

// DefaultFolder is inside the user's cache folder or, if there is none, the working directory.
func DefaultFolder() string {
	cache, _ := os.UserCacheDir()
	return filepath.Join(cache, "xfile-bench")
}

// Entry returns a folder of the cache, which is only ever there whole.
func (c Cache) Entry(name string, fill func(scratch, out string) error) (string, error) {
	folder := filepath.Join(c.Folder, name)
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	_, _ = fmt.Fprintf(c.Log, "fetching %s\n", folder)
	scratch := fmt.Sprintf("%s.part-%d", folder, os.Getpid())
	defer func() { _ = os.RemoveAll(scratch) }()
	out := filepath.Join(scratch, "out")
	err := os.MkdirAll(out, 0o755)
	if err == nil {
		err = fill(scratch, out)
	}
	if err == nil {
		err = os.Rename(out, folder)
	}
	return folder, err
}

// CopyTree copies regular files, but not those whose name, or whose path after a slash, fits a pattern.
func CopyTree(from, to string, except ...string) error {
	return folders.Copy(from, to, func(file string, entry fs.DirEntry) bool {
		return slices.ContainsFunc(except, func(pattern string) bool {
			byName, _ := path.Match(pattern, entry.Name()) // the patterns are ours
			return byName || pattern == "/"+file
		})
	})
}
