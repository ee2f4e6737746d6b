package main

import (
	"path/filepath"
	"slices"
	"testing"

	"xfile/internal/fixture"
)

func TestOnlyCommitsThatTouchSourceAreReplayed(t *testing.T) {
	origin := fixture.Parse("-- a.py --\n").Commit(t)
	for _, file := range []string{"b.py", "notes.md", "c.go"} {
		fixture.WriteFile(t, origin, file, "")
		fixture.Git(t, origin, "add", "-A")
		fixture.Git(t, origin, "commit", "-qm", file)
	}
	work, err := cloneInto(filepath.Join(t.TempDir(), "clone"), origin)
	if err != nil {
		t.Fatal(err)
	}
	commits, err := work.sourceCommits(10)
	if err != nil {
		t.Fatal(err)
	}
	var subjects []string
	for _, commit := range commits {
		if err := work.checkOut(commit); err != nil {
			t.Fatal(err)
		}
		subjects = append(subjects, fixture.Git(t, work.folder, "log", "-1", "--format=%s"))
	}
	if want := []string{"c.go\n", "b.py\n"}; !slices.Equal(subjects, want) {
		t.Errorf("got %q, want %q", subjects, want)
	}
}
