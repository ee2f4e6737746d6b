package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// WarningHolds reports whether a possible warning holds, now that names can be resolved.
func (e *Engine) WarningHolds(f *lang.File, w facts.Warning) bool {
	e.startQuestion(f)
	rules := f.Language.Rules()
	switch w.Kind {
	case facts.DynamicDispatch, facts.ExecEval, facts.DynamicImport:
		// The project may have its own function of that name.
		found := e.meaningsOf(f, w.Subject)
		if f.Exprs[w.Subject].Op != facts.OpName || w.Kind == facts.DynamicImport {
			return len(found) == 0 || found[0].id == 0
		}
		return len(found) > 0 && found[0].id == 0 && found[0].other.name == rules.Builtins+"."+f.Text(w.Text)
	case facts.UnusualDecorator, facts.UnusualMetaclass:
		return !slices.ContainsFunc(e.meaningsOf(f, w.Subject), func(m meaning) bool {
			return m.id != 0 || m.other.kind == module || rules.Everyday(m.other.name)
		})
	case facts.MonkeyPatching:
		return e.patchesCode(f, w)
	}
	return true
}

// patchesCode tells replacing another file's function from setting its variable.
func (e *Engine) patchesCode(f *lang.File, w facts.Warning) bool {
	isCode := func(t *Type) bool { return t != nil && (t.kind == function || t.kind == class) }
	existing := e.meaningsOf(f, w.Subject)
	if len(existing) > 0 && existing[0].id != 0 {
		d := existing[0].decl()
		return existing[0].file != f && !d.Is(facts.Getter) && (d.Kind.IsCallable() || d.Kind == facts.KindClass) &&
			(existing[0].receiver == nil || existing[0].receiver.kind == class || isCode(e.value(f, w.Value)))
	}
	objectExpr := facts.ExprID(f.Exprs[w.Subject].A)
	object, named := e.value(f, objectExpr), e.meaningsOf(f, objectExpr)
	if object == nil || len(named) == 0 || named[0].file == f {
		return false
	}
	value := e.value(f, w.Value)
	switch object.kind {
	case module, class:
		return isCode(value)
	case external:
		isModule := object.module != nil
		return named[0].id == 0 && isCode(value) || isModule && (value == nil || value.kind == external)
	}
	return false
}
