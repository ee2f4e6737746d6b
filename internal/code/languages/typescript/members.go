package typescript

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
)

// This file handles the assignments that declare a member.

// assignedField is a declaration made by `this.x = …`, which may turn out to repeat another.
type assignedField struct {
	key memberKey
	id  declID
}

// containerOf returns the declaration of this file that a value is, if assignments can give it
// members: a function or, in JavaScript, also a class or an object literal.
func (w *walker) containerOf(value exprID) (container declID) {
	w.Reaching(value, func(id declID) {
		d := w.Decls[id]
		isHolder := d.Kind == facts.KindVariable || d.Kind == facts.KindField
		if held := w.Exprs[d.Value]; w.isJavaScript && isHolder && held.Op == facts.OpBinding {
			id = declID(held.A)
		}
		if kind := w.Decls[id].Kind; kind == facts.KindFunction || w.isJavaScript && kind.HasInstances() {
			container = id
		}
	})
	return container
}

// containerNamed is containerOf for a name that the running function declares, or a member of one.
func (w *walker) containerNamed(n node) declID {
	if v := w.variable(n); v != nil && w.InFunction(v) {
		return w.containerOf(v.Slot())
	}
	if n.Kind() != "member_expression" || !w.isJavaScript {
		return 0
	}
	if m := w.members[w.keyOn(n.First(), lastName(n))]; m.first != 0 {
		return w.containerOf(m.slot)
	}
	return 0
}

// keyOn returns the key of a member of the exports or of a container. Its owner is 0 for any other object.
func (w *walker) keyOn(object node, name string) memberKey {
	if w.isExports(object) {
		return w.keyOf(facts.Module, name, false)
	}
	return w.ownKey(w.containerNamed(object), name)
}

// ownKey returns the key of a member that a container has itself, not through its instances.
func (w *walker) ownKey(container declID, name string) memberKey {
	return w.keyOf(container, name, w.Decls[container].Kind != facts.KindInterface)
}

// isNewMember reports a key that has an owner, and no declaration yet.
func (w *walker) isNewMember(key memberKey) bool { return key.owner != 0 && w.members[key].first == 0 }

// declaringAssignment handles the assignments that add a member: `f.a = …` and, in
// JavaScript, `this.a = …`, `F.prototype.a = …` and `F.prototype = { … }`. It returns walk.Pass for any other.
func (w *walker) declaringAssignment(n, target, source node) exprID {
	object, name := target.First(), target.Field("property")
	h := holder{kind: facts.KindField, name: name.Span(), whole: n.Span(), value: source}
	var key memberKey
	switch container := w.containerNamed(object); {
	case object.Kind() == "this":
		return w.assignToThis(target, h)
	case container != 0 && isPrototype(target):
		w.Visit(object)
		w.setPrototype(container, source)
		return 0
	case container != 0:
		key = w.ownKey(container, name.Text())
		if w.isJavaScript {
			h.this = w.Binding(container)
		}
	case w.isJavaScript && isPrototype(object):
		h.receiver = receiver{class: w.containerNamed(object.First())}
		h.this = w.selfValue(h.receiver)
		key = w.keyOf(h.receiver.class, name.Text(), false)
	}
	if !w.isNewMember(key) {
		return walk.Pass
	}
	w.Visit(object)
	return w.Binding(w.holdIn(h, key))
}

// adopt makes what is declared next a member of a container, wherever the walk is. It returns the surroundings to restore.
func (w *walker) adopt(container declID) surroundings {
	outer := w.surroundings
	w.owner = container
	w.local = w.Decls[container].Is(facts.Local)
	return outer
}

// holdIn declares a member from outside its owner.
func (w *walker) holdIn(h holder, key memberKey) declID {
	outer := w.adopt(key.owner)
	if owner := w.Decls[key.owner]; owner.Name == 0 && key.owner != facts.Module { // a literal is as visible as its holder
		w.local = w.Decls[owner.Parent].Is(facts.Local)
	}
	id := w.hold(h, key)
	w.surroundings = outer
	return id
}

// setPrototype handles `F.prototype = { … }` and `F.prototype = Object.create(Base.prototype)`.
func (w *walker) setPrototype(class declID, source node) {
	if source.Kind() == "object" {
		outer := w.adopt(class)
		for item := range source.Children() {
			w.property(item, objectLiteral{decl: class, receiver: receiver{class: class}})
		}
		w.surroundings = outer
		return
	}
	base := w.Visit(source)
	if w.Decls[class].Kind == facts.KindFunction {
		w.SetBases(class, w.Unary(facts.OpTypeOf, base, 0))
	}
}

