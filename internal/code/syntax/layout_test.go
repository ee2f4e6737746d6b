package syntax

import (
	"context"
	"maps"
	"os/exec"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/svelte"

	"xfile/internal/fixture"
)

const runtimePackage = "github.com/smacker/go-tree-sitter"

// packageOf returns the import path of the package that supplies a grammar.
func packageOf(g *Grammar) string {
	function := runtime.FuncForPC(reflect.ValueOf(g.source).Pointer())
	return strings.TrimSuffix(function.Name(), ".GetLanguage")
}

func TestEveryLinkedGrammarIsRegistered(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "xfile/cmd/...")
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	var linked, known []string
	for line := range strings.Lines(string(out)) {
		// Only a grammar and this package have any reason to import the runtime.
		paths := strings.Fields(line)
		if slices.Contains(paths[1:], runtimePackage) && paths[0] != reflect.TypeFor[Grammar]().PkgPath() {
			linked = append(linked, paths[0])
		}
	}
	for _, g := range registered {
		known = append(known, packageOf(g))
	}
	slices.Sort(linked)
	slices.Sort(known)
	if !slices.Equal(linked, slices.Compact(known)) {
		t.Errorf("the commands link %q, but these tests check only %q: pass each GetLanguage to Register, "+
			"in a package that linked_test.go imports", linked, known)
	}
}

func TestTheGoStructsMatchC(t *testing.T) {
	if first := reflect.TypeFor[sitter.Language]().Field(0); first.Type.Kind() != reflect.UnsafePointer {
		t.Errorf("Language starts with %v, not the C pointer", first.Type)
	}
	if size := unsafe.Sizeof(rawNode{}); size != 16 {
		t.Errorf("rawNode has %d bytes, and xf_node 16", size)
	}
}

func TestTheLayoutHoldsForEveryGrammar(t *testing.T) {
	samples := map[string][]string{}
	for _, project := range fixture.All(t) {
		for _, name := range slices.Sorted(maps.Keys(project.Files)) {
			samples[path.Ext(name)] = append(samples[path.Ext(name)], project.Files[name])
		}
	}
	for _, g := range registered {
		t.Run(path.Base(packageOf(g)), func(t *testing.T) {
			checkGrammar(t, g, samplesFor(t, g, samples))
		})
	}
}

// samplesFor returns the fixtures' files in the languages that a grammar can read, and one in each other.
// Those still give it nodes and errors to compare, should it have no fixtures of its own.
func samplesFor(t *testing.T, g *Grammar, byExtension map[string][]string) (samples []string) {
	for _, texts := range byExtension {
		tree := libraryTree(t, g, texts[0])
		if tree.RootNode().HasError() {
			texts = texts[:1]
		}
		samples = append(samples, texts...)
	}
	return samples
}

func TestAGrammarWithoutFields(t *testing.T) {
	g := &Grammar{source: svelte.GetLanguage}
	checkGrammar(t, g, []string{"<script>let a = 1</script>\n<!-- note -->\n{#if a}<p class=\"b\">{a}</p>{:else}none{/if}\n"})
	if len(g.fields) > 1 {
		t.Errorf("the grammar has the fields %q, so the test needs another", g.fields)
	}
}

func TestATreeThatOutgrowsTheArena(t *testing.T) {
	text := strings.Repeat("class A(B):\n    def f(self, é=1):  # note\n        return [x for x in y]\n", 2000)
	compareTrees(t, &Grammar{source: python.GetLanguage}, text)
}

// checkGrammar compares what we read of a grammar and its trees with what the runtime's API gives.
func checkGrammar(t *testing.T, g *Grammar, samples []string) {
	t.Helper()
	if err := g.checkLayout(); err != nil {
		t.Fatal(err)
	}
	compareTrees(t, g, samples[0])
	g.parsed.Store(unpackAfter) // from here on it parses with our copy of its tables
	for _, text := range samples {
		compareTrees(t, g, text)
		compareTrees(t, g, text[:len(text)/3]+text[len(text)/2:]) // with errors and missing tokens
	}
}

// row is all that is known of one node.
type row struct {
	kind, field       string
	start, end, depth int
	named, missing    bool
}

func compareTrees(t *testing.T, g *Grammar, text string) {
	t.Helper()
	cursor := sitter.NewTreeCursor(libraryTree(t, g, text).RootNode())
	defer cursor.Close()
	want := appendLibraryRows(nil, cursor, 0)
	tree, err := g.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	if got := appendRows(nil, tree.Root(), 0); !slices.Equal(got, want) {
		t.Fatalf("the trees differ, with %d nodes for %d, on:\n%.2000s", len(got), len(want), text)
	}
}

func libraryTree(t *testing.T, g *Grammar, text string) *sitter.Tree {
	t.Helper()
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(g.source())
	tree, err := parser.ParseCtx(context.Background(), nil, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tree.Close)
	return tree
}

func appendLibraryRows(rows []row, cursor *sitter.TreeCursor, depth int) []row {
	n := cursor.CurrentNode()
	isComment := n.IsExtra() && !n.IsError()
	rows = append(rows, row{kind: n.Type(), field: cursor.CurrentFieldName(), start: int(n.StartByte()), end: int(n.EndByte()),
		depth: depth, named: n.IsNamed() && !isComment, missing: n.IsMissing()})
	if !cursor.GoToFirstChild() {
		return rows
	}
	for more := true; more; more = cursor.GoToNextSibling() {
		rows = appendLibraryRows(rows, cursor, depth+1)
	}
	cursor.GoToParent()
	return rows
}

func appendRows(rows []row, n Node, depth int) []row {
	rows = append(rows, row{kind: n.Kind(), field: n.FieldName(), start: int(n.Start()), end: int(n.End()),
		depth: depth, named: n.IsNamed(), missing: n.raw().flags&flagMissing != 0})
	for child := n.FirstToken(); child.Exists(); child = child.NextToken() {
		rows = appendRows(rows, child, depth+1)
	}
	return rows
}
