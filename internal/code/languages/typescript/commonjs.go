package typescript

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
)

// This file handles require() and module.exports.

// usesCommonJS reports code that calls require, or names anything `exports`.
func usesCommonJS(root node) bool {
	return root.Contains(func(n node) bool {
		switch n.Kind() {
		case "identifier", "property_identifier", "shorthand_property_identifier":
			return n.Text() == "exports"
		case "subscript_expression":
			return n.First().Text() == "module"
		case "call_expression":
			return lastName(n.First()) == "require"
		}
		return false
	})
}

// isRequire reports require("…"), unless the file has a require of its own.
func (w *walker) isRequire(n node) bool {
	if n.Kind() != "call_expression" || n.First().Text() != "require" || !isFixedString(n.Field("arguments").First()) {
		return false
	}
	v := w.variable(n.First())
	return v == nil || slices.Contains(w.createdRequires, v)
}

// isRequired reports require("…") or a chain of its members.
func (w *walker) isRequired(n node) bool { return w.isRequire(firstObject(n)) }

// noteCreatedRequire handles `const require = createRequire(…)`, which works like Node's own.
func (w *walker) noteCreatedRequire(name, declarator node) {
	isCreation := func(n node) bool {
		return n.Kind() == "call_expression" && strings.HasSuffix(lastName(n.First()), "createRequire") // bundlers prefix it
	}
	if name.Text() == "require" && declarator.Contains(isCreation) {
		w.createdRequires = append(w.createdRequires, w.variable(name))
	}
}

// requireInto declares the names in `const a = require("…")` and `const { a, b: c } = require("…")`
// as imports.
func (w *walker) requireInto(pattern, whole, source node) {
	value := w.Visit(source)
	asVariables := binder{kind: facts.KindVariable, whole: whole.Span()}
	switch pattern.Kind() {
	case "identifier":
		if w.Exprs[value].Op == facts.OpMember {
			w.SetRole(value, facts.Imported)
			w.Exprs[value].Flags |= facts.Deferred
		} else {
			value = w.importedAs(value, pattern.Span(), facts.Deferred)
		}
		w.bindImport(pattern.Span(), whole.Span(), value, facts.ValueSpace)
	case "object_pattern":
		for item := range pattern.Children() {
			if key, local := plainProperty(item); local.Exists() {
				w.bindImport(local.Span(), whole.Span(), w.Imported(value, inside(key), facts.Deferred), facts.ValueSpace)
			} else {
				w.bindProperty(item, value, asVariables)
			}
		}
	default:
		w.bindPattern(pattern, value, asVariables)
	}
}

// plainProperty splits the `a` or `a: b` of a pattern. For any other item it returns zero nodes.
func plainProperty(item node) (key, local node) {
	if item.Kind() == "shorthand_property_identifier_pattern" {
		return item, item
	}
	key, local = item.Field("key"), item.Field("value")
	if local.Kind() != "identifier" || key.Kind() == "computed_property_name" {
		return node{}, node{}
	}
	return key, local
}

func (w *walker) isModuleExports(n node) bool {
	return isMember(n, "module", "exports") && w.variable(n.First()) == nil
}

func (w *walker) isExports(n node) bool {
	if w.isUnbound(n, "exports") || w.isModuleExports(n) {
		return true
	}
	return len(w.exportAliases) > 0 && slices.Contains(w.exportAliases, w.variable(n))
}

// noteExportAlias handles `const a = module.exports` and `const a = module.exports = { … }`.
func (w *walker) noteExportAlias(name, value node) {
	value = unwrap(value)
	if value.Kind() == "assignment_expression" {
		value = value.First()
	}
	if w.isJavaScript && w.function == nil && w.isExports(value) {
		w.exportAliases = append(w.exportAliases, w.variable(name))
	}
}

// ownExports is what `exports` and `module.exports` mean in their own file.
func (w *walker) ownExports() exprID {
	return w.Unary(facts.OpWhole, w.Constant(facts.Expr{Op: facts.OpImport}), 0)
}

// isCommonJSTarget reports module.exports, or a member of it.
func (w *walker) isCommonJSTarget(n node) bool {
	return w.isModuleExports(n) || n.Kind() == "member_expression" && w.isExports(n.First())
}

// commonJSExport handles an assignment to such a target, which declares an export wherever it stands.
func (w *walker) commonJSExport(n, target, value node) (exported exprID) {
	outer := w.surroundings
	w.owner, w.exporter = facts.Module, facts.Module
	w.local = false
	name := target.Field("property").Span()
	if w.isModuleExports(target) {
		for value.Kind() == "assignment_expression" && w.isExports(value.First()) { // module.exports = exports = …
			value = value.Field("right")
		}
		exported = w.exportValue(wholeExport, name, n, value)
		w.whole = exported
		w.added = nil
	} else if !isPlaceholder(value) {
		exported = w.exportMember(name, n, value)
	}
	w.surroundings = outer
	return exported
}

// isPlaceholder reports the `exports.a = exports.b = void 0` with which compilers start a file.
func isPlaceholder(value node) bool {
	last := lastAssigned(value)
	return last.Kind() == "unary_expression" && last.Has("void") && last.First().Text() == "0"
}

func (w *walker) exportMember(name span, whole, value node) exprID {
	h := holder{kind: facts.KindVariable, name: name, whole: whole.Span(), value: value, isExport: true, this: w.ownExports()}
	id := w.hold(h, memberKey{facts.Module, w.Str(w.SourceOf(name))})
	w.added = append(w.added, id)
	return w.Binding(id)
}
