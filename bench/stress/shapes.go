//go:build linux

package main

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
)

// A shape has one marked use of Target, and marks the declaration that it means.
const (
	targetName      = "Target"
	useMark         = "‹use›"
	declarationMark = "‹declared›"
)

type files = map[string]string

// shape is a generated project.
type shape struct {
	name string
	// mustResolve is unset where a limit allows no answer. None allows a wrong one.
	mustResolve bool
	files       func() files
}

// language has the text that all its shapes share: a function Target, a class Base with a
// method Target, and a decoy of each that nothing means.
type language struct {
	name, extension string
	// head starts a file that may call Target.
	head   string
	common files
}

var (
	python = language{"python", ".py", "from lib import Target\n", files{
		"lib.py":   "def ‹function›Target(*a): pass\nclass Base:\n    def ‹method›Target(self): pass\n",
		"decoy.py": "def Target(*a): pass\nclass Decoy:\n    def Target(self): pass\n",
	}}
	typescript = language{"typescript", ".ts", "import { Target } from './lib';\n", files{
		"lib.ts":   "export function ‹function›Target(...a) {}\nexport class Base {\n  ‹method›Target() {}\n}\n",
		"decoy.ts": "export function Target(...a) {}\nexport class Decoy {\n  Target() {}\n}\n",
	}}
	javascript = language{"javascript", ".js", "const { Target } = require('./lib');\n", files{
		"lib.js":   "function ‹function›Target(...a) {}\nclass Base {\n  ‹method›Target() {}\n}\nmodule.exports = { Target, Base };\n",
		"decoy.js": "function Target(...a) {}\nmodule.exports = { Target };\n",
	}}
	golang = language{"go", ".go", "package m\n", files{
		"go.mod":         "module m\n",
		"lib.go":         "package m\nfunc ‹function›Target(a ...any) any { return nil }\ntype Base struct{}\nfunc (Base) ‹method›Target() {}\n",
		"decoy/decoy.go": "package decoy\nfunc Target() {}\ntype Decoy struct{}\nfunc (Decoy) Target() {}\n",
	}}
)

// shape makes one from the text of the file `use`, and any more files. In that text,
// @function or @method stands for the use, and says which Target it means.
func (l language) shape(name string, mustResolve bool, use func() string, more ...func() files) shape {
	return shape{l.name + "/" + name, mustResolve, func() files {
		all, text, meant, other := files{}, use(), "function", "method"
		if strings.Contains(text, "@method") {
			meant, other = other, meant
		}
		for file, content := range l.common {
			all[file] = strings.NewReplacer("‹"+meant+"›", declarationMark, "‹"+other+"›", "").Replace(content)
		}
		for _, generate := range more {
			maps.Copy(all, generate())
		}
		all["use"+l.extension] = strings.Replace(text, "@"+meant, useMark+targetName, 1)
		return all
	}}
}

// numbered puts i for each {i} in a template, and i-1 for each {h}.
func numbered(template string, i int) string {
	return strings.ReplaceAll(strings.ReplaceAll(template, "{i}", strconv.Itoa(i)), "{h}", strconv.Itoa(i-1))
}

// repeated is the part of a text that is numbered from 1 to count.
type repeated struct {
	count    int
	template string
}

// text joins strings and repeated parts, once they are needed.
func text(parts ...any) func() string {
	return func() string {
		var all strings.Builder
		for _, part := range parts {
			if r, ok := part.(repeated); ok {
				for i := range r.count {
					all.WriteString(numbered(r.template, i+1))
				}
			} else {
				all.WriteString(part.(string))
			}
		}
		return all.String()
	}
}

func file(name string, parts ...any) func() files {
	return func() files { return files{name: text(parts...)()} }
}

// series is files whose names and texts are numbered from 1 to count.
func series(count int, name, template string) func() files {
	return func() files {
		all := files{}
		for i := range count {
			all[numbered(name, i+1)] = numbered(template, i+1)
		}
		return all
	}
}

