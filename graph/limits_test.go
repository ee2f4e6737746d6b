package graph_test

import (
	"fmt"
	"strings"
	"testing"
)

// lines joins a template's texts for 1 to count. In it, %[1]d is the number and %[2]d the one before.
func lines(count int, template string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, template, i+1, i)
	}
	return text.String()
}

func targetsOf(files map[string]string, path string) string {
	return strings.Join(describeUses(snapshotOf(files).Query(), path), "\n")
}

func TestASearchThatIsCutShortDoesNotTakeTheNextBest(t *testing.T) {
	files := map[string]string{
		"m0.py": "def work(): pass\n", "decoy.py": "def work(): pass\n",
		"stars.py":        "from decoy import *\nfrom m700 import *\nwork()\n",
		"rebound.py":      "from decoy import work as idle\nwork = idle\nfrom m700 import *\nwork()\n",
		"pkg/__init__.py": "from m700 import *\n", "pkg/work.py": "", "submodule.py": "import pkg\npkg.work()\n",
	}
	for i := range 700 {
		files[fmt.Sprint("m", i+1, ".py")] = fmt.Sprint("from m", i, " import *\n")
	}
	for path, wrong := range map[string]string{"stars.py": "decoy.py::work", "rebound.py": "rebound.py::work", "submodule.py": "pkg/work.py"} {
		if got := targetsOf(files, path); strings.Contains(got, wrong) {
			t.Errorf("%s uses:\n%s", path, got)
		}
	}
}

func TestAncestorsPastTheLimitHideLaterBases(t *testing.T) {
	got := targetsOf(map[string]string{"a.py": "class C0:\n    def far(self): pass\nclass Decoy:\n    def far(self): pass\n" +
		lines(300, "class C%[1]d(C%[2]d):\n    def m%[1]d(self): pass\n") + "class C(C300, Decoy): pass\nC().far()\nC().m290()\n"}, "a.py")
	if strings.Contains(got, "Decoy.far") || !strings.Contains(got, "C290.m290") {
		t.Errorf("the last uses are:\n%s", got[len(got)-400:])
	}
}

// Without its limit, each of these runs for minutes at least, or ends the process.
func TestWhatExplodesCostsOnlyItself(t *testing.T) {
	const py, ts = "from lib import work\nwork()\n", "import { work } from './lib';\nimport { x } from 'other';\nwork(x);\n"
	for name, files := range map[string]map[string]string{
		"doubling tuples":  {"use.py": py + "class t0: pass\n" + lines(100, "t%[1]d = (t%[2]d, t%[2]d)\n") + "try: pass\nexcept t100 as e: e.f\n"},
		"doubling bases":   {"use.ts": ts + lines(100, "interface A%[1]d extends A%[2]d, B%[2]d {}\ninterface B%[1]d extends B%[2]d, A%[2]d {}\n") + "declare const a: A100;\na.b;\n"},
		"nested JSON":      {"use.ts": ts, "tsconfig.json": strings.Repeat("[", 2_000_000)},
		"a glob of braces": {"use.ts": ts, "package.json": `{"workspaces": ["` + strings.Repeat("{a,a}", 50) + `b"]}`, strings.Repeat("a", 60) + "/m.ts": ""},
		"many TOML keys":   {"use.py": py, "pyproject.toml": lines(110_000, "a%[1]d = %[2]d\n")},
	} {
		files["lib.py"], files["lib.ts"] = "def work(): pass\n", "export function work(x) {}\n"
		if got := targetsOf(files, "use.py") + targetsOf(files, "use.ts"); !strings.Contains(got, "::work") {
			t.Errorf("%s: the uses are %q", name, got)
		}
	}
}

func TestANameWithTooManyBindingsIsUnknown(t *testing.T) {
	for bindings, known := range map[int]bool{20: true, 3000: false} {
		query := snapshotOf(map[string]string{"a.py": "x = 0\n" + lines(bindings, "if c: x = %[1]d + %[2]d\n") + "x\n"}).Query()
		if found := query.At("a.py", bindings+2, 0); (found != nil) != known {
			t.Errorf("after %d bindings: %+v", bindings, found)
		}
	}
}

func TestColumnsOnALongLineOfWideCharacters(t *testing.T) {
	const count = 5000
	query := snapshotOf(map[string]string{"a.py": "def f(é): pass\n" + strings.Repeat("f('é😀');", count) + "\n"}).Query()
	for i, use := range query.Uses("a.py") {
		if at := use.Range.Start; at.Column != 12*i || at.ColumnUTF16 != 9*i {
			t.Fatalf("call %d is at %+v", i, at)
		}
	}
}
