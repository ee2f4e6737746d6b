package python

import (
	"slices"
	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
)

// test walks an expression whose truth decides something.
func (w *walker) test(n node) scope.Condition {
	c := w.condition(n)
	w.Consume(c.Value)
	return c
}

func (w *walker) condition(n node) scope.Condition {
	switch n.Kind() {
	case "parenthesized_expression":
		return w.condition(n.First())
	case "not_operator":
		return w.test(n.Field("argument")).Not()
	case "boolean_operator":
		return w.booleanOperator(n)
	case "comparison_operator":
		return w.comparison(n)
	}
	value := w.Visit(n)
	if n.Kind() == "call" && w.Exprs[value].Op == facts.OpCall {
		return w.testedByCall(lastName(n), value).WithValue(value)
	}
	return scope.Condition{Value: value}
}

func (w *walker) booleanOperator(n node) scope.Condition {
	left := w.condition(n.Field("left"))
	right := func() scope.Condition { return w.condition(n.Field("right")) }
	if n.Field("operator").Kind() == "and" {
		return w.And(left, right)
	}
	return w.Or(left, right)
}

func instanceTest(classes exprID) facts.Expr {
	return facts.Expr{Op: facts.OpIsInstance, A: int32(classes)}
}

// testedByCall handles isinstance, callable, and the functions that may be type guards.
func (w *walker) testedByCall(function string, call exprID) scope.Condition {
	arguments := w.Items(call)
	if function == "isinstance" && len(arguments) == 2 {
		subject := arguments[0]
		if x := w.Exprs[subject]; x.Op == facts.OpBinding { // as in `isinstance(a := f(), A)`
			subject = w.Add(facts.Expr{Op: facts.OpName, Name: w.Decls[x.A].Name, A: int32(subject)})
		}
		return w.Test(subject, instanceTest(w.unionOfClasses(arguments[1])))
	}
	if function == "callable" && len(arguments) == 1 {
		return w.Test(arguments[0], facts.Expr{Op: facts.OpIsPrimitive, Name: w.Str(callableClass)})
	}
	// A guard's signature decides, whatever its name. The built-ins are spared the cost of asking.
	callee := w.Exprs[w.Operand(call)]
	isBuiltin := callee.Op == facts.OpName && (Language{}).IsPredeclared(function)
	if !isBuiltin && len(arguments) > 0 {
		return w.Test(arguments[0], facts.Expr{Op: facts.OpSatisfies, A: int32(call)}).OnlyIfTrue()
	}
	return scope.Condition{}
}

// unionOfClasses reads `A | B` as either class.
func (w *walker) unionOfClasses(e exprID) exprID {
	if x := w.Exprs[e]; x.Op == facts.OpOperator {
		return w.Union(w.unionOfClasses(exprID(x.A)), w.unionOfClasses(exprID(x.B)))
	}
	return e
}

// comparison handles `type(a) is A` and its opposite.
func (w *walker) comparison(n node) scope.Condition {
	sides := w.Values(n)
	w.consumeCalls(sides)
	comparesType := len(sides) == 2 && isCallOf(n.First(), "type") && w.Exprs[sides[0]].Op == facts.OpCall
	if !comparesType || len(w.Items(sides[0])) != 1 {
		return scope.Condition{}
	}
	// An instance of a subclass fails the test too.
	isSame := w.Test(w.Items(sides[0])[0], instanceTest(sides[1])).OnlyIfTrue()
	switch {
	case n.Has("is not") || n.Has("!="):
		return isSame.Not()
	case n.Has("is") || n.Has("=="):
		return isSame
	}
	return scope.Condition{}
}

func (w *walker) consumeCalls(values []exprID) {
	for _, value := range values {
		if w.Exprs[value].Op == facts.OpCall {
			w.Consume(value)
		}
	}
}

// isScriptTest reports a test that holds only if the file is run as a script: `__name__ == "__main__"`.
func isScriptTest(test node) bool {
	test = withoutParentheses(test)
	left, right := test.First(), test.First().Next()
	switch {
	case test.Kind() == "boolean_operator" && test.Has("and"):
		return isScriptTest(left) || isScriptTest(right)
	case test.Kind() != "comparison_operator" || !test.Has("==") && !test.Has("in"):
		return false
	case right.Text() == "__name__":
		left, right = right, left
	}
	return left.Text() == "__name__" && slices.Contains(stringsIn(right), "__main__")
}
