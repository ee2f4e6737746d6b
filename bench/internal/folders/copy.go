// Package folders copies the code that a benchmark works on.
package folders

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Copy copies folders and regular files, but not the entries that leaveOut picks, or what is below them.
// Unlike os.CopyFS, it passes over symlinks, which could lead a benchmark's edits back to the original.
func Copy(from, to string, leaveOut func(file string, entry fs.DirEntry) bool) error {
	return fs.WalkDir(os.DirFS(from), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		isLeftOut := leaveOut(file, entry)
		switch {
		case isLeftOut && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, file), 0o755)
		case isLeftOut || !entry.Type().IsRegular():
			return nil
		}
		content, err := os.ReadFile(filepath.Join(from, file))
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, file), content, 0o644)
	})
}
