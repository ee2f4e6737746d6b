package golang

import (
	"fmt"

	"xfile/internal/base/text"
	"xfile/internal/code/checks"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// Checks implements checks.Language.
func (Language) Checks() *checks.Policy { return checkPolicy }

var checkPolicy = &checks.Policy{
	Callees: calleePolicy{},
	Checks:  []checks.Check{checkResultCounts, checks.Values(assignmentRule{}), checkConversions},
}

type calleePolicy struct{}

// ParameterLists implements checks.Callees.
func (calleePolicy) ParameterLists(e *infer.Engine, _ *lang.File, _ *facts.Expr, callee []infer.Meaning) []checks.ParameterList {
	var lists []checks.ParameterList
	for _, m := range callee {
		function := calledFunction(e, m)
		if function.ID == 0 {
			return nil
		}
		lists = append(lists, checks.BoundParameters(function))
	}
	return lists
}

// calledFunction returns the project's function whose parameters a call of something must fit. Its ID is 0 if there is none.
func calledFunction(e *infer.Engine, m infer.Meaning) infer.Ref {
	switch d := m.Decl(); {
	case m.Receiver.Is(infer.Class): // T.Method takes the receiver as an argument
	case d.Kind.IsCallable():
		return m.Ref
	case d.Kind.HasInstances(), d.Kind == facts.KindAlias: // a conversion
	case d.Type != 0:
		if function := underlyingFunction(e, e.TypeOf(m)); function != nil && !function.File.Builtin {
			return function.Ref
		}
	}
	return infer.Ref{}
}

// checkResultCounts compares the number of each callee's results with the number that its place takes.
func checkResultCounts(c *checks.Checker) {
	f := c.File
	taken := resultsTaken(f)
	for i := range f.Exprs {
		id, call := facts.ExprID(i), &f.Exprs[i]
		if call.Op != facts.OpCall || call.Flags&facts.Discarded != 0 {
			continue
		}
		c.Next()
		callee := underlyingFunction(c.Engine, c.Value(f, facts.ExprID(call.A)))
		if callee == nil || callee.File.Builtin {
			continue
		}
		given, wanted := resultCount(callee.Ref), max(taken[id], 1)
		if given == wanted || given > 0 && taken[id] == anyNumber {
			continue
		}
		message := fmt.Sprintf("%s returns %s, but this use takes %d", callee.QualifiedName(), text.Count(given, "result"), wanted)
		c.Report(id, checks.Diagnostic{Kind: checks.ResultCount, Subject: callee.Ref, Message: message, Verdict: checks.AlwaysCertain})
	}
}

// anyNumber is taken by a call around another, which counts its results as arguments.
const anyNumber = -1

// resultsTaken returns how many results are taken from each call that stands for several values.
func resultsTaken(f *lang.File) map[facts.ExprID]int {
	taken := map[facts.ExprID]int{}
	for _, x := range f.Exprs {
		operand := facts.ExprID(x.A)
		if x.Op == facts.OpUnpack && f.Exprs[operand].Op == facts.OpCall {
			taken[operand] = max(taken[operand], int(x.B)+1)
		} else if x.Op == facts.OpSpread {
			taken[operand] = anyNumber
		}
	}
	return taken
}

func resultCount(function infer.Ref) int {
	if !function.Decl().Is(facts.HasResult) {
		return 0
	}
	if result := &function.File.Exprs[function.Decl().Type]; result.Op == facts.OpTuple {
		return len(function.File.ExprList(facts.List(result.B)))
	}
	return 1
}
