//go:build unix

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"xfile/internal/fixture"
)

const teamProject = "example.test/acme/shop"

// newTeam returns a clone of the shop and a server of its own, which the clone does not use yet.
func newTeam(t *testing.T) (*sandbox, *fixture.Postgres) {
	t.Helper()
	fixture.RequirePostgres(t)
	s := newSandbox(t, shop)
	s.git("remote", "add", "origin", "git@example.test:Acme/shop.git")
	server, err := fixture.NewPostgres()
	must(t, err)
	t.Cleanup(server.Remove)
	return s, server
}

// teamURL keeps a busy machine from passing for a server that hangs.
func teamURL(server *fixture.Postgres) string {
	return server.URL(server.Port, "postgres") + "?connect_timeout=60"
}

func (s *sandbox) joining(url string) *sandbox { return s.withEnv("XFILE_DATABASE_URL=" + url) }

// colleague has another home and another clone, and names the server in config.yml.
func (s *sandbox) colleague(url string) *sandbox {
	s.git("clone", "-q", s.root, filepath.Join(s.base, "clone"))
	other := s.at(filepath.Join(s.base, "clone")).withHome("other-home")
	other.git("remote", "set-url", "origin", "https://lee:token@example.test:8443/acme/shop")
	fixture.WriteFile(s.t, other.home, "config.yml", teamSettings(url))
	return other
}

func teamSettings(url string) string {
	return fmt.Sprintf("projects:\n  %s:\n    database_url: %s\n", teamProject, url)
}

func (s *sandbox) titles(flags ...string) (titles []string) {
	s.t.Helper()
	for _, t := range xfileJSON[struct{ Items []task }](s, append([]string{"task", "list", "--sort", "title"}, flags...)...).Items {
		titles = append(titles, fmt.Sprintf("#%d %s", t.ID, t.Title))
	}
	return titles
}

// keepsNoPassword looks at all that xfile has written, and at what it has said.
func (s *sandbox) keepsNoPassword(said ...string) {
	s.t.Helper()
	must(s.t, filepath.WalkDir(s.home, func(path string, _ fs.DirEntry, _ error) error {
		if content, _ := os.ReadFile(path); filepath.Base(path) != "config.yml" && strings.Contains(string(content), fixture.PostgresPassword) {
			s.t.Errorf("%s has the password", path)
		}
		return nil
	}))
	lacks(s.t, strings.Join(said, "\n"), fixture.PostgresPassword)
}

func TestTwoClonesShareTasksAndLensesThroughARestartOfTheServer(t *testing.T) {
	s, server := newTeam(t)
	lee := s.colleague(teamURL(server))
	kim := s.joining(teamURL(server)).planner()
	editor := lee.editor()
	editor.open("prices.py")
	lee.indexed()
	// Lenses are asked for only when the server says so.
	awaitLens := func(want string) {
		t.Helper()
		for editor.next("workspace/codeLens/refresh"); !slices.Contains(editor.lensTitles("prices.py"), "1: "+want); {
			editor.next("workspace/codeLens/refresh")
		}
	}
	kim.create(object{"title": "Round", "file_references": []string{s.path("prices.py") + "::total"}})
	awaitLens("#1 todo · Round")
	equal(t, xfileJSON[struct {
		Current task `json:"current_task"`
	}](lee, "task", "show", "1").Current.References, []string{"prices.py::total"})
	contains(t, lee.planner().call("validate_task_workspace", object{"task_id": 1}), `"valid":true`)
	contains(t, lee.xfile("project", "show"), teamProject, fmt.Sprintf("postgres://team@127.0.0.1:%d/postgres", server.Port), "1 task")
	contains(t, kim.call("get_project_info", object{}), `"store":"postgres"`, `"team_project":"`+teamProject)
	kim.call("claim_task", object{"assignee": "kim"})
	awaitLens("#1 in progress · Round")

	must(t, server.Stop())
	failure := kim.fails("UNAVAILABLE", "create_task", object{"title": "Refused"})
	contains(t, kim.read("cart.py"), "def total(items)", "no tasks are shown: the team's database")
	contains(t, editor.hover("prices.py", "total"), "def total")
	must(t, server.Start())
	kim.update(1, object{"title": "Round up"})
	awaitLens("#1 in progress · Round up")
	equal(t, lee.titles(), []string{"#1 Round up"})
	s.keepsNoPassword(fmt.Sprint(failure), s.xfile("status", "--json"), lee.xfile("project", "--json"))
	lee.keepsNoPassword()
}

