package infer

import (
	"cmp"
	"slices"

	"xfile/internal/code/facts"
)

// solve gives values to a signature's unknowns, as far as a goal needs them.
//
// The contextual arguments from a position on are left out, as they may be waiting for this very
// answer. In items.reduce((sum, item) => …, start), the callback's parameters are typed from start.
func (e *Engine) solve(s Signature, call *Call, goal *Type, before int) Env {
	if !mayBeGeneric(goal, 0) {
		return nil
	}
	unknowns := e.unknownsOf(s)
	if len(unknowns) == 0 {
		return nil
	}
	if len(call.TypeArguments) > 0 {
		return e.BindWithDefaults(unknowns, e.WrittenAll(call.File, call.TypeArguments))
	}
	n := e.newInference(unknowns)
	n.goal = goal
	if s.Function != nil {
		n.enclosing = s.Function.Env
		n.fromArguments(s.Function, call, before)
	}
	if call.Expected != 0 && n.isNeeded() {
		n.isFromExpected = true
		n.Infer(e.outcomeOf(s), e.Value(call.File, call.Expected), 0)
	}
	e.policies.Generics.Complete(n, call)
	return n.Solved
}

// isNeeded reports whether the goal still mentions a variable that has no value.
func (n *Inference) isNeeded() bool { return n.isOpen(n.goal) }

// fromArguments takes the contextual arguments last, so that they can use what the others say.
func (n *Inference) fromArguments(function *Type, call *Call, before int) {
	if !n.isNeeded() {
		return
	}
	parameters, receiver := n.ParametersOf(function)
	n.fromArgument(n.declaredType(function, receiver), func() *Type { return function.Of })

	bindings, _ := n.bind(function, call)
	var wholeRest *Type
	if knowsAll := before == len(bindings) && !call.HasSpread; knowsAll {
		wholeRest = n.wholeRest(function, parameters, len(bindings))
	}
	if wholeRest != nil {
		bindings = bindings[:len(parameters)-1]
	}
	for _, isContextual := range [...]bool{false, true} {
		for i, b := range bindings {
			isWaiting := isContextual && i >= before
			if call.isContextual(i) == isContextual && !isWaiting && n.isNeeded() {
				n.fromArgument(n.wantedType(function, b), func() *Type { return n.ArgumentType(call, i) })
			}
		}
	}
	n.fromArgument(wholeRest, func() *Type { return n.tupleOfArguments(call, len(bindings)) })
}

// wholeRest returns the type of a variadic parameter that is inferred from all its arguments at once, as in (...args: T).
func (n *Inference) wholeRest(function *Type, parameters []facts.DeclID, argumentCount int) *Type {
	last := len(parameters) - 1
	if last < 0 || last > argumentCount || !n.isListRest(function, parameters[last]) {
		return nil
	}
	rest := n.declaredType(function, parameters[last])
	if rest.Is(Instance) { // a list or a tuple, whose items are wanted one by one
		return nil
	}
	return rest
}

func (n *Inference) tupleOfArguments(call *Call, first int) *Type {
	var items []*Type
	for i := first; i < len(call.Arguments); i++ {
		items = append(items, n.ArgumentType(call, i))
	}
	return n.Tuple(items)
}

// fromArgument evaluates an argument only if its parameter has something left to learn.
func (n *Inference) fromArgument(wanted *Type, evaluate func() *Type) {
	if !n.isOpen(wanted) {
		return
	}
	actual := evaluate()
	for i, assignment := range n.Solved {
		if !actual.Is(Null) && mentions(wanted, assignment.Variable, 0) {
			n.wasOffered[i] = true
		}
	}
	n.Infer(wanted, actual, 0)
}

// FillDefaults gives each type parameter that no argument bears on its default, or else its
// bound. A stub's gets its bound also if the argument could not be followed.
func (n *Inference) FillDefaults() {
	for i, assignment := range n.Solved {
		variable := assignment.Variable
		d := variable.Decl()
		isBoundedInStub := variable.File.Builtin && d.Type != 0
		if assignment.Value != nil || n.wasOffered[i] && !isBoundedInStub {
			continue
		}
		n.MarkApproximate()
		fallback := n.Written(variable.File, cmp.Or(d.Value, d.Type))
		n.Solved[i].Value = n.Substitute(fallback, slices.Concat(n.Solved, n.enclosing))
	}
}
