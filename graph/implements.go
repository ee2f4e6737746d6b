package graph

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// Implementers returns the types that implement an interface without saying so, as in Go.
// For a method of an interface, it returns theirs.
func (x *Index) Implementers(symbol *Symbol) (found []*Symbol) {
	symbol = x.inSnapshot(symbol)
	if symbol == nil {
		return nil
	}
	contract, isMethod := infer.Ref{File: symbol.file, ID: symbol.id}, symbol.file.Decls[symbol.id].Kind == facts.KindMethod
	if isMethod {
		contract.ID = symbol.file.Decls[symbol.id].Parent
	}
	if symbol.file.Decls[contract.ID].Kind != facts.KindInterface {
		return nil
	}
	var seen []infer.Ref
	x.eachType(symbol, facts.KindClass, func(e *infer.Engine, class infer.Ref) {
		methods, ok := e.Implements(class, contract)
		if isMethod {
			class, ok = methods[symbol.Name]
		}
		if ok && !slices.Contains(seen, class) {
			seen, found = append(seen, class), append(found, newSymbol(class.File, class.ID))
		}
	})
	return found
}

// Implemented returns the project's interfaces that a type implements without saying so.
func (x *Index) Implemented(symbol *Symbol) (found []*Symbol) {
	if symbol = x.inSnapshot(symbol); symbol == nil || symbol.file.Decls[symbol.id].Kind != facts.KindClass {
		return nil
	}
	x.eachType(symbol, facts.KindInterface, func(e *infer.Engine, contract infer.Ref) {
		if _, ok := e.Implements(infer.Ref{File: symbol.file, ID: symbol.id}, contract); ok {
			found = append(found, newSymbol(contract.File, contract.ID))
		}
	})
	return found
}

// inSnapshot returns the index's own version of a symbol, if its language has implicit interfaces.
func (x *Index) inSnapshot(symbol *Symbol) *Symbol {
	if !symbol.file.Language.HasImplicitInterfaces() {
		return nil
	}
	return x.Query().Lookup(symbol.Path, symbol.QualifiedName)
}

// eachType visits the top-level types of one kind in a symbol's language.
func (x *Index) eachType(like *Symbol, kind facts.Kind, visit func(*infer.Engine, infer.Ref)) {
	x.each(func(d *describer) {
		if d.file.Language != like.file.Language {
			return
		}
		// An engine's allowance of work is for one file.
		x.Query().withEngine(func(e *infer.Engine) {
			for id := range d.file.Outline() {
				if d.file.Decls[id].Kind == kind {
					visit(e, infer.Ref{File: d.file, ID: id})
				}
			}
		})
	})
}
