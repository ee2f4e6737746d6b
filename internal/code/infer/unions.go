package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// maxAlternatives bounds a union, an intersection, and the meanings of a name.
const maxAlternatives = 128

// Alternatives returns the members of a union. Any other known type is its own only alternative.
func (t *Type) Alternatives() []*Type {
	switch {
	case t == nil:
		return nil
	case t.Kind == Union:
		return t.Args
	}
	return []*Type{t}
}

// Each joins the results of transform for every alternative of t.
func (t *Type) Each(transform func(*Type) *Type) (result *Type) {
	if t == nil {
		return nil
	}
	if t.Kind != Union {
		return transform(t)
	}
	for _, alternative := range t.Args {
		result = Join(result, transform(alternative))
	}
	return result
}

// Filter returns the alternatives of t that pass a test.
func (t *Type) Filter(keep func(*Type) bool) *Type {
	return t.Each(func(alternative *Type) *Type {
		if !keep(alternative) {
			return nil
		}
		return alternative
	})
}

// Any reports whether some alternative of t passes a test.
func (t *Type) Any(test func(*Type) bool) bool { return slices.ContainsFunc(t.Alternatives(), test) }

// Join returns the union of two types. Unknown and null add no members, so they are not among its alternatives.
func Join(a, b *Type) *Type { return joinAlternatives(a, b).withNulls(a.allNulls() | b.allNulls()) }

func joinAlternatives(a, b *Type) *Type {
	switch {
	case a == nil, a.Kind == Null && b != nil:
		return b
	case b.IsVacant(), a == b:
		return a
	}
	all := a.Alternatives()
	countBefore := len(all)
	for _, alternative := range b.Alternatives() {
		if len(all) < maxAlternatives && !slices.ContainsFunc(all, alternative.Equals) {
			all = append(slices.Clip(all), alternative)
		}
	}
	if len(all) == countBefore {
		return a
	}
	return &Type{Kind: Union, Args: all}
}

// Parts returns the members of an intersection. Any other type is its own only part.
func (t *Type) Parts() []*Type {
	if t.Kind == Intersection {
		return t.Args
	}
	return []*Type{t}
}

// intersect returns what is both a and b, as a union of intersections. A part that is
// unknown adds no members, so it drops out.
func intersect(a, b *Type) *Type {
	switch {
	case a == nil, a.Kind == Top && b != nil:
		return b
	case b == nil, b.Kind == Top:
		return a
	case a.Kind == Union || b.Kind == Union:
		return intersectUnions(a, b)
	case a.Kind == Null || b.Kind == Null:
		return never
	case a.IsLiteral && b.IsLiteral && a.Text != b.Text: // no value is both "a" and "b"
		return never
	case a.IsLiteral, a.Equals(b):
		return a
	case b.IsLiteral:
		return b
	}
	parts := slices.Concat(a.Parts(), b.Parts())
	if len(parts) > maxAlternatives {
		return nil
	}
	return &Type{Kind: Intersection, Args: parts}
}

// intersectUnions multiplies out: (A | B) & C is A & C | B & C.
func intersectUnions(a, b *Type) *Type {
	if len(a.Alternatives())*len(b.Alternatives()) > 2*maxAlternatives {
		return nil
	}
	return a.Each(func(left *Type) *Type {
		return b.Each(func(right *Type) *Type { return intersect(left, right) })
	})
}

// unionOf evaluates an OpUnion. It walks in a loop, since a long function can nest thousands.
func (e *Engine) unionOf(f *lang.File, union facts.ExprID, evaluate func(*lang.File, facts.ExprID) *Type) (t *Type) {
	// Branches share their earlier unions. Small ones are cheaper to walk twice than to remember.
	const smallUnion = 16
	var seen map[facts.ExprID]bool

	stack := []facts.ExprID{union}
	for count := 0; len(stack) > 0; count++ {
		id := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if count == smallUnion {
			seen = map[facts.ExprID]bool{}
		}
		// Alternatives that are known already take no step of their own, so a huge union pays here.
		if count > 2*maxAlternatives && count%4 == 0 && !e.step() {
			return t
		}
		x := &f.Exprs[id]
		if x.Op != facts.OpUnion {
			t = Join(t, e.Needed(evaluate(f, id)))
			continue
		}
		if seen[id] {
			continue
		}
		if seen != nil {
			seen[id] = true
		}
		stack = append(stack, facts.ExprID(x.B), facts.ExprID(x.A))
	}
	return t
}
