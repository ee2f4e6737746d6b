package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Type is what is known about a value. It is immutable, and nil means unknown.
type Type struct {
	Kind Kind
	// IsLiteral marks an Instance that is one particular value. Text spells that, if the language keeps it.
	IsLiteral bool
	// isValue marks a literal that comes from a value, and not from a written type.
	isValue bool
	// nulls are those that the value may also be. They add no members, so they are no alternatives.
	nulls nulls
	// ListsParameters marks a built-in callable whose Items are all its parameters, even if there are none.
	ListsParameters bool
	// FieldsOnly marks an ancestor that passes on its fields, but none of its extensions.
	FieldsOnly bool
	// isPredicate marks a truth value that says whether the argument at a position, the subject, is an Args[0].
	isPredicate bool
	subject     int32
	// Ref is the declaration behind the type, for the kinds that have one.
	Ref
	// Args are an instance's type arguments, a union's alternatives, or the parts of an Intersection or a Merged.
	Args []*Type
	// Items are a tuple's items, or the parameters of a built-in callable.
	Items []*Type
	// Of is the instance of a Class, or the receiver of a method or of Super.
	Of *Type
	// Env gives a type whose parts are evaluated on demand the type arguments of what encloses it.
	Env Env
	// Text is an External's dotted name, or a literal's value.
	Text string
	// Module is set for a Module, and for an External that is one.
	Module *lang.Module
	// subset is the OpSubset that has written the type, if only some of its values are meant.
	subset *facts.Expr
}

// Kind says which fields of a Type count.
type Kind uint8

const (
	// Instance is an object of the class or interface Ref.
	Instance Kind = iota
	// Class is the class itself, whose instances are Of.
	Class
	// Function is the function Ref. A method that was read from an object has that as Of.
	Function
	// Union is any one of Args.
	Union
	// Variable is the type parameter Ref or, if Ref is a class, the type of the receiver in it.
	Variable
	// Super is the receiver Of, seen from past the class Ref, or past the class in Args.
	Super
	// Module is a module of the project.
	Module
	// External is something from outside the project, of which only the name is known.
	External
	// Null is the language's null.
	Null
	// Top is the type of every value.
	Top
	// Intersection is all of Args at once.
	Intersection
	// Merged has the members of Args[1], and those of Args[0] which that lacks, as in {...a, ...b}.
	Merged
	// Computed is a type that the alias Ref works out from others, given Env.
	Computed
	// Mapped is a computed type whose members are worked out one by one.
	Mapped
)

// nulls is a set with a bit for each facts.Nothing.
type nulls uint8

var (
	null      = &Type{Kind: Null, nulls: 1 << facts.Null}
	undefined = &Type{Kind: Null, nulls: 1 << facts.Undefined}
	never     = &Type{Kind: Null}
	top       = &Type{Kind: Top}
)

// nullTypes has the type of each OpNothing.
var nullTypes = [...]*Type{facts.Null: null, facts.Undefined: undefined, facts.Never: never}

// NullType returns the type of the language's null.
func NullType() *Type { return null }

// UndefinedType returns the type of the second null, in a language that has two.
func UndefinedType() *Type { return undefined }

func (t *Type) allNulls() nulls {
	if t == nil {
		return 0
	}
	return t.nulls
}

// withNulls returns a type that also allows some nulls.
func (t *Type) withNulls(more nulls) *Type {
	if t == nil || more&^t.nulls == 0 {
		return t
	}
	wider := *t
	wider.nulls |= more
	return &wider
}

// Opaque returns a type that we cannot see into, to stand for an unknown ancestor.
func Opaque() *Type { return &Type{Kind: External} }

// Is reports a type that is known, and of some kind.
func (t *Type) Is(kind Kind) bool { return t != nil && t.Kind == kind }

// IsVacant reports a type that has no members to offer: it is unknown or null.
func (t *Type) IsVacant() bool { return t == nil || t.Kind == Null }

// IsBuiltinInstance reports an instance of a class that a stub describes.
func (t *Type) IsBuiltinInstance() bool { return t.Is(Instance) && t.File.Builtin }

// IsProjectInstance reports an instance of one of the project's own types.
func (t *Type) IsProjectInstance() bool { return t.Is(Instance) && !t.File.Builtin }

// IsBuiltin reports an instance of the built-in class of some name.
func (t *Type) IsBuiltin(class string) bool { return t.IsBuiltinInstance() && t.Name() == class }

// isNested reports a class whose members may mention the type parameters around it.
func (t *Type) isNested() bool { return t.Decl().Name == 0 || t.Decl().Is(facts.Local) }

// isDeferred reports a type whose parts are evaluated on demand, in its Env.
func (t *Type) isDeferred() bool {
	return t.Kind == Function || t.Kind == Computed || t.Kind == Mapped || t.Kind == Instance && t.isNested()
}

// isTypeParameter tells those from the other Variable, the type of a receiver.
func (t *Type) isTypeParameter() bool {
	return t.Kind == Variable && t.Decl().Kind == facts.KindTypeParameter
}

// Arg returns one of an instance's type arguments, or nil.
func (t *Type) Arg(i int) *Type {
	if !t.Is(Instance) || i >= len(t.Args) {
		return nil
	}
	return t.Args[i]
}

// ClassOf returns the class of an instance.
func ClassOf(t *Type) *Type {
	return t.Each(func(object *Type) *Type {
		if object.Kind != Instance && object.Kind != Variable {
			return nil
		}
		return &Type{Kind: Class, Of: object}
	})
}

// maxEqualitySteps bounds a comparison. Types that are larger count as different.
const maxEqualitySteps = 200

// Equals reports two types that are the same in every part.
func (t *Type) Equals(other *Type) bool {
	budget := maxEqualitySteps
	return t.equalsWithin(other, &budget)
}

func (t *Type) equalsWithin(other *Type, budget *int) bool {
	if t == other {
		return true
	}
	*budget--
	if *budget < 0 || t == nil || other == nil || !t.hasSameHead(other) {
		return false
	}
	sameType := func(a, b *Type) bool { return a.equalsWithin(b, budget) }
	sameAssignment := func(a, b Assignment) bool { return a.Variable == b.Variable && sameType(a.Value, b.Value) }
	return sameType(t.Of, other.Of) &&
		slices.EqualFunc(t.Args, other.Args, sameType) &&
		slices.EqualFunc(t.Items, other.Items, sameType) &&
		(len(t.Env) == 0 || slices.EqualFunc(t.Env, other.Env, sameAssignment))
}

// hasSameHead compares all but the types within.
func (t *Type) hasSameHead(other *Type) bool {
	return t.Kind == other.Kind && t.Ref == other.Ref && t.Text == other.Text && t.Module == other.Module &&
		t.IsLiteral == other.IsLiteral && t.FieldsOnly == other.FieldsOnly &&
		t.isPredicate == other.isPredicate && t.subject == other.subject
}
