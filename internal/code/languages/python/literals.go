package python

import (
	"slices"
	"strconv"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
	"xfile/internal/code/walk"
)

func literalDetectors() []detector {
	return []detector{
		walk.On((*walker).tuple, "tuple", "expression_list"),
		walk.On(func(w *walker, n node) exprID { return w.Builtin(n.Kind(), w.example(w.items(n))) }, "list", "set"),
		walk.On((*walker).dictionary, "dictionary"),
		walk.On((*walker).comprehension,
			"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"),
		walk.On((*walker).stringLiteral, "string"),
		walk.OnStatement(func(w *walker, n node) { w.consumeCalls(w.Values(n)) }, "interpolation"),
		walk.On((*walker).number, "integer", "float"),
		walk.On((*walker).boolean, "true", "false"),
		walk.On(func(w *walker, _ node) exprID { return w.Nothing() }, "none"),
	}
}

// maxExamples is how many elements of a display decide its type. Longer ones are tables of data.
const maxExamples = 64

// example returns a value that is any of a display's elements.
func (w *walker) example(items []exprID) exprID { return w.AnyOf(items[:min(len(items), maxExamples)]) }

func (w *walker) items(display node) (items []exprID) {
	for child := range display.Children() {
		items = append(items, w.item(child))
	}
	return items
}

func (w *walker) tuple(n node) exprID {
	items := w.items(n)
	isSpread := func(item exprID) bool { return w.Exprs[item].Op == facts.OpSpread }
	if len(items) > maxExamples || slices.ContainsFunc(items, isSpread) {
		return w.Builtin("tuple", w.example(items))
	}
	return w.Operation(facts.OpTuple, 0, items...)
}

func (w *walker) dictionary(n node) exprID {
	var keys, values []exprID
	for child := range n.Children() {
		if child.Kind() == "pair" {
			keys = append(keys, w.Visit(child.Field("key")))
			values = append(values, w.Visit(child.Field("value")))
			continue
		}
		spread := w.Visit(child)
		if w.Exprs[spread].Op == facts.OpSpread {
			key := w.Element(w.Operand(spread))
			keys = append(keys, key)
			values = append(values, w.Operation(facts.OpIndex, w.Operand(spread), key))
		}
	}
	display := w.Builtin(dictClass, w.example(keys), w.example(values))
	if len(keys) <= maxExamples && !slices.Contains(keys, 0) { // only then does it show all its keys
		w.Exprs[display].Start = n.Start()
	}
	return display
}

var comprehensionClasses = map[string]string{
	"list_comprehension": "list", "set_comprehension": "set", "generator_expression": "Iterator",
}

func (w *walker) comprehension(n node) (value exprID) {
	// The first iterable is evaluated outside, where a class's names are visible.
	first := n.Child("for_in_clause")
	iterable := w.Visit(first.Field("right"))
	start := w.Here()
	w.Open(scope.Block, 0)
	for clause := range n.Children() {
		switch clause.Kind() {
		case "for_in_clause":
			if clause != first {
				iterable = w.Visit(clause.Field("right"))
			}
			w.assignElement(clause, iterable)
		case "if_clause":
			w.Assume(w.test(clause.First()).IfTrue)
		}
	}
	if body := n.Field("body"); body.Kind() == "pair" {
		value = w.Builtin(dictClass, w.Visit(body.Field("key")), w.Visit(body.Field("value")))
	} else {
		value = w.Builtin(comprehensionClasses[n.Kind()], w.Visit(body))
	}
	w.Close()
	w.Forget(start)
	return value
}

// stringLiteral keeps the text of those that could name a declaration.
func (w *walker) stringLiteral(n node) exprID {
	content := n.First().Next()
	isPlain := content.Kind() == "string_content" && content.Next().Kind() == "string_end"
	if !isPlain {
		w.VisitAll(n)
	}
	if prefix := n.First().Text(); strings.ContainsAny(prefix, "bB") {
		return w.Builtin("bytes")
	}
	if name := content.Text(); isPlain && isDottedName(name) {
		x := facts.Expr{Op: facts.OpString, Name: w.Str(name), Start: content.Start()}
		if strings.ContainsAny(name, ".:") {
			x.Role = facts.Mentioned
		}
		return w.Add(x)
	}
	return w.Constant(facts.Expr{Op: facts.OpString})
}

const maxDottedName = 200

// isDottedName accepts a name, `a.b.c`, and the `a.b:c` of entry points.
func isDottedName(s string) bool {
	startsName := true
	for i := range len(s) {
		c := s[i]
		isSeparator := c == '.' || c == ':'
		if !isSeparator && !isNameByte(c) || startsName && (isSeparator || isDigit(c)) {
			return false
		}
		startsName = isSeparator
	}
	return !startsName && len(s) <= maxDottedName
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isNameByte(c byte) bool {
	return c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || isDigit(c) || c >= 0x80
}

func (w *walker) boolean(n node) exprID {
	return w.Constant(facts.Expr{Op: facts.OpBoolean, Name: w.Str(n.Text())})
}

// number keeps the value of the small integers, which may index a tuple. All others are -1.
func (w *walker) number(n node) exprID {
	const maxIndex = 15
	switch {
	case strings.ContainsAny(n.Text(), "jJ"):
		return w.Builtin("complex")
	case n.Kind() == "float":
		return w.Builtin("float")
	}
	value, err := strconv.Atoi(n.Text())
	if err != nil || value > maxIndex {
		value = -1
	}
	return w.Constant(facts.Expr{Op: facts.OpNumber, B: int32(value)})
}
