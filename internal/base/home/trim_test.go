package home

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTheCacheLosesWhatWasUnusedForLongest(t *testing.T) {
	const mb, day = 1 << 20, 24 * time.Hour
	files := []struct {
		name string
		size int64
		age  time.Duration
		kept bool
	}{
		{"facts/project-new.db", 900 * mb, 5 * day, true},
		{"facts/project-new.db-wal", 100 * mb, 0, true},
		{"exports/recent.json", 600 * mb, time.Hour, true},
		{"facts/project-old.db", 500 * mb, 2 * time.Hour, false},
		{"facts/project-old.db.lock", 0, 2 * time.Hour, false},
		{"exports/earlier.json", 600 * mb, day, false},
		{"crashes/small.log", 1, 2 * day, true},
		{"exports/forgotten.dot", 1, 31 * day, false},
		{"someone-elses/file", 3000 * mb, 99 * day, true},
	}
	folders := Folders{Cache: t.TempDir()}
	for _, file := range files {
		path, used := filepath.Join(folders.Cache, file.name), time.Now().Add(-file.age)
		// The files are sparse, and take no room.
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600),
			os.Truncate(path, file.size), os.Chtimes(path, used, used)); err != nil {
			t.Fatal(err)
		}
	}
	folders.TrimCache()
	for _, file := range files {
		if _, err := os.Stat(filepath.Join(folders.Cache, file.name)); (err == nil) != file.kept {
			t.Errorf("%s: kept should be %v", file.name, file.kept)
		}
	}
}
