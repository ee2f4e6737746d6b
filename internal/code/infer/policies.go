package infer

import (
	"iter"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Language is one whose files the engine can resolve.
type Language interface {
	lang.Language
	// Policies returns the same value for all the languages of a family.
	Policies() *Policies
}

// Policies holds a language's answer to each question on which languages differ. A language
// picks a shared implementation, embeds one and replaces a method, or writes its own.
type Policies struct {
	Vocabulary    Vocabulary
	Exports       Exports
	Annotations   Annotations
	Inheritance   Inheritance
	Members       Members
	Closure       Closure
	Assignability Assignability
	Calls         Calls
	Parameters    Parameters
	Generics      Generics
	Operators     Operators

	// A language that has no such thing leaves these nil.
	Overloads  Overloads
	Extensions Extensions
	Interfaces ImplicitInterfaces
	Decorators Decorators
	Injection  Injection
}

// Vocabulary names the built-in classes and the members that the engine needs. What a language lacks is "".
type Vocabulary struct {
	// These are classes in the language's stub of built-ins. Tuple has one type parameter, for any of its items.
	String, Number, Boolean, Symbol, Tuple string
	// Callable is the type of all functions.
	Callable string
	// These are the keys of the constructor, of the member that subscripting uses, and of the one that gives an object's class.
	Constructor, Index, ClassOfInstance string
	// Omitted is the null that an optional parameter or member holds if it is left out. It is nil if all have defaults.
	Omitted *Type
}

// Exports says how names pass from one module to another. PlainExports is shared.
type Exports interface {
	// Imported returns what a specifier means in a file.
	Imported(e *Engine, f *lang.File, specifier string) []Meaning
	// StarImports returns the modules whose names a file can use, and StarExports those whose names it passes on.
	StarImports(f *lang.File) []facts.ExprID
	StarExports(f *lang.File) []facts.ExprID
	// StarTakes reports whether a star takes a name from a module that has no list of public names.
	StarTakes(name string) bool
	// IsKnownExternal reports a dotted name that certainly exists, although no stub declares it.
	IsKnownExternal(name string) bool
	// Whole returns the value that a file exports in place of itself, or 0.
	Whole(e *Engine, f *lang.File) facts.ExprID
	// Implementation returns the file whose code a file of mere declarations describes, or "".
	Implementation(stub *lang.File) string
}

// Annotations says which type a written name stands for. PlainAnnotations is shared.
type Annotations interface {
	// Name evaluates a name on its own.
	Name(e *Engine, f *lang.File, name facts.ExprID) *Type
	// Apply evaluates a generic type with its arguments, as in List[Item].
	Apply(e *Engine, f *lang.File, generic facts.ExprID, arguments []facts.ExprID) *Type
	// IsTop reports an external type that says nothing about a value.
	IsTop(t *Type) bool
}

// Inheritance says in which order a class's bases are searched. DepthFirst and C3 are shared.
type Inheritance interface {
	// Linearize returns the ancestors of a class after itself, in terms of its own type parameters.
	Linearize(e *Engine, class Ref) []*Type
	// HasFixedSuper reports whether super always means the bases that the class itself names.
	HasFixedSuper() bool
}

// Members says how a member is looked up, and what reading it gives. PlainMembers is shared.
type Members interface {
	// StaticKey returns the key under which a class keeps a member that is read from the class itself.
	StaticKey(name string) string
	// Implicit returns a member that a Class or a Function has by the rules of the language.
	Implicit(e *Engine, t *Type, name string) []Meaning
	// Read returns the type that reading a member from its Receiver gives. That may run code, as a getter does.
	Read(e *Engine, member Meaning) *Type
}

// Closure says when all the members of a type can be seen, so that one which is not found
// certainly does not exist. PlainClosure is shared.
type Closure interface {
	// Fallbacks returns the keys of the members and exports that can stand in for any that is missing.
	Fallbacks() []string
	// HidesMembers reports an ancestor that may have members which we cannot see. It is asked of
	// all but the project's own classes.
	HidesMembers(e *Engine, ancestor *Type) bool
	// HasUndeclared says whether a type has a member that no declaration gives it. Maybe leaves it to whether the type is closed.
	HasUndeclared(e *Engine, t *Type, name string) Answer
}

// Assignability says when a value of one type can stand for another. Nominal and Structural are shared.
type Assignability interface {
	// Assignable compares two types, either of which may be unknown. depth counts the comparisons around this one.
	Assignable(e *Engine, source, target *Type, depth int) Answer
	// Prove takes a closer look at two types that are no unions, of which Assignable has given the lenient answer.
	Prove(p *Proof, source, target *Type, lenient Answer, depth int) Answer
	// InferFromUnrelated finds the type arguments of a wanted class from a value that does not extend it.
	InferFromUnrelated(n *Inference, wanted, actual *Type, depth int)
	// Both returns the type of a value that is declared as one type, and has passed the test for an unrelated one.
	Both(e *Engine, declared, tested *Type) *Type
}

// Calls says what can be called, and what comes back. PlainCalls is shared.
type Calls interface {
	// Instantiates reports whether calling a class makes an instance of it. isNew is set if the call is marked so.
	Instantiates(isNew bool) bool
	// Signatures returns those of a callee that is neither a class nor plainly a function.
	Signatures(e *Engine, callee *Type, isNew bool) []Signature
	// Result turns what a function is written to return into what its caller gets.
	Result(e *Engine, function Ref, returned *Type) *Type
	// External returns the result of calling something that no stub describes.
	External(e *Engine, callee *Type, call *Call) *Type
}

// Parameters says how arguments bind. PlainParameters is shared.
type Parameters interface {
	// HasReceiver reports whether a function's first parameter is filled in without an argument.
	HasReceiver(function *Type, first *facts.Decl) bool
	// RestIsList reports whether a variadic parameter is written with the type of the whole list, and not that of an item.
	RestIsList() bool
	// Collected returns the type that a parameter which collects arguments has inside its function.
	Collected(e *Engine, parameter Ref, written *Type) *Type
}

// Overloads says which of a function's signatures a call means. FirstApplicable is shared.
type Overloads interface {
	// Choose is given two or more signatures, in source order, that take the number and the names
	// of the arguments. It reports false if the arguments do not decide.
	Choose(e *Engine, call *Call, candidates []Signature) (Signature, bool)
	// Certain is Choose for a reader, who is to be told no guess. Nothing rests on it, so it may look at all the arguments.
	Certain(e *Engine, call *Call, candidates []Signature) (Signature, bool)
}

// Generics says where type parameters come from, and what becomes of those that nothing
// gives a value. DeclaredGenerics is shared.
type Generics interface {
	// Parameters returns the type parameters of a class or a function.
	Parameters(e *Engine, declaration Ref) []*Type
	// Complete is the last step of inferring a call's type arguments, after its arguments have had their say.
	Complete(n *Inference, call *Call)
	// Unsolved returns what stands for a type variable whose value is unknown, or nil.
	Unsolved(e *Engine, variable *Type) *Type
}

// Operators gives the types of the operations that a class can define for itself. PlainOperators is shared.
type Operators interface {
	// Await returns what awaiting a value gives.
	Await(e *Engine, t *Type) *Type
	// Element returns what iterating over a value yields.
	Element(e *Engine, t *Type, isAsync bool) *Type
	// Enter returns what a block that manages a resource binds.
	Enter(e *Engine, t *Type, isAsync bool) *Type

	// The rest are asked of one alternative of a union at a time.

	// Subscript evaluates an OpIndex, given the type of its operand.
	Subscript(e *Engine, t *Type, f *lang.File, subscript facts.ExprID) *Type
	// Slice returns the type of a part of a sequence.
	Slice(t *Type) *Type
	// Items returns the types at each position of a value that has a fixed number of them.
	Items(e *Engine, t *Type) []*Type
}

// Extensions finds the members that are declared away from their type.
type Extensions interface {
	// Find yields the places that may add a member to a type, best first. from is the file that asks.
	Find(e *Engine, from *lang.File, extended *Type, member string) iter.Seq[Extension]
}

// ImplicitInterfaces compares a type with an interface that it does not name.
type ImplicitInterfaces interface {
	// Implements reports whether a type certainly has every method of an interface, and returns
	// the project's declarations of them by name.
	Implements(e *Engine, concrete, abstract Ref) (methods map[string]Ref, ok bool)
	// MayImplement is for a caller that must not miss an implementation: what cannot be seen is taken to fit.
	MayImplement(e *Engine, concrete, abstract Ref) bool
}

// Decorators judges the decorators from outside the project, by their dotted names.
type Decorators interface {
	// IsTransparent reports one that leaves parameters and members as they are.
	IsTransparent(name string) bool
	// IsEveryday reports one, or a metaclass, that surprises nobody.
	IsEveryday(name string) bool
}

// Injection follows the parameters that a framework fills in by their names.
type Injection interface {
	// Suppliers returns the functions that an OpSupplied means.
	Suppliers(e *Engine, f *lang.File, request *facts.Expr) []Meaning
	// Supplied returns the type of the value that one of them gives.
	Supplied(e *Engine, supplier Ref) *Type
}

// Answer is a yes or a no that may be in doubt. They are ordered, so min is "and" and max is "or".
type Answer uint8

// The answers.
const (
	No Answer = iota
	Maybe
	Yes
)

func yesOrNo(isSo bool) Answer {
	if isSo {
		return Yes
	}
	return No
}

func maybeOrNo(isPossible bool) Answer {
	if isPossible {
		return Maybe
	}
	return No
}
