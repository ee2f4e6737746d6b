package typescript

import (
	"cmp"

	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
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
		walk.On((*walker).classExpression, "class"),
		walk.OnStatement((*walker).decorator, "decorator"),
		walk.On((*walker).super, "super"),
	}
}

func (w *walker) classExpression(n node) exprID {
	id := w.nameless(facts.KindClass, n.Span())
	if name := n.Field("name"); name.Exists() {
		w.Decls[id].Name = w.Str(name.Text())
		w.Decls[id].NameStart = name.Start()
	}
	w.classBody(id, n, nil)
	return w.Binding(id)
}

func (w *walker) super(node) exprID {
	if w.receiver.base == 0 {
		return 0
	}
	return w.Add(facts.Expr{Op: facts.OpSuper, A: int32(w.receiver.class), Flags: w.receiver.flags()})
}

func (r receiver) flags() facts.ExprFlags {
	if r.static {
		return facts.OfClass
	}
	return 0
}

func (w *walker) selfValue(r receiver) exprID {
	return w.Constant(facts.Expr{Op: facts.OpSelf, A: int32(r.class), Flags: r.flags()})
}

func (w *walker) decorator(n node) {
	w.SetRole(w.locally(func() exprID { return w.VisitFirst(n) }), facts.Called)
}

func (w *walker) decorators(n node) {
	for child := n.First(); child.Kind() == "decorator"; child = child.Next() {
		w.decorator(child)
	}
}

func (w *walker) classBody(id declID, n node, doc *jsdoc) {
	w.decorators(n)
	w.Decls[id].Flags |= modifierFlags(n)
	name, body := n.Field("name"), n.Field("body")
	keyword := "class"
	if n.Has("abstract") {
		keyword = "abstract class"
	}
	w.describeType(id, keyword, walk.Between(cmp.Or(name, n.Child("class")).End(), body.Start()), doc)
	w.inScopeOf(id, func() {
		w.self = id
		w.local = true
		if name.Exists() && n.Kind() == "class" { // only the inside of a class expression sees its name
			w.alias(w.Str(name.Text()), w.Binding(id))
		}
		w.typeParameters(id, n.Field("type_parameters"), doc)
		base := w.extends(id, n.Child("class_heritage"), doc)
		w.implements(id, n.Child("class_heritage"), doc)
		w.local = w.Decls[id].Is(facts.Local)
		w.classMembers(receiver{class: id, base: base}, body)
	})
}

func modifierFlags(n node) (flags facts.DeclFlags) {
	if n.Has("abstract") {
		flags |= facts.Abstract
	}
	if n.Has("override_modifier") {
		flags |= facts.Overriding
	}
	if n.Has("?") {
		flags |= facts.Optional
	}
	return flags
}

// extends records and returns what a class extends.
func (w *walker) extends(id declID, heritage node, doc *jsdoc) (base exprID) {
	// JavaScript's grammar has the expression in place of the clause.
	clause := heritage.Child("extends_clause")
	source := clause.Field("value")
	if !clause.Exists() && !heritage.Has("implements_clause") {
		source = heritage.First()
	}
	base = w.Visit(source)
	w.SetRole(base, facts.Extended)
	arguments := w.annotations(clause.Field("type_arguments"))
	if tag := cmp.Or(doc.tag("extends"), doc.tag("augments")); tag != nil {
		written := w.docType(tag.written)
		if w.Exprs[written].Op == facts.OpIndex {
			arguments = w.Items(written)
		}
	}
	switch {
	case clause.Exists() && w.kindOf(source) == facts.KindParameter: // a mixin's base is known only once its function is called
		instanceType := w.Add(facts.Expr{Op: facts.OpName, Flags: facts.InType, Name: w.Str("InstanceType")})
		w.SetBases(id, w.Operation(facts.OpIndex, instanceType, w.Unary(facts.OpTypeOf, base, 0)))
	case source.Exists():
		w.SetBases(id, w.Operation(facts.OpExtends, base, arguments...))
	}
	return base
}

func (w *walker) implements(id declID, heritage node, doc *jsdoc) {
	promised := w.baseTypes(heritage.Child("implements_clause"))
	if tag := doc.tag("implements"); tag != nil {
		promised = append(promised, w.MarkBase(w.docType(tag.written)))
	}
	w.Detail(id).Implements = w.List(promised...)
}

func (w *walker) baseTypes(clause node) []exprID {
	bases := w.annotations(clause)
	for _, base := range bases {
		w.MarkBase(base)
	}
	return bases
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
		w.classMember(r, n, walk.Between(start, n.End()))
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
			w.Visit(n.Field("body"))
		})
	case "index_signature":
		w.indexSignature(r.class, n)
	}
}

// asMember walks code that runs with a class's `this`, outside any method.
func (w *walker) asMember(r receiver, walkCode func()) {
	outer := w.surroundings
	w.Function(func() {
		w.receiver = r
		if !r.static { // it runs with the constructor, and not when the file is imported
			w.function = &function{}
		}
		w.Grow(w.Hoist(w.thisName, facts.ValueSpace).Slot(), w.selfValue(r))
		walkCode()
	})
	w.surroundings = outer
}

