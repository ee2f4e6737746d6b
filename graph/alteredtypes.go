package graph

import (
	"slices"

	"xfile/internal/code/facts"
)

// A file can hand a value from one function to another without naming its type or any of its
// members. None of its edges then rests on that type, yet a change to the type can break it:
//
//	save(load()) // load returns a Draft, and save takes a Post, which has gained a field

// maxDependents is where following a type costs more than checking every file.
const maxDependents = 2000

// filesWithAlteredTypes returns the files that may hold a value of a type whose members have changed. It
// follows the type through its dependents: the declarations that mention it in their own type or signature.
func (c *Comparison) filesWithAlteredTypes() map[string]bool {
	var queue []*Symbol
	isQueued := map[Identity]bool{}
	enqueue := func(s *Symbol) {
		if s != nil && !isQueued[s.Identity()] {
			isQueued[s.Identity()] = true
			queue = append(queue, s)
		}
	}
	after := c.index.Query()
	for _, a := range c.Alterations {
		if altersType(a) {
			enqueue(after.typeAround(a.latest()))
		}
	}
	files := map[string]bool{}
	for i := 0; i < len(queue); i++ {
		if i == maxDependents {
			return c.index.allFiles()
		}
		c.index.eachUse(queue[i], func(d *describer, use int) {
			files[d.file.Path] = true
			start, _ := d.span(d.edges[use])
			for _, id := range dependentsAt(d.file.File, start) {
				enqueue(newSymbol(d.file, id))
			}
		})
	}
	return files
}

func (x *Index) allFiles() map[string]bool {
	all := map[string]bool{}
	for _, file := range x.files {
		all[file] = true
	}
	return all
}

func declaresType(d *facts.Decl) bool { return d.Kind.HasInstances() || d.Kind == facts.KindAlias }

// altersType reports a change that can keep a value from fitting where it did.
func altersType(a Alteration) bool {
	s := a.latest()
	d := s.decl()
	switch {
	case a.Kind == BodyChanged:
		return d.Kind == facts.KindAlias
	case !s.file.IsCompiled(): // there, only a typed dictionary's required keys are checked where it is not named
		return d.Is(facts.Argument) && !d.Is(facts.Optional) && a.After != nil
	case declaresType(d):
		return a.Kind == SignatureChanged
	case a.Kind == Added:
		return isRequiredMember(s)
	}
	return s.ownerName() != ""
}

// typeAround returns the query's version of a type, or of the type that a member belongs to. It may return nil.
func (q *Query) typeAround(s *Symbol) *Symbol {
	switch {
	case declaresType(s.decl()):
		return q.Lookup(s.Path, s.UniqueName())
	case s.isDeclaredAwayFromType():
		return q.receiverOf(s)
	}
	return q.ownerOf(s)
}

// isDeclaredAwayFromType reports a member such as a Go method, whose type may be in another file.
func (s *Symbol) isDeclaredAwayFromType() bool { return s.file.Detail(s.id).Extends != 0 }

// dependentsAt returns the declarations whose type may include what is mentioned at an offset.
func dependentsAt(f *facts.File, offset int32) (dependents []facts.DeclID) {
	isInMethod := false
	for id := range f.Outline() {
		d := &f.Decls[id]
		if offset < d.Start || offset >= d.End {
			continue
		}
		bodyStart := f.Detail(id).BodyStart
		if bodyStart != 0 && offset >= bodyStart { // the signature has all the types that callers get
			return nil
		}
		dependents = append(dependents, id)
		isInMethod = isInMethod || d.Kind == facts.KindMethod
	}
	if isInMethod { // a class does not depend on what only its methods take or return
		return slices.DeleteFunc(dependents, func(id facts.DeclID) bool { return f.Decls[id].Kind.HasInstances() })
	}
	return dependents
}
