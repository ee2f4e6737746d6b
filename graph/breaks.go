package graph

import (
	"cmp"
	"fmt"
	"slices"

	"xfile/internal/code/checks"
)

// BreakKind is the rule that a use breaks. It is also the `kind` in JSON, and the rule's id in SARIF.
//
// To add a kind:
//
//  1. Find it. If one version of the code shows the fault, that is a Check with a DiagnosticKind in package
//     checks, and Compare picks it up by itself. If it takes both versions, add a step to comparer.checkFile.
//     A check sees only facts: what they lack needs a flag in package facts, which the walkers set.
//  2. Add it to the constants and to breakRules, below. Its cause is changesSymbol if an edit of what is
//     used brings it about, bringsSymbol if a new member does, and hasNoCause if only the use is at fault.
//  3. Add its row to docs/changes.md, which a test compares with BreakRules, and a case to e2e/testdata/breaks.
type BreakKind string

// The kinds of break.
const (
	RemovedName      BreakKind = "removed_name"
	UnknownName      BreakKind = "unknown_name"
	WrongArguments   BreakKind = "wrong_arguments"
	ResultCount                = BreakKind(checks.ResultCount)
	NotAwaited                 = BreakKind(checks.NotAwaited)
	MissingField               = BreakKind(checks.MissingField)
	MissingMethod              = BreakKind(checks.MissingMethod)
	OverrideMismatch           = BreakKind(checks.OverrideMismatch)
	TypeMismatch               = BreakKind(checks.TypeMismatch)
)

// BreakRule describes a kind of break.
type BreakRule struct {
	Kind BreakKind
	// Description is one sentence, for a list of rules.
	Description string
	// isCause reports whether an alteration is to blame for a break of this kind.
	isCause func(Alteration, Break) bool
}

// BreakRules lists every kind of break.
func BreakRules() []BreakRule { return slices.Clone(breakRules) }

var breakRules = []BreakRule{
	{RemovedName, "A module, a name or a member was removed, renamed or moved.", changesSymbol},
	{UnknownName, "New code uses a module, a name or a member that does not exist.", hasNoCause},
	{WrongArguments, "A call's arguments do not fit the parameters.", changesSymbol},
	{ResultCount, "A call takes another number of results than its function has.", changesSymbol},
	{NotAwaited, "The result of an async function is used without await.", changesSymbol},
	{MissingField, "A literal or a tag lacks a required field.", bringsSymbol},
	{MissingMethod, "A type lacks a member of its abstract base or its interface.", bringsSymbol},
	{OverrideMismatch, "A method does not fit the one that it overrides or implements.", changesSymbol},
	{TypeMismatch, "A function is used as a value of a type that it does not fit.", changesSymbol},
}

// Rule returns what is known of a kind of break. It reports false for any other string.
func (k BreakKind) Rule() (rule BreakRule, exists bool) {
	i := slices.IndexFunc(breakRules, func(rule BreakRule) bool { return rule.Kind == k })
	if i < 0 {
		return BreakRule{}, false
	}
	return breakRules[i], true
}

// Break is a use that does not fit.
type Break struct {
	Kind BreakKind
	// Path and Range locate the name that is used, and From is the function or class around it.
	Path  string
	Range Range
	From  string
	// Symbol is what the use does not fit or, if it IsGone, what the name meant before. For a
	// name that never existed, it is the class or the module that lacks it.
	Symbol *Symbol
	IsGone bool
	// Constructor is set if Symbol is a class that has one.
	Constructor *Symbol
	Reason      string
}

func (b Break) String() string { return fmt.Sprintf("%s:%d: %s", b.Path, b.Range.Start.Line, b.Reason) }

// IsCausedBy reports whether an alteration is what the use does not fit.
func (b Break) IsCausedBy(a Alteration) bool {
	rule, exists := b.Kind.Rule()
	return exists && a.Kind != BodyChanged && rule.isCause(a, b)
}

func hasNoCause(Alteration, Break) bool { return false }

// bringsSymbol blames the alteration that made a member required: it is new, or has a new name or signature.
func bringsSymbol(a Alteration, b Break) bool { return b.Symbol.IsSameAs(a.After) }

// changesSymbol blames the alteration that took away what a use named, or gave it another signature.
func changesSymbol(a Alteration, b Break) bool {
	if b.IsGone {
		return b.Symbol.IsSameAs(a.Before)
	}
	isOfConstructor := b.Constructor != nil && b.Constructor.IsSameAs(a.After)
	return a.Kind == SignatureChanged && (b.Symbol.IsSameAs(a.After) || isOfConstructor)
}

// breakAt starts a Break at a span of the file.
func (d *describer) breakAt(kind BreakKind, start, end int32) Break {
	return Break{Kind: kind, Path: d.file.Path, Range: rangeIn(d.file, start, end), From: d.enclosing(start)}
}

// breakPlace is where a Break stands.
type breakPlace struct {
	path string
	span Range
}

func (b Break) place() breakPlace { return breakPlace{b.Path, b.Range} }

func sortBreaks(breaks []Break) {
	slices.SortFunc(breaks, func(a, b Break) int {
		return cmp.Or(
			cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.Range.Start.Line, b.Range.Start.Line),
			cmp.Compare(a.Range.Start.Column, b.Range.Start.Column),
			cmp.Compare(a.Reason, b.Reason),
		)
	})
}
