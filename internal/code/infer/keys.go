package infer

import (
	"slices"
	"strconv"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

func (e *Engine) literalOf(f *lang.File, class, text string) *Type {
	t := e.builtin(f, class)
	if t != nil {
		t.name, t.isLiteral = text, true
	}
	return t
}

func (e *Engine) position(f *lang.File, index int) *Type {
	return e.literalOf(f, f.Language.Rules().Number, strconv.Itoa(index))
}

func isBuiltin(t *Type, class string) bool {
	return t != nil && t.kind == instance && t.file.Builtin && t.file.Name(t.id) == class
}

func isPrimitive(t *Type) bool {
	if t.kind != instance || !t.file.Builtin {
		return false
	}
	name, rules := t.file.Name(t.id), t.rules()
	return name == rules.String || name == rules.Number || name == rules.Boolean
}

// lookup returns what an object holds under any of some keys.
func (e *Engine) lookup(f *lang.File, object, keys *Type) *Type {
	if object = e.reduced(object); object == nil || object.kind == anything {
		return object
	}
	if keys = e.apparent(keys); keys == nil {
		return e.indexed(f, object)
	}
	return keys.each(func(key *Type) *Type {
		if !key.isLiteral {
			return e.indexed(f, object)
		}
		return object.each(func(t *Type) *Type {
			if len(t.items) > 0 {
				if i, err := strconv.Atoi(key.name); err == nil && i >= 0 && i < len(t.items) {
					return t.items[i]
				}
			}
			if found := e.member(f, t, key.name); len(found) > 0 {
				return e.typeOfAll(found)
			}
			return e.indexed(f, t)
		})
	})
}

// indexed returns what an object holds under the keys that it does not name.
func (e *Engine) indexed(f *lang.File, object *Type) *Type {
	return e.typeOfAll(e.member(f, object, f.Language.Rules().Index))
}

// memberOrIndexed is member, with a type but no declaration for a name that only an
// index signature covers.
func (e *Engine) memberOrIndexed(f *lang.File, t *Type, name string) []meaning {
	found := e.member(f, t, name)
	if rules := f.Language.Rules(); len(found) == 0 && rules.Structural {
		for _, m := range e.member(f, t, rules.Index) {
			if m.id == 0 || m.file.Builtin {
				continue // lists are indexed by number, and mapped types have had their say
			}
			if value := e.typeOf(m); value != nil {
				found = append(found, meaning{other: value})
			}
		}
	}
	return found
}

// eachComputed visits the members of a class whose keys are constants that we can work out.
func (e *Engine) eachComputed(class *Type, visit func(key string, member facts.ExprID)) {
	f := class.file
	if class.rules().Computed == "" || f.Builtin {
		return
	}
	if pairs := f.Lookup(class.id, class.rules().Computed); pairs != 0 {
		f.Alternatives(pairs, func(_ facts.ExprID, x *facts.Expr) {
			pair := f.ExprList(facts.List(x.B))
			if key := e.reduced(e.value(f, pair[0])); key != nil && key.isLiteral {
				visit(key.name, pair[1])
			}
		})
	}
}

// maxMembers bounds the work of comparing or listing the members of one type.
const maxMembers = 200

// memberNames lists the members of a type that is no union, and reports whether it may have more.
func (e *Engine) memberNames(t *Type) (names []string, open bool) {
	if t = e.apparent(t); t == nil || !e.descend() {
		return nil, true
	}
	defer e.ascend()
	add := func(more []string, moreOpen bool) {
		for _, name := range more {
			if len(names) >= maxMembers {
				open = true
			} else if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		open = open || moreOpen
	}
	switch t.kind {
	case instance:
		for _, ancestor := range e.lineage(t) {
			if ancestor.kind != instance {
				add(e.memberNames(ancestor))
				continue
			}
			e.eachComputed(ancestor, func(key string, _ facts.ExprID) { add([]string{key}, false) })
			for _, entry := range ancestor.file.Entries(ancestor.detail().Members) {
				if name, rules := ancestor.file.Text(entry.Name), t.rules(); name != rules.Constructor && name != rules.Computed && !strings.HasPrefix(name, rules.StaticPrefix) {
					add([]string{name}, false)
				}
			}
		}
	case intersection:
		for _, part := range t.args {
			add(e.memberNames(part))
		}
	case mapped:
		for _, key := range e.apparent(e.operand(t, t.mappedPart(mappedKeys))).alternatives() {
			if !key.isLiteral {
				add([]string{t.rules().Index}, true)
			} else if len(e.mappedMember(nil, t, key.name)) > 0 {
				add([]string{key.name}, false)
			}
		}
	case module:
		for _, path := range t.module.Files {
			if file := e.reader.Source(path); file != nil {
				isKey := func(name string) bool { return strings.Contains(name, " ") }
				add(slices.DeleteFunc(e.reader.Exports(file), isKey), file.Stars != 0)
			}
		}
	default:
		open = t.kind != function && t.kind != class && t.kind != nothing
	}
	return names, open
}

func (e *Engine) keysOf(f *lang.File, t *Type) (keys *Type) {
	rules, all := f.Language.Rules(), e.apparent(t).alternatives()
	if len(all) == 0 {
		return nil
	}
	names, open := e.memberNames(all[0])
	for _, name := range names {
		lacks := func(other *Type) bool { return len(e.member(f, other, name)) == 0 }
		switch {
		case name == rules.Index:
			open = true
		case name != rules.Call && name != rules.New && !slices.ContainsFunc(all[1:], lacks):
			keys = join(keys, e.literalOf(f, rules.String, name))
		}
	}
	if open || len(names) >= maxAlternatives {
		return join(e.builtin(f, rules.String), keys)
	}
	return join(keys, null)
}

func isOptional(m meaning) bool { return m.id != 0 && m.decl().Is(facts.Optional) }
