package typescript

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
)

// narrowing says that a name or member has one of some outcomes.
type narrowing struct {
	place    *scope.Variable
	subject  exprID
	outcomes []outcome
}

type outcome struct {
	test  exprID
	flags facts.ExprFlags
}

// condition is a test's value, with what follows from each outcome.
type condition struct {
	value           exprID
	ifTrue, ifFalse []narrowing
}

func (c condition) negated() condition { return condition{ifTrue: c.ifFalse, ifFalse: c.ifTrue} }

func (w *walker) assume(known []narrowing) {
	for _, n := range known {
		before := w.Current(n.place)
		if before == 0 {
			before = n.subject
		}
		var value exprID
		for _, o := range n.outcomes {
			value = w.Union(value, w.Add(facts.Expr{Op: facts.OpGuard, Flags: o.flags, A: int32(before), B: int32(o.test)}))
		}
		w.Refine(n.place, value)
	}
}

// either returns what holds if one of two sets of narrowings does.
func either(a, b []narrowing) (common []narrowing) {
	for _, n := range a {
		if i := slices.IndexFunc(b, func(other narrowing) bool { return other.place == n.place }); i >= 0 {
			n.outcomes = slices.Concat(n.outcomes, b[i].outcomes)
			common = append(common, n)
		}
	}
	return common
}

// tested adds a test of a subject to a condition.
func (w *walker) tested(c *condition, subject exprID, test facts.Expr) {
	if place := w.Place(subject); place != nil {
		id := w.Add(test)
		outcomes := []outcome{{id, 0}, {id, facts.Negated}}
		c.ifTrue = append(c.ifTrue, narrowing{place, subject, outcomes[:1]})
		c.ifFalse = append(c.ifFalse, narrowing{place, subject, outcomes[1:]})
	}
}

// test walks an expression whose truth decides something.
func (w *walker) test(n node) condition {
	c := w.condition(n, 0)
	w.Consume(c.value)
	return c
}

func (w *walker) condition(n node, expected exprID) (c condition) {
	switch n.Kind() {
	case "parenthesized_expression":
		if w.docBefore(n.Start()) == nil {
			return w.condition(n.First(), expected)
		}
	case "unary_expression":
		if n.FirstToken().Kind() == "!" {
			return w.test(n.First()).negated()
		}
	case "binary_expression":
		return w.binaryCondition(n, expected)
	}
	c.value = w.expecting(n, expected)
	switch x := w.Exprs[c.value]; x.Op {
	case facts.OpMember:
		w.tested(&c, exprID(x.A), facts.Expr{Op: facts.OpIsSet, Name: x.Name})
	case facts.OpCall:
		w.testedByCall(&c, x)
	case facts.OpName:
		if v := w.Place(c.value); v != nil && len(v.Decls) > 0 {
			known := w.namedConditions[v.Decls[0]]
			c.ifTrue, c.ifFalse = slices.Clip(known.ifTrue), slices.Clip(known.ifFalse)
		}
	}
	return c
}

// testedByCall allows for a callee that is a type guard of its receiver or its first argument.
func (w *walker) testedByCall(c *condition, call facts.Expr) {
	if arguments := w.ExprList(facts.List(call.B)); len(arguments) > 0 {
		w.tested(c, arguments[0], facts.Expr{Op: facts.OpSatisfies, A: int32(c.value)})
	} else if callee := w.Exprs[call.A]; callee.Op == facts.OpMember {
		w.tested(c, exprID(callee.A), facts.Expr{Op: facts.OpSatisfies, A: int32(c.value), B: -1})
	}
}

// assumeAssertion allows for a statement that calls an `asserts a is A` function. Its
// signature decides; its name only spares every other call the cost of asking.
func (w *walker) assumeAssertion(n node, value exprID) {
	if callee := n.First().Text(); w.Exprs[value].Op == facts.OpCall && len(callee) < maxValue && strings.Contains(callee, "ssert") {
		c := condition{value: value}
		w.testedByCall(&c, w.Exprs[value])
		w.assume(c.ifTrue)
	}
}

