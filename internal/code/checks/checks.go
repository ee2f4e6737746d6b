// Package checks finds the places in a file that do not fit the declarations which they use.
package checks

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// The results of the checks.
type (
	Diagnostic       = infer.Diagnostic
	DiagnosticKind   = infer.DiagnosticKind
	ArgumentMismatch = infer.Misfit
)

// The kinds of diagnostic.
const (
	ResultCount      = infer.ResultCount
	NotAwaited       = infer.NotAwaited
	MissingField     = infer.MissingField
	MissingMethod    = infer.MissingMethod
	OverrideMismatch = infer.OverrideMismatch
	TypeMismatch     = infer.TypeMismatch
)

// Diagnose returns a file's diagnostics.
func Diagnose(e *infer.Engine, f *lang.File) []Diagnostic { return e.Diagnose(f) }

// Arguments checks every call in a file. It returns the callees of those that it could be sure about, either way.
func Arguments(e *infer.Engine, f *lang.File, emit func(ArgumentMismatch)) []facts.ExprID {
	return e.Misfits(f, emit)
}
