package infer

import (
	"fmt"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
)

// checkResults compares the number of each callee's results with the number that its place takes.
func (c *checker) checkResults() {
	f := c.file
	const anyNumber = -1
	taken := map[facts.ExprID]int{}
	for _, x := range f.Exprs {
		switch operand := facts.ExprID(x.A); {
		case x.Op == facts.OpUnpack && f.Exprs[operand].Op == facts.OpCall:
			taken[operand] = max(taken[operand], int(x.B)+1)
		case x.Op == facts.OpSpread: // the call around it counts them as arguments
			taken[operand] = anyNumber
		}
	}
	for i := range f.Exprs {
		call, id := &f.Exprs[i], facts.ExprID(i)
		if call.Op != facts.OpCall || call.Flags&facts.Discarded != 0 {
			continue
		}
		c.startQuestion(f)
		callee := c.asFunction(c.value(f, facts.ExprID(call.A)))
		if callee == nil || callee.file.Builtin {
			continue
		}
		given, wanted := resultCount(callee.ref), max(taken[id], 1)
		if given == wanted || given > 0 && taken[id] == anyNumber {
			continue
		}
		message := fmt.Sprintf("%s returns %s, but this use takes %d", nameOf(callee.ref), text.Count(given, "result"), wanted)
		c.report(id, Diagnostic{Kind: ResultCount, Subject: declarationOf(callee.ref), Message: message, Verdict: alwaysCertain})
	}
}

func resultCount(function ref) int {
	switch result := &function.file.Exprs[function.decl().Type]; {
	case !function.decl().Is(facts.HasResult):
		return 0
	case result.Op == facts.OpTuple:
		return len(function.file.ExprList(facts.List(result.B)))
	}
	return 1
}
