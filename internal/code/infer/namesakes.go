package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Unresolved reports a reference with no edge that could still be a use of any declaration of
// its name. One that leads into a library or to a built-in type could not. If the reference
// comes from an import that was not found in the project, specifier is that import's.
func (e *Engine) Unresolved(f *lang.File, id facts.ExprID) (specifier string, unresolved bool) {
	e.startQuestion(f)
	x := &f.Exprs[id]
	if x.Op == facts.OpName {
		return "", x.A == 0 && e.isUnbound(f, id)
	}
	object := facts.ExprID(x.A)
	if specifier := importBehind(f, object); specifier != "" && !e.Imports(f, specifier) {
		return specifier, true
	}
	if x.Op == facts.OpKeyword {
		return "", e.value(f, facts.ExprID(f.Exprs[x.B].A)) == nil
	}
	candidates := e.apparent(e.value(f, object)).alternatives()
	isWritten := e.hasWrittenType(f, object)
	return "", len(candidates) == 0 || slices.ContainsFunc(candidates, func(t *Type) bool {
		switch t = e.objectOf(t); {
		case t == nil:
			return true
		case t.kind == external: // a member of a library's object may be one of ours
			return !isWritten && t.module == nil
		case t.kind == instance && t.file.Builtin:
			return false
		case t.kind == instance: // outside a compiled language, a mixin uses the members of its subclasses
			return !f.Language.Rules().Edits.Compiled(f.Path) && e.isClosed(t)
		}
		return t.kind != module && t.kind != function
	})
}

// Imports reports whether a specifier means a module of the project.
func (e *Engine) Imports(f *lang.File, specifier string) bool {
	return f.Language.Import(e.reader, f, specifier).InProject()
}

func (e *Engine) isUnbound(f *lang.File, name facts.ExprID) bool {
	isKnown := func(m meaning) bool { return m.id != 0 || m.other.module != nil }
	return !slices.ContainsFunc(e.meaningsOf(f, name), isKnown) && !f.Language.Rules().Edits.Predefined(f.Text(f.Exprs[name].Name), false)
}

// hasWrittenType reports a name or a member whose declaration says what it is.
func (e *Engine) hasWrittenType(f *lang.File, id facts.ExprID) bool {
	if op := f.Exprs[id].Op; op != facts.OpName && op != facts.OpMember {
		return op == facts.OpTyped || op == facts.OpCall
	}
	found := e.meaningsOf(f, id)
	if len(found) == 0 || found[0].id == 0 {
		// The platform's globals, and all that is read from them, are not ours.
		return len(found) > 0 && f.Language.Rules().Edits.Compiled(f.Path) || f.Exprs[id].Op == facts.OpName
	}
	return !slices.ContainsFunc(found, func(m meaning) bool {
		return m.id == 0 || m.rules().Forms[nameOfType(e.typeOf(m))] == lang.FormAnything
	})
}

func nameOfType(t *Type) string {
	if t == nil {
		return ""
	}
	return t.name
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
func (e *Engine) HasLibraryObject(f *lang.File, id facts.ExprID) bool {
	e.startQuestion(f)
	x := &f.Exprs[id]
	if x.Op == facts.OpKeyword {
		x = &f.Exprs[x.B]
	}
	return slices.ContainsFunc(e.reduced(e.value(f, facts.ExprID(x.A))).alternatives(), func(t *Type) bool {
		rules := f.Language.Rules()
		isUndeclared := e.isPlatformName(f, t) && !isPredeclared(t, rules)
		return t.kind == external && !isUndeclared || t.kind == instance && t.file.Builtin
	})
}
