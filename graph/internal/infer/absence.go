package infer

import (
	"slices"

	"xfile/internal/facts"
	"xfile/internal/lang"
)

// Absence is a name that was looked for in every place that could have it.
type Absence struct {
	// File and Expr are the reference that fails. It is not the one that was asked about if
	// that only leads to it, through an import or a re-export.
	File *lang.File
	Expr facts.ExprID
	// Owners are the classes, or the modules' files, that lack the name. There are none for
	// an import, or for a name that is not qualified.
	Owners []Owner
	// Exact is set if no subclass of theirs could supply the member.
	Exact bool
}

// Owner is a class, or a file as facts.Module.
type Owner struct {
	File *lang.File
	Decl facts.DeclID
}

// Absent reports a reference that certainly names nothing. Failing to resolve is not enough:
// a syntax error, an unknown base or an unknown star import may hide the name. For an import
// that is not of the project, and an unqualified name that the project does not declare, the
// platform may have it; so there the caller must know that it was the project's.
func (e *Engine) Absent(f *lang.File, id facts.ExprID) (Absence, bool) {
	e.startQuestion(f)
	absence, ok := e.absent(f, id, 0)
	return absence, ok && e.lowest == settled
}

const maxAbsenceChain = 20

func (e *Engine) absent(f *lang.File, id facts.ExprID, depth int) (absence Absence, ok bool) {
	if id == 0 || depth > maxAbsenceChain {
		return absence, false
	}
	ok = true
	f.Alternatives(id, func(leaf facts.ExprID, x *facts.Expr) {
		if ok {
			absence, ok = e.absentLeaf(f, leaf, depth)
		}
	})
	return absence, ok
}

func (e *Engine) absentLeaf(f *lang.File, id facts.ExprID, depth int) (Absence, bool) {
	x, rules, here := &f.Exprs[id], f.Language.Rules(), Absence{File: f, Expr: id}
	name := f.Text(x.Name)
	switch x.Op {
	case facts.OpBinding, facts.OpDeclared:
		if d := &f.Decls[x.A]; d.Kind == facts.KindImport || d.Is(facts.Forwarding|facts.Exporting) {
			return e.absent(f, d.Value, depth+1)
		}
	case facts.OpWhole:
		if t := e.value(f, facts.ExprID(x.A)); t != nil && t.kind == module && len(t.module.Files) == 1 {
			if file := e.reader.Source(t.module.Files[0]); file != nil {
				return e.absent(file, e.reader.Export(file, rules.WholeExport), depth+1)
			}
		}
		return e.absent(f, facts.ExprID(x.A), depth+1)
	case facts.OpImport:
		return here, !f.Language.Import(e.reader, f, name).InProject()
	case facts.OpName:
		isProjects := func(m meaning) bool { return m.id != 0 || m.other.kind == module || m.other.module != nil }
		if slices.ContainsFunc(e.meaningsOf(f, id), isProjects) || rules.Edits.Predefined(name, false) {
			return here, false
		}
		if rules.StarsOnlyExport {
			return here, true
		}
		return e.absentFromStars(f, name, here, depth)
	case facts.OpExport, facts.OpMember:
		if gone, ok := e.absent(f, facts.ExprID(x.A), depth+1); ok && gone.File.Exprs[gone.Expr].Op == facts.OpImport {
			return gone, true
		}
		return e.absentMember(f, id, depth)
	case facts.OpKey:
		if !rules.Structural && len(e.member(f, e.value(f, facts.ExprID(x.A)), rules.Index)) == 0 {
			return e.absentMember(f, id, depth)
		} else if !rules.Structural {
			return e.absent(f, facts.ExprID(x.B), depth+1)
		}
	}
	return here, false
}

func (e *Engine) absentMember(f *lang.File, id facts.ExprID, depth int) (absence Absence, ok bool) {
	x := &f.Exprs[id]
	name, object := f.Text(x.Name), e.reduced(e.value(f, facts.ExprID(x.A)))
	absence = Absence{File: f, Expr: id}
	if object != nil && object.kind == module {
		if found := e.meaningsOf(f, id); slices.ContainsFunc(found, func(m meaning) bool { return m.id != 0 && !m.decl().Is(facts.Forwarding|facts.Exporting) }) ||
			f.Language.Submodule(e.reader, f, *object.module, name).InProject() {
			return absence, false
		}
		paths := slices.Concat(object.module.Files, f.Language.Providers(e.reader, e.origin, *object.module, name))
		for _, path := range paths {
			if file := e.reader.Source(path); file != nil {
				absence.Owners = append(absence.Owners, Owner{file, facts.Module})
			}
		}
		here := absence
		for _, owner := range here.Owners {
			deeper, ok := e.absentFromFile(owner.File, name, here, depth)
			if !ok {
				return here, false
			} else if deeper.File != f || deeper.Expr != id {
				absence = deeper
			}
		}
		return absence, true
	}
	if found := e.meaningsOf(f, id); len(found) == 1 && found[0].id != 0 && found[0].decl().Is(facts.Forwarding|facts.Exporting) {
		return e.absent(found[0].file, found[0].decl().Value, depth+1)
	} else if len(found) > 0 || object.isVacant() || f.Language.Rules().Edits.Predefined(name, true) {
		return absence, false
	}
	// Where bases are merged, a subclass can put another class behind super.
	absence.Exact = object.kind == super && object.rules().Order != lang.C3 || object.kind == class && e.namesCode(f, facts.ExprID(x.A))
	for _, t := range object.alternatives() {
		if !e.isClosed(t) {
			return absence, false
		}
		absence.Owners = append(absence.Owners, e.ownersOf(t)...)
	}
	return absence, true
}

