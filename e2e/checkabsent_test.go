package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// intoSubmodule turns a committed folder into a submodule, and returns the sandbox inside it.
func (s *sandbox) intoSubmodule(folder string) *sandbox {
	inner := s.at(s.path(folder))
	s.git("rm", "-rq", "--cached", folder)
	inner.git("init", "-q", "-b", "main")
	inner.commit()
	s.git("submodule", "-q", "add", "./"+folder, folder)
	s.git("submodule", "-q", "absorbgitdirs")
	s.commit()
	return inner
}

func TestCheckLooksIntoSubmodules(t *testing.T) {
	s := newSandbox(t, threeLibraries)
	library := s.intoSubmodule("lib")
	equal(t, s.verdict(), verdict{})
	equal(t, xfileJSON[checked](s, "check").Changed, nil)

	s.addParameters()
	broken := verdict{Broken: threeCallers}
	equal(t, s.verdict(), broken)
	library.commit()
	equal(t, s.verdict(), broken)
	equal(t, s.verdict("--staged"), verdict{})
	s.git("add", "lib")
	equal(t, s.verdict("--staged"), broken)
	s.commit()
	equal(t, s.verdict("--base", "HEAD~1..HEAD"), broken)

	s.git("rm", "-q", "lib")
	contains(t, strings.Join(s.verdict().Broken, " "), "app/main.go:3", "app/main.py:1")
}

func TestCheckLooksIntoNestedSubmodules(t *testing.T) {
	s := newSandbox(t, `
-- outer/inner/deep.py --
def deep(): pass
-- main.py --
from outer.inner.deep import deep
deep()
`)
	outer := s.intoSubmodule("outer")
	outer.intoSubmodule("inner")
	s.commit()
	s.replace("outer/inner/deep.py", "deep()", "deep(level)")
	equal(t, s.verdict(), verdict{Broken: []string{"main.py:2"}})

	outer.git("submodule", "-q", "deinit", "--force", "inner")
	equal(t, s.verdict(), verdict{Unread: []string{"outer/inner"}})
}

func TestASubmoduleThatCannotBeReadIsUnread(t *testing.T) {
	s := newSandbox(t, threeLibraries)
	s.intoSubmodule("lib")
	unread := verdict{Unread: []string{"lib"}}

	current := strings.TrimSpace(s.git("rev-parse", "HEAD:lib"))
	for _, commit := range []string{strings.Repeat("1", len(current)), current} {
		s.git("update-index", "--cacheinfo", "160000,"+commit+",lib")
		s.git("commit", "-qmMove")
	}
	equal(t, s.verdict("--base", "HEAD~1"), unread)
	equal(t, s.verdict("--base", "HEAD~2..HEAD~1"), unread)

	s.git("submodule", "-q", "deinit", "lib")
	s.addNewCallers()
	equal(t, s.verdict(), unread)
	contains(t, s.xfile("check", "--format", "github"), "::notice file=lib,", "git submodule update --init")
	s.remove(".git/modules")
	s.git("add", "app")
	equal(t, s.verdict("--staged"), unread)
}

// addNewCallers adds healthy code that imports the libraries.
func (s *sandbox) addNewCallers() {
	s.write("app/new.py", s.read("app/main.py"))
	s.write("app/new.ts", strings.ReplaceAll(s.read("app/main.ts"), "@lib", "../lib"))
	s.write("app/new.go", strings.ReplaceAll(s.read("app/main.go"), "main()", "again()"))
}

func TestASparseCheckoutIsCheckedWhole(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"--no-sparse-index", "--sparse-index", "--no-cone"} {
		t.Run(mode, func(t *testing.T) {
			s := newSandbox(t, threeLibraries)
			s.agent() // so that one process sees the cone change
			s.git("sparse-checkout", "set", mode, "app")
			s.addNewCallers()
			equal(t, s.verdict(), verdict{})
			s.replace("app/main.py", "tax(1)", "tax()")
			equal(t, s.verdict(), verdict{Broken: []string{"app/main.py:2"}})

			s.remove("app")
			s.git("checkout", "app")
			s.git("sparse-checkout", "set", mode, "lib")
			s.addParameters()
			equal(t, s.verdict(), verdict{Broken: threeCallers})
			s.git("add", "lib")
			equal(t, s.verdict("--staged"), verdict{Broken: threeCallers})
		})
	}
}

func TestWhatAPartialCloneLacksIsUnread(t *testing.T) {
	origin := newSandbox(t, threeLibraries)
	origin.replace("app/main.py", "tax(1)", "tax(2)")
	origin.commit()
	origin.git("config", "uploadpack.allowFilter", "true")
	s := origin.at(filepath.Join(origin.base, "clone"))
	origin.git("clone", "-q", "--filter=blob:none", "--sparse", "file://"+filepath.ToSlash(origin.root), s.root)
	s.git("sparse-checkout", "set", "app")
	s.addNewCallers()
	s.agent()
	libraries := []string{"lib/tax.go", "lib/tax.py", "lib/tax.ts"}
	equal(t, s.verdict(), verdict{Unread: libraries})
	equal(t, s.verdict("--base", "HEAD~1"), verdict{Unread: append([]string{"app/main.py"}, libraries...)})
	if _, err := os.Stat(s.path("lib")); err == nil {
		t.Error("the check has checked files out")
	}

	s.git("show", "HEAD:lib/tax.go", "HEAD:lib/tax.py", "HEAD:lib/tax.ts") // which downloads them
	equal(t, s.verdict(), verdict{})
}

func TestAnEditorInASparseCheckoutSeesOnlyRealBreaks(t *testing.T) {
	s := newSandbox(t, threeLibraries)
	s.git("sparse-checkout", "set", "app")
	e := s.editor()
	e.open("app/main.py")
	e.replace("app/main.py", "tax(1)", "tax()")
	e.awaitDiagnostics("app/main.py", "2: broken_use")
	equal(t, e.diagnostics("app/main.ts"), nil)
}

func TestTheHookInASparseCheckoutSeesOnlyRealBreaks(t *testing.T) {
	s := newSandbox(t, "-- shop/__init__.py --\n-- shop/tax/rates.py --\ndef rate(year): pass\n-- shop/cart/total.py --\n")
	s = s.withPatientHook()
	s.git("sparse-checkout", "set", "shop/cart")
	const text = "from shop.tax.rates import rate\nrate()\n"
	s.write("shop/cart/total.py", text)
	write := used("Write", object{"file_path": s.path("shop/cart/total.py"), "content": text})
	told := s.hook(write, object{"tool_response": object{"originalFile": "\n"}})
	contains(t, told, "total.py:2: rate lacks its argument year")
	lacks(t, told, "total.py:1")
}