func TestTwoMachinesRaceFor200Claims(t *testing.T) {
	s, server := newTeam(t)
	machines := []*sandbox{s.colleague(teamURL(server)), s.joining(teamURL(server))}
	var issues strings.Builder
	for i := range 200 {
		fmt.Fprintf(&issues, `{"id":"x-%d","title":"Wanted"}`+"\n", i)
	}
	equal(t, machines[0].runWithInput(issues.String(), "xfile", "task", "import").code, 0)
	var winners sync.Map
	var racers sync.WaitGroup
	for i := range 4 {
		racer, name := machines[i%2].planner(), fmt.Sprint("agent", i)
		racers.Go(func() {
			for {
				result, failed := racer.try("claim_task", object{"assignee": name})
				if failed {
					contains(t, result, "NOT_FOUND")
					return
				}
				if rival, isTaken := winners.LoadOrStore(decode[task](t, result).ID, name); isTaken {
					t.Errorf("%s and %s both won %s", rival, name, result)
				}
			}
		})
	}
	racers.Wait()
	all := xfileJSON[struct{ Items []task }](machines[1], "task", "list", "--status", "in_progress").Items
	equal(t, len(all), 200)
	for _, claimed := range all {
		winner, _ := winners.Load(claimed.ID)
		equal(t, winner, any(claimed.Assignee))
	}
}

func TestEachClientHasItsOwnStoreAndTasksMoveEitherWay(t *testing.T) {
	s, server := newTeam(t)
	s.write(".cross_file_context_links.yml", "database_url: "+teamURL(server))
	s.write("config.yml", fmt.Sprintf("projects: {%q: {database_url: %q}}", s.root, teamURL(server)))
	joined := s.joining(server.URL(server.Port, "postgres")).withEnv("PGCONNECT_TIMEOUT=60")
	member, loner := joined.planner(), s.planner() // the first starts the process that serves both
	loner.create(object{"title": "Mine", "file_references": []string{"prices.py::total"}})
	loner.create(object{"title": "Then", "depends_on": []int{1}})
	const advice = "xfile task export --local | xfile task import"
	contains(t, fmt.Sprint(member.fails("NOT_FOUND", "get_task", object{"task_id": 1})), advice)
	member.create(object{"title": "Theirs", "file_references": []string{"cart.py::checkout"}})
	contains(t, member.call("list_tasks", object{}), "still has 2 tasks", advice)
	contains(t, joined.xfile("task"), "Theirs", advice)
	equal(t, [][]string{s.titles(), joined.titles("--local"), joined.titles()}, [][]string{{"#1 Mine", "#2 Then"}, {"#1 Mine", "#2 Then"}, {"#1 Theirs"}})
	event := fmt.Sprintf(`{"tool_name": "Read", "cwd": %q, "tool_input": {"file_path": "cart.py"}}`, s.root)
	eventuallyContains(t, "Theirs", func() string {
		return joined.withEnv("XFILE_HOOK_TIMEOUT=60s").runWithInput(event, "xfile", "hook").stdout
	})

	pipe := func(line string) string {
		result := joined.run("/bin/sh", "-c", line)
		return result.stdout + result.stderr
	}
	contains(t, pipe(advice), "into the team project "+teamProject+": 2 tasks added", "1 is #3")
	contains(t, pipe(advice), "0 tasks added, 0 updated, 2 unchanged")
	equal(t, []any{member.task(2).DependsOn, member.task(3).Links[0].State}, []any{[]int{3}, "ok"})
	lacks(t, joined.xfile("task"), advice)
	contains(t, pipe("xfile task export | xfile task import --local"), "into this machine's tasks: 1 task added, 0 updated, 2 unchanged")
	equal(t, s.titles(), []string{"#1 Mine", "#4 Theirs", "#2 Then"})

	// The process follows the links of a store that only one of its clients knows.
	s.indexed()
	s.write("cart.py", "def checkout(basket):\n    raise NotImplementedError('prices are on their way')\n")
	eventually(t, "2", func() string {
		return server.SQL(t, "postgres", "SELECT count(DISTINCT fingerprint) FROM xfile.anchors WHERE path = 'cart.py'")
	})

	s.git("remote", "remove", "origin")
	contains(t, joined.xfileFails(1, "task"), "it has no remote", "team_project")
	contains(t, joined.xfile("read", "cart.py"), "def checkout", "it has no remote")
}

