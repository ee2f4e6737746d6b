package python

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/scope"
	"xfile/internal/code/walk"
)

// function is a def or lambda that is being walked.
type function struct {
	scope      *scope.Scope
	parameters node
	// receiver is the first parameter of a method.
	receiver declID
	// elsewhere holds the scopes of names declared global or nonlocal.
	elsewhere       map[facts.Str]*scope.Scope
	returns, yields exprID
	isGenerator     bool
}

func definitionDetectors() []detector {
	return []detector{
		walk.OnStatement((*walker).definition, "decorated_definition", "function_definition", "class_definition"),
		walk.On(func(w *walker, n node) exprID { return w.lambda(n, 0) }, "lambda"),
		walk.OnStatement((*walker).returnStatement, "return_statement"),
		walk.On((*walker).yield, "yield"),
	}
}

func (w *walker) definition(whole node) {
	n := whole
	var decorated decoration
	if whole.Kind() == "decorated_definition" {
		n = whole.Field("definition")
		decorated = w.decorators(whole)
	}
	if n.Kind() == "class_definition" {
		w.classDefinition(n, whole, decorated)
	} else if n.Exists() {
		w.functionDefinition(n, whole, decorated)
	}
}

// withTypeParameters walks the rest of a definition where the parameters in `def f[T]`, if any, are in scope.
func (w *walker) withTypeParameters(owner declID, list node, walkRest func()) {
	if !list.Exists() {
		walkRest()
		return
	}
	w.Open(scope.Block, owner).SeesClass = true
	var params []declID
	for item := range list.Children() {
		name, bound := item.First(), node{}
		switch name.Kind() {
		case "constrained_type":
			name, bound = name.First().First(), name.First().Next()
		case "splat_type":
			name = name.First()
		}
		if name.Kind() == "identifier" {
			d := w.Declaration(facts.KindTypeParameter, name, item)
			d.Type = w.annotation(bound)
			params = append(params, w.Bind(w.Current, d))
		}
	}
	w.SetTypeParams(owner, params)
	walkRest()
	w.Close()
}

// Python passes the class to these without being told.
var isImplicitClassMethod = lang.Words("__new__ __init_subclass__ __class_getitem__")

func (w *walker) functionDefinition(n, whole node, decorated decoration) {
	d := w.functionDeclaration(n, whole, decorated)
	id, variable := w.Introduce(w.home(d.Name), d)
	w.describeFunction(id, n, decorated.shown)
	w.Detail(id).Decorators = w.List(decorated.values...)
	if w.Current == w.Root && n.Field("name").Text() == "__getattr__" {
		w.fallback = n
	}

	w.withTypeParameters(id, n.Field("type_parameters"), func() {
		params := w.readParameters(n.Field("parameters"))
		w.requestFixtures(id, params, decorated.marks)
		if decorated.marks.isFixture {
			w.offerFixture(id, decorated.marks)
		}
		result := n.Field("return_type")
		w.SetType(id, w.annotation(result))
		w.Decls[id].Spelling = w.Spelling(result.Span())
		w.functionBody(id, params, func() {
			w.function.parameters = n.Field("parameters")
			w.Visit(n.Field("body"))
		})
	})

	isRedefined := len(variable.Decls) > 1
	if decorated.isAccessor && isRedefined {
		return // the name still means the property
	}
	w.Assign(variable, w.withOverloads(variable, id))
}

func (w *walker) functionDeclaration(n, whole node, decorated decoration) facts.Decl {
	name := n.Field("name")
	d := w.Declaration(facts.KindFunction, name, whole)
	d.Flags = decorated.flags &^ facts.Record
	if n.Has("async") {
		d.Flags |= facts.Async
	}
	if w.Current.Kind != scope.Class {
		return d
	}
	d.Kind = facts.KindMethod
	if isImplicitClassMethod(name.Text()) {
		d.Flags = d.Flags&^facts.Static | facts.ClassBound
	}
	if d.Is(facts.Abstract) || onlyRaises(n.Field("body")) {
		d.Flags |= facts.Placeholder
	}
	return d
}

// withOverloads returns what a name means after the latest of its functions, which joins any overloads before it.
func (w *walker) withOverloads(name *scope.Variable, latest declID) exprID {
	value, count := w.Binding(latest), len(name.Decls)
	followsOverload := count > 1 && w.Decls[name.Decls[count-2]].Is(facts.Overload)
	switch {
	case !followsOverload:
		return value
	case w.Decls[latest].Is(facts.Overload):
		return w.Union(name.Value(), value)
	}
	return w.Union(value, name.Value()) // the implementation goes first, as the place to show
}

