package disk

import (
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"xfile/graph"
	"xfile/internal/checkout/repo"
	"xfile/internal/fixture"
)

// The two versions have the same size, so that only a time can tell them apart.
const stampedFile, oldText, newText = "lib.py", "def old(): ...\n", "def new(): ...\n"

// clockedTree is a tree of one file, with a clock that only the test moves.
type clockedTree struct {
	*Tree
	now   time.Time
	reads int
}

func newClockedTree(t *testing.T) *clockedTree {
	root := (&fixture.Project{Files: map[string]string{stampedFile: oldText}}).Write(t)
	c := &clockedTree{now: time.Unix(0, stat(root+"/"+stampedFile).changed)}
	c.Tree = NewTreeWithClock(repo.Checkout{Root: root}, func() time.Time { return c.now })
	return c
}

func (c *clockedTree) ReadFile(file string) ([]byte, error) {
	if file == stampedFile {
		c.reads++
	}
	return c.Tree.ReadFile(file)
}

func (c *clockedTree) rewrite(t *testing.T) {
	t.Helper()
	if err := os.WriteFile(c.Abs(stampedFile), []byte(newText), 0o600); err != nil {
		t.Fatal(err)
	}
}

// freezeFileTimes makes all further writes fall into the current tick of the file system's clock.
func (c *clockedTree) freezeFileTimes() {
	tick := c.now.UnixNano()
	c.stamper.stat = func(absolute string) status {
		found := stat(absolute)
		found.modified, found.changed = tick, tick
		return found
	}
}

// followers are the readers that rely on stamps. Each reads the file, and returns a function that reports a change to it.
var followers = map[string]func(*clockedTree) (hasChanged func() bool){
	"a snapshot": func(c *clockedTree) func() bool {
		snapshot := graph.New(c, graph.Options{})
		snapshot.Query().File(stampedFile)
		return func() bool {
			return slices.ContainsFunc(snapshot.Changed(), func(change graph.Change) bool { return change.Path() == stampedFile })
		}
	},
	"a small file": func(c *clockedTree) func() bool {
		return c.follow(c.Abs(stampedFile), func() ([]byte, error) { return c.ReadFile(stampedFile) }).Refresh
	},
}

func forEachFollower(t *testing.T, test func(t *testing.T, tree *clockedTree, follow func() (hasChanged func() bool))) {
	for name, follower := range followers {
		t.Run(name, func(t *testing.T) {
			tree := newClockedTree(t)
			test(t, tree, func() func() bool { return follower(tree) })
		})
	}
}

func TestAFileIsReadAgainOnlyUntilItsTimesHaveSettled(t *testing.T) {
	forEachFollower(t, func(t *testing.T, tree *clockedTree, follow func() func() bool) {
		tree.freezeFileTimes()
		written := tree.now
		hasChanged := follow()
		for _, step := range []struct {
			age   time.Duration
			reads int
		}{
			{-time.Second, 1}, // the file system's clock is ahead
			{0, 1},
			{settleTime - 1, 1},
			{settleTime, 1}, // this read is the first whose stamp is kept
			{settleTime, 0},
			{time.Hour, 0},
		} {
			tree.now = written.Add(step.age)
			tree.reads = 0
			if changed := hasChanged(); changed || tree.reads != step.reads {
				t.Errorf("at the age of %v: changed is %v after %d reads, want false after %d", step.age, changed, tree.reads, step.reads)
			}
		}
	})
}

func TestAWriteInTheSameTickIsSeen(t *testing.T) {
	for _, delay := range []time.Duration{0, time.Hour} {
		forEachFollower(t, func(t *testing.T, tree *clockedTree, follow func() func() bool) {
			tree.freezeFileTimes()
			hasChanged := follow()
			tree.rewrite(t)
			tree.now = tree.now.Add(delay)
			if !hasChanged() {
				t.Errorf("a check %v later misses it", delay)
			}
		})
	}
}

func TestAWriteThatRestoresTheModificationTimeIsSeen(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("stat gives no ctime here")
	}
	forEachFollower(t, func(t *testing.T, tree *clockedTree, follow func() func() bool) {
		path := tree.Abs(stampedFile)
		before := stat(path)
		tree.now = tree.now.Add(time.Hour)
		hasChanged := follow()
		if tree.Stamp(stampedFile) == untrustedStamp {
			t.Fatal("an old file has no stamp")
		}

		tree.rewrite(t)
		// An hour has not really passed, so this repeats until the file system's clock has ticked.
		for stat(path).modified != before.modified || stat(path).changed == before.changed {
			if err := os.Chtimes(path, time.Time{}, time.Unix(0, before.modified)); err != nil {
				t.Fatal(err)
			}
		}
		if !hasChanged() {
			t.Error("the old stamp is still trusted")
		}
	})
}
