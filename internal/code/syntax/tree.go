package syntax

import "iter"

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

// Tree is a parsed text with its nodes in preorder.
type Tree struct {
	// Damage measures the syntax errors in bytes, and is 0 without any.
	Damage int
	// FirstError is the offset of the first syntax error, if there is one.
	FirstError int32

	grammar *Grammar
	text    string
	nodes   []rawNode
}

func newTree(g *Grammar, text string, nodes []rawNode) *Tree {
	t := &Tree{grammar: g, text: text, nodes: nodes}
	errorSymbol := uint16(len(g.kinds) - 1)
	for i := range nodes {
		node := &nodes[i]
		if node.symbol >= errorSymbol {
			node.symbol = errorSymbol
			node.flags &^= flagExtra // the parser marks errors as it does comments
		} else if node.flags&flagMissing == 0 {
			continue
		}
		if t.Damage == 0 {
			t.FirstError = node.start
		}
		t.Damage += 1 + int(node.end-node.start)
	}
	return t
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

// Text returns the source that the node covers.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.text[n.Start():n.End()]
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

// Descendants yields every node and token below n, in preorder.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i := n.index + 1; i < n.raw().after && yield(Node{n.tree, i, i + 1}); {
			i++
		}
	}
}
