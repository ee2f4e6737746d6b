package typescript

import "xfile/internal/code/facts"

// objectLiteral is one that is being walked.
type objectLiteral struct {
	decl     declID
	expected exprID
	// this is set if its methods are called on something else, as a descriptor's are.
	this exprID
	// receiver is set if the literal is a prototype.
	receiver receiver
	// isExports is set if it is assigned to module.exports.
	isExports bool
}

// object declares an object literal as a nameless type. Each run of properties between
// spreads is a type of its own, merged over what comes before.
func (w *walker) object(n node, o objectLiteral) (value exprID) {
	outer := w.surroundings
	for item := range n.Children() {
		if item.Kind() == "spread_element" {
			o.decl = 0
			w.surroundings = outer
			spread := w.locally(func() exprID { return w.VisitFirst(item) })
			if value == 0 {
				value = w.Nothing()
			}
			value = w.Binary(facts.OpMerge, value, spread)
			continue
		}
		if o.decl == 0 {
			o.decl = w.nameless(facts.KindInterface, n.Span())
			w.owner = o.decl
			value = w.merged(value, w.Binding(o.decl))
		}
		w.property(item, o)
	}
	w.surroundings = outer
	if value == 0 {
		return w.Binding(w.nameless(facts.KindInterface, n.Span()))
	}
	return value
}

func (w *walker) merged(earlier, later exprID) exprID {
	if earlier == 0 {
		return later
	}
	return w.Binary(facts.OpMerge, earlier, later)
}

func (w *walker) property(n node, o objectLiteral) {
	h := holder{kind: facts.KindField, name: n.Span(), whole: n.Span(), value: n, receiver: o.receiver}
	switch n.Kind() {
	case "method_definition":
		expected := w.silentMember(o.expected, n.Field("name").Text())
		w.method(o.decl, n, h.whole, callable{expected: expected, this: w.thisIn(o), receiver: o.receiver})
		return
	case "pair":
		h.name, h.value = w.memberName(n.First()), n.Field("value")
		h.isExport = o.isExports && h.value.Kind() == "identifier"
		if o.expected != 0 && holdsFunction(h.value, 0) {
			h.expected = w.silentMember(o.expected, w.SourceOf(h.name))
		}
		if h.value.Kind() == "function_expression" {
			h.this = w.thisIn(o)
		}
	case "shorthand_property_identifier":
		h.flags = facts.Forwarding
		if o.isExports {
			h.flags = facts.Exporting | facts.Local
		}
	default:
		return
	}
	if h.name.IsEmpty() {
		w.locally(func() exprID { return w.expecting(h.value, w.lookup(o.expected, 0)) })
		return
	}
	w.hold(h, w.keyAt(o.decl, h.name, false))
}

// thisIn returns what a literal's methods are called on: its place's ThisType, what its place wants, or itself.
func (w *walker) thisIn(o objectLiteral) exprID {
	if o.this != 0 {
		return o.this
	}
	return w.Fallback(w.Fallback(w.silentMember(o.expected, "_this"), o.expected), w.selfValue(receiver{class: o.decl}))
}
