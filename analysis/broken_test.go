package analysis_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"xfile/analysis"
	"xfile/internal/fixture"
)

var cuts = flag.Int("cuts", 5, "cuts for each file in TestAnalysisSurvivesAnyCut")

// Code is broken most of the time that someone is typing it.
func TestAnalysisSurvivesAnyCut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, project := range fixture.All(t) {
		for _, path := range slices.Sorted(maps.Keys(project.Files)) {
			text := project.Files[path]
			for i := 0; i < *cuts && analysis.Language(path) != "" && len(text) > 0; i++ {
				from := random.IntN(len(text))
				to := min(len(text), from+1<<random.IntN(10))
				broken := text[:from] + []string{"", "(", ")", `"`, "\n", ".", "[", "\\"}[random.IntN(8)] + text[to:]
				file, _ := analysis.OpenText(path, broken)
				if _, err := file.Declarations(); err != nil && strings.Contains(err.Error(), "failed") {
					t.Fatalf("%v on:\n%s", err, broken)
				}
			}
		}
	}
}
