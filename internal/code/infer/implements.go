package infer

import (
	"path"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Ref is one in a file.
type Ref struct {
	File *lang.File
	ID   facts.DeclID
}

// Implements reports whether a type has every method of an interface, and returns the
// project's declarations of them by name. An interface without methods, or with some that
// we cannot see, is implemented by nothing.
func (e *Engine) Implements(concrete, abstract Ref) (methods map[string]Ref, ok bool) {
	e.startQuestion(concrete.File)
	class, contract := ref{concrete.File, concrete.ID}, ref{abstract.File, abstract.ID}
	var pairs [][2]meaning
	for _, part := range e.ancestors(contract) {
		if part.kind != instance || part.decl().Kind != facts.KindInterface {
			return nil, false
		}
		for _, entry := range part.file.Entries(part.detail().Members) {
			name := part.file.Text(entry.Name)
			supplied := e.member(class.file, &Type{ref: class}, name)
			if len(supplied) != 1 || supplied[0].id == 0 || supplied[0].decl().Kind != facts.KindMethod ||
				class.rules().IsPrivate(name) && path.Dir(supplied[0].file.Path) != path.Dir(part.file.Path) {
				return nil, false
			}
			wanted := e.meaningsOf(part.file, entry.Value)[0]
			wanted.owner = part
			pairs = append(pairs, [2]meaning{wanted, supplied[0]})
		}
	}
	methods, solved := map[string]Ref{}, map[ref]*exactType{}
	for _, pair := range pairs {
		if !e.exactMethod(pair[0], contract).matches(e.exactMethod(pair[1], class), solved) {
			return nil, false
		}
		if m := pair[1]; !m.file.Builtin && m.owner.decl().Kind != facts.KindInterface {
			methods[m.file.Name(m.id)] = Ref{m.file, m.id}
		}
	}
	return methods, len(pairs) > 0
}

// exactType is a lang.Term with its names resolved. nil matches nothing.
type exactType struct {
	// form is a Term's, or the name of an external type.
	form       string
	named      ref
	isVariable bool
	// isPredeclared marks the external types that are the language's own.
	isExternal, isPredeclared bool
	parts                     []*exactType
}

// exactMethod returns a method's type. Only the subject's own type parameters may stand
// for anything: those of a type that it embeds already have values.
func (e *Engine) exactMethod(method meaning, subject ref) *exactType {
	declared, variables := declaredParameters(method.owner.ref), map[string]*exactType{}
	names := declared
	if method.detail().Extends != 0 {
		names = declaredParameters(method.ref)
	}
	for i, name := range names {
		variables[name.file.Name(name.id)] = nil
		if method.owner.ref == subject && i < len(declared) {
			variables[name.file.Name(name.id)] = &exactType{named: declared[i].ref, isVariable: true}
		}
	}
	return e.exact(method.file, spelling(method.ref), variables)
}

func spelling(r ref) *lang.Term {
	return r.rules().Spell(r.file.Name(r.id), r.file.Text(r.detail().Signature))
}

func (e *Engine) exact(f *lang.File, term *lang.Term, variables map[string]*exactType) *exactType {
	if term == nil || !e.descend() {
		return nil
	}
	defer e.ascend()
	if term.Name == nil {
		t := &exactType{form: term.Form}
		for _, part := range term.Parts {
			t.parts = append(t.parts, e.exact(f, part, variables))
		}
		return t
	}
	if variable, ok := variables[term.Name[0]]; ok {
		return variable
	}
	found := e.atTopLevel(f, term.Name[0])
	for _, name := range term.Name[1:] {
		found = e.member(f, e.typeOfAll(found), name)
	}
	switch {
	case len(found) != 1:
		return nil
	case found[0].id == 0:
		return &exactType{form: found[0].other.name, isExternal: true, isPredeclared: isPredeclared(found[0].other, f.Language.Rules())}
	case found[0].decl().Kind == facts.KindAlias:
		return e.exact(found[0].file, spelling(found[0].ref), nil)
	}
	return &exactType{named: found[0].ref}
}

// atTopLevel returns what a name means outside a file's functions.
func (e *Engine) atTopLevel(f *lang.File, name string) []meaning {
	for i := range f.Decls {
		if d := &f.Decls[i]; d.Kind == facts.KindImport && f.Text(d.Name) == name {
			return e.meaningsOf(f, d.Value)
		}
	}
	if found := e.export(f, name); len(found) > 0 {
		return found
	}
	return e.unbound(f, name)
}

// matches gives each type parameter the first type that it meets, and holds it to that.
func (t *exactType) matches(other *exactType, solved map[ref]*exactType) bool {
	if t == nil || other == nil {
		return false
	}
	if other.isVariable && !t.isVariable {
		t, other = other, t
	}
	if t.isVariable && solved != nil {
		if solved[t.named] == nil {
			solved[t.named] = other
		}
		return solved[t.named].matches(other, nil)
	}
	return t.form == other.form && t.named == other.named &&
		slices.EqualFunc(t.parts, other.parts, func(a, b *exactType) bool { return a.matches(b, solved) })
}
