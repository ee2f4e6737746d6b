package golang

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
	"xfile/internal/code/walk"
)

func declarationDetectors() []detector {
	return []detector{
		walk.OnStatement((*walker).typeSpec, "type_spec", "type_alias"),
		walk.OnStatement((*walker).constDeclaration, "const_declaration"),
		walk.OnStatement(func(w *walker, n node) { w.valueSpec("var", n, nil) }, "var_spec"),
	}
}

func (w *walker) typeSpec(n node) {
	name, typeParams, body := n.Field("name"), n.Field("type_parameters"), n.Field("type")
	// The grammar lacks generic aliases, so repair hides their "=".
	isAlias := n.Kind() == "type_alias" || typeParams.Exists() && w.HiddenBetween(typeParams, body) == "="
	kind, separator := kindOfType(body), " "
	if isAlias {
		kind, separator = facts.KindAlias, " = "
	}
	id := w.bind(w.Declaration(kind, name, n))
	w.describe(id, "type "+name.Text()+w.OneLine(typeParams.Span(), walk.MaxSignature)+separator+w.typeText(body), n)
	if isAlias {
		w.Detail(id).ExactType = w.Prose(body.Text())
	}

	w.Open(scope.Hoisting, id)
	w.SetTypeParams(id, w.typeParameters(typeParams))
	if hasMembers(body) && !isAlias {
		w.members(id, body)
	} else {
		w.SetType(id, w.Visit(body))
	}
	w.Close()
}

// typeParameters declares all the names before any constraint, which may mention them.
func (w *walker) typeParameters(list node) (ids []declID) {
	for group := range list.Children() {
		for _, name := range group.Fields("name") {
			ids = append(ids, w.bind(w.Declaration(facts.KindTypeParameter, name, group)))
		}
	}
	next := 0
	for group := range list.Children() {
		constraint := w.Visit(group.Field("type"))
		for range group.Fields("name") {
			w.SetType(ids[next], constraint)
			next++
		}
	}
	return ids
}

func (w *walker) constDeclaration(n node) {
	var previous []facts.Decl
	for spec := range n.Children() {
		previous = w.valueSpec("const", spec, previous)
	}
}

// valueSpec declares one line of variables or constants, and returns them.
func (w *walker) valueSpec(keyword string, n node, previous []facts.Decl) (decls []facts.Decl) {
	names, typeNode, sources := n.Fields("name"), n.Field("type"), n.Field("value")
	written := w.Visit(typeNode)
	values := w.assignedValues(sources, len(names))
	// A constant with neither a type nor a value repeats the one above it.
	repeats := !typeNode.Exists() && !sources.Exists()
	source := sources.First()
	for i, name := range names {
		d := w.Declaration(facts.KindVariable, name, n)
		switch {
		case repeats && i < len(previous):
			d.Type, d.Value = previous[i].Type, previous[i].Value
		case written == 0:
			d.Value = values[i]
		default:
			d.Type = written
			if values[i] != 0 {
				w.Fits(values[i], w.Typed(written))
			}
		}
		decls = append(decls, d)
		id := w.bind(d)
		if w.Current == w.Root {
			w.describe(id, w.valueSignature(keyword, name, typeNode, source), n)
		}
		source = source.Next()
	}
	return decls
}

func (w *walker) valueSignature(keyword string, name, written, source node) string {
	signature := keyword + " " + name.Text()
	if written.Exists() {
		signature += " " + w.typeText(written)
	}
	if source.Exists() {
		signature += " = " + w.Excerpt(source)
	}
	return signature
}
