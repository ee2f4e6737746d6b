package typescript

import (
	"strings"

	"xfile/internal/facts"
	"xfile/internal/lang"
)

func jsxDetectors() []detector {
	return []detector{
		lang.OnStatement((*walker).element, "jsx_element"),
		lang.OnStatement(func(w *walker, n node) { w.tag(n) }, "jsx_self_closing_element"),
	}
}

func (w *walker) element(n node) {
	var props, component exprID
	for child := n.First(); child.Exists(); child = child.Next() {
		switch child.Kind() {
		case "jsx_opening_element":
			component, props = w.tag(child)
		case "jsx_closing_element":
			w.echo(child.Field("name"), component)
		case "jsx_expression":
			if isFunction(child.First()) {
				w.expecting(child.First(), w.silentMember(props, "children"))
			} else {
				w.visitChildren(child)
			}
		default:
			w.visit(child)
		}
	}
}

// echo ties each part of a closing tag's name to that of the opening one.
func (w *walker) echo(name node, opening exprID) {
	x := w.Exprs[opening]
	if name.Kind() == "member_expression" && x.Op == facts.OpMember {
		w.echo(name.First(), exprID(x.A))
		name = name.Field("property")
	}
	if x.Role != facts.NoRole && x.Name == w.Str(name.Text()) {
		w.Add(facts.Expr{Role: facts.Echoed, Name: x.Name, A: int32(opening), Start: name.Start()})
	}
}

// tag treats a component as called with its attributes, and returns it with the type that it wants of them.
func (w *walker) tag(n node) (component, props exprID) {
	name := n.Field("name")
	if text := name.Text(); name.Kind() == "member_expression" ||
		name.Kind() == "identifier" && text != "" && (text[0] < 'a' || text[0] > 'z') && !strings.Contains(text, "-") {
		component = w.visit(name)
		w.SetRole(component, facts.Called)
		types := w.operation(facts.OpTypeArguments, 0, w.annotations(n.Field("type_arguments"))...)
		call := w.operation(facts.OpCall, component, 0, types)
		w.Exprs[call].Flags |= facts.Implied
		props = w.part(facts.OpArgument, call, 0)
	}
	for attribute := range n.Children() {
		switch key := attribute.First(); attribute.Kind() {
		case "jsx_expression":
			w.visitChildren(attribute)
		case "jsx_attribute":
			var expected exprID
			if props != 0 {
				expected = w.Member(props, key.Text(), key.Start(), 0)
			}
			if value := key.Next(); value.Kind() == "jsx_expression" {
				w.expecting(value.First(), expected)
			} else if value.Kind() != "string" {
				w.visit(value)
			}
		}
	}
	return component, props
}