func TestCodeAnswersDoNotWaitForAServerThatHangs(t *testing.T) {
	s, server := newTeam(t)
	s.joining(teamURL(server)).xfile("task", "add", "Round", "--at", "prices.py")
	proxy := fixture.NewProxy(t, server.Port)
	resume := proxy.Hang()
	contains(t, s.joining(server.URL(proxy.Port, "postgres")+"?connect_timeout=1").xfileFails(1, "task"), "it does not answer", "Nothing was changed")

	// Any wait for this server would outlast the test.
	s = s.joining(server.URL(proxy.Port, "postgres") + "?connect_timeout=3600")
	contains(t, s.xfile("read", "cart.py"), "def total(items)", "it does not answer")
	agent, editor := s.planner(), s.editor()
	editor.open("prices.py")
	for range 20 {
		contains(t, agent.read("cart.py"), "def total(items)")
		contains(t, editor.hover("prices.py", "total"), "def total")
		editor.lenses("prices.py")
	}
	event := fmt.Sprintf(`{"tool_name": "Read", "cwd": %q, "tool_input": {"file_path": "cart.py"}}`, s.root)
	contains(t, s.withEnv("XFILE_HOOK_TIMEOUT=60s").runWithInput(event, "xfile", "hook").stdout, "def total(items)")
	if tries := proxy.Accepted.Load(); tries > 10 {
		t.Errorf("the server was tried %d times", tries)
	}
	resume()
	eventuallyContains(t, "Round", func() string { return agent.read("prices.py") })
}

func TestAnAttemptWorksOnTheTeamsTaskAndStaysOnItsMachine(t *testing.T) {
	s, server := newTeam(t)
	lee := s.colleague(teamURL(server)).planner()
	s = s.forAttempts("  codex: {command: [echo, '{codex_mcp}']}\n")
	s.xfile("task", "add", "An old task of this machine's")
	url := fmt.Sprintf("host=127.0.0.1 port=%d user=team dbname=postgres connect_timeout=60", server.Port)
	kim := s.joining(url).withEnv("PGPASSWORD=" + fixture.PostgresPassword).planner()
	done := s.work(kim, "Round", `echo "$XFILE_DATABASE_URL"; xfile task add Found; env -u XFILE_DATABASE_URL xfile task add Astray || true; `+commits("prices.py", "# rounded"))
	contains(t, done.Log, "password=[hidden]", "no server is set here")
	equal(t, s.titles(), []string{"#1 An old task of this machine's"})
	contains(t, lee.call("get_task", object{"task_id": 2}), "Found", done.ID)
	lacks(t, lee.call("list_tasks", object{}), "has_in_progress_attempt")
	contains(t, fmt.Sprint(lee.fails("NOT_FOUND", "get_workspace", done.args())), "on this machine")

	// A shell without the variable merges the work, and leaves the task to one that has it.
	contains(t, s.xfile("attempt", "merge", done.ID), "no server is set here")
	equal(t, lee.task(1).Status, "in_progress")
	kim.call("get_workspace", done.args())
	equal(t, lee.task(1).Status, "done")

	echoed := kim.await(s.start(kim, object{"task_id": 2, "executor": "codex"}), "finished").Log
	contains(t, echoed, `env_vars=["XFILE_DATABASE_URL"]`)
	lacks(t, echoed, "127.0.0.1")
	s.keepsNoPassword()
}
