package graph

import (
	"cmp"
	"slices"
)

// RelationshipType says how one place uses a symbol.
type RelationshipType string

// The types of relationship. A Mention is a string that spells a symbol's dotted
// path; only Index.Mentions gives those.
const (
	Import      RelationshipType = "import"
	Call        RelationshipType = "call"
	Inheritance RelationshipType = "inheritance"
	Override    RelationshipType = "override"
	Reference   RelationshipType = "reference"
	Mention     RelationshipType = "mention"
)

// Relationship is one use of a symbol.
type Relationship struct {
	Type RelationshipType
	// Path and Range locate the name that is used or, for an Override, the overriding method's.
	Path  string
	Range Range
	// From is the qualified name of the function or class around the use, if any.
	// UniqueFrom is its Symbol.UniqueName.
	From, UniqueFrom string
	Target           *Symbol
	// Overload is the signature of Target that a call chose. It is nil unless that is certain.
	Overload *Symbol
	// Implicit marks the call of a constructor by way of its class's name.
	Implicit bool
}

func sortByPlace(uses []Relationship) {
	slices.SortStableFunc(uses, func(a, b Relationship) int {
		return cmp.Or(
			cmp.Compare(a.Path, b.Path),
			a.Range.Start.Line-b.Range.Start.Line,
			a.Range.Start.Column-b.Range.Start.Column,
		)
	})
}
