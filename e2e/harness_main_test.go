package e2e

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"testing"

	// It embeds all of the source, so any change to the commands expires cached results.
	_ "xfile"
)

var (
	// commands is the folder that holds xfile, xfile-lsp and xfile-mcp.
	commands   string
	buildFlags = []string{"-buildvcs=false", "-ldflags=-w"}
)

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) (err error) {
	flag.Parse()
	if err := selectShortSample(); err != nil {
		return err
	}
	if commands, err = os.MkdirTemp("", "xfile-e2e-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(commands) }()
	arguments := append(append([]string{"build"}, buildFlags...), "-o", commands, "xfile/cmd/...")
	if out, err := exec.Command("go", arguments...).CombinedOutput(); err != nil {
		return fmt.Errorf("building the commands: %w\n%s", err, out)
	}
	m.Run()
	return nil
}
