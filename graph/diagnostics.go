package graph

import (
	"cmp"
	"slices"

	"xfile/internal/code/checks"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file finds the uses of names that exist, and that do not fit them.

func (x *examination) checkArguments() {
	misfits, _ := x.after.misfits(x.path, x.comparer.after)
	if len(misfits) == 0 {
		return
	}
	earlier, _ := x.before.misfits(x.path, nil)
	for _, b := range withoutEarlier(misfits, earlier, func(b Break) (string, string) { return b.From, b.Reason }) {
		certainty := lang.Certain
		if b.isApproximate && x.ageOf(b.From) != untouched { // nothing shows that it ever was a call of this callee
			certainty = lang.Probable
		}
		x.addUnlessExcused(b, certainty)
	}
}

// addUnlessExcused allows for a file that is being typed in, and for code that says it is wrong on purpose.
func (x *examination) addUnlessExcused(b Break, certainty lang.Certainty) {
	f := x.now.file
	isSuppressed := f.IsSuppressed(f.Offset(b.Range.Start.Line, b.Range.Start.Column))
	switch {
	case x.isNewlyDamaged(b.Symbol.Path):
	case !isSuppressed && !f.Language.IsSample(f.Path):
		x.add(b, certainty)
	case x.ageOf(b.From) == untouched: // the comment was about something else
		x.add(b, min(certainty, lang.Probable))
	}
}

// age is what the edits have done to a declaration.
type age int

const (
	untouched age = iota
	edited
	brandNew
)

// ageOf takes the name of a declaration in the examined file. All that is outside declarations counts as edited.
func (x *examination) ageOf(qualifiedName string) age {
	return x.ageIn(x.path, qualifiedName, x.before, x.after)
}

func (c *Comparison) ageIn(path, qualifiedName string, before, after *Query) age {
	if !c.isChanged(path) {
		return untouched
	}
	if qualifiedName == "" && before.Module(path) != nil {
		return edited
	}
	was, now := before.Lookup(path, qualifiedName), after.Lookup(path, qualifiedName)
	switch {
	case was == nil || now == nil || was.Path != path || was.QualifiedName != qualifiedName:
		return brandNew
	case was.hasSameText(now):
		return untouched
	}
	return edited
}

// diagnosis is a Diagnostic with the declaration around it.
type diagnosis struct {
	checks.Diagnostic
	from string
}

func (q *Query) diagnose(path string) (found []diagnosis) {
	d := q.resolved(path)
	if d == nil {
		return nil
	}
	q.withEngine(func(e *infer.Engine) {
		for _, diagnostic := range checks.Diagnose(e, d.file) {
			found = append(found, diagnosis{diagnostic, d.enclosing(diagnostic.Start)})
		}
	})
	return found
}

func (x *examination) checkDiagnostics() {
	found := x.after.diagnose(x.path)
	if len(found) == 0 {
		return
	}
	earlier := x.before.diagnose(x.path)
	for _, d := range withoutEarlier(found, earlier, func(d diagnosis) (string, string) { return d.from, d.Message }) {
		if isNearSyntaxError(x.now.file, d.Start) {
			continue
		}
		b := x.breakAt(BreakKind(d.Kind), d.Start, d.End)
		b.Symbol, b.Reason = newSymbol(d.Subject.File, d.Subject.ID), d.Message
		certainty := [...]lang.Certainty{untouched: d.Verdict.Untouched, edited: d.Verdict.Edited, brandNew: d.Verdict.New}[x.ageOf(d.from)]
		switch {
		case d.Lacking != nil:
			lack := x.lackOfMethod(*d.Lacking)
			certainty, b.Reason = min(certainty, lack.Certainty), withSupplier(b.Reason, lack)
		case d.Kind == checks.MissingMethod && certainty != lang.Certain && x.isMeantAsBase(d, earlier):
			continue
		}
		x.addUnlessExcused(b, certainty)
	}
}

// isMeantAsBase reports a class that may leave abstract members to others: it did so before, or it has subclasses.
func (x *examination) isMeantAsBase(d diagnosis, earlier []diagnosis) bool {
	if slices.ContainsFunc(earlier, func(old diagnosis) bool { return old.Kind == d.Kind && old.from == d.from }) {
		return true
	}
	class := x.after.Lookup(x.path, d.from)
	return class == nil || len(x.comparer.after.subclasses(class)) > 0
}

// checkFormerOverrides reports the methods that a base used to call under their name, and no longer does.
func (c *comparer) checkFormerOverrides() {
	after := c.after.Query()
	for _, a := range c.Alterations {
		if a.Kind != Renamed || a.Before.Kind != "method" {
			continue
		}
		for _, override := range c.formerOverrides(a.Before) {
			line := override.Range.Start.Line
			overridesAnother := slices.ContainsFunc(after.UsesOnLines(override.Path, line, line), func(use Relationship) bool {
				return use.Type == Override && use.Range == override.Range
			})
			if overridesAnother {
				continue
			}
			reason := override.From + " overrides nothing: " + a.Before.QualifiedName + " was renamed to " + a.After.QualifiedName
			c.add(Break{Kind: OverrideMismatch, Path: override.Path, Range: override.Range, From: override.From,
				Symbol: a.Before, IsGone: true, Reason: reason}, lang.Probable)
		}
	}
}

// Misfits returns the calls in a file that certainly fail because of their arguments, and
// the number of calls about which it could be sure either way.
func (x *Index) Misfits(path string) (misfits []Break, checked int) {
	return x.Query().misfits(path, x)
}

// misfits also reports, without an index, the calls that only an override would take.
func (q *Query) misfits(path string, index *Index) (misfits []Break, checked int) {
	d := q.resolved(path)
	if d == nil {
		return nil, 0
	}
	q.withEngine(func(e *infer.Engine) {
		callees := checks.Arguments(e, d.file, func(m checks.ArgumentMismatch) {
			start, end := d.file.Span(m.At)
			b := Break{Kind: WrongArguments, Path: path, Range: rangeIn(d.file, start, end), From: d.enclosing(start)}
			b.Symbol = newSymbol(m.File, m.Decl)
			if index != nil && m.File.Decls[m.Decl].Is(facts.Placeholder) && index.overrideFits(b.Symbol, m, 0) {
				return
			}
			for _, e := range d.edges {
				if e.link == infer.Constructs && e.from == int32(m.At) {
					b.Constructor = d.target(e)
				}
			}
			b.isApproximate = m.Approximate
			b.Reason = cmp.Or(b.Symbol.QualifiedName, b.Symbol.Path) + " " + m.Reason
			if !isNearSyntaxError(d.file, start) {
				misfits = append(misfits, b)
			}
		})
		checked = len(callees)
	})
	return misfits, checked
}

const maxCallLines = 20

// isNearSyntaxError reports a place whose statement may not have been read in full.
func isNearSyntaxError(f *lang.File, offset int32) bool {
	return f.Flags&facts.Damaged != 0 && f.Line(offset) >= f.Line(f.FirstError)-maxCallLines
}

const maxSubclassDepth = 12

func (x *Index) overrideFits(method *Symbol, m checks.ArgumentMismatch, depth int) bool {
	return depth < maxSubclassDepth && slices.ContainsFunc(x.Users(method), func(use Relationship) bool {
		if use.Type != Override {
			return false
		}
		override := x.Query().Lookup(use.Path, use.From)
		return override != nil && (m.WouldFit(override.file, override.id) || x.overrideFits(override, m, depth+1))
	})
}
