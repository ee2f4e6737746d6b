package golang

import (
	"slices"
	"strings"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
)

// Limits on what is kept for showing, in characters.
const (
	maxSignature = 1200
	maxValue     = 60
	maxDoc       = 2000
)

// upTo returns a node's source on one line, as far as the offset end.
func upTo(n node, end int32, limit int) string { return text.Shorten(n.OneLine(end, 4*limit), limit) }

// typeText shows a struct or interface by its keyword alone.
func typeText(n node) string {
	switch n.Kind() {
	case "struct_type", "interface_type":
		return n.FirstToken().Text()
	}
	return upTo(n, n.End(), 3*maxValue)
}

// describe sets the signature and doc of a declaration that other files can see.
func (w *walker) describe(id facts.DeclID, signature string, documented node) {
	if w.Decls[id].Is(facts.Local) {
		return
	}
	line, doc := w.Prose(signature), w.Prose(w.docAbove(documented))
	detail := w.Detail(id)
	detail.Signature, detail.Doc = line, doc
}

// maxDocColumn keeps each declaration on one long line from searching all of it.
const maxDocColumn = 1000

// docAbove returns the comment lines directly above the line on which a node starts.
func (w *walker) docAbove(n node) string {
	var lines []string
	from := max(0, int(n.Start())-maxDocColumn)
	lineEnd := strings.LastIndexByte(w.source[from:n.Start()], '\n')
	if lineEnd < 0 {
		return ""
	}
	above := w.source[:from+lineEnd]
	for above != "" {
		start := strings.LastIndexByte(above, '\n') + 1
		line, isComment := strings.CutPrefix(strings.TrimLeft(above[start:], " \t"), "//")
		if !isComment {
			break
		}
		if !strings.HasPrefix(line, "go:") {
			lines = append(lines, strings.TrimPrefix(line, " "))
		}
		above = above[:max(0, start-1)]
	}
	slices.Reverse(lines)
	return text.Shorten(strings.TrimSpace(strings.Join(lines, "\n")), maxDoc)
}
