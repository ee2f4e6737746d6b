package infer

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// This file has the simplest answer to each policy. A language embeds one, and replaces the methods in which it differs.

// PlainExports is for modules whose stars both import and export every name.
type PlainExports struct{}

// Imported implements Exports.
func (PlainExports) Imported(e *Engine, f *lang.File, specifier string) []Meaning {
	return ModuleMeaning(f.Language.Import(e.reader, f, specifier))
}

// StarImports implements Exports.
func (PlainExports) StarImports(f *lang.File) []facts.ExprID { return f.ExprList(f.Stars) }

// StarExports implements Exports.
func (PlainExports) StarExports(f *lang.File) []facts.ExprID { return f.ExprList(f.Stars) }

// StarTakes implements Exports.
func (PlainExports) StarTakes(string) bool { return true }

// IsKnownExternal implements Exports.
func (PlainExports) IsKnownExternal(string) bool { return false }

// Whole implements Exports.
func (PlainExports) Whole(*Engine, *lang.File) facts.ExprID { return 0 }

// Implementation implements Exports.
func (PlainExports) Implementation(*lang.File) string { return "" }

// PlainAnnotations is for a language in which a type argument that is left out stays unknown.
type PlainAnnotations struct{}

// Name implements Annotations.
func (PlainAnnotations) Name(e *Engine, f *lang.File, name facts.ExprID) (t *Type) {
	for _, m := range e.MeaningsOf(f, name) {
		t = Join(t, e.Needed(e.TypeNamedBy(m)))
	}
	return t
}

// Apply implements Annotations.
func (PlainAnnotations) Apply(e *Engine, f *lang.File, name facts.ExprID, arguments []facts.ExprID) *Type {
	generic := e.Written(f, name)
	if generic == nil || len(arguments) == 0 {
		return generic
	}
	args := e.WrittenAll(f, arguments)
	if parameters := e.aliasParameters(f, name, generic); len(parameters) > 0 {
		return e.Substitute(generic, BindAll(parameters, args))
	}
	if generic.Kind != Instance {
		return generic
	}
	return &Type{Ref: generic.Ref, Args: args}
}

// IsTop implements Annotations.
func (PlainAnnotations) IsTop(*Type) bool { return false }

// PlainMembers is for a language in which only methods bind, and a class and its instances share their members.
type PlainMembers struct{}

// StaticKey implements Members.
func (PlainMembers) StaticKey(name string) string { return name }

// Implicit implements Members.
func (PlainMembers) Implicit(*Engine, *Type, string) []Meaning { return nil }

// Read implements Members.
func (PlainMembers) Read(e *Engine, member Meaning) *Type {
	t := e.TypeInOwner(member)
	if d := member.Decl(); d.Kind != facts.KindMethod || d.Is(facts.OnInstance) {
		return t
	}
	return t.Each(func(method *Type) *Type { return e.BindMethod(member, method) })
}

// PlainClosure is for a language in which anything from outside the project may have more members.
type PlainClosure struct{}

// Fallbacks implements Closure.
func (PlainClosure) Fallbacks() []string { return nil }

// HidesMembers implements Closure.
func (PlainClosure) HidesMembers(e *Engine, ancestor *Type) bool {
	isCombination := ancestor.Kind == Intersection || ancestor.Kind == Merged
	return !isCombination || !e.IsClosed(ancestor)
}

// HasUndeclared implements Closure.
func (PlainClosure) HasUndeclared(*Engine, *Type, string) Answer { return Maybe }

// PlainCalls is for a language in which only functions and classes can be called.
type PlainCalls struct{}

// Instantiates implements Calls.
func (PlainCalls) Instantiates(bool) bool { return true }

// Signatures implements Calls.
func (PlainCalls) Signatures(*Engine, *Type, bool) []Signature { return nil }

// Result implements Calls.
func (PlainCalls) Result(_ *Engine, _ Ref, returned *Type) *Type { return returned }

// External implements Calls.
func (PlainCalls) External(*Engine, *Type, *Call) *Type { return nil }

// PlainParameters is for a language in which a method that is read from its type takes the receiver
// as an argument, and a variadic parameter is written with the type of one item.
type PlainParameters struct {
	// List is the built-in class that collects the items.
	List string
}

// HasReceiver implements Parameters.
func (PlainParameters) HasReceiver(function *Type, first *facts.Decl) bool {
	return function.Of != nil && first.Is(facts.Receiver)
}

// RestIsList implements Parameters.
func (PlainParameters) RestIsList() bool { return false }

// Collected implements Parameters.
func (p PlainParameters) Collected(e *Engine, _ Ref, written *Type) *Type {
	return e.Builtin(p.List, written)
}

// DeclaredGenerics is for a language in which a declaration lists its type parameters.
type DeclaredGenerics struct{}

// Parameters implements Generics.
func (DeclaredGenerics) Parameters(_ *Engine, declaration Ref) []*Type {
	return declaration.DeclaredParameters()
}

// Complete implements Generics.
func (DeclaredGenerics) Complete(*Inference, *Call) {}

// Unsolved implements Generics. The value is at least what its bound says.
func (DeclaredGenerics) Unsolved(e *Engine, variable *Type) *Type { return e.Bound(variable) }

// PlainOperators is for a language in which subscripting and iterating call members.
type PlainOperators struct {
	// Iterate and AsyncIterate are the members that are called in turn to get an element.
	Iterate, AsyncIterate []string
}

// Await implements Operators.
func (PlainOperators) Await(*Engine, *Type) *Type { return nil }

// Element implements Operators.
func (o PlainOperators) Element(e *Engine, t *Type, isAsync bool) *Type {
	members := o.Iterate
	if isAsync {
		members = o.AsyncIterate
	}
	for _, member := range members {
		t = e.CallMember(t, member, &Call{})
	}
	if isAsync {
		return e.Await(t)
	}
	return t
}

// Enter implements Operators.
func (PlainOperators) Enter(*Engine, *Type, bool) *Type { return nil }

// Subscript implements Operators.
func (PlainOperators) Subscript(e *Engine, t *Type, f *lang.File, subscript facts.ExprID) *Type {
	list := facts.List(f.Exprs[subscript].B)
	indexes := f.ExprList(list)
	switch t.Kind {
	case Class, External: // type arguments, as in Box[int]
		return ClassOf(e.Written(f, subscript))
	case Function:
		return instantiate(t, e.WrittenAll(f, indexes))
	}
	if len(indexes) == 1 && f.Exprs[indexes[0]].Op == facts.OpNumber {
		position := int(f.Exprs[indexes[0]].B)
		if items := e.policies.Operators.Items(e, t); 0 <= position && position < len(items) {
			return items[position]
		}
	}
	return e.CallMember(t, e.policies.Vocabulary.Index, callWith(f, list))
}

// Slice implements Operators. A part of a tuple has no fixed items, and a class of the project may return anything.
func (PlainOperators) Slice(t *Type) *Type {
	if !t.IsBuiltinInstance() {
		return nil
	}
	return &Type{Ref: t.Ref, Args: t.Args}
}

// Items implements Operators.
func (PlainOperators) Items(_ *Engine, t *Type) []*Type { return t.Items }
