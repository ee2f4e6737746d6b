package e2e

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"xfile/tasks"
)

// A linkScenario makes a link in its first sketch, goes through the others, and ends with
// the link where it wants it. See dialect for sketches.
type linkScenario struct {
	name, link, want string
	sketches         []string
}

const (
	usualApp    = " | app: main>lib.load"
	usualSketch = "lib: first load:parse last" + usualApp
	classSketch = "lib: Store{open,save:write,shut} | app: main>lib.Store.save"
)

func fromUsual(name, want string, sketches ...string) linkScenario {
	return linkScenario{name, "lib::load", want, append([]string{usualSketch}, sketches...)}
}

var linksThatFollow = []linkScenario{
	fromUsual("edited and pushed down", "ok lib::load", "lib: extra first more load:other last"+usualApp),
	fromUsual("renamed", "moved lib::read", "lib: first read:parse last | app: main>lib.read"),
	fromUsual("renamed and reordered, its caller not yet", "moved lib::read", "lib: read:parse last first"+usualApp),
	fromUsual("renamed and edited, its caller not yet", "moved lib::read", "lib: first read:parse+ last"+usualApp),
	fromUsual("moved", "moved util::load", "lib: first last | util: load:parse | app: main>util.load"),
	fromUsual("moved and renamed", "moved util::read", "lib: first last | util: read:parse | app: main>util.read"),
	fromUsual("moved and edited", "moved util::load", "lib: first last | util: load:parse+"),
	fromUsual("moved and rewritten", "moved util::load", "lib: first last | util: load:other | app: main>util.load"),
	fromUsual("moved, with new code in its slot", "moved util::load", "lib: first fresh last | util: load:parse | app: main>util.load,lib.fresh"),
	fromUsual("renamed and rewritten", "moved lib::read", "lib: first read:other last | app: main>lib.read"),
	fromUsual("renamed and rewritten, with a helper", "moved lib::read", "lib: first helper read:other last | app: main>lib.read"),
	fromUsual("renamed, while new code takes its name", "moved lib::read", "lib: first read:parse last load:other | app: main>lib.read"),
	fromUsual("rewritten, with its old text kept beside it", "ok lib::load", "lib: first load:other legacy:parse last"+usualApp),
	fromUsual("its file moved", "moved core::load", "core: first load:parse last | app: main>core.load"),
	fromUsual("copied, and then deleted", "moved util::load", usualSketch+" | util: load:parse", "lib: first last | util: load:parse | app: main>util.load"),
	fromUsual("succeeded step by step", "moved lib::read", "lib: first load:parse read:other last"+usualApp,
		"lib: first load:parse read:other last | app: main>lib.read", "lib: first read:other last | app: main>lib.read"),
	fromUsual("deleted, and back", "ok lib::load", "lib: first last", usualSketch),
	fromUsual("renamed, and its name reused", "moved lib::read", "lib: first read:parse last | app: main>lib.read", "lib: first read:parse+ last | util: load:other"),
	{"a stub is written and renamed, while another appears", "lib::load", "moved lib::read", []string{
		"lib: first load:stub last" + usualApp, "lib: first read:parse last later:stub | app: main>lib.read"}},
	{"moved beside a twin that stays", "lib::load", "moved util::load", []string{
		usualSketch + " | old: load:parse", "lib: first last | old: load:parse | util: load:parse"}},
	{"moved together with its twin", "lib::load", "moved core::load", []string{"lib: load:parse copy:parse", "core: load:parse copy:parse"}},
	{"a method renamed", "lib::Store.save", "moved lib::Store.put", []string{classSketch, "lib: Store{open,put:write,shut} | app: main>lib.Store.put"}},
	{"its class renamed", "lib::Store.save", "moved lib::Vault.save", []string{classSketch, "lib: Vault{open,save:write,shut} | app: main>lib.Vault.save"}},
	{"its class renamed and its body rewritten", "lib::Store.save", "moved lib::Vault.save", []string{classSketch, "lib: Vault{open,save:other,shut}"}},
	{"its class moved", "lib::Store.save", "moved util::Store.save", []string{classSketch, "lib: first | util: Store{open,save:write,shut}"}},
	{"a class renamed", "lib::Store", "moved lib::Vault", []string{classSketch, "lib: Vault{open,save:write,shut} | app: main>lib.Vault.save"}},
	{"a line, in a function that is renamed", "lib@do_parse_c", "moved lib::read", []string{usualSketch, "lib: extra first read:parse last"}},
	{"a file moved", "lib", "moved core", []string{usualSketch, "core: first load:parse last"}},
	{"a file moved, and its path reused", "lib", "moved core", []string{"lib: load:parse", "core: load:parse | lib: save:other"}},
	{"a file rewritten beside its twin", "lib", "ok lib", []string{"lib: load:parse | core: load:parse", "core: load:parse | lib: save:other"}},
	{"a file moved and edited", "lib", "moved core", []string{usualSketch, "core: first load:parse+ last"}},
}

