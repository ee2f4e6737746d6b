package typescript

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
)

func importDetectors() []detector {
	return []detector{
		walk.OnStatement((*walker).importStatement, "import_statement"),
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
	// The grammar lacks `export type *`, so repair hides that keyword.
	keyword := statement.FirstToken()
	if statement.Has("type") || w.HiddenBetween(keyword, keyword.NextToken()) == "type" {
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
	if specifier.IsEmpty() {
		return 0
	}
	module := w.Import(w.SourceOf(specifier), specifier, flags)
	w.imports = append(w.imports, module)
	return module
}

// importedAs adds an import whose local name differs from what the module calls it.
func (w *walker) importedAs(value exprID, local span, flags facts.ExprFlags) exprID {
	return w.Add(facts.Expr{Op: facts.OpName, Role: facts.Imported, Flags: flags,
		Name: w.Str(w.SourceOf(local)), A: int32(value), Start: local.Start})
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
			value = w.defaultImport(module, local.Span(), flags)
		case "import_specifier":
			value = w.Imported(module, inside(item.Field("name")), flags)
		case "import_require_clause":
			value = w.importedAs(w.Unary(facts.OpWhole, module, 0), local.Span(), flags|facts.Deferred)
		}
		w.bindImport(local.Span(), n.Span(), value, facts.AnySpace)
	})
}

func (w *walker) defaultImport(module exprID, local span, flags facts.ExprFlags) exprID {
	value := w.Add(facts.Expr{Op: facts.OpExport, Name: w.Str(defaultExport), A: int32(module)})
	return w.importedAs(value, local, flags|facts.Deferred) // the module's own reference makes the cycle
}

func (w *walker) bindImport(name, whole span, value exprID, space facts.Space) {
	d := w.declaration(facts.KindImport, name, whole)
	d.Value, d.Space = value, space
	w.define(d)
}

// importAlias handles `import a = b.c`.
func (w *walker) importAlias(n node) {
	w.bindImport(n.First().Span(), n.Span(), w.qualifier(n.First().Next()), facts.AnySpace)
}

func (w *walker) importCall(n node) exprID {
	specifier := n.Field("arguments").First()
	switch {
	case n.First().Kind() == "import" && isFixedString(specifier):
		return w.Builtin("Promise", w.importOf(inside(specifier), facts.Deferred))
	case w.isRequire(n):
		return w.Unary(facts.OpWhole, w.importOf(inside(specifier), w.importFlags(false)), 0)
	case specifier.Exists() && (n.First().Kind() == "import" || w.isUnbound(n.First(), "require")):
		w.warn(facts.DynamicImport, n.First(), 0, 0)
	}
	return walk.Pass
}
