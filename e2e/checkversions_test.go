package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// threeLibraries has a library in each language under lib, and a caller of each under app.
const threeLibraries = `
-- go.mod --
module example.test/shop
-- tsconfig.json --
{"compilerOptions": {"paths": {"@lib/*": ["./lib/*"]}}}
-- lib/tax.py --
def tax(amount):
    pass
-- lib/tax.ts --
export function tax(amount: number) {}
-- lib/tax.go --
package lib

func Tax(amount int) {}
-- app/main.py --
from lib.tax import tax
tax(1)
-- app/main.ts --
import { tax } from "@lib/tax"
tax(1)
-- app/main.go --
package main

import "example.test/shop/lib"

func main() { lib.Tax(1) }
`

var threeCallers = []string{"app/main.go:5", "app/main.py:2", "app/main.ts:2"}

// addParameters breaks the callers of the libraries in a folder.
func (s *sandbox) addParameters() {
	s.replace("lib/tax.py", "amount", "amount, rate")
	s.replace("lib/tax.ts", "amount: number", "amount: number, rate: number")
	s.replace("lib/tax.go", "amount int", "amount, rate int")
}

// verdict is where a check finds breaks and doubts, and what it could not read.
type verdict struct{ Broken, Doubted, Unread []string }

func (s *sandbox) verdict(flags ...string) (v verdict) {
	s.t.Helper()
	result := s.run("xfile", append([]string{"check", "--json"}, flags...)...)
	record := decode[struct {
		checked
		Unseen []struct {
			Kind   string
			Places []string
		}
	}](s.t, result.stdout)
	for _, use := range record.Breaks {
		v.Broken = append(v.Broken, use.At)
	}
	for _, use := range record.UsedHere {
		v.Doubted = append(v.Doubted, use.At)
	}
	for _, unseen := range record.Unseen {
		if unseen.Kind == "unread" {
			v.Unread = append(v.Unread, unseen.Places...)
		}
	}
	slices.Sort(v.Unread)
	v.Broken, v.Doubted = slices.Compact(v.Broken), slices.Compact(v.Doubted)
	equal(s.t, []any{result.code, result.stderr}, []any{min(len(v.Broken), 1), ""})
	return v
}

func TestCheckStagedSeesOnlyTheIndex(t *testing.T) {
	s := newSandbox(t, threeLibraries)
	s.addParameters()
	equal(t, s.verdict("--staged"), verdict{})

	s.git("add", "lib")
	s.git("restore", "--source=HEAD", "lib")
	s.write("go.mod", "module example.test/other\n")
	s.remove("tsconfig.json")
	equal(t, s.verdict("--staged"), verdict{Broken: threeCallers})
	equal(t, callJSON[checked](s.agent(), "check_changes", object{"staged": true}).BreakCount, 3)

	// The function moves to a file that the commit would lack.
	s.git("reset", "-q", "--hard")
	s.write("lib/moved.go", s.read("lib/tax.go"))
	s.write("lib/tax.go", "package lib\n")
	s.git("add", "lib/tax.go")
	s.git("add", "--intent-to-add", "lib/moved.go")
	equal(t, s.verdict(), verdict{})
	equal(t, s.verdict("--staged"), verdict{Broken: []string{"app/main.go:5"}})
}

func TestCheckStagedStopsACommitOfAllFiles(t *testing.T) {
	s := newSandbox(t, threeLibraries)
	s.agent() // the shared process must not answer from the checkout's own index
	s.write(".git/hooks/pre-commit", "#!/bin/sh\nexec xfile check --staged\n")
	must(t, os.Chmod(s.path(".git/hooks/pre-commit"), 0o755))
	commit := func(arguments ...string) outcome {
		always := []string{"-c", "user.name=a", "-c", "user.email=a@example.test", "commit", "-mWork"}
		return s.run(requireTool(t, "git"), append(always, arguments...)...)
	}
	s.addParameters()
	refused := commit("-a")
	equal(t, refused.code, 1)
	contains(t, refused.stderr, threeCallers...)
	equal(t, commit("--allow-empty").code, 0)
}

func TestCheckStagedSaysWhyItCannot(t *testing.T) {
	s := newSandbox(t, threeLibraries)
	contains(t, s.withEnv("GIT_INDEX_FILE=nowhere").xfileFails(1, "check", "--staged"), "GIT_INDEX_FILE")
	contains(t, s.xfileFails(2, "check", "--staged", "--base", "HEAD..HEAD"), "two commits")

	s.replace("lib/tax.py", "pass", "return 1")
	s.git("stash", "-q")
	s.replace("lib/tax.py", "pass", "return 2")
	s.commit()
	equal(t, s.run(requireTool(t, "git"), "stash", "pop").code, 1)
	contains(t, s.xfileFails(1, "check", "--staged"), "lib/tax.py has an unresolved conflict")

	s.remove(".git")
	contains(t, s.xfileFails(1, "check", "--staged"), "not a git checkout")
	s.git("init", "-q")
	equal(t, s.verdict("--staged"), verdict{})
	s.replace("app/main.py", "tax(1)", "tax()")
	s.write("lib/tax.py", "def tax(amount): pass\n")
	s.git("add", "app/main.py", "lib/tax.py")
	equal(t, s.verdict("--staged"), verdict{Broken: []string{"app/main.py:2"}})
}