// absentFromFile returns the absence that is given, or the deeper one that a re-export leads to.
func (e *Engine) absentFromFile(f *lang.File, name string, here Absence, depth int) (Absence, bool) {
	rules := f.Language.Rules()
	if value := e.reader.Export(f, name); value != 0 {
		return e.absent(f, value, depth+1)
	}
	if f.Skipped != 0 || slices.ContainsFunc(rules.Edits.Fallbacks, func(fallback string) bool { return e.reader.Export(f, fallback) != 0 }) {
		return here, false
	}
	if whole := e.reader.Export(f, rules.WholeExport); rules.WholeExport != "" && whole != 0 {
		value := e.value(f, whole)
		return here, value != nil && (value.kind == function || e.isClosed(value))
	}
	if rules.MethodsBesideType {
		return here, true
	}
	return e.absentFromStars(f, name, here, depth)
}

func (e *Engine) absentFromStars(f *lang.File, name string, here Absence, depth int) (Absence, bool) {
	if depth > maxAbsenceChain || !e.descend() {
		return here, false
	}
	defer e.ascend()
	absence := here
	for _, star := range f.ExprList(f.Stars) {
		source := e.value(f, star)
		if source == nil || source.kind != module {
			return here, false
		}
		if public := e.publicOfModule(source.module); public != nil && !public.open && !public.names[name] {
			continue
		}
		for _, path := range source.module.Files {
			if file := e.reader.Source(path); file != nil {
				deeper, ok := e.absentFromFile(file, name, here, depth+1)
				if !ok {
					return here, false
				} else if deeper.File != here.File || deeper.Expr != here.Expr {
					absence = deeper
				}
			}
		}
	}
	return absence, true
}

// objectOf returns the instance behind a class, a receiver or super.
func (e *Engine) objectOf(t *Type) *Type {
	switch {
	case t == nil:
		return nil
	case t.kind == class:
		return e.objectOf(t.of)
	case t.kind == super:
		return &Type{ref: t.ref}
	}
	return e.concrete(t)
}

// isClosed reports a type all of whose members we can see.
func (e *Engine) isClosed(t *Type) bool {
	if t = e.reduced(e.objectOf(t)); t == nil || !e.descend() {
		return false
	}
	defer e.ascend()
	if t.kind == intersection || t.kind == union {
		return !slices.ContainsFunc(t.args, func(part *Type) bool {
			return part == nil || part.kind != function && part.kind != module && !e.isClosed(part)
		})
	}
	return t.kind == instance && !slices.ContainsFunc(e.ancestors(t.ref), func(ancestor *Type) bool {
		if ancestor.kind != instance {
			return ancestor.kind == external && !t.rules().MethodsBesideType || !e.addsNoMembers(t, ancestor)
		}
		hasFallback := slices.ContainsFunc(t.rules().Edits.Fallbacks, func(name string) bool { return ancestor.file.Lookup(ancestor.id, name) != 0 })
		return hasFallback || ancestor.file.Builtin && !e.addsNoMembers(t, ancestor)
	})
}

// addsNoMembers reports the ancestor of a type that is defined as a basic type, a container or a function.
func (e *Engine) addsNoMembers(t, ancestor *Type) bool {
	rules := t.rules()
	if !rules.MethodsBesideType {
		return ancestor.kind == intersection && e.isClosed(ancestor)
	}
	isBasic := ancestor.kind == external && len(ancestor.name) > len(rules.Builtins) && ancestor.name[:len(rules.Builtins)+1] == rules.Builtins+"."
	return isBasic || ancestor.kind == function || ancestor.kind == instance && ancestor.file.Path == rules.Builtins
}

func (e *Engine) ownersOf(t *Type) (owners []Owner) {
	switch t = e.reduced(e.objectOf(t)); {
	case t == nil:
	case t.kind == instance:
		for _, ancestor := range e.ancestors(t.ref) {
			if ancestor.kind == instance && !ancestor.file.Builtin {
				owners = append(owners, Owner{ancestor.file, ancestor.id})
			}
		}
	case t.kind == intersection || t.kind == union:
		for _, part := range t.args {
			owners = append(owners, e.ownersOf(part)...)
		}
	}
	return owners
}

// FoldersOf returns the folders of the module that an expression is, if it is one.
func (e *Engine) FoldersOf(f *lang.File, id facts.ExprID) []string {
	e.startQuestion(f)
	if t := e.value(f, id); t != nil && t.kind == module {
		return t.module.Folders
	}
	return nil
}
