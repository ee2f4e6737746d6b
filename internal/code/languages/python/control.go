package python

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/scope"
)

func controlDetectors() []detector {
	return []detector{
		lang.OnStatement((*walker).ifStatement, "if_statement"),
		lang.OnStatement((*walker).forStatement, "for_statement"),
		lang.OnStatement((*walker).whileStatement, "while_statement"),
		lang.OnStatement((*walker).tryStatement, "try_statement"),
		lang.OnStatement((*walker).withStatement, "with_statement"),
		lang.OnStatement((*walker).matchStatement, "match_statement"),
		lang.OnStatement((*walker).assertStatement, "assert_statement"),
		lang.OnStatement((*walker).jump, "raise_statement", "break_statement", "continue_statement"),
		lang.On((*walker).conditionalExpression, "conditional_expression"),
		lang.On(func(w *walker, n node) exprID { return w.condition(n).value }, "boolean_operator"),
	}
}

func (w *walker) jump(n node) {
	w.visitChildren(n)
	w.Unreachable = true
}

func (w *walker) assertStatement(n node) {
	c := w.test(n.First())
	w.visit(n.First().Next())
	w.assume(c.ifTrue)
}

func (w *walker) ifStatement(n node) {
	start := w.Here()
	wasTypeChecking, wasScriptOnly := w.typeChecking, w.scriptOnly
	var branches []scope.Branch
	// Type checkers never take the other branch, which often holds a stand-in.
	restIsHidden := false
	for clause := n; clause.Exists(); clause = nextClause(n, clause) {
		if clause.Kind() == "else_clause" {
			w.visit(clause.Field("body"))
			break
		}
		test := clause.Field("condition")
		c := w.test(test)
		before := w.Here()
		w.assume(c.ifTrue)
		forCheckers := test.Kind() != "call" && lastName(test) == "TYPE_CHECKING"
		w.typeChecking = wasTypeChecking || forCheckers
		w.scriptOnly = wasScriptOnly || strings.HasPrefix(test.Text(), "__name__") && strings.Contains(test.Text(), "__main__")
		w.visit(clause.Field("consequence"))
		w.typeChecking, w.scriptOnly = wasTypeChecking, wasScriptOnly
		restIsHidden = restIsHidden || forCheckers
		branches = append(branches, w.Since(start))
		w.Rewind(before)
		w.assume(c.ifFalse)
	}
	if rest := w.Rewind(start); !restIsHidden {
		branches = append(branches, rest)
	}
	w.Join(branches...)
}

func nextClause(statement, clause node) node {
	if clause == statement {
		return statement.Field("alternative")
	}
	return clause.Next()
}

func (w *walker) conditionalExpression(n node) exprID {
	c := w.test(n.First().Next())
	start := w.Here()
	w.assume(c.ifTrue)
	first := w.visit(n.First())
	taken := w.Rewind(start)
	w.assume(c.ifFalse)
	second := w.visit(n.First().Next().Next())
	w.Join(taken, w.Rewind(start))
	return w.Union(first, second)
}

// element returns what a `for` or `async for` takes from a value.
func (w *walker) element(loop node, iterable exprID) exprID {
	return w.Unary(facts.OpElement, iterable, awaited(loop))
}

func awaited(n node) facts.ExprFlags {
	if n.Has("async") {
		return facts.Awaited
	}
	return 0
}

func (w *walker) forStatement(n node) {
	item := w.element(n, w.visit(n.Field("right")))
	start := w.BeginLoop()
	w.assignTo(n.Field("left"), assignment{statement: n.Field("left"), value: item})
	w.visit(n.Field("body"))
	w.EndLoop(start)
	w.optionally(n.Field("alternative"))
}

func (w *walker) whileStatement(n node) {
	start := w.BeginLoop()
	w.assume(w.test(n.Field("condition")).ifTrue)
	w.visit(n.Field("body"))
	w.EndLoop(start)
	w.optionally(n.Field("alternative"))
}

// optionally visits a part that may be skipped.
func (w *walker) optionally(n node) {
	if n.Exists() {
		start := w.Here()
		w.visit(n)
		w.Join(w.Rewind(start), scope.Branch{Unreachable: w.Unreachable})
	}
}

func (w *walker) tryStatement(n node) {
	start, first := w.Here(), len(w.Exprs)
	w.visit(n.Field("body"))
	w.tolerateCaught(n, first)
	end := w.Here()
	w.visit(n.Child("else_clause"))
	branches := []scope.Branch{w.Rewind(start)}
	for clause := range n.Children() {
		if strings.HasPrefix(clause.Kind(), "except") {
			w.Interrupted(start, end)
			w.exceptClause(clause)
			branches = append(branches, w.Rewind(start))
		}
	}
	cleanup := n.Child("finally_clause")
	w.Join(branches...)
	if cleanup.Exists() {
		leaves := w.Unreachable
		if w.Unreachable = false; leaves {
			w.Interrupted(start, w.Here())
		}
		w.visit(cleanup)
		w.Unreachable = w.Unreachable || leaves
	}
}

