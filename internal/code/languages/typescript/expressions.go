package typescript

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

func expressionDetectors() []detector {
	return []detector{
		lang.On((*walker).identifier, "identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"),
		lang.On((*walker).this, "this"),
		lang.On((*walker).importMeta, "meta_property"),
		lang.On((*walker).member, "member_expression"),
		lang.On(func(w *walker, n node) exprID { return w.lookup(w.visitFirst(n), w.visit(n.Field("index"))) }, "subscript_expression"),
		lang.On(func(w *walker, n node) exprID { return w.call(n, 0) }, "call_expression", "new_expression"),
		lang.On(func(w *walker, n node) exprID { return w.object(n, 0, false) }, "object"),
		lang.On(func(w *walker, n node) exprID { return w.array(n, 0) }, "array"),
		lang.On(func(w *walker, n node) exprID { return w.parenthesized(n, 0) }, "parenthesized_expression"),
		lang.On(func(w *walker, n node) exprID { return w.binaryValue(n, 0) }, "binary_expression"),
		lang.On(func(w *walker, n node) exprID { return w.Unary(facts.OpAwait, w.visitFirst(n), 0) }, "await_expression"),
		lang.On(func(w *walker, n node) exprID {
			return w.Add(facts.Expr{Op: facts.OpSpread, A: int32(w.visitFirst(n))})
		}, "spread_element"),
		lang.OnStatement((*walker).unary, "unary_expression"),
		lang.OnStatement(func(w *walker, n node) { w.Consume(w.visitFirst(n)) }, "template_substitution"),
		lang.On((*walker).visitChildren, "non_null_expression", "sequence_expression"),
		lang.On((*walker).cast, "as_expression", "satisfies_expression", "type_assertion"),
		lang.On(func(w *walker, n node) exprID {
			defer w.annotations(n.Field("type_arguments"))
			return w.visitFirst(n)
		}, "instantiation_expression"),
		lang.On((*walker).stringLiteral, "string", "template_string"),
		lang.On(func(w *walker, n node) exprID { return w.literal(n.Text(), facts.NumberLiteral) }, "number"),
		lang.On(func(w *walker, n node) exprID { return w.literal(n.Kind(), facts.BooleanLiteral) }, "true", "false"),
		lang.On(func(w *walker, _ node) exprID { return w.nothing() }, "null", "undefined"),
		lang.On(func(w *walker, _ node) exprID { return w.builtin("RegExp") }, "regex"),
	}
}

// expecting visits an expression whose place wants a certain type, from which the
// functions in it take the types of their parameters.
func (w *walker) expecting(n node, expected exprID) exprID {
	if expected != 0 {
		switch n.Kind() {
		case "arrow_function", "function_expression", "generator_function":
			return w.functionValue(n, expected)
		case "object":
			return w.object(n, expected, false)
		case "array":
			return w.array(n, expected)
		case "parenthesized_expression":
			return w.parenthesized(n, expected)
		case "ternary_expression":
			return w.ternary(n, expected)
		case "binary_expression":
			return w.binaryValue(n, expected)
		case "call_expression", "new_expression":
			if holdsFunction(n, 0) {
				return w.call(n, expected)
			}
		}
	}
	return w.visit(n)
}

// maxContextDepth bounds the search for a function, which is repeated at each level.
const maxContextDepth = 12

// holdsFunction reports whether expecting would reach a function.
func holdsFunction(n node, depth int) bool {
	switch n.Kind() {
	case "arrow_function", "function_expression", "generator_function", "method_definition":
		return true
	case "call_expression", "new_expression":
		n = n.Field("arguments")
	case "object", "pair", "array", "parenthesized_expression", "ternary_expression", "binary_expression":
	default:
		return false
	}
	for child := n.First(); child.Exists() && depth < maxContextDepth; child = child.Next() {
		if holdsFunction(child, depth+1) {
			return true
		}
	}
	return false
}

func (w *walker) identifier(n node) exprID {
	if n.Start() == n.End() {
		return 0
	}
	name := w.Str(n.Text())
	v := w.Find(name, facts.ValueSpace)
	if v == nil && n.Text() == "exports" {
		return w.ownExports()
	}
	return w.read(v, facts.Expr{Role: facts.Read, Flags: facts.InValue, Name: name, Start: n.Start()})
}

func (w *walker) this(node) exprID {
	if v := w.Find(w.thisName, facts.ValueSpace); v != nil {
		return w.Read(v, facts.Expr{Name: w.thisName})
	}
	return 0
}

