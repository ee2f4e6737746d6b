package facts

import (
	"bytes"
	"slices"
	"sync"
)

// Builder collects the facts of one file. Pointers that it returns last only until
// the next record of that kind is added.
type Builder struct {
	File
	text     string
	interned map[string]Str
	table    []byte
	scratch  []byte
	// suppressed becomes the list of that name.
	suppressed []int32
}

// Builders are reused because growing their arrays costs more than filling them.
var builders = sync.Pool{New: func() any { return &Builder{interned: map[string]Str{}} }}

// NewBuilder starts the facts of a text, with the Module declaration in place.
func NewBuilder(text string) *Builder {
	b := builders.Get().(*Builder)
	b.text, b.table, b.suppressed = text, b.table[:0], nil
	b.File = File{
		Decls:   append(b.Decls[:0], Decl{}, Decl{Kind: KindModule, First: Module, End: int32(len(text))}),
		Exprs:   append(b.Exprs[:0], Expr{}),
		details: append(b.details[:0], Detail{}),
		lists:   append(b.lists[:0], 0),
		offsets: append(b.offsets[:0], 0, 0),
	}
	return b
}

// Finish returns the blob, and ends the builder's use.
func (b *Builder) Finish() []byte {
	b.addFingerprints()
	b.Suppressed = List(b.addItems(b.suppressed))
	b.lines, b.wide = measure(b.text)
	blob := b.encode(b.table)
	b.text = ""
	clear(b.interned)
	builders.Put(b)
	return blob
}

// Skipped returns the blob of a file that was not analysed.
func Skipped(reason string) []byte {
	b := NewBuilder("")
	b.Flags, b.Skipped = Damaged, b.Str(reason)
	return b.Finish()
}

// Str returns a name's place in the string table. Equal names get equal places.
func (b *Builder) Str(s string) Str {
	id, ok := b.interned[s]
	if !ok {
		id = b.Prose(s)
		b.interned[s] = id
	}
	return id
}

// Prose adds a string that is only ever shown, and is unlikely to come again.
func (b *Builder) Prose(s string) Str {
	if s == "" {
		return 0
	}
	b.table = append(b.table, s...)
	b.offsets = append(b.offsets, int32(len(b.table)))
	return Str(len(b.offsets) - 2)
}

func (b *Builder) bytes(s Str) []byte { return b.table[b.offsets[s]:b.offsets[s+1]] }

// Text returns a string from the table.
func (b *Builder) Text(s Str) string { return string(b.bytes(s)) }

// Name returns a declaration's name.
func (b *Builder) Name(d DeclID) string { return b.Text(b.Decls[d].Name) }

// QualifiedName joins the names from the top of the file down to d.
func (b *Builder) QualifiedName(d DeclID) string {
	if parent := b.Decls[d].Parent; parent > Module {
		if outer := b.QualifiedName(parent); outer != "" && b.Decls[d].Name != 0 {
			return outer + "." + b.Name(d)
		} else if outer != "" {
			return outer
		}
	}
	return b.Name(d)
}

// Add adds an expression.
func (b *Builder) Add(x Expr) ExprID {
	b.Exprs = append(b.Exprs, x)
	return ExprID(len(b.Exprs) - 1)
}

// Unary applies op to a, unless a is unknown, which makes the result unknown too.
func (b *Builder) Unary(op Op, a ExprID, flags ExprFlags) ExprID {
	if a == 0 {
		return 0
	}
	return b.Add(Expr{Op: op, A: int32(a), Flags: flags})
}

// Union returns a value that is x or y.
func (b *Builder) Union(x, y ExprID) ExprID {
	if x == 0 || x == y {
		return y
	}
	if y == 0 {
		return x
	}
	return b.Add(Expr{Op: OpUnion, A: int32(x), B: int32(y)})
}

// Grow adds an alternative to an expression that others already refer to. The slot
// starts as an empty expression.
func (b *Builder) Grow(slot, value ExprID) {
	switch old, op := b.Exprs[slot], b.Exprs[value].Op; {
	case value == 0:
	case old.Op != OpUnknown:
		earlier := b.Add(old)
		b.Exprs[slot] = Expr{Op: OpUnion, A: int32(earlier), B: int32(value)}
	case op == OpBinding || op == OpDeclared:
		b.Exprs[slot] = b.Exprs[value]
	default:
		b.Exprs[slot] = Expr{Op: OpUnion, A: int32(value), B: int32(value)}
	}
}

// Guard returns a subject's value where a test is known to have had some outcome.
func (b *Builder) Guard(subject, test ExprID, passed bool) ExprID {
	guard := Expr{Op: OpGuard, A: int32(subject), B: int32(test)}
	if !passed {
		guard.Flags = Negated
	}
	return b.Add(guard)
}

// Binding returns the value that d binds.
func (b *Builder) Binding(d DeclID) ExprID { return b.Add(Expr{Op: OpBinding, A: int32(d)}) }

// Declare adds a declaration, as the first of its name unless it says otherwise.
func (b *Builder) Declare(d Decl) DeclID {
	id := DeclID(len(b.Decls))
	if d.First == 0 {
		d.First = id
	}
	b.Decls = append(b.Decls, d)
	return id
}

// Detail returns a declaration's Detail for writing.
func (b *Builder) Detail(d DeclID) *Detail {
	if b.Decls[d].detail == 0 {
		b.Decls[d].detail = int32(len(b.details))
		b.details = append(b.details, Detail{})
	}
	return &b.details[b.Decls[d].detail]
}

// NewList stores a list of expressions or declarations.
func NewList[ID ExprID | DeclID](b *Builder, items ...ID) List {
	return List(b.addItems(cast[int32](items)))
}

// NewTable stores entries, which it sorts.
func (b *Builder) NewTable(entries []Entry) Table {
	slices.SortFunc(entries, func(x, y Entry) int { return bytes.Compare(b.bytes(x.Name), b.bytes(y.Name)) })
	return Table(b.addItems(cast[int32](entries)))
}

func (b *Builder) addItems(items []int32) int32 {
	if len(items) == 0 {
		return 0
	}
	at := int32(len(b.lists))
	b.lists = append(append(b.lists, int32(len(items))), items...)
	return at
}

// SetRole changes how a reference is used. Other expressions stay as they are.
func (b *Builder) SetRole(e ExprID, role Role) {
	if x := &b.Exprs[e]; x.Role == Read {
		x.Role = role
	}
}

// Suppress records a stretch in which a comment silences checkers.
func (b *Builder) Suppress(start, end int) {
	b.suppressed = append(b.suppressed, int32(start), int32(end))
}

// Fits records that a value stands where only one like wanted is valid.
func (b *Builder) Fits(value, wanted ExprID) {
	if value != 0 && wanted != 0 {
		b.Add(Expr{Op: OpFits, A: int32(value), B: int32(wanted)})
	}
}

// Discard marks a call whose result nothing takes. Other expressions stay as they are.
func (b *Builder) Discard(e ExprID) {
	if x := &b.Exprs[e]; x.Op == OpCall {
		x.Flags |= Discarded
	}
}

// Consume marks a call or a name whose value is tested, compared or computed with.
func (b *Builder) Consume(e ExprID) {
	if x := &b.Exprs[e]; x.Op == OpCall || x.Op == OpName {
		x.Flags |= Consumed
	}
}

// UnknownMember records a member that is read from a value which the walk cannot follow.
// Nothing resolves it, but it may be a use of any declaration of that name.
func (b *Builder) UnknownMember(name string, start int32) {
	if name != "" {
		b.Add(Expr{Op: OpMember, Role: Read, Name: b.Str(name), Start: start})
	}
}
