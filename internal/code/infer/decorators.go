package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// decorated returns the type of a function, after the decorators that say what they return. The
// others nearly always wrap a function in one that behaves the same.
func (e *Engine) decorated(function Ref) *Type {
	t := &Type{Kind: Function, Ref: function}
	for _, id := range slices.Backward(function.Decorators()) { // the nearest applies first
		if !e.IsTransparent(function.File, id) {
			e.MarkApproximate()
		}
		decorator := e.Value(function.File, id)
		if decorator == nil || decorator.Kind == Function && decorator.Decl().Type == 0 {
			continue
		}
		result := e.Call(decorator, CallOfTypes(t))
		if result.Is(Instance) && !slices.Contains(result.Args, nil) {
			t = result
		}
	}
	return t
}

// IsTransparent reports a decorator from outside the project that is known to leave parameters and members as they are.
func (e *Engine) IsTransparent(f *lang.File, decorator facts.ExprID) bool {
	known := e.policies.Decorators
	if known == nil {
		return false
	}
	name, _ := e.DecoratorName(f, decorator)
	return known.IsTransparent(name)
}

// DecoratorName returns the dotted name of a decorator from outside the project, with or
// without arguments. It is "" for one that is unknown, and for the project's own.
func (e *Engine) DecoratorName(f *lang.File, decorator facts.ExprID) (name string, isInProject bool) {
	if x := &f.Exprs[decorator]; x.Op == facts.OpCall {
		decorator = facts.ExprID(x.A)
	}
	found := e.MeaningsOf(f, decorator)
	switch {
	case len(found) != 1:
		return "", false
	case !found[0].IsDeclaration():
		return found[0].Other.Text, false
	case found[0].File.Builtin:
		return found[0].File.Path + "." + found[0].Name(), false
	}
	return "", true
}
