// Package search finds declarations by name, in all the checkouts that a client may read.
package search

import (
	"context"
	"slices"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
)

// Declaration describes a symbol, or a file.
type Declaration struct {
	// Symbol can be passed to the other tools.
	Symbol    string `json:"symbol"`
	Kind      string `json:"kind"`
	Signature string `json:"signature,omitempty"`
	Doc       string `json:"doc,omitempty"`
	Path      string `json:"path"`
	Line      int    `json:"line"`
	EndLine   int    `json:"end_line"`
	Test      bool   `json:"test,omitempty"`
}

// DeclarationOf describes a symbol of a view.
func DeclarationOf(view *workspace.View, symbol *graph.Symbol) Declaration {
	lines := related.LinesOf(symbol)
	if lines.Last > lines.First && symbol.Range.End.Column == 0 { // a file's range ends after its last line
		lines.Last--
	}
	return Declaration{
		Symbol:    symbol.String(),
		Kind:      symbol.Kind,
		Signature: symbol.Signature,
		Doc:       related.Summary(symbol.Doc),
		Path:      symbol.Path,
		Line:      lines.First,
		EndLine:   lines.Last,
		Test:      view.IsTest(symbol.Path),
	}
}

// Match is a symbol that was found, in one of several checkouts.
type Match struct {
	graph.Match
	view *workspace.View
	// isElsewhere is set if relative paths would not lead to the symbol's checkout.
	isElsewhere bool
}

// AbsolutePath returns the path of the match's file.
func (m Match) AbsolutePath() string { return m.view.Checkout.Tree.Abs(m.Path) }

// Spelling returns the match as the client can pass it to another tool.
func (m Match) Spelling() string {
	if m.isElsewhere {
		return m.AbsolutePath() + "::" + m.UniqueName()
	}
	return m.String()
}

// Declaration describes the match.
func (m Match) Declaration() Declaration {
	declaration := DeclarationOf(m.view, m.Symbol)
	declaration.Symbol = m.Spelling()
	return declaration
}

// Request is a query, as graph.Index.Find takes it.
type Request struct {
	Query string
	// Within is a file or a folder, or "" for every root.
	Within string
	Limit  int
	// Progress, if set, hears how indexing goes.
	Progress func(done, total int)
}

// Find returns the best matches, the exact ones first, and the number of all.
func Find(ctx context.Context, access *workspace.Access, request Request) (matches []Match, total int, err error) {
	places, err := access.Roots()
	if err != nil {
		return nil, 0, err
	}
	home := places[0].Checkout
	if request.Within != "" {
		place, err := access.Locate(request.Within)
		if err != nil {
			return nil, 0, err
		}
		defer place.Release()
		if _, err := place.Stat(); err != nil {
			return nil, 0, err
		}
		places = []workspace.Place{place}
	}
	for _, place := range places {
		view, err := place.AskIndex(ctx, nil, request.Progress)
		if err != nil {
			return nil, 0, err
		}
		found, count := view.Index.Find(request.Query, place.Path, request.Limit)
		total += count
		for _, match := range found {
			matches = append(matches, Match{Match: match, view: view, isElsewhere: place.Checkout != home})
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return lists.TrueFirst(a.Exact, b.Exact) })
	return lists.First(matches, request.Limit), total, nil
}
