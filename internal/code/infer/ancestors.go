package infer

import (
	"cmp"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// ancestors returns a class and its bases in lookup order, in terms of its own type
// parameters. A base that we cannot see into is an external Type.
func (e *Engine) ancestors(class ref) []*Type {
	return e.ancestry.get(e, class.slot(askValue), linked(e, func() []*Type {
		var lines [][]*Type
		var direct []*Type
		// What an interface embeds is all on one level.
		flat := class.rules().Order == lang.BreadthFirst && class.decl().Kind == facts.KindInterface
		byDepth := class.rules().Order == lang.BreadthFirst && !flat
		for _, id := range class.file.ExprList(class.detail().Bases) {
			base := e.base(class.file, id)
			if form := e.formOf(class.file, base); form == lang.FormMarker || form == lang.FormTypeParameters {
				continue
			}
			line := base.alternatives()
			if !byDepth {
				line = e.lineage(base)
			}
			if len(line) == 0 {
				line = []*Type{{kind: external}}
			}
			if lines, direct = append(lines, line), append(direct, line[0]); len(lines) > maxAncestors {
				break
			}
		}
		order := []*Type{{ref: class, args: e.typeParameters(class)}}
		if class.decl().Type != 0 && class.decl().Kind.HasInstances() {
			return shortened(append(order, e.structure(class)...))
		}
		if byDepth {
			return append(order, e.byDepth(direct)...)
		}
		if class.rules().Order == lang.C3 && len(lines) > 1 {
			return shortened(append(order, mergeC3(append(lines, direct))...))
		}
		for _, line := range lines {
			for _, t := range line {
				if len(order) > maxAncestors {
					break
				}
				if len(lines) == 1 || t.kind != instance || !slices.ContainsFunc(order, func(seen *Type) bool { return sameClass(seen, t) }) {
					order = append(order, t)
				}
			}
		}
		if flat {
			slices.SortStableFunc(order, func(a, b *Type) int { return cmp.Compare(min(a.kind, 1), min(b.kind, 1)) })
		}
		return shortened(order)
	}))
}

// structureOnly marks an ancestor that gives its fields but not its methods.
const structureOnly = "structure"

// structure returns the ancestors of a class that is defined in terms of another type.
func (e *Engine) structure(class ref) []*Type {
	line := slices.Clone(e.lineage(e.concrete(e.written(class.file, class.decl().Type))))
	if len(line) > 0 && line[0].kind == instance && !line[0].file.Builtin {
		marked := *line[0]
		marked.name, line[0] = structureOnly, &marked
	}
	return line
}

// byDepth lists embedded types level by level. Valid code has no name twice on one
// level, so what we cannot see into hides only the levels below it.
func (e *Engine) byDepth(level []*Type) (order []*Type) {
	for len(level) > 0 && len(order) < maxAncestors {
		var next, opaque []*Type
		for _, t := range level {
			switch {
			case t.kind != instance:
				opaque = append(opaque, t)
			case slices.ContainsFunc(order, func(seen *Type) bool { return sameClass(seen, t) }):
			case t.decl().Kind == facts.KindInterface:
				for _, part := range e.lineage(t) {
					if part.kind == instance {
						order = append(order, part)
					} else {
						opaque = append(opaque, part)
					}
				}
			default:
				order = append(order, t)
				s := substitution{engine: e, env: bindAll(e.typeParameters(t.ref), t.args)}
				for _, base := range e.directBases(t.ref) {
					next = append(next, cmp.Or(s.apply(base), &Type{kind: external}))
				}
			}
		}
		order, level = append(order, opaque...), next
	}
	return order
}

func (e *Engine) directBases(class ref) (bases []*Type) {
	if class.decl().Type != 0 {
		line := e.structure(class)
		return slices.DeleteFunc(line[:min(1, len(line))], func(t *Type) bool { return t.kind == function || t.kind == instance && t.file.Builtin })
	}
	for _, id := range class.file.ExprList(class.detail().Bases) {
		bases = append(bases, e.base(class.file, id))
	}
	return bases
}

// asFunction returns t if it is a function, or the function that its class is defined as.
func (e *Engine) asFunction(t *Type) *Type {
	if t = e.concrete(t); t != nil && t.kind == instance && t.decl().Type != 0 {
		if line := e.lineage(t); len(line) > 0 {
			t = line[len(line)-1]
		}
	}
	return keepIf(t, t != nil && t.kind == function)
}

// base evaluates a base class. With several candidates we cannot know the order.
func (e *Engine) base(f *lang.File, id facts.ExprID) *Type {
	t := e.written(f, id)
	if t == nil {
		t = instanceOf(e.value(f, id))
	}
	if t != nil && f.Language.Rules().Structural {
		return keepIf(t, t.kind != union && t.kind != anything)
	}
	return keepIf(t, t != nil && (t.kind == instance || t.kind == external))
}

// lineage returns the ancestors of an instance, with its type arguments in place.
func (e *Engine) lineage(t *Type) []*Type {
	if t == nil || t.kind != instance {
		return t.alternatives()
	}
	line := e.ancestors(t.ref)
	if len(line) == 0 || len(line[0].args)+len(t.env) == 0 {
		return line
	}
	v, substituted := append(bindAll(line[0].args, t.args), t.env...), make([]*Type, len(line))
	for i, ancestor := range line {
		substituted[i] = cmp.Or(e.substitute(ancestor, v, false), &Type{kind: external})
	}
	return substituted
}

func sameClass(a, b *Type) bool {
	return a == b || a.kind == b.kind && a.ref == b.ref && a.name == b.name && (a.id != 0 || a.name != "")
}

// mergeC3 repeatedly takes the first head that no line still has further down.
func mergeC3(lines [][]*Type) (order []*Type) {
	for {
		lines = slices.DeleteFunc(lines, func(line []*Type) bool { return len(line) == 0 })
		if len(lines) == 0 || len(order) > maxAncestors {
			return order
		}
		free := slices.IndexFunc(lines, func(candidate []*Type) bool {
			return !slices.ContainsFunc(lines, func(line []*Type) bool {
				return slices.ContainsFunc(line[1:], func(t *Type) bool { return sameClass(t, candidate[0]) })
			})
		})
		if free < 0 { // Python would refuse the class
			return append(order, &Type{kind: external})
		}
		head := lines[free][0]
		order = append(order, head)
		for i, line := range lines {
			if sameClass(line[0], head) {
				lines[i] = line[1:]
			}
		}
	}
}

// concrete replaces a type variable by its bound.
func (e *Engine) concrete(t *Type) *Type {
	if t != nil && t.kind == variable {
		return e.bound(t)
	}
	return t
}

// ancestorAs returns t seen as an instance of a class, or nil if it is not known to be one.
func (e *Engine) ancestorAs(t *Type, class ref) *Type {
	if t = e.concrete(t); t == nil || t.kind != instance {
		return nil
	}
	if t.ref == class {
		return t
	}
	line := e.ancestors(t.ref)
	for _, ancestor := range line {
		if ancestor.ref == class {
			return e.substitute(ancestor, bindAll(line[0].args, t.args), false)
		}
	}
	return nil
}

func (e *Engine) isInstance(t, class *Type) bool {
	return class != nil && class.kind == instance && e.ancestorAs(t, class.ref) != nil
}

func (e *Engine) isEnum(t *Type) bool {
	t = e.concrete(t)
	return t != nil && t.kind == instance && slices.ContainsFunc(e.ancestors(t.ref), func(ancestor *Type) bool {
		return e.formOf(t.file, ancestor) == lang.FormEnum
	})
}
