package related

import (
	"fmt"
	"slices"

	"xfile/graph"
	"xfile/internal/workspace"
)

// The views given to the functions in this file must have an Index.

// outsideUses leaves out imports, and a symbol's uses of itself.
func outsideUses(view *workspace.View, symbol *graph.Symbol) []graph.Relationship {
	return slices.DeleteFunc(view.Index.Users(symbol), func(use graph.Relationship) bool {
		return use.Type == graph.Import || use.Path == symbol.Path && LinesOf(symbol).has(use.Range.Start.Line)
	})
}

// CallerPlaces returns one place for each function outside the tests that uses a symbol.
func CallerPlaces(view *workspace.View, symbol *graph.Symbol) (places []string) {
	seen := map[[2]string]bool{}
	for _, use := range outsideUses(view, symbol) {
		if key := [2]string{use.Path, use.From}; !seen[key] && !view.IsTest(use.Path) {
			place := fmt.Sprintf("%s:%d", use.Path, use.Range.Start.Line)
			if seen[key] = true; use.From != "" {
				place += " in " + use.From
			}
			places = append(places, place)
		}
	}
	return places
}

// Test is a test function or, without a Name, a file of tests.
type Test struct{ Path, Name string }

func (t Test) String() string {
	if t.Name == "" {
		return t.Path
	}
	return t.Path + "::" + t.Name
}

const (
	// Beyond these, everything reaches everything.
	maxTestDistance = 4
	maxTestSearch   = 400
)

// NearestTests returns the tests that reach any of some symbols, those with the fewest calls between first.
func NearestTests(view *workspace.View, symbols ...*graph.Symbol) (tests []Test) {
	seen, searched := map[Test]bool{}, 0
	for distance := 0; distance < maxTestDistance; distance++ {
		var further []*graph.Symbol
		for _, symbol := range symbols {
			if searched++; distance > 0 && searched > maxTestSearch {
				return tests
			}
			for _, use := range outsideUses(view, symbol) {
				user := Test{use.Path, use.From}
				if seen[user] || use.Type == graph.Override {
					continue
				}
				if seen[user] = true; view.IsTest(use.Path) {
					tests = append(tests, user)
				} else if caller := view.Lookup(use.Path, use.From); caller != nil {
					further = append(further, caller)
				}
			}
		}
		symbols = further
	}
	return tests
}
