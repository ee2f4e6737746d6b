package graph

import (
	"cmp"
	"slices"
	"sort"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// describer turns one file's edges, which are only numbers, into Relationships.
type describer struct {
	*result
	file *lang.File

	// These are filled in on first use.
	symbols map[edge]*Symbol
	scopes  []facts.DeclID // the file's functions and classes, by start
}

// describe returns nil for a file that does not exist.
func describe(r *result) *describer {
	if len(r.dependencies) == 0 || r.dependencies[ownFile].in.file == nil {
		return nil
	}
	return &describer{result: r, file: r.dependencies[ownFile].in.file}
}

func (r *result) targetFile(e edge) *lang.File { return r.dependencies[e.target].in.file }

// target returns the same Symbol for all the edges to one declaration.
func (d *describer) target(e edge) *Symbol {
	key := edge{target: e.target, decl: e.decl}
	symbol := d.symbols[key]
	if symbol != nil {
		return symbol
	}
	if d.symbols == nil {
		d.symbols = map[edge]*Symbol{}
	}
	symbol = newSymbol(d.targetFile(e), e.decl)
	d.symbols[key] = symbol
	return symbol
}

// overload returns the signature that an edge's call chose, or nil.
func (d *describer) overload(e edge) *Symbol {
	if id := e.overload.id(); id != 0 {
		return newOverload(d.targetFile(e), id)
	}
	return nil
}

// span returns where the name behind an edge stands.
func (d *describer) span(e edge) (start, end int32) {
	if e.link == infer.Overrides {
		return nameSpan(d.file, facts.DeclID(e.from))
	}
	return d.file.Span(facts.ExprID(e.from))
}

func nameSpan(f *lang.File, id facts.DeclID) (start, end int32) {
	start = f.Decls[id].NameStart
	return start, start + int32(len(f.Name(id)))
}

func relationshipType(f *lang.File, e edge) RelationshipType {
	if e.link == infer.Overrides {
		return Override
	}
	switch f.Exprs[e.from].Role {
	case facts.Called:
		return Call
	case facts.Extended:
		return Inheritance
	case facts.Imported, facts.ImportedModule, facts.ImportPrefix:
		return Import
	}
	return Reference
}

func (d *describer) relationship(e edge) Relationship {
	start, end := d.span(e)
	use := d.use(relationshipType(d.file, e), start, end, d.target(e))
	use.Overload = d.overload(e)
	use.Implicit = e.link == infer.Constructs
	return use
}

// use describes the use of a symbol by a span of the file.
func (d *describer) use(kind RelationshipType, start, end int32, target *Symbol) Relationship {
	scope := d.scopeAt(start)
	use := Relationship{Type: kind, Path: d.file.Path, Range: rangeIn(d.file, start, end), Target: target}
	use.From = d.file.QualifiedName(scope)
	use.UniqueFrom = use.From
	if d.file.IsAmbiguous(scope) {
		use.UniqueFrom = uniqueName(d.file, scope)
	}
	return use
}

// crossesFiles reports an edge that counts as a use of another file. A construction counts once, for its class.
func (d *describer) crossesFiles(i int) bool {
	e := d.edges[i]
	return e.target != ownFile && e.link != infer.Constructs && !d.isStepping(i)
}

// isStepping reports an edge that is only a step towards a more exact one: to the a and b of
// `from a.b import c`, to the a of a.f(), or to the parameter that a keyword argument names.
func (d *describer) isStepping(i int) bool {
	e := d.edges[i]
	if e.link != infer.Names {
		return false
	}
	reference := &d.file.Exprs[e.from]
	switch {
	case reference.Op == facts.OpKeyword:
		return d.targetFile(e).Decls[e.decl].Kind == facts.KindParameter
	case e.decl != facts.Module:
		return false
	}
	return reference.Role == facts.ImportPrefix || d.leadsToMember(i)
}

// leadsToMember reports an edge to a module that the edge of one of its members makes redundant.
// Such edges directly follow the module's own.
func (d *describer) leadsToMember(i int) bool {
	module := d.edges[i]
	isImportedWhole := d.file.Exprs[module.from].Role == facts.ImportedModule
	for _, next := range d.edges[i+1:] {
		if next.from == module.from { // another meaning of the same name
			continue
		}
		if next.link != infer.Names || d.file.Exprs[next.from].A != module.from {
			return false
		}
		isMemberAccess := d.file.Exprs[next.from].Op == facts.OpMember && !isImportedWhole
		// An imported name that the module only re-exports leaves that module a dependency too.
		isReexport := next.target != module.target && next.decl != facts.Module
		if isMemberAccess || !isReexport {
			return true
		}
	}
	return false
}

// hasEdge relies on the order in which the engine emits edges: by their references, and then the overrides.
func (d *describer) hasEdge(reference facts.ExprID) bool {
	isAtOrPast := func(i int) bool { return d.edges[i].link == infer.Overrides || d.edges[i].from >= int32(reference) }
	i := sort.Search(len(d.edges), isAtOrPast)
	return i < len(d.edges) && d.edges[i].link == infer.Names && d.edges[i].from == int32(reference)
}

// enclosing returns the qualified name of the scope at an offset.
func (d *describer) enclosing(offset int32) string { return d.file.QualifiedName(d.scopeAt(offset)) }

// scopeAt returns the innermost function or class around an offset that other files can name, or the module.
func (d *describer) scopeAt(offset int32) facts.DeclID {
	if d.scopes == nil {
		d.scopes = scopesByStart(d.file)
	}
	decls := d.file.Decls
	firstAfter := sort.Search(len(d.scopes), func(i int) bool { return decls[d.scopes[i]].Start > offset })
	// The last scope to start before the offset may have ended again. Then the answer is among its parents.
	id := d.scopes[firstAfter-1]
	for id > facts.Module && decls[id].End <= offset {
		id = decls[id].Parent
	}
	return id
}

func scopesByStart(f *lang.File) []facts.DeclID {
	scopes := []facts.DeclID{facts.Module}
	for i := range f.Decls {
		decl := &f.Decls[i]
		if !decl.Is(facts.Local) && (decl.Kind.IsCallable() || decl.Kind.HasInstances()) {
			scopes = append(scopes, facts.DeclID(i))
		}
	}
	slices.SortStableFunc(scopes, func(a, b facts.DeclID) int { return cmp.Compare(f.Decls[a].Start, f.Decls[b].Start) })
	return scopes
}
