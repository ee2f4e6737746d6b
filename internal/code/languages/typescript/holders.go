package typescript

import "xfile/internal/code/facts"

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

// hold declares a holder: in scope, as the member key, or neither.
func (w *walker) hold(h holder, key memberKey) (id declID) {
	doc := w.docBefore(h.whole.Start)
	h.kind = h.declaredKind(doc)
	d := w.declaration(h.kind, h.name, h.whole)
	d.Flags |= h.flags
	if h.keyword == "const" {
		d.Flags |= facts.Constant
	}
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
		w.functionBody(id, unwrap(h.value), callable{doc: doc, expected: h.expected, this: h.this, receiver: h.receiver})
	case h.kind == facts.KindClass:
		w.classBody(id, unwrap(h.value), doc)
	default:
		w.initialize(id, h, doc)
	}
	return id
}

// declaredKind makes a holder that is given a function or class, and no type, that function or class.
func (h *holder) declaredKind(doc *jsdoc) facts.Kind {
	inner := unwrap(h.value)
	isAsserted := inner != h.value && h.value.Kind() != "parenthesized_expression" // as by `satisfies`
	switch {
	case h.annotation.Exists() || doc.tag("type") != nil || isAsserted:
		return h.kind
	case isFunction(inner) && h.kind == facts.KindField:
		return facts.KindMethod
	case isFunction(inner):
		return facts.KindFunction
	case inner.Kind() == "class":
		return facts.KindClass
	}
	return h.kind
}

// initialize gives a variable or field its written type or its value.
func (w *walker) initialize(id declID, h holder, doc *jsdoc) {
	outer := w.surroundings
	// Other files can name the members of a field's written type, or of an untyped object literal, and nothing else in there.
	w.owner = id
	w.local = outer.local || h.kind != facts.KindField
	written, writtenAt := w.writtenType(h.annotation, doc)
	w.Decls[id].Spelling = w.Spelling(writtenAt)
	if written != 0 {
		h.expected = w.Typed(written)
	}
	w.local = outer.local || written != 0 || !isObjectLiteral(h.value)

	var value exprID
	switch {
	case h.namesMembers && h.value.Kind() == "object":
		w.owner = outer.owner
		value = w.object(h.value, objectLiteral{expected: h.expected, isExports: true})
	case h.keyword == "const" && written == 0 && h.value.Kind() == "binary_expression":
		c := w.condition(h.value, 0)
		w.namedConditions[id] = c
		value = c.Value
	default:
		value = w.expecting(h.value, h.expected)
	}
	w.surroundings = outer
	w.describeHolder(id, h, writtenAt, doc)

	if written == 0 {
		w.SetValue(id, w.inferredValue(id, h, value))
		return
	}
	w.SetType(id, written)
	w.fits(value, h.expected)
	if h.isVariable && value != 0 && w.local { // the value narrows a written union
		w.assigned(w.Find(w.Decls[id].Name, facts.ValueSpace), value)
	}
}

// inferredValue returns what a holder without a written type holds, given its first value.
func (w *walker) inferredValue(id declID, h holder, first exprID) exprID {
	isEmptyArray := h.value.Kind() == "array" && !h.value.First().Exists()
	isUnset := !h.value.Exists() || w.Exprs[first].Op == facts.OpNothing
	switch {
	case h.isVariable && isEmptyArray:
		w.elements[id] = w.Add(facts.Expr{})
		return w.Builtin("Array", w.elements[id])
	case h.keyword == "const" && isNewSymbol(h.value):
		return w.literal("Symbol("+w.Name(id)+")", facts.SymbolLiteral) // so that it can serve as a key
	case h.isVariable && h.keyword != "const" && isUnset:
		return w.openSlot(id, 0)
	case h.isExport && isNamePath(h.value):
		w.Decls[id].Flags |= facts.Exporting | facts.Local
	}
	return first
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
	n = unwrap(n)
	if n.Kind() == "call_expression" && isMember(n.First(), "Object", "freeze") {
		n = unwrap(n.Field("arguments").First())
	}
	return n.Kind() == "object"
}

// writtenType returns the type in an annotation or a @type tag, and where it stands.
func (w *walker) writtenType(annotation node, doc *jsdoc) (written exprID, at span) {
	if annotation.Exists() {
		return w.annotation(annotation), annotation.First().Span()
	}
	if tag := doc.tag("type"); tag != nil {
		return w.docType(tag.written), tag.written
	}
	return 0, span{}
}
