package e2e

import (
	"strings"
	"testing"
)

const namesakes = `
-- pool.ts --
import { connect } from "./net";
export class Pool {
  static open() { return connect(80); }
  open(name: string) { return connect(name); }
}
export const User = { id: "user" };
export type User = { id: number };
-- net.d.ts --
/** Opens a connection. */
export function connect(host: string): string;
export function connect(port: number): number;
export class Socket {
  constructor(host: string);
  constructor(host: string, port: number);
}
-- statics.ts --
import { Pool, User } from "./pool";
export function viaClass() { return Pool.open() + User.id; }
-- instances.ts --
import { Pool } from "./pool";
export function viaInstance(pool: Pool) { return pool.open("main"); }
-- sockets.ts --
import { Socket, connect } from "./net";
new Socket("a", 80);
connect(JSON.parse(""));
`

type foundSymbols struct{ Symbols []struct{ Symbol string } }

func (a *agent) spellings(query string) (spellings []string) {
	a.t.Helper()
	for _, found := range callJSON[foundSymbols](a, "find_symbol", object{"query": query}).Symbols {
		spellings = append(spellings, found.Symbol)
	}
	return spellings
}

func TestNamesakesHaveTheirOwnUsers(t *testing.T) {
	s := newSandbox(t, namesakes)
	a := s.agent()
	equal(t, a.spellings("Pool.open"), []string{"pool.ts::Pool.open@static", "pool.ts::Pool.open@instance"})
	equal(t, a.spellings("open@instance"), []string{"pool.ts::Pool.open@instance"})
	contains(t, s.xfile("find", "User"), "(pool.ts::User@type)")

	const static, instance = "call statics.ts:2 viaClass", "call instances.ts:2 viaInstance"
	for _, name := range []string{"pool.ts::Pool.open", "pool.ts::open", "Pool.open", "open"} {
		equal(t, a.users(name+"@static"), []string{static})
		equal(t, a.users(name+"@instance"), []string{instance})
		equal(t, a.users(name), []string{static, instance})
	}
	contains(t, s.xfile("deps", "pool.ts::Pool.open"), "Pool.open names 2 symbols", "→ pool.ts::Pool.open@static")
	equal(t, a.users("User.id@value"), []string{"reference statics.ts:2 viaClass"})
	equal(t, a.users("User.id@type"), nil)
	equal(t, a.users("net.d.ts::connect")[1:3], []string{"call pool.ts:3 Pool.open@static", "call pool.ts:4 Pool.open@instance"})
	contains(t, a.fails("NOT_FOUND", "query_relationships", object{"symbol": "pool.ts::Pool@static"}).Suggestion, "pool.ts::Pool?")
	contains(t, s.xfile("export"), `"target_symbol":"Pool.open@static"`, `"target_symbol":"connect","overload_line":3`)
}

func TestReadingANameWithTwoMeaningsTellsOfBoth(t *testing.T) {
	s := newSandbox(t, namesakes)
	a := s.agent()
	s.xfile("index")
	contains(t, a.read("pool.ts::Pool.open"), "static open()", "also means pool.ts::Pool.open@instance, at line 4")
	instance := a.read("pool.ts::Pool.open@instance")
	contains(t, instance, "(lines 4-4 of 7)", "Used by: instances.ts\n")
	lacks(t, instance, "also means")
	contains(t, a.read("net.d.ts::connect"), "overloads that are not shown, at line 3")
}

func TestTheContextShowsEachChosenOverload(t *testing.T) {
	s := newSandbox(t, namesakes)
	a := s.agent()
	contains(t, a.read("pool.ts"), "2: function connect(host: string)", "3: function connect(port: number)")
	static := a.read("pool.ts::Pool.open@static")
	contains(t, static, "connect(port: number)", "Opens a connection.")
	lacks(t, static, "connect(host: string)", "overloads")

	sockets := a.read("sockets.ts")
	contains(t, sockets, "new Socket(host: string, port: number)", "one of 2 overloads")
	lacks(t, sockets, "new Socket(host: string)")

	contains(t, s.xfile("deps", "pool.ts::Pool.open@static"), "as function connect(port: number)")
	contains(t, a.call("query_relationships", object{"symbol": "connect"}), `"overload":{"signature":"function connect(port: number): number","line":3}`)

	// The calls are not resolved again, but follow their overloads to their new lines.
	s.write("net.d.ts", "export declare const first: number;\n"+s.read("net.d.ts"))
	contains(t, a.read("pool.ts::Pool.open@static"), "4: function connect(port: number)")
}

