package checks

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// Callees says which arguments a call must have.
type Callees interface {
	// ParameterLists returns every list that a callee may have, given the project's declarations
	// that its name means. It returns nil if any is in doubt.
	ParameterLists(e *infer.Engine, f *lang.File, call *facts.Expr, callee []infer.Meaning) []ParameterList
}

// ArgumentMismatch is a call that certainly fails, because of the number or the names of its arguments.
type ArgumentMismatch struct {
	// At is the name that is called, and File and Decl are what it means.
	At   facts.ExprID
	File *lang.File
	Decl facts.DeclID
	// Reason follows the callee's name in a sentence.
	Reason string
	// Approximate is set if the callee may also be something else.
	Approximate bool

	passed Passed
}

// WouldFit reports whether a method would take the call in the callee's place.
func (m ArgumentMismatch) WouldFit(f *lang.File, method facts.DeclID) bool {
	return BoundParameters(infer.Ref{File: f, ID: method}).Accepts(m.passed)
}

// Arguments checks every call in a file. It returns the callees of those that it could be sure about, either way.
func Arguments(e *infer.Engine, f *lang.File, emit func(ArgumentMismatch)) (checked []facts.ExprID) {
	if !f.Language.ChecksCalls(f.Path) {
		return nil
	}
	for id, call := range writtenCalls(f) {
		e.StartQuestion(f)
		callee := calleeOf(e, f, call)
		if callee == 0 {
			continue
		}
		found := infer.Without(e.MeaningsOf(f, callee), infer.Meaning.IsNamespace)
		if slices.ContainsFunc(found, func(m infer.Meaning) bool { return !m.IsInProject() }) {
			continue
		}
		isApproximate := isApproximateCallee(e, found)
		lists := policyOf(f).Callees.ParameterLists(e, f, call, found)
		passed, isKnown := passedBy(e, f, call)
		if len(lists) == 0 || !isKnown || !e.IsSettled() {
			continue
		}
		if !passed.MorePositional && !passed.MoreKeywords {
			checked = append(checked, callee)
		}
		reason := refusalByAll(lists, passed)
		targets := e.Targets(found)
		if reason == "" || len(targets) == 0 {
			continue
		}
		at := callee
		if call.Name != 0 { // the call is a reference itself, as super(…) is
			at = id
		}
		emit(ArgumentMismatch{at, targets[0].File, targets[0].ID, reason, isApproximate, passed})
	}
	return checked
}

// calleeOf returns the reference that a call names, or 0 if it names none that an edit elsewhere could change.
func calleeOf(e *infer.Engine, f *lang.File, call *facts.Expr) facts.ExprID {
	callee := facts.ExprID(call.A)
	if x := &f.Exprs[callee]; x.Op == facts.OpIndex {
		// Map[int](…) passes type arguments, but handlers[0](…) calls an element.
		callee = facts.ExprID(x.A)
		if !e.NamesCode(f, callee) {
			return 0
		}
	}
	if f.Exprs[callee].Role == facts.NoRole || infer.ReadsLocal(f.File, callee) {
		return 0
	}
	return callee
}

// isApproximateCallee reports a callee that may also be something else. For a variable, that also depends on its type.
func isApproximateCallee(e *infer.Engine, callee []infer.Meaning) bool {
	for _, m := range callee {
		if kind := m.Decl().Kind; !kind.IsCallable() && kind != facts.KindClass {
			e.Apparent(e.Needed(e.TypeOf(m)))
		}
	}
	return e.IsApproximate()
}

// refusalByAll returns why no list takes the arguments, or "" if one does.
func refusalByAll(lists []ParameterList, passed Passed) string {
	switch {
	case slices.ContainsFunc(lists, func(list ParameterList) bool { return list.Accepts(passed) }):
		return ""
	case len(lists) > 1:
		return "has no form that takes these arguments"
	}
	return lists[0].Refusal(passed)
}

// Passed is what a call passes, without the values.
type Passed struct {
	Positional int
	Keywords   []string
	// MorePositional and MoreKeywords are set if some come from unpacking.
	MorePositional, MoreKeywords bool
}

func passedBy(e *infer.Engine, f *lang.File, call *facts.Expr) (passed Passed, isKnown bool) {
	items := f.ExprList(facts.List(call.B))
	for _, id := range items {
		switch x := &f.Exprs[id]; {
		case x.Op == facts.OpSpread && x.Flags&facts.Keywords != 0:
			passed.MoreKeywords = true
		case x.Op == facts.OpSpread:
			passed.MorePositional = true
		case x.Op == facts.OpKeyword:
			passed.Keywords = append(passed.Keywords, f.Text(x.Name))
		case x.Op != facts.OpTypeArguments && x.Op != facts.OpExpected:
			passed.Positional++
		}
	}
	if call.Flags&facts.PassesResults == 0 {
		return passed, true
	}
	// In f(g()), each of g's results is an argument.
	if len(items) != 1 || f.Exprs[items[0]].Op != facts.OpCall {
		return passed, false
	}
	inner := e.Value(f, facts.ExprID(f.Exprs[items[0]].A))
	if !inner.Is(infer.Function) { // a conversion has one result
		return passed, inner.Is(infer.Class) || e.IsPredeclared(inner)
	}
	if result := &inner.File.Exprs[inner.Decl().Type]; result.Op == facts.OpTuple {
		passed.Positional = len(inner.File.ExprList(facts.List(result.B)))
	}
	return passed, true
}
