// Package related chooses and words the context that goes with some lines of code: the
// signatures that they use from other files, and who uses them.
package related

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"xfile/graph"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
)

// Lines is a range of lines, counting from 1, with both ends included.
type Lines struct{ First, Last int }

func (l Lines) has(line int) bool { return l.First <= line && line <= l.Last }

// LinesOf returns the lines of a declaration.
func LinesOf(symbol *graph.Symbol) Lines {
	return Lines{symbol.Range.Start.Line, symbol.Range.End.Line}
}

// How much a reader needs a signature, most first.
const (
	tierCalled = iota
	tierOverridden
	tierRead
	// tierNamed is for a class that is only named, of which we can show just the bases.
	tierNamed
	tierImported
	// tierMute is for a signature that adds nothing to the name, as in `class Request`.
	tierMute
)

// entry is one declaration of another file that some lines use.
type entry struct {
	*graph.Symbol
	signature        string
	tier             int
	count            int
	called, extended bool
	// overriddenAt is the line of the method that overrides it.
	overriddenAt int
	score        float64
	statement    Statement
}

// collect returns the entries for some lines of a file, most useful first, and how long
// ago the recently changed among their files did change. index may be nil.
func collect(view *workspace.View, index *graph.Index, path string, lines Lines) ([]*entry, map[string]time.Duration) {
	var entries []*entry
	var files []string
	bySymbol := map[*graph.Symbol]*entry{}
	for _, use := range view.UsesOnLines(path, lines.First, lines.Last) {
		target := use.Target
		if target.Path == path || target.Signature == "" || use.Implicit {
			continue
		}
		e := bySymbol[target]
		if e == nil {
			e = &entry{Symbol: target, signature: target.Signature, tier: tierImported}
			bySymbol[target], entries, files = e, append(entries, e), append(files, target.Path)
		}
		e.add(use)
	}
	slices.Sort(files)
	changed := view.Checkout.RecentChanges(slices.Compact(files), view.Settings.Recency)
	for _, e := range entries {
		if e.called || e.tier == tierImported || e.extended && e.isMute() {
			e.signature = cmp.Or(view.Construction(e.Symbol), e.signature)
		}
		if e.isMute() {
			e.tier = tierMute
		} else if IsType(e.Symbol) && e.tier == tierRead {
			e.tier = tierNamed
		}
		e.score = e.usefulness(index, changed)
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Or(a.tier-b.tier, cmp.Compare(b.score, a.score)) })
	return entries, changed
}

// identify gives each entry a subject that outlasts a move within its file. Overloads are
// subjects of their own, and so is the constructor of a class.
func identify(view *workspace.View, entries []*entry) {
	declared := map[string][]*graph.Symbol{}
	for _, e := range entries {
		if declared[e.Path] == nil {
			declared[e.Path] = view.Symbols(e.Path)
		}
		earlier := 0
		for _, other := range declared[e.Path] {
			if other.QualifiedName == e.QualifiedName && other.NameRange.Start.Line < e.NameRange.Start.Line {
				earlier++
			}
		}
		e.statement = Statement{fmt.Sprint(e.Symbol, earlier, e.signature == e.Signature), e.signature}
	}
}

func (e *entry) add(use graph.Relationship) {
	tier := tierRead
	switch use.Type {
	case graph.Import:
		return
	case graph.Call:
		tier, e.called = tierCalled, true
	case graph.Inheritance:
		tier, e.extended = tierCalled, true
	case graph.Override:
		tier, e.overriddenAt = tierOverridden, cmp.Or(e.overriddenAt, use.Range.Start.Line)
	}
	e.tier, e.count = min(e.tier, tier), e.count+1
}

// isMute reports a signature with nothing after the name but a placeholder value.
func (e *entry) isMute() bool {
	_, rest, found := strings.Cut(e.signature, e.QualifiedName)
	value := strings.TrimPrefix(rest, " = ")
	return found && (rest == "" || value == e.Name || value == "None" || value == "null" || rest == " struct" || rest == " interface")
}

// usefulness favours what is used often here or has just changed. What the whole project
// uses everywhere the reader probably knows, and a long signature crowds out several.
func (e *entry) usefulness(index *graph.Index, changed map[string]time.Duration) float64 {
	score := 1 + math.Log2(float64(max(e.count, 1)))
	if _, recent := changed[e.Path]; recent {
		score *= 4
	}
	if IsType(e.Symbol) && e.signature == e.Signature && !e.extended {
		score /= 3 // as for an exception, whose constructor is not in the project
	}
	if index != nil {
		score /= 1 + math.Log2(1+float64(len(index.Usage(e.Path)[e.QualifiedName]))/16)
	}
	return score / math.Sqrt(float64(max(len(e.signature), 100)))
}

const maxSummary = 100

// Summary returns the first sentence of a doc, on one line.
func Summary(doc string) string {
	paragraph, _, _ := strings.Cut(doc, "\n\n")
	sentence := strings.Join(strings.Fields(paragraph), " ")
	for from := 0; ; {
		end := strings.Index(sentence[from:], ". ")
		if end < 0 {
			break
		}
		from += end + 1
		if !strings.HasSuffix(sentence[:from], "e.g.") && !strings.HasSuffix(sentence[:from], "i.e.") {
			sentence = sentence[:from]
			break
		}
	}
	return text.Shorten(sentence, maxSummary)
}