// assignToThis declares a field in JavaScript. In TypeScript, it only gives a type to a
// field that is declared without one. Otherwise it returns walk.Pass.
func (w *walker) assignToThis(target node, h holder) (value exprID) {
	key := w.keyOf(w.receiver.class, w.SourceOf(h.name), w.receiver.static)
	slot := w.open[w.members[key].first]
	declares := w.isJavaScript && w.isNewMember(key)
	if slot == 0 && !declares {
		return walk.Pass
	}
	place := w.visitTarget(target)
	hasTypeTag := w.docBefore(h.whole.Start).tag("type") != nil
	if declares || hasTypeTag {
		// As for the compiler, only a constructor's plain assignment may give an inherited field a type of its own.
		if !w.inConstructor || hasTypeTag {
			h.flags = facts.Tentative
		}
		value = w.Binding(w.declareAssignedField(key, h))
	} else {
		value = w.Visit(h.value)
		w.Grow(slot, value)
	}
	w.store(place, value)
	return value
}

func (w *walker) declareAssignedField(key memberKey, h holder) declID {
	h.flags |= facts.OnInstance
	h.receiver = w.receiver
	h.this = w.selfValue(w.receiver)
	outer := w.adopt(key.owner)
	field := assignedField{key, w.hold(h, memberKey{})}
	w.surroundings = outer
	if w.Decls[key.owner].Kind == facts.KindClass && w.assignedFields != nil { // the body may still declare it
		*w.assignedFields = append(*w.assignedFields, field)
	} else {
		w.settleField(field)
	}
	return field.id
}

// assignUnderConstant declares the field in a JavaScript constructor's `this[key] = …`. Otherwise it returns walk.Pass.
func (w *walker) assignUnderConstant(n, target, source node) exprID {
	r, key := w.receiver, target.Field("index")
	setsOwnField := w.isJavaScript && w.inConstructor && r.class != 0 && target.First().Kind() == "this"
	if !setsOwnField || !w.mayBeConstant(key) {
		return walk.Pass
	}
	name := walk.Between(target.First().End(), target.End())
	w.computedKeys[name.Start] = w.Visit(key)
	h := holder{kind: facts.KindField, flags: facts.OnInstance, name: name, whole: n.Span(), value: source,
		this: w.selfValue(r), receiver: r}
	return w.Binding(w.holdIn(h, memberKey{owner: r.class}))
}

// settleField makes an assigned field a member, or adds what it says to the one that there is.
func (w *walker) settleField(field assignedField) {
	m, d := w.row(field.key), w.Decls[field.id]
	if m.first == 0 {
		w.members[field.key] = member{m.slot, field.id}
		w.Exprs[m.slot] = facts.Expr{Op: facts.OpBinding, A: int32(field.id)}
		if d.Type != 0 {
			w.Exprs[m.slot].Op = facts.OpDeclared
		} else if d.Kind == facts.KindField {
			w.SetValue(field.id, w.openSlot(field.id, d.Value))
		}
		return
	}
	w.Decls[field.id].First = m.first
	w.Decls[field.id].Flags |= facts.Local
	switch slot := w.open[m.first]; {
	case slot == 0: // its type is settled
	case d.Type != 0 && d.Kind == facts.KindField:
		w.SetType(m.first, d.Type)
		w.SetValue(m.first, 0)
		delete(w.open, m.first)
	default:
		w.Grow(slot, w.Binding(field.id))
	}
}

// defineProperty declares the member in JavaScript's `Object.defineProperty(a, "b", { … })`.
func (w *walker) defineProperty(n node) exprID {
	if !w.isJavaScript || !isMember(n.First(), "Object", "defineProperty") {
		return walk.Pass
	}
	object := n.Field("arguments").First()
	literal, descriptor := object.Next(), object.Next().Next()
	name := w.SourceOf(inside(literal))
	if !isFixedString(literal) || descriptor.Kind() != "object" || name == "__esModule" {
		return walk.Pass
	}
	key := w.keyOn(object, name)
	var this exprID
	if isPrototype(object) {
		key = w.keyOf(w.containerNamed(object.First()), name, false)
		this = w.selfValue(receiver{class: key.owner})
	}
	if !w.isNewMember(key) {
		return walk.Pass
	}
	target := w.Visit(object)
	id := w.holdIn(holder{kind: facts.KindField, name: inside(literal), whole: n.Span()}, key)
	if key.owner == facts.Module {
		w.added = append(w.added, id)
	}
	parts := w.locally(func() exprID { return w.object(descriptor, objectLiteral{this: this}) })
	stored := w.silentMember(parts, "value")
	computed := w.Operation(facts.OpCall, w.silentMember(parts, "get"))
	w.SetValue(id, w.Fallback(stored, computed))
	return target
}
