package infer

import (
	"slices"

	"xfile/internal/code/facts"
)

// maxInference is how deep into two types their parts are paired.
const maxInference = 8

// Inference finds values for type parameters by laying a type that mentions them over an actual
// one: List[T] over List[Item] gives T the value Item. The first value found for each holds.
type Inference struct {
	*Engine
	// Solved has an entry for each type parameter, whose value is nil until one is found.
	Solved Env

	// The rest is for the inference of a call.

	// goal is the only type that the values are needed for.
	goal *Type
	// enclosing is the Env of the function that is called.
	enclosing Env
	// wasOffered marks the parameters that some argument should have given a value.
	wasOffered []bool
	// isFromExpected is set while the values come from what is wanted of the call's result.
	isFromExpected bool
}

func (e *Engine) newInference(parameters []*Type) *Inference {
	return &Inference{Engine: e, Solved: BindAll(parameters, nil), wasOffered: make([]bool, len(parameters))}
}

// isOpen reports a type that mentions a parameter which has no value yet.
func (n *Inference) isOpen(t *Type) bool {
	return slices.ContainsFunc(n.Solved, func(a Assignment) bool { return a.Value == nil && mentions(t, a.Variable, 0) })
}

// mentions may say yes of a type whose parts are evaluated on demand.
func mentions(t *Type, variable Ref, depth int) bool {
	if t == nil || depth > maxInference {
		return false
	}
	if t.Kind == Variable {
		return t.Ref == variable
	}
	if t.isDeferred() {
		if _, isReplaced := t.Env.Lookup(variable); !isReplaced && t.isInScopeOf(variable) {
			return true
		}
	}
	inPart := func(part *Type) bool { return mentions(part, variable, depth+1) }
	inValue := func(a Assignment) bool { return inPart(a.Value) }
	return t.Kind == Class && inPart(t.Of) ||
		slices.ContainsFunc(t.Args, inPart) || slices.ContainsFunc(t.Items, inPart) || slices.ContainsFunc(t.Env, inValue)
}

// Infer lays a wanted type over an actual one.
func (n *Inference) Infer(wanted, actual *Type, depth int) {
	if actual.IsVacant() || depth > maxInference || !n.isOpen(wanted) || !n.Descend() {
		return
	}
	defer n.Ascend()
	switch {
	case wanted.Kind == Variable:
		n.assign(wanted.Ref, actual)
	case wanted.Kind == Union:
		n.fromEach(n.Reduced(actual), func(alternative *Type) { n.inferUnion(wanted, alternative, depth) })
	case wanted.Kind == Intersection, wanted.Kind == Merged:
		for _, part := range wanted.Args {
			n.Infer(part, actual, depth+1)
		}
	case wanted.isDeferred() && actual.Ref == wanted.Ref: // two uses of one generic alias
		for _, assignment := range wanted.Env {
			given, _ := actual.Env.Lookup(assignment.Variable)
			n.Infer(assignment.Value, given, depth+1)
		}
	case wanted.Kind == Computed:
		n.inferMapped(wanted, actual, depth)
	default:
		n.fromEach(n.Apparent(actual), func(alternative *Type) { n.inferObject(wanted, alternative, depth) })
	}
}

func (n *Inference) assign(variable Ref, value *Type) {
	if n.isFromExpected && value.Kind == Top { // a place that takes anything says nothing of what it gets
		return
	}
	i := slices.IndexFunc(n.Solved, func(a Assignment) bool { return a.Variable == variable })
	n.Solved[i].Value = value
}

// fromEach joins the values that each alternative of an actual type gives.
func (n *Inference) fromEach(actual *Type, infer func(alternative *Type)) {
	if actual == nil {
		return
	}
	if actual.Kind != Union {
		infer(actual)
		return
	}
	before, joined := slices.Clone(n.Solved), slices.Clone(n.Solved)
	for _, alternative := range actual.Args {
		copy(n.Solved, before)
		infer(alternative)
		for i, assignment := range n.Solved {
			joined[i].Value = Join(joined[i].Value, assignment.Value)
		}
	}
	copy(n.Solved, joined)
}

