package graph

import (
	"slices"

	"xfile/internal/code/checks"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file turns the diagnostics of package checks into breaks.

func (c *fileCheck) checkDiagnostics() {
	faults := c.after.diagnose(c.file.Path)
	if len(faults) == 0 {
		return
	}
	earlier := c.before.diagnose(c.file.Path)
	for _, f := range c.newFaults(faults, earlier) {
		if isNearSyntaxError(c.file, f.offset) {
			continue
		}
		certainty := f.certainties[c.editStateOf(f.scope)]
		switch {
		case f.absentMethod != nil: // a file that we cannot read may declare it
			assessment := c.assessMember(*f.absentMethod)
			certainty = min(certainty, assessment.Certainty)
			f.Reason = withSupplier(f.Reason, assessment)
		case f.Kind == MissingMethod && certainty != lang.Certain && c.isMeantAsBase(f.scope, earlier):
			continue
		}
		c.reportUnlessExcused(f, certainty)
	}
}

func (q *Query) diagnose(path string) (faults []fault) {
	d := q.resolved(path)
	if d == nil {
		return nil
	}
	q.withEngine(func(e *infer.Engine) {
		for _, diagnostic := range checks.Diagnose(e, d.file) {
			faults = append(faults, d.faultOf(diagnostic))
		}
	})
	return faults
}

func (d *describer) faultOf(diagnostic checks.Diagnostic) fault {
	b := d.breakAt(BreakKind(diagnostic.Kind), diagnostic.Start, diagnostic.End)
	b.Symbol = newSymbol(diagnostic.Subject.File, diagnostic.Subject.ID)
	b.Reason = diagnostic.Message
	verdict := diagnostic.Verdict
	return fault{
		Break:        b,
		offset:       diagnostic.Start,
		scope:        d.scopeSymbol(diagnostic.Start),
		certainties:  [...]lang.Certainty{untouched: verdict.Untouched, edited: verdict.Edited, newlyWritten: verdict.New},
		absentMethod: diagnostic.Lacking,
	}
}

// isMeantAsBase reports a class that may leave abstract members to others: it did so before, or it has subclasses.
func (c *fileCheck) isMeantAsBase(class *Symbol, earlier []fault) bool {
	if class.id == facts.Module { // the class has no name by which we could find its subclasses
		return true
	}
	didSoBefore := slices.ContainsFunc(earlier, func(old fault) bool { return old.Kind == MissingMethod && old.scope.IsSameAs(class) })
	return didSoBefore || len(c.index.subclasses(class)) > 0
}

// maxStatementLines is how far before a syntax error a statement may start that the error cuts short.
const maxStatementLines = 20

// isNearSyntaxError reports a place whose statement may not have been read in full.
func isNearSyntaxError(f *lang.File, offset int32) bool {
	return isDamaged(f) && f.Line(offset) >= f.Line(f.FirstError)-maxStatementLines
}

func isDamaged(f *lang.File) bool { return f.Flags&facts.Damaged != 0 }
