package infer

import "xfile/internal/code/facts"

// The items of a mapped type's list: { [K in Keys as Renaming]: Template }.
const (
	mappedKeys = iota
	mappedTemplate
	mappedRenaming
)

// mapOver applies a mapped type to the type whose keys it takes. Primitives stay as they are, and lists stay lists.
func (e *Engine) mapOver(t, source *Type) *Type {
	if source.IsVacant() || e.IsPrimitive(source) {
		return source
	}
	mapped := &Type{Kind: Mapped, Ref: t.Ref, Env: t.Env}
	isList := source.IsBuiltinInstance() && len(source.Args) == 1 && e.isIndexable(source)
	if !isList {
		return mapped
	}
	if len(source.Items) == 0 {
		element := e.mappedValue(mapped, e.Builtin(e.policies.Vocabulary.Number))
		return &Type{Ref: source.Ref, Args: []*Type{element}}
	}
	items := make([]*Type, len(source.Items))
	for i := range items {
		items[i] = e.mappedValue(mapped, e.numberKey(i))
	}
	return e.Tuple(items)
}

// forKey evaluates an item of a mapped type's list, with its K set to a key.
func (e *Engine) forKey(t *Type, item int, key *Type) *Type {
	variable := Ref{t.File, t.File.DeclList(t.Detail().TypeParams)[0]}
	return e.operand(t, t.listed(item), Assignment{variable, key})
}

func (e *Engine) mappedValue(t, key *Type) *Type { return e.forKey(t, mappedTemplate, key) }

// mappedMember keeps the declaration that a key comes from, and gives it the mapped type.
func (e *Engine) mappedMember(found []Meaning, t *Type, name string) []Meaning {
	keys := e.operand(t, t.listed(mappedKeys))
	if name == e.policies.Vocabulary.Index {
		return appendUndeclared(found, e.mappedValue(t, keys))
	}
	key := e.stringKey(name)
	if isSignatureKey(name) || !e.mapsKey(t, keys, key) {
		return found
	}
	value := e.mappedValue(t, key)
	source := facts.ExprID(t.definition().A)
	if source == 0 {
		return appendUndeclared(found, value)
	}
	for _, m := range e.memberFrom(t.File, e.operand(t, source), name) {
		if !m.Other.Is(External) {
			m.isMapped = true
			m.mappedTo = value
			found = append(found, m)
		}
	}
	return found
}

// mapsKey reports whether a mapped type has a key, under the name that it had.
func (e *Engine) mapsKey(t, keys, key *Type) bool {
	// For `K in keyof T` the member itself is looked up in T, which spares listing all of them.
	takesAll := t.definition().A != 0 && keys.isComputedBy(facts.OpKeyOf)
	if !takesAll && !e.includesKey(keys, key) {
		return false
	}
	return t.listed(mappedRenaming) == 0 || e.includesKey(e.forKey(t, mappedRenaming, key), key)
}

func (e *Engine) includesKey(keys, key *Type) bool {
	return e.Apparent(keys).Any(func(option *Type) bool {
		if option.IsLiteral {
			return option.Text == key.Text
		}
		return option.Kind == Top || option.Kind == Instance && option.Ref == key.Ref
	})
}

// appendUndeclared adds a member that has a type, but no declaration of its own.
func appendUndeclared(found []Meaning, t *Type) []Meaning {
	if t == nil {
		return found
	}
	return append(found, Meaning{Other: t})
}
