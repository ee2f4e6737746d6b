package preedit

import "testing"

const unknown = "?"

func check(t *testing.T, edit Edit, after, want string) {
	t.Helper()
	if got, known := edit.Before(after); known && got != want || !known && want != unknown {
		t.Errorf("undoing %+v in %q gave %q, %v; want %q", edit, after, got, known, want)
	}
}

func TestReplacements(t *testing.T) {
	for _, c := range [][4]string{
		{"f(a)", "f(a, b)", "x\nf(a, b)\n", "x\nf(a)\n"},
		{"a\r\nb", "a\r\nc", "a\nc", "a\nb"},
		{"f(a, b", "f(a", "f(a)", "f(a, b)"},
		{"f(a, b", "f(a", "f(a, b)", unknown},
		{"old", "new", "new new", unknown},
		{"old", "new", "old", unknown},
		{"old", "", "x", unknown},
	} {
		check(t, Edit{Replacements: []Replacement{{Old: c[0], New: c[1]}}}, c[2], c[3])
	}
	check(t, Edit{Replacements: []Replacement{{Old: "a", New: "b"}, {Old: "b", New: "c"}}}, "c", "a")
	check(t, Edit{Original: new("\ufeffa\r\n")}, "b", "a\n")
	check(t, Edit{}, "b", unknown)
}

func TestPatch(t *testing.T) {
	edits := Patch(`*** Begin Patch
*** Add File: new.py
+x = 1
*** Update File: a.py
@@
-def f():
+def g():
@@ class B:
     def m(self):

-        gone()
*** End of File
*** Delete File: old.py
*** Update File: b.py
*** Move to: c.py
-x
+y
*** End Patch`)
	if len(edits) == 0 || edits[0].Path != "new.py" || !edits[0].IsWhole {
		t.Fatalf("got %+v", edits)
	}
	edits = edits[1:]
	if len(edits) != 2 || edits[0].Path != "a.py" || edits[1].Path != "b.py" || edits[1].MovedTo != "c.py" {
		t.Fatalf("got %+v", edits)
	}
	const classes = "class A:\n    def m(self):\n\nclass B:\n    def m(self):\n\n"
	check(t, edits[0], "def g():\n"+classes, "def f():\n"+classes+"        gone()\n")
	check(t, edits[1], "my\ny", "my\nx\n")
}