// globalValue returns a value of a global type that the source does not spell.
func (w *walker) globalValue(name string) exprID {
	return w.Unary(facts.OpTyped, w.Read(w.Find(w.Str(name), facts.TypeSpace), facts.Expr{Flags: facts.InType, Name: w.Str(name)}), 0)
}

func (w *walker) importMeta(n node) exprID {
	if n.Text() != "import.meta" {
		return 0
	}
	return w.Unary(facts.OpTyped, w.Add(facts.Expr{Op: facts.OpName, Flags: facts.InType, Name: w.Str("ImportMeta")}), 0)
}

func (w *walker) member(n node) exprID {
	name := n.Field("property")
	if name.Text() == "exports" && w.isModuleExports(n) {
		return w.ownExports()
	}
	switch n.Text() {
	case "import.meta":
		return w.importMeta(n)
	case "import.meta.env": // bundlers declare it, and leave its members to the project
		return w.orDefault(w.globalValue("ImportMetaEnv"), w.Member(w.visitFirst(n), "env", name.Start(), facts.InValue))
	}
	object := w.visitFirst(n)
	if object == 0 || name.Start() == name.End() || w.Flags&facts.Damaged != 0 && hasError(n) {
		w.UnknownMember(name.Text(), name.Start())
		return 0
	}
	return w.Member(object, name.Text(), name.Start(), facts.InValue)
}

func (w *walker) lookup(object, key exprID) exprID {
	if object == 0 {
		return 0
	}
	return w.binary(facts.OpLookup, object, key)
}

func (w *walker) binaryValue(n node, expected exprID) exprID {
	if operator := n.Field("operator").Kind(); operator == "&&" || operator == "||" || operator == "??" {
		return w.binaryCondition(n, expected).value
	}
	w.operands(n)
	return 0
}

// operands visits the sides of arithmetic or of a comparison.
func (w *walker) operands(n node) {
	operator := n.Field("operator").Kind()
	takesAnyObject := operator == "instanceof" || strings.HasPrefix(operator, "==") || strings.HasPrefix(operator, "!=")
	for side := range n.Children() {
		if value := w.visit(side); !takesAnyObject {
			w.Consume(value)
		}
	}
}

func (w *walker) unary(n node) {
	operand := w.visitFirst(n)
	switch n.FirstToken().Kind() {
	case "!", "-", "+", "~":
		w.Consume(operand)
	case "void": // this is how one says that a promise is not waited for
		w.Unary(facts.OpAwait, operand, 0)
	case "typeof": // it takes a name that is not declared
		w.tolerate(operand)
	}
}

// parenthesized handles JSDoc's cast too.
func (w *walker) parenthesized(n node, expected exprID) exprID {
	if tag := w.docBefore(n.Start()).tag("type"); tag != nil && w.source(tag.written) != "const" {
		written := w.Unary(facts.OpTyped, w.docType(tag.written), 0)
		w.expecting(n.First(), written)
		return written
	}
	return w.expecting(n.First(), expected)
}

func (w *walker) cast(n node) exprID {
	operand, annotation := n.First(), n.First().Next()
	if n.Kind() == "type_assertion" {
		operand, annotation = annotation, operand.First()
	}
	if !annotation.Exists() || annotation.Text() == "const" {
		return w.visit(operand)
	}
	local := w.local
	w.local = true
	written := w.Unary(facts.OpTyped, w.annotation(annotation), 0)
	w.local = local
	if value := w.expecting(operand, written); n.Kind() == "satisfies_expression" {
		w.Fits(value, written)
		return value
	}
	return written
}

