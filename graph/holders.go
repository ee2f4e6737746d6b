package graph

import (
	"slices"

	"xfile/internal/code/facts"
)

// A file can hand a value from one function to another without naming its type or any of its
// members. None of its edges then rests on that type, yet a change to the type can break it.

// holdersOfAlteredTypes returns the files that may hold a value of a type whose members have changed.
// It follows the type through every declaration that mentions it in its own type or signature.
func (c *Comparison) holdersOfAlteredTypes() map[string]bool {
	var carriers []*Symbol
	seen, holders := map[string]bool{}, map[string]bool{}
	add := func(carrier *Symbol) {
		if carrier != nil && !seen[carrier.String()] {
			seen[carrier.String()] = true
			carriers = append(carriers, carrier)
		}
	}
	after := c.after.Query()
	for _, a := range c.Alterations {
		if altersType(a) {
			add(after.typeOf(a.symbol()))
		}
	}
	for i := 0; i < len(carriers); i++ {
		if i == maxCarriers {
			return c.after.allFiles()
		}
		c.after.eachUse(carriers[i], func(d *describer, use int) {
			holders[d.file.Path] = true
			start, _ := d.span(d.edges[use])
			for _, id := range carriersAt(d.file.File, start) {
				add(newSymbol(d.file, id))
			}
		})
	}
	return holders
}

// maxCarriers is where following a type costs more than looking at every file.
const maxCarriers = 2000

func (x *Index) allFiles() map[string]bool {
	all := map[string]bool{}
	for _, file := range x.files {
		all[file] = true
	}
	return all
}

// altersType reports a change that can keep a value from fitting where it did.
func altersType(a Alteration) bool {
	s := a.symbol()
	d, language := s.decl(), s.file.Language
	isType := d.Kind.HasInstances() || d.Kind == facts.KindAlias
	switch {
	case a.Kind == BodyChanged:
		return d.Kind == facts.KindAlias
	case !language.IsCompiled(s.Path): // there, only a typed dictionary is checked where it is not named
		return d.Is(facts.Argument) && !d.Is(facts.Optional) && a.After != nil
	case isType:
		return a.Kind == SignatureChanged
	case a.Kind == Added:
		isRequired := language.IsMatchedByMembers(s.file.Decls[d.Parent].Kind)
		return s.ownerName() != "" && isRequired && !d.Is(facts.Optional)
	}
	return s.ownerName() != ""
}

// typeOf returns the query's version of a type, or of the type that a member belongs to.
func (q *Query) typeOf(s *Symbol) *Symbol {
	switch d := s.decl(); {
	case d.Kind.HasInstances(), d.Kind == facts.KindAlias:
		return q.Lookup(s.Path, s.QualifiedName)
	case s.file.Detail(s.id).Extends != 0:
		return q.receiverOf(s)
	}
	return q.Lookup(s.Path, s.ownerName())
}

// carriersAt returns the declarations whose type may include what is mentioned at an offset.
func carriersAt(f *facts.File, offset int32) (carriers []facts.DeclID) {
	for id := range f.Outline() {
		d := &f.Decls[id]
		if offset < d.Start || offset >= d.End {
			continue
		}
		if bodyStart := f.Detail(id).BodyStart; bodyStart != 0 && offset >= bodyStart {
			return nil
		}
		carriers = append(carriers, id)
	}
	// A class is no carrier of what only its methods take or return.
	if slices.ContainsFunc(carriers, func(id facts.DeclID) bool { return f.Decls[id].Kind == facts.KindMethod }) {
		return slices.DeleteFunc(carriers, func(id facts.DeclID) bool { return f.Decls[id].Kind.HasInstances() })
	}
	return carriers
}
