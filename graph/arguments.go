package graph

import (
	"cmp"
	"slices"
	"strings"

	"xfile/internal/code/checks"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file finds the calls whose arguments do not fit.

func (c *fileCheck) checkArguments() {
	faults, _ := c.after.wrongCalls(c.file.Path, c.index)
	if len(faults) == 0 {
		return
	}
	earlier, _ := c.before.wrongCalls(c.file.Path, nil)
	for _, f := range c.newFaults(faults, earlier) {
		c.reportUnlessExcused(f, f.certainties[c.editStateOf(f.scope)])
	}
}

// Misfits returns the calls in a file that certainly fail because of their arguments, and
// the number of calls about which it could be sure either way.
func (x *Index) Misfits(path string) (misfits []Break, checked int) {
	faults, checked := x.Query().wrongCalls(path, x)
	for _, f := range faults {
		misfits = append(misfits, f.Break)
	}
	return misfits, checked
}

// wrongCalls needs an index to find overrides. Without one, it also reports the calls that only an override would take.
func (q *Query) wrongCalls(path string, index *Index) (faults []fault, checked int) {
	d := q.resolved(path)
	if d == nil {
		return nil, 0
	}
	var mismatches []checks.ArgumentMismatch
	q.withEngine(func(e *infer.Engine) {
		callees := checks.Arguments(e, d.file, func(m checks.ArgumentMismatch) { mismatches = append(mismatches, m) })
		checked = len(callees)
	})
	if len(mismatches) == 0 {
		return nil, checked
	}
	shapes := argumentShapes(d.file)
	for _, m := range mismatches {
		f := d.wrongCall(m)
		f.arguments = shapes[m.At]
		// A method that only raises an error is never the one that runs.
		runsOverride := index != nil && f.Symbol.decl().Is(facts.Placeholder)
		if runsOverride && index.hasOverrideThatFits(f.Symbol, m, 0) || isNearSyntaxError(d.file, f.offset) {
			continue
		}
		faults = append(faults, f)
	}
	return faults, checked
}

func (d *describer) wrongCall(m checks.ArgumentMismatch) fault {
	start, end := d.file.Span(m.At)
	b := d.breakAt(WrongArguments, start, end)
	b.Symbol = newSymbol(m.File, m.Decl)
	b.Reason = cmp.Or(b.Symbol.QualifiedName, b.Symbol.Path) + " " + m.Reason
	for _, e := range d.edges {
		if e.link == infer.Constructs && e.from == int32(m.At) {
			b.Constructor = d.target(e)
		}
	}
	// If the callee may also be something else, only a call that worked before shows that it is this one.
	inNewCode := lang.Certain
	if m.Approximate {
		inNewCode = lang.Probable
	}
	certainties := [...]lang.Certainty{untouched: lang.Certain, edited: inNewCode, newlyWritten: inNewCode}
	return fault{Break: b, offset: start, scope: d.scopeSymbol(start), certainties: certainties}
}

const maxOverrideDepth = 12

// hasOverrideThatFits reports whether a method that overrides the callee, at any depth, would take the call.
func (x *Index) hasOverrideThatFits(method *Symbol, m checks.ArgumentMismatch, depth int) bool {
	if depth == maxOverrideDepth {
		return false
	}
	for _, use := range x.Users(method) {
		if use.Type != Override {
			continue
		}
		override := x.Query().Lookup(use.Path, use.UniqueFrom)
		if override == nil {
			continue
		}
		if m.WouldFit(override.file, override.id) || x.hasOverrideThatFits(override, m, depth+1) {
			return true
		}
	}
	return false
}

// argumentShape is what a call passes, without the values.
type argumentShape struct {
	positional int
	// keywords has the names, sorted and joined, so that shapes can be compared.
	keywords string
}

// argumentShapes describes each call of a file, by the expression at which a mismatch is reported:
// the call's own if it has a name, as a tag does, and else its callee's.
func argumentShapes(f *lang.File) map[facts.ExprID]argumentShape {
	shapes := map[facts.ExprID]argumentShape{}
	for i := range f.Exprs {
		call := &f.Exprs[i]
		if call.Op != facts.OpCall {
			continue
		}
		callee := facts.ExprID(call.A)
		if f.Exprs[callee].Op == facts.OpIndex { // type arguments: f[int](1)
			callee = facts.ExprID(f.Exprs[callee].A)
		}
		shape := shapeOf(f, call)
		shapes[facts.ExprID(i)] = shape
		if _, isTaken := shapes[callee]; !isTaken { // in f(1)(2), the inner call is the one of f
			shapes[callee] = shape
		}
	}
	return shapes
}

func shapeOf(f *lang.File, call *facts.Expr) argumentShape {
	var positional int
	var keywords []string
	for _, id := range f.ExprList(facts.List(call.B)) {
		switch argument := &f.Exprs[id]; argument.Op {
		case facts.OpKeyword:
			keywords = append(keywords, f.Text(argument.Name))
		case facts.OpTypeArguments, facts.OpExpected: // these are in the list, but pass nothing
		default:
			positional++
		}
	}
	slices.Sort(keywords)
	return argumentShape{positional, strings.Join(keywords, ",")}
}
