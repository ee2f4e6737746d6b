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
