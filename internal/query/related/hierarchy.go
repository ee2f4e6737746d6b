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
func SymbolOrModule(view *workspace.View, path, name string) *graph.Symbol {
	if name == "" {
		return view.Module(path)
	}
	return view.Lookup(path, name)
}

// Calls are the places where one symbol calls another.
type Calls struct {
	// Symbol is the other end.
	*graph.Symbol
	At []graph.Range
}

// Callers returns the functions, classes and files whose code calls a symbol.
func Callers(view *workspace.View, symbol *graph.Symbol) []Calls {
	return groupCalls(view.Index.UsersOf(symbol).Callers(), func(use graph.Relationship) *graph.Symbol {
		return SymbolOrModule(view, use.Path, use.UniqueFrom)
	})
}

// Callees returns what a symbol's own code calls.
func Callees(view *workspace.View, symbol *graph.Symbol) []Calls {
	return groupCalls(view.Uses(symbol.Path), func(use graph.Relationship) *graph.Symbol {
		if use.UniqueFrom != symbol.UniqueName() || use.Implicit || use.Target.Local {
			return nil
		}
		return use.Target
	})
}

// groupCalls leaves out the calls for which otherEnd gives nil.
func groupCalls(uses []graph.Relationship, otherEnd func(graph.Relationship) *graph.Symbol) (calls []Calls) {
	positions := map[graph.Identity]int{}
	for _, use := range uses {
		if use.Type != graph.Call {
			continue
		}
		end := otherEnd(use)
		if end == nil {
			continue
		}
		i, isKnown := positions[end.Identity()]
		if !isKnown {
			i = len(calls)
			positions[end.Identity()] = i
			calls = append(calls, Calls{Symbol: end})
		}
		calls[i].At = append(calls[i].At, use.Range)
	}
	return calls
}

// Supertypes returns what a type directly extends or implements.
func Supertypes(view *workspace.View, symbol *graph.Symbol) []*graph.Symbol {
	return distinct(append(view.Bases(symbol), view.Index.Implemented(symbol)...))
}

// Subtypes returns the types that directly extend or implement a type, or the methods that
// directly override a method.
func Subtypes(view *workspace.View, symbol *graph.Symbol) (found []*graph.Symbol) {
	for _, use := range view.Index.UsersOf(symbol).OfType(graph.Inheritance, graph.Override) {
		user := view.Lookup(use.Path, use.UniqueFrom)
		if user == nil {
			continue
		}
		// For a class inside a function, the user is that function, which is no subtype.
		declarations := append(user.Overloads(), user)
		isNamedByUse := func(d *graph.Symbol) bool { return d.NameRange == use.Range }
		isOverride := use.Type == graph.Override && slices.ContainsFunc(declarations, isNamedByUse)
		if IsType(user) || isOverride {
			found = append(found, user)
		}
	}
	return distinct(append(found, view.Index.Implementers(symbol)...))
}

// Implementations is Subtypes, followed to any depth. For an overloaded function, it starts with its body.
func Implementations(view *workspace.View, symbol *graph.Symbol) []*graph.Symbol {
	all := []*graph.Symbol{symbol}
	seen := map[graph.Identity]bool{symbol.Identity(): true}
	for i := 0; i < len(all); i++ {
		for _, below := range Subtypes(view, all[i]) {
			if !seen[below.Identity()] {
				seen[below.Identity()] = true
				all = append(all, below)
			}
		}
	}
	if body := symbol.Implementation(); body != nil {
		all[0] = body
		return all
	}
	return all[1:]
}

func distinct(symbols []*graph.Symbol) []*graph.Symbol {
	seen := map[graph.Identity]bool{}
	return slices.DeleteFunc(symbols, func(s *graph.Symbol) bool {
		isRepeated := seen[s.Identity()]
		seen[s.Identity()] = true
		return isRepeated
	})
}
