package runner

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"time"
)

// AwaitOrphan waits for a command that RunTracked started in a process that was then killed.
func AwaitOrphan(ctx context.Context, path string) error {
	for IsLocked(path) {
		content, _ := os.ReadFile(path)
		pid, err := strconv.Atoi(string(content))
		// The lock alone is not enough: a daemon that the command started, such as git's credential cache, has it too.
		if err == nil && hasEnded(pid) {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("process %s is still running", content)
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}
