package infer

import "xfile/internal/code/facts"

// This file has the steps from which a Members policy works out what reading a member gives.

// Object returns the instance that a member was read from or, if that was a class, its instances.
func (m Meaning) Object() *Type {
	if m.Receiver.Kind == Class {
		return m.Receiver.Of
	}
	return m.Receiver
}

// TypeInOwner returns the type that a member is declared with, with the type arguments of its
// Owner and the type of its Receiver in place.
func (e *Engine) TypeInOwner(member Meaning) *Type {
	owner := member.Owner
	env := BindAll(e.TypeParameters(owner.Ref), owner.Args)
	env = append(env, Assignment{owner.Ref, member.Object()})
	env = append(env, owner.Env...)
	return e.Substitute(e.typeOfDeclaration(member.Ref, member.asDeclared), env)
}

// BindMethod gives a function that was read as a member its receiver, and calls it if it is a
// getter. Any other type stays as it is.
func (e *Engine) BindMethod(member Meaning, t *Type) *Type {
	if t.Kind != Function || t.Of != nil {
		return t
	}
	d := t.Decl()
	bound := *t
	switch {
	case d.Is(facts.ClassBound):
		bound.Of = ClassOf(member.Object())
	case member.Receiver.Kind == Class, d.Is(facts.Static):
		// It has no receiver, or takes one as an argument.
	case t.Detail().Extends != 0:
		// Its own type parameters are inferred from the type that it extends, as in func (l List[T]).
		bound.Of = member.Owner
	default:
		bound.Of = member.Object()
	}
	if !d.Is(facts.Getter) {
		return &bound
	}
	if bound.Of == nil { // read from the class, a property gives an object that stands for it
		return nil
	}
	return e.Call(&bound, &Call{})
}
