package xfile

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// imports returns what each of our packages imports, tests aside.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		all[words[0]] = words[1:]
	}
	return all
}

// A package may import only from the layers before its own.
var layers = []string{
	". internal/text internal/syntax internal/facts internal/fault internal/home internal/ignore internal/tokens " +
		"internal/wire internal/watch internal/factstore internal/crashguard internal/markdown internal/fixture",
	"internal/lang internal/lang/scope internal/repo internal/settings internal/setup internal/logs internal/undo internal/config tasks/internal/database",
	"internal/lang/python internal/lang/golang internal/lang/typescript graph/internal/infer",
	"internal/lang/all",
	"analysis tasks internal/forge internal/runner",
	"internal/attempts internal/team",
	"graph",
	"internal/disk internal/gittree",
	"internal/workspace",
	"internal/pins",
	"internal/related",
	"internal/changes",
	"internal/ops",
	"internal/hook",
	"internal/lspserver internal/mcpserver internal/cli internal/web",
	"internal/daemon bench/internal/rpc",
	"cmd/xfile cmd/xfile-lsp cmd/xfile-mcp bench/accuracy bench/breaks bench/replay bench/speed bench/stress e2e",
}

func shortName(importPath string) string {
	if importPath == "xfile" {
		return "."
	}
	return strings.TrimPrefix(importPath, "xfile/")
}

func layerOf(importPath string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return slices.Contains(strings.Fields(layer), shortName(importPath)) })
}

// Only these packages may import what starts with each prefix.
var confined = map[string]string{
	"C":                              "internal/syntax",
	"github.com/google/go-github":    "internal/forge",
	"go.lsp.dev/":                    "internal/lspserver",
	"github.com/mark3labs/mcp-go":    "internal/mcpserver",
	"github.com/spf13/cobra":         "internal/cli internal/daemon bench/accuracy",
	"github.com/jackc/":              "tasks/internal/database",
	"modernc.org/sqlite":             "internal/factstore tasks/internal/database",
	"xfile/internal/lang/python":     "internal/lang/all",
	"xfile/internal/lang/golang":     "internal/lang/all",
	"xfile/internal/lang/typescript": "internal/lang/all",
	"xfile/internal/fixture":         "",
	"xfile/internal/wire":            "internal/lspserver internal/mcpserver internal/daemon bench/internal/rpc bench/stress",
}

func TestLayers(t *testing.T) {
	for importer, imported := range imports(t) {
		name := shortName(importer)
		if layerOf(importer) < 0 {
			t.Errorf("%s is in no layer", name)
		}
		isCore := strings.HasPrefix(name, "graph") || name == "analysis" || strings.HasPrefix(name, "internal/lang")
		for _, target := range imported {
			if (target == "xfile" || strings.HasPrefix(target, "xfile/")) && layerOf(target) >= layerOf(importer) {
				t.Errorf("%s imports %s, which is not below it", name, target)
			}
			if isCore && (target == "os" || strings.HasPrefix(target, "os/") || target == "net") {
				t.Errorf("%s imports %s, but may only read through a Source", name, target)
			}
			if !isCore && (target == "xfile/internal/facts" || strings.HasPrefix(target, "xfile/internal/lang")) {
				t.Errorf("%s imports %s, but facts and languages stay below the graph", name, target)
			}
			if strings.HasPrefix(name, "tasks") && (target == "xfile/analysis" || target == "xfile/internal/syntax") {
				t.Errorf("%s imports %s, but knows nothing of parsing", name, target)
			}
			for prefix, allowed := range confined {
				if strings.HasPrefix(target, prefix) && !slices.Contains(strings.Fields(allowed), name) {
					t.Errorf("%s imports %s, which is confined to [%s]", name, target, allowed)
				}
			}
		}
	}
}