func TestEditorsTellNamesakesAndOverloadsApart(t *testing.T) {
	s := newSandbox(t, namesakes)
	e := s.editor()
	s.xfile("index")
	references := func(name, text string) []string {
		params := e.at(name, text)
		params["context"] = object{"includeDeclaration": false}
		return e.places("textDocument/references", params)
	}
	equal(t, references("pool.ts", "open()"), []string{"statics.ts:2"})
	equal(t, references("pool.ts", "open(name"), []string{"instances.ts:2"})

	hover := e.hover("statics.ts", "open")
	contains(t, hover, "Pool.open@static", "statics.ts")
	lacks(t, hover, "instances.ts")

	const calls = "prepareCallHierarchy"
	equal(t, e.expanded(calls, "callHierarchy/incomingCalls", "pool.ts", "open(name"), []string{"viaInstance"})
	equal(t, e.expanded(calls, "callHierarchy/outgoingCalls", "statics.ts", "viaClass"), []string{"Pool.open@static"})

	for _, l := range e.lenses("pool.ts") {
		if line := l.Range.Start.Line + 1; line == 4 {
			equal(t, l.Command.Title, "used by 1 file")
			equal(t, e.place(decode[[]location](t, e.click(l))[0]), "instances.ts:2")
		}
	}
	contains(t, strings.Join(e.lensTitles("pool.ts"), "\n"), "3: used by 1 file", "4: used by 1 file")

	equal(t, e.definition("pool.ts", "connect(80)"), []string{"net.d.ts:3"})
	contains(t, e.hover("pool.ts", "connect(80)"), "connect(port: number)", "overload 2 of 2", "Opens a connection.")
	contains(t, e.hover("sockets.ts", `Socket("a"`), "new Socket(host: string, port: number)", "overload 2 of 2")
}

func TestALinkStaysWithItsOwnNamesake(t *testing.T) {
	t.Parallel()
	const (
		static   = "  static run() { return startAllTheWorkers(configuration, logger); }\n"
		edited   = "  static run(limit: number) { return limit; }\n"
		renamed  = "  static start() { return startAllTheWorkers(configuration, logger); }\n"
		instance = "  run() { return startAllTheWorkers(configuration, this.logger); }\n"
		other    = "  run(job: string) { return job; }\n"
	)
	class := func(members ...string) string { return "export class A {\n" + strings.Join(members, "") + "}\n" }
	for _, c := range []struct {
		name, link, before string
		// after is what a.ts holds at the end, and moved what b.ts does.
		after, moved string
		want         string
		line         int
	}{
		{"both edited and swapped", "A.run@static", class(static, instance), class(other, edited), "", "ok a.ts::A.run@static", 3},
		{"a namesake comes that is more alike", "A.run", class(static), class(instance, edited), "", "ok a.ts::A.run@static", 3},
		{"its namesake goes", "A.run@static", class(static, instance), class(edited), "", "ok a.ts::A.run", 2},
		{"deleted, while its namesake is edited", "A.run@static", class(static, instance), class(other), "", "lost a.ts::A.run@static", 1},
		{"renamed", "A.run@static", class(static, instance), class(renamed, instance), "", "moved a.ts::A.start", 2},
		{"renamed, while a namesake comes", "A.run", class(static), class(renamed, instance), "", "moved a.ts::A.start", 2},
		{"its class moved", "A.run@instance", class(static, instance), "", class(static, instance), "moved b.ts::A.run@instance", 3},
		{"made static, with no namesake", "A.run", class(other), class(edited), "", "ok a.ts::A.run", 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := sandboxOf(t, map[string]string{"a.ts": c.before}).withEnv("XFILE_NO_DAEMON=1")
			created := xfileJSON[task](s, "task", "add", "Work", "--at", "a.ts::"+c.link)
			s.write("a.ts", c.after)
			s.write("b.ts", c.moved)
			link := s.shownTask(created.ID).Links[0]
			equal(t, link.State+" "+link.Path+"::"+strings.TrimSuffix(link.Symbol+"@"+link.Namespace, "@"), c.want)
			equal(t, link.Line, c.line)
		})
	}
}

func TestALinkByANameWithTwoMeaningsSaysWhichItTook(t *testing.T) {
	s := newSandbox(t, namesakes)
	a := s.agent()
	created := a.call("create_task", object{"workspace_path": s.root, "title": "Pool it", "file_references": "pool.ts::Pool.open"})
	contains(t, created, "is on pool.ts::Pool.open@static; its name also means pool.ts::Pool.open@instance")
	contains(t, a.read("pool.ts::Pool.open@static"), "Pool it")
	lacks(t, a.read("pool.ts::Pool.open@instance"), "Pool it")
}
