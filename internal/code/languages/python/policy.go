package python

import (
	"slices"
	"strings"

	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// Policies implements infer.Language.
func (Language) Policies() *infer.Policies { return policies }

// The classes and members whose names start with one underscore are in the stubs.
var policies = &infer.Policies{
	Vocabulary: infer.Vocabulary{
		String: "str", Number: "int", Boolean: "bool", Tuple: tupleClass, Callable: callableClass,
		Constructor: constructorName, Index: "__getitem__", ClassOfInstance: classMember,
	},
	Exports:       exportPolicy{},
	Annotations:   annotationPolicy{},
	Inheritance:   infer.C3{IsMarker: isMarkerBase},
	Members:       memberPolicy{},
	Closure:       closurePolicy{},
	Assignability: assignabilityPolicy{infer.Nominal{Widens: widens, IsCovariant: isCovariant}},
	Calls:         callPolicy{},
	Parameters:    parameterPolicy{infer.PlainParameters{List: tupleClass}},
	Generics:      genericPolicy{},
	Operators: operatorPolicy{infer.PlainOperators{
		Iterate:      []string{"__iter__", "__next__"},
		AsyncIterate: []string{"__aiter__", "__anext__"},
	}},
	Overloads:  infer.FirstApplicable{Agree: infer.SameType},
	Decorators: decoratorPolicy{},
	Injection:  fixturePolicy{},
}

const (
	tupleClass    = "tuple"
	callableClass = "_Callable"
)

type exportPolicy struct{ infer.PlainExports }

// StarTakes implements infer.Exports.
func (exportPolicy) StarTakes(name string) bool { return !strings.HasPrefix(name, "_") }

// IsKnownExternal implements infer.Exports, for `from typing import *`.
func (exportPolicy) IsKnownExternal(name string) bool { return specialForms[name] != 0 }

// Implementation implements infer.Exports: a.pyi describes a.py.
func (exportPolicy) Implementation(stub *lang.File) string { return strings.TrimSuffix(stub.Path, "i") }

type assignabilityPolicy struct{ infer.Nominal }

// widerClasses maps a class to the built-in ones that take its instances. Checkers promote numbers
// although the classes are unrelated, and the others have bases of which no stub tells.
var widerClasses = map[string][]string{
	"int":               {"float", "complex"},
	"float":             {"complex"},
	"enum.IntEnum":      {"int", "float", "complex"},
	"enum.IntFlag":      {"int", "float", "complex"},
	"enum.StrEnum":      {"str"},
	"typing.NamedTuple": {tupleClass, "Sequence", "Iterable"},
}

func widens(e *infer.Engine, source, target *infer.Type) bool {
	return target.File.Builtin && slices.ContainsFunc(e.Ancestors(source.Ref), func(ancestor *infer.Type) bool {
		name := ancestor.Text
		if ancestor.IsBuiltinInstance() {
			name = ancestor.Name()
		}
		return slices.Contains(widerClasses[name], target.Name())
	})
}

var isMutableCollection = lang.Words("list set dict deque defaultdict OrderedDict Counter")

// isCovariant is false of the project's own classes, since we do not read the variance of their type parameters.
func isCovariant(class *infer.Type) bool {
	return class.File.Builtin && !isMutableCollection(class.Name())
}

// InferFromUnrelated implements infer.Assignability. Anything with __iter__ is an Iterable.
func (p assignabilityPolicy) InferFromUnrelated(n *infer.Inference, wanted, actual *infer.Type, depth int) {
	if wanted.File.Builtin && wanted.Declares("__iter__") {
		n.Infer(wanted.Arg(0), n.Element(actual, false), depth+1)
		return
	}
	p.Nominal.InferFromUnrelated(n, wanted, actual, depth)
}

type decoratorPolicy struct{}

var isTransparentDecorator = lang.Words(`abc.abstractmethod functools.wraps functools.cache functools.lru_cache
	functools.total_ordering contextlib.contextmanager contextlib.asynccontextmanager typing.override typing.final
	typing.no_type_check typing.runtime_checkable typing.deprecated warnings.deprecated`)

// IsTransparent implements infer.Decorators.
func (decoratorPolicy) IsTransparent(name string) bool { return isTransparentDecorator(name) }

// IsEveryday implements infer.Decorators.
func (decoratorPolicy) IsEveryday(name string) bool { return isEveryday(name) }
