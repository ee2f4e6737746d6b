package infer

import (
	"slices"
	"strings"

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
	var targets []ref
	emitAll := func(link EdgeKind, from int32, found []meaning) {
		targets = e.targets(targets[:0], found)
		for _, target := range targets {
			emit(Edge{link, from, target.file, target.id, e.overloadOf(f, link, from, target)})
		}
	}
	within := func(offset int32) bool { return start <= offset && offset < end }
	for i := range f.Exprs {
		x, id := &f.Exprs[i], facts.ExprID(i)
		if x.Role == facts.NoRole || x.Role == facts.Mentioned || x.Role == facts.Echoed {
			continue
		}
		follows := (x.Op == facts.OpMember || x.Op == facts.OpExport) && f.Exprs[x.A].Role != facts.NoRole && within(f.Exprs[x.A].Start)
		if !within(x.Start) && !follows || ReadsLocal(f.File, id) {
			continue
		}
		e.startQuestion(f)
		found := e.meaningsOf(f, id)
		if len(found) > 1 && slices.ContainsFunc(found, func(m meaning) bool { return m.id != 0 && !isNamespace(m) }) {
			found = slices.DeleteFunc(slices.Clone(found), isNamespace) // it only adds to the function or class of its name
		}
		if x.Role == facts.Patched { // it is resolved so that the file's result rests on it
			continue
		}
		emitAll(Names, int32(id), found)
		if x.Role == facts.Called && len(found) == 1 {
			if callee := e.forwarded(found[0]); callee.id != 0 && callee.decl().Kind == facts.KindClass {
				emitAll(Constructs, int32(id), e.constructor(callee.ref))
			}
		}
	}
	for i := range f.Decls {
		if d := &f.Decls[i]; d.Kind == facts.KindMethod && d.First == facts.DeclID(i) && within(d.NameStart) {
			e.startQuestion(f)
			emitAll(Overrides, int32(i), e.overridden(ref{f, facts.DeclID(i)}))
		}
	}
}

func isNamespace(m meaning) bool { return m.id != 0 && m.decl().Kind == facts.KindNamespace }

// ReadsLocal reports a name that can only be a variable or parameter of a function.
func ReadsLocal(f *facts.File, id facts.ExprID) bool {
	if x := &f.Exprs[id]; x.Op != facts.OpName || x.A == 0 {
		return false
	}
	local := true
	return f.Reaching(id, func(id facts.DeclID) {
		d := &f.Decls[id]
		local = local && d.Is(facts.Local) && (d.Kind == facts.KindVariable || d.Kind == facts.KindParameter)
	}) && local
}

// targets keeps the project's declarations, one for each name that is bound several times.
func (e *Engine) targets(targets []ref, found []meaning) []ref {
	for _, m := range found {
		target := e.forwarded(m).ref
		if m.id == 0 && m.other.kind == module && len(m.other.module.Files) > 0 {
			files := m.other.module.Files
			target = ref{e.reader.Source(files[len(files)-1]), facts.Module}
		}
		if target.file == nil || target.file.Builtin {
			continue
		}
		target = e.implementation(target)
		if !slices.ContainsFunc(targets, func(t ref) bool { return t.file == target.file && t.decl().First == target.decl().First }) {
			targets = append(targets, target)
		}
	}
	return targets
}

// implementation moves from a stub's declaration to the one that runs, which is
// the one that people edit.
func (e *Engine) implementation(r ref) ref {
	if r.file.Flags&facts.Stub == 0 || r.rules().Implementation == nil || r.id == facts.Module {
		return r
	}
	file := e.reader.Source(r.rules().Implementation(r.file.Path))
	if file == nil {
		return r
	}
	names := strings.Split(r.file.QualifiedName(r.id), ".")
	found := e.export(file, names[0])
	for _, name := range names[1:] {
		if len(found) > 0 && found[0].id != 0 {
			found = e.meaningsOf(found[0].file, found[0].file.Lookup(found[0].id, name))
		}
	}
	if len(found) == 0 || found[0].id == 0 || found[0].file.Builtin {
		return r
	}
	return found[0].ref
}

func (e *Engine) overridden(method ref) []meaning {
	name, rules := method.file.Name(method.id), method.rules()
	class := ref{method.file, method.decl().Parent}
	if name == rules.Constructor || rules.MethodsBesideType || rules.IsPrivate != nil && rules.IsPrivate(name) ||
		class.detail().Bases == 0 && class.detail().Implements == 0 {
		return nil
	}
	if method.decl().Is(facts.Static) {
		name = rules.StaticPrefix + name
	}
	object := &Type{kind: variable, ref: class}
	var found []meaning
	// What is set on an instance hides a method, and so is not overridden by one.
	for skip := 1; len(found) == 0 && skip < len(e.ancestors(class)) && e.ancestors(class)[skip].kind != external; skip++ {
		if found = e.objectMember(nil, object, object, name, skip); len(found) == 0 {
			break
		}
		found = slices.DeleteFunc(found, func(m meaning) bool { return m.id != 0 && m.decl().Is(facts.OnInstance) })
	}
	for _, promised := range class.file.ExprList(class.detail().Implements) {
		found = append(found, e.member(class.file, e.written(class.file, promised), name)...)
	}
	return found
}

// Mentioned returns the declaration that a dotted path in a string spells, if any.
func (e *Engine) Mentioned(f *lang.File, dotted string) (*lang.File, facts.DeclID) {
	e.startQuestion(f)
	names := strings.FieldsFunc(dotted, func(r rune) bool { return r == '.' || r == ':' })
	return e.follow(f, moduleMeaning(f.Language.Import(e.reader, f, names[0])), names[1:])
}

// Qualified returns the declaration that a chain of names means at the top of a file.
func (e *Engine) Qualified(f *lang.File, names []string) (*lang.File, facts.DeclID) {
	e.startQuestion(f)
	return e.follow(f, e.export(f, names[0]), names[1:])
}

func (e *Engine) follow(f *lang.File, found []meaning, members []string) (*lang.File, facts.DeclID) {
	for _, name := range members {
		if len(found) > 0 && found[0].id != 0 && found[0].rules().Structural {
			m := e.forwarded(found[0])
			owner := join(e.typeOf(m), keepIf(&Type{ref: m.ref}, m.decl().Kind.HasInstances()))
			found = e.member(f, owner, name)
			continue
		}
		if len(found) == 0 || found[0].id != 0 && !found[0].decl().Kind.HasInstances() {
			return nil, 0
		}
		found = e.member(f, e.typeOf(found[0]), name)
	}
	if targets := e.targets(nil, found); len(targets) > 0 {
		return targets[0].file, targets[0].id
	}
	return nil, 0
}

func (e *Engine) overloadOf(f *lang.File, kind EdgeKind, from int32, target ref) facts.DeclID {
	if kind == Overrides || f.Exprs[from].Role != facts.Called || !target.file.Decls[target.decl().First].Is(facts.Overload) {
		return 0
	}
	for i := range f.Exprs[from:] {
		call := &f.Exprs[int(from)+i]
		if call.Op != facts.OpCall || call.A != from {
			continue
		}
		callee, args := e.value(f, facts.ExprID(from)), e.callArguments(f, call)
		chosen := e.chooseOverloads(callee, args)
		if f.Language.Rules().Structural {
			if all := e.selected(callee, args); len(all) == 1 {
				chosen = all[0].function
			}
		}
		if chosen != nil && isOverload(chosen) && chosen.file == target.file {
			return chosen.id
		}
		break
	}
	return 0
}
