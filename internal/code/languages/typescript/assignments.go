package typescript

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
	"xfile/internal/code/walk"
)

func assignmentDetectors() []detector {
	return []detector{
		walk.OnStatement((*walker).expressionStatement, "expression_statement"),
		walk.On((*walker).assignment, "assignment_expression"),
		{Kinds: []string{"call_expression"}, Priority: 5, Detect: (*walker).defineProperty},
		walk.On((*walker).augmentedAssignment, "augmented_assignment_expression"),
	}
}

func (w *walker) expressionStatement(n node) {
	inner := n.First()
	if inner.Kind() == "internal_module" { // the grammar takes a namespace for an expression
		w.VisitAll(n)
		return
	}
	value := w.locally(func() exprID { return w.VisitAll(n) })
	if inner.Kind() == "call_expression" {
		w.Discard(value)
		w.assumeAssertion(inner, value)
	}
}

func (w *walker) assignment(n node) exprID {
	target, source := unwrap(n.Field("left")), n.Field("right")
	value := walk.Pass
	switch {
	case n.Has("using"): // the grammar takes this declaration for an assignment
		h := holder{kind: facts.KindVariable, name: target.Span(), whole: n.Span(), value: source, keyword: "const", isVariable: true}
		value = w.Binding(w.hold(h, memberKey{}))
	case w.isCommonJSTarget(target):
		value = w.commonJSExport(n, target, source)
	case target.Kind() == "member_expression":
		value = w.declaringAssignment(n, target, source)
	case target.Kind() == "subscript_expression":
		w.noteSetMember(target.First())
		value = w.assignUnderConstant(n, target, source)
	case target.Kind() == "object_pattern" || target.Kind() == "array_pattern":
		value = w.Visit(source)
		w.bindPattern(target, value, binder{})
	}
	if value == walk.Pass {
		return w.plainAssignment(target, source)
	}
	return value
}

// plainAssignment handles one that declares nothing.
func (w *walker) plainAssignment(target, source node) exprID {
	place := w.visitTarget(target)
	declared := w.declaredAt(place)
	value := w.expecting(source, declared)
	w.fits(value, declared)
	w.store(place, value)
	if target.Kind() == "subscript_expression" {
		w.noteElement(target.First(), value)
	}
	w.warnOfPatch(target, source, place, value)
	return value
}

// visitTarget visits what is about to be assigned to. What the flow knows of a member there does not matter.
func (w *walker) visitTarget(n node) exprID {
	place := w.Visit(n)
	if w.Exprs[place].Op == facts.OpMember {
		w.Exprs[place].B = 0
	}
	return place
}

// declaredAt returns the type that a target is declared with, whatever it holds now.
func (w *walker) declaredAt(place exprID) exprID {
	if w.Exprs[place].Op != facts.OpName {
		return place
	}
	v := w.Place(place)
	if first := v.FirstDecl(); first == 0 || w.open[first] != 0 {
		return 0
	}
	return v.Slot()
}

func (w *walker) augmentedAssignment(n node) exprID {
	target, source := n.Field("left"), n.Field("right")
	switch n.Field("operator").Kind() {
	case "??=", "||=", "&&=":
		place := w.visitTarget(target)
		value := w.Union(place, w.expecting(source, w.declaredAt(place)))
		w.store(place, value)
		return value
	}
	place := w.Visit(target)
	w.Consume(w.Visit(source))
	return place
}

func (w *walker) assignTo(target node, value exprID) { w.store(w.visitTarget(target), value) }

// store records that a name or member now holds a value.
func (w *walker) store(place, value exprID) {
	isMember := w.Exprs[place].Op == facts.OpMember
	if isMember {
		w.SetRole(place, facts.Written)
	}
	switch v := w.Place(place); {
	case v == nil:
	case isMember:
		w.Assign(v, w.Binary(facts.OpAssigned, place, value))
	default:
		w.assigned(v, value)
	}
}

func (w *walker) assigned(v *scope.Variable, value exprID) {
	x := facts.Expr{Op: facts.OpAssigned, A: int32(v.Slot()), B: int32(value)}
	if slot := w.open[v.FirstDecl()]; slot != 0 {
		w.Grow(slot, value)
		x.Flags = facts.Replaces
	}
	w.Assign(v, w.Add(x))
}
