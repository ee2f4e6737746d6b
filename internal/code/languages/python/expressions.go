package python

import (
	"slices"
	"strconv"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/scope"
)

func expressionDetectors() []detector {
	return []detector{
		lang.On((*walker).identifier, "identifier"),
		lang.On((*walker).attribute, "attribute"),
		lang.On((*walker).call, "call"),
		{Kinds: []string{"call"}, Priority: 10, Detect: (*walker).superCall},
		lang.On(func(w *walker, n node) exprID { return w.keyword(n, w.visit(n.Field("value")), 0) }, "keyword_argument"),
		lang.OnStatement(func(w *walker, n node) { w.condition(n) }, "not_operator", "comparison_operator"),
		lang.OnStatement((*walker).interpolation, "interpolation"),
		lang.On((*walker).spread, "list_splat", "dictionary_splat"),
		lang.On((*walker).subscript, "subscript"),
		lang.On((*walker).binaryOperator, "binary_operator"),
		lang.On(func(w *walker, n node) exprID { return w.Unary(facts.OpAwait, w.visit(n.First()), 0) }, "await"),
		lang.On(func(w *walker, n node) exprID { return w.visit(n.First()) }, "parenthesized_expression"),
		lang.On((*walker).tuple, "tuple", "expression_list"),
		lang.On((*walker).collection, "list", "set"),
		lang.On((*walker).dictionary, "dictionary"),
		lang.On((*walker).comprehension,
			"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"),
		lang.On((*walker).stringLiteral, "string"),
		lang.On((*walker).integer, "integer", "float", "true", "false"),
		lang.On(func(w *walker, _ node) exprID { return w.shared(&w.none, facts.Expr{Op: facts.OpNothing}) }, "none"),
	}
}

// shared adds an expression that is the same wherever it stands, once.
func (w *walker) shared(id *exprID, x facts.Expr) exprID {
	if *id == 0 {
		*id = w.Add(x)
	}
	return *id
}

func (w *walker) identifier(n node) exprID {
	if w.unknownNames || n.Start() == n.End() {
		return 0
	}
	if w.function != nil && w.function.elsewhere != nil && w.home(w.Str(n.Text())) == w.Root {
		return w.ReadGlobal(n.Text(), n.Start())
	}
	return w.Read(n.Text(), n.Start(), 0, w.inType || w.typeChecking || w.Flags&facts.Stub != 0)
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
	return w.visit(n)
}

// item visits an argument or an element of a display.
func (w *walker) item(n node) exprID {
	value := w.visit(n)
	if n.Kind() != "list_splat" && leadingStar(n) {
		return w.Add(facts.Expr{Op: facts.OpSpread, A: int32(value)})
	}
	return value
}

func (w *walker) attribute(n node) exprID {
	object, name := w.operand(n.First()), n.Field("attribute")
	if object == 0 || name.Start() == name.End() {
		w.UnknownMember(name.Text(), name.Start())
		return 0
	}
	return w.Member(object, name.Text(), name.Start(), 0)
}

func (w *walker) call(n node) exprID {
	callee := w.operand(n.First())
	w.SetRole(callee, facts.Called)
	var call exprID // a lambda among the arguments refers to it, so it comes first
	if callee != 0 {
		call = w.Add(facts.Expr{Op: facts.OpCall, A: int32(callee)})
	}
	w.noteRuntimeNames(n)
	defer w.tolerateExpected(n, len(w.Exprs))
	var space [8]exprID
	arguments, list := space[:0], n.Field("arguments")
	if list.Kind() == "generator_expression" {
		arguments = append(arguments, w.visit(list))
	} else {
		for argument := list.First(); argument.Exists(); argument = argument.Next() {
			if len(arguments) == 0 && argument.Kind() == "string" && lastName(n) == "cast" {
				arguments = append(arguments, w.annotation(argument))
			} else {
				arguments = append(arguments, w.argument(argument, call, len(arguments)))
			}
		}
	}
	if call != 0 {
		items := w.list(arguments...)
		w.Exprs[call].B = int32(items)
	}
	return call
}

func (w *walker) argument(n node, call exprID, index int) exprID {
	if n.Kind() == "keyword_argument" {
		return w.keyword(n, w.argument(n.Field("value"), call, index), call)
	}
	if call == 0 || n.Kind() != "lambda" {
		return w.item(n)
	}
	value := w.lambda(n, w.Add(facts.Expr{Op: facts.OpArgument, A: int32(call), B: int32(index)}))
	w.Exprs[value].Flags |= facts.Contextual
	return value
}

