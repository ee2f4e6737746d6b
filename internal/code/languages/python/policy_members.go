package python

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

type memberPolicy struct{ infer.PlainMembers }

// Read implements infer.Members. Whatever stands in a class's body may be a descriptor, and every function is one.
func (memberPolicy) Read(e *infer.Engine, member infer.Meaning) *infer.Type {
	if isEnumConstant(e, member) {
		return &infer.Type{Ref: member.Owner.Ref}
	}
	declared := e.TypeInOwner(member)
	if member.Has(facts.OnInstance) {
		return declared
	}
	return declared.Each(func(t *infer.Type) *infer.Type {
		if t.IsProjectInstance() {
			return throughDescriptor(e, member, t)
		}
		return e.BindMethod(member, t)
	})
}

// throughDescriptor calls attribute.__get__(instance, owner), if there is such a method.
func throughDescriptor(e *infer.Engine, member infer.Meaning, attribute *infer.Type) *infer.Type {
	getter := e.Member(attribute, "__get__")
	if len(getter) == 0 {
		return attribute
	}
	instance := member.Object()
	if member.Receiver.Kind == infer.Class {
		instance = infer.NullType()
	}
	return e.Call(e.TypeOfAll(getter), infer.CallOfTypes(instance, infer.ClassOf(member.Object())))
}

func isEnumConstant(e *infer.Engine, member infer.Meaning) bool {
	isAssignedInBody := member.IsKind(facts.KindField) && !member.Has(facts.OnInstance) && member.Decl().Value != 0
	return isAssignedInBody && !strings.HasPrefix(member.Name(), "_") && isEnum(e, member.Owner)
}

func isEnumBase(ancestor *infer.Type) bool { return formOf(ancestor) == enumForm }

// isEnum reports an instance of an enumeration.
func isEnum(e *infer.Engine, t *infer.Type) bool {
	t = e.Concrete(t)
	return t.Is(infer.Instance) && slices.ContainsFunc(e.Ancestors(t.Ref), isEnumBase)
}

type closurePolicy struct{ infer.PlainClosure }

var attributeFallbacks = []string{"__getattr__", "__getattribute__"}

// Fallbacks implements infer.Closure.
func (closurePolicy) Fallbacks() []string { return attributeFallbacks }

// HasUndeclared implements infer.Closure.
func (closurePolicy) HasUndeclared(e *infer.Engine, t *infer.Type, name string) infer.Answer {
	if t.Kind != infer.Class {
		return infer.Maybe
	}
	if name == "mro" || name == "register" { // from type and ABCMeta
		return infer.Yes
	}
	// We cannot see into Enum itself, but it has no name in capitals.
	isOtherBase := func(ancestor *infer.Type) bool { return ancestor.Kind != infer.Instance && !isEnumBase(ancestor) }
	isConstantName := name == strings.ToUpper(name)
	if isConstantName && isEnum(e, t.Of) && !slices.ContainsFunc(e.Ancestors(e.Concrete(t.Of).Ref), isOtherBase) {
		return infer.No
	}
	return infer.Maybe
}
