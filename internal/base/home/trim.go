package home

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	maxCacheSize = 2 << 30
	maxCacheAge  = 30 * 24 * time.Hour
	// trimPause spares a burst of commands the cost of measuring the cache.
	trimPause = time.Minute
)

// cacheFolders are all that xfile makes in the cache. Anything else there is not ours to remove.
var cacheFolders = []string{"facts", "exports", "crashes", "hooks", "tasks"}

// cacheItem is kept or removed as a whole. It is the entries of a folder whose names agree up to
// the first dot, such as a database with its -wal and .lock files.
type cacheItem struct {
	paths []string
	size  int64
	used  time.Time
}

// TrimCache removes what has been unused for longest, until the cache is within its limits.
// Another process that is using some of it only has to make it again.
func (f Folders) TrimCache() {
	if f.Cache == "" {
		return
	}
	marker := filepath.Join(f.Cache, ".xfile-trimmed")
	info, err := os.Stat(marker)
	wasJustTrimmed := err == nil && time.Since(info.ModTime()).Abs() < trimPause
	if wasJustTrimmed {
		return
	}
	_ = os.WriteFile(marker, []byte("\n"), 0o600) // on a full disk, trimming is needed all the more
	var kept int64
	for _, item := range f.listCache() {
		if kept+item.size <= maxCacheSize && time.Since(item.used) <= maxCacheAge {
			kept += item.size
			continue
		}
		for _, path := range item.paths {
			_ = os.RemoveAll(path)
		}
	}
}

// listCache returns the items, the most recently used first.
func (f Folders) listCache() (items []*cacheItem) {
	for _, folder := range cacheFolders {
		entries, _ := os.ReadDir(filepath.Join(f.Cache, folder))
		byStem := map[string]*cacheItem{}
		for _, entry := range entries {
			stem, _, _ := strings.Cut(entry.Name(), ".")
			if byStem[stem] == nil {
				byStem[stem] = &cacheItem{}
				items = append(items, byStem[stem])
			}
			byStem[stem].add(filepath.Join(f.Cache, folder, entry.Name()))
		}
	}
	slices.SortFunc(items, func(a, b *cacheItem) int { return b.used.Compare(a.used) })
	return items
}

func (c *cacheItem) add(path string) {
	c.paths = append(c.paths, path)
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err != nil {
			return nil //nolint:nilerr // another process has removed it
		}
		c.size += info.Size()
		if info.ModTime().After(c.used) {
			c.used = info.ModTime()
		}
		return nil
	})
}
