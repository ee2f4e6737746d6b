package checks

import (
	"iter"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// Checker collects the diagnostics of one file.
type Checker struct {
	*infer.Engine
	File  *lang.File
	found []Diagnostic
	// resultUses is made when the first asynchronous call is met.
	resultUses map[facts.ExprID]resultUse
}

// Next starts the question about another place in the file.
func (c *Checker) Next() { c.StartQuestion(c.File) }

// Calls yields the calls that the source spells out, and that it does not expect to fail.
func (c *Checker) Calls() iter.Seq2[facts.ExprID, *facts.Expr] { return writtenCalls(c.File) }

func writtenCalls(f *lang.File) iter.Seq2[facts.ExprID, *facts.Expr] {
	return func(yield func(facts.ExprID, *facts.Expr) bool) {
		for i := range f.Exprs {
			x := &f.Exprs[i]
			isWritten := x.Op == facts.OpCall && x.Flags&(facts.Implied|facts.Tolerated) == 0
			if isWritten && !yield(facts.ExprID(i), x) {
				return
			}
		}
	}
}

// Report adds a diagnostic at the name that an expression starts from, unless the answer behind it is inexact.
func (c *Checker) Report(at facts.ExprID, d Diagnostic) {
	d.Start, d.End = spanOf(c.File, at)
	c.add(d)
}

// ReportAtDeclaration is Report for the name of a declaration.
func (c *Checker) ReportAtDeclaration(id facts.DeclID, d Diagnostic) {
	d.Start = c.File.Decls[id].NameStart
	d.End = d.Start + int32(len(c.File.Name(id)))
	c.add(d)
}

func (c *Checker) add(d Diagnostic) {
	hasPlace := d.End > 0
	if hasPlace && c.IsExact() && !slices.Contains(c.found, d) {
		c.found = append(c.found, d)
	}
}

// spanOf returns the place of the nearest reference or literal behind an expression, or zeros.
func spanOf(f *lang.File, id facts.ExprID) (start, end int32) {
	for {
		switch x := &f.Exprs[id]; {
		case x.Role != facts.NoRole:
			return f.Span(id)
		case x.Op == facts.OpBinding:
			return f.Decls[x.A].Start, f.Decls[x.A].Start + 1
		case x.Op == facts.OpBuiltin && x.Start != 0, x.Op == facts.OpNumber:
			return x.Start, x.Start + 1
		case slices.Contains(startAtOperand, x.Op):
			id = facts.ExprID(x.A)
		case x.Op == facts.OpMerge && f.Exprs[x.B].Op == facts.OpBinding:
			id = facts.ExprID(x.B)
		default:
			return 0, 0
		}
	}
}

// These operations stand in the source where their operand A does.
var startAtOperand = []facts.Op{
	facts.OpCall, facts.OpTyped, facts.OpIndex, facts.OpUnpack, facts.OpElement, facts.OpSlice, facts.OpFallback, facts.OpAttributes,
}

// Listed words some members after their noun: "field a", or "fields a, b".
func Listed(noun string, members []infer.Ref) string {
	var names []string
	for _, member := range members {
		names = append(names, member.Name())
	}
	if len(names) != 1 {
		noun += "s"
	}
	return noun + " " + strings.Join(names, ", ")
}