// memberName returns the name of a member, which is empty if it is computed from
// anything but a string or a constant.
func (w *walker) memberName(n node) span {
	if n.Kind() != "computed_property_name" {
		return inside(n)
	}
	switch key := n.First(); {
	case isFixedString(key):
		return inside(key)
	case isWellKnownSymbol(key):
		w.symbolKeys[n.Start()] = n.Compact()
		return n.Span()
	case w.mayBeConstant(key):
		w.computedKeys[n.Start()] = w.Visit(key)
		return n.Span()
	}
	w.VisitFirst(n)
	return walk.Between(n.Start(), n.Start())
}

// keyAt returns the key of the member whose name memberName has found.
func (w *walker) keyAt(owner declID, name span, static bool) memberKey {
	return w.keyOf(owner, cmp.Or(w.symbolKeys[name.Start], w.SourceOf(name)), static)
}

func (w *walker) mayBeConstant(key node) bool {
	return isNamePath(key) && w.kindOf(key) != facts.KindParameter
}

func (w *walker) field(r receiver, n node, whole span) {
	name := w.memberName(cmp.Or(n.Field("name"), n.Field("property")))
	h := holder{kind: facts.KindField, flags: modifierFlags(n), name: name, whole: whole,
		annotation: n.Field("type"), value: n.Field("value"), this: w.selfValue(r), receiver: r}
	if r.static {
		h.flags |= facts.Static
	}
	id := w.hold(h, w.keyAt(r.class, name, r.static))
	d := w.Decls[id]
	isUnset := !h.value.Exists() || w.Exprs[d.Value].Op == facts.OpNothing
	if d.Kind == facts.KindField && d.Type == 0 && isUnset {
		w.SetValue(id, w.openSlot(id, 0))
	}
}

// method declares a method, accessor or method signature of a class, object or type.
func (w *walker) method(owner declID, n node, whole span, c callable) {
	name := w.memberName(n.Field("name"))
	d := w.declaration(facts.KindMethod, name, whole)
	d.Flags |= methodFlags(n, c.receiver)
	key := w.keyAt(owner, name, c.receiver.static)
	if w.SourceOf(name) == constructorName && w.Decls[owner].Kind == facts.KindClass {
		key.name = w.Str(constructorKey)
	}
	w.declareDocOverloads(d, n, func(overload facts.Decl) declID { return w.addMember(key, overload) })
	key = w.keyAmongMerged(key)
	d.First = w.members[key].first

	var id declID
	isSetter := n.Has("set")
	if isSetter && d.First != 0 {
		id = w.Declare(d) // the name still means the getter
	} else {
		id = w.addMember(key, d)
	}
	c.doc = w.docBefore(whole.Start)
	w.functionBody(id, n, c)
	if params := w.DeclList(w.Detail(id).Params); isSetter && len(params) == 1 { // reading it gives what it takes
		w.SetType(id, w.Decls[params[0]].Type)
	}
}

// keyAmongMerged makes a method of an interface one more overload, if the interface's first
// declaration has it too. A generic one is left alone, since each declaration has type parameters of its own.
func (w *walker) keyAmongMerged(key memberKey) memberKey {
	owner := w.Decls[key.owner]
	if owner.Kind != facts.KindInterface || owner.First == key.owner || w.Detail(key.owner).TypeParams != 0 {
		return key
	}
	inFirst := memberKey{owner.First, key.name}
	if earlier := w.Decls[w.members[inFirst].first]; earlier.Kind == facts.KindMethod && !earlier.Is(facts.Getter) {
		return inFirst
	}
	return key
}

func methodFlags(n node, r receiver) facts.DeclFlags {
	flags := modifierFlags(n)
	if r.static {
		flags |= facts.Static | facts.ClassBound
	}
	if n.Has("get") || n.Has("set") || n.Has("static get") {
		flags |= facts.Getter
	}
	if !n.Field("body").Exists() {
		flags |= facts.Bodiless
	}
	return flags
}

func (w *walker) interfaceBody(id declID, n node) {
	body, isLocal := n.Field("body"), w.local
	w.describeType(id, "interface", walk.Between(n.Field("name").End(), body.Start()), w.docBefore(w.Decls[id].Start))
	w.inScopeOf(id, func() {
		w.self = id
		w.local = true
		w.typeParameters(id, n.Field("type_parameters"), nil)
		w.SetBases(id, w.baseTypes(n.Child("extends_type_clause"))...)
		w.local = isLocal
		w.typeMembers(id, body)
	})
}

// typeMembers declares the members of an interface or an object type.
func (w *walker) typeMembers(id declID, body node) {
	for n := body.First(); n.Exists(); n = n.Next() {
		switch n.Kind() {
		case "property_signature":
			name := w.memberName(n.Field("name"))
			h := holder{kind: facts.KindField, flags: modifierFlags(n), name: name, whole: n.Span(), annotation: n.Field("type")}
			w.hold(h, w.keyAt(id, h.name, false))
		case "method_signature":
			w.method(id, n, n.Span(), callable{})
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
		NameStart: whole.Start, Start: whole.Start, End: whole.End})
}

func (w *walker) signature(owner declID, key string, n node) {
	w.functionBody(w.unnamedMember(owner, key, facts.KindFunction, n.Span()), n, callable{})
}

func (w *walker) indexSignature(owner declID, n node) {
	w.annotation(n.Field("index_type"))
	w.SetType(w.unnamedMember(owner, indexKey, facts.KindField, n.Span()), w.annotation(n.Field("type")))
}
