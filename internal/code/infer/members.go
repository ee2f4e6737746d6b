package infer

import (
	"cmp"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Member returns what a name means on each alternative of a type.
func (e *Engine) Member(t *Type, name string) []Meaning { return e.memberFrom(e.origin, t, name) }

// memberFrom is Member for a reference in some file, whose imports and extensions count.
func (e *Engine) memberFrom(from *lang.File, t *Type, name string) (found []Meaning) {
	if name == "" {
		return nil
	}
	for _, alternative := range e.Reduced(t).Alternatives() {
		search := memberSearch{e, from, alternative, name}
		found = search.in(found, alternative)
	}
	if someLackIt := t.Is(Union) && len(found) > 0 && len(found) < len(t.Args); someLackIt {
		e.MarkApproximate()
	}
	return found
}

// memberSearch looks for one member of one receiver. Each method appends to the meanings that it is given.
type memberSearch struct {
	*Engine
	from     *lang.File
	receiver *Type
	name     string
}

// on returns the same search for another receiver.
func (s memberSearch) on(receiver *Type) memberSearch {
	s.receiver = receiver
	return s
}

// in searches t, which is the receiver or a part, bound or base of it.
func (s memberSearch) in(found []Meaning, t *Type) []Meaning {
	switch t.Kind {
	case Instance:
		return s.inAncestors(found, t, 0)
	case Module:
		return append(found, s.moduleMember(s.from, t.Module, s.name)...)
	case External:
		return s.inExternal(found, t)
	case Super:
		return s.inSuper(found, t)
	}
	// The rest are made of other types, which can lead back here.
	if !s.Descend() {
		return found
	}
	defer s.Ascend()
	switch t.Kind {
	case Class:
		return s.inClass(found, t)
	case Function:
		return append(found, s.policies.Members.Implicit(s.Engine, t, s.name)...)
	case Variable, Computed, Union:
		return s.inApparent(found, t)
	case Intersection:
		return s.inIntersection(found, t)
	case Merged:
		return s.inMerged(found, t)
	case Mapped:
		return s.mappedMember(found, t, s.name)
	}
	return found
}

func (s memberSearch) inExternal(found []Meaning, t *Type) []Meaning {
	if s.name == s.policies.Vocabulary.Index { // a library's type may have any member, but is no container for that
		return found
	}
	if added := s.extensionMember(s.from, t, s.name); len(added) > 0 {
		return append(found, added...)
	}
	return append(found, s.externalMember(t.Text, s.name)...)
}

func (s memberSearch) inSuper(found []Meaning, super *Type) []Meaning {
	skipped := 1
	if len(super.Args) > 0 {
		named := slices.IndexFunc(s.Ancestors(super.Ref), super.Args[0].IsSameAncestor)
		if named < 0 {
			return found
		}
		skipped = named + 1
	}
	if super.Of.Kind == Class {
		s.name = s.policies.Members.StaticKey(s.name)
	}
	return s.on(super.Of).inAncestors(found, s.Bound(&Type{Kind: Variable, Ref: super.Ref}), skipped)
}

func (s memberSearch) inClass(found []Meaning, class *Type) []Meaning {
	if implicit := s.policies.Members.Implicit(s.Engine, class, s.name); len(implicit) > 0 {
		return append(found, implicit...)
	}
	s.name = s.policies.Members.StaticKey(s.name)
	for _, object := range s.Concrete(class.Of).Alternatives() {
		if object.Kind == Instance {
			found = s.on(class).inAncestors(found, object, 0)
		}
	}
	return found
}

// inApparent keeps the receiver for an object, so that a method which returns its receiver gives the variable back.
func (s memberSearch) inApparent(found []Meaning, t *Type) []Meaning {
	for _, alternative := range s.Apparent(t).Alternatives() {
		if kind := alternative.Kind; kind == Instance || kind == Intersection || kind == Merged {
			found = s.in(found, alternative)
		} else {
			found = s.on(alternative).in(found, alternative)
		}
	}
	return found
}

func (s memberSearch) inIntersection(found []Meaning, t *Type) []Meaning {
	var inParts []Meaning
	for _, part := range t.Args {
		inParts = s.in(inParts, part)
	}
	// A part that takes any key, with any value, says nothing beside one that declares it.
	if slices.ContainsFunc(inParts, Meaning.IsDeclaration) {
		inParts = Without(inParts, func(m Meaning) bool { return m.Other.Is(Top) })
	}
	return append(found, inParts...)
}

// inMerged prefers the later part. If that cannot be seen into, it may have the member.
func (s memberSearch) inMerged(found []Meaning, t *Type) []Meaning {
	earlier, later := t.Args[0], s.Apparent(t.Args[1])
	if later == nil || later.Kind == External || later.Kind == Top {
		return found
	}
	inLater := s.memberFrom(s.from, later, s.name)
	found = append(found, inLater...)
	isAlwaysThere := len(inLater) >= len(later.Alternatives()) && !slices.ContainsFunc(inLater, Meaning.isOptional)
	if isAlwaysThere {
		return found
	}
	return append(found, s.memberFrom(s.from, earlier, s.name)...)
}

// inAncestors searches the ancestors of an instance, after skipping some.
func (s memberSearch) inAncestors(found []Meaning, object *Type, skipped int) []Meaning {
	line := s.Ancestors(object.Ref)
	rest := line[min(skipped, len(line)):]
	for len(rest) > 0 {
		var owner *Type
		var members []Meaning
		owner, members, rest = s.firstOwner(rest, s.name)
		if len(members) > 0 {
			if len(owner.Args)+len(object.Env) > 0 {
				owner = cmp.Or(s.seenFrom(object, line, owner), owner)
			}
			return appendMembers(found, members, owner, s.receiver)
		}
		// An External may have the member, and then hides what follows it.
		if len(rest) == 0 || rest[0].Kind == External {
			break
		}
		// A base that is made of other types, as in `extends Omit<A, "b">`, is asked itself.
		if base := s.seenFrom(object, line, rest[0]); base != nil {
			inBase := memberSearch{s.Engine, object.File, s.receiver, s.name}.in(nil, base)
			if len(inBase) > 0 {
				return append(found, inBase...)
			}
		}
		rest = rest[1:]
	}
	return found
}

// seenFrom puts an object's type arguments, and its receiver, into one of the ancestors in its line.
func (s memberSearch) seenFrom(object *Type, line []*Type, ancestor *Type) *Type {
	env := append(BindAll(line[0].Args, object.Args), object.Env...)
	if s.receiver.Kind != Class {
		env = append(env, Assignment{object.Ref, s.receiver})
	}
	return s.Substitute(ancestor, env)
}

func appendMembers(found, members []Meaning, owner, receiver *Type) []Meaning {
	for _, m := range members {
		// A class body may import or assign a name from the top of a file, which stays what it is.
		isMember := m.IsDeclaration() && (m.Decl().Parent != facts.Module || m.Detail().Extends != 0)
		if isMember && m.Owner == nil {
			m.Owner = owner
			m.Receiver = receiver
		}
		found = append(found, m)
	}
	return found
}

// firstOwner returns the first ancestor that declares a member. It stops at one that is no
// class or interface, and returns the rest of the line from there.
func (e *Engine) firstOwner(line []*Type, name string) (owner *Type, members []Meaning, rest []*Type) {
	for i, ancestor := range line {
		if ancestor.Kind != Instance {
			return owner, members, line[i:]
		}
		own, has := e.ownMember(ancestor, name)
		if !has {
			continue
		}
		// `self.x = 1` declares nothing if a base has a property or a typed x.
		if owner == nil || isTentative(members) || slices.ContainsFunc(own, declaresType) {
			owner, members = ancestor, own
		}
		if !isTentative(members) && slices.ContainsFunc(members, isMoreThanAssigned) {
			break
		}
	}
	return owner, members, nil
}

func isTentative(members []Meaning) bool { return len(members) > 0 && members[0].Has(facts.Tentative) }

func declaresType(m Meaning) bool { return m.asDeclared || m.Has(facts.Getter) }

func isMoreThanAssigned(m Meaning) bool { return m.asDeclared || !m.Has(facts.OnInstance) }

// ownMember looks in a class itself: in its body, under its computed keys, and in its extensions.
func (e *Engine) ownMember(class *Type, name string) (found []Meaning, has bool) {
	if value := class.File.Lookup(class.ID, name); value != 0 {
		return e.MeaningsOf(class.File, value), true
	}
	for _, member := range e.computedMembers(class) {
		if member.key == name {
			found = append(found, e.MeaningsOf(class.File, member.value)...)
		}
	}
	if len(found) == 0 && !class.FieldsOnly {
		found = e.extensionMember(class.File, class, name)
	}
	return found, len(found) > 0
}
