package golang

import (
	"go/token"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

func expressionDetectors() []detector {
	return []detector{
		lang.On((*walker).identifier, "identifier", "type_identifier", "package_identifier"),
		lang.On((*walker).selector, "selector_expression"),
		lang.On((*walker).call, "call_expression"),
		lang.On((*walker).conversion, "type_conversion_expression"),
		lang.On((*walker).first, "parenthesized_expression", "literal_element"),
		lang.On((*walker).unary, "unary_expression"),
		lang.On((*walker).binary, "binary_expression"),
		lang.On((*walker).index, "index_expression"),
		lang.On(func(w *walker, n node) exprID { return w.Unary(facts.OpSlice, w.visitChildren(n)[0], 0) }, "slice_expression"),
		lang.On((*walker).assertion, "type_assertion_expression"),
		lang.On((*walker).stringLiteral, "interpreted_string_literal"),
		lang.On((*walker).compositeLiteral, "composite_literal"),
		lang.On(func(w *walker, n node) exprID { return w.Unary(facts.OpSpread, w.first(n), 0) }, "variadic_argument"),
	}
}

// These have no members, and are too common to record. A package may define its own, but hardly any does.
var predeclared = map[string]bool{
	"_": true, "bool": true, "byte": true, "int": true, "int8": true, "int16": true, "int32": true, "int64": true,
	"uint": true, "uint8": true, "uint16": true, "uint32": true, "uint64": true, "uintptr": true,
	"float32": true, "float64": true, "string": true, "rune": true,
}

func (w *walker) identifier(n node) exprID {
	name := n.Text()
	if name == "" || predeclared[name] && !w.declares(name) {
		return 0
	}
	return w.Read(name, n.Start(), 0, true)
}

// declares reports whether some open scope has declared a name so far.
func (w *walker) declares(name string) bool {
	id := w.Str(name)
	for s := w.Current; s != nil; s = s.Parent {
		if s.Lookup(id) != nil {
			return true
		}
	}
	return false
}

func (w *walker) selector(n node) exprID {
	object, name := w.first(n), n.Field("field")
	if object == 0 || name.Text() == "" {
		w.UnknownMember(name.Text(), name.Start())
		return 0
	}
	return w.Member(object, name.Text(), name.Start(), 0)
}

func (w *walker) call(n node) exprID {
	arguments := n.Field("arguments")
	if name := n.First().Text(); (name == "new" || name == "make") && !w.declares(name) {
		values := append(w.visitChildren(arguments), 0)
		if name == "new" && !isTypeSyntax(arguments.First()) {
			return values[0]
		}
		typed := w.Unary(facts.OpTyped, values[0], 0)
		if name == "new" && typed != 0 { // a name may be that of a value
			return w.Add(facts.Expr{Op: facts.OpFallback, A: int32(typed), B: int32(values[0])})
		}
		return typed
	}
	callee := w.first(n)
	w.SetRole(callee, facts.Called)
	w.warnOfReflection(n.First(), callee)
	if types := n.Field("type_arguments"); types.Exists() {
		callee = w.operation(facts.OpIndex, callee, w.visitChildren(types)...)
	}
	values := w.visitChildren(arguments)
	if n.First().Text() == "append" && len(values) > 1 && !w.declares("append") {
		w.appended(values[0], values[1:])
	}
	return w.passing(arguments.First(), callee, values...)
}

// appended records that some values become elements of a slice.
func (w *walker) appended(slice exprID, values []exprID) {
	for _, value := range values {
		if value != 0 && w.Exprs[value].Op != facts.OpSpread {
			w.Fits(value, w.part(slice, elementPart))
		}
	}
}

// The parts of what ranging over a container gives.
const (
	keyPart = iota
	elementPart
)

func (w *walker) part(container exprID, part int32) exprID {
	if container == 0 {
		return 0
	}
	return w.Add(facts.Expr{Op: facts.OpUnpack, A: int32(w.Unary(facts.OpElement, container, 0)), B: part})
}

// passing adds a call. If its first argument is its only one and is a call too, that may have several results.
func (w *walker) passing(first node, callee exprID, arguments ...exprID) exprID {
	call := w.callWith(callee, arguments...)
	for first.Kind() == "parenthesized_expression" && !first.Next().Exists() {
		first = first.First()
	}
	isCall := first.Kind() == "call_expression" || first.Kind() == "type_conversion_expression"
	if !isCall || len(arguments) != 1 {
		return call
	}
	w.Unary(facts.OpSpread, arguments[0], 0)
	if call != 0 {
		w.Exprs[call].Flags |= facts.PassesResults
	}
	return call
}

// stringLiteral keeps a string that could name a field or a method, as for reflection.
func (w *walker) stringLiteral(n node) exprID {
	content := strings.Trim(n.Text(), `"`)
	if !token.IsExported(content) || !token.IsIdentifier(content) {
		return 0
	}
	return w.Add(facts.Expr{Op: facts.OpString, Name: w.Str(content), Start: n.Start() + 1})
}

// isTypeSyntax tells new(T) from new(value), as far as syntax can.
func isTypeSyntax(n node) bool {
	switch n.Kind() {
	case "call_expression", "composite_literal", "binary_expression":
		return false
	}
	return true
}

func (w *walker) callWith(callee exprID, arguments ...exprID) exprID {
	switch op := w.Exprs[callee].Op; {
	case callee == 0:
		return 0
	case op == facts.OpIndex:
		w.SetRole(exprID(w.Exprs[callee].A), facts.Called)
	}
	return w.operation(facts.OpCall, callee, arguments...)
}

// conversion also gets F[int](x) and handlers[i](x), which the grammar takes for one.
func (w *walker) conversion(n node) exprID {
	written, operand := w.first(n), w.visit(n.Field("operand"))
	if n.First().Kind() == "generic_type" {
		return w.passing(n.Field("operand"), written, operand)
	}
	return w.Unary(facts.OpTyped, written, 0)
}

func (w *walker) unary(n node) exprID {
	operand := w.visit(n.Field("operand"))
	if n.Field("operator").Kind() == "<-" {
		return w.unpack(w.Unary(facts.OpElement, operand, 0), 1)[0]
	}
	return operand
}

// binary keeps the operands' type, as in a sum of durations.
func (w *walker) binary(n node) exprID {
	left, right := w.visit(n.Field("left")), w.visit(n.Field("right"))
	switch n.Field("operator").Kind() {
	case "==", "!=", "<", "<=", ">", ">=", "&&", "||":
		return 0
	case "<<", ">>":
		return left
	}
	return w.Union(left, right)
}

func (w *walker) index(n node) exprID {
	object, at := w.first(n), w.visit(n.Field("index"))
	if object == 0 {
		return 0
	}
	return w.operation(facts.OpIndex, object, at)
}

func (w *walker) assertion(n node) exprID {
	w.first(n)
	return w.Unary(facts.OpTyped, w.visit(n.Field("type")), 0)
}

func (w *walker) compositeLiteral(n node) exprID {
	value := w.Unary(facts.OpTyped, w.visit(n.Field("type")), 0)
	w.literalValue(n.Field("body"), value)
	return value
}

// literalValue walks the braces of a literal whose value is given.
func (w *walker) literalValue(n node, literal exprID) {
	var parts [2]exprID
	partOf := func(part int32) exprID {
		if parts[part] == 0 {
			parts[part] = w.part(literal, part)
		}
		return parts[part]
	}
	// An inner literal without a type is a key or an element of the outer one.
	inner := func(element node, part int32) exprID {
		if element.First().Kind() != "literal_value" {
			return w.visit(element)
		}
		w.literalValue(element.First(), partOf(part))
		return 0
	}
	if first := n.First(); first.Exists() && first.Kind() != "keyed_element" && !w.isContainer(literal) {
		w.Fits(w.Add(facts.Expr{Op: facts.OpNumber, B: int32(countChildren(n)), Start: n.Start()}), literal)
	}
	for element := range n.Children() {
		var field exprID
		if element.Kind() == "keyed_element" {
			if key := element.First(); key.First().Kind() == "identifier" {
				field = w.key(key.First(), literal)
			} else {
				inner(key, keyPart)
			}
			element = element.First().Next()
		}
		switch value := inner(element, elementPart); {
		case field != 0:
			w.Fits(value, field)
		case value != 0:
			w.Fits(value, partOf(elementPart))
		}
	}
}

// isContainer reports a literal that spells out the type of a slice, an array or a map.
func (w *walker) isContainer(literal exprID) bool {
	x := w.Exprs[literal]
	return x.Op == facts.OpTyped && w.Exprs[x.A].Op == facts.OpBuiltin
}

// key returns 0 if the literal is certainly no struct.
func (w *walker) key(name node, literal exprID) exprID {
	if w.isContainer(literal) {
		w.visit(name)
		return 0
	}
	asName := w.Read(name.Text(), name.Start(), 0, true)
	w.Exprs[asName].Role = facts.NoRole
	return w.Add(facts.Expr{Op: facts.OpKey, Role: facts.Read, Name: w.Str(name.Text()), Start: name.Start(),
		A: int32(literal), B: int32(asName)})
}