// nestingShapes go to a depth within the limit, and to one far past it.
func nestingShapes() (shapes []shape) {
	for _, n := range []struct {
		language
		name, before, opening, middle, closing, after string
	}{
		{python, "lists", "x = ", "[", "@function()", "]", ""},
		{python, "calls", "", "Target(", "@function()", ")", ""},
		{python, "lambdas", "x = ", "lambda a: ", "@function()", "", ""},
		{python, "members", "@function()", "", "", ".a()", ""},
		{python, "conditions", "x = ", "a if not a else ", "@function()", "", ""},
		{python, "comprehensions", "x = ", "[a for a in ", "@function()", "]", ""},
		{python, "annotations", "x: ", "list[", "int", "]", " = @function()"},
		{typescript, "objects", "const x = ", "{a: ", "@function()", "}", ""},
		{typescript, "callbacks", "", "Target(a => ", "@function()", ")", ""},
		{typescript, "loops", "let a; ", "while (a) { a = a.b; ", "@function()", "}", ""},
		{typescript, "try", "let a; ", "try { a = Target() } finally { ", "@function()", "}", ""},
		{typescript, "conditions", "let a; if (", "a && !(", "a", ")", ") @function()"},
		{typescript, "types", "const x: ", "Array<", "number", ">", " = @function()"},
		{typescript, "classes", "", "class A { m() { ", "@function()", "} }", ""},
		{javascript, "templates", "x = ", "`${", "@function()", "}`", ""},
		{javascript, "jsx", "x = ", "<a>", "{@function()}", "</a>", ""},
		{javascript, "jsdoc", "/** @type {", "Array<", "number", ">", "} */\nconst x = @function()"},
		{golang, "calls", "var x = ", "Target(", "@function()", ")", ""},
		{golang, "blocks", "func f() { ", "if a := 1; a > 0 { ", "@function()", "}", "}"},
		{golang, "literals", "var x = ", "[]any{", "@function()", "}", ""},
		{golang, "types", "var x ", "struct{ a *", "int", "}", " = @function()"},
	} {
		if n.language.name != "python" { // a script with a long line is taken for minified
			n.opening += "\n"
		}
		for _, depth := range []int{400, 40_000} {
			shapes = append(shapes, n.shape(fmt.Sprint("nested ", n.name, " ", depth), depth < 2000,
				text(n.head, n.before, repeated{depth, n.opening}, n.middle, repeated{depth, n.closing}, n.after, "\n")))
		}
	}
	for _, depth := range []int{90, 1500} { // Python itself stops at 100 blocks
		shapes = append(shapes, python.shape(fmt.Sprint("nested blocks ", depth), depth < 100, func() string {
			var blocks strings.Builder
			for level := range depth {
				blocks.WriteString(strings.Repeat(" ", level) + "if a:\n")
			}
			return python.head + blocks.String() + strings.Repeat(" ", depth) + "@function()\n"
		}), python.shape(fmt.Sprint("nested f-strings ", depth), depth < 100,
			text(python.head, "x = ", repeated{depth, "f'{"}, "@function()", repeated{depth, "}'"}, "\n")))
	}
	for _, l := range []language{python, typescript, golang} {
		shapes = append(shapes, l.shape("nested brackets 1000000", false, text(l.head, "var x = @function(", repeated{1_000_000, "["}, repeated{1_000_000, "]"}, ")\n")))
	}
	return shapes
}

