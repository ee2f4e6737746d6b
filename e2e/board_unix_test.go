//go:build unix

package e2e

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"xfile/internal/fixture"
)

// The steps are in e2e/board. Set XFILE_SCREENSHOTS to a folder for pictures of each page, in both themes.
func TestTheBoardInChromium(t *testing.T) {
	steps := filepath.Join(fixture.Root(), "e2e", "board")
	node, chromium := requireTool(t, "node"), requireTool(t, "chromium")
	requireTool(t, filepath.Join(steps, "node_modules", ".bin", "playwright-core"))
	s := newChatbot(t).forAttempts("").withForge().withEnv("XFILE_USER=you")
	other := s.otherProject("shop", shop)
	scratch, err := os.MkdirTemp("", "board-") // Chromium puts a socket there, whose path must be short
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(scratch) })

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	command := s.withEnv("TMPDIR="+scratch, "XFILE_CHROMIUM="+chromium, "XFILE_LINK="+s.board().link, "XFILE_OTHER="+other.root,
		"XFILE_SCREENSHOTS="+os.Getenv("XFILE_SCREENSHOTS")).command(ctx, node, "--test-reporter=spec", filepath.Join(steps, "board.test.mjs"))
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(os.Interrupt) }, patience // it has programs to end
	out, err := command.CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Fatal(err)
	}
}
