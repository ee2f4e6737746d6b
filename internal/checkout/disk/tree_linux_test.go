package disk_test

import (
	"syscall"
	"testing"

	"xfile/graph"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/repo"
	"xfile/internal/fixture"
)

// It reads our own example, since only a file that is some seconds old has a stamp.
func TestAFileIsReadAgainAfterDescriptorsHaveRunOut(t *testing.T) {
	const file = "examples/chatbot/retry.py"
	snapshot := graph.New(disk.NewTree(repo.Checkout{Root: fixture.Root()}), graph.Options{})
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
