package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"xfile/bench/internal/published"
	"xfile/internal/fixture"
)

// floors are the least percentages that xfile may score against the recordings in testdata.
// Each leaves room for one or two more mistakes than docs/accuracy.md reports. Raise it when the figure rises.
var floors = map[string]struct{ precision, nameRecall, memberRecall float64 }{
	"sphinx": {99.6, 99.0, 99.4},
	"zod":    {99.5, 98.8, 99.4},
	"three":  {99.4, 99.1, 98.9},
	"eslint": {96.4, 97.5, 96.5},
	"mcp-go": {99.8, 99.3, 99.7},
}

func TestAccuracyOnRealCodeStaysAboveTheFloor(t *testing.T) {
	fixture.SkipIfShort(t, "fetches and reads five packages")
	t.Setenv("XFILE_HOME", t.TempDir())
	for name, floor := range floors {
		t.Run(name, func(t *testing.T) {
			result, err := measure(options{
				root:      requireCorpus(t, name),
				server:    os.Args[0] + " as-xfile",
				recording: filepath.Join("testdata", name+".tsv"),
			})
			if err != nil {
				t.Fatal(err)
			}
			var report strings.Builder
			_ = result.print(&report, 20) // a Builder does not fail
			t.Log("\n" + report.String())
			atLeast(t, "precision", result.precision(), floor.precision)
			atLeast(t, "name recall", result.nameRecall(), floor.nameRecall)
			atLeast(t, "member recall", result.memberRecall(), floor.memberRecall)
		})
	}
}

// requireCorpus skips a test if a corpus cannot be fetched, or with XFILE_REQUIRE_TOOLS=1 fails it.
func requireCorpus(t *testing.T, name string) (root string) {
	t.Helper()
	root = t.TempDir()
	err := checkOut(published.Cache{Folder: published.DefaultFolder(), Log: t.Output()}, name, root)
	if err != nil && os.Getenv("XFILE_REQUIRE_TOOLS") == "1" {
		t.Fatalf("XFILE_REQUIRE_TOOLS is set, and %s could not be fetched: %v", name, err)
	}
	if err != nil {
		t.Skipf("%s could not be fetched: %v", name, err)
	}
	return root
}

func atLeast(t *testing.T, figure string, got share, floor float64) {
	t.Helper()
	if got.whole == 0 || got.percent() < floor {
		t.Errorf("%s is %s, below the floor of %.1f%%", figure, got, floor)
	}
}
