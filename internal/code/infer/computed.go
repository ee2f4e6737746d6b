package infer

import (
	"slices"

	"xfile/internal/code/facts"
)

// merged names an intersection in which a later part's member hides an earlier one's.
const merged = "merged"

// intersect returns what is both a and b, as a union of intersections. A part that is
// unknown adds no members, so it drops out.
func intersect(a, b *Type) *Type {
	switch {
	case a == nil || a.kind == anything && b != nil:
		return b
	case b == nil || b.kind == anything:
		return a
	case a.kind == union || b.kind == union:
		if len(a.alternatives())*len(b.alternatives()) > 2*maxAlternatives {
			return nil
		}
		return a.each(func(a *Type) *Type { return b.each(func(b *Type) *Type { return intersect(a, b) }) })
	case a.kind == nothing || b.kind == nothing || a.isLiteral && b.isLiteral && a.name != b.name:
		return null
	case a.isLiteral || a.equals(b):
		return a
	case b.isLiteral:
		return b
	}
	parts := slices.Concat(a.parts(), b.parts())
	return keepIf(&Type{kind: intersection, args: parts}, len(parts) <= maxAlternatives)
}

func (t *Type) parts() []*Type {
	if t.kind == intersection && t.name != merged {
		return t.args
	}
	return []*Type{t}
}

func isComputed(t *Type) bool {
	return t != nil && (t.kind == computed || (t.kind == union || t.kind == intersection && t.name != merged) && slices.ContainsFunc(t.args, isComputed))
}

// reduced works out the computed types at the top of t. Those in its type arguments and
// members wait until they are needed, which for most is never.
func (e *Engine) reduced(t *Type) *Type {
	if !isComputed(t) {
		return t
	}
	return e.reductions.get(e, t, func() (result *Type) {
		switch t.kind {
		case computed:
			return e.reduced(e.compute(t))
		case union:
			return t.each(func(t *Type) *Type { return e.part(e.reduced(t)) })
		}
		for _, part := range t.args {
			result = intersect(result, e.part(e.reduced(part)))
		}
		return result
	})
}

// maxBoundChain stops type parameters that are bounded by each other.
const maxBoundChain = 6

// apparent is reduced, with each type variable replaced by its bound.
func (e *Engine) apparent(t *Type) *Type {
	isVariable := func(t *Type) bool { return t.kind == variable }
	for range maxBoundChain {
		if t = e.reduced(t); t == nil || t.kind != variable && (t.kind != union || !slices.ContainsFunc(t.args, isVariable)) {
			return t
		}
		t = t.each(func(t *Type) *Type {
			if t.kind == variable && t.decl().Kind == facts.KindTypeParameter {
				return e.written(t.file, t.decl().Type)
			}
			return e.concrete(t)
		})
	}
	return nil
}

// definition returns the expression of a computed or mapped type.
func (t *Type) definition() *facts.Expr { return &t.file.Exprs[t.decl().Type] }

// operand evaluates a part of a computed type's definition, with some more variables set.
func (e *Engine) operand(t *Type, id facts.ExprID, more ...assignment) *Type {
	v := t.env
	if len(more) > 0 {
		v = slices.Concat(more, v)
	}
	return e.substitute(e.written(t.file, id), v, false)
}

func (e *Engine) compute(t *Type) *Type {
	switch x := t.definition(); x.Op {
	case facts.OpKeyOf:
		return e.keysOf(t.file, e.operand(t, facts.ExprID(x.A)))
	case facts.OpLookup:
		return e.lookup(t.file, e.operand(t, facts.ExprID(x.A)), e.operand(t, facts.ExprID(x.B)))
	case facts.OpConditional:
		return e.distribute(t, t.file.ExprList(facts.List(x.B))[0], e.conditional)
	case facts.OpMapped:
		if x.A == 0 {
			return &Type{kind: mapped, ref: t.ref, env: t.env}
		}
		return e.distribute(t, facts.ExprID(x.A), e.mapOver)
	}
	return nil
}

