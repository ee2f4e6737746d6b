package lang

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

// Dispatch holds the detectors of one grammar by node symbol.
type Dispatch[W any] struct {
	Grammar  *syntax.Grammar
	bySymbol [][]func(W, syntax.Node) facts.ExprID
}

// NewDispatch registers detectors. Kinds that the grammar lacks are left out, so
// that dialects can share a list.
func NewDispatch[W any](grammar *syntax.Grammar, groups ...[]Detector[W]) *Dispatch[W] {
	d := &Dispatch[W]{grammar, make([][]func(W, syntax.Node) facts.ExprID, grammar.SymbolCount())}
	detectors := slices.Concat(groups...)
	slices.SortStableFunc(detectors, func(a, b Detector[W]) int { return cmp.Compare(b.Priority, a.Priority) })
	for _, detector := range detectors {
		for _, kind := range detector.Kinds {
			for _, symbol := range grammar.Symbols(kind) {
				d.bySymbol[symbol] = append(d.bySymbol[symbol], detector.Detect)
			}
		}
	}
	return d
}

// Visit gives a node to its detectors. If none takes it, its children are visited
// and its value is unknown.
func (d *Dispatch[W]) Visit(w W, n syntax.Node) facts.ExprID {
	if !n.Exists() {
		return 0
	}
	for _, detect := range d.bySymbol[n.Symbol()] {
		if value := detect(w, n); value != Pass {
			return value
		}
	}
	for child := n.First(); child.Exists(); child = child.Next() {
		d.Visit(w, child)
	}
	return 0
}
