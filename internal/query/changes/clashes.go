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

// Clash is a way in which two sides do not go together, although git may merge them.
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

func placeOf(a graph.Alteration) string {
	symbol := cmp.Or(a.After, a.Before)
	return fmt.Sprintf("%s:%d", symbol.Path, symbol.NameRange.Start.Line)
}

// trial is two sides merged in memory, on a checkout that has ours.
type trial struct {
	ours, theirs *Side
	// merged adds their work, and the other two lead from there to each side alone.
	merged, withoutTheirs, withoutOurs []graph.Change
}

func newTrial(checkout *workspace.Checkout, ours, theirs *Side) *trial {
	t := &trial{ours: ours, theirs: theirs}
	for _, path := range theirs.paths {
		if !slices.Contains(ours.paths, path) {
			t.merged = append(t.merged, changeTo(theirs.is, path))
			t.withoutTheirs = append(t.withoutTheirs, changeTo(theirs.was, path))
			continue
		}
		text, isClean := checkout.MergeTexts(ours.is[path], ours.was[path], theirs.is[path])
		if !isClean { // git reports the conflict, and until then our version stands
			t.withoutOurs = append(t.withoutOurs, changeTo(ours.was, path))
			continue
		}
		t.merged = append(t.merged, graph.Edit(path, text))
		t.withoutTheirs = append(t.withoutTheirs, changeTo(ours.is, path))
		t.withoutOurs = append(t.withoutOurs, changeTo(theirs.is, path))
	}
	for _, path := range ours.paths {
		if !slices.Contains(theirs.paths, path) {
			t.withoutOurs = append(t.withoutOurs, changeTo(ours.was, path))
		}
	}
	return t
}

// Clashes tries another side's work on a checkout that has ours, in memory.
func Clashes(ctx context.Context, checkout *workspace.Checkout, ours, theirs *Side) ([]Clash, error) {
	clashes := sameDeclarations(ours, theirs)
	if len(ours.paths) == 0 || len(theirs.paths) == 0 {
		return clashes, nil
	}
	t := newTrial(checkout, ours, theirs)
	view, err := checkout.AskWhole(ctx, t.merged, nil)
	if err != nil {
		return nil, err
	}
	byTheirs, err := view.Index.Compare(ctx, nil, t.withoutTheirs...)
	if err != nil {
		return nil, err
	}
	byOurs, err := view.Index.Compare(ctx, nil, t.withoutOurs...)
	if err != nil {
		return nil, err
	}
	clashes = slices.Concat(clashes, t.brokenByBoth(byOurs, byTheirs), t.unseen(view, byOurs, byTheirs))
	return slices.Compact(clashes), nil
}

func sameDeclarations(ours, theirs *Side) (clashes []Clash) {
	for _, own := range ours.alterations {
		name := cmp.Or(own.Before, own.After).String()
		i := slices.IndexFunc(theirs.alterations, func(a graph.Alteration) bool { return cmp.Or(a.Before, a.After).String() == name })
		if i >= 0 && !isSameChange(own, theirs.alterations[i]) {
			here, there := placeOf(own), placeOf(theirs.alterations[i])
			clashes = append(clashes, Clash{Kind: SameDeclaration, Symbol: name, Here: here, There: there, Reason: "both change " + name})
		}
	}
	return clashes
}

func isSameChange(a, b graph.Alteration) bool {
	if a.After == nil || b.After == nil {
		return a.After == b.After
	}
	first, _ := a.After.Fingerprint()
	second, _ := b.After.Fingerprint()
	return first == second && a.After.String() == b.After.String()
}

// brokenByBoth returns the uses that fit without either side. What one side breaks alone is its own affair.
//
// Against the side that changed a declaration, the other's use looks like new code that is wrong,
// and may then seem odd on purpose. So it is enough that the comparison in which the declaration
// changes reports it, if the other side has written its line.
func (t *trial) brokenByBoth(byOurs, byTheirs *graph.Comparison) (clashes []Clash) {
	reported := map[string]bool{}
	add := func(kind ClashKind, uses []graph.Break, other *graph.Comparison) {
		for _, b := range uses {
			place := fmt.Sprint(b.Path, b.Range)
			needsBoth := isAmong(b, other) || other.WroteLine(b.Path, b.Range.Start.Line)
			if needsBoth && b.Kind != graph.UnknownName && !reported[place] {
				reported[place] = true
				clashes = append(clashes, t.clashOf(kind, b))
			}
		}
	}
	add(BrokenUse, byOurs.Breaks, byTheirs)
	add(BrokenUse, byTheirs.Breaks, byOurs)
	add(ProbablyBrokenUse, byOurs.Doubts, byTheirs)
	add(ProbablyBrokenUse, byTheirs.Doubts, byOurs)
	return clashes
}

func isAmong(b graph.Break, comparison *graph.Comparison) bool {
	isSame := func(other graph.Break) bool { return other.Path == b.Path && other.Range == b.Range }
	return slices.ContainsFunc(comparison.Breaks, isSame) || slices.ContainsFunc(comparison.Doubts, isSame)
}

func (t *trial) clashOf(kind ClashKind, b graph.Break) Clash {
	c := Clash{Kind: kind, Symbol: b.Symbol.String(), Reason: b.Reason,
		Here: fmt.Sprintf("%s:%d", b.Symbol.Path, b.Symbol.NameRange.Start.Line), There: fmt.Sprintf("%s:%d", b.Path, b.Range.Start.Line)}
	causes := func(a graph.Alteration) bool { return b.IsCausedBy(a) }
	if i := slices.IndexFunc(t.ours.alterations, causes); i >= 0 {
		c.Here = placeOf(t.ours.alterations[i])
	} else if i := slices.IndexFunc(t.theirs.alterations, causes); i >= 0 {
		c.Here, c.There = c.There, placeOf(t.theirs.alterations[i])
	} else if !slices.Contains(t.ours.paths, b.Symbol.Path) {
		c.Here, c.There = c.There, c.Here
	}
	return c
}

// unseen returns the places that each side has written, and that may use what the other changes.
func (t *trial) unseen(view *workspace.View, byOurs, byTheirs *graph.Comparison) (clashes []Clash) {
	for _, group := range related.GroupUnseen(writtenBy(byTheirs, byOurs.Unseen()), view.IsTest) {
		clashes = append(clashes, unseenClash(group, t.ours))
	}
	for _, group := range related.GroupUnseen(writtenBy(byOurs, byTheirs.Unseen()), view.IsTest) {
		c := unseenClash(group, t.theirs)
		c.Here, c.There = c.There, c.Here
		clashes = append(clashes, c)
	}
	return clashes
}

func writtenBy(side *graph.Comparison, places []graph.Unseen) []graph.Unseen {
	return slices.DeleteFunc(places, func(u graph.Unseen) bool { return !side.WroteLine(u.Path, u.Line) })
}

// unseenClash has the changed declaration Here.
func unseenClash(group related.UnseenGroup, changer *Side) Clash {
	c := Clash{Kind: UnseenUse, Here: changer.paths[0], There: group.Places[0], Reason: group.String()}
	for _, a := range changer.alterations {
		if a.Before != nil && a.Kind != graph.BodyChanged && (a.Before.Name == group.Name || a.Before.QualifiedName == group.Name) {
			c.Symbol, c.Here = a.Before.String(), placeOf(a)
		}
	}
	return c
}
