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
func (w *walker) object(n node, expected exprID, isExports bool) exprID {
	return w.objectOn(n, objectLiteral{expected: expected, isExports: isExports})
}

func (w *walker) objectOn(n node, o objectLiteral) (value exprID) {
	outer := w.surroundings
	merge := func(later exprID) {
		if value != 0 {
			later = w.binary(facts.OpMerge, value, later)
		}
		value = later
	}
	for item := n.First(); item.Exists(); item = item.Next() {
		if item.Kind() == "spread_element" {
			w.owner, w.local, o.decl = outer.owner, true, 0
			spread := w.visitFirst(item)
			if value == 0 {
				value = w.nothing()
			}
			merge(spread)
			continue
		}
		if o.decl == 0 {
			o.decl = w.nameless(facts.KindInterface, spanOf(n))
			merge(w.Binding(o.decl))
			w.owner, w.local = o.decl, outer.local
		}
		w.property(item, o)
	}
	if w.surroundings = outer; value == 0 {
		return w.Binding(w.nameless(facts.KindInterface, spanOf(n)))
	}
	return value
}

func (w *walker) property(n node, o objectLiteral) {
	h := holder{kind: facts.KindField, name: spanOf(n), whole: spanOf(n), value: n, receiver: o.receiver}
	switch n.Kind() {
	case "method_definition":
		expected := w.silentMember(o.expected, n.Field("name").Text())
		w.method(o.decl, n, h.whole, callable{expected: expected, this: w.thisIn(o), receiver: o.receiver})
		return
	case "pair":
		h.name, h.value = w.memberName(n.First()), n.Field("value")
		h.isExport = o.isExports && h.value.Kind() == "identifier"
		if o.expected != 0 && holdsFunction(h.value, 0) {
			h.expected = w.silentMember(o.expected, w.source(h.name))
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
	if h.name.start == h.name.end {
		local := w.local
		w.local = true
		w.expecting(h.value, w.lookup(o.expected, 0))
		w.local = local
		return
	}
	w.hold(h, w.keyOf(o.decl, w.source(h.name), false))
}

// thisIn returns what a literal's methods are called on: its place's ThisType, what its place wants, or itself.
func (w *walker) thisIn(o objectLiteral) exprID {
	if o.this != 0 {
		return o.this
	}
	return w.orDefault(w.orDefault(w.silentMember(o.expected, "_this"), o.expected), w.selfValue(receiver{class: o.decl}))
}