func TestCheckComparesTwoCommits(t *testing.T) {
	s := newSandbox(t, threeLibraries)
	s.git("switch", "-qc", "feature")
	s.addParameters()
	s.commit()
	s.git("switch", "-q", "main")
	s.write("later.py", "def later(): pass\n")
	s.commit()
	s.remove("app")

	equal(t, s.verdict("--base", "main..feature"), verdict{Broken: threeCallers})
	equal(t, s.verdict("--base", "HEAD~1.."), verdict{})
	a := s.agent()
	changed := func(base string) int { return len(callJSON[checked](a, "check_changes", object{"base": base}).Changed) }
	equal(t, []int{changed("main..feature"), changed("main...feature"), changed("...feature"), changed("feature...")}, []int{4, 3, 3, 1})
	for _, base := range []string{"mian..feature", "main..faeture", "main....feature", "main..--all"} {
		a.fails("NOT_FOUND", "check_changes", object{"base": base})
	}
	unrelated := strings.TrimSpace(s.git("commit-tree", "-mAlone", "HEAD^{tree}"))
	contains(t, s.xfileFails(1, "check", "--base", unrelated+"...main"), "no commit in common")
}

func TestACommitIsReadLikeTheDisk(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs symlinks")
	}
	s := newSandbox(t, threeLibraries)
	s.symlink("alias", "lib")
	s.symlink("loop", "loop")
	s.symlink("outside.py", filepath.Join(s.base, "secret.py"))
	s.write("odd\tname é.py", "from alias.tax import tax\ntax(1)\n")
	s.write("skipped/old.py", s.read("app/main.py"))
	s.write(".cross_file_context_links.yml", "ignore_patterns: [skipped]\n")
	s.commit()
	s.replace("lib/tax.py", "amount", "amount, rate")
	want := s.verdict()
	s.commit()
	equal(t, s.verdict("--base", "HEAD~1..HEAD"), want)
	contains(t, strings.Join(want.Broken, " "), "app/main.py:2")
	lacks(t, strings.Join(want.Broken, " "), "skipped")
}

func TestTheEarlierSideHasItsOwnProjectFiles(t *testing.T) {
	s := newSandbox(t, threeLibraries+`
-- next/tax.ts --
export function tax(amount: number, rate: number) {}
-- next/go.mod --
module example.test/rates
-- next/rates.go --
package rates

func Rate(year int) {}
-- old/go.mod --
module example.test/rates
-- old/rates.go --
package rates

func Rate() {}
-- app/rates.go --
package main

import "example.test/rates"

func rate() { rates.Rate() }
-- pyproject.toml --
[tool.pyright]
extraPaths = ["old"]
-- old/fees.py --
def fee(): pass
-- next/fees.py --
def fee(year): pass
-- app/fees_due.py --
from fees import fee
fee()
`)
	s.write("go.mod", s.read("go.mod")+"replace example.test/rates => ./old\n")
	s.commit()
	s.replace("tsconfig.json", "./lib/", "./next/")
	s.replace("go.mod", "./old", "./next")
	s.replace("pyproject.toml", "old", "next")
	want := verdict{Broken: []string{"app/fees_due.py:2", "app/main.ts:2", "app/rates.go:5"}}
	equal(t, s.verdict(), want)
	s.git("add", "-A")
	equal(t, s.verdict("--staged"), want)
	s.commit()
	equal(t, s.verdict(), verdict{})
}

func TestAProjectFileCanCutAnImportOff(t *testing.T) {
	s := newSandbox(t, threeLibraries+`
-- package.json --
{"workspaces": ["kit"]}
-- kit/package.json --
{"name": "kit", "exports": {".": "./kit.ts"}}
-- kit/kit.ts --
export const kit = 1
-- app/look.css --
-- app/page.ts --
import { kit } from "kit"
import "./look.css"
-- pyproject.toml --
[tool.pyright]
extraPaths = ["old"]
-- old/fees.py --
-- app/due.py --
import fees
`)
	s.agent()
	for _, c := range []struct {
		file, text string
		want       verdict
	}{
		{"go.mod", "module example.test/store\n", verdict{Broken: []string{"app/main.go:3"}}},
		{"go.mod", "module example.test/store\nrequire example.test/shop v1.0.0\n", verdict{}},
		{"tsconfig.json", "{}", verdict{Broken: []string{"app/main.ts:1"}}},
		{"tsconfig.json", `{"extends": "./.generated/tsconfig.json"}`, verdict{Doubted: []string{"app/main.ts:1"}}},
		{"tsconfig.json", "{", verdict{Unread: []string{"tsconfig.json"}}},
		{"kit/package.json", `{"name": "kit", "exports": {"./kit": "./kit.ts"}}`, verdict{Broken: []string{"app/page.ts:1"}}},
		{"package.json", `{"dependencies": {"kit": "^1.0.0"}}`, verdict{}},
		{"pyproject.toml", "[project]\n", verdict{Doubted: []string{"app/due.py:1"}}},
	} {
		t.Log(c.file, c.text)
		original := s.read(c.file)
		s.write(c.file, c.text)
		equal(t, s.verdict(), c.want)
		s.write(c.file, original)
	}
	s.remove("app/look.css")
	equal(t, s.verdict(), verdict{Broken: []string{"app/page.ts:2"}})
}

func TestWhatAVersionIgnoresIsNotMissing(t *testing.T) {
	s := newSandbox(t, "-- .gitignore --\napi/\n")
	s.write("main.ts", `import "./api/client"`+"\n"+`import "./untracked"`+"\n")
	s.write("untracked.ts", "")
	s.git("add", "main.ts")
	s.remove(".gitignore")
	equal(t, s.verdict("--staged"), verdict{Broken: []string{"main.ts:2"}})
}