// inferUnion gives a bare parameter only what the other options do not take: in T | T[], a list is not the T.
func (n *Inference) inferUnion(wanted, actual *Type, depth int) {
	isTaken := false
	for _, option := range wanted.Args {
		if option.Kind == Variable {
			continue
		}
		n.Infer(option, actual, depth+1)
		if !isTaken && actual.Kind != Top && option.Kind != Computed {
			isTaken = n.Assignable(actual, option, maxComparison) == Yes
		}
	}
	for _, option := range wanted.Args {
		if option.Kind == Variable && !isTaken {
			n.Infer(option, actual, depth+1)
		}
	}
}

// inferMapped sees into a mapped type that has one type for all its keys, as Record<K, V>, and
// through one that keeps its values, as Partial<T>.
func (n *Inference) inferMapped(wanted, actual *Type, depth int) {
	definition := wanted.definition()
	if definition.Op != facts.OpMapped {
		return
	}
	template := n.mappedValue(wanted, nil)
	if source := facts.ExprID(definition.A); source == 0 {
		n.Infer(template, n.memberValues(actual), depth+1)
	} else if template.isComputedBy(facts.OpLookup) {
		n.Infer(n.operand(wanted, source), actual, depth+1)
	}
}

func (n *Inference) inferObject(wanted, actual *Type, depth int) {
	switch wanted.Kind {
	case Class:
		n.Infer(wanted.Of, n.InstancesOf(actual, nil), depth+1)
	case Function:
		n.inferSignature(wanted, n.Signatures(actual, false), depth)
	case Instance:
		if isRelated := n.inferTypeArguments(wanted, actual, depth); !isRelated {
			n.policies.Assignability.InferFromUnrelated(n, wanted, actual, depth)
		}
	}
}

// inferTypeArguments pairs the type arguments of two instances, if one's class extends the other's.
func (n *Inference) inferTypeArguments(wanted, actual *Type, depth int) (isRelated bool) {
	if len(wanted.Args) == 0 {
		return false
	}
	// A result may be more special than its place wants, and a plain list may be given for a tuple.
	wantedMayExtend := n.isFromExpected || len(wanted.Items) > 0
	for _, part := range actual.Parts() {
		given, pattern := n.AncestorAs(part, wanted.Ref), wanted
		if given == nil && part.Kind == Instance && wantedMayExtend {
			given, pattern = part, n.AncestorAs(wanted, part.Ref)
		}
		if given == nil || pattern == nil {
			continue
		}
		if !n.isBuiltinCallable(wanted) {
			for i, item := range wanted.Items {
				n.Infer(item, itemAt(part, given, i), depth+1)
			}
		}
		for i, argument := range pattern.Args {
			n.Infer(argument, given.Arg(i), depth+1)
		}
		return true
	}
	return false
}

// itemAt returns a tuple's item or else, from the same value seen as a list, any element.
func itemAt(sequence, asList *Type, position int) *Type {
	if position < len(sequence.Items) {
		return sequence.Items[position]
	}
	return asList.Arg(0)
}

// inferSignature lays a function type over the last of some overloads, which is the most general.
func (n *Inference) inferSignature(wanted *Type, candidates []Signature, depth int) {
	if len(candidates) == 0 {
		return
	}
	given := candidates[len(candidates)-1]
	// The given function's own type parameters mean nothing outside it.
	unknown := BindAll(n.unknownsOf(given), nil)
	if result := n.resultOf(wanted); n.isOpen(result) {
		n.Infer(result, n.Substitute(n.outcomeOf(given), unknown), depth+1)
	}
	if given.Function == nil {
		return
	}
	wantedParameters, _ := n.ParametersOf(wanted)
	givenParameters, _ := n.ParametersOf(given.Function)
	givenAt := func(position int) *Type { return n.Substitute(n.ParameterAt(given.Function, position), unknown) }
	for i, parameter := range wantedParameters {
		declared := n.declaredType(wanted, parameter)
		switch {
		case !n.isOpen(declared):
		case n.isListRest(wanted, parameter):
			var rest []*Type
			for position := i; position < len(givenParameters); position++ {
				rest = append(rest, givenAt(position))
			}
			n.Infer(declared, n.Tuple(rest), depth+1)
		case i < len(givenParameters):
			n.Infer(declared, givenAt(i), depth+1)
		}
	}
}