// superCall handles super() and super(Class, self).
func (w *walker) superCall(n node) exprID {
	if n.First().Text() != "super" || w.class == nil || w.function == nil {
		return lang.Pass
	}
	x := facts.Expr{Op: facts.OpSuper, A: int32(w.class.decl), Flags: receiverFlags(&w.Decls[w.function.scope.Owner])}
	if arguments := w.visitChildren(n.Field("arguments")); len(arguments) > 0 && n.Field("arguments").First().Text() != w.Name(w.class.decl) {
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

func (w *walker) interpolation(n node) {
	for _, value := range w.visitChildren(n) {
		if w.Exprs[value].Op == facts.OpCall {
			w.Consume(value)
		}
	}
}

func (w *walker) spread(n node) exprID {
	x := facts.Expr{Op: facts.OpSpread, A: int32(w.visit(n.First()))}
	if n.Kind() == "dictionary_splat" {
		x.Flags = facts.Keywords
	}
	return w.Add(x)
}

func (w *walker) subscript(n node) exprID {
	object := w.operand(n.First())
	var indexes []exprID
	for index := n.First().Next(); index.Exists(); index = index.Next() {
		indexes = append(indexes, w.visit(index))
	}
	switch {
	case object == 0:
		return 0
	case n.Field("subscript").Kind() == "slice":
		return w.Unary(facts.OpSlice, object, 0)
	}
	return w.operation(facts.OpIndex, object, indexes...)
}

var operatorMethods = map[string]string{
	"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "//": "__floordiv__", "%": "__mod__",
	"@": "__matmul__", "**": "__pow__", "&": "__and__", "|": "__or__", "^": "__xor__", "<<": "__lshift__", ">>": "__rshift__",
}

func (w *walker) binaryOperator(n node) exprID {
	left, right := w.visit(n.Field("left")), w.visit(n.Field("right"))
	if left == 0 && right == 0 {
		return 0
	}
	return w.Add(facts.Expr{Op: facts.OpOperator, Name: w.Str(operatorMethods[n.Field("operator").Kind()]),
		A: int32(left), B: int32(right)})
}

// maxExamples is how many elements of a display decide its type. Longer ones are tables of data.
const maxExamples = 64

func (w *walker) tuple(n node) exprID {
	var items []exprID
	fixed := true
	for child := range n.Children() {
		items = append(items, w.item(child))
		fixed = fixed && w.Exprs[items[len(items)-1]].Op != facts.OpSpread
	}
	if fixed && len(items) <= maxExamples {
		return w.operation(facts.OpTuple, 0, items...)
	}
	return w.builtin("tuple", w.anyOf(items))
}

// anyOf returns a value that is any of a display's elements.
func (w *walker) anyOf(items []exprID) exprID {
	var value, previous exprID
	for _, item := range items[:min(len(items), maxExamples)] {
		if x := w.Exprs[item]; x.Op == facts.OpSpread {
			item = w.Unary(facts.OpElement, exprID(x.A), 0)
		}
		if item != previous {
			value, previous = w.Union(value, item), item
		}
	}
	return value
}

func (w *walker) collection(n node) exprID {
	var items []exprID
	for child := range n.Children() {
		items = append(items, w.item(child))
	}
	return w.builtin(n.Kind(), w.anyOf(items))
}

func (w *walker) dictionary(n node) exprID {
	var keys, values []exprID
	for child := range n.Children() {
		if child.Kind() == "pair" {
			keys, values = append(keys, w.visit(child.Field("key"))), append(values, w.visit(child.Field("value")))
		} else if spread := w.Exprs[w.visit(child)]; spread.Op == facts.OpSpread {
			keys = append(keys, w.Unary(facts.OpElement, exprID(spread.A), 0))
			values = append(values, w.operation(facts.OpIndex, exprID(spread.A), keys[len(keys)-1]))
		}
	}
	display := w.builtin("dict", w.anyOf(keys), w.anyOf(values))
	if len(keys) <= maxExamples && !slices.Contains(keys, 0) { // only then does it show all its keys
		w.Exprs[display].Start = n.Start()
	}
	return display
}

var comprehensionClasses = map[string]string{
	"list_comprehension": "list", "set_comprehension": "set", "generator_expression": "Iterator",
}

func (w *walker) comprehension(n node) exprID {
	// The first iterable is evaluated outside, where a class's names are visible.
	first := n.Child("for_in_clause")
	iterable := w.visit(first.Field("right"))
	start := w.Here()
	w.Open(scope.Block, 0)
	for clause := range n.Children() {
		switch clause.Kind() {
		case "for_in_clause":
			if clause.Start() != first.Start() {
				iterable = w.visit(clause.Field("right"))
			}
			w.assignTo(clause.Field("left"), assignment{statement: clause.Field("left"), value: w.element(clause, iterable)})
		case "if_clause":
			w.assume(w.test(clause.First()).ifTrue)
		}
	}
	var value exprID
	if body := n.Field("body"); body.Kind() == "pair" {
		value = w.builtin("dict", w.visit(body.Field("key")), w.visit(body.Field("value")))
	} else {
		value = w.builtin(comprehensionClasses[n.Kind()], w.visit(body))
	}
	w.Close()
	end := w.Here()
	w.Rewind(start)
	w.Interrupted(start, end)
	return value
}

func (w *walker) stringLiteral(n node) exprID {
	content := n.First().Next()
	if content.Kind() == "string_content" && content.Next().Kind() == "string_end" {
		if text := content.Text(); isDottedName(text) {
			x := facts.Expr{Op: facts.OpString, Name: w.Str(text), Start: content.Start()}
			if strings.ContainsAny(text, ".:") {
				x.Role = facts.Mentioned
			}
			return w.Add(x)
		}
	} else {
		w.visitChildren(n)
	}
	return w.shared(&w.anyString, facts.Expr{Op: facts.OpString})
}

// isDottedName accepts a name, `a.b.c`, and the `a.b:c` of entry points.
func isDottedName(s string) bool {
	atStart := true
	for i := range len(s) {
		switch c := s[i]; {
		case c == '.' || c == ':':
			if atStart {
				return false
			}
			atStart = true
		case isNameByte(c) && (!atStart || c < '0' || c > '9'):
			atStart = false
		default:
			return false
		}
	}
	return !atStart && len(s) <= 200
}

func isNameByte(c byte) bool {
	return c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c >= 0x80
}

// integer keeps the value of the small ones, which may index a tuple.
func (w *walker) integer(n node) exprID {
	if value, err := strconv.Atoi(n.Text()); err == nil && value < len(w.smallIntegers)-1 {
		return w.shared(&w.smallIntegers[value], facts.Expr{Op: facts.OpNumber, B: int32(value)})
	}
	return w.shared(&w.smallIntegers[len(w.smallIntegers)-1], facts.Expr{Op: facts.OpNumber, B: -1})
}
