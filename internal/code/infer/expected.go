package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// This file works out what a place expects of the value that stands in it. That types the
// parameters of a callback, and the keys of a literal.

// expectedArgument returns the type that a call wants of one item in its list, as far as the other arguments settle it.
func (e *Engine) expectedArgument(f *lang.File, x *facts.Expr, item int) (expected *Type) {
	callee := e.Value(f, facts.ExprID(x.A))
	if callee == nil {
		return nil
	}
	// Up to the first spread, the items and the arguments are the same.
	isSpread := func(id facts.ExprID) bool { return f.Exprs[id].Op == facts.OpSpread }
	call := CallOf(f, x)
	if item >= len(call.Arguments) || slices.ContainsFunc(f.ExprList(facts.List(x.B))[:item], isSpread) {
		return nil
	}
	chosen := e.chosenSignatures(callee, call)
	if len(chosen) == 0 && !call.IsNew { // a tag looks like a plain call, and may name a class
		call.IsNew = true
		chosen = e.chosenSignatures(callee, call)
	}
	for _, s := range chosen {
		wanted := e.ParameterFor(s.Function, call, item)
		expected = Join(expected, e.Substitute(wanted, e.solve(s, call, wanted, item)))
	}
	return expected
}

// expectedParameter returns what a function of some type is given at a position.
func (e *Engine) expectedParameter(callback *Type, position int) (given *Type) {
	for _, t := range callback.Alternatives() {
		if !e.isBuiltinCallable(t) {
			for _, s := range e.Signatures(t, false) {
				given = Join(given, e.ParameterAt(s.Function, position))
			}
		} else if 0 <= position && position < len(t.Items) {
			given = Join(given, t.Items[position])
		}
	}
	return given
}
