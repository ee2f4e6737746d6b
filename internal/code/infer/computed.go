package infer

import (
	"slices"

	"xfile/internal/code/facts"
)

// A computed type is one that is worked out from others: keyof T, T[K], a conditional or a mapped
// type. It stays an alias with an Env until something needs its members.

func isComputed(t *Type) bool {
	if t.Is(Union) || t.Is(Intersection) {
		return slices.ContainsFunc(t.Args, isComputed)
	}
	return t.Is(Computed)
}

func (t *Type) isComputedBy(op facts.Op) bool { return t.Is(Computed) && t.definition().Op == op }

// definition returns the expression of a Computed or a Mapped.
func (t *Type) definition() *facts.Expr { return &t.File.Exprs[t.Decl().Type] }

// listed returns an item of the list in a type's definition.
func (t *Type) listed(item int) facts.ExprID {
	return t.File.ExprList(facts.List(t.definition().B))[item]
}

// Reduced works out the computed types at the top of t. Those in its type arguments and
// members wait until they are needed, which for most is never.
func (e *Engine) Reduced(t *Type) *Type {
	if !isComputed(t) {
		return t
	}
	return e.reductions.get(e, t, func() *Type { return e.reduce(t) })
}

func (e *Engine) reduce(t *Type) (result *Type) {
	switch t.Kind {
	case Computed:
		return e.Reduced(e.compute(t))
	case Union:
		return t.Each(func(alternative *Type) *Type { return e.Needed(e.Reduced(alternative)) })
	}
	for _, part := range t.Args {
		result = intersect(result, e.Needed(e.Reduced(part)))
	}
	return result
}

// operand evaluates a part of a computed type's definition, with some more variables set.
func (e *Engine) operand(t *Type, id facts.ExprID, more ...Assignment) *Type {
	env := t.Env
	if len(more) > 0 {
		env = slices.Concat(more, env)
	}
	return e.Substitute(e.Written(t.File, id), env)
}

func (e *Engine) compute(t *Type) *Type {
	x := t.definition()
	a, b := facts.ExprID(x.A), facts.ExprID(x.B)
	switch x.Op {
	case facts.OpKeyOf:
		return e.keysOf(e.operand(t, a))
	case facts.OpLookup:
		return e.lookup(e.operand(t, a), e.operand(t, b))
	case facts.OpConditional:
		return e.distribute(t, t.listed(conditionalSubject), e.conditional)
	case facts.OpMapped:
		if a == 0 {
			return &Type{Kind: Mapped, Ref: t.Ref, Env: t.Env}
		}
		return e.distribute(t, a, e.mapOver)
	}
	return nil
}

// distribute applies a computed type to its subject or, if that is a bare type parameter, to
// each of its alternatives: Exclude<A | B, A> is Exclude<A, A> | Exclude<B, A>.
func (e *Engine) distribute(t *Type, subject facts.ExprID, apply func(t, subject *Type) *Type) *Type {
	written := e.Written(t.File, subject)
	actual := e.Reduced(e.operand(t, subject))
	if !actual.Is(Union) || !written.Is(Variable) {
		return apply(t, actual)
	}
	return actual.Each(func(alternative *Type) *Type {
		env := append(Env{{written.Ref, alternative}}, t.Env...)
		return apply(&Type{Kind: Computed, Ref: t.Ref, Env: env}, alternative)
	})
}

// The items of a conditional type's list: Subject extends Pattern ? Then : Else.
const (
	conditionalSubject = iota
	conditionalPattern
	conditionalThen
	conditionalElse
)

func (e *Engine) conditional(t, subject *Type) *Type {
	if subject == nil {
		return nil
	}
	e.MarkApproximate() // Assignable looks only so deep
	pattern := e.operand(t, t.listed(conditionalPattern))
	// The pattern may declare variables, as in `T extends Promise<infer U>`.
	inferred := e.newInference(t.DeclaredParameters())
	inferred.Infer(pattern, subject, 0)
	ifMatched := func() *Type { return e.operand(t, t.listed(conditionalThen), inferred.Solved...) }
	otherwise := func() *Type { return e.operand(t, t.listed(conditionalElse)) }

	// `any` takes both branches, and a variable may be given a type that matches although its bound does not.
	switch fit := e.Assignable(subject, pattern, 0); {
	case fit == Yes && subject.Kind != Top:
		return ifMatched()
	case fit == No && subject.Kind != Variable:
		return otherwise()
	}
	return Join(e.Reduced(ifMatched()), e.Reduced(otherwise()))
}