// isAssertion reports the usual names of a function that throws unless its argument holds.
func isAssertion(function node) bool {
	name := function.Text()
	return name == "assert" || name == "assert.ok" || name == "invariant"
}

func (w *walker) binaryCondition(n node, expected exprID) (c condition) {
	left, right := n.Field("left"), n.Field("right")
	switch operator := n.Field("operator").Kind(); operator {
	case "&&", "||", "??":
		return w.logical(operator, left, right, expected)
	case "===", "==":
		return w.equality(w.operand(left), w.operand(right))
	case "!==", "!=":
		return w.equality(w.operand(left), w.operand(right)).negated()
	case "instanceof":
		subject := w.visit(left)
		w.tested(&c, subject, facts.Expr{Op: facts.OpIsInstance, A: int32(w.visit(right))})
	case "in":
		w.visit(left)
		if subject := w.visit(right); isFixedString(left) {
			w.tested(&c, subject, facts.Expr{Op: facts.OpHas, Name: w.Str(w.source(inside(left)))})
		}
	default:
		w.operands(n)
	}
	return c
}

func (w *walker) logical(operator string, left, right node, expected exprID) condition {
	a := w.condition(left, expected)
	start := w.Here()
	switch operator {
	case "&&":
		w.Consume(a.value)
		w.assume(a.ifTrue)
	case "||":
		w.Consume(a.value)
		w.assume(a.ifFalse)
	}
	b := w.condition(right, expected)
	w.Forget(start)
	switch operator {
	case "&&":
		return condition{b.value, append(a.ifTrue, b.ifTrue...), either(a.ifFalse, b.ifFalse)}
	case "||":
		return condition{w.Union(a.value, b.value), either(a.ifTrue, b.ifTrue), append(a.ifFalse, b.ifFalse...)}
	}
	return condition{value: w.Union(a.value, b.value)}
}

// operand is a side of a comparison.
type operand struct {
	node  node
	value exprID
	// isTypeOf is set for `typeof value`.
	isTypeOf bool
}

func (w *walker) operand(n node) operand {
	for n.Kind() == "parenthesized_expression" && w.docBefore(n.Start()) == nil {
		n = n.First()
	}
	if n.Kind() == "unary_expression" && n.FirstToken().Kind() == "typeof" {
		value := w.visitFirst(n)
		w.tolerate(value)
		return operand{n, value, true}
	}
	return operand{node: n, value: w.visit(n)}
}

var classByTypeOf = map[string]string{"string": "String", "number": "Number", "boolean": "Boolean", "function": "Function"}

func (w *walker) equality(a, b operand) (c condition) {
	if op := w.Exprs[a.value].Op; b.isTypeOf || op == facts.OpLiteral || op == facts.OpNothing {
		a, b = b, a
	}
	if a.isTypeOf {
		if class := classByTypeOf[w.source(inside(b.node))]; class != "" && isFixedString(b.node) {
			w.tested(&c, a.value, facts.Expr{Op: facts.OpIsPrimitive, Name: w.Str(class)})
		}
		return c
	}
	if w.Exprs[b.value].Op == facts.OpLiteral {
		w.Consume(a.value)
	}
	if x := w.memberBehind(a.value); x.Op == facts.OpMember && b.value != 0 {
		w.tested(&c, exprID(x.A), facts.Expr{Op: facts.OpEquals, Name: x.Name, A: int32(b.value)})
	}
	return c
}

// memberBehind looks through a variable such as `const { kind } = shape`, a test of which
// narrows the object too.
func (w *walker) memberBehind(value exprID) facts.Expr {
	x := w.Exprs[value]
	if v := w.Place(value); x.Op == facts.OpName && v != nil && len(v.Decls) == 1 && w.Current(v) == v.Slot() {
		member := w.Exprs[w.Decls[v.Decls[0]].Value]
		if member.Op == facts.OpMember && w.Exprs[member.A].Op == facts.OpName {
			if object := w.Place(exprID(member.A)); object != nil && w.Exprs[member.A].A == int32(w.Current(object)) {
				return member
			}
		}
	}
	return x
}
