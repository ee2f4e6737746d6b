package typescript

import (
	"xfile/internal/code/facts"
)

func (w *walker) warn(kind facts.WarningKind, at node, subject, value exprID) {
	w.Warn(facts.Warning{Kind: kind, Subject: subject, Value: value}, at, w.Excerpt(at))
}

func (w *walker) warnOfEval(function node, callee exprID) {
	if w.isUnbound(function, "eval") || w.isUnbound(function, "Function") {
		w.warn(facts.ExecEval, function, callee, 0)
	}
}

// warnOfDispatch notes a call of a method of `this`, or of an export, by a computed name.
// Other objects that are indexed like this are tables of functions, which are tracked as values.
func (w *walker) warnOfDispatch(function node) {
	if function.Kind() != "subscript_expression" {
		return
	}
	object, key := function.First(), function.Field("index")
	if isFixedString(key) || isWellKnownSymbol(key) || isNewSymbol(key) {
		return
	}
	if object.Kind() == "this" || w.kindOf(object) == facts.KindImport {
		w.warn(facts.DynamicDispatch, function, 0, 0)
	}
}

// warnOfPatch notes a function that is put onto an import or its prototype. The graph
// decides whether that replaces code.
func (w *walker) warnOfPatch(target, source node, member, value exprID) {
	if w.Exprs[member].Op != facts.OpMember || !isFunction(source) {
		return
	}
	object := target.First()
	if isPrototype(object) {
		object = object.First()
	}
	if w.kindOf(object) == facts.KindImport {
		w.warn(facts.MonkeyPatching, target, member, value)
	}
}
