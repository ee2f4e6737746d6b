package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Unresolved reports a reference with no edge that could still be a use of any declaration of
// its name. One that leads into a library or to a built-in type could not. If the reference
// comes from an import that was not found in the project, specifier is that import's.
func (e *Engine) Unresolved(f *lang.File, reference facts.ExprID) (specifier string, isUnresolved bool) {
	e.StartQuestion(f)
	x := &f.Exprs[reference]
	if x.Op == facts.OpName {
		return "", x.A == 0 && e.isUndeclared(f, reference)
	}
	object := facts.ExprID(x.A)
	if specifier := importBehind(f, object); specifier != "" && !e.Imports(f, specifier) {
		return specifier, true
	}
	if x.Op == facts.OpKeyword {
		callee := facts.ExprID(f.Exprs[x.B].A)
		return "", e.Value(f, callee) == nil
	}
	candidates := e.Apparent(e.Value(f, object))
	isStated := e.hasStatedType(f, object)
	return "", candidates == nil || candidates.Any(func(t *Type) bool { return e.mayBeAnyObject(f, t, isStated) })
}

// mayBeAnyObject reports a type that does not rule out the project's classes as owners of a member that it lacks.
func (e *Engine) mayBeAnyObject(f *lang.File, t *Type, isStated bool) bool {
	t = e.objectOf(t)
	switch {
	case t.Is(External): // a member of a library's object may be one of ours
		return !isStated && t.Module == nil
	case t.IsProjectInstance(): // outside a compiled language, a mixin uses the members of its subclasses
		return !f.Language.IsCompiled(f.Path) && e.IsClosed(t)
	}
	return !t.IsBuiltinInstance() && !t.Is(Module) && !t.Is(Function)
}

// Imports reports whether a specifier means a module of the project.
func (e *Engine) Imports(f *lang.File, specifier string) bool {
	return f.Language.Import(e.reader, f, specifier).InProject()
}

func (e *Engine) isUndeclared(f *lang.File, name facts.ExprID) bool {
	exists := slices.ContainsFunc(e.MeaningsOf(f, name), Meaning.isKnownToExist)
	return !exists && !f.Language.IsPredeclared(f.Text(f.Exprs[name].Name))
}

// hasStatedType reports an expression of which the source, or a declaration, says what it is.
func (e *Engine) hasStatedType(f *lang.File, id facts.ExprID) bool {
	op := f.Exprs[id].Op
	if op != facts.OpName && op != facts.OpMember {
		return op == facts.OpTyped || op == facts.OpCall
	}
	found := e.MeaningsOf(f, id)
	if len(found) == 0 || !found[0].IsDeclaration() {
		// The platform's globals are not ours. With a compiler to check it, neither is what is read from them.
		return op == facts.OpName || len(found) > 0 && f.Language.IsCompiled(f.Path)
	}
	saysNothing := func(m Meaning) bool { return !m.IsDeclaration() || e.policies.Annotations.IsTop(e.TypeOf(m)) }
	return !slices.ContainsFunc(found, saysNothing)
}

// maxImportChain bounds the names and members between a use and the import that it starts from.
const maxImportChain = 8

// importBehind returns the specifier of the import that a chain of names and members starts from, or "".
func importBehind(f *lang.File, id facts.ExprID) string {
	for range maxImportChain {
		switch x := &f.Exprs[id]; x.Op {
		case facts.OpImport:
			return f.Text(x.Name)
		case facts.OpName, facts.OpMember, facts.OpExport, facts.OpWhole:
			id = facts.ExprID(x.A)
		case facts.OpBinding:
			if f.Decls[x.A].Kind != facts.KindImport {
				return ""
			}
			id = f.Decls[x.A].Value
		default:
			return ""
		}
	}
	return ""
}

// HasLibraryObject reports a member that is read from a library's object, or a keyword that is passed to a library's class.
func (e *Engine) HasLibraryObject(f *lang.File, reference facts.ExprID) bool {
	e.StartQuestion(f)
	x := &f.Exprs[reference]
	if x.Op == facts.OpKeyword {
		x = &f.Exprs[x.B]
	}
	return e.Reduced(e.Value(f, facts.ExprID(x.A))).Any(func(t *Type) bool {
		_, isGlobal := e.globalName(t)
		isMerelyUndeclared := isGlobal && !e.IsPredeclared(t)
		return t.Kind == External && !isMerelyUndeclared || t.IsBuiltinInstance()
	})
}