// distribute applies a computed type to its subject or, if that is a bare type parameter,
// to each of its alternatives.
func (e *Engine) distribute(t *Type, subject facts.ExprID, apply func(t, subject *Type) *Type) *Type {
	bare, actual := e.written(t.file, subject), e.reduced(e.operand(t, subject))
	if actual == nil || actual.kind != union || bare.kind != variable {
		return apply(t, actual)
	}
	return actual.each(func(alternative *Type) *Type {
		return apply(&Type{kind: computed, ref: t.ref, env: append(env{{bare.ref, alternative}}, t.env...)}, alternative)
	})
}

func (e *Engine) conditional(t, subject *Type) *Type {
	if subject == nil {
		return nil
	}
	e.approximate = true // assignable looks only so deep
	parts := t.file.ExprList(facts.List(t.definition().B))
	pattern := e.operand(t, parts[1])
	n := e.newInference(t.file, declaredParameters(t.ref))
	n.infer(pattern, subject, 0)
	switch e.assignable(t.file, subject, pattern, 0) {
	case yes:
		if subject.kind != anything {
			return e.operand(t, parts[2], n.solved...)
		}
	case no:
		if subject.kind != variable {
			return e.operand(t, parts[3])
		}
	}
	return join(e.reduced(e.operand(t, parts[2], n.solved...)), e.reduced(e.operand(t, parts[3])))
}

// mapOver applies a mapped type to the type whose keys it takes. Lists stay lists.
func (e *Engine) mapOver(t, source *Type) *Type {
	if source.isVacant() || isPrimitive(source) {
		return source
	}
	result := &Type{kind: mapped, ref: t.ref, env: t.env}
	if source.kind != instance || !source.file.Builtin || len(source.args) != 1 || len(e.member(t.file, source, t.rules().Index)) == 0 {
		return result
	}
	if len(source.items) == 0 {
		return &Type{ref: source.ref, args: []*Type{e.mappedValue(result, e.builtin(t.file, t.rules().Number))}}
	}
	items := make([]*Type, len(source.items))
	for i := range items {
		items[i] = e.mappedValue(result, e.position(t.file, i))
	}
	return e.tuple(t.file, items)
}

// The parts of a mapped type's list.
const (
	mappedKeys = iota
	mappedTemplate
	mappedRenaming
)

func (t *Type) mappedPart(part int) facts.ExprID {
	return t.file.ExprList(facts.List(t.definition().B))[part]
}

func (e *Engine) forKey(t *Type, part int, key *Type) *Type {
	return e.operand(t, t.mappedPart(part), assignment{ref{t.file, t.file.DeclList(t.detail().TypeParams)[0]}, key})
}

func (e *Engine) mappedValue(t, key *Type) *Type { return e.forKey(t, mappedTemplate, key) }

// mappedMember keeps the declaration that a key comes from, and gives it the mapped type.
func (e *Engine) mappedMember(found []meaning, t *Type, name string) []meaning {
	rules, source := t.rules(), facts.ExprID(t.definition().A)
	keys := e.operand(t, t.mappedPart(mappedKeys))
	if name == rules.Index {
		if value := e.mappedValue(t, keys); value != nil {
			found = append(found, meaning{other: value})
		}
		return found
	}
	if name == rules.Call || name == rules.New {
		return found
	}
	key := e.literalOf(t.file, rules.String, name)
	takesAll := source != 0 && keys != nil && keys.kind == computed && keys.definition().Op == facts.OpKeyOf
	if !takesAll && !e.includes(keys, key) || t.mappedPart(mappedRenaming) != 0 && !e.includes(e.forKey(t, mappedRenaming, key), key) {
		return found
	}
	value := e.mappedValue(t, key)
	if source == 0 {
		if value != nil {
			found = append(found, meaning{other: value})
		}
		return found
	}
	for _, m := range e.member(t.file, e.operand(t, source), name) {
		if m.mappedTo, m.isMapped = value, true; m.id != 0 || m.other.kind != external {
			found = append(found, m)
		}
	}
	return found
}

func (e *Engine) includes(keys, key *Type) bool {
	return slices.ContainsFunc(e.apparent(keys).alternatives(), func(t *Type) bool {
		return t.kind == anything || t.kind == instance && (t.isLiteral && t.name == key.name || !t.isLiteral && t.ref == key.ref)
	})
}
