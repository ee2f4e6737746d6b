package python

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
	"xfile/internal/code/walk"
)

func controlDetectors() []detector {
	return []detector{
		walk.OnStatement((*walker).ifStatement, "if_statement"),
		walk.OnStatement((*walker).forStatement, "for_statement"),
		walk.OnStatement((*walker).whileStatement, "while_statement"),
		walk.OnStatement((*walker).tryStatement, "try_statement"),
		walk.OnStatement((*walker).withStatement, "with_statement"),
		walk.OnStatement((*walker).matchStatement, "match_statement"),
		walk.OnStatement((*walker).assertStatement, "assert_statement"),
		walk.OnStatement((*walker).jump, "raise_statement", "break_statement", "continue_statement"),
		walk.On((*walker).conditionalExpression, "conditional_expression"),
		walk.On(func(w *walker, n node) exprID { return w.condition(n).Value }, "boolean_operator"),
	}
}

func (w *walker) jump(n node) {
	w.VisitAll(n)
	w.Stop()
}

func (w *walker) assertStatement(n node) {
	c := w.test(n.First())
	w.Visit(n.First().Next())
	w.Assume(c.IfTrue)
}

func (w *walker) ifStatement(n node) {
	start := w.Here()
	var branches []scope.Branch
	// Type checkers never take the other branch, which often holds a stand-in.
	restIsHidden := false
	for clause := n; clause.Exists(); clause = nextClause(n, clause) {
		if clause.Kind() == "else_clause" {
			w.Visit(clause.Field("body"))
			break
		}
		test := clause.Field("condition")
		c := w.test(test)
		tested := w.Here()
		w.Assume(c.IfTrue)
		w.consequence(test, clause.Field("consequence"))
		branches = append(branches, w.Since(start))
		w.Rewind(tested)
		w.Assume(c.IfFalse)
		restIsHidden = restIsHidden || isTypeCheckingTest(test)
	}
	rest := w.Rewind(start)
	if !restIsHidden {
		branches = append(branches, rest)
	}
	w.Join(start, branches...)
}

// consequence walks a block that a test may keep from running when the file is imported.
func (w *walker) consequence(test, block node) {
	wasTypeChecking, wasScriptOnly := w.typeChecking, w.scriptOnly
	w.typeChecking = wasTypeChecking || isTypeCheckingTest(test)
	w.scriptOnly = wasScriptOnly || isScriptTest(test)
	w.Visit(block)
	w.typeChecking, w.scriptOnly = wasTypeChecking, wasScriptOnly
}

func isTypeCheckingTest(test node) bool { return isNamePath(test) && lastName(test) == "TYPE_CHECKING" }

func nextClause(statement, clause node) node {
	if clause == statement {
		return statement.Field("alternative")
	}
	return clause.Next()
}

func (w *walker) conditionalExpression(n node) exprID {
	test := n.First().Next()
	var first, second exprID
	w.If(w.test(test),
		func() { first = w.VisitFirst(n) },
		func() { second = w.Visit(test.Next()) })
	return w.Union(first, second)
}

// assignElement gives the target of a `for` or `async for` what it takes from a value.
func (w *walker) assignElement(loop node, iterable exprID) {
	target := loop.Field("left")
	w.assignTo(target, assignment{statement: target, value: w.Unary(facts.OpElement, iterable, awaited(loop))})
}

func awaited(n node) facts.ExprFlags {
	if n.Has("async") {
		return facts.Awaited
	}
	return 0
}

func (w *walker) forStatement(n node) {
	iterable := w.Visit(n.Field("right"))
	w.Loop(func() {
		w.assignElement(n, iterable)
		w.Visit(n.Field("body"))
	})
	w.loopElse(n)
}

func (w *walker) whileStatement(n node) {
	w.Loop(func() {
		w.Assume(w.test(n.Field("condition")).IfTrue)
		w.Visit(n.Field("body"))
	})
	w.loopElse(n)
}

// loopElse walks the `else` of a loop, which a break skips.
func (w *walker) loopElse(loop node) {
	if clause := loop.Field("alternative"); clause.Exists() {
		w.Optionally(func() { w.Visit(clause) })
	}
}

func (w *walker) tryStatement(n node) {
	start, mark := w.Here(), w.Mark()
	w.Visit(n.Field("body"))
	w.tolerateCaught(n, mark)
	end := w.Here()
	w.Visit(n.Child("else_clause"))
	branches := []scope.Branch{w.Rewind(start)}
	for clause := range n.Children() {
		if isExceptClause(clause) {
			w.Interrupted(start, end)
			w.exceptClause(clause)
			branches = append(branches, w.Rewind(start))
		}
	}
	w.Join(start, branches...)
	if cleanup := n.Child("finally_clause"); cleanup.Exists() {
		w.finallyClause(cleanup, start)
	}
}

// finallyClause runs even if every path through its statement has left it.
func (w *walker) finallyClause(n node, start scope.Point) {
	if !w.IsStopped() {
		w.Visit(n)
		return
	}
	w.Resume()
	w.Interrupted(start, w.Here())
	w.Visit(n)
	w.Stop()
}

func (w *walker) exceptClause(n node) {
	for part := range n.Children() {
		if part.Kind() != "as_pattern" {
			w.Visit(part)
			continue
		}
		caught := w.Visit(part.First())
		if n.Kind() == "except_group_clause" || w.Exprs[caught].Op == facts.OpSpread {
			caught = 0 // `except*` binds a group
		}
		w.assignTo(part.Field("alias"), assignment{statement: part, value: w.Unary(facts.OpInstance, caught, 0)})
	}
}

func (w *walker) withStatement(n node) {
	items, body := n.Child("with_clause"), n.Field("body")
	for item := range items.Children() {
		w.withItem(item.Field("value"), awaited(n))
	}
	wasStopped, mark := w.IsStopped(), w.Mark()
	w.Visit(body)
	for item := range items.Children() {
		w.tolerateExpected(item.Field("value"), mark)
	}
	// A context manager may swallow an exception, so the code after it can run.
	if wasStopped {
		w.Stop()
	} else if w.IsStopped() && raises(body) {
		w.Resume()
	}
}

// raises reports a raise statement in some code, but not in the functions that it defines.
func raises(n node) bool {
	switch n.Kind() {
	case "raise_statement":
		return true
	case "function_definition", "expression_statement", "return_statement":
		return false
	}
	for child := range n.Children() {
		if raises(child) {
			return true
		}
	}
	return false
}

func (w *walker) withItem(n node, flags facts.ExprFlags) {
	switch n.Kind() {
	case "as_pattern":
		w.assignTo(n.Field("alias"), assignment{statement: n, value: w.Unary(facts.OpEnter, w.VisitFirst(n), flags)})
	case "parenthesized_expression", "tuple":
		for item := range n.Children() {
			w.withItem(item, flags)
		}
	default:
		w.Visit(n)
	}
}
