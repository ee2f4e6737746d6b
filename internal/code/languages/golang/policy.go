package golang

import (
	"go/token"
	"iter"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// Policies implements infer.Language.
func (Language) Policies() *infer.Policies { return policies }

// The classes and members whose names start with an underscore are in stubs/builtin.stub.
var policies = &infer.Policies{
	Vocabulary:    infer.Vocabulary{Tuple: "_tuple", Index: "_index"},
	Exports:       exportPolicy{},
	Annotations:   infer.PlainAnnotations{},
	Inheritance:   embedding{},
	Members:       infer.PlainMembers{},
	Closure:       closurePolicy{},
	Assignability: infer.Nominal{},
	Calls:         callPolicy{},
	Parameters:    infer.PlainParameters{List: "_slice"},
	Generics:      genericPolicy{},
	Operators:     operatorPolicy{infer.PlainOperators{Iterate: []string{"_range"}}},
	Extensions:    packageMethods{},
	Interfaces:    methodSets{},
}

type exportPolicy struct{ infer.PlainExports }

// StarExports implements infer.Exports. What a file imports with a dot is for itself.
func (exportPolicy) StarExports(*lang.File) []facts.ExprID { return nil }

// StarTakes implements infer.Exports.
func (exportPolicy) StarTakes(name string) bool { return token.IsExported(name) }

// packageMethods finds a type's methods, which may be in any file of its package.
type packageMethods struct{}

// Find implements infer.Extensions.
func (packageMethods) Find(e *infer.Engine, _ *lang.File, extended *infer.Type, member string) iter.Seq[infer.Extension] {
	if extended.Kind != infer.Instance || extended.Decl().Kind != facts.KindClass || extended.Decl().Parent != facts.Module {
		return nil
	}
	return func(yield func(infer.Extension) bool) {
		f, key := extended.File, facts.ExtensionKey(extended.Name(), member)
		if f.Builtin {
			yield(infer.Extension{File: f, Export: key})
			return
		}
		own, _ := f.Language.Package(f)
		for _, path := range f.Language.Providers(e.Reader(), e.Origin(), own, key) {
			file := e.Reader().Source(path)
			if file != nil && !yield(infer.Extension{File: file, Export: key}) {
				return
			}
		}
	}
}

type closurePolicy struct{ infer.PlainClosure }

// HidesMembers implements infer.Closure. A type that is defined as a basic type, a container or a
// function has only the methods that its package gives it.
func (closurePolicy) HidesMembers(e *infer.Engine, ancestor *infer.Type) bool {
	isLanguageType := ancestor.Kind == infer.Instance && ancestor.File.Path == builtins
	return !isLanguageType && ancestor.Kind != infer.Function && !e.IsPredeclared(ancestor)
}

type callPolicy struct{ infer.PlainCalls }

// Signatures implements infer.Calls, for a value of a type such as `type Handler func(Request)`.
func (callPolicy) Signatures(e *infer.Engine, callee *infer.Type, isNew bool) []infer.Signature {
	function := underlyingFunction(e, callee)
	if function == nil || isNew {
		return nil
	}
	return []infer.Signature{{Function: function}}
}

// underlyingFunction returns t if it is a function, or the function that its type is defined as.
func underlyingFunction(e *infer.Engine, t *infer.Type) *infer.Type {
	t = e.Concrete(t)
	if t.Is(infer.Instance) && isDefinedType(t.Ref) {
		if line := e.Lineage(t); len(line) > 0 {
			t = line[len(line)-1]
		}
	}
	if !t.Is(infer.Function) {
		return nil
	}
	return t
}

type genericPolicy struct{ infer.DeclaredGenerics }

// Complete implements infer.Generics. A constraint such as S ~[]E gives E once S is known.
func (genericPolicy) Complete(n *infer.Inference, _ *infer.Call) {
	for _, solved := range n.Solved {
		if solved.Value != nil {
			n.Infer(n.Bound(&infer.Type{Kind: infer.Variable, Ref: solved.Variable}), solved.Value, 0)
		}
	}
}

type operatorPolicy struct{ infer.PlainOperators }

// Element implements infer.Operators. Ranging over a func(yield func(K, V) bool) gives what it passes to yield.
func (o operatorPolicy) Element(e *infer.Engine, t *infer.Type, isAsync bool) *infer.Type {
	if iterator := underlyingFunction(e, t); iterator != nil {
		if parameters := parameterTypes(e, iterator); len(parameters) == 1 {
			return e.Tuple(parameterTypes(e, underlyingFunction(e, parameters[0])))
		}
	}
	return o.PlainOperators.Element(e, t, isAsync)
}

func parameterTypes(e *infer.Engine, function *infer.Type) (types []*infer.Type) {
	if function == nil {
		return nil
	}
	parameters, _ := e.ParametersOf(function)
	for position := range parameters {
		types = append(types, e.ParameterAt(function, position))
	}
	return types
}

// Slice implements infer.Operators. Slicing cannot be redefined, and keeps a defined type.
func (operatorPolicy) Slice(t *infer.Type) *infer.Type { return t }
