// Package checks finds the places in a file that do not fit the declarations which they use.
// Whether such a place is a break, because an edit has caused it, is for the graph to say.
//
// To add a kind of break, give it a DiagnosticKind, write a Check that reports it, and list that
// in the Policy of each language that has the rule. Then follow the steps at graph.BreakKind.
package checks

import (
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// Language is one whose files can be checked.
type Language interface {
	infer.Language
	// Checks returns the same value for all the languages of a family.
	Checks() *Policy
}

// Policy says what an edit can break in a language.
type Policy struct {
	// Callees says which arguments a call must have.
	Callees Callees
	// Checks are the other rules, in the order in which they report.
	Checks []Check
}

// Check looks for one kind of fault in a file. It starts a question for each place that it examines.
type Check func(c *Checker)

// Diagnostic is a place that does not fit a declaration, in another way than by a missing
// name or by the arguments of a call.
type Diagnostic struct {
	Kind       DiagnosticKind
	Start, End int32
	// Subject is the declaration that the place does not fit.
	Subject infer.Ref
	Message string
	Verdict Verdict
	// Lacking is set if a type lacks a method that another file of its package could declare.
	Lacking *infer.Absence
}

// DiagnosticKind is the rule behind a Diagnostic. Each is also a graph.BreakKind.
type DiagnosticKind string

// The kinds of diagnostic.
const (
	ResultCount      DiagnosticKind = "result_count"
	NotAwaited       DiagnosticKind = "not_awaited"
	MissingField     DiagnosticKind = "missing_field"
	MissingMethod    DiagnosticKind = "missing_method"
	OverrideMismatch DiagnosticKind = "override_mismatch"
	TypeMismatch     DiagnosticKind = "type_mismatch"
)

// Verdict says how sure a diagnostic is, by what an edit has done to the function or class around it.
// Some code is odd on purpose, and then only counts if an edit elsewhere has made it so.
type Verdict struct{ Untouched, Edited, New lang.Certainty }

// The usual verdicts.
var (
	AlwaysCertain       = Verdict{Untouched: lang.Certain, Edited: lang.Certain, New: lang.Certain}
	CertainIfUntouched  = Verdict{Untouched: lang.Certain, Edited: lang.Probable}
	ProbableUnlessNew   = Verdict{Untouched: lang.Probable, Edited: lang.Probable}
	ProbableIfUntouched = Verdict{Untouched: lang.Probable}
)

// Diagnose returns a file's diagnostics.
func Diagnose(e *infer.Engine, f *lang.File) []Diagnostic {
	c := &Checker{Engine: e, File: f}
	for _, check := range policyOf(f).Checks {
		check(c)
	}
	return c.found
}

func policyOf(f *lang.File) *Policy { return f.Language.(Language).Checks() }
