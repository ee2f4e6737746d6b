package facts

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// Shape sums up all that inference can see when it starts from one export: every
// expression and declaration reachable from it, without positions or docs. If two
// versions of a file agree on it, what was resolved through that export still holds.
type Shape struct {
	Hash uint64
	// Decls lists what was reached. In equal shapes, equal indexes correspond.
	Decls []DeclID
}

// These stand in ShapeOf for what is not one export.
const (
	HeaderShape = ""
	NamesShape  = "\x00names"
)

// ShapeOf returns the shape of an export, which may be absent.
func (f *File) ShapeOf(name string) Shape {
	w := shapeWalk{file: f, numbers: map[shapeNode]int32{}}
	switch name {
	case NamesShape:
		for _, export := range f.Entries(f.Detail(Module).Members) {
			w.text(export.Name)
		}
	case HeaderShape:
		w.number(int32(f.Flags))
		w.text(f.Skipped, f.Package, f.Constraint)
		w.exprs(f.Stars, f.Public, f.Unnamed, f.Globals)
		w.decls = append(w.decls, Module)
	default:
		w.visit(shapeNode{id: int32(f.Lookup(Module, name))})
	}
	for i := 0; i < len(w.queue); i++ {
		if node := w.queue[i]; node.isDecl {
			w.decl(DeclID(node.id))
		} else {
			w.expr(&f.Exprs[node.id])
		}
	}
	return Shape{xxh3.Hash(w.bytes), w.decls}
}

type shapeNode struct {
	id     int32
	isDecl bool
}

// shapeWalk writes nodes breadth first, each link as the order in which its target
// was met, so that the result does not depend on where the nodes are stored.
type shapeWalk struct {
	file    *File
	numbers map[shapeNode]int32
	queue   []shapeNode
	decls   []DeclID
	bytes   []byte
}

func (w *shapeWalk) number(n int32) { w.bytes = binary.AppendVarint(w.bytes, int64(n)) }

func (w *shapeWalk) text(strs ...Str) {
	for _, s := range strs {
		text := w.file.Text(s)
		w.number(int32(len(text)))
		w.bytes = append(w.bytes, text...)
	}
}

func (w *shapeWalk) visit(node shapeNode) {
	// The module's members are reached by name, each under its own shape.
	if node.id == 0 || node == (shapeNode{int32(Module), true}) {
		w.number(-node.id)
		return
	}
	number, seen := w.numbers[node]
	if !seen {
		w.queue = append(w.queue, node)
		number = int32(len(w.queue))
		w.numbers[node] = number
	}
	w.number(number)
}

func (w *shapeWalk) list(l List, isDecl bool) {
	items := w.file.items(int32(l))
	w.number(int32(len(items)))
	for _, item := range items {
		w.visit(shapeNode{item, isDecl})
	}
}

func (w *shapeWalk) exprs(lists ...List) {
	for _, l := range lists {
		w.list(l, false)
	}
}

func (w *shapeWalk) expr(x *Expr) {
	w.number(int32(x.Op) | int32(x.Flags)<<8)
	w.text(x.Name)
	for i, value := range [2]int32{x.A, x.B} {
		switch kind := operands[x.Op][i]; kind {
		case plain, unlisted:
			w.number(value)
		case listOperand:
			w.exprs(List(value))
		default:
			w.visit(shapeNode{value, kind == declOperand})
		}
	}
}

func (w *shapeWalk) decl(id DeclID) {
	d, detail := &w.file.Decls[id], w.file.Detail(id)
	w.decls = append(w.decls, id)
	w.number(int32(d.Kind) | int32(d.Space)<<8 | int32(d.Spelling)<<16)
	w.number(int32(d.Flags))
	w.text(d.Name, detail.Extends)
	w.visit(shapeNode{int32(d.Parent), true})
	w.visit(shapeNode{int32(d.First), true})
	w.visit(shapeNode{id: int32(d.Type)})
	w.visit(shapeNode{id: int32(d.Value)})
	w.list(detail.Params, true)
	w.list(detail.TypeParams, true)
	w.exprs(detail.Bases, detail.Decorators, detail.Implements)
	members := w.file.Entries(detail.Members)
	w.number(int32(len(members)))
	for _, member := range members {
		w.text(member.Name)
		w.visit(shapeNode{id: int32(member.Value)})
	}
}
