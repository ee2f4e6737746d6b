package python

import "xfile/internal/facts"

// narrowing says that the value of a name or member is an instance of a class, or is not.
type narrowing struct {
	op             facts.Op
	subject, class exprID
}

// condition is a test's value, with what follows from each outcome.
type condition struct {
	value           exprID
	ifTrue, ifFalse []narrowing
}

func (w *walker) assume(known []narrowing) {
	for _, n := range known {
		if place := w.Place(n.subject); place != nil {
			w.Refine(place, w.Add(facts.Expr{Op: n.op, A: int32(n.subject), B: int32(n.class)}))
		}
	}
}

func (w *walker) condition(n node) condition {
	switch n.Kind() {
	case "parenthesized_expression":
		return w.condition(n.First())
	case "not_operator":
		c := w.condition(n.Field("argument"))
		return condition{ifTrue: c.ifFalse, ifFalse: c.ifTrue}
	case "boolean_operator":
		return w.booleanOperator(n)
	}
	c := condition{value: w.visit(n)}
	if n.Kind() == "call" && n.Field("function").Text() == "isinstance" && w.Exprs[c.value].Op == facts.OpCall {
		if arguments := w.ExprList(facts.List(w.Exprs[c.value].B)); len(arguments) == 2 {
			c.ifTrue = []narrowing{{facts.OpNarrow, arguments[0], arguments[1]}}
			c.ifFalse = []narrowing{{facts.OpExclude, arguments[0], arguments[1]}}
		}
	}
	return c
}

func (w *walker) booleanOperator(n node) condition {
	left := w.condition(n.Field("left"))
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
	return condition{value: w.Union(left.value, right.value), ifFalse: append(left.ifFalse, right.ifFalse...)}
}
