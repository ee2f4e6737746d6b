package typescript

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
	"xfile/internal/code/syntax"
	"xfile/internal/code/walk"
)

func controlDetectors() []detector {
	return []detector{
		walk.OnStatement((*walker).statementBlock, "statement_block", syntax.ErrorKind),
		walk.OnStatement((*walker).ifStatement, "if_statement"),
		walk.OnStatement((*walker).switchStatement, "switch_statement"),
		walk.OnStatement((*walker).loop, "for_statement", "while_statement"),
		walk.OnStatement((*walker).doStatement, "do_statement"),
		walk.OnStatement((*walker).forIn, "for_in_statement"),
		walk.OnStatement((*walker).tryStatement, "try_statement"),
		walk.OnStatement((*walker).labeled, "labeled_statement"),
		walk.OnStatement((*walker).jump, "throw_statement", "break_statement", "continue_statement"),
		// Any name in the body of `with` may be a member of its object.
		walk.OnStatement(func(w *walker, n node) { w.VisitFirst(n) }, "with_statement"),
		walk.On(func(w *walker, n node) exprID { return w.ternary(n, 0) }, "ternary_expression"),
	}
}

// block walks some statements in a scope of their own.
func (w *walker) block(walkInside func()) {
	wasLocal, mark := w.local, w.Enter()
	w.local = true
	walkInside()
	w.Leave(mark)
	w.local = wasLocal
}

func (w *walker) statementBlock(n node) {
	w.block(func() {
		w.hoistAll(n, false)
		w.statements(n)
	})
}

func (w *walker) statements(block node) {
	if w.hasError(block) || block.Kind() == syntax.ErrorKind {
		w.damaged(block, nil)
	} else {
		w.VisitAll(block)
	}
}

func (w *walker) jump(n node) {
	w.VisitAll(n)
	w.Stop()
}

func (w *walker) ifStatement(n node) {
	w.If(w.test(n.Field("condition")),
		func() { w.Visit(n.Field("consequence")) },
		func() { w.Visit(n.Field("alternative")) })
}

func (w *walker) ternary(n node, expected exprID) exprID {
	var first, second exprID
	w.If(w.test(n.Field("condition")),
		func() { first = w.expecting(n.Field("consequence"), expected) },
		func() { second = w.expecting(n.Field("alternative"), expected) })
	return w.Union(first, second)
}

func (w *walker) switchStatement(n node) {
	subject, body := w.operand(n.Field("value")), n.Field("body")
	w.block(func() {
		w.hoistAll(body, false)
		start := w.Here()
		// entered is what holds in the latest clause, and refused what holds once its label and those above have failed.
		var entered, refused []scope.Narrowing
		fallsThrough := false
		for clause := range body.Children() {
			matched := refused
			if label := clause.Field("value"); label.Exists() {
				c := w.caseLabel(subject, label)
				matched = c.IfTrue
				refused = append(refused, c.IfFalse...)
			}
			if fallsThrough {
				matched = scope.Either(entered, matched)
			}
			entered = matched
			fallsThrough = w.caseBody(clause, entered)
		}
		w.Forget(start)
	})
}

func (w *walker) caseLabel(subject operand, label node) scope.Condition {
	if subject.node.Kind() == "true" { // switch (true) is a chain of ifs
		return w.condition(label, 0)
	}
	return w.equality(subject, w.operand(label))
}

// caseBody walks the statements of a clause, and reports whether they run on into the next.
func (w *walker) caseBody(clause node, known []scope.Narrowing) (fallsThrough bool) {
	start := w.Here()
	w.Assume(known)
	for statement := range clause.Children() {
		if statement.FieldName() != "value" {
			w.Visit(statement)
		}
	}
	fallsThrough = !w.IsStopped()
	w.Forget(start)
	return fallsThrough
}

func (w *walker) loop(n node) {
	initializer, test := n.Field("initializer"), n.Field("condition")
	if test.Kind() == "expression_statement" { // as the grammar has it in a `for`
		test = test.First()
	}
	w.block(func() {
		w.hoist(initializer, false)
		w.Visit(initializer)
		w.Loop(func() {
			w.Assume(w.test(test).IfTrue)
			w.Visit(n.Field("body"))
			w.Visit(n.Field("increment"))
		})
	})
}

func (w *walker) doStatement(n node) {
	w.block(func() {
		w.Loop(func() {
			w.Visit(n.Field("body"))
			w.Visit(n.Field("condition"))
		})
	})
}

// forIn walks a `for … in` or a `for … of`.
func (w *walker) forIn(n node) {
	pattern, keyword := n.Field("left"), n.Field("kind")
	w.block(func() {
		item := w.loopItem(n)
		var b binder
		if keyword.Exists() {
			b = binder{facts.KindVariable, pattern.Span()}
		}
		if keyword.Exists() && keyword.Kind() != "var" { // a var is hoisted with its function
			w.hoistPattern(pattern, false)
		}
		w.Loop(func() {
			w.bindPattern(pattern, item, b)
			w.Visit(n.Field("body"))
		})
	})
}

func (w *walker) loopItem(loop node) exprID {
	iterable := w.Visit(loop.Field("right"))
	switch {
	case !loop.Has("of"):
		return w.Builtin("String")
	case loop.Has("await"): // it also takes a plain iterable, and awaits each element
		return w.Fallback(w.Unary(facts.OpElement, iterable, facts.Awaited), w.Unary(facts.OpAwait, w.Element(iterable), 0))
	}
	return w.Element(iterable)
}

func (w *walker) tryStatement(n node) {
	start, mark := w.Here(), w.Mark()
	w.Visit(n.Field("body"))
	if handler := n.Field("handler"); handler.Exists() {
		w.tolerateImports(mark)
		end := w.Here()
		completed := w.Rewind(start)
		w.Interrupted(start, end)
		w.catchClause(handler)
		w.Join(start, completed, w.Rewind(start))
	} else if w.IsStopped() { // the finalizer runs wherever the body was left
		w.Forget(start)
		w.Stop()
	}
	w.Visit(n.Field("finalizer"))
}

func (w *walker) catchClause(n node) {
	pattern := n.Field("parameter")
	w.block(func() {
		w.hoistPattern(pattern, false)
		w.bindPattern(pattern, 0, binder{facts.KindVariable, pattern.Span()})
		w.Visit(n.Field("body"))
	})
}

// labeled allows for a break that leaves the statement from anywhere.
func (w *walker) labeled(n node) {
	start := w.Here()
	w.Visit(n.Field("body"))
	w.Forget(start)
}
