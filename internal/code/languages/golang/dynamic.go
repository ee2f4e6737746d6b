package golang

import (
	"slices"

	"xfile/internal/code/facts"
)

// warnOfReflection notes a method that is found by its name, and code that is loaded at run
// time. The graph decides whether the project has a function of that name itself.
func (w *walker) warnOfReflection(function node, callee exprID) {
	if function.Kind() != "selector_expression" {
		return
	}
	warning := facts.Warning{Start: function.Start(), End: function.End(), Subject: callee}
	switch name := function.Field("field"); {
	case name.Text() == "MethodByName" && w.imports("reflect"):
		warning.Kind, warning.Start, warning.Text = facts.DynamicDispatch, name.Start(), w.Str(name.Text())
	case function.Text() == "plugin.Open" && w.imports("plugin"):
		warning.Kind, warning.Text = facts.DynamicImport, w.Str(function.Text())
	default:
		return
	}
	w.Warnings = append(w.Warnings, warning)
}

func (w *walker) imports(path string) bool {
	return slices.ContainsFunc(w.unnamed, func(module exprID) bool { return w.Exprs[module].Name == w.Str(path) })
}
