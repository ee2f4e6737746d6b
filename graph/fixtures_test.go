package graph_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"xfile/graph"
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
			query := snapshotOf(project.Files).Query()
			var wantWarnings, gotWarnings []string
			for _, m := range project.Markers {
				var got, want []fixture.Place
				switch m.Kind {
				case "warn":
					wantWarnings = append(wantWarnings, fmt.Sprint(m.Path, ":", m.Line, " ", m.Arguments[0]))
				case "overrides":
					if m.Arguments[0] != "" {
						want = project.Places(t, m.Arguments)
					}
					for _, use := range query.Uses(m.Path) {
						if use.Type == graph.Override && use.Range.Start.Line == m.Line {
							got = append(got, placeOf(use.Target))
						}
					}
				default:
					want = project.Places(t, m.Arguments[1:])
					if found := query.At(m.Path, m.Line, m.Column(t)); found != nil {
						for _, target := range found.Targets {
							got = append(got, placeOf(target))
						}
					}
				}
				if !slices.Equal(got, want) {
					t.Errorf("%s:%d @%s%v: got %v, want %v", m.Path, m.Line, m.Kind, m.Arguments, got, want)
				}
			}
			for path := range project.Files {
				if skipped := query.File(path).Skipped; skipped != "" {
					t.Errorf("%s was not analysed: %s", path, skipped)
				}
				if line := query.File(path).SyntaxErrorLine; line != 0 && !strings.Contains(project.Name, "syntax-errors") {
					t.Errorf("%s:%d has a syntax error", path, line)
				}
				for _, warning := range query.Warnings(path) {
					if warning.Kind != "wildcard" {
						gotWarnings = append(gotWarnings, fmt.Sprint(path, ":", warning.Range.Start.Line, " ", warning.Kind))
					}
				}
			}
			slices.Sort(gotWarnings)
			if slices.Sort(wantWarnings); !slices.Equal(gotWarnings, wantWarnings) {
				t.Errorf("warnings:\n got %v\nwant %v", gotWarnings, wantWarnings)
			}
		})
	}
}
