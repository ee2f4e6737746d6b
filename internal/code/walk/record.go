package walk

import (
	"cmp"
	"slices"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
	"xfile/internal/code/syntax"
)

// Recorder is a facts.Builder that knows the file's source, with shorthands for what every walker records.
type Recorder struct {
	*facts.Builder
	Source string
	// Comments lists all those of the file, in order.
	Comments []syntax.Span

	constants map[facts.Expr]facts.ExprID
}

// Between returns the span from one offset to another.
func Between(start, end int32) syntax.Span { return syntax.Span{Start: start, End: end} }

// SourceOf returns the text of a span.
func (r *Recorder) SourceOf(s syntax.Span) string { return r.Source[s.Start:s.End] }

// List stores a list of expressions.
func (r *Recorder) List(items ...facts.ExprID) facts.List { return facts.NewList(r.Builder, items...) }

// Items returns the list that is operand B of an expression, such as the arguments of a call.
func (r *Recorder) Items(e facts.ExprID) []facts.ExprID { return r.ExprList(facts.List(r.Exprs[e].B)) }

// SetItems completes an expression that had to be added before its list, whose items refer to it.
func (r *Recorder) SetItems(e facts.ExprID, items []facts.ExprID) {
	r.Exprs[e].B = int32(r.List(items...))
}

// Operand returns operand A of an expression, such as the callee of a call or the object of a member.
func (r *Recorder) Operand(e facts.ExprID) facts.ExprID { return facts.ExprID(r.Exprs[e].A) }

// Operation adds an expression whose operand B is a list.
func (r *Recorder) Operation(op facts.Op, a facts.ExprID, items ...facts.ExprID) facts.ExprID {
	return r.Add(facts.Expr{Op: op, A: int32(a), B: int32(r.List(items...))})
}

// Binary adds an expression whose operands are both expressions.
func (r *Recorder) Binary(op facts.Op, a, b facts.ExprID) facts.ExprID {
	return r.Add(facts.Expr{Op: op, A: int32(a), B: int32(b)})
}

// Part adds an expression whose operand B is a position, unless a is unknown.
func (r *Recorder) Part(op facts.Op, a facts.ExprID, position int) facts.ExprID {
	if a == 0 {
		return 0
	}
	return r.Add(facts.Expr{Op: op, A: int32(a), B: int32(position)})
}

// Typed returns a value of a written type.
func (r *Recorder) Typed(written facts.ExprID) facts.ExprID {
	return r.Unary(facts.OpTyped, written, 0)
}

// Element returns what iterating over a value yields.
func (r *Recorder) Element(iterable facts.ExprID) facts.ExprID {
	return r.Unary(facts.OpElement, iterable, 0)
}

// Fallback returns a value or, where inference cannot follow that, another.
func (r *Recorder) Fallback(value, fallback facts.ExprID) facts.ExprID {
	if value == 0 || fallback == 0 {
		return cmp.Or(value, fallback)
	}
	return r.Binary(facts.OpFallback, value, fallback)
}

// Constant adds an expression that is the same wherever it stands, once.
func (r *Recorder) Constant(x facts.Expr) facts.ExprID {
	id, known := r.constants[x]
	if !known {
		if r.constants == nil {
			r.constants = map[facts.Expr]facts.ExprID{}
		}
		id = r.Add(x)
		r.constants[x] = id
	}
	return id
}

// Nothing returns the language's null.
func (r *Recorder) Nothing() facts.ExprID { return r.Constant(facts.Expr{Op: facts.OpNothing}) }

// Builtin returns an instance of a class in the language's stub, with examples of its type arguments.
func (r *Recorder) Builtin(class string, examples ...facts.ExprID) facts.ExprID {
	x := facts.Expr{Op: facts.OpBuiltin, Name: r.Str(class), B: int32(r.List(examples...))}
	if len(examples) == 0 {
		return r.Constant(x)
	}
	return r.Add(x)
}

// AnyOf returns a value that is any of a literal's items, looking into those that are spread.
func (r *Recorder) AnyOf(items []facts.ExprID) facts.ExprID {
	var value, previous facts.ExprID
	for _, item := range items {
		if r.Exprs[item].Op == facts.OpSpread {
			item = r.Element(r.Operand(item))
		}
		if item != previous {
			value = r.Union(value, item)
		}
		previous = item
	}
	return value
}

// Import adds a reference to the module that a specifier means. The source spells it, or its last part, at a span.
func (r *Recorder) Import(specifier string, at syntax.Span, flags facts.ExprFlags) facts.ExprID {
	return r.Add(facts.Expr{Op: facts.OpImport, Role: facts.ImportedModule, Flags: flags,
		Name: r.Str(specifier), Start: at.Start, B: at.End - at.Start})
}

// Imported adds a reference to what a module exports under the name at a span.
func (r *Recorder) Imported(module facts.ExprID, name syntax.Span, flags facts.ExprFlags) facts.ExprID {
	return r.Add(facts.Expr{Op: facts.OpExport, Role: facts.Imported, Flags: flags,
		Name: r.Str(r.SourceOf(name)), A: int32(module), Start: name.Start})
}

// MarkBase makes the name in a written type, with or without type arguments, that of a base.
func (r *Recorder) MarkBase(written facts.ExprID) facts.ExprID {
	if r.Exprs[written].Op == facts.OpIndex {
		r.SetRole(r.Operand(written), facts.Extended)
	}
	r.SetRole(written, facts.Extended)
	return written
}

// Mark returns the next expression to be added, for Tolerate.
func (r *Recorder) Mark() facts.ExprID { return facts.ExprID(len(r.Exprs)) }

// Tolerate says that the code is ready for some kinds of expression to fail, from a mark up to here.
func (r *Recorder) Tolerate(mark facts.ExprID, ops ...facts.Op) {
	for e := mark; e < r.Mark(); e++ {
		if slices.Contains(ops, r.Exprs[e].Op) {
			r.Exprs[e].Flags |= facts.Tolerated
		}
	}
}

// Warn records a warning at a node, and names a culprit in it.
func (r *Recorder) Warn(warning facts.Warning, at syntax.Node, culprit string) {
	warning.Start, warning.End = at.Start(), at.End()
	warning.Text = r.Str(text.Shorten(culprit, MaxValue))
	r.Warnings = append(r.Warnings, warning)
}
