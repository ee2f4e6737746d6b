package golang

import (
	"go/token"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/walk"
)

func expressionDetectors() []detector {
	return []detector{
		walk.On((*walker).identifier, "identifier", "type_identifier", "package_identifier"),
		walk.On((*walker).selector, "selector_expression"),
		walk.On((*walker).call, "call_expression"),
		walk.On((*walker).conversion, "type_conversion_expression"),
		walk.On((*walker).VisitFirst, "parenthesized_expression", "literal_element"),
		walk.On((*walker).unary, "unary_expression"),
		walk.On((*walker).binary, "binary_expression"),
		walk.On((*walker).index, "index_expression"),
		walk.On(func(w *walker, n node) exprID { return w.Unary(facts.OpSlice, w.Values(n)[0], 0) }, "slice_expression"),
		walk.On((*walker).assertion, "type_assertion_expression"),
		walk.On((*walker).stringLiteral, "interpreted_string_literal"),
		walk.On((*walker).compositeLiteral, "composite_literal"),
		walk.On(func(w *walker, n node) exprID { return w.Unary(facts.OpSpread, w.VisitFirst(n), 0) }, "variadic_argument"),
	}
}

// These have no members, and are too common to record. A package may define its own, but hardly any does.
var isBasicType = lang.Words("_ bool byte int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 float64 string rune")

func (w *walker) identifier(n node) exprID {
	name := n.Text()
	if name == "" || isBasicType(name) && !w.declares(name) {
		return 0
	}
	return w.Read(name, n.Start(), 0, true)
}

func (w *walker) selector(n node) exprID {
	object, name := w.VisitFirst(n), n.Field("field")
	if object == 0 || name.Text() == "" {
		w.UnknownMember(name.Text(), name.Start())
		return 0
	}
	return w.Member(object, name.Text(), name.Start(), 0)
}

func (w *walker) call(n node) exprID {
	function, arguments := n.First(), n.Field("arguments")
	if w.isBuiltin(function, "new") || w.isBuiltin(function, "make") {
		return w.allocation(function, arguments)
	}
	callee := w.Visit(function)
	w.SetRole(callee, facts.Called)
	w.warnOfReflection(function, callee)
	if types := n.Field("type_arguments"); types.Exists() {
		callee = w.Operation(facts.OpIndex, callee, w.Values(types)...)
	}
	values := w.Values(arguments)
	if w.isBuiltin(function, "append") && len(values) > 1 {
		w.appended(values[0], values[1:])
	}
	return w.addCall(callee, arguments.First(), values...)
}

func (w *walker) isBuiltin(function node, name string) bool {
	return function.Text() == name && !w.declares(name)
}

// allocation handles make(T, …), new(T) and new(value).
func (w *walker) allocation(function, arguments node) exprID {
	first := w.VisitFirst(arguments)
	w.ValuesFrom(arguments.First().Next())
	if function.Text() == "make" {
		return w.Typed(first)
	}
	switch arguments.First().Kind() {
	case "call_expression", "composite_literal", "binary_expression":
		return first
	}
	return w.Fallback(w.Typed(first), first) // only inference can tell what a name is
}

// appended records that some values become elements of a slice.
func (w *walker) appended(slice exprID, values []exprID) {
	for _, value := range values {
		if value != 0 && w.Exprs[value].Op != facts.OpSpread {
			w.Fits(value, w.ranged(slice, elementPart))
		}
	}
}

// The parts of what ranging over a container gives.
const (
	keyPart = iota
	elementPart
)

func (w *walker) ranged(container exprID, part int) exprID {
	return w.Part(facts.OpUnpack, w.Element(container), part)
}

// received returns a value from a channel, which ranging gives in the place of a key.
func (w *walker) received(channel exprID) exprID { return w.ranged(channel, keyPart) }

// addCall adds a call, given the syntax of its first argument and the values of all.
func (w *walker) addCall(callee exprID, first node, arguments ...exprID) exprID {
	// In f(g()), all the results of g are arguments of f.
	passesResults := len(arguments) == 1 && isCall(first)
	if passesResults {
		w.Unary(facts.OpSpread, arguments[0], 0)
	}
	if callee == 0 {
		return 0
	}
	if w.Exprs[callee].Op == facts.OpIndex {
		w.SetRole(w.Operand(callee), facts.Called)
	}
	call := w.Operation(facts.OpCall, callee, arguments...)
	if passesResults {
		w.Exprs[call].Flags |= facts.PassesResults
	}
	return call
}

func isCall(n node) bool {
	for n.Kind() == "parenthesized_expression" {
		n = n.First()
	}
	return n.Kind() == "call_expression" || n.Kind() == "type_conversion_expression"
}

// stringLiteral keeps a string that could name a field or a method, as for reflection.
func (w *walker) stringLiteral(n node) exprID {
	content := strings.Trim(n.Text(), `"`)
	if !token.IsExported(content) || !token.IsIdentifier(content) {
		return 0
	}
	return w.Add(facts.Expr{Op: facts.OpString, Name: w.Str(content), Start: n.Start() + 1})
}

// conversion also gets F[int](x) and handlers[i](x), which the grammar takes for one.
func (w *walker) conversion(n node) exprID {
	written, operand := w.VisitFirst(n), w.Visit(n.Field("operand"))
	if n.First().Kind() == "generic_type" {
		return w.addCall(written, n.Field("operand"), operand)
	}
	return w.Typed(written)
}

func (w *walker) unary(n node) exprID {
	operand := w.Visit(n.Field("operand"))
	if n.Field("operator").Kind() == "<-" {
		return w.received(operand)
	}
	return operand
}

// binary keeps the operands' type, as in a sum of durations.
func (w *walker) binary(n node) exprID {
	left, right := w.Visit(n.Field("left")), w.Visit(n.Field("right"))
	switch n.Field("operator").Kind() {
	case "==", "!=", "<", "<=", ">", ">=", "&&", "||":
		return 0
	case "<<", ">>":
		return left
	}
	return w.Union(left, right)
}

func (w *walker) index(n node) exprID {
	object, at := w.VisitFirst(n), w.Visit(n.Field("index"))
	if object == 0 {
		return 0
	}
	return w.Operation(facts.OpIndex, object, at)
}

func (w *walker) assertion(n node) exprID {
	w.VisitFirst(n)
	return w.Typed(w.Visit(n.Field("type")))
}
