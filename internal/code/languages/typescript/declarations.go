package typescript

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

func declarationDetectors() []detector {
	return []detector{
		lang.OnStatement(func(w *walker, n node) { w.declare(n, n) },
			"lexical_declaration", "variable_declaration", "function_declaration", "generator_function_declaration",
			"function_signature", "class_declaration", "abstract_class_declaration", "interface_declaration",
			"type_alias_declaration", "enum_declaration", "internal_module", "module", "ambient_declaration", "import_alias"),
	}
}

// declare walks a declaration. whole includes any `export` or `declare` before it.
func (w *walker) declare(n, whole node) {
	name := spanOf(n.Field("name"))
	switch n.Kind() {
	case "lexical_declaration", "variable_declaration":
		for declarator := n.First(); declarator.Exists(); declarator = declarator.Next() {
			extent := spanOf(declarator)
			if declarator == n.First() {
				if extent.start = whole.Start(); !declarator.Next().Exists() {
					extent.end = whole.End()
				}
			}
			w.declarator(declarator, extent, n.FirstToken().Kind())
		}
	case "function_declaration", "generator_function_declaration", "function_signature":
		d := w.declaration(facts.KindFunction, name, spanOf(whole))
		if n.Kind() == "function_signature" {
			d.Flags |= facts.Bodiless
		}
		w.functionBody(w.define(d), n, callable{doc: w.docBefore(whole.Start())})
	case "class_declaration", "abstract_class_declaration":
		w.classBody(w.define(w.declaration(facts.KindClass, name, spanOf(whole))), n, w.docBefore(whole.Start()))
	case "interface_declaration":
		w.interfaceBody(w.define(w.declaration(facts.KindInterface, name, spanOf(whole))), n)
	case "type_alias_declaration":
		w.typeAlias(w.define(w.declaration(facts.KindAlias, name, spanOf(whole))), n)
	case "enum_declaration":
		w.enumBody(w.define(w.declaration(facts.KindEnum, name, spanOf(whole))), n)
	case "internal_module", "module":
		w.namespace(namespacePath(n.Field("name")), n.Field("body"), whole)
	case "import_alias":
		w.importAlias(n)
	case "ambient_declaration":
		outer := w.surroundings
		if w.ambient = true; !n.Has("global") {
			w.declare(n.First(), whole)
		} else if w.exporter == facts.Module {
			w.global = true
			w.statements(n.First())
		}
		w.surroundings = outer
	default:
		w.visit(n)
	}
}

func (w *walker) declarator(n node, whole span, keyword string) {
	pattern, annotation, value := n.Field("name"), n.Field("type"), n.Field("value")
	switch {
	case n.Kind() != "variable_declarator":
		w.visit(n)
	case !annotation.Exists() && w.isRequired(value) && w.docBefore(whole.start).tag("type") == nil:
		w.requireInto(pattern, n, value)
	case pattern.Kind() == "identifier":
		w.hold(holder{kind: facts.KindVariable, name: spanOf(pattern), whole: whole, annotation: annotation, value: value,
			keyword: keyword, isVariable: true}, memberKey{})
		w.noteExportAlias(pattern, value)
	default:
		outer := w.surroundings
		w.local = true
		written, _ := w.writtenType(annotation, w.docBefore(whole.start))
		declared := w.Unary(facts.OpTyped, written, 0)
		given := w.expecting(value, declared)
		if w.surroundings = outer; declared != 0 {
			given = declared
		}
		w.bindPattern(pattern, given, binder{kind: facts.KindVariable, whole: whole})
	}
}

// holder is a variable, field or property, with what it is given.
type holder struct {
	kind              facts.Kind
	flags             facts.DeclFlags
	name, whole       span
	annotation, value node
	// keyword is const, let or var.
	keyword string
	// expected is what the place wants of the value, and this what a function there is called on.
	expected, this exprID
	receiver       receiver
	// isVariable is set if the name is in scope, and isExport if it only serves as an export.
	isVariable, isExport bool
	// namesMembers is set if an object's members are known by their own names alone.
	namesMembers bool
}

