package check

import (
	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/query/changes"
	"xfile/internal/query/related"
)

// testCommands puts the nearest tests first: those that are broken or changed, and then those that reach a change.
func testCommands(result *changes.Result) []string {
	view := result.View
	var touchedTests []related.Test
	var touchedCode []*graph.Symbol
	add := func(path, name string) {
		if view.IsTest(path) {
			touchedTests = append(touchedTests, related.Test{Path: path, Name: name})
			return
		}
		symbol := view.Lookup(path, name)
		if symbol != nil && len(touchedCode) < maxDescribed {
			touchedCode = append(touchedCode, symbol)
		}
	}
	for _, b := range result.Breaks {
		add(b.Path, b.From)
	}
	for _, a := range result.Alterations {
		if a.After != nil {
			add(a.After.Path, a.After.UniqueName())
		}
	}
	return lists.Map(related.TestsFrom(view, touchedTests, touchedCode), func(test related.Test) string { return test.Command })
}
