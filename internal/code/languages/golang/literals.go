package golang

import "xfile/internal/code/facts"

func (w *walker) compositeLiteral(n node) exprID {
	value := w.Typed(w.Visit(n.Field("type")))
	w.literalBody(n.Field("body"), value)
	return value
}

// literal is a composite literal that is being walked.
type literal struct {
	value exprID
	// parts holds what it wants of a key and of an element, once that is needed.
	parts [2]exprID
}

func (w *walker) partOf(l *literal, part int) exprID {
	if l.parts[part] == 0 {
		l.parts[part] = w.ranged(l.value, part)
	}
	return l.parts[part]
}

// literalBody walks the braces of a literal whose value is given.
func (w *walker) literalBody(n node, value exprID) {
	isPositional := n.First().Exists() && n.First().Kind() != "keyed_element"
	if isPositional && !w.isContainer(value) { // a struct then needs a value for every field
		w.Fits(w.Add(facts.Expr{Op: facts.OpNumber, B: int32(n.Count()), Start: n.Start()}), value)
	}
	l := &literal{value: value}
	for element := range n.Children() {
		var field exprID
		if element.Kind() == "keyed_element" {
			field = w.literalKey(l, element.First())
			element = element.First().Next()
		}
		switch given := w.literalPart(l, element, elementPart); {
		case field != 0:
			w.Fits(given, field)
		case given != 0:
			w.Fits(given, w.partOf(l, elementPart))
		}
	}
}

// literalPart visits a key or an element. One in bare braces takes its type from the literal around it.
func (w *walker) literalPart(l *literal, n node, part int) exprID {
	if n.First().Kind() != "literal_value" {
		return w.Visit(n)
	}
	w.literalBody(n.First(), w.partOf(l, part))
	return 0
}

// literalKey visits a key, and returns the field that it may name, or 0.
func (w *walker) literalKey(l *literal, key node) exprID {
	name := key.First()
	if name.Kind() != "identifier" || w.isContainer(l.value) {
		w.literalPart(l, key, keyPart)
		return 0
	}
	// If the type turns out to be a map or an array, the key is a variable or a constant.
	asName := w.Read(name.Text(), name.Start(), 0, true)
	w.Exprs[asName].Role = facts.NoRole
	return w.Add(facts.Expr{Op: facts.OpKey, Role: facts.Read, Name: w.Str(name.Text()), Start: name.Start(),
		A: int32(l.value), B: int32(asName)})
}

// isContainer reports a literal that spells out the type of a slice, an array or a map.
func (w *walker) isContainer(value exprID) bool {
	return w.Exprs[value].Op == facts.OpTyped && w.Exprs[w.Operand(value)].Op == facts.OpBuiltin
}
