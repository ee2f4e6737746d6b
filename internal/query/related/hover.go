package related

import (
	"slices"

	"xfile/graph"
	"xfile/internal/checkout/workspace"
)

const maxRelated = 8

// Hover is what there is to say about a symbol.
type Hover struct {
	*graph.Symbol
	// Construction is how a class is called, if that says more than its Signature.
	Construction string
	// Related is what the symbol calls and extends in other files or, for a module, what
	// the hovered file uses from it. More counts what did not fit.
	Related []Signature
	More    int
	Users   Users
}

// Signature is a declaration as a reader of other code needs to see it.
type Signature struct {
	Text, Path string
	Line       int
}

// HoverOn describes a symbol that is named in the file from. index may be nil.
func HoverOn(view *workspace.View, index *graph.Index, from string, symbol *graph.Symbol) Hover {
	h := Hover{Symbol: symbol}
	if symbol.Local {
		return h
	}
	if construction := view.Construction(symbol); construction != symbol.Signature {
		h.Construction = construction
	}
	h.Users = UsedBy(index, symbol.Path, symbol.QualifiedName)
	var entries []*entry
	if symbol.QualifiedName == "" {
		entries = usedFrom(view, index, from, symbol)
	} else {
		entries, _ = collect(view, index, symbol.Path, LinesOf(symbol))
		entries = slices.DeleteFunc(entries, func(e *entry) bool { return e.tier > tierOverridden && !e.extended })
	}
	for _, e := range entries[:min(len(entries), maxRelated)] {
		h.Related = append(h.Related, Signature{e.signature, e.Path, e.NameRange.Start.Line})
	}
	h.More = len(entries) - len(h.Related)
	return h
}

// usedFrom returns what a file uses from a module, the module's re-exports included.
func usedFrom(view *workspace.View, index *graph.Index, from string, module *graph.Symbol) []*entry {
	entries, _ := collect(view, index, from, LinesOf(view.Module(from)))
	return slices.DeleteFunc(entries, func(e *entry) bool {
		if e.Path == module.Path {
			return false
		}
		exported := view.Lookup(module.Path, e.Name)
		return exported == nil || exported.String() != e.String()
	})
}
