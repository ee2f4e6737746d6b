package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// WarningHolds reports whether a possible warning stands, now that names can be resolved.
func (e *Engine) WarningHolds(f *lang.File, w facts.Warning) bool {
	e.StartQuestion(f)
	switch w.Kind {
	case facts.DynamicDispatch, facts.ExecEval, facts.DynamicImport:
		return e.callsPlatform(f, w)
	case facts.UnusualDecorator, facts.UnusualMetaclass:
		return !slices.ContainsFunc(e.MeaningsOf(f, w.Subject), e.isFamiliar)
	case facts.MonkeyPatching:
		return e.patchesCode(f, w)
	}
	return true
}

// callsPlatform tells eval and its like from a function of the same name that the project or a library has.
func (e *Engine) callsPlatform(f *lang.File, w facts.Warning) bool {
	found := e.MeaningsOf(f, w.Subject)
	if len(found) > 0 && found[0].IsDeclaration() {
		return false
	}
	// What loads a module is itself imported, as from importlib.
	mustBeGlobal := f.Exprs[w.Subject].Op == facts.OpName && w.Kind != facts.DynamicImport
	if !mustBeGlobal {
		return true
	}
	if len(found) == 0 {
		return false
	}
	name, isGlobal := e.globalName(found[0].Other)
	return isGlobal && name == f.Text(w.Text)
}

func (e *Engine) isFamiliar(decorator Meaning) bool {
	return decorator.IsDeclaration() || decorator.Other.Kind == Module || e.policies.Decorators.IsEveryday(decorator.Other.Text)
}

// patchesCode tells replacing another file's function from setting its variable.
func (e *Engine) patchesCode(f *lang.File, w facts.Warning) bool {
	givesCode := func() bool {
		value := e.Value(f, w.Value)
		return value.Is(Function) || value.Is(Class)
	}
	if existing := e.MeaningsOf(f, w.Subject); len(existing) > 0 && existing[0].IsDeclaration() {
		replaced := existing[0]
		if replaced.File == f || replaced.Has(facts.Getter) || !isCode(replaced.Decl()) {
			return false
		}
		// On one object, a plain value only hides the method.
		isOnInstance := replaced.Receiver != nil && replaced.Receiver.Kind != Class
		return !isOnInstance || givesCode()
	}

	objectExpr := facts.ExprID(f.Exprs[w.Subject].A)
	object, named := e.Value(f, objectExpr), e.MeaningsOf(f, objectExpr)
	if object == nil || len(named) == 0 || named[0].File == f {
		return false
	}
	switch object.Kind {
	case Module, Class:
		return givesCode()
	case External:
		// We cannot see what a library's module had there, nor what an unknown value is.
		value := e.Value(f, w.Value)
		mayBeCode := value == nil || value.Kind == External
		return !named[0].IsDeclaration() && givesCode() || object.Module != nil && mayBeCode
	}
	return false
}
