package typescript

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/scope"
)

// assignedField is a declaration made by `this.x = …`, which may turn out to repeat another.
type assignedField struct {
	key memberKey
	id  declID
}

func assignmentDetectors() []detector {
	return []detector{
		lang.OnStatement((*walker).expressionStatement, "expression_statement"),
		lang.On((*walker).assignment, "assignment_expression"),
		{Kinds: []string{"call_expression"}, Priority: 5, Detect: (*walker).defineProperty},
		lang.On((*walker).augmentedAssignment, "augmented_assignment_expression"),
	}
}

func (w *walker) expressionStatement(n node) {
	inner, local := n.First(), w.local
	w.local = local || inner.Kind() != "internal_module"
	value := w.visitChildren(n)
	if w.local = local; inner.Kind() == "call_expression" {
		w.Discard(value)
		w.assumeAssertion(inner, value)
	}
}

func (w *walker) assignment(n node) exprID {
	target, source := unwrap(n.Field("left")), n.Field("right")
	if n.Has("using") { // the grammar takes this declaration for an assignment
		return w.Binding(w.hold(holder{kind: facts.KindVariable, name: spanOf(target), whole: spanOf(n), value: source,
			keyword: "const", isVariable: true}, memberKey{}))
	}
	if exported, ok := w.commonJSExport(n, target, source); ok {
		return exported
	}
	switch target.Kind() {
	case "member_expression":
		if value, ok := w.declaringAssignment(n, target, source); ok {
			return value
		}
	case "subscript_expression":
		w.noteSetMember(target.First())
		if value, ok := w.assignUnderConstant(n, target, source); ok {
			return value
		}
	case "object_pattern", "array_pattern":
		value := w.visit(source)
		w.bindPattern(target, value, binder{})
		return value
	}
	place := w.visit(target)
	declared := w.declaredAt(place)
	value := w.expecting(source, declared)
	w.fits(value, declared)
	if w.store(place, value); target.Kind() == "subscript_expression" {
		w.noteElement(target.First(), value)
	}
	w.warnOfPatch(target, source, place, value)
	return value
}

// declaredAt returns the type that a target is declared with, whatever it holds now.
func (w *walker) declaredAt(place exprID) exprID {
	switch x := &w.Exprs[place]; x.Op {
	case facts.OpName:
		if v := w.Place(place); v != nil && len(v.Decls) > 0 && w.open[v.Decls[0]] == 0 {
			return v.Slot()
		}
		return 0
	case facts.OpMember:
		x.B = 0
	}
	return place
}

func (w *walker) augmentedAssignment(n node) exprID {
	place := w.visit(n.Field("left"))
	if operator := n.Field("operator").Kind(); operator != "??=" && operator != "||=" && operator != "&&=" {
		w.Consume(w.visit(n.Field("right")))
		return place
	}
	value := w.Union(place, w.expecting(n.Field("right"), w.declaredAt(place)))
	w.store(place, value)
	return value
}

func (w *walker) assignTo(target node, value exprID) {
	place := w.visit(target)
	w.declaredAt(place)
	w.store(place, value)
}

// store records that a name or member now holds a value.
func (w *walker) store(place, value exprID) {
	v := w.Place(place)
	if w.Exprs[place].Op == facts.OpMember {
		if w.SetRole(place, facts.Written); v != nil {
			w.Assign(v, w.binary(facts.OpAssigned, place, value))
		}
	} else if v != nil {
		w.assigned(v, value)
	}
}

func (w *walker) assigned(v *scope.Variable, value exprID) {
	x := facts.Expr{Op: facts.OpAssigned, A: int32(v.Slot()), B: int32(value)}
	if len(v.Decls) > 0 {
		if slot := w.open[v.Decls[0]]; slot != 0 {
			w.Grow(slot, value)
			x.Flags = facts.Replaces
		}
	}
	w.Assign(v, w.Add(x))
}

// containerOf returns the function, class or object literal of this file that a value is.
func (w *walker) containerOf(value exprID) (container declID) {
	w.Reaching(value, func(id declID) {
		d := w.Decls[id]
		if x := w.Exprs[d.Value]; (d.Kind == facts.KindVariable || d.Kind == facts.KindField) && x.Op == facts.OpBinding && w.isJavaScript {
			id, d = declID(x.A), w.Decls[x.A]
		}
		if d.Kind == facts.KindFunction || w.isJavaScript && d.Kind.HasInstances() {
			container = id
		}
	})
	return container
}

// containerNamed is containerOf for a name that the running function declares, or a member of one.
func (w *walker) containerNamed(n node) declID {
	if n.Kind() == "member_expression" && w.isJavaScript {
		key, name := memberKey{owner: facts.Module}, n.Field("property").Text()
		if key.name = w.Str(name); !w.isExports(n.First()) {
			key = w.ownKey(w.containerNamed(n.First()), name)
		}
		if m := w.members[key]; m.first != 0 {
			return w.containerOf(m.slot)
		}
	}
	if n.Kind() == "identifier" {
		if v := w.Find(w.Str(n.Text()), facts.ValueSpace); v != nil && w.InFunction(v) {
			return w.containerOf(v.Slot())
		}
	}
	return 0
}

