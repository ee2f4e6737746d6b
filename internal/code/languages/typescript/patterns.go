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
		d := w.declaration(b.kind, spanOf(pattern), b.whole)
		d.Value = value
		if id := w.define(d); !w.local {
			w.describeHolder(id, holder{keyword: "const"}, span{}, w.docBefore(b.whole.start))
		}
	case "assignment_pattern", "object_assignment_pattern":
		w.bindPattern(pattern.First(), w.orDefault(value, w.expecting(pattern.Field("right"), value)), b)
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
				w.bindPattern(item.First(), w.builtin("Array", w.Unary(facts.OpElement, value, 0)), b)
			case item.IsNamed():
				w.bindPattern(item, w.part(facts.OpUnpack, value, index), b)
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
		value = w.lookup(object, w.visitFirst(key))
	} else if name := inside(key); object != 0 {
		value = w.Member(object, w.source(name), name.start, 0)
	} else {
		w.UnknownMember(w.source(name), name.start)
	}
	w.bindPattern(target, value, b)
}

func (w *walker) orDefault(value, fallback exprID) exprID {
	if value == 0 || fallback == 0 {
		return max(value, fallback)
	}
	return w.binary(facts.OpFallback, value, fallback)
}
