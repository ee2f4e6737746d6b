package graph_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"xfile/graph"
	"xfile/internal/fixture"
)

func uniqueNames(symbols []*graph.Symbol) []string {
	var names []string
	for _, symbol := range symbols {
		names = append(names, symbol.UniqueName())
	}
	return names
}

func TestOnlyNamesakesHaveASuffix(t *testing.T) {
	for _, c := range []struct {
		name, path, text string
		want             []string
	}{
		{"static and instance methods", "a.ts", "export class A { static run() {} run() {} static only() {} }",
			[]string{"A", "A.run@static", "A.run@instance", "A.only"}},
		{"static and instance fields", "a.ts", "class A { static o = { x: 1 }; o = { x: 2 } }",
			[]string{"A", "A.o@static", "A.o.x@static", "A.o@instance", "A.o.x@instance"}},
		{"accessors", "a.ts", "class A { static get n() { return 1 } static set n(v) {} get n() { return 2 } set n(v) {} }",
			[]string{"A", "A.n@static", "A.n@instance"}},
		{"a parameter property", "a.ts", "class A { static id = 1; constructor(public id: number) {} }",
			[]string{"A", "A.id@static", "A.constructor", "A.id@instance"}},
		{"overloaded statics", "a.d.ts", "export class A { static f(): void; static f(a: 1): void; f(): void; f(a: 1): void }",
			[]string{"A", "A.f@static", "A.f@instance"}},
		{"a type and a value", "a.ts", "export const User = { id: 1, parse() {} }\nexport type User = { id: number }",
			[]string{"User@value", "User.id@value", "User.parse", "User@type", "User.id@type"}},
		{"an interface and a variable", "a.d.ts", "interface Big { add(): void }\ndeclare var Big: number",
			[]string{"Big@type", "Big.add", "Big@value"}},
		{"a class expression and an interface", "a.ts", "const A = class { m() {} }\ninterface A { m(): void }",
			[]string{"A@value", "A.m@instance", "A@type", "A.m@type"}},
		{"a class merges with an interface", "a.ts", "interface A { m(): void }\nclass A { m() {} }", []string{"A", "A.m", "A", "A.m"}},
		{"a function merges with a namespace", "a.ts", "function f() {}\nnamespace f { export const x = 1 }", []string{"f", "f", "f.x"}},
		{"an interface merges with a namespace", "a.ts", "interface A { m(): void }\nnamespace A { export function m() {} }",
			[]string{"A", "A.m@type", "A", "A.m@value"}},
		{"a namespace adds to a class", "a.ts", "class A { m() {} }\nnamespace A { export function m() {} }",
			[]string{"A", "A.m@instance", "A", "A.m@value"}},
		{"a prototype", "a.js", "function F() {}\nF.run = function () {}\nF.prototype.run = function () {}",
			[]string{"F", "F.run@static", "F.run@instance"}},
		{"fields that JavaScript assigns", "a.js", "class A { constructor() { this.n = 1 } }\nA.n = 2",
			[]string{"A", "A.constructor", "A.n@instance", "A.n@static"}},
		{"Python binds a name again", "a.py", "class A:\n    @staticmethod\n    def f(): ...\n    def f(self): ...\n", []string{"A", "A.f", "A.f"}},
		{"Go has several init functions", "a.go", "package a\nfunc init() {}\nfunc init() {}\n", []string{"init", "init"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			symbols := snapshotOf(map[string]string{c.path: c.text}).Query().Symbols(c.path)
			if diff := cmp.Diff(c.want, uniqueNames(symbols)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestEveryUniqueNameIsAcceptedBack(t *testing.T) {
	for _, project := range fixture.All(t) {
		query := snapshotOf(project.Files).Query()
		for path := range project.Files {
			for _, symbol := range query.Symbols(path) {
				found := query.Lookup(path, symbol.UniqueName())
				if found == nil || symbol.IsAmbiguous() && found.Identity() != symbol.Identity() {
					t.Errorf("%s: %s leads to %v", project.Name, symbol, found)
				}
			}
		}
	}
}

func TestLookupFollowsImportsAndBasesInANamespace(t *testing.T) {
	query := snapshotOf(fixture.Parse(`
-- a.ts --
export class A { static run() {} run() {} static make() {} stop() {} }
export const User = 1
export type User = number
-- b.ts --
import { A } from "./a"
export class B extends A { run() {} make() {} static stop() {} }
export class C extends B {}
export { User } from "./a"
`).Files).Query()
	for name, want := range map[string][]string{
		"User":            {"a.ts::User@value", "a.ts::User@type"},
		"User@type":       {"a.ts::User@type"},
		"User@static":     nil,
		"B.run":           {"b.ts::B.run"},
		"B.run@instance":  {"b.ts::B.run"},
		"B.run@static":    {"a.ts::A.run@static"},
		"B.make":          {"b.ts::B.make"},
		"B.stop":          {"b.ts::B.stop"},
		"C.run@static":    {"a.ts::A.run@static"},
		"C.run@instance":  {"b.ts::B.run"},
		"C.stop@instance": {"a.ts::A.stop"},
		"B.run@other":     nil,
	} {
		var got []string
		for _, symbol := range query.LookupAll("b.ts", name) {
			got = append(got, symbol.String())
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestCounterpart(t *testing.T) {
	const both = "export class A { static run() {} run() {} }"
	for _, c := range []struct{ name, before, symbol, after, want string }{
		{"a namesake comes", "export class A { run() {} }", "A.run", both, "A.run@instance"},
		{"a namesake goes", both, "A.run@static", "export class A { static run() {} }", "A.run"},
		{"only the namesake stays", both, "A.run@static", "export class A { run() {} }", ""},
		{"the only meaning changes its namespace", "export interface A {}", "A", "export class A {}", "A"},
	} {
		t.Run(c.name, func(t *testing.T) {
			was := snapshotOf(map[string]string{"a.ts": c.before}).Query().Lookup("a.ts", c.symbol)
			got := ""
			if now := snapshotOf(map[string]string{"a.ts": c.after}).Query().Counterpart(was); now != nil {
				got = now.UniqueName()
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAnOverloadKeepsItsIdentityWhenItMoves(t *testing.T) {
	overloadsIn := func(text string) []*graph.Symbol {
		return snapshotOf(map[string]string{"a.d.ts": text}).Query().Lookup("a.d.ts", "f").Overloads()
	}
	before := overloadsIn("export function f(a: string): string\nexport function f(a: number): number")
	after := overloadsIn("export function f(n: number): number\nexport function f(a: string): string")
	if before[0].Identity() == before[1].Identity() {
		t.Errorf("two overloads are both %v", before[0].Identity())
	}
	if before[0].Identity() != after[1].Identity() || before[1].Identity() != after[0].Identity() {
		t.Errorf("%v became %v", before[1].Identity(), after[0].Identity())
	}
}
