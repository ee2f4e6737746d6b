package golang

import (
	"go/token"

	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
	"xfile/internal/code/walk"
)

func functionDetectors() []detector {
	return []detector{
		walk.OnStatement((*walker).functionDeclaration, "function_declaration"),
		walk.OnStatement((*walker).methodDeclaration, "method_declaration"),
		walk.On((*walker).anonymousFunction, "func_literal", "function_type"),
	}
}

func (w *walker) functionDeclaration(n node) {
	id := w.bind(w.Declaration(facts.KindFunction, n.Field("name"), n))
	w.describe(id, w.signatureOf(n), n)
	w.function(id, n)
}

func (w *walker) methodDeclaration(n node) {
	name := n.Field("name")
	d := w.Declaration(facts.KindMethod, name, n)
	d.Parent = facts.Module
	id := w.Declare(d)
	w.describe(id, w.signatureOf(n), n)
	w.keepMethodType(id, n)

	typeName := baseType(n.Field("receiver").First().Field("type")).Text()
	w.Detail(id).Extends = w.Str(typeName)
	key := w.Str(facts.ExtensionKey(typeName, name.Text()))
	w.methods = append(w.methods, facts.Entry{Name: key, Value: w.Binding(id)})
	w.function(id, n)
}

// keepMethodType records a method's parameters and results, by which it is compared with an interface's.
func (w *walker) keepMethodType(id declID, method node) {
	parameters := method.Field("parameters")
	end := max(parameters.End(), method.Field("result").End())
	w.Detail(id).ExactType = w.Prose(w.Source[parameters.Start():end])
}

func (w *walker) anonymousFunction(n node) exprID {
	id := w.DeclareNameless(facts.KindFunction, w.Current.Owner, n.Span())
	w.function(id, n)
	return w.Binding(id)
}

// function walks a signature and its body, if any.
func (w *walker) function(id declID, n node) {
	w.Open(scope.Function, id)
	receiver := n.Field("receiver")
	w.SetTypeParams(id, append(w.receiverTypeParameters(receiver), w.typeParameters(n.Field("type_parameters"))...))
	// The types are read before any parameter can shadow them, as in func(url *url.URL).
	params := w.readParameters(receiver, facts.Receiver)
	params = append(params, w.readParameters(n.Field("parameters"), 0)...)
	results := w.readResults(id, n.Field("result"))

	w.Open(scope.Block, id)
	var ids []declID
	for _, d := range params {
		ids = append(ids, w.bind(d))
	}
	w.SetParams(id, ids)
	for _, d := range results {
		if d.Name != 0 {
			w.bind(d)
		}
	}
	if body := n.Field("body"); body.Exists() {
		w.body(id, body, results)
	}
	w.Close()
	w.Close()
}

// receiverTypeParameters declares the T in `func (l *List[T])`.
func (w *walker) receiverTypeParameters(receiver node) (ids []declID) {
	generic := receiver.First().Field("type")
	if generic.Kind() == "pointer_type" {
		generic = generic.First()
	}
	for argument := range generic.Field("type_arguments").Children() {
		ids = append(ids, w.bind(w.Declaration(facts.KindTypeParameter, argument, argument)))
	}
	return ids
}

// readResults gives a function its result type, which is a tuple for several, and returns each result.
func (w *walker) readResults(function declID, n node) (results []facts.Decl) {
	var spelling facts.Spelling
	switch n.Kind() {
	case "":
		return nil
	case "parameter_list":
		results = w.readParameters(n, 0)
		for _, result := range results { // without their names, which callers do not see
			spelling = spelling*31 + result.Spelling | 1
		}
	default:
		results = []facts.Decl{{Type: w.Visit(n)}}
		spelling = w.Spelling(n.Span())
	}
	w.SetType(function, w.tupleOf(results))
	w.Decls[function].Spelling = spelling
	if len(results) > 0 {
		w.Decls[function].Flags |= facts.HasResult
	}
	return results
}

func (w *walker) tupleOf(results []facts.Decl) exprID {
	if len(results) == 1 {
		return results[0].Type
	}
	var types []exprID
	for _, d := range results {
		types = append(types, d.Type)
	}
	return w.Operation(facts.OpTuple, 0, types...)
}

func (w *walker) body(function declID, body node, results []facts.Decl) {
	w.Detail(function).BodyStart = body.Start()
	outer := w.results
	w.results = nil
	for _, result := range results {
		w.results = append(w.results, w.Typed(result.Type))
	}
	w.VisitAll(body)
	w.results = outer
}

// readParameters visits the types in a list, and returns its parameters undeclared.
func (w *walker) readParameters(list node, flags facts.DeclFlags) (params []facts.Decl) {
	var misreadNames []node
	for group := range list.Children() {
		if isMisreadName(group) {
			misreadNames = append(misreadNames, group.Field("type"))
			continue
		}
		names := append(misreadNames, group.Fields("name")...)
		misreadNames = nil
		if endsInKeyword(names) {
			params = append(params, w.misreadTypes(names, group)...)
			continue
		}
		if len(names) == 0 {
			names = []node{{}} // one parameter without a name
		}
		typeNode := group.Field("type")
		written := w.Visit(typeNode)
		for _, name := range names {
			d := w.Declaration(facts.KindParameter, name, group)
			d.Type, d.Spelling = written, w.Spelling(typeNode.Span())
			d.Flags = flags
			if group.Kind() == "variadic_parameter_declaration" {
				d.Flags |= facts.Variadic
			}
			params = append(params, d)
		}
	}
	return params
}

// isMisreadName reports a word that the grammar takes for a type, as it does the first of ten
// or more names in a row. Either all parameters have names or none has, so a later one decides.
func isMisreadName(group node) bool {
	const mostMisread = 64
	if group.Field("name").Exists() {
		return false
	}
	for range mostMisread {
		if group.Field("type").Kind() != "type_identifier" {
			break
		}
		group = group.Next()
		if names := group.Fields("name"); len(names) > 0 {
			return !endsInKeyword(names)
		}
	}
	return false
}

func endsInKeyword(names []node) bool {
	return len(names) > 0 && token.IsKeyword(names[len(names)-1].Text())
}

// misreadTypes handles `(A, map[K]V)` and `(A, chan B)`, in which the grammar may take A and
// the keyword for names.
func (w *walker) misreadTypes(names []node, group node) (params []facts.Decl) {
	rest := group.Field("type")
	for _, name := range names {
		d := w.Declaration(facts.KindParameter, node{}, group)
		switch name.Text() {
		case "map":
			d.Type = w.Builtin("_map", w.Visit(rest.Field("length")), w.Visit(rest.Field("element")))
		case "chan":
			d.Type = w.Builtin("_chan", w.Visit(rest))
		case "func":
			w.Visit(rest)
		default:
			d.Type = w.Visit(name)
		}
		params = append(params, d)
	}
	return params
}
