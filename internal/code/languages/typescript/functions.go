package typescript

import (
	"cmp"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// function is one that is being walked.
type function struct {
	parameters node
	// expected is what its place wants it to return.
	expected exprID
	// isTyped is set if that is its own written result.
	isTyped         bool
	returns, yields exprID
}

// callable is what a function's surroundings say about it.
type callable struct {
	doc *jsdoc
	// expected is the type that its place wants it to have, and this what it is called on.
	expected, this exprID
	receiver       receiver
	// given holds its arguments, if it is called where it stands.
	given []exprID
}

func functionDetectors() []detector {
	return []detector{
		lang.On(func(w *walker, n node) exprID { return w.functionValue(n, 0) },
			"arrow_function", "function_expression", "function", "generator_function"),
		lang.OnStatement((*walker).returnStatement, "return_statement"),
		lang.OnStatement((*walker).yield, "yield_expression"),
	}
}

func isFunction(n node) bool {
	kind := n.Kind()
	return kind == "arrow_function" || kind == "function_expression" || kind == "generator_function"
}

func (w *walker) functionValue(n node, expected exprID) exprID {
	id := w.nameless(facts.KindFunction, spanOf(n))
	w.functionBody(id, n, callable{doc: w.docBefore(n.Start()), expected: expected})
	return w.Binding(id)
}

// functionBody walks anything that has parameters: a function, a method or a signature.
func (w *walker) functionBody(id declID, n node, c callable) {
	outer := w.surroundings
	if tag := c.doc.tag("type"); tag != nil && !w.Decls[id].Is(facts.Getter) {
		c.expected = w.Unary(facts.OpTyped, w.docType(tag.written), 0)
	}
	w.describeFunction(id, n, c.doc)
	w.Function(func() {
		f := &function{parameters: cmp.Or(n.Field("parameters"), n.Field("parameter"))}
		w.owner, w.local, w.function = id, true, f
		if name := n.Field("name"); name.Exists() && isFunction(n) {
			w.Grow(w.Hoist(w.Str(name.Text()), facts.ValueSpace).Slot(), w.Binding(id))
			defer w.Leave(w.Enter()) // its parameters and variables may hide that name
		}
		w.typeParameters(id, n.Field("type_parameters"), c.doc)
		body := n.Field("body")
		if n.Kind() != "arrow_function" && body.Exists() {
			w.bindThis(id, f.parameters, c)
		}
		w.parameters(id, f.parameters, c, outer.local)
		written := w.resultType(id, n, c.doc)
		f.isTyped = written != 0 && !n.Has("*")
		w.Decls[id].Spelling = facts.SpellingOf(n.Field("return_type").First().Text())
		if w.setType(id, written); body.Exists() {
			w.body(id, n, cmp.Or(w.Unary(facts.OpTyped, written, 0), w.Unary(facts.OpResult, c.expected, 0)))
		}
	})
	w.surroundings = outer
}

// bindThis declares `this` like a variable, so that arrows see it and tests narrow it.
func (w *walker) bindThis(id declID, parameters node, c callable) {
	slot, name := w.Hoist(w.thisName, facts.ValueSpace).Slot(), w.Decls[id].Name
	w.receiver, w.inConstructor = c.receiver, w.Text(name) == "constructor" || w.Decls[id].Kind == facts.KindFunction
	switch tag := c.doc.tag("this"); {
	case parameters.First().Field("pattern").Kind() == "this":
	case tag != nil:
		w.Grow(slot, w.Unary(facts.OpTyped, w.docType(tag.written), 0))
	case c.this != 0 || c.expected != 0:
		w.Grow(slot, w.orDefault(w.part(facts.OpParameter, c.expected, -1), c.this))
	case w.isJavaScript && name != 0 && w.Decls[id].Kind == facts.KindFunction && isCapitalised(w.Text(name)):
		// A constructor from before there were classes.
		w.receiver = receiver{class: id}
		w.Grow(slot, w.selfValue(w.receiver))
	}
}

func isCapitalised(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

func (w *walker) resultType(id declID, n node, doc *jsdoc) exprID {
	if written := cmp.Or(n.Field("return_type"), n.Field("type")); written.Exists() {
		return w.annotation(written)
	}
	tag := doc.result()
	if tag == nil && w.Decls[id].Is(facts.Getter) {
		tag = doc.tag("type")
	}
	if tag == nil {
		return 0
	}
	return w.docType(tag.written)
}

func (w *walker) body(id declID, n node, expected exprID) {
	f, body, isAsync := w.function, n.Field("body"), n.Has("async")
	if f.expected = expected; isAsync {
		f.expected = w.Unary(facts.OpAwait, expected, 0)
	}
	if isAsync && !n.Has("*") {
		w.Decls[id].Flags |= facts.Async
	}
	if f.isTyped {
		w.Detail(id).BodyStart = body.Start()
	}
	if body.Kind() == "statement_block" {
		w.hoistVars(body)
		w.hoistAll(body, false)
		w.statements(body)
	} else {
		w.returned(body)
	}
	switch {
	case w.Decls[id].Type != 0: // the body is nobody else's business
	case n.Has("*") && isAsync:
		w.setValue(id, w.builtin("AsyncGenerator", f.yields))
	case n.Has("*"):
		w.setValue(id, w.builtin("Generator", f.yields))
	case isAsync:
		w.setValue(id, w.builtin("Promise", w.Unary(facts.OpAwait, f.returns, 0)))
	default:
		w.setValue(id, f.returns)
	}
}

// parameter is one of a function's, in either grammar.
type parameter struct {
	whole, pattern, annotation, fallback node
	flags                                facts.DeclFlags
}

func parameterOf(n node) parameter {
	p := parameter{whole: n, pattern: n}
	switch n.Kind() {
	case "optional_parameter":
		p.flags = facts.Optional
		fallthrough
	case "required_parameter":
		p.pattern, p.annotation, p.fallback = n.Field("pattern"), n.Field("type"), n.Field("value")
	case "assignment_pattern":
		p.pattern, p.fallback = n.First(), n.Field("right")
	}
	switch {
	case p.pattern.Kind() == "rest_pattern":
		p.pattern, p.flags = p.pattern.First(), facts.Variadic
	case p.pattern.Kind() == "this":
		p.flags = facts.Receiver
	case p.fallback.Exists():
		p.flags = facts.Optional
	}
	return p
}

// eachParameter also takes the bare parameter of an arrow.
func eachParameter(list node, visit func(index int, p parameter)) {
	if list.Kind() == "identifier" {
		visit(0, parameterOf(list))
		return
	}
	index := 0
	for n := list.First(); n.Exists(); n = n.Next() {
		if n.Kind() == "decorator" {
			continue
		}
		p := parameterOf(n)
		if visit(index, p); p.flags != facts.Receiver {
			index++
		}
	}
}

func (w *walker) parameters(id declID, list node, c callable, inLocalClass bool) {
	w.hoistPattern(list, false)
	var space [8]declID
	ids := space[:0]
	eachParameter(list, func(index int, p parameter) {
		w.decorators(p.whole)
		name := spanOf(p.pattern)
		isNamed := p.pattern.Kind() == "identifier" || p.flags == facts.Receiver
		if !isNamed {
			name.end = name.start
		}
		d := w.declaration(facts.KindParameter, name, spanOf(p.whole))
		d.Flags |= p.flags
		d.Spelling = facts.SpellingOf(p.annotation.First().Text())
		if namesVoid(p.annotation.First()) {
			d.Flags |= facts.AllowsVoid
		}
		var shown span
		if d.Type, shown = w.writtenType(p.annotation, w.docBefore(p.whole.Start())); d.Type == 0 {
			w.docParameter(&d, c.doc, index, p)
		}
		if d.Type != 0 {
			declared := w.Unary(facts.OpTyped, d.Type, 0)
			w.fits(w.expecting(p.fallback, declared), declared)
		} else if p.flags != facts.Variadic {
			if d.Value = w.part(facts.OpParameter, c.expected, index); index < len(c.given) {
				d.Value = c.given[index]
			}
			d.Value = w.orDefault(d.Value, w.visit(p.fallback))
		}
		var param declID
		if isNamed {
			param = w.define(d)
		} else if param = w.Declare(d); d.Type != 0 || d.Value != 0 {
			w.bindPattern(p.pattern, w.Binding(param), binder{kind: facts.KindParameter, whole: spanOf(p.whole)})
		} else {
			w.bindPattern(p.pattern, 0, binder{kind: facts.KindParameter, whole: spanOf(p.whole)})
		}
		if ids = append(ids, param); c.receiver.class != 0 && isNamed && declaresField(p.whole) {
			w.parameterField(c.receiver.class, param, shown, inLocalClass)
		}
	})
	params := facts.NewList(w.Builder, ids...)
	w.Detail(id).Params = params
}

// namesVoid reports `void`, and a union with it. Types keep no trace of that alternative.
func namesVoid(written node) bool {
	for written.Kind() == "union_type" || written.Kind() == "parenthesized_type" {
		if written.First().Next().Text() == "void" {
			return true
		}
		written = written.First() // a union nests to the left
	}
	return written.Text() == "void"
}

func declaresField(parameter node) bool {
	return parameter.Has("accessibility_modifier") || parameter.Has("readonly") || parameter.Has("override_modifier")
}

// parameterField declares the field in `constructor(private a: A)`.
func (w *walker) parameterField(class, param declID, shown span, local bool) {
	d := w.Decls[param]
	field := facts.Decl{Kind: facts.KindField, Name: d.Name, Parent: class, NameStart: d.NameStart, Start: d.Start, End: d.End,
		Type: d.Type, Value: d.Value}
	if local {
		field.Flags = facts.Local
	}
	w.describeHolder(w.addMember(memberKey{class, d.Name}, field), holder{}, shown, w.docBefore(d.Start))
}

// typeParameters declares those in angle brackets, or in @template tags, in the current scope.
func (w *walker) typeParameters(owner declID, list node, doc *jsdoc) {
	if !list.Exists() {
		w.setTypeParameters(owner, w.docTypeParameters(doc))
		return
	}
	var params []declID
	for item := range list.Children() {
		params = append(params, w.typeParameter(spanOf(item.Field("name")), spanOf(item)))
	}
	local, i := w.local, 0
	w.local = true
	for item := range list.Children() {
		w.setType(params[i], w.annotation(item.Field("constraint").First()))
		w.setValue(params[i], w.annotation(item.Field("value").First()))
		i++
	}
	w.local = local
	w.setTypeParameters(owner, params)
}

func (w *walker) typeParameter(name, whole span) declID {
	d := w.declaration(facts.KindTypeParameter, name, whole)
	d.Flags = facts.Local
	return w.define(d)
}

func (w *walker) returnStatement(n node) {
	if w.function != nil {
		w.returned(n.First())
	} else {
		w.visitChildren(n)
	}
	w.Stop()
}

func (w *walker) returned(n node) {
	f := w.function
	value := w.expecting(n, f.expected)
	f.returns = w.Union(f.returns, value)
	if f.isTyped {
		w.fits(value, f.expected)
	}
	if w.Decls[w.owner].Is(facts.Async) && w.Exprs[value].Op == facts.OpCall { // it waits for a promise that it returns
		w.Unary(facts.OpAwait, value, 0)
	}
}

// fits records what a place wants of an object. Nothing checks JavaScript for that.
func (w *walker) fits(value, wanted exprID) {
	if op := w.Exprs[value].Op; !w.isJavaScript && op != facts.OpLiteral && op != facts.OpNothing {
		w.Fits(value, wanted)
	}
}

func (w *walker) yield(n node) {
	value := w.visitFirst(n)
	if n.Has("*") {
		value = w.Unary(facts.OpElement, value, 0)
	}
	if f := w.function; f != nil {
		f.yields = w.Union(f.yields, value)
	}
}
