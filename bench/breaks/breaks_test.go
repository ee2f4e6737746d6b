package main

import (
	"math/rand/v2"
	"strings"
	"testing"

	"xfile/internal/fixture"
)

// Only the compiler finds what is wrong with rate, since xfile does not check the types of values.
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
	var out strings.Builder
	folder := fixture.Parse(goProject).Write(t)
	if err := run(&out, folder, options{count: 5, kinds: []string{"parameter", "rename"}, verbose: true}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"missed: main.go:5",
		"parameter: 1 edits break 2 lines; 1 are reported (50.0%)",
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
