package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Type is what is known about a value. It is immutable, and nil means unknown.
type Type struct {
	kind kind
	// isLiteral marks the one instance that name spells.
	isLiteral bool
	ref
	// args are an instance's type arguments, or a union's alternatives, or an intersection's parts.
	args []*Type
	// items are a tuple's items, or the parameters of a callable.
	items []*Type
	// of is the instance of a class, or the receiver of a method or of super.
	of *Type
	// env gives a function or a nested class the type arguments of what encloses it.
	env env
	// name is an external's dotted name, or structureOnly.
	name   string
	module *lang.Module
}

type kind uint8

const (
	instance kind = iota
	class
	function
	union
	// variable is a type parameter or, if its declaration is a class, that class's Self.
	variable
	// super is the receiver seen from past its declaration's class.
	super
	module
	external
	nothing
	anything
	intersection
	// computed is a type that its declaration works out from others, given env.
	computed
	// mapped is a computed type whose members are worked out one by one.
	mapped
)

// ref is a declaration in a file.
type ref struct {
	file *lang.File
	id   facts.DeclID
}

func (r ref) decl() *facts.Decl     { return &r.file.Decls[r.id] }
func (r ref) detail() *facts.Detail { return r.file.Detail(r.id) }
func (r ref) rules() *lang.Rules    { return r.file.Language.Rules() }

func (r ref) name() string { return r.file.Name(r.id) }
func (r ref) parent() ref  { return ref{r.file, r.decl().Parent} }

func (r ref) slot(q question) slot { return slot{r.file, int32(r.id), q} }

var null = &Type{kind: nothing}

func classOf(t *Type) *Type {
	return t.each(func(t *Type) *Type {
		if t.kind == instance || t.kind == variable {
			return &Type{kind: class, of: t}
		}
		return nil
	})
}

// instanceOf takes a class, or a tuple of classes as in isinstance and except.
func instanceOf(t *Type) *Type {
	budget := maxTypeSize
	return instanceWithin(t, &budget)
}

func instanceWithin(t *Type, budget *int) *Type {
	return t.each(func(t *Type) *Type {
		if t.kind == class {
			return t.of
		}
		var either *Type
		for _, item := range t.items {
			if *budget--; *budget >= 0 {
				either = join(either, instanceWithin(item, budget))
			}
		}
		return either
	})
}

func (t *Type) alternatives() []*Type {
	switch {
	case t == nil:
		return nil
	case t.kind == union:
		return t.args
	}
	return []*Type{t}
}

// each joins the results of f for every alternative of t.
func (t *Type) each(f func(*Type) *Type) *Type {
	if t == nil {
		return nil
	}
	if t.kind != union {
		return f(t)
	}
	var result *Type
	for _, alternative := range t.args {
		result = join(result, f(alternative))
	}
	return result
}

func (t *Type) arg(i int) *Type {
	if t == nil || t.kind != instance || i >= len(t.args) {
		return nil
	}
	return t.args[i]
}

func (t *Type) isVacant() bool { return t == nil || t.kind == nothing }

const maxAlternatives = 128

// join returns the union of two types. Unknown and null add no members, so they drop out.
func join(a, b *Type) *Type {
	if a == nil || a.kind == nothing && b != nil {
		return b
	}
	if b.isVacant() || a == b {
		return a
	}
	all := a.alternatives()
	for _, alternative := range b.alternatives() {
		if len(all) < maxAlternatives && !slices.ContainsFunc(all, alternative.equals) {
			all = append(slices.Clip(all), alternative)
		}
	}
	if len(all) == len(a.alternatives()) {
		return a
	}
	return &Type{kind: union, args: all}
}

func (t *Type) equals(other *Type) bool {
	budget := 200
	return t.equalsWithin(other, &budget)
}

func (t *Type) equalsWithin(other *Type, budget *int) bool {
	if t == other {
		return true
	}
	if *budget--; *budget < 0 || t == nil || other == nil {
		return false
	}
	same := func(a, b *Type) bool { return a.equalsWithin(b, budget) }
	return t.kind == other.kind && t.ref == other.ref && t.name == other.name && t.isLiteral == other.isLiteral && t.module == other.module &&
		same(t.of, other.of) && slices.EqualFunc(t.args, other.args, same) && slices.EqualFunc(t.items, other.items, same) &&
		(len(t.env) == 0 || !t.rules().Structural ||
			slices.EqualFunc(t.env, other.env, func(a, b assignment) bool { return a.variable == b.variable && same(a.value, b.value) }))
}

// env gives type variables their values. The first entry for a variable holds.
type env []assignment

type assignment struct {
	variable ref
	value    *Type
}

func (v env) lookup(variable ref) (*Type, bool) {
	for _, a := range v {
		if a.variable == variable {
			return a.value, true
		}
	}
	return nil, false
}

