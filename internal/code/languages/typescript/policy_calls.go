package typescript

import (
	"cmp"
	"slices"

	"xfile/internal/base/lists"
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

// compilerOrder tries first the overloads that take a literal, as f(tag: "a") does. Among the
// others, those of a later declaration of an interface come before those of an earlier one.
func compilerOrder(a, b infer.Signature) int {
	aTakesLiteral, bTakesLiteral := takesLiteral(a.Function), takesLiteral(b.Function)
	if aTakesLiteral || bTakesLiteral {
		return lists.TrueLast(bTakesLiteral, aTakesLiteral)
	}
	return cmp.Compare(b.Function.Decl().Parent, a.Function.Decl().Parent)
}

func takesLiteral(function *infer.Type) bool {
	f := function.File
	return slices.ContainsFunc(function.Params(), func(parameter facts.DeclID) bool {
		written := &f.Exprs[f.Decls[parameter].Type]
		return written.Op == facts.OpLiteral || written.Op == facts.OpNothing && written.B == facts.Null
	})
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
