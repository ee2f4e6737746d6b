package golang

import (
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

const oddDeclarations = "/* package no */ //go:build no\n\n//go:build linux && !cgo\n\npackage odd; import (\"a\"; b \"b\")\n" + `
const ( A, B = 1., '}'; C
	_ = iota /* D
	*/ E = "\"{" +
		F
)
var G, é = func() { var hidden = 1 }, ` + "`\nvar Quoted = {`" + `
var H func(
	a int,
) error // type Commented struct{
type ( I[T any] struct{ x T }; J = map[string]int )
type K interface{ M() }
var ()
func (i *I[T]) L() (a, b int) { return 1 / 2, 3 }
func (J) N()
func (j (*J)) O() {}
func P[T ~int | ~uint](T) struct{ a int } { panic('\'') }
func init() {}
func init() {} // no line end follows`

func sorted(outline lang.Outline) lang.Outline {
	outline.Exports = strings.Join(slices.Compact(slices.Sorted(strings.FieldsSeq(outline.Exports))), " ")
	return outline
}

func checkSkim(t *testing.T, name, text string) {
	t.Helper()
	blob, err := Language{}.Analyze(".go", text)
	if err != nil {
		t.Fatal(name, err)
	}
	parsed, _ := facts.Decode(blob)
	skimmed, regular := skim(text)
	if diff := cmp.Diff(sorted(lang.OutlineOf(parsed)), sorted(skimmed)); diff != "" || !regular {
		t.Errorf("%s: regular is %v; -parsed +skimmed:\n%s", name, regular, diff)
	}
}

func TestSkimmingFindsWhatParsingDoes(t *testing.T) {
	checkSkim(t, "odd declarations", oddDeclarations)
	files, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", "sync", "*.go"))
	own, _ := filepath.Glob("*.go")
	for _, file := range append(files, own...) {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		checkSkim(t, file, string(content))
	}
}

func TestSkimmingLeavesUnfinishedCodeToTheParser(t *testing.T) {
	for _, rest := range []string{"func f() {\nfunc g() {}", "var x =\nfunc g() {}", "var\nfunc g() {}", "func f() }", "x := 1",
		"var x = \"a\nvar y = \"b", "const (\nA", "func (", "/* func f() {}", "var x = `", "type T struct{})"} {
		if _, regular := skim("package p\n" + rest); regular {
			t.Errorf("%q counts as regular", rest)
		}
	}
	for end := range oddDeclarations {
		if outline, regular := skim(oddDeclarations[:end]); regular && strings.Contains(outline.Exports, "hidden") {
			t.Errorf("the first %d bytes export a local", end)
		}
	}
}
