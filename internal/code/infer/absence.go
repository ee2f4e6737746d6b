package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Absence is a name that was looked for in every place that could have it.
type Absence struct {
	// File and Expr are the reference that fails. It is not the one that was asked about if
	// that only leads to it, through an import or a re-export.
	File *lang.File
	Expr facts.ExprID
	// Owners are the classes, or the modules' files, that lack the name. There are none for
	// an import, or for a name that is not qualified.
	Owners []Ref
	// Objects are those of the owners that the object itself is an instance of, as opposed to their bases.
	Objects []Ref
	// Exact is set if no subclass of theirs could supply the member.
	Exact bool
	// Name is what is missing: a name or, for an import, a specifier.
	Name string
	// Module is the one that lacks the name, if it is no member of an object.
	Module *lang.Module
	// Open is set if the owners lack a member, but have bases or parts that we cannot see into.
	// Indexed is set too if a signature for any key covers it.
	Open, Indexed bool
	// Dynamic is set if an owner makes names at run time, and Approximate if the object may
	// also be of a type that is not among the owners.
	Dynamic, Approximate bool
}

// Absent reports a reference that certainly names nothing. Failing to resolve is not enough:
// a syntax error, an unknown base or an unknown star import may hide the name. For an import
// that is not of the project, and an unqualified name that the project does not declare, the
// platform may have it; so there the caller must know that it was the project's. If it reports
// false for an absence that is Open, that still says where the member was looked for.
func (e *Engine) Absent(f *lang.File, id facts.ExprID) (Absence, bool) {
	e.startQuestion(f)
	absence, ok := e.absent(f, id, 0)
	absence.Open = absence.Open && e.lowest == settled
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
	here.Name = name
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
		isDescribed := slices.ContainsFunc(e.meaningsOf(f, id), isNamespace)
		return here, !isDescribed && !f.Language.Import(e.reader, f, name).InProject()
	case facts.OpName:
		if imported := e.unnamedImport(f, id); imported != 0 {
			return e.absent(f, imported, depth+1)
		}
		isProjects := func(m meaning) bool { return m.id != 0 || m.other.kind == module || m.other.module != nil }
		if slices.ContainsFunc(e.meaningsOf(f, id), isProjects) || rules.Edits.Predefined(name, false) {
			return here, false
		}
		here.Dynamic = f.Flags&facts.OpenExports != 0
		if rules.MethodsBesideType {
			here.Module = &f.Language.Ambient(e.reader, f)[0]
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
		literal := e.value(f, facts.ExprID(x.A))
		if literal == nil || literal.kind == external { // the key may name a field or a constant
			return here, false
		}
		if len(e.member(f, literal, rules.Index)) > 0 {
			return e.absent(f, facts.ExprID(x.B), depth+1)
		}
		return e.absentMember(f, id, depth)
	}
	return here, false
}

// unnamedImport returns the import that binds a name without spelling it, if its module is not in the project.
func (e *Engine) unnamedImport(f *lang.File, name facts.ExprID) facts.ExprID {
	for _, m := range e.meaningsOf(f, name) {
		for _, imported := range f.ExprList(f.Unnamed) {
			if m.id == 0 && m.other.module != nil && m.other.module.External == f.Text(f.Exprs[imported].Name) {
				return imported
			}
		}
	}
	return 0
}

