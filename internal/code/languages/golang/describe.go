package golang

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/syntax"
	"xfile/internal/code/walk"
)

// describe sets the signature and doc of a declaration that other files can see.
func (w *walker) describe(id declID, signature string, documented node) {
	if !w.Decls[id].Is(facts.Local) {
		w.Describe(id, signature, w.docAbove(documented))
	}
}

// docAbove returns the comment above a node, without directives such as //go:generate.
func (w *walker) docAbove(n node) string {
	isDirective := func(line string) bool { return strings.HasPrefix(line, "go:") }
	return strings.Join(slices.DeleteFunc(w.LinesAbove(n.Start(), "//"), isDirective), "\n")
}

// signatureOf words a function up to its body.
func (w *walker) signatureOf(function node) string {
	head := function.Span()
	if body := function.Field("body"); body.Exists() {
		head.End = body.Start()
	}
	return w.OneLine(head, walk.MaxSignature)
}

func (w *walker) typeText(n node) string { return w.OneLine(typeHead(n), walk.MaxType) }

// typeHead lets its keyword stand for a struct or an interface, whose members are declarations of their own.
func typeHead(n node) syntax.Span {
	if hasMembers(n) {
		return n.FirstToken().Span()
	}
	return n.Span()
}
