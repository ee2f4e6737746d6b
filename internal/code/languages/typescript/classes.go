package typescript

import (
	"cmp"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// receiver is what `this` is in a class's member.
type receiver struct {
	class  declID
	static bool
	// base is the class that `super` means.
	base exprID
}

func classDetectors() []detector {
	return []detector{
		lang.On(func(w *walker, n node) exprID {
			name := n.Field("name")
			id := w.nameless(facts.KindClass, spanOf(n))
			if name.Exists() {
				w.Decls[id].Name, w.Decls[id].NameStart = w.Str(name.Text()), name.Start()
			}
			w.classBody(id, n, nil)
			return w.Binding(id)
		}, "class"),
		lang.OnStatement((*walker).decorator, "decorator"),
		lang.On(func(w *walker, _ node) exprID {
			if w.receiver.base == 0 {
				return 0
			}
			return w.Add(facts.Expr{Op: facts.OpSuper, A: int32(w.receiver.class), Flags: w.receiver.flags()})
		}, "super"),
	}
}

func (r receiver) flags() facts.ExprFlags {
	if r.static {
		return facts.OfClass
	}
	return 0
}

func (w *walker) selfValue(r receiver) exprID {
	return w.constant(facts.Expr{Op: facts.OpSelf, A: int32(r.class), Flags: r.flags()})
}

func (w *walker) decorator(n node) {
	local := w.local
	w.local = true
	w.SetRole(w.visitFirst(n), facts.Called)
	w.local = local
}

func (w *walker) decorators(n node) {
	for child := n.First(); child.Kind() == "decorator"; child = child.Next() {
		w.decorator(child)
	}
}

func (w *walker) classBody(id declID, n node, doc *jsdoc) {
	w.decorators(n)
	body, keyword := n.Field("body"), "class"
	if n.Has("abstract") {
		keyword = "abstract class"
	}
	w.Decls[id].Flags |= modifierFlags(n)
	w.describeType(id, keyword, span{cmp.Or(n.Field("name"), n.Child("class")).End(), body.Start()}, doc)
	outer, mark := w.surroundings, w.Enter()
	w.owner, w.self, w.local = id, id, true
	if name := w.Str(n.Field("name").Text()); name != 0 && n.Kind() == "class" {
		w.Grow(w.Hoist(name, facts.ValueSpace).Slot(), w.Binding(id))
		w.Grow(w.Hoist(name, facts.TypeSpace).Slot(), w.Binding(id))
	}
	w.typeParameters(id, n.Field("type_parameters"), doc)
	base := w.heritage(id, n.Child("class_heritage"), doc)
	w.local = w.Decls[id].Is(facts.Local)
	w.classMembers(receiver{class: id, base: base}, body)
	w.Leave(mark)
	w.surroundings = outer
}

func modifierFlags(n node) (flags facts.DeclFlags) {
	if n.Has("abstract") {
		flags |= facts.Abstract
	}
	if n.Has("override_modifier") {
		flags |= facts.Overriding
	}
	return flags
}

// heritage records what a class extends and implements, and returns the former.
func (w *walker) heritage(id declID, n node, doc *jsdoc) (base exprID) {
	var arguments, promised []exprID
	extends, isMixin := false, false
	for clause := range n.Children() {
		switch clause.Kind() {
		case "implements_clause":
			promised = w.baseTypes(clause)
		case "extends_clause":
			isMixin = w.isParameter(clause.Field("value"))
			extends, base, arguments = true, w.visit(clause.Field("value")), w.annotations(clause.Field("type_arguments"))
		default:
			extends, base = true, w.visit(clause)
		}
	}
	if tag := cmp.Or(doc.tag("extends"), doc.tag("augments")); tag != nil {
		if x := w.Exprs[w.docType(tag.written)]; x.Op == facts.OpIndex {
			arguments = w.ExprList(facts.List(x.B))
		}
	}
	if tag := doc.tag("implements"); tag != nil {
		promised = append(promised, w.asBase(w.docType(tag.written)))
	}
	var bases facts.List
	if w.SetRole(base, facts.Extended); isMixin { // what it extends is known only once its function is called
		instanceType := w.Add(facts.Expr{Op: facts.OpName, Flags: facts.InType, Name: w.Str("InstanceType")})
		bases = w.list(w.operation(facts.OpIndex, instanceType, w.Unary(facts.OpTypeOf, base, 0)))
	} else if extends {
		bases = w.list(w.operation(facts.OpExtends, base, arguments...))
	}
	implements, detail := w.list(promised...), w.Detail(id)
	detail.Bases, detail.Implements = bases, implements
	return base
}

func (w *walker) baseTypes(clause node) []exprID {
	bases := w.annotations(clause)
	for _, base := range bases {
		w.asBase(base)
	}
	return bases
}

func (w *walker) asBase(written exprID) exprID {
	if x := w.Exprs[written]; x.Op == facts.OpIndex {
		w.SetRole(exprID(x.A), facts.Extended)
	}
	w.SetRole(written, facts.Extended)
	return written
}

func (w *walker) classMembers(r receiver, body node) {
	// Assignments declare only the fields that the body does not, wherever it does.
	var assigned []assignedField
	outer := w.assignedFields
	w.assignedFields = &assigned
	start := int32(-1) // of the decorators that stand before a method
	for n := body.First(); n.Exists(); n = n.Next() {
		if start < 0 {
			start = n.Start()
		}
		if n.Kind() == "decorator" {
			w.decorator(n)
			continue
		}
		w.decorators(n)
		r.static = n.Has("static") || n.Has("static get")
		w.classMember(r, n, span{start, n.End()})
		start = -1
	}
	w.assignedFields = outer
	for _, field := range assigned {
		w.settleField(field)
	}
}

func (w *walker) classMember(r receiver, n node, whole span) {
	switch n.Kind() {
	case "method_definition", "method_signature", "abstract_method_signature":
		w.method(r.class, n, whole, callable{this: w.selfValue(r), receiver: r})
	case "public_field_definition", "field_definition":
		w.asMember(r, func() { w.field(r, n, whole) })
	case "class_static_block":
		w.asMember(r, func() {
			w.local = true
			w.visit(n.Field("body"))
		})
	case "index_signature":
		w.indexSignature(r.class, n)
	}
}

// asMember walks code that runs with a class's `this`, outside any method.
func (w *walker) asMember(r receiver, walk func()) {
	outer := w.surroundings
	w.Function(func() {
		if w.receiver = r; !r.static {
			w.function = &function{}
		}
		w.Grow(w.Hoist(w.thisName, facts.ValueSpace).Slot(), w.selfValue(r))
		walk()
	})
	w.surroundings = outer
}

// memberName returns the name of a member, which is empty if it is computed from
// anything but a string or a constant.
func (w *walker) memberName(n node) span {
	if n.Kind() != "computed_property_name" {
		return inside(n)
	}
	switch inner := n.First(); {
	case isFixedString(inner):
		return inside(inner)
	case strings.HasPrefix(n.Text(), "[Symbol.") && inner.Kind() == "member_expression":
		return spanOf(n)
	case isNamePath(inner) && !w.isParameter(inner):
		w.computedKeys[n.Start()] = w.visit(inner)
		return spanOf(n)
	}
	w.visitFirst(n)
	return span{n.Start(), n.Start()}
}

func (w *walker) isParameter(n node) bool {
	v := w.Find(w.Str(n.Text()), facts.ValueSpace)
	return v != nil && len(v.Decls) > 0 && w.Decls[v.Decls[0]].Kind == facts.KindParameter
}

func (w *walker) field(r receiver, n node, whole span) {
	h := holder{kind: facts.KindField, name: w.memberName(cmp.Or(n.Field("name"), n.Field("property"))), whole: whole,
		annotation: n.Field("type"), value: n.Field("value"), this: w.selfValue(r), receiver: r}
	if n.Has("?") {
		h.flags = facts.Optional
	}
	if r.static {
		h.flags |= facts.Static
	}
	h.flags |= modifierFlags(n)
	id := w.hold(h, w.keyOf(r.class, w.source(h.name), r.static))
	if d := w.Decls[id]; d.Kind == facts.KindField && d.Type == 0 && (!h.value.Exists() || w.Exprs[d.Value].Op == facts.OpNothing) {
		w.setValue(id, w.openSlot(id, 0))
	}
}

// method declares a method, accessor or method signature of a class, object or type.
func (w *walker) method(owner declID, n node, whole span, c callable) {
	d := w.declaration(facts.KindMethod, w.memberName(n.Field("name")), whole)
	key, isSetter := w.keyOf(owner, w.Text(d.Name), c.receiver.static), n.Has("set")
	if w.Text(d.Name) == "constructor" && w.Decls[owner].Kind == facts.KindClass {
		key.name = w.Str(constructorKey)
	}
	if c.receiver.static {
		d.Flags |= facts.Static | facts.ClassBound
	}
	if isSetter || n.Has("get") || n.Has("static get") {
		d.Flags |= facts.Getter
	}
	if n.Has("?") {
		d.Flags |= facts.Optional
	}
	d.Flags |= modifierFlags(n)
	if !n.Field("body").Exists() {
		d.Flags |= facts.Bodiless
	}
	var id declID
	if d.First = w.members[key].first; isSetter && d.First != 0 {
		id = w.Declare(d) // the name still means the getter
	} else {
		id = w.addMember(key, d)
	}
	c.doc = w.docBefore(whole.start)
	w.functionBody(id, n, c)
	if params := w.DeclList(w.Detail(id).Params); isSetter && len(params) == 1 {
		w.setType(id, w.Decls[params[0]].Type)
	}
}

func (w *walker) interfaceBody(id declID, n node) {
	body := n.Field("body")
	w.describeType(id, "interface", span{n.Field("name").End(), body.Start()}, w.docBefore(w.Decls[id].Start))
	outer, mark := w.surroundings, w.Enter()
	w.owner, w.self, w.local = id, id, true
	w.typeParameters(id, n.Field("type_parameters"), nil)
	bases := w.list(w.baseTypes(n.Child("extends_type_clause"))...)
	w.Detail(id).Bases, w.local = bases, outer.local
	w.typeMembers(id, body)
	w.Leave(mark)
	w.surroundings = outer
}

// typeMembers declares the members of an interface or an object type.
func (w *walker) typeMembers(id declID, body node) {
	for n := body.First(); n.Exists(); n = n.Next() {
		switch n.Kind() {
		case "property_signature":
			h := holder{kind: facts.KindField, name: w.memberName(n.Field("name")), whole: spanOf(n), annotation: n.Field("type")}
			if n.Has("?") {
				h.flags = facts.Optional
			}
			w.hold(h, w.keyOf(id, w.source(h.name), false))
		case "method_signature":
			w.method(id, n, spanOf(n), callable{})
		case "call_signature":
			w.signature(id, callKey, n)
		case "construct_signature":
			w.signature(id, newKey, n)
		case "index_signature":
			w.indexSignature(id, n)
		}
	}
}

func (w *walker) unnamedMember(owner declID, key string, kind facts.Kind, whole span) declID {
	return w.addMember(w.keyOf(owner, key, false), facts.Decl{Kind: kind, Flags: facts.Local | facts.Bodiless, Parent: owner,
		NameStart: whole.start, Start: whole.start, End: whole.end})
}

func (w *walker) signature(owner declID, key string, n node) {
	w.functionBody(w.unnamedMember(owner, key, facts.KindFunction, spanOf(n)), n, callable{})
}

func (w *walker) indexSignature(owner declID, n node) {
	w.annotation(n.Field("index_type"))
	w.setType(w.unnamedMember(owner, indexKey, facts.KindField, spanOf(n)), w.annotation(n.Field("type")))
}
