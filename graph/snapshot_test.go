package graph_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/fixture"
)

var library = fixture.Parse(`
-- lib.py --
def helper():
    """Old words."""
    print("working")
    return Thing()

def other(a): ...

class Thing:
    def size(self): ...
-- user.py --
from lib import helper
helper().size()
-- second.py --
from lib import other
other(1)
-- unrelated.py --
x = 1
`).Files

func targets(query *graph.Query, file string) (names []string) {
	for _, use := range query.Uses(file) {
		if use.Type != graph.Import && use.Target.Path != file {
			names = append(names, fmt.Sprint(use.Target, ":", use.Target.NameRange.Start.Line))
		}
	}
	return names
}

func wantTargets(t *testing.T, s *graph.Snapshot, file string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, targets(s.Query(), file)); diff != "" {
		t.Errorf("uses of %s (-want +got):\n%s", file, diff)
	}
}

func TestAQuestionParsesOnlyWhatItNeeds(t *testing.T) {
	s := snapshotOf(library)
	wantTargets(t, s, "user.py", "lib.py::helper:1", "lib.py::Thing.size:9")
	if parsed, resolved := s.Work(); parsed != 2 || resolved != 1 {
		t.Errorf("parsed %d and resolved %d files, want 2 and 1", parsed, resolved)
	}
}

func TestAnEditRecomputesOnlyWhatCanSeeIt(t *testing.T) {
	for _, c := range []struct {
		name, old, new string
		resolved       int
	}{
		{"a doc", "Old words.", "New words,\n    on two lines.", 1},
		{"a statement in a body", `print("working")`, "other(2)\n    other(3)", 1},
		{"a new function", "def other", "def fresh(): ...\ndef other", 1},
		{"a signature", "other(a)", "other(a, b)", 2},
		{"an inferred return", "return Thing()", "return None", 2},
		{"a method of a returned class", "def size", "def length", 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := snapshotOf(library)
			indexOf(t, s)
			_, before := s.Work()
			indexOf(t, s.With(graph.Edit("lib.py", strings.Replace(library["lib.py"], c.old, c.new, 1))))
			if _, after := s.Work(); after-before != c.resolved {
				t.Errorf("resolved %d files again, want %d", after-before, c.resolved)
			}
		})
	}
}

func TestADerivedSnapshotLeavesItsParentAlone(t *testing.T) {
	parent := snapshotOf(library)
	indexOf(t, parent)
	moved := parent.With(graph.Edit("lib.py", "\n\n"+library["lib.py"]))
	added := parent.With(graph.Edit("pkg/new.py", "def f(): ..."), graph.Edit("user.py", "from pkg.new import f\nf()"))
	removed := moved.With(graph.Remove("lib.py"))

	wantTargets(t, moved, "user.py", "lib.py::helper:3", "lib.py::Thing.size:11")
	wantTargets(t, added, "user.py", "pkg/new.py::f:1")
	wantTargets(t, removed, "user.py")
	_, before := parent.Work()
	wantTargets(t, parent, "user.py", "lib.py::helper:1", "lib.py::Thing.size:9")
	if _, after := parent.Work(); after != before {
		t.Errorf("the parent resolved %d files again", after-before)
	}
	if diff := cmp.Diff([]string{"second.py", "unrelated.py", "user.py"}, indexOf(t, removed).Files()); diff != "" {
		t.Error(diff)
	}
}

func TestAQueryChecksOnlyWhatItRestsOn(t *testing.T) {
	source := sourceOf(library)
	s := graph.New(graph.FromFS(source), graph.Options{})
	indexOf(t, s)
	source["unrelated.py"].Data, source["lib.py"].Data = []byte("y = 2"), []byte("def helper(): ...")
	query := s.Query()
	query.Uses("user.py")
	if changes := query.Changed(); len(changes) != 1 || changes[0].Path() != "lib.py" {
		t.Errorf("changed: %v, want only lib.py", changes)
	}
	wantTargets(t, s.With(query.Changed()...), "user.py", "lib.py::helper:1")
}

type mapStore struct{ sync.Map }

func (m *mapStore) Put(key string, blob []byte) { m.Store(key, blob) }

func (m *mapStore) Get(key string) []byte {
	blob, _ := m.Load(key)
	bytes, _ := blob.([]byte)
	return bytes
}

func TestAStoreSavesParsingAndMayBeDamaged(t *testing.T) {
	store := &mapStore{}
	parses := func() int {
		s := graph.New(graph.FromFS(sourceOf(library)), graph.Options{Store: store})
		indexOf(t, s)
		wantTargets(t, s, "second.py", "lib.py::other:6")
		parsed, _ := s.Work()
		return parsed
	}
	if first, second := parses(), parses(); first != 4 || second != 0 {
		t.Errorf("parsed %d and then %d files, want 4 and 0", first, second)
	}
	for key, blob := range store.Range {
		damaged := append([]byte{}, blob.([]byte)...)
		damaged[len(damaged)/2]++
		store.Store(key, damaged)
	}
	if parsed := parses(); parsed != 4 {
		t.Errorf("parsed %d files after damage, want 4", parsed)
	}
}

func TestFilesPastALimitAreSkippedWithTheReason(t *testing.T) {
	s := snapshotOf(map[string]string{
		"big.py":    "def f(): ...\n" + strings.Repeat("#", analysis.MaxFileSize),
		"deep.py":   "x = " + strings.Repeat("(", 5000) + strings.Repeat(")", 5000),
		"binary.py": "\x00\x01\x02\x00\x00",
		"user.py":   "from big import f\nf()",
	})
	want := map[string]string{
		"big.py":    "it is over the limit of 2 MB",
		"deep.py":   "its syntax is nested over the limit of 2000 levels",
		"binary.py": "it is not text, or is UTF-16 without a byte order mark",
	}
	if diff := cmp.Diff(want, indexOf(t, s).Totals().Skipped); diff != "" {
		t.Error(diff)
	}
	wantTargets(t, s, "user.py")
}

func TestLongChainsEndInNoAnswerOrTheRightOne(t *testing.T) {
	files := map[string]string{"m0.py": "def f(): ...\nclass C0:\n    def m(self): ..."}
	var classes, doubling strings.Builder
	for i := 1; i <= 1000; i++ {
		files[fmt.Sprintf("m%d.py", i)] = fmt.Sprintf("from m%d import f", i-1)
		fmt.Fprintf(&classes, "class C%d(C%d): ...\n", i, i-1)
		fmt.Fprintf(&doubling, "x%d = (x%d, x%d)\n", i, i-1, i-1)
	}
	files["classes.py"] = "from m0 import C0\n" + classes.String()
	files["doubling.py"] = "from m0 import C0\nx0 = C0()\n" + doubling.String() + "def same[T](t: T) -> T: ...\nsame(x1000).m()"
	files["near.py"] = "from m100 import f\nfrom classes import C100\nf()\nC100().m()"
	files["far.py"] = "from m1000 import f\nf()"
	s := snapshotOf(files)
	wantTargets(t, s, "near.py", "m0.py::f:1", "classes.py::C100:101", "m0.py::C0.m:3")
	wantTargets(t, s, "far.py")
	wantTargets(t, s, "doubling.py", "m0.py::C0:2")
}

func TestACancelledIndexFails(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	if _, err := snapshotOf(library).Index(ctx, func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
