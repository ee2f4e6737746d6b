package typescript

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
)

// test walks an expression whose truth decides something.
func (w *walker) test(n node) scope.Condition {
	c := w.condition(n, 0)
	w.Consume(c.Value)
	return c
}

func (w *walker) condition(n node, expected exprID) scope.Condition {
	n = w.withoutParentheses(n)
	switch {
	case n.Kind() == "unary_expression" && n.Has("!"):
		return w.test(n.First()).Not()
	case n.Kind() == "binary_expression":
		return w.binaryCondition(n, expected)
	}
	value := w.expecting(n, expected)
	return w.truthOf(value).WithValue(value)
}

// withoutParentheses stops at those that JSDoc makes a cast.
func (w *walker) withoutParentheses(n node) node {
	for n.Kind() == "parenthesized_expression" && w.docBefore(n.Start()) == nil {
		n = n.First()
	}
	return n
}

// truthOf returns what follows from testing a value itself.
func (w *walker) truthOf(value exprID) scope.Condition {
	switch x := w.Exprs[value]; x.Op {
	case facts.OpMember:
		return w.Test(w.Operand(value), facts.Expr{Op: facts.OpIsSet, Name: x.Name})
	case facts.OpCall:
		return w.testedByCall(value)
	case facts.OpName:
		return w.namedConditions[w.Place(value).FirstDecl()]
	}
	return scope.Condition{}
}

// testedByCall allows for a callee that is a type guard of its first argument or, without any, of its receiver.
func (w *walker) testedByCall(call exprID) scope.Condition {
	guard := facts.Expr{Op: facts.OpSatisfies, A: int32(call)}
	if arguments := w.Items(call); len(arguments) > 0 {
		return w.Test(arguments[0], guard)
	}
	if callee := w.Operand(call); w.Exprs[callee].Op == facts.OpMember {
		guard.B = receiverPosition
		return w.Test(w.Operand(callee), guard)
	}
	return scope.Condition{}
}

// assumeAssertion allows for a statement that calls an `asserts a is A` function. Its
// signature decides; its name only spares every other call the cost of asking.
func (w *walker) assumeAssertion(n node, call exprID) {
	if w.Exprs[call].Op == facts.OpCall && isNamedLikeAssertion(n.First()) {
		w.Assume(w.testedByCall(call).IfTrue)
	}
}

// isNamedLikeAssertion looks at each name in `a.b.c`.
func isNamedLikeAssertion(function node) bool {
	name := lastName(function)
	if strings.Contains(name, "assert") || strings.Contains(name, "Assert") {
		return true
	}
	return function.Kind() == "member_expression" && isNamedLikeAssertion(function.First())
}

// assertsArgument reports the usual names of a function that throws unless its argument holds.
func assertsArgument(function node) bool {
	return function.Text() == "assert" || function.Text() == "invariant" || isMember(function, "assert", "ok")
}

func (w *walker) binaryCondition(n node, expected exprID) scope.Condition {
	left, right := n.Field("left"), n.Field("right")
	walkRight := func() scope.Condition { return w.condition(right, expected) }
	switch n.Field("operator").Kind() {
	case "&&":
		return w.And(w.condition(left, expected), walkRight)
	case "||":
		return w.Or(w.condition(left, expected), walkRight)
	case "??":
		first := w.condition(left, expected)
		second := w.Given(nil, walkRight)
		return scope.Condition{Value: w.Union(first.Value, second.Value)}
	case "===", "==":
		return w.equality(w.operand(left), w.operand(right))
	case "!==", "!=":
		return w.equality(w.operand(left), w.operand(right)).Not()
	case "instanceof":
		subject := w.Visit(left)
		class := w.Visit(right)
		return w.Test(subject, facts.Expr{Op: facts.OpIsInstance, A: int32(class)})
	case "in":
		w.Visit(left)
		subject := w.Visit(right)
		if isFixedString(left) {
			return w.Test(subject, facts.Expr{Op: facts.OpHas, Name: w.Str(w.SourceOf(inside(left)))})
		}
	default:
		w.operands(n)
	}
	return scope.Condition{}
}

// operand is a side of a comparison.
type operand struct {
	node  node
	value exprID
	// isTypeOf is set for `typeof value`.
	isTypeOf bool
}

func (w *walker) operand(n node) operand {
	n = w.withoutParentheses(n)
	if n.Kind() == "unary_expression" && n.Has("typeof") {
		value := w.VisitFirst(n)
		w.tolerate(value)
		return operand{n, value, true}
	}
	return operand{node: n, value: w.Visit(n)}
}

var classByTypeOf = map[string]string{"string": "String", "number": "Number", "boolean": "Boolean", "function": "Function"}

// equality handles `typeof a === "string"`, and the test of a discriminant such as `a.kind === "circle"`.
func (w *walker) equality(subject, other operand) scope.Condition {
	op := w.Exprs[subject.value].Op
	if isReversed := other.isTypeOf || op == facts.OpLiteral || op == facts.OpNothing; isReversed {
		subject, other = other, subject
	}
	if subject.isTypeOf {
		class := classByTypeOf[w.SourceOf(inside(other.node))]
		if class == "" || !isFixedString(other.node) {
			return scope.Condition{}
		}
		return w.Test(subject.value, facts.Expr{Op: facts.OpIsPrimitive, Name: w.Str(class)})
	}
	if w.Exprs[other.value].Op == facts.OpLiteral {
		w.Consume(subject.value)
	}
	member := w.Exprs[w.memberBehind(subject.value)]
	if member.Op != facts.OpMember || other.value == 0 {
		return scope.Condition{}
	}
	return w.Test(exprID(member.A), facts.Expr{Op: facts.OpEquals, Name: member.Name, A: int32(other.value)})
}

// memberBehind looks through a variable such as `const { kind } = shape`, a test of which
// narrows the object too, as long as neither has changed.
func (w *walker) memberBehind(value exprID) exprID {
	v := w.Place(value)
	if w.Exprs[value].Op != facts.OpName || v == nil || len(v.Decls) != 1 || w.Current(v) != v.Slot() {
		return value
	}
	member := w.Decls[v.FirstDecl()].Value
	if w.Exprs[member].Op != facts.OpMember {
		return value
	}
	name := w.Operand(member)
	object := w.Place(name)
	if w.Exprs[name].Op != facts.OpName || object == nil || w.Operand(name) != w.Current(object) {
		return value
	}
	return member
}
