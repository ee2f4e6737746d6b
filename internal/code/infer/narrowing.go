package infer

import (
	"cmp"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Narrowing makes a type more exact where the code has tested or assigned a value.
//
// A walker records that a test guards a value, as an OpGuard, and that a value was assigned, as an
// OpAssigned. This file says what is then left of the type, for every language.
//
// To add a rule, give its test an Op after OpGuard in facts/expr.go, with a row in the operands there.
// Emit it from the language's conditions.go, and give it a case in narrowByTest.

// narrowByTest returns what is left of a type once a test has passed or failed.
func (e *Engine) narrowByTest(f *lang.File, guard *facts.Expr) *Type {
	t := e.Value(f, facts.ExprID(guard.A))
	test := &f.Exprs[guard.B]
	passed := guard.Flags&facts.Negated == 0
	name := f.Text(test.Name)
	operand := func() *Type { return e.Value(f, facts.ExprID(test.A)) }

	switch test.Op {
	case facts.OpIsInstance: // x instanceof A; isinstance(x, A)
		return e.narrowByClass(t, e.InstancesOf(operand(), nil), passed)
	case facts.OpSatisfies: // isCat(x)
		return e.narrowByPredicate(t, operand(), test.B, passed)
	case facts.OpIsPrimitive: // typeof x === "string"
		return e.narrowByPrimitive(t, name, passed)
	case facts.OpHas: // "swim" in x
		left := e.narrowUnion(t, func(option *Type) bool { return e.mayHaveMember(option, name, passed) })
		return cmp.Or(left, t) // the object may have more members than its type says
	case facts.OpIsSet: // x.ok
		return e.narrowUnion(t, func(option *Type) bool { return e.mayBeSet(option, name, passed) })
	case facts.OpEquals: // x.kind === "circle"
		return e.narrowUnion(t, func(option *Type) bool { return e.mayEqual(option, name, operand(), passed) })
	}
	return t
}

func (e *Engine) narrowByClass(t, instances *Type, passed bool) *Type {
	if passed {
		return e.narrowTo(t, instances, e.extends)
	}
	return exclude(e.splittable(t), e.Reduced(instances), e.extends)
}

// narrowByPredicate is given the result of a call, in which the narrowed value is the argument at some position.
func (e *Engine) narrowByPredicate(t, result *Type, position int32, passed bool) *Type {
	e.Needed(result) // an unknown function may be a library's guard
	if result == nil || !result.isPredicate || result.subject != position {
		return t
	}
	vouched := result.Args[0]
	isVouched := func(option, wanted *Type) bool { return option.Kind != Top && e.Assignable(option, wanted, 0) == Yes }
	if passed {
		return e.narrowTo(t, vouched, isVouched)
	}
	// A predicate may ask for more than its type says, so failing it rules nothing out of a single type.
	options := e.splittable(t)
	if !options.Is(Union) {
		return t
	}
	return exclude(options, e.Reduced(vouched), isVouched)
}

// Predicate returns the type of a truth value which says whether the argument at a position, or
// the receiver at -1, has some type.
func (e *Engine) Predicate(position int32, vouched *Type) *Type {
	t := e.Builtin(e.policies.Vocabulary.Boolean, vouched)
	t.isPredicate = true
	t.subject = position
	return t
}

// narrowTo returns what a value of type t is, now that it is known to be one of the tested types.
func (e *Engine) narrowTo(t, tested *Type, is func(option, tested *Type) bool) *Type {
	options, tested := e.splittable(t), e.Reduced(tested)
	fitting := options.Filter(func(option *Type) bool {
		return tested.Any(func(wanted *Type) bool { return is(option, wanted) })
	})
	if fitting == nil {
		return tested.Each(func(wanted *Type) *Type { return e.refineTo(options, wanted) })
	}
	if !tested.Is(Union) {
		return fitting
	}
	// Testing an A | Base for (A, Sub) lets a Sub through too, although no option fits that.
	subclasses := tested.Filter(func(wanted *Type) bool {
		isCovered := fitting.Any(func(option *Type) bool { return is(option, wanted) || e.extends(wanted, option) })
		return !isCovered && options.Any(func(option *Type) bool { return e.extends(wanted, option) })
	})
	return Join(fitting, subclasses)
}

// refineTo is for a test that says more than the declared type did.
func (e *Engine) refineTo(declared, tested *Type) *Type {
	isObject := declared.Is(Instance) && !e.IsPrimitive(declared) || declared.Is(Variable)
	if !isObject || e.extends(tested, e.Concrete(declared)) {
		return tested
	}
	return e.policies.Assignability.Both(e, declared, tested)
}

func exclude(options, tested *Type, is func(option, tested *Type) bool) *Type {
	return options.Filter(func(option *Type) bool {
		return !tested.Any(func(unwanted *Type) bool { return is(option, unwanted) })
	})
}

// splittable returns a type as the union that it stands for, if it does. Any other variable stays itself.
func (e *Engine) splittable(t *Type) *Type {
	t = e.Reduced(t)
	if t.Is(Variable) {
		if bound := e.Apparent(t); bound.Is(Union) {
			return bound
		}
	}
	return t
}

func (e *Engine) narrowByPrimitive(t *Type, class string, passed bool) *Type {
	if class == e.policies.Vocabulary.Callable {
		return e.narrowUnion(t, func(option *Type) bool { return passed == e.isCallable(option) })
	}
	if passed && !e.Apparent(t).Is(Union) {
		return e.Builtin(class)
	}
	isOfClass := func(part *Type) bool { return part.IsBuiltin(class) }
	return e.narrowUnion(t, func(option *Type) bool { return passed == slices.ContainsFunc(option.Parts(), isOfClass) })
}

func (e *Engine) isCallable(t *Type) bool { return t.Kind == Class || len(e.Signatures(t, false)) > 0 }

// narrowUnion keeps the options for which a test can have had its outcome. A type that is no union stays as it is.
func (e *Engine) narrowUnion(t *Type, isPossible func(option *Type) bool) *Type {
	options := e.Apparent(t)
	if !options.Is(Union) {
		return t
	}
	return options.Filter(func(option *Type) bool {
		return option.Kind == External || option.Kind == Top || isPossible(option)
	})
}

// narrowByAssignment narrows a declared union to the alternatives that the new value may be.
func (e *Engine) narrowByAssignment(f *lang.File, assignment *facts.Expr) *Type {
	if assignment.Flags&facts.Replaces != 0 {
		return e.Value(f, facts.ExprID(assignment.B))
	}
	declared := e.Value(f, facts.ExprID(assignment.A))
	options := e.Reduced(declared)
	if !options.Is(Union) {
		return declared
	}
	assigned := e.Reduced(e.Value(f, facts.ExprID(assignment.B)))
	left := options.Filter(func(option *Type) bool { return e.Assignable(assigned, option, 1) != No })
	return cmp.Or(left, declared)
}

// preferAssigned is for a place whose value the walker gives as it was assigned. That is
// preferred to the declared type unless it says less, as [] does beside list[Item].
func preferAssigned(declared, assigned *Type) *Type {
	saysLess := func(t *Type) bool {
		return t.Kind == External || t.Kind == Instance && (t.File.Builtin || slices.Contains(t.Args, nil))
	}
	if assigned.IsVacant() || declared != nil && assigned.Any(saysLess) {
		return declared
	}
	return assigned
}

// isNarrowing reports a value that has taken the declared type into account already, on some path.
func isNarrowing(f *lang.File, value facts.ExprID) bool {
	const maxPaths = 32
	paths := append(make([]facts.ExprID, 0, maxPaths), value)
	for i := 0; i < len(paths) && i < maxPaths; i++ {
		switch x := &f.Exprs[paths[i]]; x.Op {
		case facts.OpGuard, facts.OpAssigned:
			return true
		case facts.OpUnion:
			paths = append(paths, facts.ExprID(x.A), facts.ExprID(x.B))
		}
	}
	return false
}
