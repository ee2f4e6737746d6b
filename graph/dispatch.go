package graph

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// IndirectUsers lists the uses that may reach a method through an interface or a base class.
// The Target of each is the method that it names there.
func (x *Index) IndirectUsers(method *Symbol) (uses []Relationship) {
	if method.Kind != "method" {
		return nil
	}
	for _, declared := range x.dispatchers(method) {
		x.eachUse(declared, func(d *describer, i int) {
			// A call through super picks the base's own method.
			if e := d.edges[i]; e.link == infer.Names && d.file.Exprs[d.file.Exprs[e.from].A].Op != facts.OpSuper {
				uses = append(uses, d.relationship(e))
			}
		})
	}
	sortByPlace(uses)
	return uses
}

// dispatchers returns the methods of bases and interfaces that a method stands in for.
func (x *Index) dispatchers(method *Symbol) []*Symbol {
	q := x.Query()
	if method.file.Detail(method.id).Extends != 0 {
		return x.interfaceMethods(q.receiverOf(method), method.Name)
	}
	found := []*Symbol{method}
	for i := 0; i < len(found) && i < maxSubclasses; i++ {
		line := found[i].NameRange.Start.Line
		for _, use := range q.UsesOnLines(found[i].Path, line, line) {
			isKnown := slices.ContainsFunc(found, func(s *Symbol) bool { return s.String() == use.Target.String() })
			if use.Type == Override && use.From == found[i].QualifiedName && !isKnown {
				found = append(found, use.Target)
			}
		}
	}
	return found[1:]
}

// receiverOf returns the query's version of the type of a method that is declared beside it, or nil.
func (q *Query) receiverOf(method *Symbol) (receiver *Symbol) {
	q.withEngine(func(e *infer.Engine) {
		if found, ok := e.ReceiverOf(method.declaration()); ok {
			receiver = newSymbol(found.File, found.ID)
		}
	})
	return receiver
}

// interfaceMethods returns the methods of a name in the interfaces that a type, or one that embeds it, implements without saying so.
func (x *Index) interfaceMethods(receiver *Symbol, name string) (found []*Symbol) {
	if receiver == nil {
		return nil
	}
	types := append([]*Symbol{receiver}, x.subclasses(receiver)...)
	x.each(func(d *describer) {
		f := d.file
		if f.Language != receiver.file.Language || !f.MayName(name) {
			return
		}
		for i, decl := range f.Decls {
			if decl.Kind != facts.KindMethod || f.Decls[decl.Parent].Kind != facts.KindInterface || f.Text(decl.Name) != name {
				continue
			}
			x.Query().withEngine(func(e *infer.Engine) {
				contract := infer.Ref{File: f, ID: decl.Parent}
				if slices.ContainsFunc(types, func(t *Symbol) bool { return e.MayImplement(t.declaration(), contract) }) {
					found = append(found, newSymbol(f, facts.DeclID(i)))
				}
			})
		}
	})
	return found
}

// maxSubclasses bounds a walk of a hierarchy.
const maxSubclasses = 2000

// subclasses returns the types that extend, implement or embed one, at any depth and also inside functions.
func (x *Index) subclasses(class *Symbol) []*Symbol {
	found, seen := []*Symbol{class}, map[infer.Ref]bool{class.declaration(): true}
	for i := 0; i < len(found) && i < maxSubclasses; i++ {
		x.eachUse(found[i], func(d *describer, use int) {
			e := d.edges[use]
			if relationshipType(d.file, e) != Inheritance {
				return
			}
			start, _ := d.span(e)
			subclass := infer.Ref{File: d.file, ID: innermostType(d.file.File, start)}
			if subclass.ID != 0 && !seen[subclass] {
				seen[subclass] = true
				found = append(found, newSymbol(subclass.File, subclass.ID))
			}
		})
	}
	return found[1:]
}

func innermostType(f *facts.File, offset int32) (innermost facts.DeclID) {
	for i, d := range f.Decls {
		if d.Kind.HasInstances() && d.Start <= offset && offset < d.End && d.Start >= f.Decls[innermost].Start {
			innermost = facts.DeclID(i)
		}
	}
	return innermost
}
