package golang

import (
	"go/token"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/scope"
)

func declarationDetectors() []detector {
	return []detector{
		lang.OnStatement((*walker).functionDeclaration, "function_declaration"),
		lang.OnStatement((*walker).methodDeclaration, "method_declaration"),
		lang.On((*walker).anonymousFunction, "func_literal", "function_type"),
		lang.OnStatement((*walker).typeSpec, "type_spec", "type_alias"),
		lang.OnStatement((*walker).constDeclaration, "const_declaration"),
		lang.OnStatement(func(w *walker, n node) { w.valueSpec("var ", n, nil) }, "var_spec"),
	}
}

func signatureOf(function node) string {
	end := function.End()
	if body := function.Field("body"); body.Exists() {
		end = body.Start()
	}
	return upTo(function, end, maxSignature)
}

func (w *walker) functionDeclaration(n node) {
	id := w.bind(w.declaration(facts.KindFunction, n.Field("name"), n))
	w.describe(id, signatureOf(n), n)
	w.function(id, n)
}

func (w *walker) methodDeclaration(n node) {
	d := w.declaration(facts.KindMethod, n.Field("name"), n)
	d.Parent = facts.Module
	id := w.Declare(d)
	w.describe(id, signatureOf(n), n)
	typeName := baseType(n.Field("receiver").First().Field("type")).Text()
	extended := w.Str(typeName)
	w.Detail(id).Extends = extended
	w.keepMethodType(id, n)
	w.methods = append(w.methods, facts.Entry{Name: w.Str(facts.ExtensionKey(typeName, n.Field("name").Text())), Value: w.Binding(id)})
	w.function(id, n)
}

// keepMethodType records a method's parameters and results, by which it is compared with an interface's.
func (w *walker) keepMethodType(id facts.DeclID, method node) {
	parameters := method.Field("parameters")
	end := max(parameters.End(), method.Field("result").End())
	exact := w.Prose(w.source[parameters.Start():end])
	w.Detail(id).ExactType = exact
}

// baseType returns the T of *T, p.T and T[A].
func baseType(n node) node {
	switch n.Kind() {
	case "pointer_type", "parenthesized_type", "generic_type":
		return baseType(n.First())
	case "qualified_type":
		return n.Field("name")
	}
	return n
}

func (w *walker) anonymousFunction(n node) exprID {
	id := w.bind(facts.Decl{Kind: facts.KindFunction, NameStart: n.Start(), Start: n.Start(), End: n.End()})
	w.function(id, n)
	return w.Binding(id)
}

// function walks a signature and its body, if any.
func (w *walker) function(id facts.DeclID, n node) {
	w.Open(scope.Function, id)
	typeParams := append(w.receiverTypeParameters(n.Field("receiver")), w.typeParameters(n.Field("type_parameters"))...)
	// The types are read before any parameter can shadow them, as in func(url *url.URL).
	params := w.readParameters(n.Field("receiver"), facts.Receiver)
	params = append(params, w.readParameters(n.Field("parameters"), 0)...)
	var results []facts.Decl
	var result exprID
	if list := n.Field("result"); list.Kind() == "parameter_list" {
		results = w.readParameters(list, 0)
		result = w.tupleOf(results)
	} else {
		result = w.visit(list)
	}
	w.Decls[id].Type = result
	w.Decls[id].Spelling = spellingOfResults(n.Field("result"), results)
	if w.Decls[id].Spelling != 0 {
		w.Decls[id].Flags |= facts.HasResult
	}

	w.Open(scope.Block, id)
	var ids []facts.DeclID
	for _, d := range params {
		ids = append(ids, w.bind(d))
	}
	for _, d := range results {
		if d.Name != 0 {
			w.bind(d)
		}
	}
	paramList, typeParamList := facts.NewList(w.Builder, ids...), facts.NewList(w.Builder, typeParams...)
	detail := w.Detail(id)
	detail.Params, detail.TypeParams = paramList, typeParamList
	if body := n.Field("body"); body.Exists() {
		detail.BodyStart = body.Start()
		w.body(id, body)
	}
	w.Close()
	w.Close()
}