var linksThatGetLost = []linkScenario{
	fromUsual("deleted", "lost", "lib: first last"),
	fromUsual("its file deleted", "lost", "app: main"),
	fromUsual("replaced by unrelated code", "lost", "lib: first fresh last | app: main>lib.first"),
	fromUsual("replaced by code that others call", "lost", "lib: first fresh last | app: main other>lib.fresh"),
	fromUsual("split in two", "lost", "lib: first head:parse<1 tail:parse<2 last | app: main>lib.head,lib.tail"),
	fromUsual("split, with one half further down", "lost", "lib: first head:parse<1 last tail:parse<2 | app: main>lib.head,lib.tail"),
	fromUsual("split, with one half in another file", "lost", "lib: first head:parse<1 last | util: tail:parse<2 | app: main>lib.head,util.tail"),
	fromUsual("copied twice and deleted", "lost", "lib: first last | one: load:parse | two: load:parse"),
	fromUsual("deleted, while an unrelated namesake appears", "lost", "lib: first last | util: load:other"),
	fromUsual("deleted, while a namesake of the same pattern appears", "lost", "lib: first last | util: load:parse~"),
	{"deleted, with a twin", "lib::load", "lost", []string{usualSketch + " | old: copy:parse", "lib: first last | old: copy:parse | app: main>old.copy"}},
	{"deleted, with a namesake", "lib::load", "lost", []string{usualSketch + " | old: load:parse+", "lib: first last | old: load:parse+ | app: main>old.load"}},
	{"deleted, while its twin moves", "lib::load", "lost", []string{usualSketch + " | old: load:parse", "lib: first last | older: load:parse"}},
	{"deleted, while its twin is renamed", "lib::load", "lost", []string{"lib: first load:parse last copy:parse", "lib: first last clone:parse"}},
	{"deleted, while a lookalike takes its slot", "lib::load", "lost", []string{"lib: first load:parse last copy:parse+", "lib: first copy:parse+ last"}},
	{"deleted, while what its caller also called takes its slot", "lib::load", "lost", []string{
		"lib: first load:parse last check | app: main>lib.load,lib.check", "lib: first check last | app: main>lib.check"}},
	{"replaced by code that one of three callers calls", "lib::load", "lost", []string{
		usualSketch + " | two: second>lib.load | three: third>lib.load", "lib: first fresh last | app: main>lib.fresh | two: second | three: third"}},
	{"a stub is deleted, while another appears", "lib::load", "lost", []string{"lib: first load:stub last", "lib: first last later:stub"}},
	{"a method deleted, with a namesake in another class", "lib::Store.save", "lost", []string{
		"lib: Store{open,save:write} Cache{open,save:write}", "lib: Store{open} Cache{open,save:write}"}},
	{"its class deleted, with one like it beside it", "lib::Store.save", "lost", []string{
		"lib: Store{open,save:write} Cache{open,save:other}", "lib: Cache{open,save:other}"}},
	{"a file deleted, with a twin", "lib", "lost", []string{"lib: load:parse | old: load:parse", "old: load:parse"}},
	{"a file deleted, while its twin moves", "lib", "lost", []string{"lib: load:parse | old: load:parse", "older: load:parse"}},
	{"a file split in two", "lib", "lost", []string{"lib: first last", "one: first | two: last"}},
}

// Only a process that sees each step can know these.
var linksThatNeedWatching = []linkScenario{
	fromUsual("rewritten, renamed and moved in turn", "moved util::read",
		"lib: first load:other last", "lib: first read:other last", "lib: first last | util: read:other"),
	fromUsual("renamed, and its name reused in its file", "moved lib::read", "lib: first read:parse last", "lib: load:other first read:parse last"),
	fromUsual("renamed, deleted, and its first name reused", "lost", "lib: first read:parse last", "lib: first last", "lib: first last load:other"),
	fromUsual("cloned, and deleted later", "lost", "lib: first load:parse copy:parse+ last"+usualApp, "lib: first copy:parse+ last"),
	{"a file moved, deleted, and its first path reused", "lib", "lost", []string{"lib: load:parse", "core: load:parse", "lib: other"}},
}

