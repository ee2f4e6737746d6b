package workspace

import (
	"os"
	"testing"
	"time"

	"xfile/internal/checkout/repo"
	"xfile/internal/fixture"
)

func TestDiffComparesAFileAgainUnlessItsStampIsOldAndUnchanged(t *testing.T) {
	root := fixture.Parse("-- lib.py --\ndef f(): ...\n").Commit(t)
	now := time.Now()
	w := New(Options{Now: func() time.Time { return now }})
	defer w.Close()
	checkout := w.Open(repo.Around(root)).Checkout
	head, err := checkout.Commit("HEAD")
	if err != nil {
		t.Fatal(err)
	}
	hasChanged := func() bool {
		t.Helper()
		view, err := checkout.AskWhole(t.Context(), nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		difference, err := checkout.Diff(head, view, nil)
		if err != nil {
			t.Fatal(err)
		}
		return len(difference.Reverts) > 0
	}
	// isComparedAgain plants a wrong outcome, which only reading the file can correct.
	isComparedAgain := func() bool {
		t.Helper()
		if hasChanged() {
			t.Fatal("the untouched file differs from its commit")
		}
		remembered := checkout.base.files["lib.py"]
		remembered.differs = true
		defer func() { remembered.differs = false }()
		return !hasChanged()
	}

	info, err := os.Stat(checkout.Tree.Abs("lib.py"))
	if err != nil {
		t.Fatal(err)
	}
	now = info.ModTime()
	if !isComparedAgain() {
		t.Error("a file that was just written is trusted")
	}
	now = now.Add(time.Hour)
	if isComparedAgain() {
		t.Error("an old file is read again")
	}
	fixture.WriteFile(t, root, "lib.py", "def longer(): ...\n")
	if !hasChanged() {
		t.Error("an edit of an old file is missed")
	}
}
