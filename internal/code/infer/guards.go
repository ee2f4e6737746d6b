package infer

import (
	"slices"
	"strconv"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// A predicate is a truth value with the type that it vouches for as its argument, and
// the subject's position in its name.
const predicatePrefix = "is "

func isPredicate(t *Type) bool {
	return t != nil && t.kind == instance && len(t.args) == 1 && strings.HasPrefix(t.name, predicatePrefix)
}

func predicateName(position int32) string { return predicatePrefix + strconv.Itoa(int(position)) }

// guarded returns what is left of a type once a test has passed or failed.
func (e *Engine) guarded(f *lang.File, x *facts.Expr) *Type {
	t, test, holds := e.value(f, facts.ExprID(x.A)), &f.Exprs[x.B], x.Flags&facts.Negated == 0
	if !f.Language.Rules().Structural {
		switch tested := e.value(f, facts.ExprID(test.A)); {
		case test.Op == facts.OpSatisfies:
			return e.vouched(t, tested)
		case holds:
			return e.narrow(t, instanceOf(tested))
		default:
			return e.exclude(t, instanceOf(tested))
		}
	}
	switch test.Op {
	case facts.OpIsInstance:
		to := e.constructed(f, e.value(f, facts.ExprID(test.A)), nil)
		return e.narrowTo(t, to, holds, e.isInstance)
	case facts.OpSatisfies:
		result := e.value(f, facts.ExprID(test.A))
		if !isPredicate(result) || result.name != predicateName(test.B) {
			e.approximate = e.approximate || result == nil // it may be a library's guard
			return t
		}
		return e.narrowTo(t, result.args[0], holds, func(t, to *Type) bool {
			return t.kind != anything && e.assignable(f, t, to, 0) == yes
		})
	}
	all := e.apparent(t)
	if all == nil || all.kind != union {
		if test.Op == facts.OpIsPrimitive && holds && f.Text(test.Name) != f.Language.Rules().Callable {
			return e.builtin(f, f.Text(test.Name))
		}
		return t
	}
	left := all.each(func(t *Type) *Type { return keepIf(t, e.mayGive(f, t, test, holds)) })
	if left == nil && test.Op == facts.OpHas {
		return t
	}
	return left
}

func (e *Engine) narrowTo(t, to *Type, holds bool, is func(t, to *Type) bool) *Type {
	to, all := e.reduced(to), e.reduced(t)
	if all != nil && all.kind == variable {
		if bound := e.apparent(all); bound != nil && bound.kind == union {
			all = bound
		}
	}
	if !holds {
		if all == nil || all.kind != union {
			return t
		}
		return all.each(func(t *Type) *Type {
			return keepIf(t, !slices.ContainsFunc(to.alternatives(), func(to *Type) bool { return is(t, to) }))
		})
	}
	fitting := all.each(func(t *Type) *Type {
		return keepIf(t, slices.ContainsFunc(to.alternatives(), func(to *Type) bool { return is(t, to) }))
	})
	switch {
	case fitting != nil:
		return fitting
	case to == nil || all == nil || all.kind != instance && all.kind != variable || isPrimitive(all):
		return to
	}
	return to.each(func(to *Type) *Type {
		if e.isInstance(to, e.concrete(all)) {
			return to
		}
		return intersect(to, all)
	})
}

// mayGive reports whether a test can have an outcome for one alternative of a union.
func (e *Engine) mayGive(f *lang.File, t *Type, test *facts.Expr, outcome bool) bool {
	rules, name := f.Language.Rules(), f.Text(test.Name)
	if t.kind == external || t.kind == anything {
		return true
	}
	if test.Op == facts.OpIsPrimitive {
		if name == rules.Callable {
			return outcome == (t.kind == class || len(e.signatures(f, t, false)) > 0)
		}
		return outcome == slices.ContainsFunc(t.parts(), func(t *Type) bool { return isBuiltin(t, name) })
	}
	found := e.member(f, t, name)
	if len(found) == 0 {
		_, open := e.memberNames(t)
		return !outcome || open && !isPrimitive(t) || test.Op == facts.OpEquals && f.Exprs[test.A].Op == facts.OpNothing
	}
	if test.Op == facts.OpHas {
		return outcome || isOptional(found[0])
	}
	// In an intersection each part has its say, and any can rule the outcome out.
	return !slices.ContainsFunc(found, func(m meaning) bool {
		held := e.apparent(e.typeOf(m))
		// A value that is unknown or null has the type null too, which proves nothing.
		if held != nil && held.kind == nothing && m.id != 0 && m.decl().Type == 0 && m.file.Exprs[m.decl().Value].Op != facts.OpNothing {
			return false
		}
		return held != nil && !e.mayHold(f, held, isOptional(m), test, outcome)
	})
}

func (e *Engine) mayHold(f *lang.File, held *Type, optional bool, test *facts.Expr, outcome bool) bool {
	if test.Op == facts.OpIsSet {
		if isBuiltin(held, f.Language.Rules().Boolean) && held.isLiteral {
			return outcome == (held.name == "true") || !outcome && optional
		}
		return !outcome || held.kind != nothing
	}
	switch value := e.reduced(e.value(f, facts.ExprID(test.A))); {
	case value == nil:
		return true
	case value.kind == nothing:
		return outcome || held.kind != nothing
	case !value.isLiteral:
		return true
	case outcome:
		return e.assignable(f, value, held, 0) != no
	default:
		return optional || !held.isLiteral || held.name != value.name
	}
}

// assigned narrows a declared union to the alternatives that the new value may be.
func (e *Engine) assigned(f *lang.File, x *facts.Expr) *Type {
	if x.Flags&facts.Replaces != 0 {
		return e.value(f, facts.ExprID(x.B))
	}
	declared := e.value(f, facts.ExprID(x.A))
	all := e.reduced(declared)
	if all == nil || all.kind != union {
		return declared
	}
	value := e.reduced(e.value(f, facts.ExprID(x.B)))
	left := all.each(func(t *Type) *Type {
		return keepIf(t, e.assignable(f, value, t, 1) != no)
	})
	if left == nil {
		return declared
	}
	return left
}

func (e *Engine) narrow(t, to *Type) *Type {
	return to.each(func(to *Type) *Type {
		if fitting := t.each(func(t *Type) *Type { return keepIf(t, e.isInstance(t, to)) }); fitting != nil {
			return fitting
		}
		return to
	})
}

func (e *Engine) vouched(t, result *Type) *Type {
	if !isPredicate(e.part(result)) {
		return t
	}
	return e.narrow(t, result.args[0])
}

func (e *Engine) exclude(t, classes *Type) *Type {
	return t.each(func(t *Type) *Type {
		return keepIf(t, !slices.ContainsFunc(classes.alternatives(), func(class *Type) bool {
			return class.kind == instance && e.isInstance(t, class)
		}))
	})
}
