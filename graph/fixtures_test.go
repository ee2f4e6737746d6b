package graph_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/fixture"
)

func sourceOf(files map[string]string) fstest.MapFS {
	source := fstest.MapFS{}
	for name, content := range files {
		source[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return source
}

func snapshotOf(files map[string]string) *graph.Snapshot {
	return graph.New(graph.FromFS(sourceOf(files)), graph.Options{})
}

func placeOf(symbol *graph.Symbol) fixture.Place {
	return fixture.Place{Path: symbol.Path, Line: symbol.NameRange.Start.Line}
}

func TestFixtures(t *testing.T) {
	for _, project := range fixture.All(t) {
		t.Run(project.Name, func(t *testing.T) {
			snapshot := snapshotOf(project.Files)
			c := markerChecker{T: t, project: project, snapshot: snapshot, query: snapshot.Query()}
			// These come before any index, so that they also check what a question about one line resolves.
			c.each("def", c.checkDefinition)
			c.each("none", c.checkDefinition)
			c.each("overload", c.checkOverload)
			c.each("overrides", c.checkOverrides)
			c.each("refs", c.checkReferences)
			c.checkAllIsAnalysed()
			c.checkWarnings()
		})
	}
}

// markerChecker has a method for each kind of marker that package fixture describes.
type markerChecker struct {
	*testing.T
	project  *fixture.Project
	snapshot *graph.Snapshot
	query    *graph.Query
}

func (c markerChecker) each(kind string, check func(fixture.Marker)) {
	for _, m := range c.project.Markers {
		if m.Kind == kind {
			check(m)
		}
	}
}

// word returns an empty occurrence for a word that means nothing.
func (c markerChecker) word(m fixture.Marker) *graph.Occurrence {
	return cmp.Or(c.query.At(m.Path, m.Line, m.Column(c)), &graph.Occurrence{})
}

func (c markerChecker) expect(m fixture.Marker, got, want []fixture.Place) {
	if !slices.Equal(got, want) {
		c.Errorf("%s: got %v, want %v", m, got, want)
	}
}

func (c markerChecker) checkDefinition(m fixture.Marker) {
	c.expect(m, lists.Map(c.word(m).Targets, placeOf), c.project.Places(c, m.Arguments[1:]))
}

func (c markerChecker) checkOverload(m fixture.Marker) {
	found := c.word(m)
	if len(found.Targets) == 0 {
		c.Errorf("%s: the word means nothing", m)
	}
	var chosen []fixture.Place
	for i, definition := range found.Definitions {
		if definition != found.Targets[i] {
			chosen = append(chosen, placeOf(definition))
		}
	}
	if found.Constructor != nil {
		chosen = append(chosen, placeOf(found.Constructor))
	}
	c.expect(m, chosen, c.project.Places(c, m.Arguments[1:]))
}

func (c markerChecker) checkOverrides(m fixture.Marker) {
	var got, want []fixture.Place
	if m.Arguments[0] != "" {
		want = c.project.Places(c, m.Arguments)
	}
	for _, use := range c.query.Uses(m.Path) {
		if use.Type == graph.Override && use.Range.Start.Line == m.Line {
			got = append(got, placeOf(use.Target))
		}
	}
	c.expect(m, got, want)
}

func (c markerChecker) checkReferences(m fixture.Marker) {
	targets := c.word(m).Targets
	if len(targets) == 0 {
		c.Errorf("%s: the word means nothing", m)
	}
	index := indexOf(c, c.snapshot)
	var got []fixture.Place
	for _, target := range targets {
		for _, use := range c.query.References(index, target) {
			got = append(got, fixture.Place{Path: use.Path, Line: use.Range.Start.Line})
		}
	}
	c.expect(m, setOf(got), setOf(c.project.Places(c, m.Arguments[1:])))
}

func setOf(places []fixture.Place) []fixture.Place {
	slices.SortFunc(places, func(a, b fixture.Place) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	return slices.Compact(places)
}

func (c markerChecker) checkAllIsAnalysed() {
	mayHaveErrors := strings.Contains(c.project.Name, "syntax-errors")
	for path := range c.project.Files {
		info := c.query.File(path)
		if info.Skipped != "" {
			c.Errorf("%s was not analysed: %s", path, info.Skipped)
		}
		if info.SyntaxErrorLine != 0 && !mayHaveErrors {
			c.Errorf("%s:%d has a syntax error", path, info.SyntaxErrorLine)
		}
	}
}

func (c markerChecker) checkWarnings() {
	var got, want []string
	c.each("warn", func(m fixture.Marker) { want = append(want, fmt.Sprint(m.Place, " ", m.Arguments[0])) })
	for path := range c.project.Files {
		for _, warning := range c.query.Warnings(path) {
			if warning.Kind != "wildcard" {
				got = append(got, fmt.Sprint(path, ":", warning.Range.Start.Line, " ", warning.Kind))
			}
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		c.Errorf("warnings:\n got %v\nwant %v", got, want)
	}
}
