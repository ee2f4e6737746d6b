package graph

import (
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
}

// At returns the name at a line and a column in bytes, or nil if there is none or
// it cannot be resolved.
func (q *Query) At(path string, line, column int) *Occurrence {
	f := q.reader.whole(path)
	if f == nil {
		return nil
	}
	offset := f.Offset(line, column)
	// A cursor just past a name is still on it, unless another starts there.
	for _, at := range []int32{offset, offset - 1} {
		if found, isName := q.at(f, at); isName || offset <= 0 {
			return found
		}
	}
	return nil
}

// at prefers a reference to a declaration in the same place, as in an embedded field.
func (q *Query) at(f *lang.File, offset int32) (found *Occurrence, isName bool) {
	for i := range f.Exprs {
		if x := &f.Exprs[i]; x.Role != facts.NoRole && x.Start <= offset {
			if start, end := f.Span(facts.ExprID(i)); offset < end {
				if found, isName = occurrence(f, start, end, q.meanings(f, facts.ExprID(i))), true; found != nil {
					return found, true
				}
			}
		}
	}
	for i := range f.Decls {
		decl := &f.Decls[i]
		start, end := decl.NameStart, decl.NameStart+int32(len(f.Text(decl.Name)))
		switch {
		case offset < start || offset >= end:
		case decl.Kind == facts.KindImport, decl.Is(facts.Exporting) && len(q.meanings(f, decl.Value)) > 0:
			return occurrence(f, start, end, q.meanings(f, decl.Value)), true
		default:
			return occurrence(f, start, end, []*Symbol{newSymbol(f, facts.DeclID(i))}), true
		}
	}
	return nil, isName
}

func occurrence(f *lang.File, start, end int32, targets []*Symbol) *Occurrence {
	if len(targets) == 0 {
		return nil
	}
	place := rangeIn(f, start, end)
	return &Occurrence{place, targets, targets[0].file == f && targets[0].NameRange == place}
}

func (q *Query) meanings(f *lang.File, reference facts.ExprID) (targets []*Symbol) {
	if x := &f.Exprs[reference]; x.Role == facts.Echoed {
		reference = facts.ExprID(x.A)
	}
	if infer.ReadsLocal(f.File, reference) {
		f.Reaching(reference, func(id facts.DeclID) { targets = append(targets, newSymbol(f, id)) })
		return targets
	}
	d := q.resolvedWithin(f, f.Exprs[reference].Start, f.Exprs[reference].Start+1)
	for _, e := range d.edges {
		if e.link == infer.Names && e.from == int32(reference) {
			targets = append(targets, d.target(e))
		}
	}
	return targets
}

// LocalUses lists the uses of a Local symbol, and the places that assign it again.
func (q *Query) LocalUses(symbol *Symbol) (uses []Relationship) {
	d := q.resolved(symbol.Path)
	if d == nil || d.file.File != symbol.file.File {
		return nil
	}
	f := d.file
	first := f.Decls[symbol.id].First
	add := func(start, end int32) {
		uses = append(uses, d.use(Reference, start, end, symbol))
	}
	for _, e := range d.edges {
		if e.target == 0 && f.Decls[e.decl].First == first {
			uses = append(uses, d.relationship(e))
		}
	}
	for i := range f.Exprs {
		if id := facts.ExprID(i); f.Exprs[i].Name == f.Decls[first].Name && infer.ReadsLocal(f.File, id) {
			reads := false
			f.Reaching(id, func(binding facts.DeclID) { reads = reads || f.Decls[binding].First == first })
			if reads {
				add(f.Span(id))
			}
		}
	}
	for i, decl := range f.Decls {
		if decl.First == first && facts.DeclID(i) != symbol.id && !decl.Is(facts.OnInstance) {
			add(decl.NameStart, decl.NameStart+int32(len(symbol.Name)))
		}
	}
	sortByPlace(uses)
	return uses
}
