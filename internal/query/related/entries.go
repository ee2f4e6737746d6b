package related

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xfile/graph"
	"xfile/internal/checkout/workspace"
)

// entry is one signature of another file that some lines use. A function has one for each overload that they call.
type entry struct {
	// Symbol is the declaration that is shown: the chosen overload, or else the target.
	*graph.Symbol
	target *graph.Symbol
	// constructor is the overload that a call of a class chose, if any.
	constructor *graph.Symbol

	// count is how often the lines use it, imports aside.
	count            int
	called, extended bool
	// chosen is set if some call certainly chose this overload.
	chosen bool
	// unchosen is how many overloads there are, if the signature is one of them and a use may mean another.
	unchosen int
	// overriddenAt is the line of the method that overrides it.
	overriddenAt int

	signature string
	tier      tier
	score     float64
	statement Statement
}

// entryKey is equal for the uses that are shown by one signature.
type entryKey struct{ shown, constructor declarationKey }

type declarationKey struct {
	path, kind string
	at         graph.Position
	// signature tells apart the overloads that a comment declares, which have the place of their implementation.
	signature string
}

func keyOf(symbol *graph.Symbol) declarationKey {
	if symbol == nil {
		return declarationKey{}
	}
	return declarationKey{path: symbol.Path, kind: symbol.Kind, at: symbol.NameRange.Start, signature: symbol.Signature}
}

// entriesOf returns what some lines of a file use from other files, in the order of first use.
func entriesOf(view *workspace.View, path string, lines Lines) []*entry {
	uses := view.UsesOnLines(path, lines.First, lines.Last)
	// A call of a class is two uses in one place: of the class, and implicitly of its constructor.
	constructions := map[graph.Range]graph.Relationship{}
	for _, use := range uses {
		if use.Implicit {
			constructions[use.Range] = use
		}
	}
	var entries []*entry
	byKey := map[entryKey]*entry{}
	for _, use := range uses {
		if use.Target.Path == path || use.Target.Signature == "" || use.Implicit {
			continue
		}
		construction := constructions[use.Range]
		shown := use.Target
		if use.Overload != nil && use.Overload.Signature != "" {
			shown = use.Overload
		}
		key := entryKey{shown: keyOf(shown), constructor: keyOf(construction.Overload)}
		e := byKey[key]
		if e == nil {
			e = &entry{Symbol: shown, target: use.Target, constructor: construction.Overload, tier: tierImported}
			byKey[key] = e
			entries = append(entries, e)
		}
		e.add(use)
		e.noteChoice(use, construction)
	}
	entries = withoutSuperseded(entries)
	for _, e := range entries {
		e.signature = e.signatureIn(view)
	}
	return entries
}

func (e *entry) add(use graph.Relationship) {
	need := tierRead
	switch use.Type {
	case graph.Import:
		return
	case graph.Call:
		need = tierCalled
		e.called = true
	case graph.Inheritance:
		need = tierCalled
		e.extended = true
	case graph.Override:
		need = tierOverridden
		e.overriddenAt = cmp.Or(e.overriddenAt, use.Range.Start.Line)
	}
	e.tier = min(e.tier, need)
	e.count++
}

// noteChoice records whether a use chose among overloads. If it did not, and there is no implementation
// to show, one of them stands for all, and the reader must not take it for the one that applies.
func (e *entry) noteChoice(use, construction graph.Relationship) {
	if use.Overload != nil || construction.Overload != nil {
		e.chosen = true
		return
	}
	if use.Type == graph.Import {
		return
	}
	e.unchosen = max(e.unchosen, overloadsBeside(cmp.Or(construction.Target, use.Target)))
}

// overloadsBeside returns how many overloads a function has, if the declaration is one of them.
func overloadsBeside(symbol *graph.Symbol) int {
	if number, count := symbol.OverloadNumber(); number > 0 {
		return count
	}
	return 0
}

// withoutSuperseded drops the entry of a symbol that is only imported or named, if that of a chosen overload says more.
func withoutSuperseded(entries []*entry) []*entry {
	hasChoice := map[graph.Identity]bool{}
	for _, e := range entries {
		if e.chosen {
			hasChoice[e.target.Identity()] = true
		}
	}
	if len(hasChoice) == 0 {
		return entries
	}
	return slices.DeleteFunc(entries, func(e *entry) bool {
		isNeeded := e.chosen || e.called || e.overriddenAt != 0
		return !isNeeded && hasChoice[e.target.Identity()]
	})
}

// signatureIn shows a class by how it is constructed, unless the lines only name it as a type or a base.
func (e *entry) signatureIn(view *workspace.View) string {
	if e.constructor != nil {
		return cmp.Or(e.ConstructionBy(e.constructor), e.Signature)
	}
	isBareBase := e.extended && saysOnlyName(e.Signature, e.Symbol)
	if e.called || e.tier == tierImported || isBareBase {
		return cmp.Or(view.Construction(e.Symbol), e.Signature)
	}
	return e.Signature
}

// saysOnlyName reports a signature that would tell its reader nothing: after the name, it has at most a placeholder.
func saysOnlyName(signature string, symbol *graph.Symbol) bool {
	_, rest, hasName := strings.Cut(signature, symbol.QualifiedName)
	if !hasName {
		return false
	}
	switch strings.TrimPrefix(rest, " = ") {
	case "", symbol.Name, "None", "null", " struct", " interface":
		return true
	}
	return false
}

// doc takes the function's if the overload has none of its own.
func (e *entry) doc() string { return cmp.Or(e.Doc, e.target.Doc) }

// remarks say what the signature does not.
func (e *entry) remarks() (remarks []string) {
	if e.unchosen > 1 {
		remarks = append(remarks, fmt.Sprintf("one of %d overloads", e.unchosen))
	}
	if e.overriddenAt != 0 {
		remarks = append(remarks, fmt.Sprintf("overridden at line %d", e.overriddenAt))
	}
	return remarks
}

// identify gives each entry a subject that outlasts a move within its file. Overloads are
// subjects of their own, and so is the constructor of a class.
func identify(view *workspace.View, entries []*entry) {
	symbolsByFile := map[string][]*graph.Symbol{}
	for _, e := range entries {
		if symbolsByFile[e.Path] == nil {
			symbolsByFile[e.Path] = view.Symbols(e.Path)
		}
		// A name may be declared again, as in the branches of an if.
		earlier := 0
		for _, other := range symbolsByFile[e.Path] {
			if other.NameRange.Start.Line < e.target.NameRange.Start.Line && other.IsSameAs(e.target) {
				earlier++
			}
		}
		isConstruction := e.signature != e.Signature
		parameters := cmp.Or(e.constructor, e.Symbol).Identity().Parameters
		e.statement = Statement{Subject: fmt.Sprint(e.target, earlier, isConstruction, parameters), Content: e.signature}
	}
}
