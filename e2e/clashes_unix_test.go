//go:build unix

package e2e

import (
	"fmt"
	"testing"
)

func TestARenameClashesWithANewUseInEitherOrder(t *testing.T) {
	for _, language := range []struct{ name, archive, declaration, use, code string }{
		{"python", "-- lib.py --\ndef work(): pass\n", "lib.py:1", "use.py:2", `import lib\nlib.work()\n`},
		{"typescript", "-- lib.ts --\nexport function work() {}\n", "lib.ts:1", "use.ts:2", `import * as lib from "./lib"\nlib.work()\n`},
		{"go", "-- go.mod --\nmodule m\n-- lib.go --\npackage m\nfunc work() {}\n", "lib.go:2", "use.go:2", `package m\nfunc use() { work() }\n`},
	} {
		t.Run(language.name, func(t *testing.T) {
			s := newSandbox(t, language.archive).forAttempts("")
			a := s.planner()
			rename := s.work(a, "Rename", "sed -i.old s/work/toil/ lib.*; rm *.old; git commit -qam Rename")
			use := s.work(a, "Use", fmt.Sprintf("printf '%s' > %s; git add -A; git commit -qm Use", language.code, language.use[:len("use.py")]))
			equal(t, a.await(rename, "finished").Clashes, []clash{{"broken_use", use.Branch, language.declaration, language.use, use.ID}})
			equal(t, a.await(use, "finished").Clashes, []clash{{"broken_use", rename.Branch, language.use, language.declaration, rename.ID}})

			start := s.git("rev-parse", "HEAD")[:12]
			for _, order := range [][2]attempt{{rename, use}, {use, rename}} {
				s.git("reset", "-q", "--hard", start)
				s.git("merge", "-q", order[0].Branch)
				contains(t, a.fails("CLASH", "merge_workspace", order[1].args()).Error.Message, "with main", "work was renamed to toil")
			}
		})
	}
}

func TestAClashReportNamesWhatTheOtherSideAddsUnseen(t *testing.T) {
	s := newSandbox(t, "-- box.py --\nclass Box:\n    def weigh(self): pass\n-- ship.py --\ndef old(item): item.weigh()\n").forAttempts("")
	a := s.planner()
	rename := s.work(a, "Rename", `printf 'class Box:\n    def mass(self): pass\n' > box.py; git commit -qam Rename`)
	use := s.work(a, "Use", `echo 'def new(item): item.weigh()' >> ship.py; echo '{{ box.weigh() }}' > page.html; git add -A; git commit -qm Use`)
	equal(t, a.await(rename, "finished").Clashes, []clash{
		{"unseen", use.Branch, "box.py:2", "ship.py:2", use.ID}, {"unseen", use.Branch, "box.py:2", "page.html:1", use.ID},
	})
	equal(t, a.await(use, "finished").Clashes[0], clash{"unseen", rename.Branch, "ship.py:2", "box.py:2", rename.ID})
	a.call("merge_workspace", rename.args())
}
