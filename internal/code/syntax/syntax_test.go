package syntax

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/smacker/go-tree-sitter/python"
)

var pythonGrammar = &Grammar{source: python.GetLanguage}

func TestDeepNestingIsRefused(t *testing.T) {
	_, err := pythonGrammar.Parse(strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000))
	if !errors.Is(err, ErrTooDeep) {
		t.Errorf("got %v", err)
	}
}

func TestAPatchKeepsTheOriginalOffsets(t *testing.T) {
	patch := NewPatch("f(a\ng(b) # c\n")
	patch.Insert(3, ", _)")
	tree, err := patch.Parse(pythonGrammar)
	if err != nil || tree.Damage != 0 {
		t.Fatal(err, tree.Damage)
	}
	if first, second := tree.Root().First(), tree.Root().Last(); first.Text() != "f(a" || second.Text() != "g(b)" {
		t.Errorf("got %q and %q", first.Text(), second.Text())
	}
	if want := []Span{{9, 12}}; !slices.Equal(tree.Comments, want) {
		t.Errorf("the comments are at %v, want %v", tree.Comments, want)
	}
}

func TestCompactIgnoresLayout(t *testing.T) {
	tree, err := pythonGrammar.Parse("(a  # note\n  . b)\n")
	if err != nil {
		t.Fatal(err)
	}
	if got := tree.Root().First().First().First().Compact(); got != "a.b" {
		t.Errorf("got %q", got)
	}
}

func TestEveryNodeFindsItsParent(t *testing.T) {
	tree, err := pythonGrammar.Parse("a = 1\ndef f(b):\n    return [b, a]\n")
	if err != nil {
		t.Fatal(err)
	}
	var check func(n, parent Node)
	check = func(n, parent Node) {
		if got := n.Parent(); got.raw() != parent.raw() {
			t.Errorf("the parent of %q is %q, want %q", n.Text(), got.Text(), parent.Text())
		}
		for child := n.FirstToken(); child.Exists(); child = child.NextToken() {
			check(child, n)
		}
	}
	check(tree.Root(), Node{})
}