// stage plays scenarios in one sandbox, each after the other.
type stage struct {
	*sandbox
	dialect
	// agent is nil if no process is to run between the commands.
	agent *agent
	pid   int
	shown map[string]string
	beats int
}

func (s *stage) show(sketch string) {
	if s.agent != nil { // it would take half of a step for a state of its own
		if s.pid == 0 {
			s.pid = s.status().PID
		}
		defer s.pause(s.pid)()
	}
	files := s.files(sketch)
	for name, content := range files {
		s.write(name, content)
	}
	for name := range s.shown {
		if _, stays := files[name]; !stays {
			s.remove(name)
		}
	}
	s.shown = files
}

// caughtUp waits until the process has anchored the present state. It links a task of its
// own, so the one change that it can wait for comes after all the others.
func (s *sandbox) caughtUp(a *agent, beat int) {
	s.t.Helper()
	s.write("beat.py", fmt.Sprintf("def beat%d(): return %[1]d\n", beat))
	id := a.create(object{"title": "Beat", "file_references": "beat.py"}).ID
	s.write("beat.py", fmt.Sprintf("def beat%d(): return -%[1]d\n", beat))
	registry := tasks.Open(s.home)
	defer func() { must(s.t, registry.Close()) }()
	project, err := registry.ByID(s.t.Context(), callJSON[struct{ ID string }](a, "get_project_info", nil).ID)
	must(s.t, err)
	eventually(s.t, true, func() bool {
		links, err := project.Links(s.t.Context(), tasks.Task{ID: id})
		return err == nil && len(links[0].Anchors) > 1
	})
	a.call("delete_task", object{"task_id": id})
}

func (s *stage) reference(link string) string {
	if module, word, found := strings.Cut(link, "@"); found {
		before, _, _ := strings.Cut(s.shown[module+s.extension], word)
		return fmt.Sprintf("%s%s:%d", module, s.extension, strings.Count(before, "\n")+1)
	}
	module, _, _ := strings.Cut(link, "::")
	return module + s.extension + link[len(module):]
}

// play returns the link at the end of a scenario.
func (s *stage) play(scenario linkScenario) codeLink {
	s.show(scenario.sketches[0])
	var created task
	if reference := s.reference(scenario.link); s.agent != nil {
		created = s.agent.create(object{"title": scenario.name, "file_references": reference})
		defer s.agent.call("delete_task", object{"task_id": created.ID})
	} else {
		created = xfileJSON[task](s.sandbox, "task", "add", scenario.name, "--at", reference)
	}
	equal(s.t, created.Links[0].State, "ok")
	for _, sketch := range scenario.sketches[1:] {
		if s.agent != nil && len(scenario.sketches) > 2 { // such a scenario needs every state seen, the first too
			s.beats++
			s.caughtUp(s.agent, s.beats)
		}
		s.show(sketch)
	}
	if s.agent != nil {
		return s.agent.task(created.ID).Links[0]
	}
	return s.shownTask(created.ID).Links[0]
}

func (s *stage) check(scenarios []linkScenario) {
	for _, scenario := range scenarios {
		link := s.play(scenario)
		got, line := link.State, 1
		if link.State != "lost" {
			got += " " + strings.TrimSuffix(strings.TrimSuffix(link.Path, s.extension)+"::"+link.Symbol, "::")
		}
		if name := link.Symbol[strings.LastIndex(link.Symbol, ".")+1:]; link.State != "lost" && name != "" {
			line += slices.IndexFunc(strings.Split(s.shown[link.Path], "\n"), regexp.MustCompile(`\b`+name+`\b`).MatchString)
		}
		if got != scenario.want || link.Line != line {
			s.t.Errorf("%s: got %s at line %d, want %s at line %d", scenario.name, got, link.Line, scenario.want, line)
		}
	}
}

func TestLinksFollowTheirCodeOrAreLost(t *testing.T) {
	t.Parallel()
	const module = "-- go.mod --\nmodule app\n"
	for _, d := range dialects {
		t.Run(d.name+" while xfile runs", func(t *testing.T) {
			s := newSandbox(t, module)
			(&stage{sandbox: s, dialect: d, agent: s.planner()}).check(slices.Concat(linksThatFollow, linksThatGetLost, linksThatNeedWatching))
		})
		t.Run(d.name+" while it does not", func(t *testing.T) {
			(&stage{sandbox: newSandbox(t, module), dialect: d}).check(slices.Concat(linksThatFollow, linksThatGetLost))
		})
	}
}

