package graph_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"xfile/graph"
	"xfile/internal/fixture"
)

func described(uses []graph.Relationship) (lines []string) {
	for _, use := range uses {
		lines = append(lines, fmt.Sprint(use.Range.Start, use.Type, use.Target, use.Target.NameRange.Start, use.Implicit))
	}
	return lines
}

func TestALineAloneResolvesAsItDoesInItsFile(t *testing.T) {
	for _, project := range fixture.All(t) {
		whole := indexOf(t, snapshotOf(project.Files)).Query()
		for path, content := range project.Files {
			all, lazy := whole.Uses(path), snapshotOf(project.Files).Query()
			for line := strings.Count(content, "\n") + 1; line > 0; line-- {
				want := described(slices.DeleteFunc(slices.Clone(all), func(use graph.Relationship) bool { return use.Range.Start.Line != line }))
				if got := described(lazy.UsesOnLines(path, line, line)); !slices.Equal(got, want) {
					t.Errorf("%s, %s:%d:\n got %v\nwant %v", project.Name, path, line, got, want)
				}
			}
		}
	}
}

var goPackages = fixture.Parse(`
-- go.mod --
module example.test/m
-- main.go --
package main
import "example.test/m/lib"
func main() {
	lib.Open().Close()
	lib.Other()
}
-- lib/open.go --
package lib
func Open() *File { return nil }
type File struct{}
-- lib/close.go --
package lib
func (f *File) Close() {}
-- lib/close_plan9.go --
package lib
func (f *File) Close() {}
-- lib/other.go --
package lib
func Other() {}
-- lib/unused.go --
package lib
func Unused() {}
-- lib/lib_test.go --
package lib
func TestIt() {}
`).Files

func TestAQuestionParsesOnlyTheFilesOfAPackageThatItNeeds(t *testing.T) {
	s := snapshotOf(goPackages)
	for _, c := range []struct {
		line, column int
		want         string
		parsed       int
	}{{4, 5, "lib/open.go::Open", 2}, {4, 12, "lib/close.go::File.Close", 3}, {5, 5, "lib/other.go::Other", 4}} {
		found := s.Query().At("main.go", c.line, c.column)
		if parsed, _ := s.Work(); found == nil || found.Targets[0].String() != c.want || parsed != c.parsed {
			t.Errorf("got %v after parsing %d files, want %s after %d", found, parsed, c.want, c.parsed)
		}
	}
}

func TestAFileThatWasOnlySkimmedIsStillADependency(t *testing.T) {
	source := sourceOf(goPackages)
	s := graph.New(graph.FromFS(source), graph.Options{})
	query := s.Query()
	query.Uses("main.go")
	source["lib/other.go"].Data = []byte("package lib")
	source["lib/unused.go"].Data = []byte("package lib\nfunc Unused() {\nfunc Other() {}")
	changes := query.Changed()
	if len(changes) != 2 {
		t.Errorf("%d files have changed, want 2", len(changes))
	}
	wantTargets(t, s.With(changes...), "main.go", "lib/open.go::Open:2", "lib/close.go::File.Close:2", "lib/unused.go::Other:3")
	wantTargets(t, s, "main.go", "lib/open.go::Open:2", "lib/close.go::File.Close:2", "lib/other.go::Other:2")
}