func (e *Engine) absentMember(f *lang.File, id facts.ExprID, depth int) (absence Absence, ok bool) {
	x := &f.Exprs[id]
	name, object := f.Text(x.Name), e.reduced(e.value(f, facts.ExprID(x.A)))
	absence = Absence{File: f, Expr: id, Name: name, Approximate: e.approximate}
	if object != nil && object.kind == module {
		absence.Module = object.module
		if edits := &f.Language.Rules().Edits; x.Role == facts.Patched && edits.Predefined(name, false) {
			return absence, false // a test may patch a built-in in any module
		}
		if found := e.meaningsOf(f, id); slices.ContainsFunc(found, func(m meaning) bool { return m.id != 0 && !m.decl().Is(facts.Forwarding|facts.Exporting) }) ||
			f.Language.Submodule(e.reader, f, *object.module, name).InProject() {
			return absence, false
		}
		paths := slices.Concat(object.module.Files, f.Language.Providers(e.reader, e.origin, *object.module, name))
		for _, path := range paths {
			if file := e.reader.Source(path); file != nil {
				absence.Owners = append(absence.Owners, Ref{file, facts.Module})
			}
		}
		here := absence
		for _, owner := range here.Owners {
			deeper, ok := e.absentFromFile(owner.File, name, here, depth)
			if !ok {
				return here, false
			}
			absence = absence.or(deeper, here)
		}
		return absence, true
	}
	if found := e.meaningsOf(f, id); len(found) == 1 && found[0].id != 0 && found[0].decl().Is(facts.Forwarding|facts.Exporting) {
		return e.absent(found[0].file, found[0].decl().Value, depth+1)
	} else if slices.ContainsFunc(found, isDeclared) || object.isVacant() || e.isPredefinedOn(f, object, name) {
		return absence, false
	} else if len(found) > 0 { // only an index signature covers it
		absence.Open, absence.Indexed = true, true
	}
	// Where bases are merged, a subclass can put another class behind super.
	absence.Exact = object.kind == super && object.rules().Order != lang.C3 || object.kind == class && e.namesCode(f, facts.ExprID(x.A))
	for _, t := range object.alternatives() {
		if len(t.items) > 0 { // the several results of a call, whose count is the fault
			return absence, false
		}
		absence.Open = absence.Open || !e.isClosed(t) && !e.lacksEnumMember(t, name)
		owners := e.ownersOf(t)
		absence.Owners = append(absence.Owners, owners...)
		absence.Objects = append(absence.Objects, owners[:min(1, len(owners))]...)
	}
	absence.Dynamic = slices.ContainsFunc(absence.Owners, e.isDynamic)
	return absence, !absence.Open
}

// isDeclared reports a member that the project or a library has by that name.
func isDeclared(m meaning) bool {
	return m.id != 0 || m.other.kind == external && m.other.module != nil
}

// isPredefinedOn reports a member that the language gives every object of some kind.
func (e *Engine) isPredefinedOn(f *lang.File, object *Type, name string) bool {
	rules := f.Language.Rules()
	if rules.Edits.Predefined(name, true) {
		return true
	}
	return rules.Edits.OnClass != nil && rules.Edits.OnClass(name) && slices.ContainsFunc(object.alternatives(), func(t *Type) bool {
		return t.kind == class || rules.Structural && len(e.member(f, t, rules.Call))+len(e.member(f, t, rules.New)) > 0
	})
}

// or combines the outcomes of looking for a name in two files. One that a re-export leads to says more than the direct one.
func (a Absence) or(other, direct Absence) Absence {
	if other.File != direct.File || other.Expr != direct.Expr {
		return other
	}
	a.Dynamic = a.Dynamic || other.Dynamic
	return a
}

// absentFromFile returns the absence that is given, or the deeper one that a re-export leads to.
func (e *Engine) absentFromFile(f *lang.File, name string, here Absence, depth int) (Absence, bool) {
	rules := f.Language.Rules()
	if value := e.reader.Export(f, name); value != 0 {
		return e.absent(f, value, depth+1)
	}
	here.Dynamic = here.Dynamic || f.Flags&(facts.OpenExports|facts.Damaged) != 0
	if f.Skipped != 0 || e.mayFallBack(f, name) {
		return here, false
	}
	if whole := e.reader.Export(f, rules.WholeExport); rules.WholeExport != "" && whole != 0 {
		value := e.value(f, whole)
		here.Dynamic = here.Dynamic || value != nil && value.kind == function || f.Flags&facts.SetsMembers != 0
		return here, value != nil && (value.kind == function || e.isClosed(value))
	}
	if rules.MethodsBesideType {
		return here, true
	}
	return e.absentFromStars(f, name, here, depth)
}

// mayFallBack reports a file with a function that can supply a name which it lacks.
func (e *Engine) mayFallBack(f *lang.File, name string) bool {
	isExported := func(fallback string) bool { return e.reader.Export(f, fallback) != 0 }
	if !slices.ContainsFunc(f.Language.Rules().Edits.Fallbacks, isExported) {
		return false
	}
	return f.Flags&facts.ListsFallbacks == 0 || slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool {
		return x.Op == facts.OpString && f.Text(x.Name) == name
	})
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
				}
				absence = absence.or(deeper, here)
			}
		}
	}
	return absence, true
}

// FoldersOf returns the folders of the module that an expression is, if it is one.
func (e *Engine) FoldersOf(f *lang.File, id facts.ExprID) []string {
	e.startQuestion(f)
	if t := e.value(f, id); t != nil && t.kind == module {
		return t.module.Folders
	}
	return nil
}