// chainShapes offer a decoy to a search that gives up and tries the next best.
func chainShapes() (shapes []shape) {
	for _, n := range []int{50, 10_000} {
		add := func(l language, name string, use func() string, more ...func() files) {
			shapes = append(shapes, l.shape(fmt.Sprint("chain of ", name, " ", n), n < 100, func() string {
				return strings.ReplaceAll(use(), "{n}", strconv.Itoa(n))
			}, more...))
		}
		add(python, "re-exports", text("from m{n} import Target\n@function()\n"),
			file("m0.py", python.head), series(n, "m{i}.py", "from m{h} import Target\n"))
		add(python, "stars", text("from decoy import *\nfrom m{n} import *\n@function()\n"),
			file("m0.py", python.head), series(n, "m{i}.py", "from m{h} import *\n"))
		add(python, "bases", text("from decoy import Decoy\nfrom m{n} import C{n}\nclass C(C{n}, Decoy): pass\nC().@method()\n"),
			file("m0.py", "from lib import Base as C0\n"), series(n, "m{i}.py", "from m{h} import C{h}\nclass C{i}(C{h}):\n    def run(self): pass\n"))
		add(python, "diamonds", text("from lib import Base as A0\nclass B0: pass\n",
			repeated{n, "class L{i}(A{h}): pass\nclass R{i}(A{h}): pass\nclass A{i}(L{i}, R{i}):\n    def run(self): self.run()\n"}, "A{n}().@method()\n"))
		add(python, "returns", text("from lib import Base as f0\n", repeated{n, "def f{i}(): return f{h}()\n"}, "f{n}().@method()\n"))
		add(typescript, "re-exports", text("import { Target } from './m{n}';\n@function();\n"),
			file("m0.ts", "export { Target } from './lib';\n"), series(n, "m{i}.ts", "export { Target } from './m{h}';\n"))
		add(typescript, "stars", text("import { Target } from './m{n}';\n@function();\n"),
			file("m0.ts", "export * from './lib';\n"), series(n, "m{i}.ts", "export * from './m{h}';\n"))
		add(typescript, "bases", text("import { C{n} } from './m{n}';\nnew C{n}().@method();\n"),
			file("m0.ts", "export { Base as C0 } from './lib';\n"), series(n, "m{i}.ts", "import { C{h} } from './m{h}';\nexport class C{i} extends C{h} { run() {} }\n"))
		add(typescript, "diamonds", text("import { Base as A0 } from './lib';\n",
			repeated{n, "interface L{i} extends A{h} {}\ninterface R{i} extends A{h} {}\ninterface A{i} extends L{i}, R{i} { run(): void }\n"}, "declare const a: A{n};\na.@method();\n"))
		add(javascript, "re-exports", text("const { Target } = require('./m{n}');\n@function();\n"),
			file("m0.js", "module.exports = require('./lib');\n"), series(n, "m{i}.js", "module.exports = require('./m{h}');\n"))
		add(golang, "aliases", text("package m\ntype T0 = Base\n", repeated{n, "type T{i} = T{h}\n"}, "func f(t T{n}) { t.@method() }\n"))
		add(golang, "embeddings", text("package m\nfunc f(t T{n}) { t.@method() }\n"),
			file("t0.go", "package m\ntype T0 struct{ Base }\n"), series(n, "t{i}.go", "package m\ntype T{i} struct{ T{h} }\nfunc (t T{i}) Run() { t.Run() }\n"))
	}
	return append(shapes,
		python.shape("ring of stars 10000", false, text("from m1 import *\n@function()\n"),
			file("m0.py", python.head, "from m10000 import *\n"), series(10_000, "m{i}.py", "from m{h} import *\n")),
		typescript.shape("ring of re-exports 10000", true, text(typescript.head, "import { x } from './m1';\n@function(x);\n"),
			file("m0.ts", "export { x } from './m10000';\n"), series(10_000, "m{i}.ts", "export { x } from './m{h}';\n")))
}

