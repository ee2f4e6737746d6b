package golang

import (
	"slices"

	"xfile/internal/code/facts"
)

// warnOfReflection notes a method that is found by its name, and code that is loaded at run
// time. The graph decides whether the project has a function of that name itself.
func (w *walker) warnOfReflection(function node, callee exprID) {
	switch name := function.Field("field"); {
	case name.Text() == "MethodByName" && w.imports("reflect"):
		w.Warn(facts.Warning{Kind: facts.DynamicDispatch, Subject: callee}, name, name.Text())
	case name.Text() == "Open" && function.First().Text() == "plugin" && w.imports("plugin"):
		w.Warn(facts.Warning{Kind: facts.DynamicImport, Subject: callee}, function, "plugin.Open")
	}
}

func (w *walker) imports(path string) bool {
	return slices.ContainsFunc(w.plainImports, func(module exprID) bool { return w.Exprs[module].Name == w.Str(path) })
}
