package typescript

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// Policies implements infer.Language.
func (*Language) Policies() *infer.Policies { return policies }

// The classes and members whose names start with an underscore are in stubs/globalThis.stub.
var policies = &infer.Policies{
	Vocabulary: infer.Vocabulary{
		String: "String", Number: "Number", Boolean: "Boolean", Symbol: "_Symbol", Tuple: "_Tuple", Callable: "Function",
		Constructor: constructorKey, Index: indexKey, ClassOfInstance: constructorName,
		Omitted: infer.UndefinedType(),
	},
	Exports:       exportPolicy{},
	Annotations:   annotationPolicy{},
	Inheritance:   infer.DepthFirst{},
	Members:       memberPolicy{},
	Closure:       closurePolicy{},
	Assignability: infer.Structural{},
	Calls:         callPolicy{},
	Parameters:    parameterPolicy{},
	Generics:      genericPolicy{},
	Operators: operatorPolicy{infer.PlainOperators{
		Iterate:      []string{"[Symbol.iterator]", "_next"},
		AsyncIterate: []string{"[Symbol.asyncIterator]", "_next"},
	}},
	Overloads:  infer.FirstApplicable{Agree: infer.SameClass, Order: compilerOrder},
	Extensions: globalAugmentations{},
}

type exportPolicy struct{ infer.PlainExports }

// Imported implements infer.Exports. It prefers the project's own `declare module` for one that is not in it.
func (exportPolicy) Imported(e *infer.Engine, f *lang.File, specifier string) []infer.Meaning {
	module := f.Language.Import(e.Reader(), f, specifier)
	if name := describedModule(e.Reader(), f, specifier, module); name != "" {
		return e.Unbound(f, name)
	}
	return infer.ModuleMeaning(module)
}

// StarImports implements infer.Exports. A file cannot use the names that it passes on with `export *`.
func (exportPolicy) StarImports(*lang.File) []facts.ExprID { return nil }

// StarTakes implements infer.Exports.
func (exportPolicy) StarTakes(name string) bool {
	return name != defaultExport && name != facts.WholeKey
}

// Whole implements infer.Exports, for `export =` and `module.exports =`.
func (exportPolicy) Whole(e *infer.Engine, f *lang.File) facts.ExprID {
	return e.Reader().Export(f, facts.WholeKey)
}

type memberPolicy struct{ infer.PlainMembers }

// StaticKey implements infer.Members.
func (memberPolicy) StaticKey(name string) string { return facts.StaticPrefix + name }

// Implicit implements infer.Members. A function is an object: it can be given members, and has call, apply and bind.
func (p memberPolicy) Implicit(e *infer.Engine, t *infer.Type, name string) []infer.Meaning {
	switch {
	case t.Kind == infer.Class && name == prototypeMember:
		return []infer.Meaning{{Other: t.Of}}
	case t.Kind == infer.Class:
		return p.inheritedFromNamespace(e, t, name)
	case name == prototypeMember:
		return []infer.Meaning{{Other: &infer.Type{Ref: t.Ref}}}
	}
	if given := e.MeaningsOf(t.File, t.File.Lookup(t.ID, p.StaticKey(name))); len(given) > 0 {
		return given
	}
	return e.Member(e.Builtin("_Function", t), name)
}

// inheritedFromNamespace finds what a namespace adds to a base class. A subclass inherits that like a static member.
func (p memberPolicy) inheritedFromNamespace(e *infer.Engine, class *infer.Type, name string) []infer.Meaning {
	object := e.Concrete(class.Of)
	if !object.Is(infer.Instance) {
		return nil
	}
	for _, ancestor := range e.Ancestors(object.Ref) {
		if ancestor.Kind != infer.Instance || ancestor.Declares(p.StaticKey(name)) {
			return nil
		}
		for _, m := range meaningsOfBase(e, ancestor.Ref) {
			if m.IsNamespace() && e.TypeOf(m).Declares(name) {
				return e.Member(e.TypeOf(m), name)
			}
		}
	}
	return nil
}

// meaningsOfBase returns all that the name after a class's `extends` means.
func meaningsOfBase(e *infer.Engine, class infer.Ref) []infer.Meaning {
	f := class.File
	for _, id := range f.ExprList(class.Detail().Bases) {
		if base := &f.Exprs[id]; base.Op == facts.OpExtends {
			return e.MeaningsOf(f, facts.ExprID(base.A))
		}
	}
	return nil
}

type closurePolicy struct{ infer.PlainClosure }

var indexSignature = []string{indexKey}

// Fallbacks implements infer.Closure.
func (closurePolicy) Fallbacks() []string { return indexSignature }

var isOnEveryFunction = lang.Words("apply bind call length name")

// HasUndeclared implements infer.Closure. Whatever can be called is a Function.
func (closurePolicy) HasUndeclared(e *infer.Engine, t *infer.Type, name string) infer.Answer {
	if !isOnEveryFunction(name) {
		return infer.Maybe
	}
	if t.Kind == infer.Class || len(e.Member(t, facts.CallKey)) > 0 || len(e.Member(t, facts.NewKey)) > 0 {
		return infer.Yes
	}
	return infer.Maybe
}

type operatorPolicy struct{ infer.PlainOperators }

// maxAwaits stops a promise of itself.
const maxAwaits = 4

// Await implements infer.Operators. Anything can be awaited, and promises of promises flatten.
func (operatorPolicy) Await(e *infer.Engine, t *infer.Type) *infer.Type { return awaited(e, t, 0) }

func awaited(e *infer.Engine, t *infer.Type, depth int) *infer.Type {
	promise := e.Builtin("PromiseLike")
	return e.Reduced(t).Each(func(alternative *infer.Type) *infer.Type {
		for _, part := range alternative.Parts() {
			if promised := e.AncestorAs(part, promise.Ref); promised != nil && depth < maxAwaits {
				return awaited(e, promised.Arg(0), depth+1)
			}
		}
		return alternative
	})
}