func genericShapes() []shape {
	const generic = "from lib import Base\nfrom typing import Generic, TypeVar\nT = TypeVar('T')\n"
	const base = "import { Base } from './lib';\n"
	return []shape{
		python.shape("cyclic types", true, text(generic, "class A(B[T]): pass\nclass B(A[list[T]]): pass\nclass S(S): pass\nX = list['Y']\nY = dict[X, 'X']\n",
			"U = TypeVar('U', bound='U')\ndef f(a: A[int], x: X, u: U, s: S):\n    a.m().n; x[0][0][0].k; u.v; s.t\n    return f(a, x, u, s).w\nBase().@method()\n")),
		python.shape("exploding types", false, text(generic, "class Box(Generic[T]):\n    def grow(self) -> 'Box[tuple[T, T]]': ...\n    def base(self) -> Base: ...\n",
			"b0 = Box[int]()\n", repeated{2000, "b{i} = b{h}.grow()\n"}, "b2000.base().@method()\n")),
		python.shape("doubling aliases", true, text(generic, "A0 = Base\n", repeated{100, "A{i} = tuple[A{h}, A{h}] | list[A{h}]\n"},
			"def f(a: A100, b: A1):\n    isinstance(a, (A100, A99))\n    [x.y for x in a]\n    b[0].@method()\n")),
		python.shape("doubling tuples", true, text(generic, "t0 = Base\n", repeated{100, "t{i} = (t{h}, t{h})\n"},
			"def f(a):\n    if isinstance(a, t100):\n        a.b\n    try: pass\n    except t100 as e: e.f\nBase().@method()\n")),
		typescript.shape("cyclic types", true, text(base, "type A = B; type B = A; type C<T> = C<C<T>>; type D = D['x']; type K = keyof K;\n",
			"interface I<T> extends I<T[]> { i: I<I<T>> } class S extends S {} type M<T> = { [P in keyof M<T>]: M<M<T>>[P] };\n",
			"type W<T> = T extends W<infer U> ? W<W<U>> : W<[T]>; type N = N & { n: N } | N[]; declare const q: typeof q;\n",
			"function f<T extends U, U extends T>(a: A, c: C<1>, d: D, k: K, i: I<1>, s: S, m: M<Base>, w: W<1>, n: N, t: T) {\n",
			"  a.x; c.x; d.x; k.x; i.i.i.i.x; s.x; m.x.y; w.x; n.n.n.x; t.x; q.x;\n}\nnew Base().@method();\n")),
		typescript.shape("exploding types", false, text(base, "type T0<X> = { a: X; b: X };\n", repeated{100, "type T{i}<X> = T{h}<T{h}<X>> & T{h}<[X, X]>;\n"},
			"declare const t: T100<Base>;\n", repeated{200, "t.a.b.a.b;\n"}, "declare const u: T0<Base>;\nu.a.@method();\n")),
		typescript.shape("exploding unions", false, text(base, "type D = 0|1|2|3|4|5|6|7|8|9; type S0 = `${D}`;\n",
			repeated{40, "type S{i} = `${S{h}}${S{h}}`; type P{i}<T> = T extends any ? P{h}<[T, 0] | [T, 1]> | P{h}<[T]> : never;\n"},
			"declare const r: Record<S40, Base>, p: P40<D>;\n", repeated{200, "r.x{i}; p[0].y;\n"}, "new Base().@method();\n")),
		golang.shape("cyclic types", true, text("package m\ntype A B\ntype B A\ntype C = C\ntype E struct{ *E; F }\ntype F struct{ E }\ntype I interface{ I; J }\n",
			"type J interface{ I }\ntype G[T any] struct{ *G[G[T]] }\ntype P *P\nvar v, w = w, v\n",
			"func f[T U, U T](a A, c C, e E, i I, g G[int], p P, t T) { a.x(); c.x(); e.x(); i.x(); g.x(); p.x(); t.x(); v.x()\nBase{}.@method() }\n")),
		golang.shape("exploding types", false, text("package m\ntype Pair[A, B any] struct{ a A; b B }\ntype T0[X any] struct{ Base }\n",
			repeated{100, "type T{i}[X any] struct{ T{h}[Pair[X, X]] }\ntype I{i} interface{ I{h}; J{h} }\ntype J{i} interface{ J{h}; I{h} }\n"},
			"func f(t T100[int], i I100) { i.x()\nt.@method() }\n")),
	}
}

