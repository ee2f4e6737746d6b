package infer

import (
	"slices"
	"strconv"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// This file treats a type as a table: which keys it has, and what is under each.

func isSignatureKey(name string) bool { return name == facts.CallKey || name == facts.NewKey }

// lookup returns what an object holds under any of some keys.
func (e *Engine) lookup(object, keys *Type) *Type {
	object = e.Reduced(object)
	if object == nil || object.Kind == Top {
		return object
	}
	keys = e.Apparent(keys)
	if keys == nil {
		return e.Indexed(object)
	}
	return keys.Each(func(key *Type) *Type {
		if !key.IsLiteral {
			return e.Indexed(object)
		}
		return object.Each(func(t *Type) *Type { return e.underKey(t, key.Text) })
	})
}

func (e *Engine) underKey(t *Type, key string) *Type {
	if len(t.Items) > 0 {
		position, err := strconv.Atoi(key)
		if err == nil && 0 <= position && position < len(t.Items) {
			return t.Items[position]
		}
	}
	if found := e.Member(t, key); len(found) > 0 {
		return e.TypeOfAll(found)
	}
	return e.Indexed(t)
}

// Indexed returns the type of an object's Index member: what it holds under the keys that it does not name.
func (e *Engine) Indexed(object *Type) *Type {
	return e.TypeOfAll(e.Member(object, e.policies.Vocabulary.Index))
}

func (e *Engine) isIndexable(t *Type) bool { return len(e.Member(t, e.policies.Vocabulary.Index)) > 0 }

// MemberOrIndexed is Member for a reference in a file. A name that only an index signature
// covers, as `[key: string]: Item` does, has a type but no declaration.
func (e *Engine) MemberOrIndexed(f *lang.File, t *Type, name string) []Meaning {
	found := e.memberFrom(f, t, name)
	index := e.policies.Vocabulary.Index
	if len(found) > 0 || !slices.Contains(e.policies.Closure.Fallbacks(), index) {
		return found
	}
	for _, m := range e.memberFrom(f, t, index) {
		if m.IsInProject() { // lists are indexed by number, and mapped types have had their say
			found = appendUndeclared(found, e.TypeOf(m))
		}
	}
	return found
}

// computedMember is one whose key is a constant from elsewhere, as in `{ [KIND]: 1 }`.
type computedMember struct {
	key   string
	value facts.ExprID
}

// computedMembers lists those of a class whose keys we can work out.
func (e *Engine) computedMembers(class *Type) []computedMember {
	f := class.File
	pairs := f.Lookup(class.ID, facts.ComputedKey)
	if pairs == 0 {
		return nil
	}
	var members []computedMember
	f.Alternatives(pairs, func(_ facts.ExprID, x *facts.Expr) {
		pair := f.ExprList(facts.List(x.B))
		if key := e.Reduced(e.Value(f, pair[0])); key != nil && key.IsLiteral {
			members = append(members, computedMember{key.Text, pair[1]})
		}
	})
	return members
}

// maxMembers bounds the work of comparing or listing the members of one type.
const maxMembers = 200

// nameList collects the names of a type's members. It is open if there may be more.
type nameList struct {
	names  []string
	isOpen bool
}

func (l *nameList) add(name string) {
	if len(l.names) >= maxMembers {
		l.isOpen = true
	} else if !slices.Contains(l.names, name) {
		l.names = append(l.names, name)
	}
}

// memberNames lists the members of a type that is no union, and reports whether it may have more.
func (e *Engine) memberNames(t *Type) (names []string, isOpen bool) {
	var list nameList
	e.listMembers(&list, t)
	return list.names, list.isOpen
}

func (e *Engine) listMembers(list *nameList, t *Type) {
	t = e.Apparent(t)
	if t == nil || !e.Descend() {
		list.isOpen = true
		return
	}
	defer e.Ascend()
	switch t.Kind {
	case Instance:
		for _, ancestor := range e.Lineage(t) {
			e.listAncestorMembers(list, ancestor)
		}
	case Intersection, Merged:
		for _, part := range t.Args {
			e.listMembers(list, part)
		}
	case Mapped:
		e.listMappedMembers(list, t)
	case Module:
		e.listExports(list, t.Module)
	case Function, Class, Null:
	default:
		list.isOpen = true
	}
}

func (e *Engine) listAncestorMembers(list *nameList, ancestor *Type) {
	if ancestor.Kind != Instance {
		e.listMembers(list, ancestor)
		return
	}
	for _, member := range e.computedMembers(ancestor) {
		list.add(member.key)
	}
	for _, member := range ancestor.OwnMembers() {
		key := ancestor.File.Text(member.Name)
		belongsToClass := key == e.policies.Vocabulary.Constructor || strings.HasPrefix(key, facts.StaticPrefix)
		if !belongsToClass && key != facts.ComputedKey {
			list.add(key)
		}
	}
}

func (e *Engine) listMappedMembers(list *nameList, t *Type) {
	for _, key := range e.Apparent(e.operand(t, t.listed(mappedKeys))).Alternatives() {
		if !key.IsLiteral {
			list.add(e.policies.Vocabulary.Index)
			list.isOpen = true
		} else if len(e.mappedMember(nil, t, key.Text)) > 0 {
			list.add(key.Text)
		}
	}
}

func (e *Engine) listExports(list *nameList, m *lang.Module) {
	for file := range e.sources(m.Files) {
		for _, name := range e.reader.Exports(file) {
			if isInternalKey := strings.Contains(name, " "); !isInternalKey {
				list.add(name)
			}
		}
		if file.Stars != 0 {
			list.isOpen = true
		}
	}
}

// keysOf evaluates `keyof T`. A union has the keys that all its alternatives share.
func (e *Engine) keysOf(t *Type) (keys *Type) {
	alternatives := e.Apparent(t).Alternatives()
	if len(alternatives) == 0 {
		return nil
	}
	names, isOpen := e.memberNames(alternatives[0])
	for _, name := range names {
		lacksIt := func(other *Type) bool { return len(e.Member(other, name)) == 0 }
		if name == e.policies.Vocabulary.Index {
			isOpen = true
		} else if !isSignatureKey(name) && !slices.ContainsFunc(alternatives[1:], lacksIt) {
			keys = Join(keys, e.stringKey(name))
		}
	}
	if isOpen || len(names) >= maxAlternatives {
		return Join(e.Builtin(e.policies.Vocabulary.String), keys)
	}
	return Join(keys, never) // having no keys is not the same as being unknown
}

// memberValues evaluates T[keyof T].
func (e *Engine) memberValues(t *Type) *Type { return e.lookup(t, e.keysOf(t)) }
