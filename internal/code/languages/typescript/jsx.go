package typescript

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/walk"
)

func jsxDetectors() []detector {
	return []detector{
		walk.OnStatement((*walker).element, "jsx_element"),
		walk.OnStatement(func(w *walker, n node) { w.tag(n, false) }, "jsx_self_closing_element"),
	}
}

func (w *walker) element(n node) {
	var props, component exprID
	hasChildren := n.First().Next().Kind() != "jsx_closing_element"
	for child := n.First(); child.Exists(); child = child.Next() {
		switch child.Kind() {
		case "jsx_opening_element":
			component, props = w.tag(child, hasChildren)
		case "jsx_closing_element":
			w.echo(child.Field("name"), component)
		case "jsx_expression":
			if isFunction(child.First()) {
				w.expecting(child.First(), w.silentMember(props, "children"))
			} else {
				w.VisitAll(child)
			}
		default:
			w.Visit(child)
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
func (w *walker) tag(n node, hasChildren bool) (component, props exprID) {
	if name := n.Field("name"); isComponent(name) {
		component = w.Visit(name)
		w.SetRole(component, facts.Called)
		types := w.Operation(facts.OpTypeArguments, 0, w.annotations(n.Field("type_arguments"))...)
		call := w.Operation(facts.OpCall, component, 0, types)
		w.Exprs[call].Flags |= facts.Implied
		props = w.Part(facts.OpArgument, call, 0)
	}
	var given []exprID
	for attribute := range n.Children() {
		switch attribute.Kind() {
		case "jsx_expression":
			given = append(given, w.VisitAll(attribute))
		case "jsx_attribute":
			given = append(given, w.attribute(attribute, props))
		}
	}
	if props != 0 && !w.isJavaScript {
		if hasChildren {
			given = append(given, w.silentMember(props, "children"))
		}
		w.Fits(w.Operation(facts.OpAttributes, component, given...), props)
	}
	return component, props
}

// isComponent tells a component's name from that of an HTML element, which starts in lower case or has a hyphen.
func isComponent(name node) bool {
	if name.Kind() != "identifier" || name.Text() == "" {
		return name.Kind() == "member_expression"
	}
	first := name.Text()[0]
	return (first < 'a' || first > 'z') && !strings.Contains(name.Text(), "-")
}

// attribute returns a reference to the prop that an attribute names.
func (w *walker) attribute(n node, props exprID) (prop exprID) {
	key := n.First()
	if props != 0 {
		prop = w.Member(props, key.Text(), key.Start(), 0)
	}
	// The compiler lets any name with a hyphen pass, and frameworks take the others on every component.
	if isFrameworkProp(key.Text()) || strings.ContainsAny(key.Text(), "-:") {
		w.tolerate(prop)
	}
	if value := key.Next(); value.Kind() == "jsx_expression" {
		w.fits(w.expecting(value.First(), prop), prop)
	} else if value.Kind() != "string" {
		w.Visit(value)
	}
	return prop
}

var isFrameworkProp = lang.Words("key ref css sx tw class style slot")
