package related

import (
	"fmt"
	"slices"
	"strings"

	"xfile/graph"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
)

const maxUsersNamed = 3

// Users are the other files that use something.
type Users struct {
	// Code lists those that are not tests, nearest first.
	Code  []string
	Tests int
}

// UsedBy returns who uses the symbol of a file that has a unique name or, for the name "",
// anything in it. With a nil index nobody is known to.
func UsedBy(index *graph.Index, path, name string) (users Users) {
	if index == nil {
		return users
	}
	query := index.Query()
	for _, file := range index.Usage(path)[name] {
		if query.IsTest(file) {
			users.Tests++
		} else {
			users.Code = append(users.Code, file)
		}
	}
	slices.SortStableFunc(users.Code, func(a, b string) int { return sharedFolders(b, path) - sharedFolders(a, path) })
	return users
}

// sharedFolders counts the folders that two paths start with alike.
func sharedFolders(a, b string) (count int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			count++
		}
	}
	return count
}

// Count returns the number of files, tests included.
func (u Users) Count() int { return len(u.Code) + u.Tests }

// String names a few files and counts the rest: "main.py, 2 tests".
func (u Users) String() string {
	var parts []string
	if len(u.Code) > 0 {
		parts = append(parts, ListSome(u.Code, maxUsersNamed))
	}
	if u.Tests > 0 {
		parts = append(parts, text.Count(u.Tests, "test"))
	}
	return strings.Join(parts, ", ")
}

// PlaceOfUse returns path:line, with a mark if the use reaches a method only through an interface or a base class.
func PlaceOfUse(use graph.Relationship, symbol *graph.Symbol) string {
	place := fmt.Sprintf("%s:%d", use.Path, use.Range.Start.Line)
	if symbol.Kind == "method" && !symbol.IsSameAs(use.Target) {
		return place + " through " + use.Target.UniqueName()
	}
	return place
}

// CallerPlaces returns one place for each function outside the tests that uses a symbol. The view must have an index.
func CallerPlaces(view *workspace.View, symbol *graph.Symbol) (places []string) {
	type caller struct{ path, name string }
	seen := map[caller]bool{}
	for _, use := range view.Index.UsersOf(symbol).Outside() {
		from := caller{use.Path, use.UniqueFrom}
		if seen[from] || view.IsTest(use.Path) {
			continue
		}
		seen[from] = true
		place := PlaceOfUse(use, symbol)
		if from.name != "" {
			place += " in " + from.name
		}
		places = append(places, place)
	}
	return places
}
