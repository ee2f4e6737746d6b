package typescript

import "xfile/internal/code/facts"

// binder says how a pattern's names are declared. With no kind, they are assigned to.
type binder struct {
	kind  facts.Kind
	whole span
}

// bindPattern takes a value apart.
func (w *walker) bindPattern(pattern node, value exprID, b binder) {
	switch pattern.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		if b.kind == 0 {
			w.assignTo(pattern, value)
			return
		}
		d := w.declaration(b.kind, pattern.Span(), b.whole)
		d.Value = value
		id := w.define(d)
		if !w.local {
			w.describeHolder(id, holder{keyword: "const"}, span{}, w.docBefore(b.whole.Start))
		}
	case "assignment_pattern", "object_assignment_pattern":
		w.bindPattern(pattern.First(), w.Fallback(value, w.expecting(pattern.Field("right"), value)), b)
	case "object_pattern":
		for item := range pattern.Children() {
			w.bindProperty(item, value, b)
		}
	case "array_pattern":
		index := 0
		for item := pattern.FirstToken(); item.Exists(); item = item.NextToken() {
			switch {
			case item.Kind() == ",":
				index++
			case item.Kind() == "rest_pattern":
				w.bindPattern(item.First(), w.Builtin("Array", w.Element(value)), b)
			case item.IsNamed():
				w.bindPattern(item, w.Part(facts.OpUnpack, value, index), b)
			}
		}
	default:
		w.assignTo(pattern, value)
	}
}

func (w *walker) bindProperty(item node, object exprID, b binder) {
	key, target := item, item
	switch item.Kind() {
	case "rest_pattern":
		w.bindPattern(item.First(), object, b)
		return
	case "pair_pattern":
		key, target = item.Field("key"), item.Field("value")
	case "object_assignment_pattern":
		key = item.First()
	}
	var value exprID
	if key.Kind() == "computed_property_name" {
		value = w.lookup(object, w.VisitFirst(key))
	} else if name := inside(key); object != 0 {
		value = w.Member(object, w.SourceOf(name), name.Start, 0)
	} else {
		w.UnknownMember(w.SourceOf(name), name.Start)
	}
	w.bindPattern(target, value, b)
}