// ownKey returns the key of a member that a container has itself, not through its instances.
func (w *walker) ownKey(container declID, name string) memberKey {
	return w.keyOf(container, name, w.Decls[container].Kind != facts.KindInterface)
}

// declaringAssignment handles the assignments that add a member: `f.a = …` and, in
// JavaScript, `this.a = …`, `F.prototype.a = …` and `F.prototype = { … }`.
func (w *walker) declaringAssignment(n, target, source node) (value exprID, ok bool) {
	object, name := target.First(), target.Field("property")
	h := holder{kind: facts.KindField, name: spanOf(name), whole: spanOf(n), value: source}
	var key memberKey
	switch container := w.containerNamed(object); {
	case object.Kind() == "this":
		return w.assignToThis(target, h)
	case container != 0 && name.Text() == "prototype":
		w.visit(object)
		w.setPrototype(container, source)
		return 0, true
	case container != 0:
		if key = w.ownKey(container, name.Text()); w.isJavaScript {
			h.this = w.Binding(container)
		}
	case w.isJavaScript && object.Kind() == "member_expression" && object.Field("property").Text() == "prototype":
		h.receiver = receiver{class: w.containerNamed(object.First())}
		key, h.this = w.keyOf(h.receiver.class, name.Text(), false), w.selfValue(h.receiver)
	}
	if key.owner == 0 || w.members[key].first != 0 {
		return 0, false
	}
	w.visit(object)
	return w.Binding(w.holdIn(h, key)), true
}

// holdIn declares a member from outside its owner.
func (w *walker) holdIn(h holder, key memberKey) declID {
	outer, owner := w.surroundings, key.owner
	if w.Decls[owner].Name == 0 && owner != facts.Module {
		owner = w.Decls[owner].Parent
	}
	w.owner, w.local = key.owner, w.Decls[owner].Is(facts.Local)
	id := w.hold(h, key)
	w.surroundings = outer
	return id
}

// setPrototype handles `F.prototype = { … }` and `F.prototype = Object.create(Base.prototype)`.
func (w *walker) setPrototype(class declID, source node) {
	if source.Kind() == "object" {
		outer := w.surroundings
		w.owner, w.local = class, w.Decls[class].Is(facts.Local)
		for item := range source.Children() {
			w.property(item, objectLiteral{decl: class, receiver: receiver{class: class}})
		}
		w.surroundings = outer
		return
	}
	if base := w.visit(source); w.Decls[class].Kind == facts.KindFunction {
		bases := w.list(w.Unary(facts.OpTypeOf, base, 0))
		w.Detail(class).Bases = bases
	}
}

// assignToThis declares a field in JavaScript. In TypeScript, it only gives a type to a
// field that is declared without one.
func (w *walker) assignToThis(target node, h holder) (value exprID, ok bool) {
	r := w.receiver
	if r.class == 0 {
		return 0, false
	}
	key := w.keyOf(r.class, w.source(h.name), r.static)
	known := w.members[key].first
	if known != 0 && w.open[known] == 0 || known == 0 && !w.isJavaScript {
		return 0, false
	}
	place := w.visit(target)
	w.declaredAt(place)
	if known != 0 && w.docBefore(h.whole.start).tag("type") == nil {
		value = w.visit(h.value)
		w.Grow(w.open[known], value)
	} else {
		outer := w.surroundings
		w.owner, w.local = r.class, w.Decls[r.class].Is(facts.Local)
		h.flags, h.this, h.receiver = facts.OnInstance, w.selfValue(r), r
		// As for the compiler, only a constructor's plain assignment may give an inherited field a type of its own.
		if !w.inConstructor || w.docBefore(h.whole.start).tag("type") != nil {
			h.flags |= facts.Tentative
		}
		field := assignedField{key, w.hold(h, memberKey{})}
		w.surroundings = outer
		if value = w.Binding(field.id); w.Decls[r.class].Kind == facts.KindClass && w.assignedFields != nil {
			*w.assignedFields = append(*w.assignedFields, field)
		} else {
			w.settleField(field)
		}
	}
	w.store(place, value)
	return value, true
}

// assignUnderConstant declares the field in a JavaScript constructor's `this[key] = …`.
func (w *walker) assignUnderConstant(n, target, source node) (value exprID, ok bool) {
	r, key := w.receiver, target.Field("index")
	if !w.isJavaScript || !w.inConstructor || r.class == 0 || target.First().Kind() != "this" || !isNamePath(key) || w.isParameter(key) {
		return 0, false
	}
	name := span{target.First().End(), target.End()}
	w.computedKeys[name.start] = w.visit(key)
	h := holder{kind: facts.KindField, flags: facts.OnInstance, name: name, whole: spanOf(n), value: source, this: w.selfValue(r), receiver: r}
	return w.Binding(w.holdIn(h, memberKey{owner: r.class})), true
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
			w.setValue(field.id, w.openSlot(field.id, d.Value))
		}
		return
	}
	w.Decls[field.id].First, w.Decls[field.id].Flags = m.first, d.Flags|facts.Local
	switch slot := w.open[m.first]; {
	case slot == 0:
	case d.Type != 0 && d.Kind == facts.KindField:
		w.setType(m.first, d.Type)
		w.setValue(m.first, 0)
		delete(w.open, m.first)
	default:
		w.Grow(slot, w.Binding(field.id))
	}
}
