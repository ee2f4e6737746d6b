package e2e

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"xfile/internal/fixture"
)

// The steps are in editors/vscode/test. Set XFILE_SCREENSHOTS to a folder for a picture of each view.
func TestTheExtensionInVSCode(t *testing.T) {
	requireTool(t, "code-server")
	node, chromium := requireTool(t, "node"), requireTool(t, "chromium")
	s := newChatbot(t)
	vsix := distributed(t, "*.vsix")
	// Both programs put sockets in their folders, whose paths must therefore be short.
	scratch, err := os.MkdirTemp("", "vscode-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(scratch) })
	s.mayStartProcess()

	ctx, cancel := context.WithTimeout(t.Context(), 12*time.Minute)
	defer cancel()
	steps := s.withEnv(
		"PATH="+os.Getenv("PATH"), // without our commands: the extension must bring its own
		"TMPDIR="+scratch, "XFILE_SCRATCH="+scratch, "XFILE_VSIX="+vsix, "XFILE_CHROMIUM="+chromium,
		"XFILE_MCP="+filepath.Join(commands, "xfile-mcp"), "XFILE_SCREENSHOTS="+os.Getenv("XFILE_SCREENSHOTS"),
	).command(ctx, node, "--test-reporter=spec", filepath.Join(fixture.Root(), "editors", "vscode", "test", "extension.test.mjs"))
	steps.Cancel, steps.WaitDelay = func() error { return steps.Process.Signal(os.Interrupt) }, patience // it has programs to end
	out, err := steps.CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Fatal(err)
	}
}
