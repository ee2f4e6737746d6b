package check

import (
	"cmp"
	"slices"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/changes"
)

// maxPlaces is how many places each list of an Alteration has.
const maxPlaces = 10

// Alteration is a declaration that has changed, with the places, as path:line, that use it.
type Alteration struct {
	Symbol    string               `json:"symbol"`
	Change    graph.AlterationKind `json:"change"`
	Line      int                  `json:"line,omitempty"`
	Signature string               `json:"signature,omitempty"`
	// Was is the earlier signature or, after a rename or a move, the earlier symbol.
	Was     string   `json:"was,omitempty"`
	Callers []string `json:"callers,omitempty"`
	// IndirectCallers reach it through an interface or a base class.
	IndirectCallers []string `json:"indirect_callers,omitempty"`
	Overrides       []string `json:"overrides,omitempty"`
	Mentions        []string `json:"mentions,omitempty"`
}

// listedLater has the kinds that break no use. All others come before them.
var listedLater = map[graph.AlterationKind]int{graph.BodyChanged: 1, graph.Added: 2}

// worthListing leaves out the members of what came or went as a whole, and puts first what can break others.
func worthListing(all []graph.Alteration) (listed []graph.Alteration) {
	listed = graph.WithoutImplied(all)
	slices.SortStableFunc(listed, func(a, b graph.Alteration) int { return listedLater[a.Kind] - listedLater[b.Kind] })
	return listed
}

func isEditedInPlace(a graph.Alteration) bool {
	return a.Kind == graph.BodyChanged || a.Kind == graph.SignatureChanged
}

func describe(result *changes.Result, a graph.Alteration) Alteration {
	described := Alteration{Symbol: cmp.Or(a.After, a.Before).String(), Change: a.Kind}
	switch a.Kind {
	case graph.Removed, graph.SignatureChanged:
		described.Was = a.Before.Signature
	case graph.Renamed, graph.Moved:
		described.Was = a.Before.String()
	}
	// These are no breaks, but they still go by the old name.
	if a.Kind == graph.Removed || a.Kind == graph.Renamed || a.Kind == graph.Moved {
		overrides, mentions := result.FormerUsers(a.Before)
		described.Overrides = placesOf(overrides)
		described.Mentions = placesOf(mentions)
	}
	if a.After == nil {
		return described
	}
	described.Line = a.After.NameRange.Start.Line
	described.Signature = a.After.Signature
	users := result.UsersOf(a)
	described.Callers = placesOf(codeFirst(result.View, users.Callers()))
	if isEditedInPlace(a) {
		described.Overrides = placesOf(codeFirst(result.View, users.OfType(graph.Override)))
		described.IndirectCallers = placesOf(users.Indirect)
		described.Mentions = placesOf(result.View.Index.Mentions(a.After))
	}
	return described
}

func codeFirst(view *workspace.View, uses []graph.Relationship) []graph.Relationship {
	slices.SortStableFunc(uses, func(a, b graph.Relationship) int { return lists.TrueLast(view.IsTest(a.Path), view.IsTest(b.Path)) })
	return uses
}

func placesOf(uses []graph.Relationship) []string {
	places := lists.Map(uses, func(use graph.Relationship) string { return placeOf(use.Path, use.Range) })
	return lists.Abridge(slices.Compact(places), maxPlaces)
}
