package typescript

import (
	"strings"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
)

func (w *walker) warn(kind facts.WarningKind, at node, subject, value exprID) {
	w.Warnings = append(w.Warnings, facts.Warning{Kind: kind, Start: at.Start(), End: at.End(),
		Subject: subject, Value: value, Text: w.Str(text.Shorten(at.Text(), maxValue))})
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
	if key := function.Field("index"); isFixedString(key) || strings.HasPrefix(key.Text(), "Symbol.") {
		return
	}
	if object := function.First(); object.Kind() == "this" || w.isImport(object) {
		w.warn(facts.DynamicDispatch, function, 0, 0)
	}
}

func (w *walker) isImport(n node) bool {
	if n.Kind() != "identifier" {
		return false
	}
	v := w.Find(w.Str(n.Text()), facts.ValueSpace)
	return v != nil && len(v.Decls) > 0 && w.Decls[v.Decls[0]].Kind == facts.KindImport
}

// warnOfPatch notes a function that is put onto an import or its prototype. The graph
// decides whether that replaces code.
func (w *walker) warnOfPatch(target, source node, member, value exprID) {
	if w.Exprs[member].Op != facts.OpMember || !isFunction(source) || strings.Contains(target.Text(), "\n") {
		return
	}
	object := target.First()
	if object.Kind() == "member_expression" && object.Field("property").Text() == prototypeMember {
		object = object.First()
	}
	if w.isImport(object) {
		w.warn(facts.MonkeyPatching, target, member, value)
	}
}
