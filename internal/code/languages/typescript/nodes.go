package typescript

import "xfile/internal/code/walk"

// This file has the questions about syntax that several detectors ask.

// unwrap looks through the syntax that leaves a value as it is.
func unwrap(n node) node {
	switch n.Kind() {
	case "parenthesized_expression", "non_null_expression", "satisfies_expression":
		return unwrap(n.First())
	case "as_expression":
		if n.Has("const") {
			return unwrap(n.First())
		}
	}
	return n
}

// inside returns a string literal without its quotes, and any other name as it is.
func inside(n node) span {
	if kind := n.Kind(); (kind == "string" || kind == "template_string") && n.End()-n.Start() >= 2 {
		return walk.Between(n.Start()+1, n.End()-1)
	}
	return n.Span()
}

// isFixedString reports a string literal with nothing substituted into it.
func isFixedString(n node) bool {
	return n.Kind() == "string" || n.Kind() == "template_string" && !n.Has("template_substitution")
}

// firstObject returns a for `a.b.c`.
func firstObject(n node) node {
	for n.Kind() == "member_expression" {
		n = n.First()
	}
	return n
}

// isNamePath reports a name, or a chain of members of one.
func isNamePath(n node) bool { return firstObject(n).Kind() == "identifier" }

// lastName returns c for `c` and for `a.b.c`.
func lastName(n node) string {
	switch n.Kind() {
	case "identifier":
		return n.Text()
	case "member_expression":
		return n.Field("property").Text()
	}
	return ""
}

// isMember reports `object.property`, however it is laid out.
func isMember(n node, object, property string) bool {
	return n.Kind() == "member_expression" && n.First().Text() == object && lastName(n) == property
}

// isPrototype reports `a.prototype`.
func isPrototype(n node) bool {
	return n.Kind() == "member_expression" && lastName(n) == prototypeMember
}

// isWellKnownSymbol reports a key such as Symbol.iterator.
func isWellKnownSymbol(n node) bool {
	return n.Kind() == "member_expression" && firstObject(n).Text() == "Symbol"
}

// isNewSymbol reports Symbol(…) and Symbol.for(…).
func isNewSymbol(n node) bool {
	return n.Kind() == "call_expression" && (n.First().Text() == "Symbol" || isMember(n.First(), "Symbol", "for"))
}

// propertyValue returns what an object literal has under a key, or the zero node.
func propertyValue(object node, key string) node {
	for pair := range unwrap(object).Children() {
		if name := pair.Field("key"); name.Text() == key || name.Kind() == "string" && name.First().Text() == key {
			return pair.Field("value")
		}
	}
	return node{}
}

// lastAssigned returns the c of `a = b = c`.
func lastAssigned(value node) node {
	for value.Kind() == "assignment_expression" {
		value = value.Field("right")
	}
	return value
}
