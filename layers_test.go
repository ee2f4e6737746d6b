package xfile

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// imports returns what each of our packages imports, tests aside. Our own packages go by their folders.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	byPackage := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		byPackage[paths[0]] = paths[1:]
	}
	return byPackage
}

// layers lists the folders from the bottom up. A package may import from its own layer and from those before it.
var layers = []string{
	"xfile/internal/base",
	"xfile/internal/code",
	"xfile/analysis",
	"xfile/graph",
	"xfile/internal/checkout",
	"xfile/tasks",
	"xfile/internal/query",
	"xfile/internal/work",
	"xfile/internal/ops",
	"xfile/internal/front",
	"xfile/cmd",
	"xfile/bench",
}

// outsideLayers import none of our packages.
var outsideLayers = []string{"xfile", "xfile/e2e", "xfile/internal/fixture"}

// isUnder reports whether a package is in any of some folders, at any depth.
func isUnder(importPath string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(importPath+"/", folder+"/") })
}

// layerOf returns a package's place in layers, or -1.
func layerOf(importPath string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return isUnder(importPath, layer) })
}

func TestImportsGoDownTheLayers(t *testing.T) {
	for importer, imported := range imports(t) {
		if layerOf(importer) < 0 && !slices.Contains(outsideLayers, importer) {
			t.Errorf("%s is in no layer", importer)
		}
		for _, target := range imported {
			if layerOf(target) > layerOf(importer) {
				t.Errorf("%s imports %s, which is above it", importer, target)
			}
		}
	}
}

// core is the code that turns text into relationships.
var core = []string{"xfile/internal/code", "xfile/analysis", "xfile/graph"}

// confined says, for a package and those under it, the only folders that may import it.
var confined = map[string][]string{
	"C":                           {"xfile/internal/code/syntax"},
	"github.com/google/go-github": {"xfile/internal/work/forge"},
	"go.lsp.dev":                  {"xfile/internal/front/lspserver"},
	"github.com/mark3labs/mcp-go": {"xfile/internal/front/mcpserver"},
	"github.com/spf13/cobra":      {"xfile/internal/front/cli", "xfile/internal/front/daemon", "xfile/bench/accuracy"},
	"github.com/jackc":            {"xfile/tasks/internal/database"},
	"modernc.org/sqlite":          {"xfile/internal/checkout/factstore", "xfile/tasks/internal/database"},
	"xfile/internal/code/facts":   core,
	"xfile/internal/code/lang":    core,
	"xfile/internal/code/walk":    {"xfile/internal/code/languages"},
	"xfile/internal/fixture":      {},
}

func TestSomeImportsAreConfined(t *testing.T) {
	const languages = "xfile/internal/code/languages"
	for importer, imported := range imports(t) {
		for _, target := range imported {
			for folder, allowed := range confined {
				if isUnder(target, folder) && !isUnder(importer, allowed...) {
					t.Errorf("%s imports %s, which is confined to %v", importer, target, allowed)
				}
			}
			if strings.HasPrefix(target, languages+"/") && importer != languages {
				t.Errorf("%s imports %s, but only the list of languages may name one", importer, target)
			}
			if isUnder(importer, core...) && (isUnder(target, "os") || target == "net") {
				t.Errorf("%s imports %s, but may only read through a Source", importer, target)
			}
			if isUnder(importer, "xfile/tasks") && isUnder(target, core...) {
				t.Errorf("%s imports %s, but knows nothing of parsing", importer, target)
			}
		}
	}
}
