package lspserver

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"xfile/graph"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
)

// navigation is a kind of request about the name at a position.
type navigation struct {
	feature    string
	needsIndex bool
	answer     func(file, *workspace.View, *graph.Occurrence) any
}

// at gives no answer for a name that cannot be resolved, or where another server navigates.
func (n navigation) at(ctx context.Context, r *request, params protocol.TextDocumentPositionParams) (any, error) {
	return r.withFile(params.TextDocument.URI, func(f file) (any, error) {
		if !r.options.navigates(n.feature, f.Path) {
			return nil, nil
		}
		ask := f.ask
		if n.needsIndex {
			ask = f.askIndex
		}
		return ask(ctx, func(view *workspace.View) any {
			if found := f.at(view, params.Position); found != nil {
				return n.answer(f, view, found)
			}
			return nil
		})
	})
}

func (f file) locationsOf(symbols []*graph.Symbol) []protocol.Location {
	locations := []protocol.Location{}
	for _, symbol := range symbols {
		locations = append(locations, f.location(symbol.Path, symbol.NameRange))
	}
	return locations
}

func definition(ctx context.Context, r *request, params *protocol.DefinitionParams) (any, error) {
	return navigation{"definition", false, func(f file, _ *workspace.View, found *graph.Occurrence) any {
		return f.locationsOf(found.Definitions)
	}}.at(ctx, r, params.TextDocumentPositionParams)
}

func implementation(ctx context.Context, r *request, params *protocol.ImplementationParams) (any, error) {
	return navigation{"implementation", true, func(f file, view *workspace.View, found *graph.Occurrence) any {
		return f.locationsOf(related.Implementations(view, found.Targets[0]))
	}}.at(ctx, r, params.TextDocumentPositionParams)
}

func references(ctx context.Context, r *request, params *protocol.ReferenceParams) (any, error) {
	list := func(f file, view *workspace.View, found *graph.Occurrence) any {
		locations := []protocol.Location{}
		if params.Context.IncludeDeclaration {
			locations = f.locationsOf(found.Targets)
		}
		seen := map[protocol.Location]bool{}
		for _, target := range found.Targets {
			seen[f.location(target.Path, target.NameRange)] = true
		}
		for _, target := range found.Targets {
			for _, use := range view.References(view.Index, target) {
				if location := f.location(use.Path, use.Range); !seen[location] {
					seen[location], locations = true, append(locations, location)
				}
			}
		}
		return locations
	}
	// A local variable should not wait for the index.
	result, err := navigation{"references", false, func(f file, view *workspace.View, found *graph.Occurrence) any {
		if slices.ContainsFunc(found.Targets, (*graph.Symbol).NeedsIndex) {
			return needsIndex{}
		}
		return list(f, view, found)
	}}.at(ctx, r, params.TextDocumentPositionParams)
	if _, again := result.(needsIndex); again && err == nil {
		return navigation{"references", true, list}.at(ctx, r, params.TextDocumentPositionParams)
	}
	return result, err
}

type needsIndex struct{}
