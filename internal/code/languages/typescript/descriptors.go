package typescript

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// defineProperty declares the member in JavaScript's `Object.defineProperty(a, "b", { … })`.
func (w *walker) defineProperty(n node) exprID {
	if !w.isJavaScript || n.First().Text() != "Object.defineProperty" {
		return lang.Pass
	}
	object := n.Field("arguments").First()
	name, descriptor := object.Next(), object.Next().Next()
	if !isFixedString(name) || descriptor.Kind() != "object" || w.source(inside(name)) == "__esModule" {
		return lang.Pass
	}
	var key memberKey
	var this exprID
	switch text := w.source(inside(name)); {
	case w.isExports(object):
		key = w.keyOf(facts.Module, text, false)
	case object.Kind() == "member_expression" && object.Field("property").Text() == prototypeMember:
		key = w.keyOf(w.containerNamed(object.First()), text, false)
		this = w.selfValue(receiver{class: key.owner})
	default:
		key = w.ownKey(w.containerNamed(object), text)
	}
	if key.owner == 0 || w.members[key].first != 0 {
		return lang.Pass
	}
	target := w.visit(object)
	id := w.holdIn(holder{kind: facts.KindField, name: inside(name), whole: spanOf(n)}, key)
	if key.owner == facts.Module {
		w.added = append(w.added, id)
	}
	local := w.local
	w.local = true
	parts := w.objectOn(descriptor, objectLiteral{this: this})
	w.local = local
	w.setValue(id, w.orDefault(w.silentMember(parts, "value"), w.operation(facts.OpCall, w.silentMember(parts, "get"))))
	return target
}
