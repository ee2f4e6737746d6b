package typescript

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
)

func expressionDetectors() []detector {
	return []detector{
		walk.On((*walker).identifier, "identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"),
		walk.On((*walker).this, "this"),
		walk.On((*walker).importMeta, "meta_property"),
		walk.On((*walker).member, "member_expression"),
		walk.On(func(w *walker, n node) exprID { return w.lookup(w.VisitFirst(n), w.Visit(n.Field("index"))) }, "subscript_expression"),
		walk.On(func(w *walker, n node) exprID { return w.call(n, 0) }, "call_expression", "new_expression"),
		walk.On(func(w *walker, n node) exprID { return w.object(n, objectLiteral{}) }, "object"),
		walk.On(func(w *walker, n node) exprID { return w.array(n, 0) }, "array"),
		walk.On(func(w *walker, n node) exprID { return w.parenthesized(n, 0) }, "parenthesized_expression"),
		walk.On(func(w *walker, n node) exprID { return w.binaryValue(n, 0) }, "binary_expression"),
		walk.On(func(w *walker, n node) exprID { return w.Unary(facts.OpAwait, w.VisitFirst(n), 0) }, "await_expression"),
		walk.On(func(w *walker, n node) exprID {
			return w.Add(facts.Expr{Op: facts.OpSpread, A: int32(w.VisitFirst(n))})
		}, "spread_element"),
		walk.On((*walker).unary, "unary_expression"),
		walk.OnStatement(func(w *walker, n node) { w.Consume(w.VisitFirst(n)) }, "template_substitution"),
		walk.On((*walker).VisitAll, "non_null_expression", "sequence_expression"),
		walk.On((*walker).cast, "as_expression", "satisfies_expression", "type_assertion"),
		walk.On((*walker).instantiation, "instantiation_expression"),
		walk.On((*walker).stringLiteral, "string", "template_string"),
		walk.On((*walker).number, "number"),
		walk.On(func(w *walker, n node) exprID { return w.literal(n.Kind(), facts.BooleanLiteral) }, "true", "false"),
		walk.On(func(w *walker, _ node) exprID { return w.Nothing() }, "null"),
		walk.On(func(w *walker, _ node) exprID { return w.undefined() }, "undefined"),
		walk.On(func(w *walker, _ node) exprID { return w.Builtin("RegExp") }, "regex"),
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
			return w.object(n, objectLiteral{expected: expected})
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
	return w.Visit(n)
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
func (w *walker) globalValue(typeName string) exprID {
	name := w.Str(typeName)
	return w.Typed(w.Read(w.Find(name, facts.TypeSpace), facts.Expr{Flags: facts.InType, Name: name}))
}

func (w *walker) importMeta(n node) exprID {
	if !n.Has("import") { // new.target
		return 0
	}
	return w.Typed(w.Add(facts.Expr{Op: facts.OpName, Flags: facts.InType, Name: w.Str("ImportMeta")}))
}

// isImportMeta reports `import.meta`, which one grammar takes for a member.
func isImportMeta(n node) bool {
	return n.Has("import") && (n.Kind() == "meta_property" || lastName(n) == "meta")
}

func (w *walker) member(n node) exprID {
	property := n.Field("property")
	name := property.Text()
	switch {
	case name == "exports" && w.isModuleExports(n):
		return w.ownExports()
	case name == "meta" && isImportMeta(n):
		return w.importMeta(n)
	case name == "env" && isImportMeta(n.First()): // bundlers declare it, and leave its members to the project
		return w.Fallback(w.globalValue("ImportMetaEnv"), w.Member(w.VisitFirst(n), name, property.Start(), facts.InValue))
	}
	object := w.VisitFirst(n)
	if object == 0 || name == "" || w.hasError(n) {
		w.UnknownMember(name, property.Start())
		return 0
	}
	return w.Member(object, name, property.Start(), facts.InValue)
}

func (w *walker) lookup(object, key exprID) exprID {
	if object == 0 {
		return 0
	}
	return w.Binary(facts.OpLookup, object, key)
}

func (w *walker) binaryValue(n node, expected exprID) exprID {
	if operator := n.Field("operator").Kind(); operator == "&&" || operator == "||" || operator == "??" {
		return w.binaryCondition(n, expected).Value
	}
	w.operands(n)
	return 0
}

// operands visits the sides of arithmetic or of a comparison.
func (w *walker) operands(n node) {
	switch n.Field("operator").Kind() {
	case "instanceof", "==", "===", "!=", "!==": // these take any object, even a promise
		w.VisitAll(n)
	default:
		for side := range n.Children() {
			w.Consume(w.Visit(side))
		}
	}
}

func (w *walker) unary(n node) exprID {
	operand := w.VisitFirst(n)
	switch n.FirstToken().Kind() {
	case "!", "-", "+", "~":
		w.Consume(operand)
	case "void": // this is how one says that a promise is not waited for
		w.Unary(facts.OpAwait, operand, 0)
	case "typeof": // it takes a name that is not declared
		w.tolerate(operand)
	}
	if x := w.Exprs[operand]; n.FirstToken().Kind() == "-" && x.Op == facts.OpLiteral && x.B == facts.NumberLiteral {
		return w.literal("-"+w.Text(x.Name), facts.NumberLiteral)
	}
	return 0
}

// parenthesized handles JSDoc's cast too.
func (w *walker) parenthesized(n node, expected exprID) exprID {
	if tag := w.docBefore(n.Start()).tag("type"); tag != nil && w.SourceOf(tag.written) != "const" {
		written := w.Typed(w.docType(tag.written))
		w.expecting(n.First(), written)
		return written
	}
	return w.expecting(n.First(), expected)
}

// cast handles `a as A`, `a satisfies A` and `<A>a`.
func (w *walker) cast(n node) exprID {
	operand, annotation := n.First(), n.First().Next()
	if n.Kind() == "type_assertion" {
		operand, annotation = annotation, operand.First()
	}
	if !annotation.Exists() || annotation.Text() == "const" {
		return w.Visit(operand)
	}
	written := w.Typed(w.localAnnotation(annotation))
	value := w.expecting(operand, written)
	if n.Kind() == "satisfies_expression" {
		w.Fits(value, written)
		return value
	}
	return written
}

// instantiation handles `f<A>`.
func (w *walker) instantiation(n node) exprID {
	value := w.VisitFirst(n)
	w.annotations(n.Field("type_arguments"))
	return value
}

// Limits on array literals. Longer ones are tables of data.
const (
	maxTuple    = 12
	maxExamples = 32
)

func (w *walker) array(n node, expected exprID) exprID {
	var space [maxTuple]exprID
	items := space[:0]
	for item := n.First(); item.Exists(); item = item.Next() {
		value := w.expecting(item, w.Part(facts.OpUnpack, expected, len(items)))
		if len(items) < maxExamples {
			items = append(items, value)
		}
	}
	if len(items) > 0 && len(items) <= maxTuple && !n.Has("spread_element") {
		return w.Operation(facts.OpTuple, 0, items...)
	}
	return w.Builtin("Array", w.AnyOf(items))
}

func (w *walker) literal(text string, class facts.Primitive) exprID {
	return w.Constant(facts.Expr{Op: facts.OpLiteral, Name: w.Str(text), B: class})
}

func (w *walker) undefined() exprID {
	return w.Constant(facts.Expr{Op: facts.OpNothing, B: facts.Undefined})
}

func (w *walker) number(n node) exprID {
	if strings.HasSuffix(n.Text(), "n") {
		return w.Builtin("_BigInt")
	}
	return w.literal(n.Text(), facts.NumberLiteral)
}

// maxKeyLength is longer than any string that serves as a key or a tag.
const maxKeyLength = 60

// stringLiteral keeps the text of those that could be a key or a tag.
func (w *walker) stringLiteral(n node) exprID {
	if !isFixedString(n) {
		w.VisitAll(n)
		return w.Builtin("String")
	}
	content := w.SourceOf(inside(n))
	if len(content) > maxKeyLength || strings.ContainsAny(content, " \\\n") {
		return w.Builtin("String")
	}
	literal := w.literal(content, facts.StringLiteral)
	if x := &w.Exprs[literal]; x.Start == 0 { // all its occurrences share it, so it has the place of the first
		x.Start = inside(n).Start
	}
	return literal
}