// wideShapes are files just under the limit of 2 MB, and others that have very many of one thing.
func wideShapes() []shape {
	return []shape{
		python.shape("one line of calls", true, text(python.head, repeated{130_000, "Target('é');"}, "@function()\n")),
		python.shape("one line of names", true, text(python.head, repeated{110_000, "a{i}=a{h};"}, "@function()\n")),
		python.shape("one line of data", true, text(python.head, "x = {", repeated{100_000, "'k{i}': [{i}],"}, "0: @function()}\n")),
		python.shape("one line of errors", false, text(python.head, "@function()\n", repeated{160_000, "def (]: {i}"})),
		python.shape("many branches", true, text(python.head, "def f(a):\n    if a: pass\n", repeated{20_000, "    elif a == {i}: x = y{i} = a\n"}, "    @function(x)\n")),
		python.shape("many rebindings", true, text(python.head, "def f(a):\n    for x in a:\n", repeated{20_000, "        if x.b: x = x.c\n"}, "    @function(x)\n")),
		python.shape("many overloads", true, text(python.head, "from typing import overload\n", repeated{10_000, "@overload\ndef f(a: C{i}) -> C{i}: ...\nclass C{i}: pass\n"},
			repeated{10_000, "f(C{i}()).x\n"}, "@function()\n")),
		python.shape("many parameters", true, text(python.head, "def f(", repeated{50_000, "a{i}=0, "}, "): pass\nf(", repeated{50_000, "a{i}=1, "}, ").x\n@function()\n")),
		python.shape("many bases", true, text(python.head, repeated{10_000, "class B{i}: pass\n"}, "class C(", repeated{10_000, "B{i}, "}, "): pass\nC().x\n@function()\n")),
		typescript.shape("one line of calls", false, text(typescript.head, repeated{130_000, "Target('é');"}, "@function();\n")),
		typescript.shape("many functions", true, text(typescript.head, repeated{45_000, "export function f{i}(){return f{h}()}\n"}, "@function();\n")),
		typescript.shape("one line of errors", false, text(typescript.head, "@function();\n", repeated{130_000, "class <{ (] {i}"})),
		typescript.shape("many cases", true, text(typescript.head, "function f(a) { let x; switch (a) {\n", repeated{20_000, "case {i}: x = a.b; var y{i} = x;\n"}, "} @function(x) }\n")),
		typescript.shape("many members", true, text(typescript.head, "class C {\n", repeated{30_000, "m{i}() { this.x = this.m{h}(); return this }\n"}, "}\n@function();\n")),
		typescript.shape("many mergers", true, text(typescript.head, repeated{10_000, "interface I { m(a: {i}): I; p{i}: I }\n"}, "declare const i: I;\n",
			repeated{10_000, "i.m({i}).p{i};\n"}, "@function();\n")),
		javascript.shape("one line of data", true, text(javascript.head, "module.exports = {", repeated{100_000, "k{i}:[{i}],"}, "z: @function()};\n")),
		javascript.shape("many exports", true, text(javascript.head, repeated{60_000, "exports.a{i}=exports.a{h};\n"}, "@function();\n")),
		golang.shape("one line of calls", true, text("package m\nfunc f() {", repeated{130_000, `Target("é");`}, "@function() }\n")),
		golang.shape("one line of methods", true, text("package m\n", repeated{50_000, "func(b Base)M{i}(){b.M{h}()};"}, "var x = @function()\n")),
		golang.shape("one line of errors", false, text("package m\nvar x = @function()\n", repeated{140_000, "func {(] {i}"})),
	}
}

