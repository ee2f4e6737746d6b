package typescript

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/scope"
	"xfile/internal/code/syntax"
)

func controlDetectors() []detector {
	return []detector{
		lang.OnStatement(func(w *walker, n node) { w.block(func() { w.hoistAll(n, false); w.statements(n) }) }, "statement_block"),
		lang.OnStatement((*walker).ifStatement, "if_statement"),
		lang.OnStatement((*walker).switchStatement, "switch_statement"),
		lang.OnStatement((*walker).loop, "for_statement", "while_statement", "do_statement"),
		lang.OnStatement((*walker).forIn, "for_in_statement"),
		lang.OnStatement((*walker).tryStatement, "try_statement"),
		lang.OnStatement((*walker).labeled, "labeled_statement"),
		lang.OnStatement((*walker).jump, "throw_statement", "break_statement", "continue_statement"),
		// Any name in the body of `with` may be a member of its object.
		lang.OnStatement(func(w *walker, n node) { w.visitFirst(n) }, "with_statement"),
		lang.OnStatement(func(w *walker, n node) { w.block(func() { w.hoistAll(n, false); w.damaged(n) }) }, syntax.ErrorKind),
		lang.On(func(w *walker, n node) exprID { return w.ternary(n, 0) }, "ternary_expression"),
	}
}

func (w *walker) block(walk func()) {
	local, mark := w.local, w.Enter()
	w.local = true
	walk()
	w.Leave(mark)
	w.local = local
}

func (w *walker) statements(block node) {
	if w.Flags&facts.Damaged != 0 && block.Has(syntax.ErrorKind) || block.Kind() == syntax.ErrorKind {
		w.damaged(block)
	} else {
		w.visitChildren(block)
	}
}

func (w *walker) jump(n node) {
	w.visitChildren(n)
	w.Stop()
}

// branch walks the two outcomes of a condition.
func (w *walker) branch(c condition, ifTrue, ifFalse func()) {
	start := w.Here()
	w.assume(c.ifTrue)
	ifTrue()
	taken := w.Rewind(start)
	w.assume(c.ifFalse)
	ifFalse()
	w.Join(start, taken, w.Rewind(start))
}

func (w *walker) ifStatement(n node) {
	w.branch(w.test(n.Field("condition")), func() { w.visit(n.Field("consequence")) }, func() { w.visit(n.Field("alternative")) })
}

func (w *walker) ternary(n node, expected exprID) exprID {
	var first, second exprID
	w.branch(w.test(n.Field("condition")),
		func() { first = w.expecting(n.Field("consequence"), expected) },
		func() { second = w.expecting(n.Field("alternative"), expected) })
	return w.Union(first, second)
}

func (w *walker) switchStatement(n node) {
	subject, body := w.operand(n.Field("value")), n.Field("body")
	w.block(func() {
		w.hoistAll(body, false)
		start := w.Here()
		var entered, refused []narrowing
		fallsThrough := false
		for clause := range body.Children() {
			var c condition
			switch label := clause.Field("value"); {
			case !label.Exists():
				c.ifTrue = refused
			case subject.node.Kind() == "true":
				c = w.condition(label, 0)
			default:
				c = w.equality(subject, w.operand(label))
			}
			if refused = append(refused, c.ifFalse...); fallsThrough {
				c.ifTrue = either(entered, c.ifTrue)
			}
			entered = c.ifTrue
			before := w.Here()
			w.assume(entered)
			for statement := range clause.Children() {
				if statement.FieldName() != "value" {
					w.visit(statement)
				}
			}
			fallsThrough = !w.Rewind(before).Unreachable
			w.Forget(before)
		}
		w.Forget(start)
	})
}

func (w *walker) loop(n node) {
	w.block(func() {
		w.hoist(n.Field("initializer"), false)
		w.visit(n.Field("initializer"))
		w.Loop(func() {
			test := n.Field("condition")
			if test.Kind() == "expression_statement" {
				test = test.First()
			}
			if n.Kind() == "do_statement" {
				defer w.visit(test)
			} else {
				w.assume(w.test(test).ifTrue)
			}
			w.visit(n.Field("body"))
			w.visit(n.Field("increment"))
		})
	})
}

func (w *walker) forIn(n node) {
	w.block(func() {
		pattern, item := n.Field("left"), w.visit(n.Field("right"))
		switch {
		case !n.Has("of"):
			item = w.builtin("String")
		case n.Has("await"):
			item = w.orDefault(w.Unary(facts.OpElement, item, facts.Awaited), w.Unary(facts.OpAwait, w.Unary(facts.OpElement, item, 0), 0))
		default:
			item = w.Unary(facts.OpElement, item, 0)
		}
		var b binder
		if keyword := n.Field("kind"); keyword.Exists() {
			if b = (binder{facts.KindVariable, spanOf(pattern)}); keyword.Kind() != "var" {
				w.hoistPattern(pattern, false)
			}
		}
		w.Loop(func() {
			w.bindPattern(pattern, item, b)
			w.visit(n.Field("body"))
		})
	})
}

func (w *walker) tryStatement(n node) {
	start, first := w.Here(), len(w.Exprs)
	w.visit(n.Field("body"))
	if n.Field("handler").Exists() {
		w.tolerateImports(first)
	}
	completed, caught := w.Rewind(start), scope.Branch{Unreachable: true}
	if handler := n.Field("handler"); handler.Exists() {
		w.Forget(start)
		w.block(func() {
			pattern := handler.Field("parameter")
			w.hoistPattern(pattern, false)
			w.bindPattern(pattern, 0, binder{facts.KindVariable, spanOf(pattern)})
			w.visit(handler.Field("body"))
		})
		caught = w.Rewind(start)
	}
	w.Join(start, completed, caught)
	w.visit(n.Field("finalizer"))
}

// labeled allows for a break that leaves the statement from anywhere.
func (w *walker) labeled(n node) {
	start := w.Here()
	w.visit(n.Field("body"))
	w.Forget(start)
}
