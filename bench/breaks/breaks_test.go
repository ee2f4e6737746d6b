package main

import (
	"math/rand/v2"
	"strings"
	"testing"

	"xfile/internal/fixture"
)

// The assignment to rate is no call, and alreadyWrong is no fault of an edit.
const goProject = `
-- go.mod --
module example.test/shop

go 1.22
-- tax/tax.go --
package tax

func Rate(year int) int {
	return year
}
-- main.go --
package main

import "example.test/shop/tax"

var rate func(int) int = tax.Rate

var alreadyWrong int = ""

func main() {
	tax.Rate(
		2020,
	)
}
`

func TestTheCompilerSaysWhatShouldBreak(t *testing.T) {
	fixture.SkipIfShort(t, "runs a compiler")
	var out strings.Builder
	folder := fixture.Parse(goProject).Write(t)
	if err := run(&out, folder, options{count: 5, kinds: []string{"parameter", "rename"}, verbose: true}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"parameter: 1 edits break 2 lines; 2 are reported (100.0%)",
		"rename: 1 edits break 2 lines; 2 are reported (100.0%)",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is missing from:\n%s", want, out.String())
		}
	}
}

func TestEachEditIsWrittenInItsLanguage(t *testing.T) {
	for _, c := range []struct {
		file          string
		apply         func(subject) []splice
		before, after string
	}{
		{"a.go", addResult, "package a\nfunc Thing() int {\n}\n", "func Thing() (int, bool) {"},
		{"a.go", addResult, "package a\nfunc Thing() (n int, err error) {\n}\n", "(n int, err error, xfileExtra bool) {"},
		{"a.go", addMethod, "package a\ntype Thing interface {\n\tDo()\n}\n", "\tXfileExtra0()\n}"},
		{"a.ts", makeAsync, "export function Thing(): number {\n}\n", "export async function Thing(): Promise<number> {"},
		{"a.ts", addMethod, "export abstract class Thing {\n}\n", "abstract XfileExtra0(): void;\n}"},
		{"a.py", makeAsync, "def Thing(): pass\n", "async def Thing()"},
		{"a.py", addMethod, "class Thing(ABC):\n  def do(self): pass\n", "pass\n  @abstractmethod\n  def XfileExtra0(self)"},
	} {
		project := fixture.Project{Files: map[string]string{c.file: c.before, "other_" + c.file: "Thing\n"}}
		corpus, err := openCorpus(project.Write(t))
		if err != nil {
			t.Fatal(err)
		}
		edits := corpus.seed(mutation{apply: c.apply}, 1, rand.New(rand.NewPCG(1, 0)))
		if got := edits.texts()[c.file]; !strings.Contains(got, c.after) {
			t.Errorf("%q became %q, which lacks %q", c.before, got, c.after)
		}
	}
}

func TestWhatOnlyOneSideReportsIsCounted(t *testing.T) {
	c, err := openCorpus(fixture.Parse(goProject).Write(t))
	if err != nil {
		t.Fatal(err)
	}
	// This compiler faults the line of `func main`, and neither of the uses.
	errors := []diagnostic{{path: "main.go", first: 9, last: 9, message: "cannot use Rate"}}
	j := &judge{corpus: c, folder: fixture.Parse(goProject).Write(t)}
	j.compile = func(string) (compilation, error) { return compilation{errors: errors}, nil }
	s, err := measure(c, j, c.seed(mutation{apply: addParameter}, 1, rand.New(rand.NewPCG(1, 0))))
	if err != nil || len(s.reported) != 0 || len(s.missed) != 1 || len(s.unconfirmed) != 2 {
		t.Errorf("got %+v, %v; want 1 line missed and 2 breaks not confirmed", s, err)
	}
}
