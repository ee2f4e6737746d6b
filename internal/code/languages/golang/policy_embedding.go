package golang

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// embedding orders the types whose fields and methods are promoted: a shallower one hides a deeper one.
type embedding struct{}

// HasFixedSuper implements infer.Inheritance.
func (embedding) HasFixedSuper() bool { return true }

// Linearize implements infer.Inheritance.
func (embedding) Linearize(e *infer.Engine, class infer.Ref) []*infer.Type {
	switch {
	case isDefinedType(class):
		return underlyingLine(e, class)
	case class.Decl().Kind == facts.KindInterface:
		// What an interface embeds is all on one level.
		return opaqueLast(infer.DepthFirst{}.Linearize(e, class))
	}
	var order []*infer.Type
	for level := e.Bases(class); len(level) > 0 && !infer.IsTooLong(order); {
		var types []*infer.Type
		types, level = expandLevel(e, level, order)
		order = append(order, opaqueLast(types)...)
	}
	return order
}

// isDefinedType reports `type A B`, as opposed to a struct or an interface that is spelled out.
func isDefinedType(class infer.Ref) bool {
	return class.Decl().Type != 0 && class.Decl().Kind.HasInstances()
}

// underlyingLine returns the ancestors of `type A B`. A has B's fields and what B embeds, but not B's own methods.
func underlyingLine(e *infer.Engine, class infer.Ref) []*infer.Type {
	underlying := e.Concrete(e.Written(class.File, class.Decl().Type))
	line := slices.Clone(e.Lineage(underlying))
	if len(line) > 0 && line[0].IsProjectInstance() {
		fieldsOnly := *line[0]
		fieldsOnly.FieldsOnly = true
		line[0] = &fieldsOnly
	}
	return line
}

// expandLevel returns the types at one depth that are not in the order yet, and what they embed.
func expandLevel(e *infer.Engine, level, order []*infer.Type) (types, next []*infer.Type) {
	for _, t := range level {
		switch {
		case t.Kind != infer.Instance:
			types = append(types, t)
		case slices.ContainsFunc(order, t.IsSameAncestor), slices.ContainsFunc(types, t.IsSameAncestor):
		case t.Decl().Kind == facts.KindInterface:
			types = append(types, e.Lineage(t)...)
		default:
			types = append(types, t)
			typeArguments := infer.BindAll(e.TypeParameters(t.Ref), t.Args)
			for _, embedded := range embeddedIn(e, t.Ref) {
				next = append(next, e.SubstituteInAncestor(embedded, typeArguments))
			}
		}
	}
	return types, next
}

func embeddedIn(e *infer.Engine, class infer.Ref) []*infer.Type {
	if !isDefinedType(class) {
		return e.Bases(class)
	}
	// A function or a container has nothing to promote.
	line := underlyingLine(e, class)
	if len(line) == 0 || line[0].Kind == infer.Function || line[0].IsBuiltinInstance() {
		return nil
	}
	return line[:1]
}

// opaqueLast orders one level. Valid code has no name twice on a level, so what we cannot see into
// hides only the levels below it.
func opaqueLast(level []*infer.Type) []*infer.Type {
	var visible, opaque []*infer.Type
	for _, t := range level {
		if t.Kind == infer.Instance {
			visible = append(visible, t)
		} else {
			opaque = append(opaque, t)
		}
	}
	return append(visible, opaque...)
}
