package graph_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xfile/graph"
	"xfile/internal/base/lists"
)

// compareEdit compares some files with a version in which one of them has another text in place of a piece.
func compareEdit(t *testing.T, files map[string]string, path, old, replacement string) *graph.Comparison {
	t.Helper()
	before := files[path]
	if !strings.Contains(before, old) {
		t.Fatalf("%s has no %q", path, old)
	}
	after := snapshotOf(files).With(graph.Edit(path, strings.Replace(before, old, replacement, 1)))
	comparison, err := indexOf(t, after).Compare(t.Context(), nil, graph.Edit(path, before))
	if err != nil {
		t.Fatal(err)
	}
	return comparison
}

func TestTheDocsListEveryKindOfBreak(t *testing.T) {
	page, err := os.ReadFile("../docs/changes.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## What is reported")
	section, _, _ = strings.Cut(section, "\n#")
	var documented []graph.BreakKind
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|").FindAllStringSubmatch(section, -1)[1:] { // the first is the heading
		documented = append(documented, graph.BreakKind(row[1]))
	}
	kinds := lists.Map(graph.BreakRules(), func(rule graph.BreakRule) graph.BreakKind { return rule.Kind })
	if diff := cmp.Diff(kinds, documented); diff != "" {
		t.Error(diff)
	}
}

func TestASignatureChangesPastTheEndOfItsText(t *testing.T) {
	var parameters []string
	for i := range 200 {
		parameters = append(parameters, fmt.Sprintf("option%d=None", i))
	}
	library := "def configure(" + strings.Join(parameters, ", ") + ", last: int = 0): pass\n"
	comparison := compareEdit(t, map[string]string{"a.py": library}, "a.py", "last: int", "last: str")
	kinds := lists.Map(comparison.Alterations, func(a graph.Alteration) graph.AlterationKind { return a.Kind })
	if diff := cmp.Diff([]graph.AlterationKind{graph.SignatureChanged}, kinds); diff != "" {
		t.Error(diff)
	}
}

func TestTheUsersOfAnOverloadAreTheCallsThatChoseIt(t *testing.T) {
	files := map[string]string{
		"a.ts": "export function f(a: string): string\nexport function f(a: number): number\nexport function f(a: any) { return a }\n",
		"b.ts": "import * as a from './a'\na.f('')\na.f(1)\n",
	}
	for _, c := range []struct {
		name, old, replacement string
		want                   []int
	}{
		{"changed", "(a: number): number", "(a: number, b?: number): number", []int{3}},
		{"removed", "export function f(a: string): string\n", "", []int{2}},
		{"added", "export function f(a: any)", "export function f(a: boolean): boolean\nexport function f(a: any)", []int{}},
	} {
		t.Run(c.name, func(t *testing.T) {
			comparison := compareEdit(t, files, "a.ts", c.old, c.replacement)
			if len(comparison.Alterations) != 1 {
				t.Fatalf("the alterations are %v", comparison.Alterations)
			}
			lines := lists.Map(comparison.UsersOf(comparison.Alterations[0]).Direct, func(use graph.Relationship) int { return use.Range.Start.Line })
			if diff := cmp.Diff(c.want, lines); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAComparisonSaysWhereItStoppedSearchingSubclasses(t *testing.T) {
	var chain strings.Builder
	chain.WriteString("from base import Base as C0\n")
	for i := range 2100 {
		fmt.Fprintf(&chain, "class C%d(C%d): pass\n", i+1, i/2)
	}
	files := map[string]string{
		"base.py":  "class Base:\n    def run(self): pass\n    def stop(self): pass\n",
		"chain.py": chain.String(),
		"app.py":   "from base import Base\ndef start(job: Base): job.run()\n",
	}
	comparison := compareEdit(t, files, "base.py", "    def run(self): pass\n", "")
	if len(comparison.Breaks) != 0 || len(comparison.Doubts) != 1 {
		t.Errorf("a subclass past the limit may have the method, but the breaks are %v and the doubts %v", comparison.Breaks, comparison.Doubts)
	}
	want := []graph.Unseen{{Kind: graph.Unread, Path: "base.py", Line: 1, Reason: "the search for subclasses of Base stops after 2000"}}
	if diff := cmp.Diff(want, comparison.Unseen()); diff != "" {
		t.Error(diff)
	}
}