func (l codeLink) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s:%d %s", l.State, l.Path, l.Line, l.Symbol))
}

func TestLinksInFormsThatOnlySomeFilesHave(t *testing.T) {
	const notes = "# Plan\n\n- ship\n- test\n\n# Later\n\n- test\n- rest\n"
	const work = "(data):\n    rows = parse(data, strict=True)\n    return summarise(rows, limit=10)\n"
	s := newSandbox(t, "")
	a := s.planner()
	for _, c := range []struct{ name, reference, before, after, want string }{
		{"a line pushed down", "a.md:3", notes, "Intro\n\n" + notes, "ok a.md:5"},
		{"a line edited", "a.md:3", notes, strings.Replace(notes, "ship", "ship it", 1), "ok a.md:3"},
		{"a line deleted", "a.md:3", notes, strings.Replace(notes, "- ship\n", "", 1), "lost a.md:1"},
		{"a repeated line pushed onto its double", "a.md:8", notes, "1\n2\n3\n4\n" + notes, "ok a.md:12"},
		{"a repeated line deleted", "a.md:4", notes, strings.Replace(notes, "- test\n", "", 1), "lost a.md:1"},
		{"a blank line", "a.md:5", notes, "Intro\n" + notes, "ok a.md:6"},
		{"a range", "a.py:2-3", "def load" + work, "import os\ndef load" + work, "ok a.py:2 load"},
		{"line ends changed", "a.py::load", "def load" + work, "\ufeff" + strings.ReplaceAll("def read"+work, "\n", "\r\n"), "moved a.py:1 read"},
		{"an alias left behind", "a.py::load", "def load" + work, "def read" + work + "load = read\n", "moved a.py:1 read"},
		{"a constant renamed", "a.py::B", "A = 1\nB = 2\nC = 3\n", "A = 1\nD = 2\nC = 3\n", "moved a.py:2 D"},
		{"a constant deleted beside an equal one", "a.py::B", "A = 1\nB = 2\nC = 3\nE = 2\n", "A = 1\nE = 2\nC = 3\n", "lost a.py:1 B"},
		{"a syntax error above it", "a.py::load", "def load" + work, "def broken(:\n    pass\ndef load" + work, "ok a.py:3 load"},
		{"one of two of a name pushed down", "a.go:3", "package a\nfunc init() { one() }\nfunc init() { two() }\n",
			"package a\nfunc init() { zero() }\nfunc init() { one() }\nfunc init() { two() }\n", "ok a.go:4 init"},
		{"one of two of a name deleted", "a.go:3", "package a\nfunc init() { one() }\nfunc init() { two() }\n", "package a\nfunc init() { one() }\n", "lost a.go:1 init"},
		{"two of a name both rewritten", "a.go:3", "package a\nfunc init() { one() }\nfunc init() { two() }\n",
			"package a\nfunc init() { three() }\nfunc init() { four() }\n", "ok a.go:3 init"},
		{"a function turned into an arrow", "a.ts::load", "export function load(a) { return a }\n", "\nexport const load = (a) => a\n", "ok a.ts:2 load"},
	} {
		file := tasks.ParseReference(c.reference).Path
		s.write(file, c.before)
		id := a.create(object{"title": c.name, "file_references": c.reference}).ID
		if s.write(file, c.after); a.task(id).Links[0].String() != c.want {
			t.Errorf("%s: got %s, want %s", c.name, a.task(id).Links[0], c.want)
		}
		a.call("delete_task", object{"task_id": id})
		s.remove(file)
	}
}

func TestALinkIsLostOnABranchWithoutItsCodeAndComesBack(t *testing.T) {
	t.Parallel()
	for _, d := range dialects {
		t.Run(d.name, func(t *testing.T) {
			s := &stage{sandbox: newSandbox(t, "-- go.mod --\nmodule app\n"), dialect: d}
			s.show("lib: first last")
			s.commit()
			s.git("checkout", "-q", "-b", "feature")
			s.show(usualSketch)
			s.commit()
			s.xfile("task", "add", "Tidy", "--at", s.reference("lib::load"))
			stateOn := func(branch string) string {
				s.git("checkout", "-q", branch)
				return s.shownTask(1).Links[0].State
			}
			equal(t, []string{stateOn("main"), stateOn("feature")}, []string{"lost", "ok"})

			a := s.planner()
			equal(t, stateOn("main"), "lost")
			s.caughtUp(a, 1)
			contains(t, a.read("lib"+d.extension), `Tasks: #1 todo "Tidy" (lost link load)`)
			contains(t, a.call("audit_workspace_integrity", nil), `"lost_links":[{"task_id":1,"title":"Tidy","found":["lib`+d.extension+`::load"]}]`)
			equal(t, stateOn("feature"), "ok")
		})
	}
}

