package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"xfile/bench/internal/rpc"
	"xfile/internal/fixture"
	"xfile/internal/front/daemon"
	"xfile/internal/front/wire"
)

// The test binary plays both servers.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "as-xfile":
		os.Args = os.Args[:1]
		daemon.Main(daemon.LSP)
	case "as-reference":
		serveScript()
	case "as-crash":
	default:
		os.Exit(m.Run())
	}
}

const project = `
-- lib.py --
# A comment that mentions helper.
class Box:
    def open(self): ...
def helper(): ...
def other(): ...
-- app.py --
import lib
from lib import Box, helper, other
def run(loose):
    helper("other")
    other()
    Box().open()
    loose.open()
    other()
`

// script holds the line in lib.py that the reference gives for each place, all counting from 0.
var script = map[string]int{
	"app.py:3:4": 3, "app.py:5:4": 1, "app.py:5:10": 2,
	"app.py:4:4":  3,                  // not what xfile says
	"app.py:6:10": 2,                  // unknown to xfile
	"app.py:7:4":  5, "lib.py:5:4": 4, // an overload that leads to what xfile says
}

func serveScript() {
	stream := wire.NewStream(wire.Headers, os.Stdin, os.Stdout)
	for {
		message, err := stream.Read()
		if err != nil {
			return
		}
		var params struct {
			TextDocument struct{ URI string }
			Position     struct{ Line, Character int }
		}
		request := wire.Open(message)
		_ = json.Unmarshal(request.Params, &params)
		var result any
		folder, file := path.Split(params.TextDocument.URI)
		if line, ok := script[fmt.Sprint(file, ":", params.Position.Line, ":", params.Position.Character)]; ok {
			result = rpc.Object{"uri": folder + "lib.py", "range": rpc.Object{"start": rpc.Object{"line": line, "character": 4}}}
		}
		if request.IsRequest() {
			_ = stream.Write(wire.Response(request.ID, "result", result))
		}
	}
}

const report = `wrong: app.py:5:5 other: got [lib.py:5], want [lib.py:4]
missed: app.py:7:11 open: got [], want [lib.py:3]
judged 6
precision 80.0% (4 of 5)
name recall 75.0% (3 of 4)
member recall 50.0% (1 of 2)
`

// scoreXfile returns what the command prints.
func scoreXfile(arguments ...string) (string, error) {
	var out strings.Builder
	err := run(append([]string{"-show", "5", "-server", os.Args[0] + " as-xfile"}, arguments...), &out)
	return out.String(), err
}

func TestXfileIsScoredAgainstAReferenceAndItsRecordingAlike(t *testing.T) {
	t.Setenv("XFILE_HOME", t.TempDir())
	root, file := fixture.Parse(project).Write(t), filepath.Join(t.TempDir(), "answers.tsv")
	for _, flags := range [][]string{{"-reference", os.Args[0] + " as-reference", "-record", file}, {"-recording", file}} {
		if got, err := scoreXfile(append(flags, root)...); got != report || err != nil {
			t.Errorf("with %s, got %v\n%swant\n%s", flags[0], err, got, report)
		}
	}

	fixture.WriteFile(t, root, "lib.py", "def helper(): ...\n")
	if _, err := scoreXfile("-recording", file, root); err == nil || !strings.Contains(err.Error(), "not a recording of this code") {
		t.Errorf("a recording of other code gave %v", err)
	}
}

func TestAReferenceThatEndsIsAnError(t *testing.T) {
	_, err := scoreXfile("-reference", os.Args[0]+" as-crash", fixture.Parse(project).Write(t))
	if err == nil || !strings.Contains(err.Error(), "stopped answering") {
		t.Errorf("got %v", err)
	}
}

func TestAVerdictSurvivesItsRecording(t *testing.T) {
	want := verdict{places: answer{{"a b/100%20.py", 3}, {}}, onward: answer{{"c:d.py", wholeFile}}}
	got, err := parseVerdict(want.encode())
	if err != nil || !slices.Equal(got.places, want.places) || !slices.Equal(got.onward, want.onward) {
		t.Errorf("%q became %v, %v", want.encode(), got, err)
	}
}

func TestOnlyWhatReferencesAgreeOnIsJudged(t *testing.T) {
	here, a, b, outside := place{"app.py", 9}, place{"lib.py", 2}, place{"lib.py", 3}, place{}
	for name, c := range map[string]struct {
		first, second, got answer
		judged, wrong      int
	}{
		"they differ":           {answer{a}, answer{b}, answer{a}, 0, 0},
		"one is silent":         {answer{a}, nil, answer{b}, 0, 0},
		"they overlap":          {answer{a}, answer{a, b}, answer{b}, 1, 0},
		"a declaration":         {answer{here}, answer{here}, answer{a}, 0, 0},
		"a module":              {answer{{"lib.py", wholeFile}}, answer{{"lib.py", wholeFile}}, answer{a}, 0, 0},
		"a module's alias":      {answer{{"app.py", 2}}, answer{{"app.py", 2}}, answer{{"lib.py", wholeFile}}, 0, 0},
		"a library's namesake":  {answer{outside}, answer{outside}, answer{a}, 1, 1},
		"quiet about a library": {answer{outside}, answer{outside}, nil, 1, 0},
	} {
		s := compare([]site{{place: here}}, [][]verdict{{{places: c.first}, {places: c.second}}}, []answer{c.got})
		if s.judged != c.judged || len(s.wrong) != c.wrong || len(s.missed) != 0 {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

func TestSitesLeaveOutCommentsStringsAndLabels(t *testing.T) {
	var got []string
	for _, s := range sitesIn("a.ts", "/* no\nno */ const é = f('😀 no', { label: 1, ...rest }).size; // no") {
		got = append(got, fmt.Sprint(s.name, " ", s.line, ":", s.column, " ", s.isMember))
	}
	if want := []string{"é 2:12 false", "f 2:16 false", "rest 2:42 false", "size 2:50 true"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
