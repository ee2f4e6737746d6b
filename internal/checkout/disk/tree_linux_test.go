package disk_test

import (
	"syscall"
	"testing"
	"time"

	"xfile/graph"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/repo"
	"xfile/internal/fixture"
)

func TestAFileIsReadAgainAfterDescriptorsHaveRunOut(t *testing.T) {
	const file = "lib.py"
	root := fixture.Parse("-- lib.py --\ndef f(): ...\n").Write(t)
	anHourOn := func() time.Time { return time.Now().Add(time.Hour) } // only an old file has a stamp
	snapshot := graph.New(disk.NewTreeWithClock(repo.Checkout{Root: root}, anHourOn), graph.Options{})
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil || syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}) != nil {
		t.Fatal("the limit cannot be set")
	}
	starved := snapshot.Query().File(file)
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil || starved.Skipped == "" {
		t.Fatalf("without descriptors: %+v, %v", starved, err)
	}
	if later := snapshot.With(snapshot.Changed()...).Query().File(file); later.Skipped != "" {
		t.Errorf("it stays unread: %s", later.Skipped)
	}
}
