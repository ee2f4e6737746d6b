package infer

import (
	"slices"
	"strings"
	"sync"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Diagnostic is a place that does not fit a declaration, in another way than by a missing
// name or by the arguments of a call.
type Diagnostic struct {
	Kind       DiagnosticKind
	Start, End int32
	// Subject is the declaration that the place does not fit.
	Subject Ref
	Message string
	Verdict Verdict
	// Lacking is set if a type lacks a method that another file of its package could declare.
	Lacking *Absence
}

// DiagnosticKind is the rule behind a Diagnostic.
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

var (
	alwaysCertain       = Verdict{lang.Certain, lang.Certain, lang.Certain}
	certainIfUntouched  = Verdict{Untouched: lang.Certain, Edited: lang.Probable}
	probableUnlessNew   = Verdict{Untouched: lang.Probable, Edited: lang.Probable}
	probableIfUntouched = Verdict{Untouched: lang.Probable}
)

// checker looks for the diagnostics of one file.
type checker struct {
	*Engine
	file  *lang.File
	found []Diagnostic
	// usages says what becomes of each call's result.
	usages func() map[facts.ExprID]usage
}

// Diagnose returns a file's diagnostics.
func (e *Engine) Diagnose(f *lang.File) []Diagnostic {
	c := &checker{Engine: e, file: f}
	c.usages = sync.OnceValue(c.findUsages)
	if f.Language.Rules().Edits.CountsResults {
		c.checkResults()
	} else {
		c.checkAwaiting()
		c.checkInheritance()
	}
	c.checkValues()
	return c.found
}

// report adds a diagnostic at the name that an expression starts from, unless the answer behind it is inexact.
func (c *checker) report(at facts.ExprID, d Diagnostic) {
	d.Start, d.End = spanOf(c.file, at)
	c.reportInPlace(d)
}

func (c *checker) reportAtDeclaration(id facts.DeclID, d Diagnostic) {
	d.Start = c.file.Decls[id].NameStart
	d.End = d.Start + int32(len(c.file.Name(id)))
	c.reportInPlace(d)
}

func (c *checker) reportInPlace(d Diagnostic) {
	if c.isExact() && d.End > 0 && !slices.Contains(c.found, d) {
		c.found = append(c.found, d)
	}
}

// spanOf returns the place of the nearest reference behind an expression, or zeros.
func spanOf(f *lang.File, id facts.ExprID) (start, end int32) {
	for {
		switch x := &f.Exprs[id]; {
		case x.Role != facts.NoRole:
			return f.Span(id)
		case x.Op == facts.OpBinding:
			return f.Decls[x.A].Start, f.Decls[x.A].Start + 1
		case x.Op == facts.OpBuiltin && x.Start != 0, x.Op == facts.OpNumber:
			return x.Start, x.Start + 1
		case slices.Contains(passesPlaceOn, x.Op):
			id = facts.ExprID(x.A)
		case x.Op == facts.OpMerge && f.Exprs[x.B].Op == facts.OpBinding:
			id = facts.ExprID(x.B)
		default:
			return 0, 0
		}
	}
}

// These operations stand in the source where their operand A does.
var passesPlaceOn = []facts.Op{facts.OpCall, facts.OpTyped, facts.OpIndex, facts.OpUnpack, facts.OpElement, facts.OpSlice,
	facts.OpFallback, facts.OpAttributes}

func declarationOf(r ref) Ref { return Ref{r.file, r.id} }

// nameOf returns a declaration's qualified name, or that of the nearest one around it that has a name.
func nameOf(r ref) string { return r.file.QualifiedName(r.id) }

func namesOf(members []ref) string {
	var names []string
	for _, member := range members {
		names = append(names, member.name())
	}
	return strings.Join(names, ", ")
}

// plural returns a noun for one or for several.
func plural(noun string, count int) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

// checkValues checks each value that stands where a type is written: in an assignment, a literal, a return or a call.
func (c *checker) checkValues() {
	f := c.file
	if edits := &f.Language.Rules().Edits; edits.LooseCalls && !edits.Compiled(f.Path) {
		return
	}
	for i := range f.Exprs {
		switch x := &f.Exprs[i]; {
		case x.Op == facts.OpFits:
			c.startQuestion(f)
			c.checkValue(facts.ExprID(x.A), c.value(f, facts.ExprID(x.B)))
		case x.Op == facts.OpCall && x.Flags&(facts.Implied|facts.Tolerated) == 0:
			c.checkArguments(x)
		}
	}
}

func (c *checker) checkValue(value facts.ExprID, wanted *Type) {
	switch rules := c.file.Language.Rules(); {
	case wanted == nil || value == 0:
	case rules.Spell != nil:
		c.checkAssignment(value, wanted)
	case rules.Structural:
		c.checkObject(value, value, wanted, 0)
	default:
		c.checkDictionary(value, wanted)
	}
}

func (c *checker) checkArguments(call *facts.Expr) {
	f := c.file
	args := c.callArguments(f, call)
	for position, a := range args.list {
		if c.mayNotFit(a.expr) {
			c.startQuestion(f)
			c.checkValue(a.expr, c.parameterFor(call, args, position))
		}
	}
}

// mayNotFit spares the work for the arguments that no check looks at.
func (c *checker) mayNotFit(value facts.ExprID) bool {
	switch rules, op := c.file.Language.Rules(), c.file.Exprs[value].Op; {
	case rules.Spell != nil:
		return value != 0
	case rules.Structural:
		return op != facts.OpUnknown && op != facts.OpLiteral && op != facts.OpNothing
	default:
		return op == facts.OpBuiltin
	}
}

// parameterFor returns the written type of the parameter that takes an argument, if the callee has just one signature.
func (c *checker) parameterFor(call *facts.Expr, args arguments, position int) (wanted *Type) {
	f := c.file
	callee := c.value(f, facts.ExprID(call.A))
	if f.Language.Rules().Structural {
		if all := c.signatures(f, callee, args.constructs); len(all) == 1 {
			return c.parameterAt(all[0].function, position)
		}
		return nil
	}
	if callee != nil && callee.kind == class && f.Language.Rules().Spell != nil { // a conversion
		return callee.of
	}
	if callee = c.asFunction(callee); callee == nil || isUnboundMethod(callee) {
		return nil
	}
	c.match(callee, args, func(param ref, a argument) {
		if a == args.list[position] {
			wanted = c.declaredType(callee, param.id)
		}
	})
	return wanted
}

// isUnboundMethod reports a method that was read from its type, and so takes the receiver as an argument.
func isUnboundMethod(function *Type) bool {
	_, receiver := positional(function)
	return receiver != 0 && function.of == nil
}
