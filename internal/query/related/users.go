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

// UsedBy returns who uses a symbol of a file or, for the name "", anything in it. With a
// nil index nobody is known to.
func UsedBy(index *graph.Index, path, qualifiedName string) (users Users) {
	if index == nil {
		return users
	}
	query := index.Query()
	for _, file := range index.Usage(path)[qualifiedName] {
		if query.IsTest(file) {
			users.Tests++
		} else {
			users.Code = append(users.Code, file)
		}
	}
	slices.SortStableFunc(users.Code, func(a, b string) int { return sharedFolders(b, path) - sharedFolders(a, path) })
	return users
}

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

// Warnings returns the warnings of a file that the settings ask for.
func Warnings(view *workspace.View, path string) []graph.Warning {
	return slices.DeleteFunc(view.Warnings(path), func(w graph.Warning) bool { return !view.Settings.Warns(w.Kind, path) })
}

// A package that re-exports its modules can be in dozens of cycles with one cause.
const maxCyclesInTangle = 3

// CycleWarnings returns a warning for each import cycle that is reported in a file. A cycle
// is reported in just one of its files.
func CycleWarnings(view *workspace.View, index *graph.Index, path string) (warnings []graph.Warning) {
	const kind = "circular_import"
	if index == nil || !view.Settings.Warns(kind, path) {
		return nil
	}
	reported := map[int]int{}
	for _, cycle := range index.Cycles() {
		if reported[cycle.Tangle]++; cycle.Files[0] != path || reported[cycle.Tangle] > maxCyclesInTangle {
			continue
		}
		// The index may trail the file, so the import has to be found again.
		for _, use := range view.Uses(path) {
			if use.Type == graph.Import && (use.Range.Start.Line == cycle.Range.Start.Line || use.Target.Path == cycle.Files[1]) {
				ring := strings.Join(append(slices.Clone(cycle.Files), path), " → ")
				warnings = append(warnings, graph.Warning{Kind: kind, Range: use.Range, Message: "is part of an import cycle: " + ring})
				break
			}
		}
	}
	return warnings
}

// PlaceOfUse returns path:line, with a mark if the use reaches a method only through an interface or a base class.
func PlaceOfUse(use graph.Relationship, symbol *graph.Symbol) string {
	place := fmt.Sprintf("%s:%d", use.Path, use.Range.Start.Line)
	if symbol.Kind == "method" && use.Target.String() != symbol.String() {
		return place + " through " + use.Target.QualifiedName
	}
	return place
}
