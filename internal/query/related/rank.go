package related

import (
	"cmp"
	"math"
	"slices"
	"time"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/checkout/workspace"
)

// tier says how much a reader needs a signature. Less is more.
type tier int

const (
	tierCalled tier = iota
	tierOverridden
	tierRead
	// tierNamed is for a class that is only named, of which we can show just the bases.
	tierNamed
	tierImported
	// tierOnlyName is for a signature that adds nothing to the name, as in `class Request`.
	tierOnlyName
)

// rankedEntries returns the entries for some lines of a file, most useful first, and how long
// ago the recently changed among their files did change. index may be nil.
func rankedEntries(view *workspace.View, index *graph.Index, path string, lines Lines) ([]*entry, map[string]time.Duration) {
	entries := entriesOf(view, path, lines)
	files := lists.Map(entries, func(e *entry) string { return e.Path })
	slices.Sort(files)
	changed := view.Checkout.RecentChanges(slices.Compact(files), view.Settings.Recency)
	for _, e := range entries {
		switch {
		case saysOnlyName(e.signature, e.Symbol):
			e.tier = tierOnlyName
		case IsType(e.Symbol) && e.tier == tierRead:
			e.tier = tierNamed
		}
		_, isRecent := changed[e.Path]
		e.score = e.usefulness(index, isRecent)
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(b.score, a.score)) })
	return entries, changed
}

const (
	recentBoost = 4
	// bareTypePenalty is for a class that is shown without a constructor, such as an exception.
	bareTypePenalty = 3
	// familiarUsers is how many files must use something for its score to halve.
	familiarUsers = 16
	// shortSignature is the length up to which a signature costs nothing extra.
	shortSignature = 100
)

// usefulness orders the entries of one tier. It favours what is used often here or has just changed. What the
// whole project uses everywhere the reader probably knows, and a long signature crowds out several.
func (e *entry) usefulness(index *graph.Index, isRecent bool) float64 {
	score := 1 + math.Log2(float64(max(e.count, 1)))
	if isRecent {
		score *= recentBoost
	}
	if IsType(e.Symbol) && e.signature == e.Signature && !e.extended {
		score /= bareTypePenalty
	}
	if index != nil {
		users := len(index.Usage(e.Path)[e.target.UniqueName()])
		score /= 1 + math.Log2(1+float64(users)/familiarUsers)
	}
	return score / math.Sqrt(float64(max(len(e.signature), shortSignature)))
}
