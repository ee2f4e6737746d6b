package infer

import (
	"cmp"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// member returns what a name means on each alternative of a type.
func (e *Engine) member(from *lang.File, t *Type, name string) (found []meaning) {
	if name == "" {
		return nil
	}
	for _, alternative := range e.reduced(t).alternatives() {
		found = e.memberOf(found, from, alternative, alternative, name)
	}
	if t != nil && t.kind == union && len(found) > 0 && len(found) < len(t.args) {
		e.approximate = true // some alternatives have no such member that we know of
	}
	return found
}

// memberOf searches t, which is the receiver or a part or base of it.
func (e *Engine) memberOf(found []meaning, from *lang.File, receiver, t *Type, name string) []meaning {
	rules := from.Language.Rules()
	switch {
	case t.kind == module:
		return append(found, e.moduleMember(from, t.module, name)...)
	case t.kind == external && rules.Structural && name == rules.Index:
		return found
	case t.kind == external:
		if added := e.addedMember(from, t, name); len(added) > 0 {
			return append(found, added...)
		}
		return append(found, e.externalMember(from, t.name, name)...)
	case t.kind == super:
		if t.of.kind == class {
			name = rules.StaticPrefix + name
		}
		skip := 1
		if len(t.args) > 0 {
			skip += slices.IndexFunc(e.ancestors(t.ref), func(ancestor *Type) bool { return sameClass(ancestor, t.args[0]) })
		}
		if skip == 0 {
			return found
		}
		return e.objectMember(found, t.of, &Type{kind: variable, ref: t.ref}, name, skip)
	case t.kind != instance && rules.Structural:
		return e.structuralMember(found, from, receiver, t, name)
	case t.kind == instance, t.kind == variable:
		return e.objectMember(found, receiver, t, name, 0)
	case t.kind == class:
		return e.objectMember(found, t, t.of, name, 0)
	}
	return found
}

// objectMember searches the ancestors of object, after skipping some.
func (e *Engine) objectMember(found []meaning, receiver, object *Type, name string, skip int) []meaning {
	for _, t := range e.concrete(object).alternatives() {
		if t.kind != instance {
			continue
		}
		line := e.ancestors(t.ref)
		seen := func(ancestor *Type) *Type {
			v := append(bindAll(line[0].args, t.args), t.env...)
			if t.rules().Structural && receiver.kind != class {
				v = append(v, assignment{t.ref, receiver})
			}
			return e.substitute(ancestor, v, false)
		}
		owner, members, rest := e.findMember(line[min(skip, len(line)):], name)
		// A base that is made of other types has no place in the order, and is asked itself.
		for before := len(found); len(members) == 0 && len(rest) > 0 && rest[0].kind != external && t.rules().Structural; {
			if base := seen(rest[0]); base != nil {
				found = e.memberOf(found, t.file, receiver, base, name)
			}
			if len(found) > before {
				break
			}
			owner, members, rest = e.findMember(rest[1:], name)
		}
		if len(members) > 0 && len(owner.args)+len(t.env) > 0 {
			owner = cmp.Or(seen(owner), owner)
		}
		for _, m := range members {
			if m.id != 0 && m.owner == nil && (m.decl().Parent != facts.Module || m.detail().Extends != 0) {
				m.owner, m.receiver = owner, receiver
			}
			found = append(found, m)
		}
	}
	return found
}

// findMember returns the first ancestor that has a member. It stops at one that we
// cannot see into, which may have it too, and returns the line from there.
func (e *Engine) findMember(line []*Type, name string) (owner *Type, members []meaning, rest []*Type) {
	for i, ancestor := range line {
		if ancestor.kind != instance {
			return owner, members, line[i:]
		}
		here, has := e.ownMember(ancestor, name)
		if !has {
			continue
		}
		if owner == nil || slices.ContainsFunc(here, declaresType) || isTentative(members) {
			owner, members = ancestor, here
		}
		if isTentative(members) {
			continue
		}
		// Setting self.x declares nothing if a base already has a property or a typed x.
		if slices.ContainsFunc(members, func(m meaning) bool { return m.id == 0 || m.declared || !m.decl().Is(facts.OnInstance) }) {
			break
		}
	}
	return owner, members, nil
}

func (e *Engine) ownMember(class *Type, name string) (found []meaning, has bool) {
	f, d := class.file, class.decl()
	if value := f.Lookup(class.id, name); value != 0 {
		return e.meaningsOf(f, value), true
	}
	e.eachComputed(class, func(key string, member facts.ExprID) {
		if key == name {
			found = append(found, e.meaningsOf(f, member)...)
		}
	})
	if len(found) > 0 {
		return found, true
	}
	if !class.rules().MethodsBesideType || class.name == structureOnly || d.Parent != facts.Module || d.Kind != facts.KindClass {
		return nil, false
	}
	method := f.Name(class.id) + "." + name
	if f.Builtin {
		found = e.meaningsOf(f, f.Lookup(facts.Module, method))
	} else {
		found = e.exportOfModule(f, &f.Language.Ambient(e.reader, f)[0], method)
	}
	return found, len(found) > 0
}

func isTentative(members []meaning) bool {
	return len(members) > 0 && members[0].id != 0 && members[0].decl().Is(facts.Tentative)
}

func declaresType(m meaning) bool { return m.declared || m.id != 0 && m.decl().Is(facts.Getter) }

// typeOf returns the type of a meaning, as its receiver sees it.
func (e *Engine) typeOf(m meaning) *Type {
	if m.isMapped {
		return m.mappedTo
	}
	if m.id == 0 {
		return m.other
	}
	if m.owner == nil {
		return e.typeOfDecl(m.ref, m.declared)
	}
	d, object := m.decl(), m.receiver
	if object.kind == class {
		object = object.of
	}
	inClassBody := d.Kind == facts.KindField && !d.Is(facts.OnInstance)
	if inClassBody && d.Value != 0 && !strings.HasPrefix(m.file.Name(m.id), "_") && e.isEnum(m.owner) {
		return &Type{ref: m.owner.ref}
	}
	enclosing := append(bindAll(e.typeParameters(m.owner.ref), m.owner.args), assignment{m.owner.ref, object})
	enclosing = append(enclosing, m.owner.env...)
	t := e.substitute(e.typeOfDecl(m.ref, m.declared), enclosing, false)
	if d.Is(facts.OnInstance) || d.Kind != facts.KindMethod && m.rules().Structural || d.Kind == facts.KindField && m.rules().Descriptor == "" {
		return t
	}
	return t.each(func(t *Type) *Type { return e.accessed(m, t, object) })
}

// accessed binds a method, calls a getter, or asks a descriptor.
func (e *Engine) accessed(m meaning, t, object *Type) *Type {
	onClass := m.receiver.kind == class
	switch {
	case t.kind == function && t.of == nil:
		d, bound := t.decl(), *t
		switch {
		case d.Is(facts.ClassBound):
			bound.of = classOf(object)
		case !onClass && t.detail().Extends != 0:
			bound.of = m.owner
		case !onClass && !d.Is(facts.Static):
			bound.of = object
		}
		if !d.Is(facts.Getter) {
			return &bound
		}
		if bound.of == nil {
			return nil // the property object itself
		}
		return e.call(&bound, argumentsOf(m.file))
	case t.kind == instance && !t.file.Builtin:
		getter := e.member(m.file, t, m.rules().Descriptor)
		if len(getter) == 0 {
			return t
		}
		subject := object
		if onClass {
			subject = null
		}
		return e.call(e.typeOfAll(getter), argumentsOf(m.file, argument{known: subject}, argument{known: classOf(object)}))
	}
	return t
}

func (e *Engine) callMember(t *Type, name string, args arguments) *Type {
	return e.reduced(t).each(func(t *Type) *Type {
		if t.kind != instance && t.kind != variable && t.kind != intersection {
			return nil
		}
		return e.call(e.typeOfAll(e.member(args.file, t, name)), args)
	})
}
