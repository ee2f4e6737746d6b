package syntax

import (
	"iter"
	"sort"
	"strings"
)

// ErrorKind is the kind of a node that the parser could not make sense of.
const ErrorKind = "ERROR"

// rawNode mirrors xf_node in flatten.h.
type rawNode struct {
	symbol     uint16
	field      uint8
	flags      uint8
	start, end int32
	after      int32
}

const (
	flagNamed = 1 << iota
	flagMissing
	flagExtra
)

// Span is a range of a text, in bytes.
type Span struct{ Start, End int32 }

// IsEmpty reports a span that covers nothing.
func (s Span) IsEmpty() bool { return s.Start >= s.End }

// Tree is a parsed text with its nodes in preorder.
type Tree struct {
	// Damage measures the syntax errors in bytes, and is 0 without any.
	Damage int
	// FirstError is the offset of the first syntax error, if there is one.
	FirstError int32
	// Comments lists, in order, the nodes that may stand anywhere.
	Comments []Span

	grammar *Grammar
	text    string
	nodes   []rawNode
}

func newTree(g *Grammar, text string, nodes []rawNode) *Tree {
	t := &Tree{grammar: g, text: text, nodes: nodes}
	errorSymbol := uint16(len(g.kinds) - 1)
	for i := range nodes {
		node := &nodes[i]
		switch {
		case node.symbol >= errorSymbol:
			node.symbol = errorSymbol
			node.flags &^= flagExtra // the parser marks errors as it does comments
			t.addError(node)
		case node.flags&flagMissing != 0:
			t.addError(node)
		case node.flags&flagExtra != 0:
			t.Comments = append(t.Comments, Span{node.start, node.end})
		}
	}
	return t
}

func (t *Tree) addError(node *rawNode) {
	if t.Damage == 0 {
		t.FirstError = node.start
	}
	t.Damage += 1 + int(node.end-node.start)
}

// Root returns the node that covers the text.
func (t *Tree) Root() Node { return Node{t, 0, 1} }

// Text returns what the nodes' offsets refer to.
func (t *Tree) Text() string { return t.text }

// Node is a place in a Tree. The zero Node stands for a missing one, and has no
// kind, text or children, so that walks of broken code need few checks.
type Node struct {
	tree  *Tree
	index int32
	limit int32 // where the parent's descendants end
}

var noNode rawNode

func (n Node) raw() *rawNode {
	if n.tree == nil {
		return &noNode
	}
	return &n.tree.nodes[n.index]
}

// Exists reports whether n is not the zero Node.
func (n Node) Exists() bool { return n.tree != nil }

// Symbol numbers the node's kind within its grammar.
func (n Node) Symbol() int { return int(n.raw().symbol) }

// Kind returns the grammar's name for the node; for a token, that is its text.
func (n Node) Kind() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.grammar.kinds[n.raw().symbol]
}

// Start returns the offset of the node's first byte.
func (n Node) Start() int32 { return n.raw().start }

// End returns the offset after the node's last byte.
func (n Node) End() int32 { return n.raw().end }

// Span returns the range that the node covers.
func (n Node) Span() Span { return Span{n.Start(), n.End()} }

// Text returns the source that the node covers.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.text[n.Start():n.End()]
}

// Compact returns the source of a short node without its comments and spacing, so that a
// name such as a.b can be compared however it is laid out. For a long node it returns "".
func (n Node) Compact() string {
	const maxNodes = 12
	if n.raw().after-n.index > maxNodes {
		return ""
	}
	compact, from := "", n.Start()
	for inner := range n.Descendants() {
		if inner.IsComment() && inner.Start() >= from {
			compact += n.tree.text[from:inner.Start()]
			from = inner.End()
		}
	}
	compact += n.Text()[from-n.Start():]
	if strings.ContainsAny(compact, " \t\n") {
		return strings.Join(strings.Fields(compact), "")
	}
	return compact
}

// IsNamed reports whether the node is neither a token nor a comment.
func (n Node) IsNamed() bool { return n.raw().flags&(flagNamed|flagExtra) == flagNamed }

// IsComment reports whether the node is one that may stand anywhere.
func (n Node) IsComment() bool { return n.raw().flags&flagExtra != 0 }

// FieldName returns the role that the node has in its parent, or "".
func (n Node) FieldName() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.grammar.fields[n.raw().field]
}

// FirstToken returns the first child of any sort.
func (n Node) FirstToken() Node {
	if after := n.raw().after; n.index+1 < after {
		return Node{n.tree, n.index + 1, after}
	}
	return Node{}
}

// NextToken returns the next sibling of any sort.
func (n Node) NextToken() Node {
	if after := n.raw().after; n.tree != nil && after < n.limit {
		return Node{n.tree, after, n.limit}
	}
	return Node{}
}

// First returns the first named child.
func (n Node) First() Node { return n.FirstToken().orNextNamed() }

// Next returns the next named sibling.
func (n Node) Next() Node { return n.NextToken().orNextNamed() }

func (n Node) orNextNamed() Node {
	for n.Exists() && !n.IsNamed() {
		n = n.NextToken()
	}
	return n
}

// Last returns the last named child.
func (n Node) Last() (last Node) {
	for child := range n.Children() {
		last = child
	}
	return last
}

// Count returns the number of named children.
func (n Node) Count() (count int) {
	for range n.Children() {
		count++
	}
	return count
}

// Parent returns the node directly around n, which knows its children but not its siblings.
// It searches back over all that comes before n in that parent.
func (n Node) Parent() Node {
	for i := n.index - 1; i >= 0; i-- {
		if after := n.tree.nodes[i].after; after > n.index {
			return Node{n.tree, i, after}
		}
	}
	return Node{}
}

// Children yields the named children.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := n.First(); child.Exists() && yield(child); {
			child = child.Next()
		}
	}
}

// Field returns the first child with the given role.
func (n Node) Field(name string) Node {
	child := n.FirstToken()
	for child.Exists() && (child.FieldName() != name || child.IsComment()) {
		child = child.NextToken()
	}
	return child
}

// Fields returns all the named children with the given role.
func (n Node) Fields(name string) (found []Node) {
	for child := range n.Children() {
		if child.FieldName() == name {
			found = append(found, child)
		}
	}
	return found
}

// Child returns the first child, named or not, of the given kind.
func (n Node) Child(kind string) Node {
	child := n.FirstToken()
	for child.Exists() && child.Kind() != kind {
		child = child.NextToken()
	}
	return child
}

// Has reports whether the node has a child or token of the given kind.
func (n Node) Has(kind string) bool { return n.Child(kind).Exists() }

// Contains reports whether a node or token below n matches.
func (n Node) Contains(matches func(Node) bool) bool {
	for inner := range n.Descendants() {
		if matches(inner) {
			return true
		}
	}
	return false
}

// Descendants yields every node and token below n, in preorder. They know their children, but not their siblings.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i := n.index + 1; i < n.raw().after && yield(Node{n.tree, i, i + 1}); {
			i++
		}
	}
}

// TokensFrom yields the leaves below n that start at or after an offset, without comments.
func (n Node) TokensFrom(offset int32) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.tree == nil {
			return
		}
		// In preorder, the nodes are sorted by their starts.
		below := n.tree.nodes[n.index+1 : n.raw().after]
		first := n.index + 1 + int32(sort.Search(len(below), func(i int) bool { return below[i].start >= offset }))
		for i := first; i < n.raw().after; i++ {
			token := Node{n.tree, i, i + 1}
			if token.raw().after == i+1 && !token.IsComment() && !yield(token) {
				return
			}
		}
	}
}
