package syntax

import (
	"sort"
	"strings"
)

// Patch rewrites a text to get it past the grammar, while the tree's offsets and
// text stay those of the original.
type Patch struct {
	original string
	text     []byte
	inserts  []insertion
	// mended lists the offsets of the syntax errors that the patch hides.
	mended []int32
	// IsEssential is for a patch that is better than the original even if it leaves more damage.
	IsEssential bool
}

type insertion struct {
	at   int
	text string
}

// NewPatch starts a patch that changes nothing.
func NewPatch(original string) *Patch { return &Patch{original: original, text: []byte(original)} }

// Original returns the text as it was written.
func (p *Patch) Original() string { return p.original }

// Text returns the original with what has been overwritten so far.
func (p *Patch) Text() string { return string(p.text) }

// NoteError says that the patch mends a real syntax error, and not just a gap in the grammar.
func (p *Patch) NoteError(at int) { p.mended = append(p.mended, int32(at)) }

// Errors returns the offsets that NoteError was given.
func (p *Patch) Errors() []int32 { return p.mended }

// Changed reports whether the patch makes any difference.
func (p *Patch) Changed() bool { return len(p.inserts) > 0 || string(p.text) != p.original }

// Overwrite replaces as many bytes at an offset as text has.
func (p *Patch) Overwrite(at int, text string) { copy(p.text[at:], text) }

// Blank overwrites a range with spaces.
func (p *Patch) Blank(from, to int) { p.Overwrite(from, strings.Repeat(" ", to-from)) }

// Insert adds text, whose nodes will be empty. Call it in order of offset.
func (p *Patch) Insert(at int, text string) { p.inserts = append(p.inserts, insertion{at, text}) }

// Parse parses the patched text.
func (p *Patch) Parse(g *Grammar) (*Tree, error) {
	var patched strings.Builder
	starts := make([]int, len(p.inserts)) // of each insertion in the patched text
	copied := 0
	for i, insert := range p.inserts {
		patched.Write(p.text[copied:insert.at])
		copied = insert.at
		starts[i] = patched.Len()
		patched.WriteString(insert.text)
	}
	patched.Write(p.text[copied:])
	tree, err := g.Parse(patched.String())
	if err != nil {
		return nil, err
	}
	restore := func(offset int32) int32 {
		previous := sort.SearchInts(starts, int(offset)) - 1
		if previous < 0 {
			return offset
		}
		insert := p.inserts[previous]
		pastInsertion := int(offset) - starts[previous] - len(insert.text)
		return int32(insert.at + max(0, pastInsertion))
	}
	for i := range tree.nodes {
		node := &tree.nodes[i]
		node.start, node.end = restore(node.start), restore(node.end)
	}
	for i, comment := range tree.Comments {
		tree.Comments[i] = Span{restore(comment.Start), restore(comment.End)}
	}
	tree.FirstError = restore(tree.FirstError)
	tree.text = p.original
	return tree, nil
}
