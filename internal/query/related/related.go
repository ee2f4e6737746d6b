// Package related chooses and words the context that goes with some lines of code: the
// signatures that they use from other files, who uses them, and the tests that reach them.
//
// A context block is made in four steps, each in its file: entries.go finds the signatures,
// rank.go orders them, budget.go takes what fits, and block.go writes them out.
package related

import (
	"strings"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/base/text"
)

// Lines is a range of lines, counting from 1, with both ends included.
type Lines struct{ First, Last int }

func (l Lines) has(line int) bool { return l.First <= line && line <= l.Last }

// LinesOf returns the lines of a declaration.
func LinesOf(symbol *graph.Symbol) Lines {
	return Lines{First: symbol.Range.Start.Line, Last: symbol.Range.End.Line}
}

// ListSome joins the first few items, and counts the rest.
func ListSome(items []string, most int) string { return strings.Join(lists.Abridge(items, most), ", ") }

const maxSummary = 100

// Summary returns the first sentence of a doc, on one line.
func Summary(doc string) string {
	paragraph, _, _ := strings.Cut(doc, "\n\n")
	words := strings.Fields(paragraph)
	for i, word := range words {
		isAbbreviation := strings.HasSuffix(word, "e.g.") || strings.HasSuffix(word, "i.e.")
		if strings.HasSuffix(word, ".") && !isAbbreviation {
			words = words[:i+1]
			break
		}
	}
	return text.Shorten(strings.Join(words, " "), maxSummary)
}
