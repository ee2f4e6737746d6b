package python

import (
	"strings"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

func dynamicDetectors() []detector {
	return []detector{{Kinds: []string{"call"}, Priority: 5, Detect: (*walker).dynamicCall}}
}

func (w *walker) warn(kind facts.WarningKind, at node, culprit string, subject exprID) {
	culprit, _, _ = strings.Cut(culprit, "\n")
	w.Warnings = append(w.Warnings, facts.Warning{Kind: kind, Start: at.Start(), End: at.End(),
		Subject: subject, Text: w.Str(text.Shorten(culprit, maxValue))})
}

func (w *walker) dynamicCall(n node) exprID {
	callee := n.First()
	name := callee.Text()
	if callee.Kind() == "call" {
		name = callee.First().Text()
	}
	imports := name == "__import__" || lastName(callee) == "import_module" && callee.Kind() != "call"
	if !imports && name != "getattr" && name != "exec" && name != "eval" && name != "setattr" && !w.holdsGetattr(callee) {
		return lang.Pass
	}
	value := w.call(n)
	if value == 0 {
		return 0
	}
	called := exprID(w.Exprs[value].A)
	switch getattr := w.getattrBehind(called); {
	case getattr != 0:
		w.warn(facts.DynamicDispatch, callee, "getattr", getattr)
	case imports:
		if module := n.Field("arguments").First(); module.Kind() != "string" || module.Has("interpolation") {
			w.warn(facts.DynamicImport, callee, name, called)
		}
	case callee.Kind() != "identifier":
	case name == "exec" || name == "eval":
		w.warn(facts.ExecEval, callee, name, called)
	case name == "setattr":
		w.setattr(n, w.ExprList(facts.List(w.Exprs[value].B)))
	}
	return value
}

// holdsGetattr reports a local variable that was just assigned getattr(…).
func (w *walker) holdsGetattr(callee node) bool {
	if callee.Kind() != "identifier" || w.function == nil {
		return false
	}
	v := w.Current.Lookup(w.Str(callee.Text()))
	return v != nil && w.getattrBehind(v.Value()) != 0
}

// getattrBehind returns the name getattr, if e is its result for a computed attribute.
// With a literal attribute it is how people test for an optional method, and a text
// search finds it.
func (w *walker) getattrBehind(e exprID) exprID {
	x := w.Exprs[e]
	if x.Op == facts.OpName {
		x = w.Exprs[x.A]
	}
	if x.Op == facts.OpBinding {
		x = w.Exprs[w.Decls[x.A].Value]
	}
	if x.Op != facts.OpCall || w.Exprs[x.A].Op != facts.OpName || w.Exprs[x.A].Name != w.Str("getattr") {
		return 0
	}
	arguments := w.ExprList(facts.List(x.B))
	if len(arguments) < 2 || w.isLiteralName(arguments[1]) && len(arguments) > 2 {
		return 0
	}
	return exprID(x.A)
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
	w.warnOfPatch(n.First(), n.Field("arguments").First().Text()+"."+w.Text(w.Exprs[member].Name), member, arguments[2])
}

func (w *walker) warnOfPatch(at node, target string, member, value exprID) {
	// The attributes of sys are there to be set.
	if !strings.HasPrefix(target, "sys.") {
		w.warn(facts.MonkeyPatching, at, target, member)
		w.Warnings[len(w.Warnings)-1].Value = value
	}
}

// warnIfUnusual leaves it to the graph, which knows where the name comes from.
func (w *walker) warnIfUnusual(kind facts.WarningKind, n node, value exprID) {
	for n.Kind() == "call" && w.Exprs[value].Op == facts.OpCall {
		n, value = n.First(), exprID(w.Exprs[value].A)
	}
	for w.Exprs[value].Op == facts.OpMember {
		value = exprID(w.Exprs[value].A)
	}
	if w.Exprs[value].Op == facts.OpName {
		w.warn(kind, n, n.Text(), value)
	}
}

// Packages whose decorators and metaclasses most Python programmers know on sight.
var everydayPackages = wordSet(`attr attrs typing_extensions pytest pytest_asyncio mock hypothesis click typer
	pydantic django rest_framework flask fastapi sqlalchemy celery six asgiref jinja2`)

func isEveryday(external string) bool {
	top, _, _ := strings.Cut(external, ".")
	if name, isBuiltin := strings.CutPrefix(external, "builtins."); isBuiltin {
		// An unbound name is taken for a built-in, but only these are.
		return name == "property" || name == "staticmethod" || name == "classmethod" || name == "type" || name == "object"
	}
	return standardModules[top] || everydayPackages[top]
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
