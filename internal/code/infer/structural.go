package infer

import (
	"cmp"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

var top = &Type{kind: anything}

// spelled is written in a structural language.
func (e *Engine) spelled(f *lang.File, id facts.ExprID) *Type {
	x, rules := &f.Exprs[id], f.Language.Rules()
	a, b := facts.ExprID(x.A), facts.ExprID(x.B)
	switch x.Op {
	case facts.OpName, facts.OpMember, facts.OpImport:
		e.approximate = e.approximate || f.Flags&facts.CommentTypes != 0
		return e.denoted(f, id, nil)
	case facts.OpIndex:
		return e.denoted(f, a, mapExprs(f, facts.List(x.B), e.written))
	case facts.OpBinding:
		switch r := (ref{f, facts.DeclID(x.A)}); r.decl().Kind {
		case facts.KindAlias:
			return &Type{kind: computed, ref: r}
		case facts.KindTypeParameter:
			return &Type{kind: variable, ref: r}
		}
	case facts.OpUnion:
		return e.unionOf(f, id, e.written)
	case facts.OpIntersection:
		return intersect(e.part(e.written(f, a)), e.part(e.written(f, b)))
	case facts.OpAnything:
		return top
	case facts.OpLiteral:
		return e.literal(f, x)
	case facts.OpTypeOf:
		return e.value(f, a)
	case facts.OpExtends:
		return e.constructed(f, e.value(f, a), mapExprs(f, facts.List(x.B), e.written))
	case facts.OpPredicate:
		t := e.builtin(f, rules.Boolean, e.written(f, a))
		t.name = predicateName(x.B)
		return t
	}
	return e.writtenForm(f, id)
}

// denoted returns the type that a name stands for, given some type arguments. If it names
// no type, it stands for the instances of the value that it names.
func (e *Engine) denoted(f *lang.File, name facts.ExprID, args []*Type) (t *Type) {
	var value *Type
	for _, m := range e.wholeOf(e.meaningsOf(f, name)) {
		if m.id == 0 {
			t = join(t, keepIf(m.other, m.other.kind == external))
			continue
		}
		switch d := m.decl(); d.Kind {
		case facts.KindClass, facts.KindInterface:
			t = join(t, &Type{ref: m.ref, args: e.withDefaults(declaredParameters(m.ref), args).values()})
		case facts.KindAlias:
			t = join(t, e.substitute(e.written(m.file, d.Type), e.withDefaults(declaredParameters(m.ref), args), false))
		case facts.KindTypeParameter:
			t = join(t, &Type{kind: variable, ref: m.ref})
		case facts.KindEnum:
			t = join(t, e.value(m.file, d.Value))
		case facts.KindNamespace:
		default:
			if held := e.typeOf(m); held != nil && held.isLiteral {
				value = held
			} else if held != nil && (held.kind == class || held.kind == function && held.detail().Members != 0) {
				value = e.constructed(f, held, args)
			}
		}
	}
	return cmp.Or(t, value)
}

// structuralValue evaluates the operations that only structural languages have.
func (e *Engine) structuralValue(f *lang.File, x *facts.Expr) *Type {
	a, b := facts.ExprID(x.A), facts.ExprID(x.B)
	switch x.Op {
	case facts.OpMerge:
		return &Type{kind: intersection, name: merged, args: []*Type{e.value(f, a), e.value(f, b)}}
	case facts.OpLookup:
		if object := e.value(f, a); object != nil {
			return e.lookup(f, object, e.value(f, b))
		}
	case facts.OpAssigned:
		return e.assigned(f, x)
	case facts.OpGuard:
		return e.guarded(f, x)
	}
	return nil
}

// structuralMember searches the types that only structural languages have.
func (e *Engine) structuralMember(found []meaning, from *lang.File, receiver, t *Type, name string) []meaning {
	if !e.descend() {
		return found
	}
	defer e.ascend()
	rules := from.Language.Rules()
	switch t.kind {
	case variable, computed, union:
		for _, alternative := range e.apparent(t).alternatives() {
			if alternative.kind == instance || alternative.kind == intersection {
				found = e.memberOf(found, from, receiver, alternative, name)
			} else {
				found = e.memberOf(found, from, alternative, alternative, name)
			}
		}
	case mapped:
		return e.mappedMember(found, t, name)
	case intersection:
		if t.name == merged {
			return e.mergedMember(found, from, t, name)
		}
		before := len(found)
		for _, part := range t.args {
			if part.kind == class {
				found = e.memberOf(found, from, part, part, name)
			} else {
				found = e.memberOf(found, from, receiver, part, name)
			}
		}
		// A part that takes any key, with any value, says nothing beside one that declares it.
		if slices.ContainsFunc(found[before:], func(m meaning) bool { return m.id != 0 }) {
			declared := slices.DeleteFunc(found[before:], func(m meaning) bool { return m.id == 0 && m.other.kind == anything })
			found = found[:before+len(declared)]
		}
	case class:
		if name == rules.Prototype {
			return append(found, meaning{other: t.of})
		}
		return e.objectMember(found, t, t.of, rules.StaticPrefix+name, 0)
	case function:
		if name == rules.Prototype {
			return append(found, meaning{other: &Type{ref: t.ref}})
		}
		if t.detail().Members != 0 {
			if own := e.meaningsOf(t.file, t.file.Lookup(t.id, rules.StaticPrefix+name)); len(own) > 0 {
				return append(found, own...)
			}
		}
		return append(found, e.member(from, e.builtin(from, rules.FunctionObject, t), name)...)
	}
	return found
}

// mergedMember prefers the later part. If that cannot be seen into, it may have the member.
func (e *Engine) mergedMember(found []meaning, from *lang.File, t *Type, name string) []meaning {
	later := e.apparent(t.args[1])
	if later == nil || later.kind == external || later.kind == anything {
		return found
	}
	own := e.member(from, later, name)
	if found = append(found, own...); len(own) >= len(later.alternatives()) && !slices.ContainsFunc(own, isOptional) {
		return found
	}
	return append(found, e.member(from, t.args[0], name)...)
}

// maxAwaits stops a promise of itself.
const maxAwaits = 4

// settle is await where anything can be awaited, and promises of promises flatten.
func (e *Engine) settle(f *lang.File, t *Type, awaits int) *Type {
	promise := e.builtin(f, f.Language.Rules().Awaitable)
	return e.reduced(t).each(func(t *Type) *Type {
		for _, part := range t.parts() {
			if promised := e.ancestorAs(part, promise.ref); promised != nil && awaits < maxAwaits {
				return e.settle(f, promised.arg(0), awaits+1)
			}
		}
		return t
	})
}
