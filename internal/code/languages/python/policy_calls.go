package python

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

type callPolicy struct{ infer.PlainCalls }

// Signatures implements infer.Calls.
func (callPolicy) Signatures(e *infer.Engine, callee *infer.Type, isNew bool) []infer.Signature {
	if callee.Kind != infer.Instance || isNew {
		return nil
	}
	return e.Signatures(e.TypeOfAll(e.Member(callee, "__call__")), false)
}

// Result implements infer.Calls. A coroutine is written with the type that awaiting it gives,
// but a generator with that of the iterator.
func (callPolicy) Result(e *infer.Engine, function infer.Ref, returned *infer.Type) *infer.Type {
	switch d := function.Decl(); {
	case d.Is(facts.Generator) && d.Type != 0:
		return returned
	case d.Is(facts.Generator) && d.Is(facts.Async):
		return e.Builtin("AsyncIterator", returned)
	case d.Is(facts.Generator):
		return e.Builtin("Iterator", returned)
	case d.Is(facts.Async):
		return e.Builtin("Awaitable", returned)
	}
	return returned
}

// External implements infer.Calls, for cast(T, value) and type(value).
func (callPolicy) External(e *infer.Engine, callee *infer.Type, call *infer.Call) *infer.Type {
	switch form := formOf(callee); {
	case form == castForm && len(call.Arguments) == 2 && call.File != nil:
		return e.Written(call.File, call.Arguments[0].Expr)
	case form == classForm && len(call.Arguments) == 1:
		return infer.ClassOf(e.ArgumentType(call, 0))
	}
	return nil
}

type parameterPolicy struct{ infer.PlainParameters }

// HasReceiver implements infer.Parameters. Any function binds if it is read from an object, wherever it was defined.
func (parameterPolicy) HasReceiver(function *infer.Type, first *facts.Decl) bool {
	return function.Of != nil && !first.Is(facts.Variadic|facts.KeywordOnly|facts.KeywordRest)
}

// Collected implements infer.Parameters.
func (p parameterPolicy) Collected(e *infer.Engine, parameter infer.Ref, written *infer.Type) *infer.Type {
	if parameter.Decl().Is(facts.KeywordRest) {
		return e.Builtin(dictClass, nil, written)
	}
	return p.PlainParameters.Collected(e, parameter, written)
}
