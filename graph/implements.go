package graph

import (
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
	contract := symbol.declaration()
	isMethod := symbol.decl().Kind == facts.KindMethod
	if isMethod {
		contract.ID = symbol.decl().Parent
	}
	if symbol.file.Decls[contract.ID].Kind != facts.KindInterface {
		return nil
	}
	// Types that embed one another share its methods.
	seen := map[infer.Ref]bool{}
	x.eachType(symbol, facts.KindClass, func(e *infer.Engine, class infer.Ref) {
		methods, implements := e.Implements(class, contract)
		implementer := class
		if isMethod {
			implementer, implements = methods[symbol.Name]
		}
		if implements && !seen[implementer] {
			seen[implementer] = true
			found = append(found, newSymbol(implementer.File, implementer.ID))
		}
	})
	return found
}

// Implemented returns the project's interfaces that a type implements without saying so.
func (x *Index) Implemented(symbol *Symbol) (found []*Symbol) {
	symbol = x.inSnapshot(symbol)
	if symbol == nil || symbol.decl().Kind != facts.KindClass {
		return nil
	}
	x.eachType(symbol, facts.KindInterface, func(e *infer.Engine, contract infer.Ref) {
		if _, ok := e.Implements(symbol.declaration(), contract); ok {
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
	return x.Query().Lookup(symbol.Path, symbol.UniqueName())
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
