package related

import (
	"cmp"
	"fmt"
	"slices"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/checkout/workspace"
)

const maxRelated = 8

// Hover is what there is to say about a symbol.
type Hover struct {
	// Symbol is the overload that a call chose, if the name is that of such a call.
	*graph.Symbol
	// Doc is the overload's, or else its function's.
	Doc string
	// Overloads says which of several signatures is shown, or is empty.
	Overloads string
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

// HoverOn describes the first meaning of a name in the file from. index may be nil.
func HoverOn(view *workspace.View, index *graph.Index, from string, name *graph.Occurrence) Hover {
	symbol, shown := name.Targets[0], shownDefinition(name)
	h := Hover{Symbol: shown, Doc: cmp.Or(shown.Doc, symbol.Doc), Overloads: describeOverloads(name)}
	if symbol.Local {
		return h
	}
	construction := view.Construction(symbol)
	if name.Constructor != nil {
		construction = symbol.ConstructionBy(name.Constructor)
	}
	if construction != symbol.Signature {
		h.Construction = construction
	}
	h.Users = UsedBy(index, symbol.Path, symbol.UniqueName())

	var entries []*entry
	if symbol.IsModule() {
		entries = usedFrom(view, index, from, symbol)
	} else {
		entries, _ = rankedEntries(view, index, symbol.Path, LinesOf(symbol))
		entries = slices.DeleteFunc(entries, func(e *entry) bool { return e.tier > tierOverridden && !e.extended })
	}
	for _, e := range lists.First(entries, maxRelated) {
		h.Related = append(h.Related, Signature{Text: e.signature, Path: e.Path, Line: e.NameRange.Start.Line})
	}
	h.More = len(entries) - len(h.Related)
	return h
}

func describeOverloads(name *graph.Occurrence) string {
	shown := cmp.Or(name.Constructor, shownDefinition(name))
	number, count := shown.OverloadNumber()
	// Without a call that chose it, an overload only stands for its function, unless it is hovered itself.
	isCertain := shown != name.Targets[0] || name.IsDeclaration
	switch {
	case count < 2:
		return ""
	case number == 0:
		return fmt.Sprintf("has %d overloads", count)
	case !isCertain:
		return fmt.Sprintf("one of %d overloads", count)
	}
	return fmt.Sprintf("overload %d of %d", number, count)
}

// usedFrom returns what a file uses from a module, the module's re-exports included.
func usedFrom(view *workspace.View, index *graph.Index, from string, module *graph.Symbol) []*entry {
	entries, _ := rankedEntries(view, index, from, LinesOf(view.Module(from)))
	return slices.DeleteFunc(entries, func(e *entry) bool {
		return e.Path != module.Path && !slices.ContainsFunc(view.LookupAll(module.Path, e.Name), e.target.IsSameAs)
	})
}

// shownDefinition prefers an overload that the call chose. It need not be of the first meaning: a.pyi has those of a.py.
func shownDefinition(name *graph.Occurrence) *graph.Symbol {
	for i, definition := range name.Definitions {
		if definition != name.Targets[i] {
			return definition
		}
	}
	return name.Definitions[0]
}
