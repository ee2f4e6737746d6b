package typescript

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/syntax"
)

// hasError reports a node with a syntax error among its children.
func (w *walker) hasError(n node) bool { return w.Flags&facts.Damaged != 0 && n.Has(syntax.ErrorKind) }

// damaged walks the statements around and inside syntax errors. A name that lies loose in
// an error may be a parameter whose function was lost, so it is unknown in the indented
// statements that follow. It takes and returns those names.
func (w *walker) damaged(parent node, loose []string) []string {
	for n := range parent.Children() {
		isTopLevel := n.Kind() != "statement_block" && w.startsLine(n)
		switch {
		case n.Kind() == syntax.ErrorKind:
			loose = w.damaged(n, loose)
		case !isStatement(n):
			loose = appendNames(loose, n)
		case len(loose) == 0 || isTopLevel:
			loose = nil
			w.Visit(n)
		default:
			w.visitHiding(n, loose)
		}
	}
	return loose
}

func (w *walker) visitHiding(statement node, names []string) {
	w.block(func() {
		for _, name := range names {
			w.hoistName(name, facts.AnySpace, false)
		}
		w.hoist(statement, false)
		w.Visit(statement)
	})
}

func isStatement(n node) bool {
	kind := n.Kind()
	return strings.HasSuffix(kind, "_statement") || strings.HasSuffix(kind, "_declaration") ||
		kind == "statement_block" || kind == "function_signature"
}

func (w *walker) startsLine(n node) bool { return n.Start() == 0 || w.Source[n.Start()-1] == '\n' }

// maxLooseNames bounds the work for each statement after an error.
const maxLooseNames = 200

func appendNames(names []string, n node) []string {
	if len(names) == maxLooseNames {
		return names
	}
	if strings.Contains(n.Kind(), "identifier") && !n.FirstToken().Exists() {
		return append(names, n.Text())
	}
	for child := range n.Children() {
		names = appendNames(names, child)
	}
	return names
}
