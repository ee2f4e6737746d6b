package e2e

import (
	"runtime"
	"strings"
	"testing"
)

type sarifLog struct {
	Version string
	Runs    []struct {
		Tool struct {
			Driver struct{ Rules []struct{ ID string } }
		}
		Results []struct {
			RuleID, Level string
			RuleIndex     int
			Locations     []struct {
				PhysicalLocation struct {
					ArtifactLocation struct{ URI string }
					Region           struct{ StartLine int }
				}
			}
		}
	}
}

func TestCheckPrintsForOtherTools(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its file names have colons and line ends")
	}
	s := newSandbox(t, `
-- lib.py --
def sure(): pass
def perhaps(): return "a body of its own"
-- doubt.py --
import lib
try:
    lib.perhaps()
except AttributeError:
    pass
`)
	s.write("a:b, 100%\n.py", "import lib\nlib.sure()\n")
	s.commit()
	contains(t, s.xfile("check", "--format", "sarif"), `"results":[]`)
	equal(t, s.xfile("check", "--format", "github"), "")

	s.git("update-index", "--add", "--cacheinfo", "160000,"+strings.TrimSpace(s.git("rev-parse", "HEAD"))+",vendored")
	s.write("lib.py", "def sure(): pass\n")
	contains(t, s.xfile("check", "--format", "github"), "::warning file=doubt.py,line=3,", "\n::notice file=vendored,title=xfile unread::")

	s.write("lib.py", "def sure(now): pass\n")
	github := s.run("xfile", "check", "--format", "github")
	equal(t, github.code, 1)
	contains(t, github.stdout, "::error file=a%3Ab%2C 100%25%0A.py,line=2,", "::sure lacks its argument now\n")

	printed := s.run("xfile", "check", "--format", "sarif")
	log := decode[sarifLog](t, printed.stdout)
	var got []any
	for _, result := range log.Runs[0].Results {
		equal(t, log.Runs[0].Tool.Driver.Rules[result.RuleIndex].ID, result.RuleID)
		at := result.Locations[0].PhysicalLocation
		got = append(got, result.Level, at.ArtifactLocation.URI, at.Region.StartLine)
	}
	equal(t, []any{printed.code, log.Version}, []any{1, "2.1.0"})
	equal(t, got, []any{"error", "a%3Ab,%20100%25%0A.py", 2, "warning", "doubt.py", 3, "note", "vendored", 0})

	equal(t, s.run("xfile", "check", "--format", "json").stdout, s.run("xfile", "check", "--json").stdout)
	contains(t, s.run("xfile", "check", "--format", "json", "--base", "nowhere").stdout, `"NOT_FOUND"`)
	contains(t, s.xfileFails(2, "check", "--format", "xml"), "text, json, sarif, github")
	contains(t, s.xfileFails(2, "check", "--format", "sarif", "--json"), "two formats")
}

func TestOtherToolsGetEveryBreak(t *testing.T) {
	const count = 1200
	s := sandboxOf(t, map[string]string{"lib.py": "def f(): pass\n", "main.py": "from lib import f\n" + strings.Repeat("f()\n", count)})
	s.agent() // the shared process limits what it tells an agent
	s.replace("lib.py", "f()", "f(x)")
	equal(t, strings.Count(s.run("xfile", "check", "--format", "github").stdout, "::error "), count)
	equal(t, len(decode[checked](t, s.run("xfile", "check", "--json").stdout).Breaks), count)
}
