package typescript

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

type callPolicy struct{ infer.PlainCalls }

// Instantiates implements infer.Calls.
func (callPolicy) Instantiates(isNew bool) bool { return isNew }

// Signatures implements infer.Calls.
func (callPolicy) Signatures(e *infer.Engine, callee *infer.Type, isNew bool) (found []infer.Signature) {
	// Before there were classes, a function was one by giving `this` or its prototype members.
	if callee.Kind == infer.Function && callee.Decl().Name != 0 && callee.Detail().Members != 0 {
		return []infer.Signature{{Function: callee, Made: &infer.Type{Ref: callee.Ref}}}
	}
	if callee.Kind != infer.Instance {
		return nil
	}
	key := facts.CallKey
	if isNew {
		key = facts.NewKey
	}
	for _, t := range e.TypeOfAll(e.Member(callee, key)).Alternatives() {
		if t.Kind == infer.Function {
			found = append(found, infer.Signature{Function: t})
		}
	}
	return found
}

type parameterPolicy struct{ infer.PlainParameters }

// HasReceiver implements infer.Parameters. A `this` parameter never takes an argument.
func (parameterPolicy) HasReceiver(_ *infer.Type, first *facts.Decl) bool {
	return first.Is(facts.Receiver)
}

// RestIsList implements infer.Parameters, as in (...items: Item[]).
func (parameterPolicy) RestIsList() bool { return true }

type genericPolicy struct{ infer.DeclaredGenerics }

// Complete implements infer.Generics.
func (genericPolicy) Complete(n *infer.Inference, call *infer.Call) {
	if !call.HasSpread { // an argument that we cannot see may give any of them a value
		n.FillDefaults()
	}
}

// Unsolved implements infer.Generics. The compiler has found a value where we have not, and its
// members need not be those of the bound.
func (genericPolicy) Unsolved(*infer.Engine, *infer.Type) *infer.Type { return nil }