func (w *walker) exceptClause(n node) {
	for part := range n.Children() {
		if part.Kind() != "as_pattern" {
			w.visit(part)
			continue
		}
		caught := w.visit(part.First())
		if n.Kind() == "except_group_clause" || w.Exprs[caught].Op == facts.OpSpread {
			caught = 0 // `except*` binds a group
		}
		w.assignTo(part.Field("alias"), assignment{statement: part, value: w.Unary(facts.OpInstance, caught, 0)})
	}
}

func (w *walker) withStatement(n node) {
	for item := range n.Child("with_clause").Children() {
		w.withItem(item.Field("value"), awaited(n))
	}
	// A context manager may swallow an exception, so the code after it can run.
	wasUnreachable, first := w.Unreachable, len(w.Exprs)
	w.visit(n.Field("body"))
	for item := range n.Child("with_clause").Children() {
		w.tolerateExpected(item.Field("value"), first)
	}
	w.Unreachable = wasUnreachable || w.Unreachable && !strings.Contains(n.Field("body").Text(), "raise")
}

func (w *walker) withItem(n node, flags facts.ExprFlags) {
	switch n.Kind() {
	case "as_pattern":
		w.assignTo(n.Field("alias"), assignment{statement: n, value: w.Unary(facts.OpEnter, w.visit(n.First()), flags)})
	case "parenthesized_expression", "tuple":
		for item := range n.Children() {
			w.withItem(item, flags)
		}
	default:
		w.visit(n)
	}
}

func (w *walker) matchStatement(n node) {
	var subject exprID
	for child := range n.Children() {
		if child.FieldName() == "subject" {
			subject = w.visit(child)
		}
	}
	if n.Has(",") {
		subject = 0
	}
	start := w.Here()
	branches := []scope.Branch{{Unreachable: w.Unreachable}}
	var refused exprID // the classes that earlier cases take whole
	for clause := range n.Field("body").Children() {
		if refused != 0 && subject != 0 {
			w.assume([]narrowing{{subject, w.instanceTest(refused), false}})
		}
		matched := subject
		if clause.Has(",") {
			matched = 0
		}
		for part := range clause.Children() {
			switch part.Kind() {
			case "case_pattern":
				if narrowed := w.pattern(part, matched); narrowed != matched && matched != 0 {
					w.Refine(w.Place(matched), narrowed)
					if x := w.Exprs[narrowed]; x.Op == facts.OpGuard && strings.HasSuffix(part.Text(), "()") && !clause.Has("if_clause") {
						refused = w.Union(refused, exprID(w.Exprs[x.B].A))
					}
				}
			case "if_clause":
				w.assume(w.test(part.First()).ifTrue)
			default:
				w.visit(part)
			}
		}
		branches = append(branches, w.Rewind(start))
	}
	w.Join(branches...)
}

// pattern binds a case's captures, and returns the subject as the pattern narrows it.
func (w *walker) pattern(n node, subject exprID) exprID {
	switch n.Kind() {
	case "case_pattern":
		if n.First().Exists() {
			return w.pattern(n.First(), subject)
		}
	case "identifier":
		w.assignToName(n, assignment{statement: n, value: subject})
	case "dotted_name":
		if !n.First().Next().Exists() {
			return w.pattern(n.First(), subject)
		}
		w.dottedName(n)
	case "as_pattern":
		subject = w.pattern(n.First(), subject)
		w.pattern(n.First().Next(), subject)
	case "class_pattern":
		subject = w.Guard(subject, w.instanceTest(w.dottedName(n.First())), true)
		for argument := n.First().Next(); argument.Exists(); argument = argument.Next() {
			if keyword := argument.Child("keyword_pattern"); keyword.Exists() {
				name := keyword.First()
				w.pattern(name.Next(), w.Member(subject, name.Text(), name.Start(), 0))
			} else {
				w.pattern(argument, 0)
			}
		}
	case "union_pattern":
		var either exprID
		for option := range n.Children() {
			either = w.Union(either, w.pattern(option, subject))
		}
		return either
	case "list_pattern", "tuple_pattern", "dict_pattern", "splat_pattern":
		for part := range n.Children() {
			w.pattern(part, 0)
		}
	}
	return subject
}

func (w *walker) dottedName(n node) exprID {
	value := w.visit(n.First())
	for part := n.First().Next(); part.Exists(); part = part.Next() {
		value = w.Member(value, part.Text(), part.Start(), 0)
	}
	return value
}
