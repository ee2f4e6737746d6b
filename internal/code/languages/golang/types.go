package golang

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
)

// A pointer has the members of what it points to, so types here have no pointers.
func typeDetectors() []detector {
	return []detector{
		walk.On((*walker).VisitFirst, "pointer_type", "parenthesized_type", "negated_type"),
		walk.On((*walker).typeUnion, "type_elem", "type_constraint"),
		walk.On((*walker).qualifiedType, "qualified_type"),
		walk.On((*walker).genericType, "generic_type", "type_instantiation_expression"),
		walk.On((*walker).sequenceType, "slice_type", "array_type", "implicit_length_array_type"),
		walk.On(func(w *walker, n node) exprID { return w.Builtin("_map", w.Values(n)...) }, "map_type"),
		walk.On(func(w *walker, n node) exprID { return w.Builtin("_chan", w.VisitFirst(n)) }, "channel_type"),
		walk.On((*walker).anonymousType, "struct_type", "interface_type"),
	}
}

func (w *walker) typeUnion(n node) (either exprID) {
	for option := range n.Children() {
		either = w.Union(either, w.Visit(option))
	}
	return either
}

func (w *walker) qualifiedType(n node) exprID {
	name := n.Field("name")
	return w.Member(w.VisitFirst(n), name.Text(), name.Start(), 0)
}

func (w *walker) genericType(n node) exprID {
	generic := w.VisitFirst(n)
	firstArgument := n.First().Next()
	if firstArgument.Kind() == "type_arguments" {
		firstArgument = firstArgument.First()
	}
	return w.Operation(facts.OpIndex, generic, w.ValuesFrom(firstArgument)...)
}

// baseType returns the T of *T, p.T and T[A].
func baseType(n node) node {
	switch n.Kind() {
	case "pointer_type", "parenthesized_type", "generic_type":
		return baseType(n.First())
	case "qualified_type":
		return n.Field("name")
	}
	return n
}

func (w *walker) sequenceType(n node) exprID {
	w.Visit(n.Field("length"))
	return w.Builtin("_slice", w.Visit(n.Field("element")))
}

func hasMembers(written node) bool {
	return written.Kind() == "struct_type" || written.Kind() == "interface_type"
}

func kindOfType(written node) facts.Kind {
	if written.Kind() == "interface_type" {
		return facts.KindInterface
	}
	return facts.KindClass
}

func (w *walker) anonymousType(n node) exprID {
	if !n.First().Exists() { // interface{}
		return 0
	}
	id := w.DeclareNameless(kindOfType(n), w.Current.Owner, n.Span())
	w.members(id, n)
	return w.Binding(id)
}

// typeBody collects what a struct or an interface declares.
type typeBody struct {
	owner    declID
	members  []facts.Entry
	embedded []exprID
}

// members records the fields of a struct or the methods of an interface, and what they embed.
func (w *walker) members(owner declID, n node) {
	if n.Kind() == "struct_type" {
		n = n.First()
	}
	body := &typeBody{owner: owner}
	for member := range n.Children() {
		switch member.Kind() {
		case "method_elem":
			w.interfaceMethod(body, member)
		case "type_elem":
			w.embed(body, member)
		case "field_declaration":
			w.fields(body, member)
		}
	}
	w.SetMembers(owner, body.members)
	w.SetBases(owner, body.embedded...)
}

func (w *walker) addMember(body *typeBody, d facts.Decl) declID {
	d.Parent = body.owner
	d.Flags |= w.Decls[body.owner].Flags & facts.Local
	id := w.Declare(d)
	body.members = append(body.members, facts.Entry{Name: d.Name, Value: w.Binding(id)})
	return id
}

func (w *walker) interfaceMethod(body *typeBody, n node) {
	d := w.Declaration(facts.KindMethod, n.Field("name"), n)
	d.Flags = facts.Bodiless
	id := w.addMember(body, d)
	w.describe(id, "func "+w.Name(body.owner)+"."+w.signatureOf(n), n)
	w.keepMethodType(id, n)
	w.function(id, n)
}

func (w *walker) fields(body *typeBody, n node) {
	names, typeNode := n.Fields("name"), n.Field("type")
	var written exprID
	if len(names) > 0 {
		written = w.Visit(typeNode)
	} else { // an embedded type is also a field of its name
		written = w.embed(body, typeNode)
		names = []node{baseType(typeNode)}
	}
	for _, name := range names {
		d := w.Declaration(facts.KindField, name, n)
		d.Type, d.Spelling = written, w.Spelling(typeHead(typeNode))
		id := w.addMember(body, d)
		w.describe(id, w.Name(body.owner)+"."+name.Text()+" "+w.typeText(typeNode), n)
	}
}

func (w *walker) embed(body *typeBody, n node) exprID {
	written := w.MarkBase(w.Visit(n))
	body.embedded = append(body.embedded, written)
	return written
}
