package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// following does what the indexer does: it follows the folders again after each change.
func following(t *testing.T, folders ...string) (w *Watcher, await func(file string)) {
	changes, written := make(chan struct{}, 1000), make(chan string, 1000)
	w = New(func() { changes <- struct{}{} }, func(path string) bool {
		written <- path
		return false
	})
	t.Cleanup(w.Close)
	w.Follow(folders)
	<-changes
	return w, func(file string) {
		t.Helper()
		for deadline := time.After(time.Minute); ; {
			select {
			case <-changes:
				w.Follow(folders)
				must(t, os.WriteFile(file, []byte("x"), 0o600))
			case path := <-written:
				if path == file {
					return
				}
			case <-deadline:
				t.Fatalf("no write to %s was seen", file)
			}
		}
	}
}

// The system is silent about the end of a folder that a shell or an editor is in.
func TestAFolderThatIsReplacedWhileAProcessIsInItIsWatchedAgain(t *testing.T) {
	root := t.TempDir()
	inner := filepath.Join(root, "inner")
	must(t, os.Mkdir(inner, 0o700))
	t.Chdir(inner)
	_, await := following(t, root, inner)
	must(t, os.Remove(inner))
	must(t, os.Mkdir(inner, 0o700))
	await(filepath.Join(inner, "a.py"))
}

func TestARootThatIsReplacedWhileAProcessIsInItIsWatchedAgain(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	w, await := following(t, root)
	w.Follow([]string{root})
	must(t, os.Remove(root))
	must(t, os.Mkdir(root, 0o700))
	await(filepath.Join(root, "a.py"))
}
