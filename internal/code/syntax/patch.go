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
}

type insertion struct {
	at   int
	text string
}

// NewPatch starts a patch that changes nothing.
func NewPatch(original string) *Patch { return &Patch{original: original, text: []byte(original)} }

// Text returns the original with what has been overwritten so far.
func (p *Patch) Text() string { return string(p.text) }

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
		starts[i], copied = patched.Len(), insert.at
		patched.WriteString(insert.text)
	}
	patched.Write(p.text[copied:])
	tree, err := g.Parse(patched.String())
	if err != nil {
		return nil, err
	}
	restore := func(offset int32) int32 {
		i := sort.SearchInts(starts, int(offset)) - 1
		if i < 0 {
			return offset
		}
		return int32(p.inserts[i].at + max(0, int(offset)-starts[i]-len(p.inserts[i].text)))
	}
	for i := range tree.nodes {
		node := &tree.nodes[i]
		node.start, node.end = restore(node.start), restore(node.end)
	}
	tree.text, tree.FirstError = p.original, restore(tree.FirstError)
	return tree, nil
}
