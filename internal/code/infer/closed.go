package infer

import (
	"slices"

	"xfile/internal/code/facts"
)

// A type is closed if all its members can be seen. Only then is a member that was not found certainly missing.

// objectOf returns the instance behind a class, a receiver or super.
func (e *Engine) objectOf(t *Type) *Type {
	switch {
	case t.Is(Class):
		return e.objectOf(t.Of)
	case t.Is(Super):
		return &Type{Ref: t.Ref}
	}
	return e.Concrete(t)
}

// IsClosed reports a type all of whose members we can see.
func (e *Engine) IsClosed(t *Type) bool {
	t = e.Reduced(e.objectOf(t))
	if t == nil || !e.Descend() {
		return false
	}
	defer e.Ascend()
	switch t.Kind {
	case Instance:
		return !slices.ContainsFunc(e.Ancestors(t.Ref), e.opensClass)
	case Union, Intersection, Merged:
		return !slices.ContainsFunc(t.Args, e.opensCombination)
	}
	return false
}

func (e *Engine) opensClass(ancestor *Type) bool {
	if ancestor.IsProjectInstance() {
		return slices.ContainsFunc(e.policies.Closure.Fallbacks(), ancestor.Declares)
	}
	return e.policies.Closure.HidesMembers(e, ancestor)
}

func (e *Engine) opensCombination(part *Type) bool {
	return !part.Is(Function) && !part.Is(Module) && !e.IsClosed(part)
}

// OwnersOf returns the project's declarations in which a member of a type would be, the type's own first.
func (e *Engine) OwnersOf(t *Type) (owners []Ref) {
	if !e.Descend() {
		return nil
	}
	defer e.Ascend()
	t = e.Reduced(e.objectOf(t))
	switch {
	case t.Is(Instance):
		for _, ancestor := range e.Ancestors(t.Ref) {
			if ancestor.Kind != Instance {
				owners = append(owners, e.OwnersOf(ancestor)...)
			} else if !ancestor.File.Builtin {
				owners = append(owners, ancestor.Ref)
			}
		}
	case t.Is(Mapped) && t.definition().A != 0:
		return e.OwnersOf(e.operand(t, facts.ExprID(t.definition().A)))
	case t.Is(Union), t.Is(Intersection), t.Is(Merged):
		for _, part := range t.Args {
			owners = append(owners, e.OwnersOf(part)...)
		}
	}
	return owners
}

// IsDynamic reports a class that gives itself members at run time, or has a decorator that may.
func (e *Engine) IsDynamic(class Ref) bool {
	mayAddMembers := func(decorator facts.ExprID) bool { return !e.IsTransparent(class.File, decorator) }
	return class.Decl().Is(facts.Dynamic) || slices.ContainsFunc(class.Decorators(), mayAddMembers)
}

// MayHave reports whether the instances of a class have a member, or could without our seeing it.
func (e *Engine) MayHave(class Ref, name string) bool {
	e.StartQuestion(class.File)
	object := &Type{Ref: class}
	return len(e.Member(object, name)) > 0 || !e.IsClosed(object) || slices.ContainsFunc(e.OwnersOf(object), e.IsDynamic)
}

// HasUnseenBase reports a class that extends or implements something from outside the project.
func (e *Engine) HasUnseenBase(class Ref) bool {
	e.StartQuestion(class.File)
	isOutside := func(t *Type) bool { return t == nil || t.Kind == External || t.IsBuiltinInstance() }
	promised := e.WrittenAll(class.File, class.File.ExprList(class.Detail().Implements))
	return slices.ContainsFunc(e.Ancestors(class), isOutside) || slices.ContainsFunc(promised, isOutside)
}
