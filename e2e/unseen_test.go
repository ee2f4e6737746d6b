package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestACheckIsAnAllClearOnlyWithNothingToCount(t *testing.T) {
	s := newSandbox(t, `
-- api.py --
import requests
class Api(requests.Session):
    def download(self, url): return [url, url]
    def upload(self, url): pass
-- app.py --
from api import Api
Api().download("u")
`)
	s.replace("api.py", "upload(self, url)", "upload(self, url, fast=False)")
	contains(t, s.xfile("check"), "was: def Api.upload(self, url)\n    now: def Api.upload(self, url, fast=False)\n",
		"1 declaration changed since HEAD: 0 broken, 0 probably broken, 0 unseen. All clear.\n")

	s.replace("api.py", "download", "fetch")
	s.replace("app.py", "\nApi", "\nimport os\nApi")
	printed := s.xfile("check")
	contains(t, printed, "Probably broken\napp.py:3: Api.download was renamed to Api.fetch\n", ": 0 broken, 1 probably broken, 0 unseen.\n")
	lacks(t, printed, "All clear")
}

func TestMuchThatIsUnseenTakesFewLines(t *testing.T) {
	var class, uses, page strings.Builder
	for i := range 9 {
		fmt.Fprintf(&class, "    def step_%d(self): return %d\n", i, i)
		fmt.Fprintf(&uses, "    thing.step_%d()\n", i)
		fmt.Fprintf(&page, "{{ thing.step_%d }}\n", i)
	}
	s := sandboxOf(t, map[string]string{"a.py": "class A:\n" + class.String(), "b.py": "def f(thing):\n" + uses.String(), "c.html": page.String()})
	s.write("a.py", "class A: pass\n")
	entries := xfileJSON[checked](s, "check").Unseen
	equal(t, []int{len(entries), len(entries[0].Places), len(entries[1].Places)}, []int{2, 9, 9})
	contains(t, s.xfile("check"), "c.html:1: text that mentions step_0, step_1, step_2, +6 (also c.html:2, ", "18 unseen.")
}

func TestUsersIncludeThoseThroughABaseAndNameWhatIsUnseen(t *testing.T) {
	s := newSandbox(t, `
-- sink.py --
class Sink:
    def put(self): pass
class File(Sink):
    def put(self): super().put()
def fill(sink: Sink, other):
    sink.put()
    other.put()
-- store.ts --
export interface Store { save(): void }
export class Disk implements Store { save() {} }
export const keep = (store: Store) => store.save()
-- go.mod --
module m
-- a.go --
package m

import "net/http"

type Rows struct{}
type Finder interface {
	http.Handler
	Find(id int)
}
type Other interface{ Find(name string) }

func use(f Finder, o Other) {
	f.Find(1)
	o.Find("")
}
-- b.go --
package m

func (r *Rows) Find(id int) {}
`)
	s.write("huge.py", "# "+strings.Repeat("x", 3<<20))
	type users struct {
		UsedBy []struct {
			Path, Through string
			Line          int
		} `json:"used_by"`
		Unseen []unseen
	}
	ask := func(symbol string) users { return xfileJSON[users](s, "deps", symbol, "--direction", "used_by") }
	equal(t, fmt.Sprint(ask("Disk.save")), "{[{store.ts store.ts::Store.save 3}] []}")
	equal(t, fmt.Sprint(ask("Rows.Find")), "{[{a.go a.go::Finder.Find 13}] []}")
	file := ask("File.put")
	equal(t, fmt.Sprint(file.UsedBy), "[{sink.py sink.py::Sink.put 6}]")
	equal(t, [][]string{file.Unseen[0].Places, file.Unseen[1].Places}, [][]string{{"huge.py"}, {"sink.py:7"}})
	contains(t, s.xfile("deps", "File.put"), "through sink.py::Sink.put", "Unseen\nhuge.py: not read in full", "\nsink.py:7: a use that may mean put")

	s.write("page.html", "{{ disk.save() }}\n")
	equal(t, ask("Disk.save").Unseen, []unseen{{"mention", "save", "text that mentions save", []string{"page.html:1"}}})
	s.write("page.html", "{{ disk.load() }}\n")
	equal(t, ask("Disk.save").Unseen, nil)

	// Only the files of its own folder can use what Go does not export.
	s.write("a_amd64.s", "CALL m.use(SB)\n")
	s.write("other/a_amd64.s", "CALL m.use(SB)\n")
	equal(t, ask("a.go::use").Unseen, []unseen{{"mention", "use", "text that mentions use", []string{"a_amd64.s:1"}}})

	// A file of a package is mentioned by its own name.
	s.write("Makefile", "lint:\n\tcheck b.go\n")
	equal(t, ask("b.go").Unseen, []unseen{{"mention", "b", "text that mentions b", []string{"Makefile:2"}}})
}

func TestKeywordsAndPropsAreReferences(t *testing.T) {
	s := newSandbox(t, `
-- lib.py --
from dataclasses import dataclass
def send(to, body=""): return body
@dataclass
class Point:
    x: int
-- app.py --
from lib import Point, send
send("a", body="b")
Point(x=1)
-- tag.tsx --
export function Tag(props: { text: string }) { return null }
-- page.tsx --
import { Tag } from "./tag"
export const page = <Tag text="a" />
`)
	e := s.editor()
	references := func(name, at string) []string {
		e.open(name)
		params := e.at(name, at)
		params["context"] = object{"includeDeclaration": false}
		return e.places("textDocument/references", params)
	}
	contains(t, fmt.Sprint(references("lib.py", "body=")), "app.py:2", "lib.py:2")
	contains(t, fmt.Sprint(references("tag.tsx", "text")), "page.tsx:2")
	e.open("app.py")
	contains(t, fmt.Sprint(e.definition("app.py", "body")), "lib.py:2")
	contains(t, s.xfile("deps", "Point.x", "--direction", "used_by"), "app.py:3")
	lacks(t, s.xfile("read", "app.py"), "send.body")
}

func TestAnEditorSeesAnInventedNameAndWhatANewMethodBreaks(t *testing.T) {
	s := newSandbox(t, `
-- store.ts --
export interface Store {
  save(): void
}
-- disk.ts --
import { Store } from "./store"
export class Disk implements Store { save() {} }
`)
	e := s.editor()
	e.open("disk.ts")
	e.replace("disk.ts", "save() {}", "save() { this.flush() }")
	e.awaitDiagnostics("disk.ts", "2: broken_use")
	equal(t, e.diagnostics("disk.ts")[0].Message, "Disk has no member flush; the nearest is save")
	e.replace("disk.ts", " this.flush() ", "")
	e.open("store.ts")
	e.replace("store.ts", "void\n", "void\n  close(): void\n")
	e.awaitDiagnostics("store.ts", "3: breaking_change")
	equal(t, e.diagnostics("store.ts")[0].Message, "Adding Store.close breaks 1 use: disk.ts:2")
}
