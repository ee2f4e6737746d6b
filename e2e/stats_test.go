package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"xfile/internal/base/tokens"
)

type stats struct {
	Reads, Rereads, Signatures, Breaks int
	Via                                map[string]int `json:"reads_via"`
	WithContext                        int            `json:"reads_with_context"`
	Repeats                            int            `json:"repeats_left_out"`
	Edits                              int            `json:"edits_checked"`
	TokensAdded                        int            `json:"tokens_added"`
	Warnings                           map[string]int
	ToolCalls                          map[string]int `json:"tool_calls"`
}

const statsProject = `
-- app.py --
from library import fetch
fetch("secret text")
getattr(fetch, input())()
-- library.py --
def fetch(address): ...
-- notes.txt --
Nothing.
`

func TestStatsAddUpWhatWasGiven(t *testing.T) {
	s := newSandbox(t, statsProject).withPatientHook()
	contains(t, s.xfile("stats"), "No reads are recorded")
	a := s.agent()
	s.indexed()
	_, block, _ := strings.Cut(a.read("app.py"), "\n\n")
	a.read("app.py")
	a.call("read_with_context", object{"filepath": "notes.txt"})
	added := s.hook(s.readEvent("app.py")) + "\n"
	s.hook(s.readEvent("app.py"))
	s.xfile("read", "app.py")
	s.otherProject("other", statsProject).xfile("read", "app.py")

	equal(t, xfileJSON[stats](s, "stats"), stats{Reads: 6, Via: map[string]int{"mcp": 3, "hook": 2, "command": 1}, WithContext: 4, Rereads: 2,
		Signatures: 4, Repeats: 1, TokensAdded: 3*tokens.Count(block) + tokens.Count(added),
		Warnings: map[string]int{"dynamic_dispatch": 1}, ToolCalls: map[string]int{"read_with_context": 3}})
	contains(t, s.xfile("stats", "--days", "1"), "2 (33%): app.py 2", "Cache hits    6 (100%)", "Latency       median ")
	contains(t, s.xfileFails(2, "stats", "--days", "0"), "days must be")

	context, warnings := s.read(filepath.Join(s.home, "logs", "context.jsonl")), s.read(filepath.Join(s.home, "logs", "warnings.jsonl"))
	contains(t, context, `"file":"app.py"`, `"targets":[{"symbol":"library.py::fetch","line":1,"cache_age_seconds":`, `"cache_hit":false`)
	contains(t, warnings, `"file":"app.py","line":3,"kind":"dynamic_dispatch"`)
	lacks(t, context+warnings, "secret", "address", "getattr")
}

func TestEachLogCanBeTurnedOff(t *testing.T) {
	project := newSandbox(t, statsProject)
	for key, kept := range map[string]string{"enable_injection_logging": "warnings.jsonl", "enable_warning_logging": "context.jsonl"} {
		s := project.withHome(key)
		s.write(".cross_file_context_links.yml", key+": false\n")
		contains(t, s.xfile("read", "app.py"), "def fetch(address)")
		files, err := os.ReadDir(filepath.Join(s.home, "logs"))
		must(t, err)
		if len(files) != 1 || files[0].Name() != kept {
			t.Errorf("with %s off, the logs are %v", key, files)
		}
	}
}
