//go:build unix

package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"xfile/internal/fixture"
	"xfile/internal/front/daemon"
)

var commands = map[string]daemon.Command{"xfile": daemon.CLI, "xfile-lsp": daemon.LSP, "xfile-mcp": daemon.MCP}

// The test binary plays xfile's commands, the process that they start, and the bare parse.
func TestMain(m *testing.M) {
	switch command := commands[filepath.Base(os.Args[0])]; {
	case command != nil:
		daemon.Main(command)
	case len(os.Args) > 1 && strings.HasPrefix(os.Args[1], "--serve-"):
		daemon.Main(daemon.CLI)
	case len(os.Args) > 1 && os.Args[1] == bareArgument:
		main()
	default:
		os.Exit(m.Run())
	}
}

func TestARunOnAFolder(t *testing.T) {
	fixture.SkipIfShort(t, "runs the benchmark")
	bin, cache := t.TempDir(), t.TempDir()
	self, _ := os.Executable()
	for name := range commands {
		if err := os.Symlink(self, filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	fixture.WriteFile(t, cache, "codegraph-"+peers["codegraph"].version+"/incomplete", "")
	folder := fixture.Parse("-- lib.py --\ndef helper(a): ...\n-- app.py --\nfrom lib import helper\nhelper(1)\n").Write(t)
	var out strings.Builder
	if err := run([]string{"-bin", bin, "-cache", cache, "-corpora", folder, "-sections", "index,baseline,first,warm,context",
		"-baseline", bin, "-peers", "codegraph", "-runs", "1", "-requests", "4", "-idle", "1ms"}, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`Source files; lines \| 2; 0k`, `Files that it parses.* \| 0; `, "`app.py`; `helper`", `Hover, once indexed .* of 4 `,
		`The first hover \| \d+\.\d\d× `,
		`to its callers .* of 1 `, `that the windows call \| 100.0%`, `files that it quotes \| \d+; 5 `, `Skipped codegraph, which could not be installed`} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

func TestCoverageCountsEachCalleeOfTheLinesShownOnce(t *testing.T) {
	answer := "==== File: a (1).py (lines 1-9 of 20) ====\n1\t" + blockHeading + "\n\n" + blockHeading +
		"\nb.py (changed just now)\n  3: def f()\n  8: class Read\nc.py\n  4: def other()\nNot shown: g\n"
	calls := []call{{Line: 1, TargetFile: "b.py", TargetLine: 3}, {Line: 2, TargetFile: "b.py", TargetLine: 3},
		{Line: 9, TargetFile: "b.py", TargetLine: 4}, {Line: 10, TargetFile: "c.py", TargetLine: 4}}
	var c coverage
	if err := c.add(answer, calls, func(string) int { return 100 }); err != nil || c.called != 2 || c.shown != 1 || c.fileTokens[0] != 200 {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestAnUpdateReplacesOnlyTheTableOfItsSection(t *testing.T) {
	folder := t.TempDir()
	fixture.WriteFile(t, folder, "page.md", "## Empty\n\nWords.\n\n## One\n\nMethod.\n\n| old |\n|---|\n\n| kept |\n")
	b := &bench{page: filepath.Join(folder, "page.md")}
	if err := b.update(tableUnder("Empty"), "| wrong |\n"); err == nil {
		t.Error("a section without a table took the next one's")
	}
	err := b.update(tableUnder("One"), "| $1 |\n")
	if got, _ := os.ReadFile(b.page); err != nil || !strings.HasSuffix(string(got), "Words.\n\n## One\n\nMethod.\n\n| $1 |\n\n| kept |\n") {
		t.Errorf("got %q, %v", got, err)
	}
}