func (w *walker) body(function facts.DeclID, body node) {
	outer := w.results
	w.results = w.resultValues(w.Decls[function])
	w.visitChildren(body)
	w.results = outer
}

// resultValues returns a value of each of a function's result types.
func (w *walker) resultValues(function facts.Decl) (values []exprID) {
	if !function.Is(facts.HasResult) {
		return nil
	}
	types := []exprID{function.Type}
	if result := w.Exprs[function.Type]; result.Op == facts.OpTuple {
		types = w.ExprList(facts.List(result.B))
	}
	for _, written := range types {
		values = append(values, w.Unary(facts.OpTyped, written, 0))
	}
	return values
}

// spellingOfResults leaves out the names of results, which callers do not see.
func spellingOfResults(written node, results []facts.Decl) (spelling facts.Spelling) {
	if written.Kind() != "parameter_list" {
		return facts.SpellingOf(written.Text())
	}
	for _, result := range results {
		spelling = spelling*31 + result.Spelling | 1
	}
	return spelling
}

func (w *walker) tupleOf(results []facts.Decl) exprID {
	var types []exprID
	for _, d := range results {
		types = append(types, d.Type)
	}
	if len(types) == 1 {
		return types[0]
	}
	return w.operation(facts.OpTuple, 0, types...)
}

func (w *walker) readParameters(list node, flags facts.DeclFlags) (params []facts.Decl) {
	var earlier []node
	for group := range list.Children() {
		names := fields(group, "name")
		// Either all parameters have names or none has. The grammar takes the first of ten or more in a row for types.
		if bare := group.Field("type"); len(names) == 0 && bare.Kind() == "type_identifier" && isFollowedByNames(group) {
			earlier = append(earlier, bare)
			continue
		}
		names, earlier = append(earlier, names...), nil
		if len(names) > 0 && token.IsKeyword(names[len(names)-1].Text()) {
			params = append(params, w.misreadTypes(names, group)...)
			continue
		}
		written := w.visit(group.Field("type"))
		if len(names) == 0 {
			names = []node{{}}
		}
		for _, name := range names {
			d := w.declaration(facts.KindParameter, name, group)
			d.Spelling = facts.SpellingOf(group.Field("type").Text())
			if d.Flags, d.Type = flags, written; group.Kind() == "variadic_parameter_declaration" {
				d.Flags |= facts.Variadic
			}
			params = append(params, d)
		}
	}
	return params
}

// isFollowedByNames looks past the groups that are a bare word too.
func isFollowedByNames(group node) bool {
	const mostMisread = 64
	for range mostMisread {
		group = group.Next()
		if names := fields(group, "name"); len(names) > 0 {
			return !token.IsKeyword(names[len(names)-1].Text())
		}
		if group.Field("type").Kind() != "type_identifier" {
			break
		}
	}
	return false
}

// misreadTypes handles `(A, map[K]V)` and `(A, chan B)`, in which the grammar may take A and
// the keyword for names.
func (w *walker) misreadTypes(names []node, group node) (params []facts.Decl) {
	for _, name := range names {
		d := w.declaration(facts.KindParameter, node{}, group)
		switch rest := group.Field("type"); name.Text() {
		case "map":
			d.Type = w.builtin("_map", w.visit(rest.Field("length")), w.visit(rest.Field("element")))
		case "chan":
			d.Type = w.builtin("_chan", w.visit(rest))
		case "func":
			w.visit(rest)
		default:
			d.Type = w.visit(name)
		}
		params = append(params, d)
	}
	return params
}

