package infer

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// This file tells whether all the members of a type can be seen.

// objectOf returns the instance behind a class, a receiver or super.
func (e *Engine) objectOf(t *Type) *Type {
	switch {
	case t == nil:
		return nil
	case t.kind == class:
		return e.objectOf(t.of)
	case t.kind == super:
		return &Type{ref: t.ref}
	}
	return e.concrete(t)
}

// isClosed reports a type all of whose members we can see.
func (e *Engine) isClosed(t *Type) bool {
	if t = e.reduced(e.objectOf(t)); t == nil || !e.descend() {
		return false
	}
	defer e.ascend()
	if t.kind == intersection || t.kind == union {
		return !slices.ContainsFunc(t.args, func(part *Type) bool {
			return part == nil || part.kind != function && part.kind != module && !e.isClosed(part)
		})
	}
	return t.kind == instance && !slices.ContainsFunc(e.ancestors(t.ref), func(ancestor *Type) bool {
		if ancestor.kind != instance {
			return ancestor.kind == external && !t.rules().MethodsBesideType || !e.addsNoMembers(t, ancestor)
		}
		has := func(name string) bool { return ancestor.file.Lookup(ancestor.id, name) != 0 }
		hasFallback := slices.ContainsFunc(t.rules().Edits.Fallbacks, has)
		return hasFallback || ancestor.file.Builtin && !e.addsNoMembers(t, ancestor)
	})
}

// addsNoMembers reports the ancestor of a type that is defined as a basic type, a container or a function.
func (e *Engine) addsNoMembers(t, ancestor *Type) bool {
	rules := t.rules()
	if !rules.MethodsBesideType {
		return ancestor.kind == intersection && e.isClosed(ancestor)
	}
	return isPredeclared(ancestor, rules) || ancestor.kind == function || ancestor.kind == instance && ancestor.file.Path == rules.Builtins
}

// isPredeclared reports one of the language's own types. Any other name that nothing declares is taken for a built-in too.
func isPredeclared(t *Type, rules *lang.Rules) bool {
	name, isBuiltin := strings.CutPrefix(t.name, rules.Builtins+".")
	return t.kind == external && isBuiltin && rules.Edits.Predefined(name, false)
}

func (e *Engine) ownersOf(t *Type) (owners []Ref) {
	if !e.descend() {
		return nil
	}
	defer e.ascend()
	switch t = e.reduced(e.objectOf(t)); {
	case t == nil:
	case t.kind == instance:
		for _, ancestor := range e.ancestors(t.ref) {
			if ancestor.kind != instance {
				owners = append(owners, e.ownersOf(ancestor)...)
			} else if !ancestor.file.Builtin {
				owners = append(owners, Ref{ancestor.file, ancestor.id})
			}
		}
	case t.kind == mapped && t.definition().A != 0:
		return e.ownersOf(e.operand(t, facts.ExprID(t.definition().A)))
	case t.kind == intersection || t.kind == union:
		for _, part := range t.args {
			owners = append(owners, e.ownersOf(part)...)
		}
	}
	return owners
}

// lacksEnumMember is isClosed for the constants of an enumeration, whose bases have no name in capitals.
func (e *Engine) lacksEnumMember(t *Type, name string) bool {
	return t.kind == class && name == strings.ToUpper(name) && e.isEnum(t.of) && !slices.ContainsFunc(e.ancestors(e.concrete(t.of).ref),
		func(ancestor *Type) bool {
			return ancestor.kind != instance && e.formOf(t.of.file, ancestor) != lang.FormEnum
		})
}

// isDynamic reports a class that gives itself members at run time, or has a decorator that may.
func (e *Engine) isDynamic(owner Ref) bool {
	decorators := owner.File.ExprList(owner.File.Detail(owner.ID).Decorators)
	return owner.File.Decls[owner.ID].Is(facts.Dynamic) || slices.ContainsFunc(decorators, func(decorator facts.ExprID) bool {
		transparent, _ := e.isTransparent(owner.File, decorator)
		return !transparent
	})
}

// MayHave reports whether the instances of a class have a member, or could without our seeing it.
func (e *Engine) MayHave(class Ref, name string) bool {
	e.startQuestion(class.File)
	object := &Type{ref: ref{class.File, class.ID}}
	return len(e.member(class.File, object, name)) > 0 || !e.isClosed(object) || slices.ContainsFunc(e.ownersOf(object), e.isDynamic)
}

// HasUnseenBase reports a class that extends or implements something from outside the project.
func (e *Engine) HasUnseenBase(class Ref) bool {
	e.startQuestion(class.File)
	isForeign := func(t *Type) bool { return t == nil || t.kind == external || t.kind == instance && t.file.Builtin }
	promised := mapExprs(class.File, class.File.Detail(class.ID).Implements, e.written)
	return slices.ContainsFunc(e.ancestors(ref{class.File, class.ID}), isForeign) || slices.ContainsFunc(promised, isForeign)
}
