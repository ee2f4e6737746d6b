package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// EdgeKind says why an Edge exists.
type EdgeKind uint8

const (
	// Names links a reference to the declaration that it names.
	Names EdgeKind = iota
	// Constructs links a call of a class to the constructor that runs.
	Constructs
	// Overrides links a method to the one that it replaces.
	Overrides
)

// Edge leads from a file to a declaration of the project.
type Edge struct {
	Kind EdgeKind
	// From is an expression or, for Overrides, a declaration.
	From int32
	File *lang.File
	Decl facts.DeclID
	// Overload is the signature of Decl, in the same file, that a call certainly chose, or 0.
	Overload facts.DeclID
}

// Edges resolves the references that start within a span of a file, in order, with the members
// that are read from them. It leaves out reads of local variables, which the file's facts
// already tie to their declarations.
func (e *Engine) Edges(f *lang.File, start, end int32, emit func(Edge)) {
	finder := edgeFinder{Engine: e, file: f, start: start, end: end, emit: emit}
	for i := range f.Exprs {
		if id := facts.ExprID(i); finder.wants(id) {
			finder.resolve(id)
		}
	}
	for i := range f.Decls {
		id, d := facts.DeclID(i), &f.Decls[i]
		if d.Kind == facts.KindMethod && d.First == id && finder.covers(d.NameStart) {
			e.StartQuestion(f)
			finder.emitAll(Overrides, int32(id), e.Overridden(Ref{f, id}))
		}
	}
}

type edgeFinder struct {
	*Engine
	file       *lang.File
	start, end int32
	emit       func(Edge)
	// targets is reused from one reference to the next.
	targets []Ref
	// callsByCallee is made when the first overloaded function is met.
	callsByCallee map[facts.ExprID]*facts.Expr
}

func (d *edgeFinder) covers(offset int32) bool { return d.start <= offset && offset < d.end }

func (d *edgeFinder) wants(id facts.ExprID) bool {
	f := d.file
	x := &f.Exprs[id]
	if x.Role == facts.NoRole || x.Role == facts.Mentioned || x.Role == facts.Echoed {
		return false
	}
	isMember := x.Op == facts.OpMember || x.Op == facts.OpExport
	followsCovered := isMember && f.Exprs[x.A].Role != facts.NoRole && d.covers(f.Exprs[x.A].Start)
	return (d.covers(x.Start) || followsCovered) && !ReadsLocal(f.File, id)
}

func (d *edgeFinder) resolve(reference facts.ExprID) {
	role := d.file.Exprs[reference].Role
	d.StartQuestion(d.file)
	found := d.MeaningsOf(d.file, reference)
	if role == facts.Patched { // it is resolved only so that the file's result rests on it
		return
	}
	// A namespace only adds to the function or class of its name.
	isMoreThanNamespace := func(m Meaning) bool { return m.IsDeclaration() && !m.IsNamespace() }
	if len(found) > 1 && slices.ContainsFunc(found, isMoreThanNamespace) {
		found = Without(found, Meaning.IsNamespace)
	}
	d.emitAll(Names, int32(reference), found)
	if role != facts.Called {
		return
	}
	d.emitStubOverloads(reference, found)
	if len(found) != 1 {
		return
	}
	if callee := d.forwarded(found[0]); callee.IsKind(facts.KindClass) {
		d.emitAll(Constructs, int32(reference), d.Constructor(callee.Ref))
	}
}

func (d *edgeFinder) emitAll(kind EdgeKind, from int32, found []Meaning) {
	d.targets = d.appendTargets(d.targets[:0], found)
	for _, target := range d.targets {
		edge := Edge{Kind: kind, From: from, File: target.File, Decl: target.ID}
		if kind != Overrides && isOverloaded(target) {
			edge.Overload = d.overloadChosenAt(facts.ExprID(from), target)
		}
		d.emit(edge)
	}
}

// emitStubOverloads also links a call to the overloads in a file of mere declarations, such as a.pyi.
// Its other edge leads on to the implementation in a.py, which has none to choose from.
func (d *edgeFinder) emitStubOverloads(callee facts.ExprID, found []Meaning) {
	if len(found) == 0 || !found[0].IsInProject() || !isOverloaded(found[0].Ref) {
		return
	}
	described := found[0].Ref
	implementation := d.Implementation(described)
	if implementation == described || isOverloaded(implementation) {
		return
	}
	chosen := d.overloadChosenAt(callee, described)
	d.emit(Edge{Kind: Names, From: int32(callee), File: described.File, Decl: described.ID, Overload: chosen})
}

func isOverloaded(function Ref) bool {
	return function.File.Decls[function.Decl().First].Is(facts.Overload)
}

func (d *edgeFinder) overloadChosenAt(callee facts.ExprID, function Ref) facts.DeclID {
	if d.file.Exprs[callee].Role != facts.Called {
		return 0
	}
	if d.callsByCallee == nil {
		d.callsByCallee = map[facts.ExprID]*facts.Expr{}
		for i := range d.file.Exprs {
			if x := &d.file.Exprs[i]; x.Op == facts.OpCall {
				d.callsByCallee[facts.ExprID(x.A)] = x
			}
		}
	}
	call := d.callsByCallee[callee]
	if call == nil { // a decorator without arguments
		return 0
	}
	return d.chosenOverload(d.file, call, function)
}

// ReadsLocal reports a name that can only be a variable or parameter of a function.
func ReadsLocal(f *facts.File, id facts.ExprID) bool {
	if x := &f.Exprs[id]; x.Op != facts.OpName || x.A == 0 {
		return false
	}
	allAreLocal := true
	isComplete := f.Reaching(id, func(reached facts.DeclID) {
		d := &f.Decls[reached]
		holdsValue := d.Kind == facts.KindVariable || d.Kind == facts.KindParameter
		allAreLocal = allAreLocal && holdsValue && d.Is(facts.Local)
	})
	return isComplete && allAreLocal
}
