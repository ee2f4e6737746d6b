package related

import (
	"slices"

	"xfile/graph"
	"xfile/internal/checkout/workspace"
)

// The views given to the functions in this file must have an Index.

// IsType reports a symbol that can have supertypes and subtypes.
func IsType(symbol *graph.Symbol) bool { return symbol.Kind == "class" || symbol.Kind == "interface" }

// SymbolOrModule returns a declaration of a file or, for the name "", the file.
func SymbolOrModule(view *workspace.View, path, qualifiedName string) *graph.Symbol {
	if qualifiedName == "" {
		return view.Module(path)
	}
	return view.Lookup(path, qualifiedName)
}

// Calls are the places where one symbol calls another.
type Calls struct {
	// Symbol is the other end.
	*graph.Symbol
	At []graph.Range
}

// Callers returns the functions, classes and files whose code calls a symbol.
func Callers(view *workspace.View, symbol *graph.Symbol) []Calls {
	return groupCalls(view.Index.Users(symbol), func(use graph.Relationship) *graph.Symbol {
		return SymbolOrModule(view, use.Path, use.From)
	})
}

// Callees returns what a symbol's own code calls.
func Callees(view *workspace.View, symbol *graph.Symbol) []Calls {
	return groupCalls(view.Uses(symbol.Path), func(use graph.Relationship) *graph.Symbol {
		if use.From != symbol.QualifiedName || use.Implicit || use.Target.Local {
			return nil
		}
		return use.Target
	})
}

func groupCalls(uses []graph.Relationship, otherEnd func(graph.Relationship) *graph.Symbol) (calls []Calls) {
	index := map[string]int{}
	for _, use := range uses {
		if use.Type != graph.Call {
			continue
		}
		if end := otherEnd(use); end != nil {
			i, known := index[end.String()]
			if !known {
				i, index[end.String()], calls = len(calls), len(calls), append(calls, Calls{Symbol: end})
			}
			calls[i].At = append(calls[i].At, use.Range)
		}
	}
	return calls
}

// Supertypes returns what a type directly extends or implements.
func Supertypes(view *workspace.View, symbol *graph.Symbol) (types []*graph.Symbol) {
	for _, use := range view.Uses(symbol.Path) {
		if use.Type == graph.Inheritance && use.From == symbol.QualifiedName {
			types = append(types, use.Target)
		}
	}
	return distinct(append(types, view.Index.Implemented(symbol)...))
}

// Subtypes returns the types that directly extend or implement a type, or the methods that
// directly override a method.
func Subtypes(view *workspace.View, symbol *graph.Symbol) (found []*graph.Symbol) {
	for _, use := range view.Index.Users(symbol) {
		if use.Type != graph.Inheritance && use.Type != graph.Override {
			continue
		}
		// A class inside a function has that function as its From.
		if user := view.Lookup(use.Path, use.From); user != nil && (IsType(user) || use.Type == graph.Override && user.NameRange == use.Range) {
			found = append(found, user)
		}
	}
	return distinct(append(found, view.Index.Implementers(symbol)...))
}

// Implementations is Subtypes, followed to any depth.
func Implementations(view *workspace.View, symbol *graph.Symbol) []*graph.Symbol {
	all, seen := []*graph.Symbol{symbol}, map[string]bool{symbol.String(): true}
	for i := 0; i < len(all); i++ {
		for _, below := range Subtypes(view, all[i]) {
			if !seen[below.String()] {
				seen[below.String()], all = true, append(all, below)
			}
		}
	}
	return all[1:]
}

func distinct(symbols []*graph.Symbol) []*graph.Symbol {
	seen := map[string]bool{}
	return slices.DeleteFunc(symbols, func(s *graph.Symbol) bool {
		repeated := seen[s.String()]
		seen[s.String()] = true
		return repeated
	})
}