// treeShapes have very many files or folders.
func treeShapes() []shape {
	spread := func(name, template string) func() files {
		return func() files {
			all := files{}
			for folder := range 1000 {
				at := strings.NewReplacer("{d}", strconv.Itoa(folder))
				maps.Copy(all, series(100, at.Replace(name), at.Replace(template))())
			}
			return all
		}
	}
	deep := strings.Repeat("d/", 500)
	return []shape{
		python.shape("100000 files", true, text(python.head, "@function()\n"), spread("p{d}/m{i}.py", python.head+"from .m{h} import f{h}\ndef f{i}(): Target(f{h})\n")),
		typescript.shape("100000 files in one folder", true, text(typescript.head, "@function();\n"),
			series(100_000, "m{i}.ts", typescript.head+"import { f{h} } from './m{h}';\nexport function f{i}() { Target(f{h}) }\n")),
		golang.shape("100000 files", true, text("package m\nvar x = @function()\n"), spread("p{d}/f{i}.go", "package p{d}\nimport \"m\"\nfunc F{i}() { m.Target(F{h}) }\n")),
		python.shape("500 folders deep", true, text(python.head, "@function()\n"), file(deep+"m.py", python.head, "import os\nTarget()\n")),
		typescript.shape("500 folders deep", true, text(typescript.head, "@function();\n"), file(deep+"m.ts", "import { x } from 'x';\nx(y);\n")),
	}
}

// settingsShapes spoil a file that resolution reads. Code that does not depend on it still resolves.
func settingsShapes() []shape {
	const deep = 1_000_000
	py := func(name string, more ...func() files) shape {
		return python.shape("settings: "+name, true, text(python.head, "import other\n@function()\n"), more...)
	}
	ts := func(name string, more ...func() files) shape {
		return typescript.shape("settings: "+name, true, text(typescript.head, "import { x } from 'other';\n@function(x);\n"),
			append(more, file(strings.Repeat("a/", 30)+strings.Repeat("a", 60)+"/m.ts", "import { x } from 'other';\n"))...)
	}
	laughs := repeated{40, "a{i}: &a{i} [*a{h}, *a{h}]\n"}
	globs := `"` + strings.Repeat("{a,a}", 50) + `b", "` + strings.Repeat("**/a/", 15) + `b", "**/` + strings.Repeat("{*,*a}", 30) + `b"`
	return []shape{
		py("nested TOML", file("pyproject.toml", "a = ", repeated{2 * deep, "["})),
		py("long TOML key", file("pyproject.toml", "[", repeated{deep, "a."}, "a]\n")),
		py("many TOML keys", file("pyproject.toml", repeated{150_000, "a{i} = 1\n"})),
		py("many roots", file("setup.cfg", "[tool:pytest]\npythonpath =\n", repeated{100_000, "  r{i}\n"})),
		py("long ignore rule", file(".gitignore", repeated{deep / 2, "a?"}, "\n")),
		py("many ignore rules", file(".gitignore", repeated{100_000, "*.x{i}\n"})),
		py("YAML aliases", file(".cross_file_context_links.yml", "a0: &a0 [x]\n", laughs, "ignore_patterns: *a40\n")),
		py("nested YAML", file(".cross_file_context_links.yml", "source_roots: ", repeated{deep, "["})),
		ts("nested JSON", file("tsconfig.json", repeated{2 * deep, "["})),
		ts("nested exports", file("package.json", `{"name": "other", "exports": `, repeated{9000, `{"default":`}, `"./lib.ts"`, repeated{9001, "}"})),
		ts("a config that extends itself", file("tsconfig.json", `{"extends": [`, repeated{50_000, `"./tsconfig.json",`}, `], "references": [`, repeated{50_000, `{"path": "."},`}, "]}")),
		ts("exploding globs", file("package.json", `{"workspaces": [`, globs, `]}`), file("tsconfig.json", `{"include": [`, globs, `]}`)),
		ts("YAML aliases", file("pnpm-workspace.yaml", "a0: &a0 [x]\n", laughs, "packages: *a40\n")),
		golang.shape("settings: many replacements", true, text("package m\nimport \"x1/a\"\nvar x = @function(a.B)\n"),
			file("go.mod", "module m\n", repeated{60_000, "replace x{i} => ./x{i}\n"}), file("go.work", "use (\n", repeated{100_000, "./u{i}\n"}, ")\n")),
	}
}
