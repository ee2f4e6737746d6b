package typescript

import (
	"cmp"

	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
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
		walk.On(func(w *walker, n node) exprID { return w.functionValue(n, 0) },
			"arrow_function", "function_expression", "function", "generator_function"),
		walk.OnStatement((*walker).returnStatement, "return_statement"),
		walk.OnStatement((*walker).yield, "yield_expression"),
	}
}

func isFunction(n node) bool {
	kind := n.Kind()
	return kind == "arrow_function" || kind == "function_expression" || kind == "generator_function"
}

func (w *walker) functionValue(n node, expected exprID) exprID {
	id := w.nameless(facts.KindFunction, n.Span())
	w.functionBody(id, n, callable{doc: w.docBefore(n.Start()), expected: expected})
	return w.Binding(id)
}

// functionBody walks anything that has parameters: a function, a method or a signature.
func (w *walker) functionBody(id declID, n node, c callable) {
	if tag := c.doc.tag("type"); tag != nil && !w.Decls[id].Is(facts.Getter) {
		c.expected = w.Typed(w.docType(tag.written))
	}
	w.describeFunction(id, n, c.doc)
	outer := w.surroundings
	w.Function(func() {
		w.owner = id
		w.local = true
		w.function = &function{parameters: parametersOf(n)}
		// A function expression sees its own name, unless its parameters or variables hide it.
		if name := n.Field("name"); name.Exists() && isFunction(n) {
			w.Grow(w.Hoist(w.Str(name.Text()), facts.ValueSpace).Slot(), w.Binding(id))
			mark := w.Enter()
			defer w.Leave(mark)
		}
		body := n.Field("body")
		w.typeParameters(id, n.Field("type_parameters"), c.doc)
		if body.Exists() && n.Kind() != "arrow_function" {
			w.bindThis(id, c)
		}
		w.parameters(id, w.function.parameters, c, outer.local)
		w.SetType(id, w.resultType(id, n, c.doc))
		w.Decls[id].Spelling = w.Spelling(n.Field("return_type").First().Span())
		if body.Exists() {
			w.body(id, n, c.expected)
		}
	})
	w.surroundings = outer
}

// bindThis declares `this` like a variable, so that arrows see it and tests narrow it.
func (w *walker) bindThis(id declID, c callable) {
	slot := w.Hoist(w.thisName, facts.ValueSpace).Slot()
	name, isPlain := w.Name(id), w.Decls[id].Kind == facts.KindFunction
	w.receiver = c.receiver
	w.inConstructor = name == constructorName || isPlain
	switch tag := c.doc.tag("this"); {
	case w.function.parameters.First().Field("pattern").Kind() == "this": // that parameter declares it
	case tag != nil:
		w.Grow(slot, w.Typed(w.docType(tag.written)))
	case c.this != 0 || c.expected != 0:
		w.Grow(slot, w.Fallback(w.Part(facts.OpParameter, c.expected, receiverPosition), c.this))
	case w.isJavaScript && isPlain && isCapitalised(name): // a constructor from before there were classes
		w.receiver = receiver{class: id}
		w.Grow(slot, w.selfValue(w.receiver))
	}
}

func isCapitalised(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

func (w *walker) resultType(id declID, n node, doc *jsdoc) exprID {
	if written := cmp.Or(n.Field("return_type"), n.Field("type")); written.Exists() {
		return w.annotation(written)
	}
	if tag := doc.result(w.Decls[id]); tag != nil {
		return w.docType(tag.written)
	}
	return 0
}

// body walks the body of the function n, whose place expects some type of it.
func (w *walker) body(id declID, n node, expected exprID) {
	f, body, written := w.function, n.Field("body"), w.Decls[id].Type
	isAsync, isGenerator := n.Has("async"), n.Has("*")
	f.isTyped = written != 0 && !isGenerator
	f.expected = cmp.Or(w.Typed(written), w.Unary(facts.OpResult, expected, 0))
	if isAsync {
		f.expected = w.Unary(facts.OpAwait, f.expected, 0)
	}
	if isAsync && !isGenerator {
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
	case written != 0: // the body is nobody else's business
	case isGenerator && isAsync:
		w.SetValue(id, w.Builtin("AsyncGenerator", f.yields))
	case isGenerator:
		w.SetValue(id, w.Builtin("Generator", f.yields))
	case isAsync:
		w.SetValue(id, w.Builtin("Promise", w.Unary(facts.OpAwait, f.returns, 0)))
	default:
		w.SetValue(id, f.returns)
	}
}

func (w *walker) returnStatement(n node) {
	if w.function != nil {
		w.returned(n.First())
	} else {
		w.VisitAll(n)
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
	value := w.VisitFirst(n)
	if n.Has("*") {
		value = w.Element(value)
	}
	if f := w.function; f != nil {
		f.yields = w.Union(f.yields, value)
	}
}
