package walk

import (
	"cmp"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/syntax"
)

// Pass is what a detector returns to leave a node to those of lower priority.
const Pass facts.ExprID = -1

// Detector handles some kinds of node during the one walk of a file. It records
// facts in the walker W, visits the children that it cares about, and returns the
// node's value. It keeps no state of its own.
type Detector[W any] struct {
	Kinds    []string
	Priority int
	Detect   func(W, syntax.Node) facts.ExprID
}

// On returns a detector of the lowest priority.
func On[W any](detect func(W, syntax.Node) facts.ExprID, kinds ...string) Detector[W] {
	return Detector[W]{Kinds: kinds, Detect: detect}
}

// OnStatement is On for nodes that have no value.
func OnStatement[W any](detect func(W, syntax.Node), kinds ...string) Detector[W] {
	return On(func(w W, n syntax.Node) facts.ExprID {
		detect(w, n)
		return 0
	}, kinds...)
}

// dispatch holds the detectors of one grammar by node symbol, in order of priority.
type dispatch[W any] [][]func(W, syntax.Node) facts.ExprID

// newDispatch leaves out the kinds that the grammar lacks, so that dialects can share their detectors.
func newDispatch[W any](grammar *syntax.Grammar, groups [][]Detector[W]) dispatch[W] {
	detectors := slices.Concat(groups...)
	slices.SortStableFunc(detectors, func(a, b Detector[W]) int { return cmp.Compare(b.Priority, a.Priority) })
	bySymbol := make(dispatch[W], grammar.SymbolCount())
	for _, detector := range detectors {
		for _, kind := range detector.Kinds {
			for _, symbol := range grammar.Symbols(kind) {
				bySymbol[symbol] = append(bySymbol[symbol], detector.Detect)
			}
		}
	}
	return bySymbol
}

// Visit gives a node to its detectors. If none takes it, its children are visited
// and its value is unknown.
func (w *Walker[W]) Visit(n syntax.Node) facts.ExprID {
	if !n.Exists() {
		return 0
	}
	for _, detect := range w.dispatch[n.Symbol()] {
		if value := detect(w.self, n); value != Pass {
			return value
		}
	}
	w.VisitAll(n)
	return 0
}

// VisitFirst visits only a node's first child, and returns its value.
func (w *Walker[W]) VisitFirst(n syntax.Node) facts.ExprID { return w.Visit(n.First()) }

// VisitAll visits a node's children, and returns the value of the last.
func (w *Walker[W]) VisitAll(n syntax.Node) (last facts.ExprID) {
	for child := n.First(); child.Exists(); child = child.Next() {
		last = w.Visit(child)
	}
	return last
}

// Values visits a node's children, and returns the value of each.
func (w *Walker[W]) Values(n syntax.Node) []facts.ExprID { return w.ValuesFrom(n.First()) }

// ValuesFrom visits a node and the siblings after it, and returns the value of each.
func (w *Walker[W]) ValuesFrom(first syntax.Node) (values []facts.ExprID) {
	for n := first; n.Exists(); n = n.Next() {
		values = append(values, w.Visit(n))
	}
	return values
}
