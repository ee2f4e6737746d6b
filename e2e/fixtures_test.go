package e2e

import (
	"strings"
	"testing"

	"xfile/internal/fixture"
)

// definitionLabels says where an editor goes from a marker's word: to the overload that a call chose, if it has a marker for that.
func definitionLabels(project *fixture.Project, m fixture.Marker) []string {
	for _, other := range project.Markers {
		isOnSameWord := other.Place == m.Place && other.Arguments[0] == m.Arguments[0]
		if other.Kind == "overload" && isOnSameWord && len(other.Arguments) > 1 {
			return other.Arguments[1:]
		}
	}
	return m.Arguments[1:]
}

func TestEveryFixtureThroughDefinition(t *testing.T) {
	t.Parallel()
	for _, project := range fixture.All(t) {
		t.Run(project.Name, func(t *testing.T) {
			e := sandboxOf(t, project.Files).withEnv("XFILE_NO_DAEMON=1").editor()
			for _, m := range project.Markers {
				if m.Kind != "def" && m.Kind != "none" {
					continue
				}
				var want []string
				for _, place := range project.Places(t, definitionLabels(project, m)) {
					want = append(want, place.String())
				}
				above := strings.Join(strings.SplitAfter(project.Files[m.Path], "\n")[:m.Line-1], "")
				params := e.document(m.Path)
				params["position"] = e.position(m.Path, len(above)+m.Column(t))
				if got := e.places("textDocument/definition", params); difference(got, want) != "" {
					t.Errorf("%s: got %v, want %v", m, got, want)
				}
			}
		})
	}
}
