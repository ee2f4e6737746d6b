package typescript

import (
	"cmp"

	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
)

func declarationDetectors() []detector {
	return []detector{
		walk.OnStatement(func(w *walker, n node) { w.declare(n, n) },
			"lexical_declaration", "variable_declaration", "function_declaration", "generator_function_declaration",
			"function_signature", "class_declaration", "abstract_class_declaration", "interface_declaration",
			"type_alias_declaration", "enum_declaration", "internal_module", "module", "ambient_declaration", "import_alias"),
	}
}

// declare walks a declaration. whole includes any `export` or `declare` before it.
func (w *walker) declare(n, whole node) {
	define := func(kind facts.Kind, flags facts.DeclFlags) declID {
		d := w.declaration(kind, n.Field("name").Span(), whole.Span())
		d.Flags |= flags
		return w.define(d)
	}
	switch n.Kind() {
	case "lexical_declaration", "variable_declaration":
		w.variables(n, whole)
	case "function_declaration", "generator_function_declaration":
		w.declareDocOverloads(w.declaration(facts.KindFunction, n.Field("name").Span(), whole.Span()), n, w.define)
		w.functionBody(define(facts.KindFunction, 0), n, callable{doc: w.docBefore(whole.Start())})
	case "function_signature":
		w.functionBody(define(facts.KindFunction, facts.Bodiless), n, callable{doc: w.docBefore(whole.Start())})
	case "class_declaration", "abstract_class_declaration":
		w.classBody(define(facts.KindClass, 0), n, w.docBefore(whole.Start()))
	case "interface_declaration":
		w.interfaceBody(define(facts.KindInterface, 0), n)
	case "type_alias_declaration":
		w.typeAlias(define(facts.KindAlias, 0), n)
	case "enum_declaration":
		w.enumBody(define(facts.KindEnum, 0), n)
	case "internal_module", "module":
		w.namespace(namespacePath(n.Field("name")), n.Field("body"), whole)
	case "import_alias":
		w.importAlias(n)
	case "ambient_declaration":
		w.ambientDeclaration(n, whole)
	default:
		w.Visit(n)
	}
}

// variables walks a const, let or var. The first of its names also covers the keywords, and an only one the whole statement.
func (w *walker) variables(n, whole node) {
	for declarator := range n.Children() {
		extent := declarator.Span()
		if declarator == n.First() {
			extent.Start = whole.Start()
			if !declarator.Next().Exists() {
				extent.End = whole.End()
			}
		}
		w.declarator(declarator, extent, n.FirstToken().Kind())
	}
}

func (w *walker) declarator(n node, whole span, keyword string) {
	pattern, annotation, value := n.Field("name"), n.Field("type"), n.Field("value")
	switch {
	case n.Kind() != "variable_declarator":
		w.Visit(n)
	case !annotation.Exists() && w.isRequired(value) && w.docBefore(whole.Start).tag("type") == nil:
		w.requireInto(pattern, n, value)
	case pattern.Kind() == "identifier":
		w.hold(holder{kind: facts.KindVariable, name: pattern.Span(), whole: whole, annotation: annotation, value: value,
			keyword: keyword, isVariable: true}, memberKey{})
		w.noteExportAlias(pattern, value)
		w.noteCreatedRequire(pattern, n)
	default:
		destructured := w.locally(func() exprID {
			written, _ := w.writtenType(annotation, w.docBefore(whole.Start))
			declared := w.Typed(written)
			given := w.expecting(value, declared)
			return cmp.Or(declared, given)
		})
		w.bindPattern(pattern, destructured, binder{kind: facts.KindVariable, whole: whole})
	}
}

func (w *walker) typeAlias(id declID, n node) {
	w.inScopeOf(id, func() {
		w.typeParameters(id, n.Field("type_parameters"), nil)
		w.SetType(id, w.annotation(n.Field("value")))
	})
	w.describeType(id, "type", walk.Between(n.Field("name").End(), n.Field("value").End()), w.docBefore(w.Decls[id].Start))
}

func (w *walker) enumBody(id declID, n node) {
	w.describeType(id, "enum", span{}, w.docBefore(w.Decls[id].Start))
	w.inScopeOf(id, func() {
		for item := range n.Field("body").Children() {
			w.enumMember(id, item)
		}
	})
}

// enumMember gives each member a literal of its own as its value, by which unions are told apart.
func (w *walker) enumMember(enum declID, item node) {
	name, source := cmp.Or(item.Field("name"), item), item.Field("value")
	d := w.declaration(facts.KindField, inside(name), item.Span())
	d.Value = w.Visit(source)
	if w.Exprs[d.Value].Op != facts.OpLiteral {
		class := facts.NumberLiteral
		if source.Kind() == "string" || source.Kind() == "template_string" {
			class = facts.StringLiteral
		}
		d.Value = w.literal(w.Name(enum)+"."+w.Text(d.Name), class)
	}
	id := w.addMember(memberKey{w.Decls[enum].First, d.Name}, d)
	w.Grow(w.Hoist(d.Name, facts.ValueSpace).Slot(), w.Binding(id)) // later members may name it plainly
	w.SetValue(enum, w.Union(w.Decls[enum].Value, d.Value))
	w.describeHolder(id, holder{value: source}, span{}, w.docBefore(item.Start()))
}
