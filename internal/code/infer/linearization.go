package infer

import "slices"

// DepthFirst is the Inheritance that searches each base, with its own bases, before the next.
type DepthFirst struct{}

// Linearize implements Inheritance.
func (DepthFirst) Linearize(e *Engine, class Ref) (order []*Type) {
	lines := e.linesOf(e.Bases(class))
	if len(lines) == 1 {
		return lines[0]
	}
	for _, line := range lines {
		for _, ancestor := range line {
			if IsTooLong(order) {
				return order
			}
			isRepeated := ancestor.Kind == Instance && slices.ContainsFunc(order, ancestor.IsSameAncestor)
			if !isRepeated {
				order = append(order, ancestor)
			}
		}
	}
	return order
}

// HasFixedSuper implements Inheritance.
func (DepthFirst) HasFixedSuper() bool { return true }

// C3 is the Inheritance that searches every class before its bases, and bases in the order written.
type C3 struct {
	// IsMarker reports a base that adds no members, and so takes no place in the order.
	IsMarker func(base *Type) bool
}

// Linearize implements Inheritance.
func (c C3) Linearize(e *Engine, class Ref) []*Type {
	lines := e.linesOf(slices.DeleteFunc(e.Bases(class), c.IsMarker))
	if len(lines) == 1 {
		return lines[0]
	}
	var written []*Type
	for _, line := range lines {
		written = append(written, line[0])
	}
	return mergeLines(append(lines, written))
}

// HasFixedSuper implements Inheritance. A subclass with several bases can put another class behind super.
func (C3) HasFixedSuper() bool { return false }

// mergeLines repeatedly takes the first head that no line still has further down.
func mergeLines(lines [][]*Type) (order []*Type) {
	isReady := func(candidate []*Type) bool {
		return !slices.ContainsFunc(lines, func(line []*Type) bool {
			return slices.ContainsFunc(line[1:], candidate[0].IsSameAncestor)
		})
	}
	for {
		lines = slices.DeleteFunc(lines, func(line []*Type) bool { return len(line) == 0 })
		if len(lines) == 0 || IsTooLong(order) {
			return order
		}
		ready := slices.IndexFunc(lines, isReady)
		if ready < 0 { // the bases contradict each other, and the language would refuse the class
			return append(order, Opaque())
		}
		head := lines[ready][0]
		order = append(order, head)
		for i, line := range lines {
			if line[0].IsSameAncestor(head) {
				lines[i] = line[1:]
			}
		}
	}
}

// linesOf returns the lineage of each base. None is empty, even in a cycle of bases.
func (e *Engine) linesOf(bases []*Type) (lines [][]*Type) {
	for _, base := range bases {
		line := e.Lineage(base)
		if len(line) == 0 {
			line = []*Type{Opaque()}
		}
		lines = append(lines, line)
	}
	return lines
}
