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
			e := d.edges[i]
			if e.link == infer.Names && !isThroughSuper(d.file.File, facts.ExprID(e.from)) {
				uses = append(uses, d.relationship(e))
			}
		})
	}
	sortByPlace(uses)
	return uses
}

// isThroughSuper reports super.method, which picks the base's own method and so reaches no override.
func isThroughSuper(f *facts.File, member facts.ExprID) bool {
	object := f.Exprs[member].A
	return f.Exprs[object].Op == facts.OpSuper
}

// dispatchers returns the methods of bases and interfaces that a method stands in for.
func (x *Index) dispatchers(method *Symbol) []*Symbol {
	q := x.Query()
	if method.file.Detail(method.id).Extends != 0 {
		return x.interfaceMethods(q.receiverOf(method), method.Name)
	}
	found := []*Symbol{method}
	for i := 0; i < len(found) && i < maxSubclasses; i++ {
		for _, overridden := range q.overriddenBy(found[i]) {
			if !slices.ContainsFunc(found, overridden.IsSameAs) {
				found = append(found, overridden)
			}
		}
	}
	return found[1:]
}

// overriddenBy returns the methods that a method directly replaces.
func (q *Query) overriddenBy(method *Symbol) []*Symbol {
	var overridden []*Symbol
	// The edge starts at the method's first declaration, which may be an overload or a getter.
	line := method.file.Line(method.file.Decls[method.decl().First].NameStart)
	for _, use := range q.UsesOnLines(method.Path, line, line) {
		if use.Type == Override && method.IsNamed(use.UniqueFrom) {
			overridden = append(overridden, use.Target)
		}
	}
	return overridden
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

// interfaceMethods returns the methods of a name in the interfaces that a type, or one that
// embeds it, implements without saying so.
func (x *Index) interfaceMethods(receiver *Symbol, name string) []*Symbol {
	if receiver == nil {
		return nil
	}
	types := append([]*Symbol{receiver}, x.subclasses(receiver)...)
	var found []*Symbol
	x.each(func(d *describer) {
		f := d.file
		if f.Language != receiver.file.Language || !d.mayName(name) {
			return
		}
		for i := range f.Decls {
			decl := &f.Decls[i]
			isInInterface := decl.Kind == facts.KindMethod && f.Decls[decl.Parent].Kind == facts.KindInterface
			if isInInterface && f.Text(decl.Name) == name && x.anyMayImplement(types, infer.Ref{File: f, ID: decl.Parent}) {
				found = append(found, newSymbol(f, facts.DeclID(i)))
			}
		}
	})
	return found
}

func (x *Index) anyMayImplement(types []*Symbol, contract infer.Ref) (may bool) {
	x.Query().withEngine(func(e *infer.Engine) {
		may = slices.ContainsFunc(types, func(t *Symbol) bool { return e.MayImplement(t.declaration(), contract) })
	})
	return may
}

// maxSubclasses bounds a walk of a hierarchy.
const maxSubclasses = 2000

// subclasses returns the types that extend, implement or embed one, at any depth and also inside functions.
func (x *Index) subclasses(class *Symbol) []*Symbol {
	found := []*Symbol{class}
	seen := map[infer.Ref]bool{class.declaration(): true}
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

// innermostType returns the smallest class or interface around an offset, or 0.
func innermostType(f *facts.File, offset int32) (innermost facts.DeclID) {
	for i, d := range f.Decls {
		isAround := d.Kind.HasInstances() && d.Start <= offset && offset < d.End
		if isAround && d.Start >= f.Decls[innermost].Start {
			innermost = facts.DeclID(i)
		}
	}
	return innermost
}
