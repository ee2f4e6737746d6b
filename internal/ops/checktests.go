package ops

import (
	"xfile/graph"
	"xfile/internal/query/changes"
	"xfile/internal/query/related"
)

// testsFor returns commands, the nearest tests first: those that are broken or changed, and then those that reach a change.
func testsFor(result *changes.Result) []string {
	view := result.View
	var touched []related.Test
	var sources []*graph.Symbol
	add := func(path, name string) {
		if view.IsTest(path) {
			touched = append(touched, related.Test{Path: path, Name: name})
		} else if symbol := view.Lookup(path, name); symbol != nil && len(sources) < maxDescribed {
			sources = append(sources, symbol)
		}
	}
	for _, b := range result.Breaks {
		add(b.Path, b.From)
	}
	for _, a := range result.Alterations {
		if a.After != nil {
			add(a.After.Path, a.After.QualifiedName)
		}
	}
	commands := []string{}
	for _, test := range related.TestsFrom(view, touched, sources) {
		commands = append(commands, test.Command)
	}
	return commands
}
