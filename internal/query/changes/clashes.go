package changes

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"xfile/graph"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
)

// Clash is a place at which two sides do not go together, although git may merge them.
type Clash struct {
	Kind   ClashKind
	Symbol string
	// Here and There are the places, as path:line, on our side and on theirs.
	Here, There string
	Reason      string
}

// ClashKind says how sure it is that a clash breaks the code.
type ClashKind string

// The kinds of clash, the gravest first.
const (
	// BrokenUse and ProbablyBrokenUse mean that one side breaks a use that the other adds.
	BrokenUse         ClashKind = "broken_use"
	ProbablyBrokenUse ClashKind = "probably_broken_use"
	// SameDeclaration means that both sides change one declaration.
	SameDeclaration ClashKind = "same_declaration"
	// UnseenUse means that one side adds a place which may use what the other changes.
	UnseenUse ClashKind = "unseen"
)

// reversed returns the clash as the other side sees it.
func (c Clash) reversed() Clash {
	c.Here, c.There = c.There, c.Here
	return c
}

// Clashes tries another side's work on a checkout that has ours, in memory.
func Clashes(ctx context.Context, checkout *workspace.Checkout, ours, theirs *Side) ([]Clash, error) {
	clashes := sameDeclarations(ours, theirs)
	if len(ours.after) > 0 && len(theirs.after) > 0 {
		merge, err := tryMerge(ctx, checkout, ours, theirs)
		if err != nil {
			return nil, err
		}
		clashes = slices.Concat(clashes, merge.brokenUses(), merge.unseenUses())
	}
	clashes = append(clashes, inBothDirections(leftOutFiles(ours, theirs), leftOutFiles(theirs, ours))...)
	return slices.Compact(clashes), nil
}

// inBothDirections joins the clashes that were found with our side Here to those that were found with theirs.
func inBothDirections(fromOurs, fromTheirs []Clash) []Clash {
	for _, c := range fromTheirs {
		fromOurs = append(fromOurs, c.reversed())
	}
	return fromOurs
}

func place(path string, at graph.Range) string { return fmt.Sprintf("%s:%d", path, at.Start.Line) }

func placeOf(a graph.Alteration) string {
	symbol := cmp.Or(a.After, a.Before)
	return place(symbol.Path, symbol.NameRange)
}

func sameDeclarations(ours, theirs *Side) (clashes []Clash) {
	for _, own := range ours.alterations {
		i := slices.IndexFunc(theirs.alterations, own.Overlaps)
		if i < 0 || haveSameOutcome(own, theirs.alterations[i]) {
			continue
		}
		name := cmp.Or(own.Before, own.After).String()
		clashes = append(clashes, Clash{
			Kind: SameDeclaration, Symbol: name, Reason: "both change " + name,
			Here: placeOf(own), There: placeOf(theirs.alterations[i]),
		})
	}
	return clashes
}

func haveSameOutcome(a, b graph.Alteration) bool {
	if a.After == nil || b.After == nil {
		return a.After == b.After
	}
	first, _ := a.After.Fingerprint()
	second, _ := b.After.Fingerprint()
	return first == second && a.After.Identity() == b.After.Identity()
}

// usePlace is where a use stands in the merged code.
type usePlace struct {
	path string
	span graph.Range
}

// brokenUses returns the uses that fit without either side. What one side breaks alone is its own affair.
func (m *trialMerge) brokenUses() (clashes []Clash) {
	isReported := map[usePlace]bool{}
	add := func(kind ClashKind, breaks []graph.Break, byOtherSide *graph.Comparison) {
		for _, b := range breaks {
			at := usePlace{b.Path, b.Range}
			// A name that one side has removed is unknown to the other's new code. The removal is the one to tell.
			if b.Kind == graph.UnknownName || isReported[at] || !hasPartIn(byOtherSide, b) {
				continue
			}
			isReported[at] = true
			clashes = append(clashes, m.clashOf(kind, b))
		}
	}
	add(BrokenUse, m.byOurs.Breaks, m.byTheirs)
	add(BrokenUse, m.byTheirs.Breaks, m.byOurs)
	add(ProbablyBrokenUse, m.byOurs.Doubts, m.byTheirs)
	add(ProbablyBrokenUse, m.byTheirs.Doubts, m.byOurs)
	return clashes
}

// hasPartIn reports whether a side's work is needed for a break that the other side's comparison has found.
//
// Against the side that changed a declaration, the other's use looks like new code that is wrong, and
// may then be excused as odd on purpose. So it is enough that the side has written the use's line.
func hasPartIn(side *graph.Comparison, b graph.Break) bool {
	isSame := func(other graph.Break) bool { return other.Path == b.Path && other.Range == b.Range }
	findsItToo := slices.ContainsFunc(side.Breaks, isSame) || slices.ContainsFunc(side.Doubts, isSame)
	return findsItToo || side.WroteLine(b.Path, b.Range.Start.Line)
}

// clashOf puts the declaration on the side that has changed it, and the use on the other.
func (m *trialMerge) clashOf(kind ClashKind, b graph.Break) Clash {
	c := Clash{Kind: kind, Symbol: b.Symbol.String(), Reason: b.Reason, There: place(b.Path, b.Range)}
	if cause, isOurs := m.ours.causeOf(b); isOurs {
		c.Here = placeOf(cause)
		return c
	}
	if cause, isTheirs := m.theirs.causeOf(b); isTheirs {
		c.Here = placeOf(cause)
		return c.reversed()
	}
	c.Here = place(b.Symbol.Path, b.Symbol.NameRange)
	if m.ours.hasChanged(b.Symbol.Path) {
		return c
	}
	return c.reversed()
}

// unseenUses returns the places that each side has written, and that may use what the other changes.
func (m *trialMerge) unseenUses() []Clash {
	return inBothDirections(m.unseenUsesOf(m.ours, m.byOurs, m.byTheirs), m.unseenUsesOf(m.theirs, m.byTheirs, m.byOurs))
}

// unseenUsesOf returns clashes that have a side's changed declarations Here.
func (m *trialMerge) unseenUsesOf(side *Side, bySide, byOtherSide *graph.Comparison) (clashes []Clash) {
	places := slices.DeleteFunc(bySide.Unseen(), func(u graph.Unseen) bool { return !byOtherSide.WroteLine(u.Path, u.Line) })
	for _, group := range related.GroupUnseen(places, m.view.IsTest) {
		c := Clash{Kind: UnseenUse, Here: side.after.Paths()[0], There: group.Places[0], Reason: group.String()}
		for _, a := range side.alterations {
			putsUsesInDoubt := a.Before != nil && a.Kind != graph.BodyChanged
			if putsUsesInDoubt && (a.Before.Name == group.Name || a.Before.QualifiedName == group.Name) {
				c.Symbol = a.Before.String()
				c.Here = placeOf(a)
			}
		}
		clashes = append(clashes, c)
	}
	return clashes
}

// leftOutFiles tells of the files of a side that were too many to search, if the other side has changed any declaration.
func leftOutFiles(side, other *Side) []Clash {
	if len(side.leftOut) == 0 || len(other.alterations) == 0 {
		return nil
	}
	reason := fmt.Sprintf("%d changed files that are not source were not searched for names, since the limit is %d",
		len(side.leftOut), maxOtherFiles)
	return []Clash{{Kind: UnseenUse, Here: side.leftOut[0], There: placeOf(other.alterations[0]), Reason: reason}}
}
