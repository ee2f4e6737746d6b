package typescript

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

func importDetectors() []detector {
	return []detector{
		lang.OnStatement((*walker).importStatement, "import_statement"),
		{Kinds: []string{"call_expression"}, Priority: 10, Detect: (*walker).importCall},
	}
}

// importFlags marks the imports that cannot take part in a cycle at import time.
func (w *walker) importFlags(typeOnly bool) facts.ExprFlags {
	if typeOnly || w.function != nil || w.ambient {
		return facts.Deferred
	}
	return 0
}

// isTypeOnly reports an import or export whose keyword, or each of whose items, says `type`.
func (w *walker) isTypeOnly(statement, items node) bool {
	// The text decides, since the keyword may have been hidden from the grammar.
	rest, _ := strings.CutPrefix(strings.TrimSpace(statement.Text()[len(statement.FirstToken().Text()):]), "type")
	if statement.Has("type") || strings.HasPrefix(rest, " *") {
		return true
	}
	for item := range items.Children() {
		if !item.Has("type") {
			return false
		}
	}
	return items.First().Exists()
}

func (w *walker) importOf(specifier span, flags facts.ExprFlags) exprID {
	if specifier.start == specifier.end {
		return 0
	}
	module := w.Add(facts.Expr{Op: facts.OpImport, Role: facts.ImportedModule, Flags: flags,
		Name: w.Str(w.source(specifier)), Start: specifier.start, B: specifier.end - specifier.start})
	w.imports = append(w.imports, module)
	return module
}

func (w *walker) imported(module exprID, name span, flags facts.ExprFlags) exprID {
	return w.Add(facts.Expr{Op: facts.OpExport, Role: facts.Imported, Flags: flags,
		Name: w.Str(w.source(name)), A: int32(module), Start: name.start})
}

// importedAs adds an import whose local name differs from what the module calls it.
func (w *walker) importedAs(value exprID, local span, flags facts.ExprFlags) exprID {
	return w.Add(facts.Expr{Op: facts.OpName, Role: facts.Imported, Flags: flags,
		Name: w.Str(w.source(local)), A: int32(value), Start: local.start})
}

// eachImported visits the parts of an import that bind a name.
func eachImported(statement node, visit func(item, local node)) {
	if clause := statement.Child("import_require_clause"); clause.Exists() {
		visit(clause, clause.First())
	}
	for part := range statement.Child("import_clause").Children() {
		switch part.Kind() {
		case "identifier":
			visit(part, part)
		case "namespace_import":
			visit(part, part.First())
		case "named_imports":
			for item := range part.Children() {
				if alias := item.Field("alias"); alias.Exists() {
					visit(item, alias)
				} else if item.Kind() == "import_specifier" {
					visit(item, item.Field("name"))
				}
			}
		}
	}
}

func (w *walker) importStatement(n node) {
	var items node
	if first := n.Child("import_clause").First(); first.Kind() == "named_imports" {
		items = first
	}
	source := n.Field("source")
	if !source.Exists() {
		source = n.Child("import_require_clause").Field("source")
	}
	flags := w.importFlags(w.isTypeOnly(n, items))
	module := w.importOf(inside(source), flags)
	eachImported(n, func(item, local node) {
		value := module
		switch item.Kind() {
		case "identifier":
			value = w.defaultImport(module, spanOf(local), flags)
		case "import_specifier":
			value = w.imported(module, inside(item.Field("name")), flags)
		case "import_require_clause":
			value = w.importedAs(w.Unary(facts.OpWhole, module, 0), spanOf(local), flags|facts.Deferred)
		}
		w.bindImport(spanOf(local), spanOf(n), value, facts.AnySpace)
	})
}

func (w *walker) defaultImport(module exprID, local span, flags facts.ExprFlags) exprID {
	value := w.Add(facts.Expr{Op: facts.OpExport, Name: w.Str("default"), A: int32(module)})
	return w.importedAs(value, local, flags|facts.Deferred) // the module's own reference makes the cycle
}

func (w *walker) bindImport(name, whole span, value exprID, space facts.Space) {
	d := w.declaration(facts.KindImport, name, whole)
	d.Value, d.Space = value, space
	w.define(d)
}

// importAlias handles `import a = b.c`.
func (w *walker) importAlias(n node) {
	w.bindImport(spanOf(n.First()), spanOf(n), w.qualifier(n.First().Next()), facts.AnySpace)
}

// isRequire reports require("…"), unless the file has a require of its own. One that is
// made by createRequire works like Node's.
func (w *walker) isRequire(n node) bool {
	if n.Kind() != "call_expression" || n.First().Text() != "require" || !isFixedString(n.Field("arguments").First()) {
		return false
	}
	v := w.Find(w.Str("require"), facts.ValueSpace)
	if v == nil || len(v.Decls) == 0 {
		return v == nil
	}
	d := w.Decls[v.Decls[0]]
	return d.Kind == facts.KindVariable && strings.Contains(w.source(span{d.Start, d.End}), "createRequire(")
}

// isRequired reports require("…") or a chain of its members.
func (w *walker) isRequired(n node) bool {
	for n.Kind() == "member_expression" {
		n = n.First()
	}
	return w.isRequire(n)
}

func (w *walker) importCall(n node) exprID {
	specifier := n.Field("arguments").First()
	switch {
	case n.First().Kind() == "import" && isFixedString(specifier):
		return w.builtin("Promise", w.importOf(inside(specifier), facts.Deferred))
	case w.isRequire(n):
		return w.Unary(facts.OpWhole, w.importOf(inside(specifier), w.importFlags(false)), 0)
	case specifier.Exists() && (n.First().Kind() == "import" || w.isUnbound(n.First(), "require")):
		w.warn(facts.DynamicImport, n.First(), 0, 0)
	}
	return lang.Pass
}

// requireInto declares the names in `const a = require("…")` and `const { a, b: c } = require("…")`
// as imports.
func (w *walker) requireInto(pattern, whole, source node) {
	value := w.visit(source)
	if pattern.Kind() == "identifier" {
		if w.Exprs[value].Op == facts.OpMember {
			w.SetRole(value, facts.Imported)
			w.Exprs[value].Flags |= facts.Deferred
		} else {
			value = w.importedAs(value, spanOf(pattern), facts.Deferred)
		}
		w.bindImport(spanOf(pattern), spanOf(whole), value, facts.ValueSpace)
		return
	}
	if pattern.Kind() != "object_pattern" {
		w.bindPattern(pattern, value, binder{kind: facts.KindVariable, whole: spanOf(whole)})
		return
	}
	for item := range pattern.Children() {
		key, local := item, item
		if item.Kind() == "pair_pattern" {
			key, local = item.Field("key"), item.Field("value")
		}
		if kind := local.Kind(); kind == "shorthand_property_identifier_pattern" || kind == "identifier" && key.Kind() != "computed_property_name" {
			w.bindImport(spanOf(local), spanOf(whole), w.imported(value, inside(key), facts.Deferred), facts.ValueSpace)
		} else {
			w.bindProperty(item, value, binder{kind: facts.KindVariable, whole: spanOf(whole)})
		}
	}
}
