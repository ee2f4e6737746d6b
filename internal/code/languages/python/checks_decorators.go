package python

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// keepsParameters reports a function none of whose decorators can change how it is called.
func keepsParameters(e *infer.Engine, function infer.Ref) bool {
	mayChangeThem := func(id facts.ExprID) bool {
		name, isInProject := e.DecoratorName(function.File, id)
		if !isInProject {
			return !isTransparentDecorator(name)
		}
		decorator := e.Value(function.File, id)
		return decorator == nil || decorator.Any(func(t *infer.Type) bool { return !passesCallsOn(e, t) })
	}
	return !slices.ContainsFunc(function.Decorators(), mayChangeThem)
}

// passesCallsOn reports a decorator that returns its function, or a wrapper that hands all its arguments to it.
func passesCallsOn(e *infer.Engine, decorator *infer.Type) bool {
	if decorator.Kind != infer.Function {
		return false
	}
	parameters, _ := e.ParametersOf(decorator)
	if len(parameters) == 0 {
		return false
	}
	f, d, decorated := decorator.File, decorator.Decl(), parameters[0]
	if d.Type != 0 { // def decorate(function: F) -> F
		takes := e.Written(f, f.Decls[decorated].Type)
		return takes.Is(infer.Variable) && takes.Equals(e.Written(f, d.Type))
	}
	allPassOn := true
	isComplete := f.Reaching(d.Value, func(returned facts.DeclID) {
		allPassOn = allPassOn && (returned == decorated || onlyForwards(infer.Ref{File: f, ID: returned}, decorated))
	})
	return isComplete && allPassOn
}

// onlyForwards reports a `def wrapper(*args, **kwargs)` that calls the decorated function with
// just those, and does nothing else with them.
func onlyForwards(wrapper infer.Ref, decorated facts.DeclID) bool {
	f, parameters := wrapper.File, wrapper.Params()
	if len(parameters) != 2 {
		return false
	}
	args, kwargs := &f.Decls[parameters[0]], &f.Decls[parameters[1]]
	if !args.Is(facts.Variadic) || !kwargs.Is(facts.KeywordRest) {
		return false
	}
	isInside := func(x *facts.Expr) bool { return wrapper.Decl().Start <= x.Start && x.Start < wrapper.Decl().End }
	calls, reads := 0, 0
	for i := range f.Exprs {
		x := &f.Exprs[i]
		if x.Op == facts.OpName && x.Role != facts.NoRole && isInside(x) && (x.Name == args.Name || x.Name == kwargs.Name) {
			reads++
		}
		if x.Op == facts.OpCall && isInside(&f.Exprs[x.A]) && mayRead(f, facts.ExprID(x.A), decorated) {
			if !passesTwoSpreads(f, x) {
				return false
			}
			calls++
		}
	}
	return calls > 0 && reads == 2*calls
}

// mayRead reports a name that is bound only in its own file, and may be some variable.
func mayRead(f *lang.File, name facts.ExprID, variable facts.DeclID) bool {
	isReached := false
	isComplete := f.Reaching(name, func(id facts.DeclID) { isReached = isReached || id == variable })
	return isComplete && isReached
}

func passesTwoSpreads(f *lang.File, call *facts.Expr) bool {
	items := f.ExprList(facts.List(call.B))
	return len(items) == 2 && f.Exprs[items[0]].Op == facts.OpSpread && f.Exprs[items[1]].Op == facts.OpSpread
}
