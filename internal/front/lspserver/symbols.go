package lspserver

import (
	"cmp"
	"context"
	"strings"

	"go.lsp.dev/protocol"

	"xfile/graph"
	"xfile/internal/checkout/workspace"
)

const maxWorkspaceSymbols = 100

var symbolKinds = map[string]protocol.SymbolKind{
	"module": protocol.SymbolKindModule, "class": protocol.SymbolKindClass, "interface": protocol.SymbolKindInterface,
	"type": protocol.SymbolKindClass, "function": protocol.SymbolKindFunction, "method": protocol.SymbolKindMethod,
	"field": protocol.SymbolKindField, "type parameter": protocol.SymbolKindTypeParameter,
}

func kindOf(symbol *graph.Symbol) protocol.SymbolKind {
	return cmp.Or(symbolKinds[symbol.Kind], protocol.SymbolKindVariable)
}

func containerOf(symbol *graph.Symbol) string {
	return strings.TrimSuffix(strings.TrimSuffix(symbol.QualifiedName, symbol.Name), ".")
}

func (f file) information(symbol *graph.Symbol, r graph.Range) protocol.SymbolInformation {
	info := protocol.SymbolInformation{Location: f.location(symbol.Path, r)}
	info.Name, info.Kind = symbol.Name, kindOf(symbol)
	if container := containerOf(symbol); container != "" {
		info.ContainerName = &container
	}
	return info
}

func documentSymbols(ctx context.Context, r *request, params *protocol.DocumentSymbolParams) (any, error) {
	return r.withFile(params.TextDocument.URI, func(f file) (any, error) {
		if !r.options.navigates("symbols", f.Path) {
			return nil, nil
		}
		return f.ask(ctx, func(view *workspace.View) any {
			symbols := view.Symbols(f.Path)
			if r.client.nestedSymbols {
				nested, _ := f.nest(symbols, nil)
				return nested
			}
			flat := []protocol.SymbolInformation{}
			for _, symbol := range symbols {
				flat = append(flat, f.information(symbol, symbol.Range))
			}
			return flat
		})
	})
}

// nest takes the symbols that belong to parent from the front of a list in source order.
func (f file) nest(symbols []*graph.Symbol, parent *graph.Symbol) (nested []protocol.DocumentSymbol, rest []*graph.Symbol) {
	nested = []protocol.DocumentSymbol{}
	for len(symbols) > 0 {
		symbol := symbols[0]
		name := symbol.QualifiedName
		if parent != nil {
			var isMember bool
			name, isMember = strings.CutPrefix(name, parent.QualifiedName+".")
			if !isMember || symbol.Range.Start.Line > parent.Range.End.Line {
				break
			}
		}
		entry := protocol.DocumentSymbol{Name: name, Detail: &symbol.Signature, Kind: kindOf(symbol),
			Range: f.rangeOf(symbol.Range), SelectionRange: f.rangeOf(symbol.NameRange)}
		entry.Children, symbols = f.nest(symbols[1:], symbol)
		nested = append(nested, entry)
	}
	return nested, symbols
}

func workspaceSymbols(ctx context.Context, r *request, params *protocol.WorkspaceSymbolParams) (any, error) {
	found := []protocol.SymbolInformation{}
	roots, _ := r.access.Roots() // with no folders, there are no symbols
	for _, root := range roots {
		f := file{r, root}
		view, err := f.AskIndex(ctx, r.edits(root.Checkout), nil)
		if err != nil {
			return nil, err
		}
		matches, _ := view.Index.Find(params.Query, ".", maxWorkspaceSymbols)
		for _, match := range matches {
			if r.options.navigates("symbols", match.Path) {
				found = append(found, f.information(match.Symbol, match.NameRange))
			}
		}
	}
	return found, nil
}
