package database

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
)

func TestAWaitThatIsGivenUpLeavesTheLockFree(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	holder, waiter := newFileLock(path), newFileLock(path)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for range 50 { // it gives up at either of two points, by chance
		release, err := holder.acquire(t.Context())
		must(t, err)
		if _, err := waiter.acquire(cancelled); !errors.Is(err, context.Canceled) {
			t.Fatalf("a cancelled wait gave %v", err)
		}
		release()
		release, err = waiter.acquire(t.Context())
		must(t, err)
		release()
	}
}
