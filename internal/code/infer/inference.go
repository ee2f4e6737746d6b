package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// maxInference is how deep into two types their parts are paired.
const maxInference = 8

// inference finds values for type parameters by laying a type that mentions them over
// an actual one, in a structural language. The first value found for each holds.
type inference struct {
	*Engine
	file   *lang.File
	solved env
	// offered marks the parameters that some argument should have given a value.
	offered []bool
	// goal, if set, is the only type that the values are needed for.
	goal *Type
	// fromExpected is set while the values come from what is wanted of a call's result.
	fromExpected bool
}

func (e *Engine) newInference(f *lang.File, params []*Type) *inference {
	return &inference{Engine: e, file: f, solved: bindAll(params, nil), offered: make([]bool, len(params))}
}

// mentions may say yes of a type whose parts are evaluated on demand.
func mentions(t *Type, v ref, depth int) bool {
	switch {
	case t == nil || depth > maxInference:
		return false
	case t.kind == variable:
		return t.ref == v
	case t.isDeferred():
		if _, replaced := t.env.lookup(v); !replaced && t.isWithin(v) {
			return true
		}
	}
	in := func(part *Type) bool { return mentions(part, v, depth+1) }
	return t.kind == class && in(t.of) || slices.ContainsFunc(t.args, in) ||
		slices.ContainsFunc(t.env, func(a assignment) bool { return in(a.value) })
}

func (n *inference) isOpen(t *Type) bool {
	return slices.ContainsFunc(n.solved, func(a assignment) bool { return a.value == nil && mentions(t, a.variable, 0) })
}

func (n *inference) isWanted() bool { return n.isOpen(n.goal) }

// fromArguments takes the contextual arguments last, so that they can use what the others say.
func (n *inference) fromArguments(function *Type, args arguments, before int) {
	params, receiver := positional(function)
	n.fromArgument(n.declaredType(function, receiver), func() *Type { return function.of })
	count := len(args.list)
	if last := len(params) - 1; last >= 0 && last <= count && function.file.Decls[params[last]].Is(facts.Variadic) {
		if rest := n.declaredType(function, params[last]); rest != nil && rest.kind != instance && before == count && !args.spread {
			count = last
			defer n.fromArgument(rest, func() *Type {
				var items []*Type
				for _, a := range args.list[last:] {
					items = append(items, n.argumentType(args, a))
				}
				return n.tuple(n.file, items)
			})
		}
	}
	for _, contextual := range [...]bool{false, true} {
		for i, a := range args.list[:count] {
			if args.isContextual(i) == contextual && (!contextual || i < before) && n.isWanted() {
				n.fromArgument(n.parameterAt(function, i), func() *Type { return n.argumentType(args, a) })
			}
		}
	}
}

func (n *inference) fromArgument(wanted *Type, actual func() *Type) {
	if !n.isOpen(wanted) {
		return
	}
	given := actual()
	for i, a := range n.solved {
		n.offered[i] = n.offered[i] || (given == nil || given.kind != nothing) && mentions(wanted, a.variable, 0)
	}
	n.infer(wanted, given, 0)
}

// finish gives each parameter that no argument bears on its default or its bound. A
// library's gets its bound also if the argument could not be followed.
func (n *inference) finish(enclosing env, moreArguments bool) env {
	for i, a := range n.solved {
		if d := a.variable.decl(); a.value == nil && (!n.offered[i] || a.variable.file.Builtin && d.Type != 0) && !moreArguments {
			n.approximate = true
			fallback := d.Value
			if fallback == 0 {
				fallback = d.Type
			}
			n.solved[i].value = n.substitute(n.written(a.variable.file, fallback), slices.Concat(n.solved, enclosing), false)
		}
	}
	return n.solved
}

func (n *inference) infer(wanted, actual *Type, depth int) {
	if actual.isVacant() || depth > maxInference || !n.isOpen(wanted) || !n.descend() {
		return
	}
	defer n.ascend()
	switch wanted.kind {
	case variable:
		if !n.fromExpected || actual.kind != anything {
			n.solved[slices.IndexFunc(n.solved, func(a assignment) bool { return a.variable == wanted.ref })].value = actual
		}
		return
	case union:
		n.inferUnion(wanted, n.reduced(actual), depth)
		return
	case intersection:
		for _, part := range wanted.args {
			n.infer(part, actual, depth+1)
		}
		return
	}
	if wanted.isDeferred() && actual.ref == wanted.ref {
		for _, a := range wanted.env {
			given, _ := actual.env.lookup(a.variable)
			n.infer(a.value, given, depth+1)
		}
		return
	}
	if wanted.kind == computed {
		n.inferMapped(wanted, actual, depth)
	} else {
		n.inferFromEach(n.apparent(actual), func(actual *Type) { n.inferObject(wanted, actual, depth) })
	}
}

