package python

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
)

func expressionDetectors() []detector {
	return []detector{
		walk.On((*walker).identifier, "identifier"),
		walk.On((*walker).attribute, "attribute"),
		walk.On((*walker).call, "call"),
		{Kinds: []string{"call"}, Priority: 10, Detect: (*walker).superCall},
		walk.On(func(w *walker, n node) exprID { return w.keyword(n, w.Visit(n.Field("value")), 0) }, "keyword_argument"),
		walk.OnStatement(func(w *walker, n node) { w.condition(n) }, "not_operator", "comparison_operator"),
		walk.On((*walker).spread, "list_splat", "dictionary_splat"),
		walk.On((*walker).subscript, "subscript"),
		walk.On((*walker).binaryOperator, "binary_operator"),
		walk.On(func(w *walker, n node) exprID { return w.Unary(facts.OpAwait, w.VisitFirst(n), 0) }, "await"),
		walk.On((*walker).VisitFirst, "parenthesized_expression"),
	}
}

func (w *walker) identifier(n node) exprID {
	name := n.Text()
	if w.unknownNames || name == "" {
		return 0
	}
	isDeclaredGlobal := w.function != nil && w.function.elsewhere != nil && w.home(w.Str(name)) == w.Root
	if isDeclaredGlobal {
		return w.ReadGlobal(name, n.Start())
	}
	// What only a checker reads may name something that is bound further down.
	return w.Read(name, n.Start(), 0, w.inType || w.typeChecking || w.isStub)
}

// leadingStar finds the star of `*a.b(c)`, which the grammar may attach to a alone.
func leadingStar(n node) bool {
	for n.Kind() == "attribute" || n.Kind() == "call" || n.Kind() == "subscript" {
		n = n.First()
	}
	return n.Kind() == "list_splat"
}

// operand visits the object of a member, call or subscript.
func (w *walker) operand(n node) exprID {
	if n.Kind() == "list_splat" {
		n = n.First()
	}
	return w.Visit(n)
}

// item visits an argument or an element of a display.
func (w *walker) item(n node) exprID {
	value := w.Visit(n)
	if n.Kind() != "list_splat" && leadingStar(n) {
		return w.Add(facts.Expr{Op: facts.OpSpread, A: int32(value)})
	}
	return value
}

func (w *walker) attribute(n node) exprID {
	object, name := w.operand(n.First()), n.Field("attribute")
	if object == 0 || name.Text() == "" {
		w.UnknownMember(name.Text(), name.Start())
		return 0
	}
	return w.Member(object, name.Text(), name.Start(), 0)
}

func (w *walker) call(n node) exprID {
	callee := w.operand(n.First())
	w.SetRole(callee, facts.Called)
	call := w.Unary(facts.OpCall, callee, 0) // a lambda among the arguments refers to it, so it comes first
	w.noteRuntimeNames(n)
	mark := w.Mark()
	var space [8]exprID
	arguments := w.appendArguments(space[:0], n, call)
	w.tolerateExpected(n, mark)
	if call != 0 {
		w.SetItems(call, arguments)
	}
	return call
}

func (w *walker) appendArguments(values []exprID, n node, call exprID) []exprID {
	list := n.Field("arguments")
	if list.Kind() == "generator_expression" { // f(a for a in b)
		return append(values, w.Visit(list))
	}
	argument := list.First()
	if argument.Kind() == "string" && lastName(n) == "cast" {
		values = append(values, w.annotation(argument))
		argument = argument.Next()
	}
	for ; argument.Exists(); argument = argument.Next() {
		values = append(values, w.argument(argument, call, len(values)))
	}
	return values
}

func (w *walker) argument(n node, call exprID, index int) exprID {
	if n.Kind() == "keyword_argument" {
		return w.keyword(n, w.argument(n.Field("value"), call, index), call)
	}
	if call == 0 || n.Kind() != "lambda" {
		return w.item(n)
	}
	value := w.lambda(n, w.Part(facts.OpArgument, call, index))
	w.Exprs[value].Flags |= facts.Contextual
	return value
}

// superCall handles super() and super(Class, self).
func (w *walker) superCall(n node) exprID {
	if !isCallOf(n, "super") || w.class == nil || w.function == nil {
		return walk.Pass
	}
	method := &w.Decls[w.function.scope.Owner]
	x := facts.Expr{Op: facts.OpSuper, A: int32(w.class.decl), Flags: receiverFlags(method)}
	list := n.Field("arguments")
	arguments := w.Values(list)
	startsPastOtherClass := len(arguments) > 0 && list.First().Text() != w.Name(w.class.decl)
	if startsPastOtherClass {
		if len(arguments) != 2 || arguments[0] == 0 || !w.isReceiver(arguments[1]) {
			return 0
		}
		x.B = int32(arguments[0])
	}
	return w.Add(x)
}

// keyword adds a keyword argument, which is a reference to the parameter or field that it names.
func (w *walker) keyword(n node, value, call exprID) exprID {
	name := n.First()
	x := facts.Expr{Op: facts.OpKeyword, Name: w.Str(name.Text()), A: int32(value), B: int32(call), Start: name.Start()}
	if call != 0 {
		x.Role = facts.Read
	}
	return w.Add(x)
}

func (w *walker) spread(n node) exprID {
	x := facts.Expr{Op: facts.OpSpread, A: int32(w.VisitFirst(n))}
	if n.Kind() == "dictionary_splat" {
		x.Flags = facts.Keywords
	}
	return w.Add(x)
}

func (w *walker) subscript(n node) exprID {
	object := w.operand(n.First())
	indexes := w.ValuesFrom(n.First().Next())
	if isModuleTable(n.First()) && n.Field("subscript").Text() == "__name__" {
		w.holdsOwnModule = true
	}
	switch {
	case object == 0:
		return 0
	case n.Field("subscript").Kind() == "slice":
		return w.Unary(facts.OpSlice, object, 0)
	}
	return w.Operation(facts.OpIndex, object, indexes...)
}

var operatorMethods = map[string]string{
	"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "//": "__floordiv__", "%": "__mod__",
	"@": "__matmul__", "**": "__pow__", "&": "__and__", "|": "__or__", "^": "__xor__", "<<": "__lshift__", ">>": "__rshift__",
}

func (w *walker) binaryOperator(n node) exprID {
	left, right := w.Visit(n.Field("left")), w.Visit(n.Field("right"))
	if left == 0 && right == 0 {
		return 0
	}
	return w.Add(facts.Expr{Op: facts.OpOperator, Name: w.Str(operatorMethods[n.Field("operator").Kind()]),
		A: int32(left), B: int32(right)})
}
