package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// expectedArgument returns the type that a call wants of one item in its list, as far as
// the other arguments settle it.
func (e *Engine) expectedArgument(f *lang.File, call *facts.Expr, item int) (expected *Type) {
	callee := e.value(f, facts.ExprID(call.A))
	if callee == nil {
		return nil
	}
	args, list := e.callArguments(f, call), f.ExprList(facts.List(call.B))
	if slices.ContainsFunc(list[:item], func(id facts.ExprID) bool { return f.Exprs[id].Op == facts.OpSpread }) {
		return nil
	}
	if !f.Language.Rules().Structural {
		return e.expectedNominally(callee, args, item)
	}
	selected := e.selected(callee, args)
	if len(selected) == 0 && !args.constructs { // a class is called like this as a component
		args.constructs = true
		selected = e.selected(callee, args)
	}
	for _, s := range selected {
		wanted := e.parameterAt(s.function, item)
		expected = join(expected, e.substitute(wanted, e.solveFor(wanted, s, args, item), false))
	}
	return expected
}

// expectedNominally is expectedArgument where arguments may be passed by keyword.
func (e *Engine) expectedNominally(callee *Type, args arguments, item int) *Type {
	subject := args.list[item].expr // no spread comes before it, so the two lists agree
	return e.chooseOverloads(callee, args).each(func(t *Type) *Type {
		if t.kind == class {
			t = e.typeOfAll(e.member(args.file, t.of, t.of.rules().Constructor))
		}
		if t = e.asFunction(t); t == nil {
			return nil
		}
		var wanted *Type
		solved := slices.Clip(t.env)
		e.match(t, args, func(param ref, a argument) {
			switch written := e.written(param.file, param.decl().Type); {
			case a.expr == subject:
				wanted = written
			case args.file.Exprs[a.expr].Flags&facts.Contextual == 0 && mayMentionVariables(written, 0):
				solved = e.unify(written, e.argumentType(args, a), solved, 0)
			}
		})
		return e.substitute(wanted, solved, true)
	})
}

// expectedParameter returns what a function of some type is given at a position.
func (e *Engine) expectedParameter(f *lang.File, callback *Type, position int) (given *Type) {
	if f.Language.Rules().Structural {
		for _, s := range e.signatures(f, callback, false) {
			given = join(given, e.parameterAt(s.function, position))
		}
		return given
	}
	return callback.each(func(t *Type) *Type {
		params := t.items
		if function := e.asFunction(t); function != nil {
			params = e.parameterTypes(function)
		}
		if position < 0 || position >= len(params) {
			return nil
		}
		return params[position]
	})
}

// expectedResult returns what a function of some type must return.
func (e *Engine) expectedResult(f *lang.File, callback *Type) *Type {
	return e.call(callback, arguments{file: f, spread: true})
}
