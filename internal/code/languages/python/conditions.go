package python

import (
	"strings"

	"xfile/internal/code/facts"
)

// narrowing says that the value of a name or member has passed a test, or failed it.
type narrowing struct {
	subject, test exprID
	passed        bool
}

func (w *walker) instanceTest(classes exprID) exprID {
	return w.Add(facts.Expr{Op: facts.OpIsInstance, A: int32(classes)})
}

// condition is a test's value, with what follows from each outcome.
type condition struct {
	value           exprID
	ifTrue, ifFalse []narrowing
}

func (w *walker) assume(known []narrowing) {
	for _, n := range known {
		if place := w.Place(n.subject); place != nil {
			w.Refine(place, w.Guard(n.subject, n.test, n.passed))
		}
	}
}

// test walks an expression whose truth decides something.
func (w *walker) test(n node) condition {
	c := w.condition(n)
	w.Consume(c.value)
	return c
}

func (w *walker) condition(n node) condition {
	switch n.Kind() {
	case "parenthesized_expression":
		return w.condition(n.First())
	case "not_operator":
		c := w.test(n.Field("argument"))
		return condition{ifTrue: c.ifFalse, ifFalse: c.ifTrue}
	case "boolean_operator":
		return w.booleanOperator(n)
	case "comparison_operator":
		return w.comparison(n)
	}
	c := condition{value: w.visit(n)}
	if n.Kind() != "call" || w.Exprs[c.value].Op != facts.OpCall {
		return c
	}
	switch name, arguments := lastName(n), w.ExprList(facts.List(w.Exprs[c.value].B)); {
	case name == "isinstance" && len(arguments) == 2:
		subject, classes := arguments[0], arguments[1]
		if x := w.Exprs[subject]; x.Op == facts.OpBinding { // as in `isinstance(a := f(), A)`
			subject = w.Add(facts.Expr{Op: facts.OpName, Name: w.Decls[x.A].Name, A: int32(subject)})
		}
		test := w.instanceTest(w.unionOfClasses(classes))
		c.ifTrue = []narrowing{{subject, test, true}}
		c.ifFalse = []narrowing{{subject, test, false}}
	// A guard's signature decides; its name only spares every other call the cost of asking.
	case len(arguments) > 0 && (strings.HasPrefix(name, "is_") || strings.Contains(name, "_is")):
		test := w.Add(facts.Expr{Op: facts.OpSatisfies, A: int32(c.value)})
		c.ifTrue = []narrowing{{arguments[0], test, true}}
	}
	return c
}

// unionOfClasses reads `A | B` as either class.
func (w *walker) unionOfClasses(e exprID) exprID {
	if x := w.Exprs[e]; x.Op == facts.OpOperator {
		return w.Union(w.unionOfClasses(exprID(x.A)), w.unionOfClasses(exprID(x.B)))
	}
	return e
}

// comparison handles `type(a) is A` and its opposite.
func (w *walker) comparison(n node) (c condition) {
	sides := w.visitChildren(n)
	for _, side := range sides {
		if w.Exprs[side].Op == facts.OpCall {
			w.Consume(side)
		}
	}
	if len(sides) != 2 || w.Exprs[sides[0]].Op != facts.OpCall || n.First().Field("function").Text() != "type" {
		return c
	}
	if arguments := w.ExprList(facts.List(w.Exprs[sides[0]].B)); len(arguments) == 1 {
		switch known := []narrowing{{arguments[0], w.instanceTest(sides[1]), true}}; {
		case n.Has("is not") || n.Has("!="):
			c.ifFalse = known
		case n.Has("is") || n.Has("=="):
			c.ifTrue = known
		}
	}
	return c
}

func (w *walker) booleanOperator(n node) condition {
	left := w.test(n.Field("left"))
	isAnd := n.Field("operator").Kind() == "and"
	start := w.Here()
	if isAnd {
		w.assume(left.ifTrue)
	} else {
		w.assume(left.ifFalse)
	}
	assumed := w.Here()
	right := w.condition(n.Field("right"))
	// What the right side assigns with := may have happened; what was assumed need not hold.
	end := w.Here()
	w.Rewind(start)
	w.Interrupted(assumed, end)
	if isAnd {
		return condition{value: right.value, ifTrue: append(left.ifTrue, right.ifTrue...)}
	}
	return condition{w.Union(left.value, right.value), w.either(left.ifTrue, right.ifTrue), append(left.ifFalse, right.ifFalse...)}
}

// either returns what follows from `isinstance(a, A) or isinstance(a, B)`.
func (w *walker) either(left, right []narrowing) []narrowing {
	if len(left) != 1 || len(right) != 1 || !left[0].passed || !right[0].passed {
		return nil
	}
	first, second := w.Exprs[left[0].test], w.Exprs[right[0].test]
	if first.Op != facts.OpIsInstance || second.Op != facts.OpIsInstance {
		return nil
	}
	if place := w.Place(left[0].subject); place == nil || place != w.Place(right[0].subject) {
		return nil
	}
	classes := w.Union(exprID(first.A), exprID(second.A))
	return []narrowing{{left[0].subject, w.instanceTest(classes), true}}
}
