package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// IsOverload reports one of several signatures that are declared for a function.
func (s Signature) IsOverload() bool {
	return s.Function != nil && s.Function.Decl().Is(facts.Overload)
}

// IsOverloadOf reports an overload of the same function as another signature, which may be its implementation.
func (s Signature) IsOverloadOf(other Signature) bool {
	return s.IsOverload() && other.Function != nil && s.Function.sharesName(other.Function.Ref)
}

// chosenSignatures returns the signatures that a call may run: one for each function that the
// callee may be. An overloaded function is left out if the arguments do not decide.
func (e *Engine) chosenSignatures(callee *Type, call *Call) (chosen []Signature) {
	candidates := e.Signatures(callee, call.IsNew)
	if !slices.ContainsFunc(candidates, Signature.IsOverload) {
		return candidates
	}
	for i, candidate := range candidates {
		isOverload := func(s Signature) bool { return s.IsOverloadOf(candidate) }
		first := slices.IndexFunc(candidates, isOverload)
		if first < 0 {
			chosen = append(chosen, candidate)
		}
		if first != i { // each set is decided once, and its implementation is no candidate
			continue
		}
		overloads := slices.DeleteFunc(slices.Clone(candidates), func(s Signature) bool { return !isOverload(s) })
		if overload, ok := e.chooseOverload(call, overloads); ok {
			chosen = append(chosen, overload)
		} else if candidate.Made != nil { // whichever constructor runs, it makes the same class
			chosen = append(chosen, Signature{Made: candidate.Made, infersMade: candidate.infersMade})
		}
	}
	return chosen
}

func (e *Engine) chooseOverload(call *Call, overloads []Signature) (Signature, bool) {
	applicable := slices.DeleteFunc(overloads, func(s Signature) bool { return !e.takesArguments(s, call) })
	switch len(applicable) {
	case 0:
		return Signature{}, false
	case 1:
		return applicable[0], true
	}
	return e.policies.Overloads.Choose(e, call, applicable)
}

// takesArguments looks at the number and the names of the arguments, and not at their types.
func (e *Engine) takesArguments(s Signature, call *Call) bool {
	if len(call.TypeArguments) > 0 && len(call.TypeArguments) > len(e.unknownsOf(s)) {
		return false
	}
	_, fits := e.bind(s.Function, call)
	return fits
}

// Accepts says whether the types of a call's arguments fit a signature, as far as that can be seen before it is chosen.
func (e *Engine) Accepts(s Signature, call *Call) Answer {
	bindings, _ := e.bind(s.Function, call)
	fit := Yes
	for i, b := range bindings {
		if s.Function.File.Decls[b.parameter].Type == 0 { // it takes anything
			continue
		}
		depth := 1
		if call.isContextual(i) {
			// Its type rests on this very choice: wholly for a call, and below the surface for a callback or a literal.
			if call.File.Exprs[call.Arguments[i].Expr].Op == facts.OpCall {
				continue
			}
			depth = maxComparison
		}
		fit = min(fit, e.Assignable(e.ArgumentType(call, i), e.wantedType(s.Function, b), depth))
		if fit == No {
			return No
		}
	}
	// A stub's signatures are too rough for a closer look.
	if !s.Function.File.Builtin && e.prove(s, call, call.awaitsContext) == No {
		return No
	}
	return fit
}

// FirstApplicable is the Overloads policy that takes the first signature whose parameters accept the arguments.
type FirstApplicable struct {
	// Agree reports two results between which a caller need not choose. A signature that only
	// may fit is still taken, if all the later ones that may fit agree with it.
	Agree func(a, b *Type) bool
	// Order, if set, compares two signatures by which is tried first. Equal ones stay in source order.
	Order func(a, b Signature) int
}

func (p FirstApplicable) inOrder(candidates []Signature) []Signature {
	if p.Order == nil {
		return candidates
	}
	return slices.SortedStableFunc(slices.Values(candidates), p.Order)
}

// Choose implements Overloads.
func (p FirstApplicable) Choose(e *Engine, call *Call, candidates []Signature) (chosen Signature, ok bool) {
	for _, candidate := range p.inOrder(candidates) {
		fit := e.Accepts(candidate, call)
		if fit == No {
			continue
		}
		if !ok {
			chosen, ok = candidate, true
		}
		if !p.Agree(e.outcomeOf(chosen), e.outcomeOf(candidate)) {
			return Signature{}, false
		}
		if fit == Yes && !call.HasSpread {
			break
		}
	}
	return chosen, ok
}

// Certain implements Overloads. A signature that is not proven to fit is still certain if no other can.
func (p FirstApplicable) Certain(e *Engine, call *Call, candidates []Signature) (chosen Signature, ok bool) {
	waitsForNothing := func(int) bool { return false }
	for _, candidate := range p.inOrder(candidates) {
		fit := e.prove(candidate, call, waitsForNothing)
		if fit == No {
			continue
		}
		if ok && candidate.Function.Ref != chosen.Function.Ref {
			return Signature{}, false
		}
		chosen, ok = candidate, true
		if fit == Yes {
			break
		}
	}
	return chosen, ok
}

// SameType is an Agree that wants equal types.
func SameType(a, b *Type) bool { return a == b || a.Equals(b) }

// SameClass is an Agree that lets type arguments differ.
func SameClass(a, b *Type) bool {
	return SameType(a, b) || a.Is(Instance) && b.Is(Instance) && a.Ref == b.Ref
}

// chosenOverload returns the overload of a function that a call certainly means, or 0.
func (e *Engine) chosenOverload(f *lang.File, x *facts.Expr, function Ref) facts.DeclID {
	call := CallOf(f, x)
	isNoCandidate := func(s Signature) bool {
		return !s.IsOverload() || !s.Function.sharesName(function) || !e.takesArguments(s, call)
	}
	candidates := slices.DeleteFunc(e.Signatures(e.Value(f, facts.ExprID(x.A)), call.IsNew), isNoCandidate)
	if len(candidates) == 0 {
		return 0
	}
	chosen, isCertain := candidates[0], true
	if len(candidates) > 1 {
		chosen, isCertain = e.policies.Overloads.Certain(e, call, candidates)
	}
	if !isCertain || !e.IsSettled() {
		return 0
	}
	return chosen.Function.ID
}
