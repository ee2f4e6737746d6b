// Package markdown parses a user's text into a tree of a few harmless elements. A page builds
// those one by one, and so never has to parse HTML.
package markdown

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"xfile/internal/base/lists"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Node is an HTML element or, without a Tag, a text.
type Node struct {
	Tag  string `json:"tag,omitempty"`
	Text string `json:"text,omitempty"`
	// Href is a link's, and leads to the web or to mail.
	Href string `json:"href,omitempty"`
	// Start is the first number of an ordered list.
	Start    int    `json:"start,omitempty"`
	Children []Node `json:"children,omitempty"`
}

// maxDepth keeps a tree within what JSON parsers will nest. Deeper elements leave only their text.
const maxDepth = 40

var gitHubFlavoured = sync.OnceValue(func() parser.Parser {
	return goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser()
})

// Parse reads GitHub's flavour. HTML stays text, and an image becomes a link to it.
func Parse(source string) []Node {
	c := converter{[]byte(source)}
	document := gitHubFlavoured().Parse(text.NewReader(c.source))
	return lists.NotNil(c.children(document, 0))
}

type converter struct{ source []byte }

func (c converter) children(parent ast.Node, depth int) (nodes []Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		node := c.convert(child, depth)
		switch {
		case node.Tag != "" && depth < maxDepth:
			nodes = append(nodes, node)
		case node.Text != "":
			nodes = append(nodes, Node{Text: node.Text})
		default:
			nodes = append(nodes, node.Children...)
		}
		if t, ok := child.(*ast.Text); ok && (t.SoftLineBreak() || t.HardLineBreak()) {
			nodes = append(nodes, Node{Tag: "br"}) // as in a tracker's comments, where people mean their line ends
		}
	}
	return nodes
}

var tags = map[ast.NodeKind]string{
	ast.KindParagraph: "p", ast.KindBlockquote: "blockquote", ast.KindListItem: "li",
	ast.KindThematicBreak: "hr", ast.KindCodeSpan: "code",
	gfm.KindStrikethrough: "del", gfm.KindTable: "table",
	gfm.KindTableHeader: "tr", gfm.KindTableRow: "tr", gfm.KindTableCell: "td",
}

func (c converter) convert(n ast.Node, depth int) Node {
	if leaf, ok := c.leaf(n); ok {
		return leaf
	}
	node := Node{Tag: tags[n.Kind()], Children: c.children(n, depth+1)}
	switch n := n.(type) {
	case *ast.Heading:
		node.Tag = "h" + strconv.Itoa(min(n.Level+2, 6)) // below the page's own
	case *ast.Emphasis:
		node.Tag = [...]string{"em", "strong"}[n.Level-1]
	case *ast.List:
		node.Tag = "ul"
		if n.IsOrdered() {
			node.Tag = "ol"
			node.Start = n.Start
		}
	case *gfm.TableCell:
		if n.Parent().Kind() == gfm.KindTableHeader {
			node.Tag = "th"
		}
	case *ast.Link:
		return link(unescape(n.Destination), node.Children)
	case *ast.Image:
		return link(unescape(n.Destination), node.Children)
	}
	return node
}

func (c converter) leaf(n ast.Node) (Node, bool) {
	switch n := n.(type) {
	case *ast.Text:
		if n.IsRaw() {
			return Node{Text: string(n.Value(c.source))}, true
		}
		return Node{Text: unescape(n.Value(c.source))}, true
	case *ast.String:
		return Node{Text: string(n.Value)}, true
	case *ast.RawHTML:
		return Node{Text: string(n.Segments.Value(c.source))}, true
	case *ast.HTMLBlock:
		block := Node{Tag: "pre", Text: string(n.Lines().Value(c.source))}
		if n.HasClosure() {
			block.Text += string(n.ClosureLine.Value(c.source))
		}
		return block, true
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return Node{Tag: "pre", Text: string(n.Lines().Value(c.source))}, true
	case *ast.AutoLink:
		address := string(n.URL(c.source))
		if n.AutoLinkType == ast.AutoLinkEmail {
			address = "mailto:" + address
		}
		return link(address, []Node{{Text: string(n.Label(c.source))}}), true
	case *gfm.TaskCheckBox:
		if n.IsChecked {
			return Node{Text: "☑ "}, true
		}
		return Node{Text: "☐ "}, true
	}
	return Node{}, false
}

var escape = regexp.MustCompile(`\\[[:punct:]]|&#?\w+;`)

// unescape takes one escape at a time, so that what one stands for is not read as the start of another.
func unescape(raw []byte) string {
	return string(escape.ReplaceAllFunc(raw, func(one []byte) []byte {
		return util.UnescapePunctuations(util.ResolveEntityNames(util.ResolveNumericReferences(one)))
	}))
}

// link shows an address that a browser must not follow as text, after the label.
func link(address string, label []Node) Node {
	if len(label) == 0 {
		label = []Node{{Text: address}}
	}
	if parsed, err := url.Parse(address); err == nil && slices.Contains([]string{"http", "https", "mailto"}, parsed.Scheme) {
		return Node{Tag: "a", Href: address, Children: label}
	}
	if address != "" && label[0].Text != address {
		label = append(label, Node{Text: " (" + address + ")"})
	}
	return Node{Children: label}
}