// hold declares a holder: in scope, as the member key, or neither. One that is given a
// function or class, and no type, is declared as that function or class.
func (w *walker) hold(h holder, key memberKey) declID {
	doc, inner := w.docBefore(h.whole.start), unwrap(h.value)
	isTyped := h.annotation.Exists() || doc.tag("type") != nil
	switch {
	case isTyped || inner != h.value && h.value.Kind() != "parenthesized_expression":
	case isFunction(inner) && h.kind == facts.KindField:
		h.kind = facts.KindMethod
	case isFunction(inner):
		h.kind = facts.KindFunction
	case inner.Kind() == "class":
		h.kind = facts.KindClass
	}
	d := w.declaration(h.kind, h.name, h.whole)
	d.Flags |= h.flags
	var id declID
	switch {
	case key.owner != 0:
		id = w.addMember(key, d)
	case h.isVariable:
		d.Space = facts.ValueSpace
		id = w.define(d)
	default:
		id = w.Declare(d)
	}
	switch {
	case h.kind.IsCallable():
		w.functionBody(id, inner, callable{doc: doc, expected: h.expected, this: h.this, receiver: h.receiver})
	case h.kind == facts.KindClass:
		w.classBody(id, inner, doc)
	default:
		w.initialize(id, h, doc)
	}
	return id
}

// initialize gives a variable or field its written type or its value.
func (w *walker) initialize(id declID, h holder, doc *jsdoc) {
	outer := w.surroundings
	w.owner, w.local = id, w.local || h.kind != facts.KindField
	written, shown := w.writtenType(h.annotation, doc)
	if written != 0 {
		h.expected = w.Unary(facts.OpTyped, written, 0)
	}
	w.local = outer.local || written != 0 || !isObjectLiteral(h.value)
	var value exprID
	if h.namesMembers && h.value.Kind() == "object" {
		w.owner = outer.owner
		value = w.object(h.value, h.expected, true)
	} else if h.keyword == "const" && written == 0 && h.value.Kind() == "binary_expression" {
		c := w.condition(h.value, 0)
		value, w.namedConditions[id] = c.value, c
	} else {
		value = w.expecting(h.value, h.expected)
	}
	w.Decls[id].Spelling = facts.SpellingOf(w.source(shown))
	if written != 0 {
		w.fits(value, h.expected)
	}
	w.surroundings = outer
	w.describeHolder(id, h, shown, doc)

	switch op := w.Exprs[value].Op; {
	case written != 0:
		w.setType(id, written)
		if h.isVariable && value != 0 && w.local {
			w.assigned(w.Find(w.Decls[id].Name, facts.ValueSpace), value)
		}
		return
	case h.isVariable && h.value.Kind() == "array" && !h.value.First().Exists():
		w.elements[id] = w.Add(facts.Expr{})
		value = w.builtin("Array", w.elements[id])
	case h.keyword == "const" && h.value.Kind() == "call_expression" && strings.TrimSuffix(h.value.First().Text(), ".for") == "Symbol":
		value = w.literal("Symbol("+w.Name(id)+")", facts.StringLiteral) // so that it can serve as a key
	case h.isVariable && h.keyword != "const" && (!h.value.Exists() || op == facts.OpNothing):
		value = w.openSlot(id, 0)
	case h.isExport && h.value.Exists() && isNamePath(h.value):
		w.Decls[id].Flags |= facts.Exporting | facts.Local
	}
	w.setValue(id, value)
}

// openSlot returns the value of a declaration that takes its type from all its assignments.
func (w *walker) openSlot(id declID, first exprID) exprID {
	slot := w.Add(facts.Expr{})
	w.Grow(slot, first)
	w.open[id] = slot
	return slot
}

// isObjectLiteral reports one that may be frozen on its way.
func isObjectLiteral(n node) bool {
	if n = unwrap(n); n.Kind() == "call_expression" && n.First().Text() == "Object.freeze" {
		n = unwrap(n.Field("arguments").First())
	}
	return n.Kind() == "object"
}

// writtenType returns the type in an annotation or a @type tag, and how to show it.
func (w *walker) writtenType(annotation node, doc *jsdoc) (written exprID, shown span) {
	if annotation.Exists() {
		return w.annotation(annotation), spanOf(annotation.First())
	}
	if tag := doc.tag("type"); tag != nil {
		return w.docType(tag.written), tag.written
	}
	return 0, span{}
}

