package typescript

import (
	"cmp"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
	"xfile/internal/code/walk"
)

// moduleState is what the walk has learned about the file's imports and exports.
type moduleState struct {
	stars, globals, imports []exprID
	// isModule is set if the file has an import or export statement.
	isModule bool

	// exportAliases holds the variables that are another name for module.exports, and createdRequires those for require.
	exportAliases, createdRequires []*scope.Variable
	// whole is what was assigned to module.exports, and added the exports that follow it.
	whole exprID
	added []declID
}

func exportDetectors() []detector {
	return []detector{walk.OnStatement((*walker).exportStatement, "export_statement")}
}

// hoistFile announces the file's top-level names, and exports those that need no `export`.
func (w *walker) hoistFile(roots []node) {
	w.isModule = slices.ContainsFunc(roots, func(root node) bool { return root.Has("import_statement") || root.Has("export_statement") })
	// What a script declares is global.
	isScript := !w.isModule && (!w.isJavaScript || !slices.ContainsFunc(roots, usesCommonJS))
	exportsAll := isScript || w.ambient && !slices.ContainsFunc(roots, listsExports)
	for _, root := range roots {
		w.hoistVars(root)
		w.hoistAll(root, exportsAll)
	}
	if !w.isModule {
		w.global = true
		w.Flags |= facts.OwnDefault
		w.addGlobals(w.rows...)
	}
}

// addGlobals lets other files see some exports without an import.
func (w *walker) addGlobals(exports ...memberKey) {
	for _, key := range exports {
		w.globals = append(w.globals, w.Add(facts.Expr{Op: facts.OpString, Name: key.name}))
	}
}

func (w *walker) finishExports() {
	// Only now is a function known that was exported above its declaration.
	if whole := w.containerOf(w.whole); whole != 0 {
		for _, id := range w.added {
			w.Grow(w.row(w.ownKey(whole, w.Name(id))).slot, w.Binding(id))
		}
	}
	hasKnownExports := w.isModule || w.whole != 0 || len(w.added) > 0
	if w.isJavaScript && !hasKnownExports { // it may export in some way that we cannot follow
		w.Flags |= facts.OpenExports
	}
	if len(w.imports) > 0 {
		w.export(w.Str(importsKey), w.Operation(facts.OpTuple, 0, w.imports...))
	}
	w.Stars = w.List(w.stars...)
	w.Globals = w.List(w.globals...)
}

// listsExports reports an `export { … }` or `export =`. Without one, a block of
// declarations exports all of them.
func listsExports(block node) bool {
	for n := range block.Children() {
		if n.Kind() == "export_statement" && !n.Field("declaration").Exists() {
			return true
		}
	}
	return false
}

func (w *walker) exportStatement(n node) {
	w.decorators(n)
	switch declaration := n.Field("declaration"); {
	case declaration.Exists(): // hoisting has exported its name
		w.declare(declaration, n)
		if n.Has("default") {
			w.exportAsDefault(declaration)
		}
	case n.Has("default"):
		w.exportValue(defaultExport, n.Child("default").Span(), n, n.Field("value"))
	case n.Has("="):
		w.exportValue(wholeExport, n.FirstToken().Span(), n, n.First())
	case n.Field("source").Exists():
		w.reexport(n)
	default:
		for item := range n.Child("export_clause").Children() {
			w.export(w.exportedName(item), w.readEither(item.Field("name")))
		}
	}
}

func (w *walker) exportAsDefault(declaration node) {
	space := facts.ValueSpace
	if declaration.Kind() == "interface_declaration" {
		space = facts.TypeSpace
	}
	if name := w.Str(declaration.Field("name").Text()); name != 0 {
		w.export(w.Str(defaultExport), w.Hoist(name, space).Slot())
	}
}

func (w *walker) exportedName(specifier node) facts.Str {
	return w.Str(w.SourceOf(inside(cmp.Or(specifier.Field("alias"), specifier.Field("name")))))
}

// readEither reads a name as the value and the type that it may both be.
func (w *walker) readEither(n node) exprID {
	x := facts.Expr{Op: facts.OpName, Role: facts.Read, Name: w.Str(n.Text()), Start: n.Start()}
	for _, space := range [...]facts.Space{facts.ValueSpace, facts.TypeSpace} {
		if v := w.Find(x.Name, space); v != nil {
			x.A = int32(w.Union(exprID(x.A), v.Slot()))
		}
	}
	return w.Add(x)
}

func (w *walker) reexport(n node) {
	clause, namespace := n.Child("export_clause"), n.Child("namespace_export")
	flags := w.importFlags(w.isTypeOnly(n, clause))
	module := w.importOf(inside(n.Field("source")), flags)
	switch {
	case namespace.Exists():
		name := cmp.Or(namespace.First(), namespace.Child("default"))
		id := w.declareRenamed(name, n, module)
		w.export(w.Decls[id].Name, w.Binding(id))
	case clause.Exists():
		for item := range clause.Children() {
			value := w.Imported(module, inside(item.Field("name")), flags)
			if alias := item.Field("alias"); alias.Exists() {
				w.declareRenamed(alias, n, value)
			}
			w.export(w.exportedName(item), value)
		}
	case w.exporter == facts.Module:
		w.stars = append(w.stars, module)
	}
}

// declareRenamed declares the name after the `as` of a re-export, which is in no scope.
func (w *walker) declareRenamed(name, statement node, value exprID) declID {
	d := w.declaration(facts.KindImport, inside(name), statement.Span())
	d.Value = value
	return w.Declare(d)
}

// exportValue exports an expression. One that has no name of its own is declared at a word
// of its statement.
func (w *walker) exportValue(key string, word span, whole, value node) exprID {
	var exported exprID
	switch inner := unwrap(value); {
	case value.Kind() == "identifier":
		exported = w.readEither(value)
	case w.isRequired(value):
		exported = w.Visit(value)
	case value.Kind() == "member_expression" && isNamePath(value):
		// It is another name for that member, unless the member cannot be found.
		d := w.declaration(facts.KindVariable, word, whole.Span())
		d.Flags, d.Value = facts.Exporting, w.Visit(value)
		exported = w.Binding(w.Declare(d))
	default:
		h := holder{kind: facts.KindVariable, name: word, whole: whole.Span(), value: value, isExport: true}
		if name := inner.Field("name"); name.Exists() && (isFunction(inner) || inner.Kind() == "class") {
			h.name = name.Span()
		}
		h.namesMembers = key == wholeExport
		exported = w.Binding(w.hold(h, memberKey{}))
	}
	w.export(w.Str(key), exported)
	return exported
}