func (v env) values() (values []*Type) {
	for _, a := range v {
		values = append(values, a.value)
	}
	return values
}

// maxTypeSize stops generic types that double at every step.
const maxTypeSize = 400

// substitution replaces type variables. With erase set, one that has no value becomes its bound.
type substitution struct {
	engine *Engine
	env    env
	erase  bool
	size   int
}

func (e *Engine) substitute(t *Type, v env, erase bool) *Type {
	if len(v) == 0 && !erase {
		return t
	}
	s := substitution{engine: e, env: v, erase: erase}
	t = s.apply(t)
	// The types that it has built are kept, so they count against the file's allowance.
	e.steps, e.stepLimit = e.steps+s.size/2, e.stepLimit+s.size/2
	return t
}

func (s *substitution) apply(t *Type) *Type {
	if t != nil && t.isLiteral {
		return t
	}
	if s.size++; t == nil || s.size > maxTypeSize {
		return nil
	}
	switch t.kind {
	case variable:
		if value, ok := s.env.lookup(t.ref); value != nil || ok && t.rules().Structural {
			return s.engine.part(value)
		} else if ok || s.erase {
			s.engine.approximate = s.engine.approximate || t.decl().Kind == facts.KindTypeParameter
			return s.apply(s.engine.bound(t))
		}
	case union:
		return t.each(s.apply)
	case class:
		return classOf(s.apply(t.of))
	case instance:
		if t.isNested() {
			return &Type{ref: t.ref, name: t.name, args: s.all(t.args), env: s.enclose(t)}
		}
		if len(t.args)+len(t.items) > 0 {
			return &Type{ref: t.ref, name: t.name, args: s.all(t.args), items: s.all(t.items)}
		}
	case function:
		return &Type{kind: function, ref: t.ref, of: s.apply(t.of), env: s.enclose(t)}
	case computed, mapped:
		return &Type{kind: t.kind, ref: t.ref, env: s.enclose(t)}
	case intersection:
		if t.name == merged {
			return &Type{kind: intersection, name: merged, args: s.all(t.args)}
		}
		var both *Type
		for _, part := range t.args {
			both = intersect(both, s.apply(part))
		}
		return both
	}
	return t
}

// isNested reports a class whose members may mention the type parameters around it.
func (t *Type) isNested() bool { return t.decl().Name == 0 || t.decl().Is(facts.Local) }

// isDeferred reports a type whose parts are evaluated on demand, in its env.
func (t *Type) isDeferred() bool {
	return t.kind == function || t.kind == computed || t.kind == mapped || t.kind == instance && t.isNested()
}

// isWithin reports whether a declaration stands in the scope of a type variable.
func (r ref) isWithin(variable ref) bool {
	owner := variable.id
	if d := variable.decl(); d.Kind == facts.KindTypeParameter {
		owner = d.Parent
	}
	id := r.id
	for r.file == variable.file && id > owner {
		id = r.file.Decls[id].Parent
	}
	return r.file == variable.file && id == owner
}

// enclose keeps the substitution for later, in a type whose parts are evaluated on demand.
func (s *substitution) enclose(t *Type) (enclosed env) {
	inner, lexical := t.env, t.rules().Structural
	for _, a := range inner {
		enclosed = append(enclosed, assignment{a.variable, s.apply(a.value)})
	}
	for _, a := range s.env {
		if _, shadowed := enclosed.lookup(a.variable); !shadowed && (!lexical || t.isWithin(a.variable)) {
			enclosed = append(enclosed, a)
		}
	}
	return enclosed
}

func (s *substitution) all(types []*Type) []*Type {
	if len(types) == 0 {
		return nil
	}
	result := make([]*Type, len(types))
	for i, t := range types {
		result[i] = s.apply(t)
	}
	return result
}

// bound returns what every value of a type variable is known to be.
func (e *Engine) bound(t *Type) *Type {
	if t.decl().Kind != facts.KindTypeParameter {
		return &Type{ref: t.ref, args: e.typeParameters(t.ref)}
	}
	return e.written(t.file, t.decl().Type).each(func(bound *Type) *Type {
		if bound.kind == variable {
			return nil // it could lead back here
		}
		return bound
	})
}

// collectVariables appends the type parameters in t that found does not have yet.
func collectVariables(t *Type, found []*Type, depth int) []*Type {
	if t == nil || depth > 6 {
		return found
	}
	if t.kind == variable && !t.decl().Kind.HasInstances() && !slices.ContainsFunc(found, t.equals) {
		return append(found, t)
	}
	for _, part := range slices.Concat(t.items, t.args, []*Type{t.of}) {
		found = collectVariables(part, found, depth+1)
	}
	return found
}

func bindAll(variables, values []*Type) env {
	v := make(env, len(variables), len(variables)+1)
	for i, variable := range variables {
		if v[i].variable = variable.ref; i < len(values) {
			v[i].value = values[i]
		}
	}
	return v
}