func (w *walker) typeAlias(id declID, n node) {
	outer, mark := w.surroundings, w.Enter()
	w.owner = id
	w.typeParameters(id, n.Field("type_parameters"), nil)
	w.setType(id, w.annotation(n.Field("value")))
	w.Leave(mark)
	w.surroundings = outer
	w.describeType(id, "type", span{n.Field("name").End(), n.Field("value").End()}, w.docBefore(w.Decls[id].Start))
}

// enumBody gives each member a string of its own as its value, by which unions are told apart.
func (w *walker) enumBody(id declID, n node) {
	w.describeType(id, "enum", span{}, w.docBefore(w.Decls[id].Start))
	outer, mark := w.surroundings, w.Enter()
	w.owner = id
	for item := range n.Field("body").Children() {
		name, value := item, item.Field("value")
		if item.Kind() == "enum_assignment" {
			name = item.Field("name")
		}
		d := w.declaration(facts.KindField, inside(name), spanOf(item))
		if d.Value = w.visit(value); w.Exprs[d.Value].Op != facts.OpLiteral {
			d.Value = w.literal(w.Name(id)+"."+w.Text(d.Name), facts.StringLiteral)
		}
		member := w.addMember(memberKey{w.Decls[id].First, d.Name}, d)
		w.Grow(w.Hoist(d.Name, facts.ValueSpace).Slot(), w.Binding(member))
		w.setValue(id, w.Union(w.Decls[id].Value, d.Value))
		w.describeHolder(member, holder{value: value}, span{}, w.docBefore(item.Start()))
	}
	w.Leave(mark)
	w.surroundings = outer
}

// namespacePath splits the name in `namespace a.b.c`.
func namespacePath(name node) []node {
	if kind := name.Kind(); kind == "nested_identifier" || kind == "member_expression" {
		return append(namespacePath(name.First()), name.First().Next())
	}
	return []node{name}
}

func (w *walker) namespace(path []node, body, whole node) {
	outer := w.surroundings
	var id declID
	switch {
	case path[0].Kind() == "string" && !w.isModule && body.Exists() && w.exporter == facts.Module:
		d := w.declaration(facts.KindNamespace, inside(path[0]), spanOf(whole))
		key := memberKey{facts.Module, w.Str(modulePrefix + w.Text(d.Name))}
		id, w.ambient, w.described = w.addMember(key, d), true, w.Add(facts.Expr{Op: facts.OpImport, Name: d.Name})
		w.globals = append(w.globals, w.Add(facts.Expr{Op: facts.OpString, Name: key.name}))
		w.describeType(id, "module", span{}, w.docBefore(whole.Start()))
	case path[0].Kind() == "string": // it adds to another module, whose names are not ours
		id, w.local, w.global = w.nameless(facts.KindNamespace, spanOf(whole)), true, true
	default:
		id = w.define(w.declaration(facts.KindNamespace, spanOf(path[0]), spanOf(whole)))
		w.describeType(id, "namespace", span{}, w.docBefore(whole.Start()))
	}
	mark := w.Enter()
	w.owner, w.exporter = id, w.Decls[id].First
	earlier := w.rows
	if len(path) > 1 {
		w.hoistName(path[1].Text(), facts.AnySpace, true)
		w.namespace(path[1:], body, whole)
	} else {
		if w.exporter != id {
			w.reopen(earlier)
		}
		inner := w.Enter()
		w.hoistVars(body)
		w.hoistAll(body, w.ambient)
		w.statements(body)
		w.Leave(inner)
	}
	w.Leave(mark)
	w.surroundings = outer
}

// reopen brings what earlier blocks of a namespace exported into scope.
func (w *walker) reopen(rows []memberKey) {
	for _, key := range rows {
		if key.owner == w.exporter {
			w.Grow(w.Hoist(key.name, facts.ValueSpace).Slot(), w.members[key].slot)
			w.Grow(w.Hoist(key.name, facts.TypeSpace).Slot(), w.members[key].slot)
		}
	}
}
