package python

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// specialForm is a name from the standard library, or from pydantic, whose meaning no stub could describe.
type specialForm uint8

const (
	// unionForm is any of its type arguments.
	unionForm specialForm = iota + 1
	// optionalForm is its type argument, or None.
	optionalForm
	// wrapperForm means the same as its first type argument.
	wrapperForm
	// callableForm is a function that returns its last type argument.
	callableForm
	// classForm is the class of its type argument or, when called, of its argument.
	classForm
	// literalForm is one of the values that are its type arguments.
	literalForm
	// castForm, when called, gives the type that is its first argument.
	castForm
	// guardForm is a truth value that says whether the first argument is its type argument.
	guardForm
	// anyForm is the type of every value.
	anyForm

	// The rest are base classes.

	// markerForm adds no members.
	markerForm
	// genericForm is a marker that lists the class's type parameters.
	genericForm
	// enumForm turns fields into instances.
	enumForm
	// These make a constructor from the fields: for a tuple, for a dictionary, and for an object that validates keywords.
	namedTupleForm
	typedDictForm
	modelForm
)

var specialForms = map[string]specialForm{
	"typing.Union":        unionForm,
	"typing.Optional":     optionalForm,
	"typing.Annotated":    wrapperForm,
	"typing.ClassVar":     wrapperForm,
	"typing.Final":        wrapperForm,
	"typing.Required":     wrapperForm,
	"typing.NotRequired":  wrapperForm,
	"typing.ReadOnly":     wrapperForm,
	"dataclasses.InitVar": wrapperForm,
	"typing.Callable":     callableForm,
	"typing.Type":         classForm,
	"builtins.type":       classForm,
	"typing.Literal":      literalForm,
	"typing.cast":         castForm,
	"typing.TypeGuard":    guardForm,
	"typing.TypeIs":       guardForm,
	"typing.Any":          anyForm,
	"builtins.object":     markerForm,
	"abc.ABC":             markerForm,
	"typing.Generic":      genericForm,
	"typing.Protocol":     genericForm,
	"enum.Enum":           enumForm,
	"enum.IntEnum":        enumForm,
	"enum.StrEnum":        enumForm,
	"enum.Flag":           enumForm,
	"enum.IntFlag":        enumForm,
	"typing.NamedTuple":   namedTupleForm,
	"typing.TypedDict":    typedDictForm,
	"pydantic.BaseModel":  modelForm,
}

func formOf(t *infer.Type) specialForm {
	if !t.Is(infer.External) {
		return 0
	}
	return specialForms[t.Text]
}

func isMarkerBase(base *infer.Type) bool {
	return formOf(base) == markerForm || formOf(base) == genericForm
}

type annotationPolicy struct{ infer.PlainAnnotations }

// IsTop implements infer.Annotations.
func (annotationPolicy) IsTop(t *infer.Type) bool { return formOf(t) == anyForm }

// Name implements infer.Annotations. Any plain assignment may be an alias, as `Items = list[Item]` is.
func (annotationPolicy) Name(e *infer.Engine, f *lang.File, name facts.ExprID) (t *infer.Type) {
	for _, m := range e.MeaningsOf(f, name) {
		named := e.TypeNamedBy(m)
		isAssigned := m.IsKind(facts.KindVariable) || m.IsKind(facts.KindField) && !m.Has(facts.OnInstance)
		if isAssigned && m.Decl().Type == 0 {
			named = e.Written(m.File, m.Decl().Value)
		}
		t = infer.Join(t, e.Needed(named))
	}
	return t
}

// Apply implements infer.Annotations.
func (p annotationPolicy) Apply(e *infer.Engine, f *lang.File, name facts.ExprID, arguments []facts.ExprID) *infer.Type {
	generic := e.Written(f, name)
	if generic == nil || len(arguments) == 0 {
		return generic
	}
	args := e.WrittenAll(f, arguments)
	switch formOf(generic) {
	case unionForm:
		var either *infer.Type
		for _, option := range args {
			either = infer.Join(either, e.Needed(option))
		}
		return either
	case optionalForm:
		return infer.Join(e.Needed(args[0]), infer.NullType())
	case wrapperForm:
		return args[0]
	case classForm:
		return infer.ClassOf(args[0])
	case guardForm:
		return e.Predicate(0, args[0])
	case literalForm:
		return literalType(e, f, arguments)
	case callableForm:
		callable := e.Builtin(callableClass, args[len(args)-1])
		if listsParameters := len(args) == 2 && f.Exprs[arguments[0]].Op == facts.OpTuple; listsParameters {
			callable.Items = args[0].Items
			callable.ListsParameters = true
		}
		return callable
	case genericForm:
		return &infer.Type{Kind: infer.External, Text: generic.Text, Args: args}
	}
	if isBareTuple := generic.IsBuiltin(tupleClass) && len(generic.Args) == 0; isBareTuple {
		if endsInEllipsis := arguments[len(arguments)-1] == 0; endsInEllipsis {
			return e.Builtin(tupleClass, args[0])
		}
		return e.Tuple(args)
	}
	return p.PlainAnnotations.Apply(e, f, name, arguments)
}

// literalType marks even the values whose text is unknown, so that no overload is chosen by their class alone.
func literalType(e *infer.Engine, f *lang.File, values []facts.ExprID) (t *infer.Type) {
	for _, value := range values {
		literal := e.LiteralAt(f, value)
		if literal == nil {
			literal = e.Value(f, value).Each(asLiteral)
		}
		t = infer.Join(t, e.Needed(literal))
	}
	return t
}

func asLiteral(class *infer.Type) *infer.Type {
	literal := *class
	literal.IsLiteral = class.Kind == infer.Instance
	return &literal
}

type genericPolicy struct{ infer.DeclaredGenerics }

// Parameters implements infer.Generics. Without a list in brackets, they are the TypeVars that a declaration mentions.
func (genericPolicy) Parameters(e *infer.Engine, declaration infer.Ref) []*infer.Type {
	listed := declaration.DeclaredParameters()
	if declaration.Decl().Kind.IsCallable() {
		return variablesOfFunction(e, declaration, listed)
	}
	if len(listed) > 0 {
		return listed
	}
	return variablesOfBases(e, declaration)
}

func variablesOfFunction(e *infer.Engine, function infer.Ref, found []*infer.Type) []*infer.Type {
	f := function.File
	for _, parameter := range function.Params() {
		found = infer.CollectVariables(found, e.Written(f, f.Decls[parameter].Type))
	}
	return infer.CollectVariables(found, e.Written(f, function.Decl().Type))
}

func variablesOfBases(e *infer.Engine, class infer.Ref) (found []*infer.Type) {
	for _, id := range class.File.ExprList(class.Detail().Bases) {
		if class.File.Exprs[id].Op != facts.OpIndex {
			continue
		}
		base := e.Written(class.File, id)
		if formOf(base) == genericForm { // Generic[K, V] sets their order
			return infer.CollectVariables(nil, base)
		}
		found = infer.CollectVariables(found, base)
	}
	return found
}
