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
	// Name is what is missing: a name or, for an import, a specifier.
	Name string
	// Module is the one that lacks the name, if it is no member of an object.
	Module *lang.Module
	// Owners are the classes, or the modules' files, that lack the name. There are none for
	// an import, or for a name that is not qualified.
	Owners []Ref
	// Objects are those of the owners that the object itself is an instance of, as opposed to their bases.
	Objects []Ref
	// Exact is set if no subclass of theirs could supply the member.
	Exact bool
	// Open is set if the owners lack a member, but have bases or parts that we cannot see into.
	// Indexed is set too if a signature for any key covers it.
	Open, Indexed bool
	// Dynamic is set if an owner makes names at run time, and Approximate if the object may
	// also be of a type that is not among the owners.
	Dynamic, Approximate bool
}

// Absent reports a reference that certainly names nothing. Failing to resolve is not enough:
// a syntax error, an unknown base or an unknown star import may hide the name.
//
// The platform may have an import that is not of the project, or an unqualified name that the
// project does not declare; so there the caller must know that it was the project's. If Absent
// reports false for an absence that is Open, that still says where the member was looked for.
func (e *Engine) Absent(f *lang.File, reference facts.ExprID) (absence Absence, isAbsent bool) {
	e.StartQuestion(f)
	absence, isAbsent = e.absent(f, reference, 0)
	if !e.IsSettled() {
		absence.Open = false
		return absence, false
	}
	return absence, isAbsent
}

// maxAbsenceChain bounds the imports and re-exports between a reference and the one that fails.
const maxAbsenceChain = 20

// absent wants every value that can flow into an expression to be absent.
func (e *Engine) absent(f *lang.File, id facts.ExprID, depth int) (absence Absence, isAbsent bool) {
	if id == 0 || depth > maxAbsenceChain {
		return Absence{}, false
	}
	isAbsent = true
	f.Alternatives(id, func(alternative facts.ExprID, _ *facts.Expr) {
		if isAbsent {
			absence, isAbsent = e.absentAlternative(f, alternative, depth)
		}
	})
	return absence, isAbsent
}

func (e *Engine) absentAlternative(f *lang.File, id facts.ExprID, depth int) (Absence, bool) {
	x := &f.Exprs[id]
	operand := facts.ExprID(x.A)
	here := Absence{File: f, Expr: id, Name: f.Text(x.Name)}
	switch x.Op {
	case facts.OpBinding, facts.OpDeclared:
		if d := &f.Decls[x.A]; d.Kind == facts.KindImport || d.Is(facts.Forwarding|facts.Exporting) {
			return e.absent(f, d.Value, depth+1)
		}
	case facts.OpWhole:
		if file := e.onlyFileOf(e.Value(f, operand)); file != nil {
			return e.absent(file, e.policies.Exports.Whole(e, file), depth+1)
		}
		return e.absent(f, operand, depth+1)
	case facts.OpImport:
		isDescribed := slices.ContainsFunc(e.MeaningsOf(f, id), Meaning.IsNamespace)
		return here, !isDescribed && !e.Imports(f, here.Name)
	case facts.OpName:
		return e.absentName(here, depth)
	case facts.OpExport, facts.OpMember:
		// What is read from a module that is gone fails at the import.
		if cause, ok := e.absent(f, operand, depth+1); ok && cause.File.Exprs[cause.Expr].Op == facts.OpImport {
			return cause, true
		}
		return e.absentMember(here, depth)
	case facts.OpKey:
		literal := e.Value(f, operand)
		if literal == nil || literal.Kind == External { // the key may name a field or a constant
			return here, false
		}
		if e.isIndexable(literal) {
			return e.absent(f, facts.ExprID(x.B), depth+1)
		}
		return e.absentMember(here, depth)
	}
	return here, false
}

func (e *Engine) onlyFileOf(t *Type) *lang.File {
	if !t.Is(Module) || len(t.Module.Files) != 1 {
		return nil
	}
	return e.reader.Source(t.Module.Files[0])
}

// absentName is for a name that its file does not bind.
func (e *Engine) absentName(here Absence, depth int) (Absence, bool) {
	f := here.File
	found := e.MeaningsOf(f, here.Expr)
	if imported := unnamedImport(f, found); imported != 0 {
		return e.absent(f, imported, depth+1)
	}
	if slices.ContainsFunc(found, Meaning.isKnownToExist) || f.Language.IsPredeclared(here.Name) {
		return here, false
	}
	here.Dynamic = f.Flags&facts.OpenExports != 0
	if own, isShared := f.Language.Package(f); isShared {
		here.Module = &own
	}
	return e.absentFromStars(f, e.policies.Exports.StarImports(f), here, depth)
}

// unnamedImport returns the import that binds a name without spelling it, if its module is not in the project.
func unnamedImport(f *lang.File, found []Meaning) facts.ExprID {
	for _, m := range found {
		if m.IsDeclaration() || m.Other.Module == nil {
			continue
		}
		for _, imported := range f.ExprList(f.Unnamed) {
			if m.Other.Module.External == f.Text(f.Exprs[imported].Name) {
				return imported
			}
		}
	}
	return 0
}

func (e *Engine) absentMember(here Absence, depth int) (Absence, bool) {
	f := here.File
	objectExpr := facts.ExprID(f.Exprs[here.Expr].A)
	object := e.Reduced(e.Value(f, objectExpr))
	here.Approximate = e.IsApproximate()
	if object.Is(Module) {
		here.Module = object.Module
		return e.absentFromModule(here, depth)
	}
	found := e.MeaningsOf(f, here.Expr)
	if len(found) == 1 && found[0].isForwarding() {
		return e.absent(found[0].File, found[0].Decl().Value, depth+1)
	}
	if object.IsVacant() || slices.ContainsFunc(found, isDeclaredOrLibraryModule) || e.isGivenByLanguage(object, here.Name) {
		return here, false
	}
	if len(found) > 0 { // only an index signature covers it
		here.Open = true
		here.Indexed = true
	}
	isFixedSuper := object.Kind == Super && e.policies.Inheritance.HasFixedSuper()
	here.Exact = isFixedSuper || object.Kind == Class && e.NamesCode(f, objectExpr)
	return e.absentFromObject(here, object)
}

func isDeclaredOrLibraryModule(m Meaning) bool {
	return m.IsDeclaration() || m.Other.Kind == External && m.Other.Module != nil
}

// isGivenByLanguage reports a member that every object of some kind has.
func (e *Engine) isGivenByLanguage(object *Type, name string) bool {
	return e.origin.Language.IsUniversalMember(name) ||
		object.Any(func(t *Type) bool { return e.policies.Closure.HasUndeclared(e, t, name) == Yes })
}

func (e *Engine) absentFromObject(here Absence, object *Type) (Absence, bool) {
	for _, t := range object.Alternatives() {
		if len(t.Items) > 0 { // the several results of a call, whose count is the fault
			return here, false
		}
		if !here.Open && !e.IsClosed(t) && e.policies.Closure.HasUndeclared(e, t, here.Name) != No {
			here.Open = true
		}
		owners := e.OwnersOf(t)
		here.Owners = append(here.Owners, owners...)
		if len(owners) > 0 {
			here.Objects = append(here.Objects, owners[0])
		}
	}
	here.Dynamic = slices.ContainsFunc(here.Owners, e.IsDynamic)
	return here, !here.Open
}
