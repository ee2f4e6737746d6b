package syntax

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/python"
)

func TestTheLayoutsThatWeRelyOn(t *testing.T) {
	if first := reflect.TypeFor[sitter.Language]().Field(0); first.Type.Kind() != reflect.UnsafePointer {
		t.Errorf("Language starts with %v, not the C pointer", first.Type)
	}
	if size := unsafe.Sizeof(rawNode{}); size != 16 {
		t.Errorf("rawNode has %d bytes, and xf_node 16", size)
	}
}

func TestTheFlatTreeIsTheLibrarysTree(t *testing.T) {
	// Long enough to outgrow the arena.
	text := strings.Repeat("class A(B):\n    def f(self, é=1):  # note\n        return [x for x in y]\n", 2000)
	parser := sitter.NewParser()
	parser.SetLanguage(python.GetLanguage())
	reference, err := parser.ParseCtx(t.Context(), nil, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	type row struct {
		kind, field string
		start, end  int
	}
	var want, got []row
	cursor := sitter.NewTreeCursor(reference.RootNode())
	for more := cursor.GoToFirstChild(); more; {
		n := cursor.CurrentNode()
		want = append(want, row{n.Type(), cursor.CurrentFieldName(), int(n.StartByte()), int(n.EndByte())})
		for more = cursor.GoToFirstChild() || cursor.GoToNextSibling(); !more && cursor.GoToParent(); {
			more = cursor.GoToNextSibling()
		}
	}
	tree, err := NewGrammar(python.GetLanguage()).Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	var walk func(Node)
	walk = func(parent Node) {
		for n := parent.FirstToken(); n.Exists(); n = n.NextToken() {
			got = append(got, row{n.Kind(), n.FieldName(), int(n.Start()), int(n.End())})
			walk(n)
		}
	}
	if walk(tree.Root()); !slices.Equal(got, want) {
		t.Errorf("the trees differ: %d nodes, want %d", len(got), len(want))
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	if _, err := NewGrammar(python.GetLanguage()).Parse(strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000)); !errors.Is(err, ErrTooDeep) {
		t.Errorf("got %v", err)
	}
}

func TestAPatchKeepsTheOriginalOffsets(t *testing.T) {
	patch := NewPatch("f(a\ng(b)\n")
	patch.Insert(3, ", _)")
	tree, err := patch.Parse(NewGrammar(python.GetLanguage()))
	if err != nil || tree.Damage != 0 {
		t.Fatal(err, tree.Damage)
	}
	if first, second := tree.Root().First(), tree.Root().First().Next(); first.Text() != "f(a" || second.Text() != "g(b)" {
		t.Errorf("got %q and %q", first.Text(), second.Text())
	}
}
