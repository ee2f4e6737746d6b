package golang

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// A pointer has the members of what it points to, so types here have no pointers.
func typeDetectors() []detector {
	return []detector{
		lang.On((*walker).first, "pointer_type", "parenthesized_type", "negated_type"),
		lang.On((*walker).typeUnion, "type_elem", "type_constraint"),
		lang.On((*walker).qualifiedType, "qualified_type"),
		lang.On((*walker).genericType, "generic_type", "type_instantiation_expression"),
		lang.On((*walker).sequenceType, "slice_type", "array_type", "implicit_length_array_type"),
		lang.On(func(w *walker, n node) exprID { return w.builtin("_map", w.visitChildren(n)...) }, "map_type"),
		lang.On(func(w *walker, n node) exprID { return w.builtin("_chan", w.first(n)) }, "channel_type"),
		lang.On((*walker).anonymousType, "struct_type", "interface_type"),
	}
}

func (w *walker) first(n node) exprID { return w.visit(n.First()) }

func (w *walker) builtin(class string, args ...exprID) exprID {
	return w.Add(facts.Expr{Op: facts.OpBuiltin, Name: w.Str(class), B: int32(w.list(args...))})
}

func (w *walker) typeUnion(n node) (either exprID) {
	for option := range n.Children() {
		either = w.Union(either, w.visit(option))
	}
	return either
}

func (w *walker) qualifiedType(n node) exprID {
	name := n.Field("name")
	return w.Member(w.first(n), name.Text(), name.Start(), 0)
}

func (w *walker) genericType(n node) exprID {
	generic, arguments := w.first(n), n.First().Next()
	if arguments.Kind() == "type_arguments" {
		arguments = arguments.First()
	}
	var types []exprID
	for ; arguments.Exists(); arguments = arguments.Next() {
		types = append(types, w.visit(arguments))
	}
	return w.operation(facts.OpIndex, generic, types...)
}

func (w *walker) sequenceType(n node) exprID {
	w.visit(n.Field("length"))
	return w.builtin("_slice", w.visit(n.Field("element")))
}

func (w *walker) anonymousType(n node) exprID {
	d := facts.Decl{Kind: facts.KindClass, Parent: w.Current.Owner, NameStart: n.Start(), Start: n.Start(), End: n.End()}
	if n.Kind() == "interface_type" {
		d.Kind = facts.KindInterface
	}
	if d.Flags = facts.Local; !n.First().Exists() {
		return 0
	}
	id := w.Declare(d)
	w.members(id, n)
	return w.Binding(id)
}

// members records the fields of a struct or the methods of an interface, and what they embed.
func (w *walker) members(owner facts.DeclID, body node) {
	if body.Kind() == "struct_type" {
		body = body.First()
	}
	var entries []facts.Entry
	var embedded []exprID
	add := func(kind facts.Kind, name, whole node, written exprID) facts.DeclID {
		d := w.declaration(kind, name, whole)
		d.Parent, d.Type, d.Flags = owner, written, w.Decls[owner].Flags&facts.Local
		id := w.Declare(d)
		entries = append(entries, facts.Entry{Name: d.Name, Value: w.Binding(id)})
		return id
	}
	prefix := w.Name(owner) + "."
	for member := range body.Children() {
		switch member.Kind() {
		case "method_elem":
			id := add(facts.KindMethod, member.Field("name"), member, 0)
			w.describe(id, "func "+prefix+signatureOf(member), member)
			w.Decls[id].Flags |= facts.Bodiless
			w.keepMethodType(id, member)
			w.function(id, member)
		case "type_elem":
			embedded = append(embedded, w.embed(member))
		case "field_declaration":
			typeNode, names := member.Field("type"), fields(member, "name")
			var written exprID
			if len(names) == 0 {
				written, names = w.embed(typeNode), []node{baseType(typeNode)}
				embedded = append(embedded, written)
			} else {
				written = w.visit(typeNode)
			}
			for _, name := range names {
				id := add(facts.KindField, name, member, written)
				w.Decls[id].Spelling = facts.SpellingOf(typeText(typeNode))
				w.describe(id, prefix+name.Text()+" "+typeText(typeNode), member)
			}
		}
	}
	members, bases := w.NewTable(entries), w.list(embedded...)
	detail := w.Detail(owner)
	detail.Members, detail.Bases = members, bases
}

func (w *walker) embed(n node) exprID {
	written := w.visit(n)
	name := written
	if w.Exprs[name].Op == facts.OpIndex {
		name = exprID(w.Exprs[name].A)
	}
	w.SetRole(name, facts.Extended)
	return written
}
