package typescript

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/scope"
)

// moduleState is what the walk has learned about the file's exports.
type moduleState struct {
	stars, globals, imports []exprID
	// exportAliases holds the variables that are another name for module.exports.
	exportAliases []*scope.Variable
	// whole is what was assigned to module.exports, and added the exports that follow it.
	whole    exprID
	added    []declID
	isModule bool
}

func exportDetectors() []detector {
	return []detector{lang.OnStatement((*walker).exportStatement, "export_statement")}
}

// program walks a file, which has several roots only if isolate has split it.
func (w *walker) program(roots []node) {
	isModule := slices.ContainsFunc(roots, func(root node) bool { return root.Has("import_statement") || root.Has("export_statement") })
	isScript := !isModule && !strings.Contains(w.text, "exports") && !strings.Contains(w.text, "require(")
	exportsAll := isScript || !isModule && !w.isJavaScript || w.ambient && !slices.ContainsFunc(roots, listsExports)
	w.isModule, w.global = isModule, !isModule
	for _, root := range roots {
		w.hoistVars(root)
		w.hoistAll(root, exportsAll)
	}
	if !isModule {
		w.Flags |= facts.OwnDefault
		for _, key := range w.rows {
			w.globals = append(w.globals, w.Add(facts.Expr{Op: facts.OpString, Name: key.name}))
		}
	}
	if w.isJavaScript {
		w.Flags |= facts.CommentTypes
		w.docDeclarations()
	}
	for _, root := range roots {
		w.statements(root)
	}
	// Only now is a function known that was exported above its declaration.
	if whole := w.containerOf(w.whole); whole != 0 {
		for _, id := range w.added {
			w.Grow(w.row(w.ownKey(whole, w.Name(id))).slot, w.Binding(id))
		}
	}
	if w.isJavaScript && !isModule && w.whole == 0 && len(w.added) == 0 { // it exports in some way that we cannot follow
		w.Flags |= facts.OpenExports
	}
	if len(w.imports) > 0 {
		w.export(w.Str(importsKey), w.operation(facts.OpTuple, 0, w.imports...))
	}
	w.Stars, w.Globals = w.list(w.stars...), w.list(w.globals...)
	doc := w.Prose(w.fileDoc())
	w.Detail(facts.Module).Doc = doc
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
	declaration, value, isDefault := n.Field("declaration"), n.Field("value"), n.Has("default")
	switch {
	case declaration.Exists():
		w.declare(declaration, n)
		if name := w.Str(declaration.Field("name").Text()); isDefault && name != 0 {
			space := facts.ValueSpace
			if declaration.Kind() == "interface_declaration" {
				space = facts.TypeSpace
			}
			w.export(w.Str("default"), w.Hoist(name, space).Slot())
		}
	case isDefault:
		w.exportValue("default", spanOf(n.Child("default")), n, value)
	case n.Has("="):
		w.exportValue(wholeExport, spanOf(n.FirstToken()), n, n.First())
	case n.Field("source").Exists():
		w.reexport(n)
	default:
		for item := range n.Child("export_clause").Children() {
			w.export(w.exportedName(item), w.readEither(item.Field("name")))
		}
	}
}

func (w *walker) exportedName(specifier node) facts.Str {
	name := specifier.Field("alias")
	if !name.Exists() {
		name = specifier.Field("name")
	}
	return w.Str(w.source(inside(name)))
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
	clause := n.Child("export_clause")
	flags := w.importFlags(w.isTypeOnly(n, clause))
	module := w.importOf(inside(n.Field("source")), flags)
	switch alias := n.Child("namespace_export"); {
	case alias.Exists():
		name := alias.FirstToken()
		for next := name; next.Exists(); next = next.NextToken() {
			name = next
		}
		d := w.declaration(facts.KindImport, inside(name), spanOf(n))
		d.Value = module
		w.export(d.Name, w.Binding(w.Declare(d)))
	case clause.Exists():
		for item := range clause.Children() {
			value := w.imported(module, inside(item.Field("name")), flags)
			if alias := item.Field("alias"); alias.Exists() {
				d := w.declaration(facts.KindImport, inside(alias), spanOf(n))
				d.Value = value
				w.Declare(d)
			}
			w.export(w.exportedName(item), value)
		}
	case w.exporter == facts.Module:
		w.stars = append(w.stars, module)
	}
}

