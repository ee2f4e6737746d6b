package ops

import (
	"context"
	"slices"
	"strings"

	"xfile/graph"
	"xfile/internal/base/fault"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
)

type findInput struct {
	Query    string `arg:"query" required:"" help:"A name, part of one, some of its words, or Class.method."`
	Filepath string `arg:"filepath,file_path" help:"Search only this file, folder or worktree."`
	Limit    int    `arg:"limit" min:"1" max:"200" help:"Default 20."`
}

// Found is the result of find_symbol.
type Found struct {
	Symbols []Declaration `json:"symbols"`
	Total   int           `json:"total"`
	Note    string        `json:"note,omitempty"`
}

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

func declarationOf(view *workspace.View, symbol *graph.Symbol) Declaration {
	lines := related.LinesOf(symbol)
	if lines.Last > lines.First && symbol.Range.End.Column == 0 { // a file's range ends after its last line
		lines.Last--
	}
	return Declaration{Symbol: symbol.String(), Kind: symbol.Kind, Signature: symbol.Signature, Doc: related.Summary(symbol.Doc),
		Path: symbol.Path, Line: lines.First, EndLine: lines.Last, Test: view.IsTest(symbol.Path)}
}

var findSymbol = define(Operation{
	Name: "find_symbol", Set: "code",
	Description: "Find declarations by name, best match first, with signatures and first and last lines. " +
		"Unlike grep, it skips uses, comments and strings.",
}, findSymbols)

func findSymbols(ctx context.Context, call *Call, in findInput) (Found, error) {
	if strings.TrimSpace(in.Query) == "" {
		return Found{}, fault.New(fault.InvalidArgument, "query is blank").With("field", "query").Suggest("Pass a name or a part of one.")
	}
	if in.Limit == 0 {
		in.Limit = 20
	}
	found, total, err := call.find(ctx, in.Query, in.Filepath, in.Limit)
	if err != nil {
		return Found{}, err
	}
	all := []Declaration{}
	for _, match := range found {
		d := declarationOf(match.view, match.Symbol)
		d.Symbol = match.spec()
		all = append(all, d)
	}
	page := func(count int) Found {
		if count == total {
			return Found{Symbols: all, Total: total}
		}
		return Found{all[:count], total, "More match. Narrow the query, pass filepath, or raise limit."}
	}
	return page(call.largestThatFits(len(all), func(count int) any { return page(count) })), nil
}

type foundSymbol struct {
	graph.Match
	view     *workspace.View
	checkout *workspace.Checkout
	// elsewhere is set if relative paths would not lead to the symbol's checkout.
	elsewhere bool
}

func (f foundSymbol) spec() string {
	if f.elsewhere {
		return f.checkout.Tree.Abs(f.Path) + "::" + f.QualifiedName
	}
	return f.String()
}

// find searches one path or, if that is "", every root.
func (c *Call) find(ctx context.Context, query, within string, limit int) (found []foundSymbol, total int, err error) {
	places, err := c.Access.Roots()
	if err != nil {
		return nil, 0, err
	}
	first := places[0].Checkout
	if within != "" {
		place, err := c.Access.Locate(within)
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
		view, err := place.AskIndex(ctx, nil, c.Progress)
		if err != nil {
			return nil, 0, err
		}
		matches, count := view.Index.Find(query, place.Path, limit)
		total += count
		for _, match := range matches {
			found = append(found, foundSymbol{match, view, place.Checkout, place.Checkout != first})
		}
	}
	slices.SortStableFunc(found, func(a, b foundSymbol) int { return rank(b.Exact) - rank(a.Exact) })
	return found[:min(len(found), limit)], total, nil
}

func rank(better bool) int {
	if better {
		return 1
	}
	return 0
}
