// Package check turns a comparison into the report of `xfile check`: what is broken, what may be, what was not seen,
// what changed, and which tests to run. Package changes finds these; this one decides what is listed, and in what order.
package check

import (
	"fmt"
	"slices"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/query/changes"
	"xfile/internal/query/unseen"
)

const (
	maxTestsListed = 10
	// maxDescribed bounds the work for a change to a whole repository.
	maxDescribed = 300
)

// Report is an all-clear only if BreakCount, DoubtCount and UnseenCount are all 0. The counts include what is not listed.
type Report struct {
	Base   string `json:"base"`
	Commit string `json:"commit,omitempty"`
	// Breaks are certain, and Doubts probable.
	BreakCount  int            `json:"break_count"`
	Breaks      []BrokenUse    `json:"breaks"`
	DoubtCount  int            `json:"probable_count"`
	Doubts      []BrokenUse    `json:"used_here,omitempty"`
	UnseenCount int            `json:"unseen_count"`
	Unseen      []unseen.Entry `json:"unseen,omitempty"`
	ChangeCount int            `json:"changed_count"`
	Changed     []Alteration   `json:"changed"`
	Tests       []string       `json:"tests"`
	MoreTests   int            `json:"more_tests,omitempty"`
}

// BrokenUse is a use that does not fit, or may not.
type BrokenUse struct {
	// At is path:line, and In the function or class there.
	At     string `json:"at"`
	In     string `json:"in,omitempty"`
	Reason string `json:"reason"`
	Symbol string `json:"symbol"`
	Kind   string `json:"kind"`
}

// BrokenUseOf describes a break.
func BrokenUseOf(b graph.Break) BrokenUse {
	return BrokenUse{At: placeOf(b.Path, b.Range), In: b.From, Reason: b.Reason, Symbol: b.Symbol.String(), Kind: string(b.Kind)}
}

// BrokenUses describes some breaks. Those on one line that read the same are listed once.
func BrokenUses(breaks []graph.Break) []BrokenUse {
	return slices.Compact(lists.Map(breaks, BrokenUseOf))
}

func placeOf(path string, at graph.Range) string { return fmt.Sprintf("%s:%d", path, at.Start.Line) }

// ReportOf reports on a comparison with the revision that the user called base.
func ReportOf(result *changes.Result, base string) Report {
	breaks := BrokenUses(result.Breaks)
	doubts := BrokenUses(result.Doubts)
	notSeen := unseen.Summarize(result.Unseen(), result.View.IsTest)
	alterations := worthListing(result.Alterations)
	changed := lists.Map(lists.First(alterations, maxDescribed), func(a graph.Alteration) Alteration { return describe(result, a) })
	tests := testCommands(result)
	return Report{
		Base:        base,
		Commit:      fmt.Sprintf("%.12s", result.Commit),
		BreakCount:  len(breaks),
		Breaks:      breaks,
		DoubtCount:  len(doubts),
		Doubts:      doubts,
		UnseenCount: unseen.Count(notSeen),
		Unseen:      notSeen,
		ChangeCount: len(alterations),
		Changed:     changed,
		Tests:       lists.First(tests, maxTestsListed),
		MoreTests:   max(0, len(tests)-maxTestsListed),
	}
}

// Entries counts what CutTo can leave out.
func (r Report) Entries() int { return len(r.Breaks) + len(r.Changed) + len(r.Doubts) }

// CutTo keeps count of the entries: the breaks, then the changes, then the doubts. Its notes say if any is missing.
func (r Report) CutTo(count int) (cut Report, notes []string) {
	keptForCauses := min(len(r.Changed), count/10)
	r.Breaks = lists.First(r.Breaks, count-keptForCauses)
	r.Changed = lists.First(r.Changed, count-len(r.Breaks))
	r.Doubts = lists.First(r.Doubts, count-len(r.Breaks)-len(r.Changed))
	if r.Entries() == r.BreakCount+r.ChangeCount+r.DoubtCount {
		return r, nil
	}
	note := fmt.Sprintf("Showing %d of %d breaks and %d of %d changes. Fix these and check again, or pass a nearer base.",
		len(r.Breaks), r.BreakCount, len(r.Changed), r.ChangeCount)
	return r, []string{note}
}