// exportValue exports an expression. One that has no name of its own is declared at a word
// of its statement.
func (w *walker) exportValue(key string, word span, whole, value node) exprID {
	var exported exprID
	switch inner := unwrap(value); {
	case value.Kind() == "identifier":
		exported = w.readEither(value)
	case w.isRequired(value):
		exported = w.visit(value)
	case value.Kind() == "member_expression" && isNamePath(value):
		// It is another name for that member, unless the member cannot be found.
		d := w.declaration(facts.KindVariable, word, spanOf(whole))
		d.Flags, d.Value = facts.Exporting, w.visit(value)
		exported = w.Binding(w.Declare(d))
	default:
		h := holder{kind: facts.KindVariable, name: word, whole: spanOf(whole), value: value, isExport: true}
		if name := inner.Field("name"); name.Exists() && (isFunction(inner) || inner.Kind() == "class") {
			h.name = spanOf(name)
		}
		h.namesMembers = key == wholeExport
		exported = w.Binding(w.hold(h, memberKey{}))
	}
	w.export(w.Str(key), exported)
	return exported
}

// isNamePath reports a name, or a chain of members of one.
func isNamePath(n node) bool {
	for n.Kind() == "member_expression" {
		n = n.First()
	}
	return n.Kind() == "identifier"
}

// isUnbound reports an identifier with the given text that the file does not declare.
func (w *walker) isUnbound(n node, name string) bool {
	return n.Text() == name && w.Find(w.Str(name), facts.ValueSpace) == nil
}

func (w *walker) isModuleExports(n node) bool {
	return n.Kind() == "member_expression" && n.Field("property").Text() == "exports" && w.isUnbound(n.First(), "module")
}

func (w *walker) isExports(n node) bool {
	return w.isUnbound(n, "exports") || w.isModuleExports(n) ||
		len(w.exportAliases) > 0 && n.Kind() == "identifier" && slices.Contains(w.exportAliases, w.Find(w.Str(n.Text()), facts.ValueSpace))
}

// noteExportAlias handles `const a = module.exports` and `const a = module.exports = { … }`.
func (w *walker) noteExportAlias(name, value node) {
	value = unwrap(value)
	if value.Kind() == "assignment_expression" {
		value = value.First()
	}
	if w.isJavaScript && w.function == nil && w.isExports(value) {
		w.exportAliases = append(w.exportAliases, w.Find(w.Str(name.Text()), facts.ValueSpace))
	}
}

// ownExports is what `exports` and `module.exports` mean in their own file.
func (w *walker) ownExports() exprID {
	return w.Unary(facts.OpWhole, w.constant(facts.Expr{Op: facts.OpImport}), 0)
}

// commonJSExport handles an assignment to module.exports or to a member of it.
func (w *walker) commonJSExport(n, target, value node) (exported exprID, ok bool) {
	outer := w.surroundings
	defer func() { w.surroundings = outer }()
	switch {
	case w.isModuleExports(target):
		w.owner, w.exporter, w.local = facts.Module, facts.Module, false
		for value.Kind() == "assignment_expression" && w.isExports(value.First()) {
			value = value.Field("right")
		}
		exported = w.exportValue(wholeExport, spanOf(target.Field("property")), n, value)
		w.whole, w.added = exported, nil
	case target.Kind() == "member_expression" && w.isExports(target.First()):
		if isPlaceholder(value) {
			return 0, true
		}
		w.owner, w.exporter, w.local = facts.Module, facts.Module, false
		exported = w.exportMember(spanOf(target.Field("property")), n, value)
	default:
		return 0, false
	}
	return exported, true
}

// isPlaceholder reports the `exports.a = exports.b = void 0` with which compilers start a file.
func isPlaceholder(value node) bool { return lastAssigned(value).Text() == "void 0" }

// lastAssigned returns the c of `a = b = c`.
func lastAssigned(value node) node {
	for value.Kind() == "assignment_expression" {
		value = value.Field("right")
	}
	return value
}

func (w *walker) exportMember(name span, whole, value node) exprID {
	key := memberKey{facts.Module, w.Str(w.source(name))}
	id := w.hold(holder{kind: facts.KindVariable, name: name, whole: spanOf(whole), value: value, isExport: true, this: w.ownExports()}, key)
	w.added = append(w.added, id)
	return w.Binding(id)
}
