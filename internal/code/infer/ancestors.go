package infer

import "xfile/internal/code/facts"

// Ancestors returns a class and its bases in lookup order, in terms of its own type
// parameters. A base that we cannot see into is an External. The result must not be changed.
func (e *Engine) Ancestors(class Ref) []*Type {
	return e.typeLists.get(e, class.slot(askAncestors), func() []*Type {
		return followLink(e, func() []*Type { return e.linearize(class) })
	})
}

func (e *Engine) linearize(class Ref) []*Type {
	inherited := e.policies.Inheritance.Linearize(e, class)
	line := append([]*Type{{Ref: class, Args: e.TypeParameters(class)}}, inherited...)
	if IsTooLong(line) {
		return append(line[:maxAncestors], Opaque())
	}
	return line
}

// IsTooLong reports a list of ancestors that has passed the limit. An Inheritance policy
// stops there, and the engine puts one opaque ancestor in place of the rest.
func IsTooLong(line []*Type) bool { return len(line) > maxAncestors }

// Bases returns the bases that a class names, in order. One that is unknown, or one of several candidates, is opaque.
func (e *Engine) Bases(class Ref) (bases []*Type) {
	for _, id := range class.File.ExprList(class.Detail().Bases) {
		if IsTooLong(bases) {
			break
		}
		base := e.Written(class.File, id)
		if base == nil { // it may be any expression, as in `class A(make_base())`
			base = e.InstancesOf(e.Value(class.File, id), nil)
		}
		if base.IsVacant() || base.Kind == Union || base.Kind == Top {
			base = Opaque()
		}
		bases = append(bases, base)
	}
	return bases
}

// Lineage returns the ancestors of an instance, with its type arguments in place. Any other type is its own line.
func (e *Engine) Lineage(t *Type) []*Type {
	if !t.Is(Instance) {
		return t.Alternatives()
	}
	line := e.Ancestors(t.Ref)
	if len(line) == 0 || len(line[0].Args)+len(t.Env) == 0 {
		return line
	}
	env := append(BindAll(line[0].Args, t.Args), t.Env...)
	substituted := make([]*Type, len(line))
	for i, ancestor := range line {
		substituted[i] = e.SubstituteInAncestor(ancestor, env)
	}
	return substituted
}

// SubstituteInAncestor is Substitute for a type that must keep its place in a line, even if it becomes unknown.
func (e *Engine) SubstituteInAncestor(ancestor *Type, env Env) *Type {
	if t := e.Substitute(ancestor, env); t != nil {
		return t
	}
	return Opaque()
}

// IsSameAncestor compares two ancestors without their type arguments. An opaque one is only the same as itself.
func (t *Type) IsSameAncestor(other *Type) bool {
	if t == other {
		return true
	}
	isNamed := t.ID != 0 || t.Text != ""
	return isNamed && t.Kind == other.Kind && t.Ref == other.Ref && t.Text == other.Text && t.FieldsOnly == other.FieldsOnly
}

// AncestorAs returns t seen as an instance of a class, or nil if it is not known to be one.
func (e *Engine) AncestorAs(t *Type, class Ref) *Type {
	t = e.Concrete(t)
	if !t.Is(Instance) {
		return nil
	}
	if t.Ref == class {
		return t
	}
	line := e.Ancestors(t.Ref)
	for _, ancestor := range line {
		if ancestor.Ref == class {
			return e.Substitute(ancestor, BindAll(line[0].Args, t.Args))
		}
	}
	return nil
}

// extends reports whether t is known to be an instance of the same class as another instance, or of a subclass.
func (e *Engine) extends(t, other *Type) bool {
	return other.Is(Instance) && e.AncestorAs(t, other.Ref) != nil
}

// IsExternal reports something from outside the project, of which no stub tells.
func IsExternal(t *Type) bool { return t.Is(External) }

// Overridden returns the methods of bases and interfaces that a method replaces.
func (e *Engine) Overridden(method Ref) (found []Meaning) {
	class, key := method.Parent(), method.Name()
	isRoot := class.Detail().Bases == 0 && class.Detail().Implements == 0
	if isRoot || !method.File.Language.CanOverride(key) {
		return nil
	}
	if method.Decl().Is(facts.Static) {
		key = e.policies.Members.StaticKey(key)
	}
	found = e.inheritedMethod(class, key)
	for _, promised := range e.WrittenAll(class.File, class.File.ExprList(class.Detail().Implements)) {
		found = append(found, e.memberFrom(class.File, promised, key)...)
	}
	return found
}

// inheritedMethod looks past what a base sets on its instances, which hides a method and so is not overridden by one.
func (e *Engine) inheritedMethod(class Ref, key string) []Meaning {
	receiver := &Type{Kind: Variable, Ref: class}
	search := memberSearch{e, class.File, receiver, key}
	line := e.Ancestors(class)
	for skipped := 1; skipped < len(line) && line[skipped].Kind != External; skipped++ {
		inherited := search.inAncestors(nil, e.Bound(receiver), skipped)
		if len(inherited) == 0 {
			break
		}
		if methods := Without(inherited, func(m Meaning) bool { return m.Has(facts.OnInstance) }); len(methods) > 0 {
			return methods
		}
	}
	return nil
}

// Implements reports whether a type has every method of an interface that it does not name, and
// returns the project's declarations of them. The language must have implicit interfaces.
func (e *Engine) Implements(concrete, abstract Ref) (methods map[string]Ref, ok bool) {
	e.StartQuestion(concrete.File)
	return e.policies.Interfaces.Implements(e, concrete, abstract)
}

// MayImplement is Implements for a caller that must not miss an implementation: what cannot be seen is taken to fit.
func (e *Engine) MayImplement(concrete, abstract Ref) bool {
	e.StartQuestion(concrete.File)
	return e.policies.Interfaces != nil && e.policies.Interfaces.MayImplement(e, concrete, abstract)
}