// inferFromEach joins what each alternative gives.
func (n *inference) inferFromEach(actual *Type, infer func(*Type)) {
	if actual == nil || actual.kind != union {
		if actual != nil {
			infer(actual)
		}
		return
	}
	before, joined := slices.Clone(n.solved), slices.Clone(n.solved)
	for _, alternative := range actual.args {
		copy(n.solved, before)
		infer(alternative)
		for i, a := range n.solved {
			joined[i].value = join(joined[i].value, a.value)
		}
	}
	copy(n.solved, joined)
}

// inferUnion gives a bare parameter only what the other options do not take: in T | T[],
// a list is not the T.
func (n *inference) inferUnion(wanted, actual *Type, depth int) {
	n.inferFromEach(actual, func(actual *Type) {
		taken := false
		for _, option := range wanted.args {
			if option.kind != variable {
				n.infer(option, actual, depth+1)
				taken = taken || actual.kind != anything && option.kind != computed && n.assignable(n.file, actual, option, maxComparison) == yes
			}
		}
		for _, option := range wanted.args {
			if option.kind == variable && !taken {
				n.infer(option, actual, depth+1)
			}
		}
	})
}

// inferMapped sees through a mapped type that keeps its values, and into one that has one type for all.
func (n *inference) inferMapped(wanted, actual *Type, depth int) {
	x := wanted.definition()
	if x.Op != facts.OpMapped {
		return
	}
	template := n.mappedValue(wanted, nil)
	if x.A == 0 {
		n.infer(template, n.valuesOf(actual), depth+1)
	} else if template != nil && template.kind == computed && template.definition().Op == facts.OpLookup {
		n.infer(n.operand(wanted, facts.ExprID(x.A)), actual, depth+1)
	}
}

func (n *inference) valuesOf(t *Type) *Type { return n.lookup(n.file, t, n.keysOf(n.file, t)) }

func (n *inference) inferObject(wanted, actual *Type, depth int) {
	switch wanted.kind {
	case class:
		n.infer(wanted.of, n.constructed(n.file, actual, nil), depth+1)
	case function:
		n.inferSignature(wanted, n.signatures(n.file, actual, false), depth)
	case instance:
		if !n.inferArguments(wanted, actual, depth) && !isPrimitive(actual) {
			n.inferMembers(wanted, actual, depth)
		}
	}
}

// inferArguments pairs type arguments, if one class extends the other.
func (n *inference) inferArguments(wanted, actual *Type, depth int) (related bool) {
	for _, part := range actual.parts() {
		from, to := n.ancestorAs(part, wanted.ref), wanted
		if from == nil && part.kind == instance && (n.fromExpected || len(wanted.items) > 0) {
			from, to = part, n.ancestorAs(wanted, part.ref)
		}
		if from == nil || to == nil || len(wanted.args) == 0 {
			continue
		}
		for i, item := range wanted.items {
			n.infer(item, n.lookup(n.file, part, n.position(n.file, i)), depth+1)
		}
		for i, arg := range to.args {
			n.infer(arg, from.arg(i), depth+1)
		}
		return true
	}
	return false
}

func (n *inference) inferMembers(wanted, actual *Type, depth int) {
	rules := wanted.rules()
	names, _ := n.memberNames(wanted)
	for _, name := range names {
		if !n.isOpen(wanted) {
			return
		}
		if name == rules.Call || name == rules.New {
			for _, s := range n.signatures(n.file, wanted, name == rules.New) {
				n.inferSignature(s.function, n.signatures(n.file, actual, name == rules.New), depth)
			}
		} else if supplied := n.member(n.file, actual, name); len(supplied) > 0 {
			if declared := n.typeOfAll(n.member(n.file, wanted, name)); n.isOpen(declared) {
				n.infer(declared, n.typeOfAll(supplied), depth+2)
			}
		} else if name == rules.Index && !wanted.file.Builtin {
			n.infer(n.indexed(n.file, wanted), n.valuesOf(actual), depth+2)
		}
	}
}

// inferSignature uses the last of several overloads, which is the most general.
func (n *inference) inferSignature(wanted *Type, candidates []signature, depth int) {
	if len(candidates) == 0 {
		return
	}
	given := candidates[len(candidates)-1]
	if result := n.resultOf(wanted); n.isOpen(result) {
		n.infer(result, n.substitute(n.outcomeOf(given), bindAll(given.typeParameters(), nil), false), depth+1)
	}
	if given.function == nil {
		return
	}
	params, _ := positional(wanted)
	supplied, _ := positional(given.function)
	unknown := bindAll(given.typeParameters(), nil)
	for i, param := range params {
		declared := n.declaredType(wanted, param)
		if !n.isOpen(declared) {
			continue
		}
		var items []*Type
		for j := i; j < len(supplied); j++ {
			items = append(items, n.substitute(n.parameterAt(given.function, j), unknown, false))
		}
		if wanted.file.Decls[param].Is(facts.Variadic) {
			n.infer(declared, n.tuple(n.file, items), depth+1)
		} else if len(items) > 0 {
			n.infer(declared, items[0], depth+1)
		}
	}
}
