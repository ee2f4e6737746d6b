package factstore_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"xfile/internal/checkout/factstore"
)

func TestStores(t *testing.T) {
	for format, persists := range map[string]bool{"sqlite": true, "json": true, "memory": false} {
		t.Run(format, func(t *testing.T) {
			folder := filepath.Join(t.TempDir(), "odd name?#%")
			roundTrip := func(build string) (found string) {
				store := factstore.Open(format, folder, "project", build)
				defer store.Close()
				found = string(store.Get("key"))
				if store.Put("key", []byte("\x00facts")); string(store.Get("key")) != "\x00facts" {
					t.Error("it does not give back what was just put")
				}
				return found
			}
			if first, second := roundTrip("one"), roundTrip("one"); first != "" || (second == "\x00facts") != persists {
				t.Errorf("found %q and then %q", first, second)
			}
			if other := roundTrip("two"); other != "" {
				t.Errorf("another build found %q", other)
			}

			_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					err = os.WriteFile(path, []byte(strings.Repeat("damage", 2000)), 0o600)
				}
				return err
			})
			if damaged, rebuilt := roundTrip("one"), roundTrip("one"); damaged != "" || (rebuilt == "\x00facts") != persists {
				t.Errorf("after damage, found %q and then %q", damaged, rebuilt)
			}
		})
	}
}

func TestAStoreWithNoPlaceToWriteJustMisses(t *testing.T) {
	for _, format := range []string{"sqlite", "json"} {
		store := factstore.Open(format, filepath.Join(os.DevNull, "below a file"), "project", "build")
		store.Put("key", []byte("facts"))
		if store.Flush(); store.Get("key") != nil {
			t.Errorf("%s found something", format)
		}
		store.Close()
	}
}

func TestUnusedCachesAreRemoved(t *testing.T) {
	folder := t.TempDir()
	kept := map[string]bool{"project-old.db": false, "other-old.db": true}
	for name := range kept {
		path, then := filepath.Join(folder, name), time.Now().Add(-48*time.Hour)
		if err := os.WriteFile(path, nil, 0o600); err != nil || os.Chtimes(path, then, then) != nil {
			t.Fatal(err)
		}
	}
	store := factstore.Open("sqlite", folder, "project", "new")
	store.Get("key")
	store.Close()
	for name, want := range kept {
		if _, err := os.Stat(filepath.Join(folder, name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestADatabaseThatOutgrowsItsLimitInUseStartsAfresh(t *testing.T) {
	folder := t.TempDir()
	store := factstore.Open("sqlite", folder, "project", "build")
	defer store.Close()
	store.Put("old", []byte("facts"))
	store.Flush()
	path := filepath.Join(folder, "project-build.db")
	if err := os.Truncate(path, 1<<30+1); err != nil { // it is sparse, and takes no room
		t.Fatal(err)
	}
	store.Put("new", []byte("facts"))
	store.Flush()
	if info, err := os.Stat(path); err != nil || info.Size() > 1<<20 || store.Get("old") != nil {
		t.Errorf("it was kept: %v", err)
	}
}