// onlyRaises reports a body that raises at once, after any docstring.
func onlyRaises(body node) bool {
	first := body.First()
	if first.Kind() == "expression_statement" && first.First().Kind() == "string" {
		first = first.Next()
	}
	return first.Kind() == "raise_statement"
}

// lambda takes the types of its parameters from what its place expects, if that is known.
func (w *walker) lambda(n node, expected exprID) exprID {
	id := w.DeclareNameless(facts.KindFunction, w.Current.Owner, n.Span())
	params := w.readParameters(n.Field("parameters"))
	for i := range params {
		if params[i].Flags&^facts.PositionalOnly == 0 {
			params[i].Value = w.Part(facts.OpParameter, expected, i)
		}
	}
	w.functionBody(id, params, func() {
		w.function.returns = w.Visit(n.Field("body"))
	})
	return w.Binding(id)
}

// readParameters evaluates annotations and defaults, which belong to the scope outside.
func (w *walker) readParameters(list node) (params []facts.Decl) {
	followsStar := false
	for item := range list.Children() {
		flags := collects(item)
		if flags == 0 && followsStar {
			flags = facts.KeywordOnly
		}
		followsStar = followsStar || flags == facts.Variadic || item.Kind() == "keyword_separator"
		if item.Kind() == "positional_separator" {
			for i := range params {
				params[i].Flags |= facts.PositionalOnly
			}
		}
		name := parameterName(item)
		if !name.Exists() {
			continue
		}
		d := w.Declaration(facts.KindParameter, name, item)
		d.Flags = flags
		d.Type = w.annotation(item.Field("type"))
		d.Spelling = w.Spelling(item.Field("type").Span())
		if value := item.Field("value"); value.Exists() {
			d.Flags |= facts.Optional
			d.Value = w.Visit(value)
		}
		params = append(params, d)
	}
	return params
}

// parameterName looks through a star, a type and a default. A separator has no name.
func parameterName(n node) node {
	switch n.Kind() {
	case "identifier":
		return n
	case "typed_parameter", "default_parameter", "typed_default_parameter", "list_splat_pattern", "dictionary_splat_pattern":
		return parameterName(n.First())
	}
	return node{}
}

// collects returns the flag of a parameter such as *args or **kwargs, and 0 for any other.
func collects(parameter node) facts.DeclFlags {
	switch parameter.Kind() {
	case "typed_parameter":
		return collects(parameter.First())
	case "list_splat_pattern":
		return facts.Variadic
	case "dictionary_splat_pattern":
		return facts.KeywordRest
	}
	return 0
}

func (w *walker) functionBody(id declID, params []facts.Decl, visitBody func()) {
	outer, wasInType := w.function, w.inType
	w.function = &function{scope: w.Open(scope.Function, id)}
	w.inType = false
	w.bindParameters(id, params)
	visitBody()

	result := w.function.returns
	if w.function.isGenerator {
		w.Decls[id].Flags |= facts.Generator
		result = w.function.yields
	}
	// With a written result, the body is nobody else's business.
	if w.Decls[id].Type == 0 {
		w.SetValue(id, result)
	}
	w.Close()
	w.function, w.inType = outer, wasInType
}

func (w *walker) bindParameters(id declID, params []facts.Decl) {
	owner := w.Decls[id]
	isBound := owner.Kind == facts.KindMethod && !owner.Is(facts.Static)
	hasReceiver := isBound && len(params) > 0 && !params[0].Is(facts.Variadic|facts.KeywordRest)
	if hasReceiver {
		params[0].Flags |= facts.Receiver
		params[0].Value = w.Add(facts.Expr{Op: facts.OpSelf, A: int32(owner.Parent), Flags: receiverFlags(&owner)})
	}
	var ids []declID
	for _, d := range params {
		ids = append(ids, w.Bind(w.Current, d))
	}
	w.SetParams(id, ids)
	if hasReceiver {
		w.function.receiver = ids[0]
	}
}

func receiverFlags(method *facts.Decl) facts.ExprFlags {
	if method.Is(facts.ClassBound) {
		return facts.OfClass
	}
	return 0
}

func (w *walker) returnStatement(n node) {
	value := w.VisitFirst(n)
	if w.function != nil {
		w.function.returns = w.Union(w.function.returns, value)
		w.dictionaryFits(value, w.Decls[w.function.scope.Owner].Type)
	}
	w.Stop()
}

func (w *walker) yield(n node) exprID {
	value := w.VisitFirst(n)
	if n.Has("from") {
		value = w.Element(value)
	}
	if w.function != nil {
		w.function.isGenerator = true
		w.function.yields = w.Union(w.function.yields, value)
	}
	return 0
}