func TestEachWorktreeShowsATaskInItsOwnPlace(t *testing.T) {
	t.Parallel()
	for _, d := range dialects {
		t.Run(d.name, func(t *testing.T) {
			main := &stage{sandbox: newSandbox(t, "-- go.mod --\nmodule app\n"), dialect: d}
			main.show(usualSketch)
			main.commit()
			other := &stage{sandbox: main.worktree("../other", "other"), dialect: d, shown: main.shown}
			main.xfile("task", "add", "Tidy", "--at", main.reference("lib::load"))
			other.show("lib: first read:parse last | app: main>lib.read")
			names := func() []string {
				return []string{main.shownTask(1).Links[0].Symbol, other.shownTask(1).Links[0].Symbol}
			}
			equal(t, names(), []string{"load", "read"})

			here, there := main.planner(), other.planner()
			other.caughtUp(there, 1)
			main.show("lib: first load:other last" + usualApp)
			main.caughtUp(here, 2)
			other.show("lib: load:unrelated first read:parse+ last | app: main>lib.read")
			other.caughtUp(there, 3)
			equal(t, names(), []string{"load", "read"})
			contains(t, here.read("lib"+d.extension), `Tasks: #1 todo "Tidy" (load)`)
			contains(t, there.read("lib"+d.extension), `Tasks: #1 todo "Tidy" (read)`)
		})
	}
}

func TestAFileEntityLinksItsTasksToCode(t *testing.T) {
	s := newChatbot(t)
	a := s.planner()
	a.create(object{"title": "Review"})
	a.call("create_entity", object{"entity_type": "file", "name": "Retries", "identifier": "/retry.py"})
	a.call("link_entity_to_task", object{"task_id": 1, "entity_id": 1})
	equal(t, a.task(1).Links, []codeLink{{Reference: "/retry.py", Path: "retry.py", Line: 1, State: "ok", EntityID: 1}})
	s.git("mv", "retry.py", "net/again.py")
	equal(t, a.task(1).Links[0].String(), "moved net/again.py:1")
	contains(t, a.read("net/again.py"), `Tasks: #1 todo "Review"`)
	a.call("unlink_entity_from_task", object{"task_id": 1, "entity_id": 1})
	lacks(t, a.read("net/again.py"), "Tasks:")
}

func TestALinkToMissingCodeIsLostUntilItExists(t *testing.T) {
	s := newChatbot(t)
	a := s.planner()
	created := a.create(object{"title": "Add it", "file_references": []string{"retry.py::retry_with_backof", "jobs.py::nightly", "retry.py:900"}})
	contains(t, strings.Join(created.Warnings, "\n"), "the nearest is retry_with_backoff", "no such file", "no such line")
	s.write("jobs.py", "\ndef nightly(): pass\n")
	equal(t, a.task(1).Links[1].String(), "ok jobs.py:2 nightly")
	contains(t, s.xfile("task", "link", "1", "retry.py:6", "--instead-of", "retry.py::retry_with_backof"), "at retry.py:4 retry_with_backoff")
}

func TestALinkReadsNothingThatIsNotServed(t *testing.T) {
	s := newSandbox(t, "-- .gitignore --\nkeys.txt\n-- .env --\nTOKEN=hunter2\n-- keys.txt --\nhunter2\n")
	outside := s.path("../outside.py")
	must(t, os.WriteFile(outside, []byte("def hidden(key='hunter2'): pass\n"), 0o600))
	s.symlink("linked.py", outside)
	a := s.planner()
	for _, reference := range []string{".env", ".env:1", "keys.txt:1", ".git/config", outside, outside + "::hidden", "../outside.py:1", "linked.py", "linked.py::hidden"} {
		created := a.call("create_task", object{"title": "Look", "file_references": reference})
		briefing := a.call("get_task_context", object{"task_id": decode[task](t, created).ID})
		lacks(t, created+briefing, "hunter2", "[core]")
	}
}

// shownTask asks the command line, which starts no process.
func (s *sandbox) shownTask(id int) task {
	s.t.Helper()
	return xfileJSON[struct {
		Task task `json:"current_task"`
	}](s, "task", "show", strconv.Itoa(id)).Task
}
