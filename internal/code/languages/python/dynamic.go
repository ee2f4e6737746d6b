package python

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/walk"
)

func dynamicDetectors() []detector {
	return []detector{{Kinds: []string{"call"}, Priority: 5, Detect: (*walker).dynamicCall}}
}

func (w *walker) warn(kind facts.WarningKind, at node, culprit string, subject exprID) {
	w.Warn(facts.Warning{Kind: kind, Subject: subject}, at, culprit)
}

var isDynamicBuiltin = lang.Words("__import__ getattr setattr exec eval")

func (w *walker) dynamicCall(n node) exprID {
	callee := n.First()
	imports := callee.Text() == "__import__" || isNamePath(callee) && lastName(callee) == "import_module"
	isBuiltin := callee.Kind() == "identifier" && isDynamicBuiltin(callee.Text())
	if !imports && !isBuiltin && !isCallOf(callee, "getattr") && !w.holdsGetattr(callee) {
		return walk.Pass
	}
	call := w.call(n)
	if call == 0 {
		return 0
	}
	function := w.Operand(call)
	switch getattr := w.getattrBehind(function); {
	case getattr != 0:
		w.warn(facts.DynamicDispatch, callee, "getattr", getattr)
	case imports && !isFixedString(n.Field("arguments").First()):
		w.warn(facts.DynamicImport, callee, w.Excerpt(callee), function)
	case isCallOf(n, "exec") || isCallOf(n, "eval"):
		w.warn(facts.ExecEval, callee, callee.Text(), function)
	case isCallOf(n, "setattr"):
		w.setattr(n, w.Items(call))
	}
	return call
}

// holdsGetattr reports a local variable that was just assigned getattr(…).
func (w *walker) holdsGetattr(callee node) bool {
	if callee.Kind() != "identifier" || w.function == nil {
		return false
	}
	v := w.Current.Lookup(w.Str(callee.Text()))
	return v != nil && w.getattrBehind(v.Value()) != 0
}

// getattrBehind returns the name getattr, if e is its result, directly or through a variable.
func (w *walker) getattrBehind(e exprID) exprID {
	for w.Exprs[e].Op == facts.OpName || w.Exprs[e].Op == facts.OpGuard { // as after `if callable(method)`
		e = w.Operand(e)
	}
	if x := w.Exprs[e]; x.Op == facts.OpBinding {
		e = w.Decls[x.A].Value
	}
	if w.Exprs[e].Op != facts.OpCall {
		return 0
	}
	callee, arguments := w.Exprs[w.Operand(e)], w.Items(e)
	if callee.Op != facts.OpName || callee.Name != w.Str("getattr") || len(arguments) < 2 {
		return 0
	}
	// With a literal name and a default it is how people test for an optional method, and a text search finds it.
	if w.isLiteralName(arguments[1]) && len(arguments) > 2 {
		return 0
	}
	return w.Operand(e)
}

func (w *walker) isLiteralName(e exprID) bool {
	return w.Exprs[e].Op == facts.OpString && w.Exprs[e].Name != 0
}

// namedMember adds a reference to the member of an object that a string names.
func (w *walker) namedMember(object, literal exprID, role facts.Role) exprID {
	name := w.Exprs[literal]
	return w.Add(facts.Expr{Op: facts.OpMember, Role: role, Name: name.Name, A: int32(object), Start: name.Start})
}

func (w *walker) setattr(n node, arguments []exprID) {
	if len(arguments) != 3 || !w.isLiteralName(arguments[1]) {
		return
	}
	member := w.namedMember(arguments[0], arguments[1], facts.Written)
	w.warnOfPatch(n.First(), n.Field("arguments").First(), member, arguments[2])
}

// warnOfPatch notes that a member of an object is given a value. The graph decides whether that replaces code.
func (w *walker) warnOfPatch(at, object node, member, value exprID) {
	if firstObject(object).Text() == "sys" || isFromModuleTable(object) { // its attributes are there to be set
		return
	}
	target := w.Excerpt(object) + "." + w.Text(w.Exprs[member].Name)
	w.Warn(facts.Warning{Kind: facts.MonkeyPatching, Subject: member, Value: value}, at, target)
}

// warnIfUnusual leaves it to the graph, which knows where the name comes from.
func (w *walker) warnIfUnusual(kind facts.WarningKind, n node, value exprID) {
	for n.Kind() == "call" && w.Exprs[value].Op == facts.OpCall {
		n, value = n.First(), w.Operand(value)
	}
	for w.Exprs[value].Op == facts.OpMember {
		value = w.Operand(value)
	}
	if w.Exprs[value].Op == facts.OpName {
		w.warn(kind, n, w.Excerpt(n), value)
	}
}

// Packages whose decorators and metaclasses most Python programmers know on sight.
var everydayPackages = lang.Words(`attr attrs typing_extensions pytest pytest_asyncio mock hypothesis click typer
	pydantic django rest_framework flask fastapi sqlalchemy celery six asgiref jinja2`)

func isEveryday(external string) bool {
	top, _, _ := strings.Cut(external, ".")
	if name, isBuiltin := strings.CutPrefix(external, "builtins."); isBuiltin {
		// An unbound name is taken for a built-in, but only these are.
		return name == "property" || name == "staticmethod" || name == "classmethod" || name == "type" || name == "object"
	}
	return standardModules(top) || everydayPackages(top)
}
