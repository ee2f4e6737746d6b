package typescript

import (
	"cmp"
	"slices"

	"xfile/internal/code/checks"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// calleePolicy goes by the callee's type, as the compiler does.
type calleePolicy struct{}

// ParameterLists implements checks.Callees.
func (calleePolicy) ParameterLists(e *infer.Engine, _ *lang.File, call *facts.Expr, found []infer.Meaning) []checks.ParameterList {
	callee := e.TypeOfAll(found)
	if e.Apparent(callee).Any(func(t *infer.Type) bool { return mayHaveUnseenSignatures(e, t) }) {
		return nil
	}
	var lists []checks.ParameterList
	signatures := e.Signatures(callee, call.Flags&facts.Constructs != 0)
	for _, s := range signatures {
		declared := cmp.Or(s.Function, s.Made)
		if declared.File == nil || declared.File.Builtin || !isTypeScriptFile(declared.File.Path) {
			return nil
		}
		// Callers see only a function's overloads, and not its implementation.
		isOverloaded := slices.ContainsFunc(signatures, func(other infer.Signature) bool { return other.IsOverloadOf(s) })
		if s.Function == nil {
			lists = append(lists, checks.ParameterList{})
		} else if s.IsOverload() || !isOverloaded {
			lists = append(lists, declaredParameters(e, s.Function))
		}
	}
	return lists
}

func mayHaveUnseenSignatures(e *infer.Engine, t *infer.Type) bool {
	if t.Kind == infer.Function || e.IsClosed(t) {
		return false
	}
	hasOwnConstructor := t.Kind == infer.Class && t.Of.Kind == infer.Instance && len(e.Constructor(t.Of.Ref)) > 0
	return !hasOwnConstructor
}

// declaredParameters lets an argument whose type may turn out to be void be left off the end.
func declaredParameters(e *infer.Engine, function *infer.Type) checks.ParameterList {
	list := checks.BoundParameters(function.Ref)
	parameters, _ := e.ParametersOf(function)
	for i, id := range slices.Backward(parameters) {
		parameter := &function.File.Decls[id]
		if !parameter.Is(facts.Optional|facts.Variadic) && !mayBeVoid(e, function, parameter) {
			break
		}
		list.Parameters[i].Flags |= facts.Optional
	}
	return list
}

func mayBeVoid(e *infer.Engine, function *infer.Type, parameter *facts.Decl) bool {
	return parameter.Is(facts.AllowsVoid) || e.Written(function.File, parameter.Type).Any(func(t *infer.Type) bool {
		// The function's own type parameter is inferred from the argument, but a class's may be void: Subject<void>.
		isOuterVariable := t.Kind == infer.Variable && t.Decl().Parent != function.ID
		return isOuterVariable || t.Kind == infer.Null || t.Kind == infer.Computed
	})
}
