package lspserver

import (
	"cmp"
	"context"
	"encoding/json"

	"go.lsp.dev/protocol"

	"xfile/graph"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
)

// item describes a symbol. Its data is the unique name, which outlasts edits.
func (f file) item(symbol *graph.Symbol) protocol.CallHierarchyItem {
	name, _ := json.Marshal(symbol.UniqueName()) // a string always encodes
	return protocol.CallHierarchyItem{
		Name: cmp.Or(symbol.UniqueName(), symbol.Path), Kind: kindOf(symbol), Detail: &symbol.Signature,
		URI: f.uriOf(f.Checkout, symbol.Path), Range: f.rangeOf(symbol.Range), SelectionRange: f.rangeOf(symbol.NameRange), Data: name,
	}
}

// items serves both hierarchies, whose items have the same members.
func (f file) items(symbols []*graph.Symbol) []protocol.CallHierarchyItem {
	items := []protocol.CallHierarchyItem{}
	for _, symbol := range symbols {
		items = append(items, f.item(symbol))
	}
	return items
}

func prepareHierarchy(wanted func(*graph.Symbol) bool) navigation {
	return navigation{"hierarchy", false, func(f file, _ *workspace.View, found *graph.Occurrence) any {
		if target := found.Targets[0]; wanted(target) && !target.Local {
			return f.items(found.Targets[:1])
		}
		return nil
	}}
}

func prepareCallHierarchy(ctx context.Context, r *request, params *protocol.CallHierarchyPrepareParams) (any, error) {
	return prepareHierarchy(func(s *graph.Symbol) bool { return s.QualifiedName != "" }).at(ctx, r, params.TextDocumentPositionParams)
}

func prepareTypeHierarchy(ctx context.Context, r *request, params *protocol.TypeHierarchyPrepareParams) (any, error) {
	return prepareHierarchy(related.IsType).at(ctx, r, params.TextDocumentPositionParams)
}

func (r *request) expand(
	ctx context.Context, item protocol.CallHierarchyItem, answer func(file, *workspace.View, *graph.Symbol) any,
) (any, error) {
	name := item.Name
	_ = json.Unmarshal(item.Data, &name) // a client may drop the data
	return r.withFile(item.URI, func(f file) (any, error) {
		return f.askIndex(ctx, func(view *workspace.View) any {
			if symbol := related.SymbolOrModule(view, f.Path, name); symbol != nil {
				return answer(f, view, symbol)
			}
			return nil
		})
	})
}

func (f file) ranges(all []graph.Range) (ranges []protocol.Range) {
	for _, r := range all {
		ranges = append(ranges, f.rangeOf(r))
	}
	return ranges
}

func incomingCalls(ctx context.Context, r *request, params *protocol.CallHierarchyIncomingCallsParams) (any, error) {
	return r.expand(ctx, params.Item, func(f file, view *workspace.View, symbol *graph.Symbol) any {
		calls := []protocol.CallHierarchyIncomingCall{}
		for _, caller := range related.Callers(view, symbol) {
			calls = append(calls, protocol.CallHierarchyIncomingCall{From: f.item(caller.Symbol), FromRanges: f.ranges(caller.At)})
		}
		return calls
	})
}

func outgoingCalls(ctx context.Context, r *request, params *protocol.CallHierarchyOutgoingCallsParams) (any, error) {
	return r.expand(ctx, params.Item, func(f file, view *workspace.View, symbol *graph.Symbol) any {
		calls := []protocol.CallHierarchyOutgoingCall{}
		for _, callee := range related.Callees(view, symbol) {
			calls = append(calls, protocol.CallHierarchyOutgoingCall{To: f.item(callee.Symbol), FromRanges: f.ranges(callee.At)})
		}
		return calls
	})
}

func supertypes(ctx context.Context, r *request, params *protocol.TypeHierarchySupertypesParams) (any, error) {
	return r.expand(ctx, protocol.CallHierarchyItem(params.Item), func(f file, view *workspace.View, symbol *graph.Symbol) any {
		return f.items(related.Supertypes(view, symbol))
	})
}

func subtypes(ctx context.Context, r *request, params *protocol.TypeHierarchySubtypesParams) (any, error) {
	return r.expand(ctx, protocol.CallHierarchyItem(params.Item), func(f file, view *workspace.View, symbol *graph.Symbol) any {
		return f.items(related.Subtypes(view, symbol))
	})
}
