package syntax

import (
	"context"
	"errors"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"xfile/internal/fixture"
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
	compareTrees(t, python.GetLanguage(), strings.Repeat("class A(B):\n    def f(self, é=1):  # note\n        return [x for x in y]\n", 2000))
	grammars := map[string]*sitter.Language{".py": python.GetLanguage(), ".go": golang.GetLanguage(),
		".js": javascript.GetLanguage(), ".ts": typescript.GetLanguage(), ".tsx": tsx.GetLanguage()}
	for _, project := range fixture.All(t) {
		for name, text := range project.Files {
			if language := grammars[path.Ext(name)]; language != nil {
				compareTrees(t, language, text)
				compareTrees(t, language, text[:len(text)/3]+text[len(text)/2:]) // with errors and missing tokens
			}
		}
	}
}

var unpacked = map[sitter.Language]*Grammar{}

func compareTrees(t *testing.T, language *sitter.Language, text string) {
	t.Helper()
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(language)
	reference, err := parser.ParseCtx(context.Background(), nil, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	defer reference.Close()
	type row struct {
		kind, field       string
		start, end, depth int
		named, missing    bool
	}
	var want, got []row
	cursor := sitter.NewTreeCursor(reference.RootNode())
	defer cursor.Close()
	var list func(depth int)
	list = func(depth int) {
		n := cursor.CurrentNode()
		want = append(want, row{n.Type(), cursor.CurrentFieldName(), int(n.StartByte()), int(n.EndByte()), depth,
			n.IsNamed() && (!n.IsExtra() || n.IsError()), n.IsMissing()})
		if cursor.GoToFirstChild() {
			for list(depth + 1); cursor.GoToNextSibling(); {
				list(depth + 1)
			}
			cursor.GoToParent()
		}
	}
	list(0)
	if unpacked[*language] == nil {
		unpacked[*language] = NewGrammar(language)
		unpacked[*language].parsed.Store(unpackAfter)
	}
	tree, err := unpacked[*language].Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	var walk func(Node, int)
	walk = func(n Node, depth int) {
		got = append(got, row{n.Kind(), n.FieldName(), int(n.Start()), int(n.End()), depth, n.IsNamed(), n.raw().flags&flagMissing != 0})
		for child := n.FirstToken(); child.Exists(); child = child.NextToken() {
			walk(child, depth+1)
		}
	}
	if walk(tree.Root(), 0); !slices.Equal(got, want) {
		t.Fatalf("the trees differ, with %d nodes for %d, on:\n%.2000s", len(got), len(want), text)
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
