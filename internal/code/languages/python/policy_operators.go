package python

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

type operatorPolicy struct{ infer.PlainOperators }

// Await implements infer.Operators.
func (operatorPolicy) Await(e *infer.Engine, t *infer.Type) *infer.Type {
	return e.TypeOfAll(e.Member(t, "_result"))
}

// Element implements infer.Operators. Iterating over an enumeration gives its constants.
func (o operatorPolicy) Element(e *infer.Engine, t *infer.Type, isAsync bool) *infer.Type {
	if t.Is(infer.Class) && isEnum(e, t.Of) {
		return t.Of
	}
	return o.PlainOperators.Element(e, t, isAsync)
}

// Enter implements infer.Operators.
func (operatorPolicy) Enter(e *infer.Engine, t *infer.Type, isAsync bool) *infer.Type {
	if isAsync {
		return e.Await(e.CallMember(t, "__aenter__", &infer.Call{}))
	}
	return e.CallMember(t, "__enter__", &infer.Call{})
}

// Subscript implements infer.Operators.
func (o operatorPolicy) Subscript(e *infer.Engine, t *infer.Type, f *lang.File, subscript facts.ExprID) *infer.Type {
	if t.Kind == infer.Class && isEnum(e, t.Of) { // Color["RED"]
		return t.Of
	}
	if indexes := f.ExprList(facts.List(f.Exprs[subscript].B)); len(indexes) == 1 {
		if key := &f.Exprs[indexes[0]]; key.Op == facts.OpString && isTypedDict(e, t) {
			return e.TypeOfAll(e.Member(t, f.Text(key.Name)))
		}
	}
	return o.PlainOperators.Subscript(e, t, f, subscript)
}

// isTypedDict reports a dictionary whose keys are declared as fields.
func isTypedDict(e *infer.Engine, t *infer.Type) bool {
	return t.Is(infer.Instance) && slices.ContainsFunc(e.Ancestors(t.Ref), func(ancestor *infer.Type) bool {
		return infer.IsRecord(ancestor) && ancestor.Decl().Is(facts.Structural)
	})
}

// Items implements infer.Operators. A named tuple's items are its fields.
func (operatorPolicy) Items(e *infer.Engine, t *infer.Type) (items []*infer.Type) {
	isObject := t.Kind == infer.Instance || t.Kind == infer.Variable
	if !isObject || !t.Decl().Is(facts.Positional) {
		return t.Items
	}
	for _, field := range t.ArgumentFields() {
		items = append(items, e.TypeOfAll(e.Member(t, field.Name())))
	}
	return items
}