// typeParameters declares all the names before any constraint, which may mention them.
func (w *walker) typeParameters(list node) (ids []facts.DeclID) {
	var constraints []node
	for group := range list.Children() {
		for _, name := range fields(group, "name") {
			ids = append(ids, w.bind(w.declaration(facts.KindTypeParameter, name, group)))
			constraints = append(constraints, group.Field("type"))
		}
	}
	var bound exprID
	for i, id := range ids {
		if i == 0 || constraints[i].Start() != constraints[i-1].Start() {
			bound = w.visit(constraints[i])
		}
		w.Decls[id].Type = bound
	}
	return ids
}

func (w *walker) receiverTypeParameters(receiver node) (ids []facts.DeclID) {
	generic := receiver.First().Field("type")
	if generic.Kind() == "pointer_type" {
		generic = generic.First()
	}
	for argument := range generic.Field("type_arguments").Children() {
		ids = append(ids, w.bind(w.declaration(facts.KindTypeParameter, argument, argument)))
	}
	return ids
}

func (w *walker) typeSpec(n node) {
	name, body, typeParams := n.Field("name"), n.Field("type"), n.Field("type_parameters")
	d, equals := w.declaration(facts.KindClass, name, n), " "
	switch {
	case n.Kind() == "type_alias" || typeParams.Exists() && w.aliases[typeParams.End()+1]:
		d.Kind, equals = facts.KindAlias, " = "
	case body.Kind() == "interface_type":
		d.Kind = facts.KindInterface
	}
	id := w.bind(d)
	w.describe(id, "type "+name.Text()+upTo(typeParams, typeParams.End(), maxSignature)+equals+typeText(body), n)
	if d.Kind == facts.KindAlias {
		exact := w.Prose(body.Text())
		w.Detail(id).ExactType = exact
	}
	w.Open(scope.Hoisting, id)
	params := facts.NewList(w.Builder, w.typeParameters(typeParams)...)
	w.Detail(id).TypeParams = params
	if kind := body.Kind(); d.Kind != facts.KindAlias && (kind == "struct_type" || kind == "interface_type") {
		w.members(id, body)
	} else {
		written := w.visit(body)
		w.Decls[id].Type = written
	}
	w.Close()
}

// constDeclaration lets a constant without a value repeat the one before it.
func (w *walker) constDeclaration(n node) {
	var previous []facts.Decl
	for spec := range n.Children() {
		previous = w.valueSpec("const ", spec, previous)
	}
}

func (w *walker) valueSpec(keyword string, n node, previous []facts.Decl) []facts.Decl {
	names, written, sources := fields(n, "name"), n.Field("type"), n.Field("value")
	declared, values := w.visit(written), w.values(sources, len(names))
	source := sources.First()
	var decls []facts.Decl
	for i, name := range names {
		d := w.declaration(facts.KindVariable, name, n)
		if d.Type = declared; declared == 0 {
			d.Value = values[i]
		} else if values[i] != 0 {
			w.Fits(values[i], w.Unary(facts.OpTyped, declared, 0))
		}
		if !sources.Exists() && !written.Exists() && i < len(previous) {
			d.Type, d.Value = previous[i].Type, previous[i].Value
		}
		decls = append(decls, d)
		id := w.bind(d)
		if w.Current == w.Root {
			signature := strings.TrimSpace(keyword + name.Text() + " " + typeText(written))
			if source.Exists() {
				signature += " = " + upTo(source, source.End(), maxValue)
			}
			w.describe(id, signature, n)
		}
		source = source.Next()
	}
	return decls
}

// values returns what each of count targets gets from a list of expressions.
func (w *walker) values(list node, count int) []exprID {
	values := w.visitChildren(list)
	if len(values) == 1 && count > 1 && w.Exprs[values[0]].Op == facts.OpCall {
		return w.unpack(values[0], count)
	}
	return append(values, make([]exprID, max(0, count-len(values)))...)
}

func (w *walker) unpack(tuple exprID, count int) []exprID {
	values := make([]exprID, count)
	for i := 0; i < count && tuple != 0; i++ {
		values[i] = w.Add(facts.Expr{Op: facts.OpUnpack, A: int32(tuple), B: int32(i)})
	}
	return values
}
