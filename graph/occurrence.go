package graph

import (
	"cmp"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// Occurrence is a name in a file, with what it means.
type Occurrence struct {
	Range Range
	// Targets has several symbols if the name can mean any of them.
	Targets []*Symbol
	// IsDeclaration is set if the name stands in its own declaration.
	IsDeclaration bool
	// Definitions has, for each of the Targets, the overload that a call of it chose, or else the target itself.
	Definitions []*Symbol
	// Constructor is the overload of a class's constructor that a call of the class chose, or nil.
	Constructor *Symbol
}

func (o *Occurrence) add(target, overload *Symbol) {
	o.Targets = append(o.Targets, target)
	o.Definitions = append(o.Definitions, cmp.Or(overload, target))
}

// placed completes an occurrence. It returns nil for one that has no meaning.
func (o *Occurrence) placed(f *lang.File, start, end int32) *Occurrence {
	if len(o.Targets) == 0 {
		return nil
	}
	o.Range = rangeIn(f, start, end)
	o.IsDeclaration = o.Targets[0].file == f && o.Targets[0].NameRange == o.Range
	return o
}

// At returns the name at a line and a column in bytes, or nil if there is none or
// it cannot be resolved.
func (q *Query) At(path string, line, column int) *Occurrence {
	f := q.reader.whole(path)
	if f == nil {
		return nil
	}
	offset := f.Offset(line, column)
	found, isName := q.at(f, offset)
	if !isName && offset > 0 {
		// A cursor just past a name is still on it.
		found, _ = q.at(f, offset-1)
	}
	return found
}

// at prefers a reference to a declaration in the same place, as in an embedded field.
func (q *Query) at(f *lang.File, offset int32) (found *Occurrence, isName bool) {
	for i := range f.Exprs {
		if f.Exprs[i].Role == facts.NoRole || f.Exprs[i].Start > offset {
			continue
		}
		start, end := f.Span(facts.ExprID(i))
		if offset >= end {
			continue
		}
		isName = true
		if found := q.meanings(f, facts.ExprID(i)).placed(f, start, end); found != nil {
			return found, true
		}
	}
	for i := range f.Decls {
		start, end := nameSpan(f, facts.DeclID(i))
		if start <= offset && offset < end {
			return q.declared(f, facts.DeclID(i)).placed(f, start, end), true
		}
	}
	return nil, isName
}

// declared returns what the name in a declaration means. For an import or a re-export, that is declared elsewhere.
func (q *Query) declared(f *lang.File, id facts.DeclID) *Occurrence {
	decl := &f.Decls[id]
	isImport := decl.Kind == facts.KindImport
	if isImport || decl.Is(facts.Exporting) {
		passedOn := q.meanings(f, decl.Value)
		if isImport || len(passedOn.Targets) > 0 {
			return passedOn
		}
	}
	found := &Occurrence{}
	found.add(newSymbol(f, id), nil)
	return found
}

// meanings returns an occurrence that has no place yet.
func (q *Query) meanings(f *lang.File, reference facts.ExprID) *Occurrence {
	if x := &f.Exprs[reference]; x.Role == facts.Echoed { // a closing tag means what its opening tag does
		reference = facts.ExprID(x.A)
	}
	found := &Occurrence{}
	if infer.ReadsLocal(f.File, reference) {
		f.Reaching(reference, func(id facts.DeclID) { found.add(newSymbol(f, id), nil) })
		return found
	}
	start := f.Exprs[reference].Start
	d := q.resolvedWithin(f, start, start+1)
	for _, e := range d.edges {
		if e.from != int32(reference) {
			continue
		}
		switch e.link {
		case infer.Names:
			found.add(d.target(e), d.overload(e))
		case infer.Constructs:
			found.Constructor = cmp.Or(found.Constructor, d.overload(e))
		}
	}
	return found
}

// LocalUses lists the uses of a Local symbol, and the places that assign it again.
func (q *Query) LocalUses(symbol *Symbol) []Relationship {
	d := q.resolved(symbol.Path)
	if d == nil || d.file.File != symbol.file.File {
		return nil
	}
	f := d.file
	first := symbol.decl().First
	var uses []Relationship
	for _, e := range d.edges {
		if e.target == ownFile && f.Decls[e.decl].First == first {
			uses = append(uses, d.relationship(e))
		}
	}
	// The reads of local variables have no edges.
	for i := range f.Exprs {
		if id := facts.ExprID(i); readsVariable(f, id, first) {
			start, end := f.Span(id)
			uses = append(uses, d.use(Reference, start, end, symbol))
		}
	}
	for i := range f.Decls {
		id := facts.DeclID(i)
		// An assignment to a field of an instance is a reference too, and so has an edge.
		if f.Decls[id].First == first && id != symbol.id && !f.Decls[id].Is(facts.OnInstance) {
			start, end := nameSpan(f, id)
			uses = append(uses, d.use(Reference, start, end, symbol))
		}
	}
	sortByPlace(uses)
	return uses
}

// readsVariable reports an expression that reads the local variable whose first declaration is given.
func readsVariable(f *lang.File, id facts.ExprID, first facts.DeclID) bool {
	if f.Exprs[id].Name != f.Decls[first].Name || !infer.ReadsLocal(f.File, id) {
		return false
	}
	reads := false
	f.Reaching(id, func(binding facts.DeclID) { reads = reads || f.Decls[binding].First == first })
	return reads
}