func (w *walker) call(n node, expected exprID) exprID {
	function, list := n.First(), n.Field("arguments")
	x := facts.Expr{Op: facts.OpCall}
	if n.Kind() == "new_expression" {
		x.Flags = facts.Constructs
	}
	switch {
	case function.Kind() == "super":
		x.A, x.Flags, x.Name, x.Start = int32(w.receiver.base), facts.Constructs, w.Str("super"), function.Start()
	case isFunction(unwrap(function)) && list.Kind() == "arguments" && list.First().Exists():
		return w.immediateCall(unwrap(function), list)
	default:
		x.A = int32(w.visit(function))
		w.SetRole(exprID(x.A), facts.Called)
		w.warnOfEval(function, exprID(x.A))
		w.warnOfDispatch(function)
		w.noteRuntimeNames(function, list)
	}
	var call exprID // the arguments refer to it, so it comes first
	if x.A != 0 {
		call = w.Add(x)
	}
	var space [8]exprID
	arguments := space[:0]
	if list.Kind() == "template_string" {
		w.visit(list)
		list, arguments = node{}, append(arguments, w.builtin("Array"), w.Add(facts.Expr{Op: facts.OpSpread}))
	}
	for argument := list.First(); argument.Exists(); argument = argument.Next() {
		if len(arguments) == 0 && isAssertion(function) {
			c := w.condition(argument, 0)
			defer w.assume(c.ifTrue)
			arguments = append(arguments, c.value)
			continue
		}
		arguments = append(arguments, w.argument(argument, call, len(arguments)))
	}
	w.notePush(function, arguments)
	if types := n.Field("type_arguments"); types.Exists() {
		arguments = append(arguments, w.operation(facts.OpTypeArguments, 0, w.annotations(types)...))
	}
	if call == 0 {
		return 0
	}
	if expected != 0 {
		arguments = append(arguments, w.Unary(facts.OpExpected, expected, 0))
	}
	items := w.list(arguments...)
	w.Exprs[call].B = int32(items)
	return call
}

// immediateCall gives a function that is called where it stands the types of its arguments.
func (w *walker) immediateCall(function, list node) exprID {
	var arguments []exprID
	for argument := range list.Children() {
		arguments = append(arguments, w.visit(argument))
	}
	id := w.nameless(facts.KindFunction, spanOf(function))
	w.functionBody(id, function, callable{doc: w.docBefore(function.Start()), given: arguments})
	return w.operation(facts.OpCall, w.Binding(id), arguments...)
}

func (w *walker) argument(n node, call exprID, index int) exprID {
	if call == 0 || !holdsFunction(n, 0) {
		return w.visit(n)
	}
	expected := w.part(facts.OpArgument, call, index)
	value := w.expecting(n, expected)
	if value > expected { // an older expression is shared with other places
		w.Exprs[value].Flags |= facts.Contextual
	}
	return value
}

// notePush lets an array that starts empty take its type from what is put into it.
func (w *walker) notePush(function node, arguments []exprID) {
	if len(w.elements) == 0 || function.Kind() != "member_expression" {
		return
	}
	if method := function.Field("property").Text(); method == "push" || method == "unshift" {
		w.noteElement(function.First(), arguments...)
	}
}

func (w *walker) noteElement(array node, items ...exprID) {
	if array.Kind() != "identifier" {
		return
	}
	if v := w.Find(w.Str(array.Text()), facts.ValueSpace); v != nil && len(v.Decls) > 0 && w.elements[v.Decls[0]] != 0 {
		w.Grow(w.elements[v.Decls[0]], w.anyOf(items))
	}
}

// Limits on array literals. Longer ones are tables of data.
const (
	maxTuple    = 12
	maxExamples = 32
)

func (w *walker) array(n node, expected exprID) exprID {
	var space [maxTuple]exprID
	items, fixed := space[:0], true
	for item := n.First(); item.Exists(); item = item.Next() {
		value := w.expecting(item, w.part(facts.OpUnpack, expected, len(items)))
		if fixed = fixed && item.Kind() != "spread_element"; len(items) < maxExamples {
			items = append(items, value)
		}
	}
	if fixed && len(items) > 0 && len(items) <= maxTuple {
		return w.operation(facts.OpTuple, 0, items...)
	}
	return w.builtin("Array", w.anyOf(items))
}

// anyOf returns a value that is any of a list's elements.
func (w *walker) anyOf(items []exprID) (value exprID) {
	for _, item := range items {
		if x := w.Exprs[item]; x.Op == facts.OpSpread {
			item = w.Unary(facts.OpElement, exprID(x.A), 0)
		}
		value = w.Union(value, item)
	}
	return value
}

func (w *walker) literal(text string, class facts.Primitive) exprID {
	return w.constant(facts.Expr{Op: facts.OpLiteral, Name: w.Str(text), B: class})
}

// stringLiteral keeps the text of those that could be a key or a tag.
func (w *walker) stringLiteral(n node) exprID {
	if !isFixedString(n) {
		w.visitChildren(n)
	} else if text := w.source(inside(n)); len(text) <= maxValue && !strings.ContainsAny(text, " \\\n") {
		literal := w.literal(text, facts.StringLiteral)
		if x := &w.Exprs[literal]; x.Start == 0 { // all its occurrences share it, so it has the place of the first
			x.Start = inside(n).start
		}
		return literal
	}
	return w.builtin("String")
}
