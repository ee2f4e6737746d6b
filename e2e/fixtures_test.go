package e2e

import (
	"fmt"
	"strings"
	"testing"

	"xfile/internal/fixture"
)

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
				for _, place := range project.Places(t, m.Arguments[1:]) {
					want = append(want, fmt.Sprintf("%s:%d", place.Path, place.Line))
				}
				above := strings.Join(strings.SplitAfter(project.Files[m.Path], "\n")[:m.Line-1], "")
				params := e.document(m.Path)
				params["position"] = e.position(m.Path, len(above)+m.Column(t))
				if got := e.places("textDocument/definition", params); difference(got, want) != "" {
					t.Errorf("%s:%d @%s%v: got %v, want %v", m.Path, m.Line, m.Kind, m.Arguments, got, want)
				}
			}
		})
	}
}
