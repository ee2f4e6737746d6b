package python

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
)

func patchDetectors() []detector {
	return []detector{{Kinds: []string{"call"}, Priority: 6, Detect: (*walker).patchCall}}
}

// patchCall reads the target of mock.patch and its like as a reference, since patching what does not exist fails.
func (w *walker) patchCall(n node) exprID {
	function := n.First()
	if !isPatcher(function) || mayCreate(n.Field("arguments")) {
		return walk.Pass
	}
	call := w.call(n)
	arguments := w.Items(call)
	if len(arguments) == 0 {
		return call
	}
	target := arguments[0]
	first := w.Exprs[target]
	isPath := first.Role == facts.Mentioned
	if isPath {
		target = w.patchedPath(w.Text(first.Name), first.Start)
	}
	if takesMemberName(lastName(function), isPath) && len(arguments) > 1 && w.isLiteralName(arguments[1]) {
		w.namedMember(target, arguments[1], facts.Read)
	}
	return call
}

// takesMemberName reports a patcher whose second argument names a member of its first.
func takesMemberName(patcher string, isGivenPath bool) bool {
	switch patcher {
	case "object", "spy":
		return true
	case "setattr", "delattr": // a path ends in the member already
		return !isGivenPath
	}
	return false
}

// isPatcher knows unittest.mock, pytest-mock's mocker and pytest's monkeypatch by their usual names.
// The patch method of an HTTP client is none.
func isPatcher(function node) bool {
	owner := lastName(function.Field("object"))
	switch lastName(function) {
	case "patch":
		return function.Kind() == "identifier" || owner == "mock" || strings.HasSuffix(owner, "mocker")
	case "object", "dict":
		return function.Kind() == "attribute" && isPatcher(function.Field("object"))
	case "spy":
		return strings.HasSuffix(owner, "mocker")
	case "setattr", "delattr":
		return strings.HasSuffix(owner, "monkeypatch")
	}
	return false
}

func mayCreate(arguments node) bool {
	return keywordValue(arguments, "create").Exists() || keywordValue(arguments, "raising").Exists()
}

// patchedPath adds a reference for each part of a dotted path, and returns the last.
func (w *walker) patchedPath(dotted string, start int32) (last exprID) {
	for name := range strings.SplitSeq(strings.ReplaceAll(dotted, ":", "."), ".") {
		x := facts.Expr{Op: facts.OpMember, Role: facts.Patched, Name: w.Str(name), A: int32(last), Start: start}
		if last == 0 {
			x.Op, x.B = facts.OpImport, int32(len(name))
		}
		last = w.Add(x)
		start += int32(len(name) + len("."))
	}
	return last
}
