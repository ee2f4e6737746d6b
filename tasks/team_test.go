package tasks

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"xfile/internal/base/lists"
	"xfile/internal/fixture"
	"xfile/tasks/internal/database"
)

func TestOddTextIsFoundAndSortedAlikeOnBothSystems(t *testing.T) {
	titles := []string{"b", "_z", "A b", "a-c", "Ab", "Éa", "Straße", "ΟΔΟΣ", "ﬁle 🙂", "100% _done_", `back\slash "quoted" 'too' ? $1`, "e\u0301tude", "{project}", "NULL"}
	onBoth(t, func(t *testing.T, on system) {
		s := on.newStore(t)
		for i, title := range titles {
			equal(t, s.get(s.create(title, Change{Tags: new(title)}).ID).Title, titles[i])
		}
		equal(t, s.ids(Filter{Order: ByTitle}), []int{10, 2, 3, 4, 5, 1, 11, 9, 14, 7, 13, 6, 12, 8})
		for term, want := range map[string][]int{"STRASSE": {7}, "οδος": {8}, "FILE": {9}, "🙂": {9}, "%": {10}, "_d": {10}, "a_c": nil, `\`: {11}, `"quoted" 'too' ? $1`: {11},
			"ÉTUDE": {12}, "é": {12, 6}, "{project}": {13}, "null": {14}} {
			equal(t, s.ids(Filter{Text: term, Order: ByRelevance}), want)
		}
		equal(t, s.ids(Filter{Tags: `back\slash`}), []int{11})
		contains(t, refusal(s.Create(t.Context(), Origin{}, Change{Title: new("a\x00b")})), "INVALID_ARGUMENT: title has a NUL")
		contains(t, refusal(s.List(t.Context(), Filter{Text: "\xff"})), "INVALID_ARGUMENT: search_term has a NUL")
		equal(t, ok(s.OpenLinks(t.Context(), Clues{Paths: []string{"caf\xe9.py"}, Names: []string{"a\x00"}})), nil)
	})
}

// PostgreSQL's usual index refuses a value that does not compress to a third of a page.
func TestTheLongestTextsAreIndexed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	noise := func(length int) string {
		letters := make([]rune, length)
		for i := range letters {
			letters[i] = 0x20000 + random.Int32N(0xa000)
		}
		return string(letters)
	}
	title, name, path, symbol := noise(maxTitle/2)+strings.Repeat("ﷺ", maxTitle/2), noise(maxName), noise(maxReference), noise(5000)
	onBoth(t, func(t *testing.T, on system) {
		s := on.newStore(t)
		s.create(title, Change{Assignee: &name, Tags: &name, References: &[]string{path}, Anchors: map[string]Anchor{path: {Path: path, Name: symbol, Fingerprint: symbol}}})
		for _, clues := range []Clues{{Paths: []string{path}}, {Names: []string{symbol}}, {Fingerprints: []string{symbol}}} {
			equal(t, len(ok(s.OpenLinks(t.Context(), clues))), 1)
		}
		entity := EntityChange{Type: new(FileEntity), Name: &title, Identifier: &path}
		ok(s.CreateEntity(t.Context(), name, entity))
		contains(t, refusal(s.CreateEntity(t.Context(), name, entity)), "CONFLICT")
		equal(t, ok(s.Entities(t.Context(), EntityFilter{Text: path[:40]})).Total, 1)
	})
}

func TestAProjectMovesToATeamAndBackWhole(t *testing.T) {
	own, team, back := system(sqlite).newStore(t).fill(), system(postgres).newStore(t), system(sqlite).newStore(t)
	team.load(own.export())
	back.load(team.export())
	equal(t, team.export(), own.export())
	equal(t, back.export(), own.export())

	busy := system(postgres).newStore(t)
	busy.create("Theirs", Change{})
	ok(busy.CreateEntity(t.Context(), "lee", EntityChange{Type: new(OtherEntity), Name: new("Theirs")}))
	equal(t, busy.load(own.export()).Renumbered, map[string]int{"1": 6})
	equal(t, []any{busy.get(2).ParentID, busy.get(2).DependsOn, busy.get(2).SpawnedBy, busy.journal(6, Comment)}, []any{6, []int{6}, 6, []string{"A comment"}})
	for from, to := range map[int]int{1: 6, 2: 2} {
		anchors := func(s store, id int) (all [][]Anchor) {
			for _, l := range ok(s.Links(t.Context(), s.get(id))) {
				all = append(all, l.Anchors)
			}
			return all
		}
		equal(t, anchors(busy, to), anchors(own, from))
	}
	once := busy.export()
	busy.load(own.export())
	equal(t, busy.export(), once)
	busy.checkDerived()
}

func TestTasksThatWereLeftBehindAreCountedUntilTheyAreMoved(t *testing.T) {
	r := registryOf(t, Team{patientURL(sharedServer(t).Port, sharedDatabase), newUID()})
	own, team := storeAt(t, r.WithTeams(nil), "/project").fill(), storeAt(t, r, "/project")
	equal(t, ok(team.LeftBehind(t.Context())), 3)
	team.load(own.export())
	ok(team.Delete(t.Context(), "kim", 3, true))
	ok(team.Purge(t.Context(), "kim", 0))
	equal(t, ok(team.LeftBehind(t.Context())), 0)
	ok(r.Delete(t.Context(), own.Info.ID))
	equal(t, storeAt(t, r, "/project").ids(Filter{}), []int{2, 1})
}

func TestPathsMakeSenseInAnotherClone(t *testing.T) {
	team := Team{patientURL(sharedServer(t).Port, sharedDatabase), newUID()}
	kim, lee := store{memberOf(t, team, "/kim/shop"), t}, store{memberOf(t, team, "/lee/shop"), t}
	kim.create("Linked", Change{References: &[]string{"/kim/shop/a.py::f", "/etc/hosts"},
		Anchors: map[string]Anchor{"/kim/shop/a.py::f": {Path: "a.py", Name: "f", Fingerprint: "1"}, "/etc/hosts": {Path: "/etc/hosts"}}})
	equal(t, lee.get(1).References, []string{"a.py::f", "/etc/hosts"})
	equal(t, ok(lee.Links(t.Context(), lee.get(1)))[0].Anchors[0].Fingerprint, "1")
	equal(t, ok(lee.KnownPaths(t.Context())), []string{"/kim/shop", "/lee/shop"})
}

func TestMachinesThatStartTogetherShareOneSchemaAndClaimEachTaskOnce(t *testing.T) {
	t.Parallel()
	team := Team{patientURL(sharedServer(t).Port, server.NewDatabase(t)), "shop"}
	won := make([][]int, 6)
	var machines sync.WaitGroup
	for i := range won {
		s := store{memberOf(t, team, "/project"), t}
		machines.Go(func() {
			for range 5 {
				s.create("Wanted", Change{})
			}
			for range 5 {
				won[i] = append(won[i], ok(s.Claim(t.Context(), fmt.Sprint("machine", i), 0)).ID)
			}
		})
	}
	machines.Wait()
	equal(t, len(lists.Distinct(slices.Concat(won...))), 30)
}

func TestATeamsSchemaIsMigratedWholeOrNotAtAllAndANewerOneIsRefused(t *testing.T) {
	t.Parallel()
	name := sharedServer(t).NewDatabase(t)
	server.SQL(t, name, "CREATE TABLE tasks (theirs TEXT)")
	url := patientURL(server.Port, name)
	s := store{memberOf(t, Team{url, "shop"}, "/project"), t}
	s.create("Kept", Change{})
	migrate := func(statements ...string) string {
		newer := ok(database.OpenPostgres(url, "", append(slices.Clip(projectSchema), statements), func() {}))
		defer func() { check(newer.Close()) }()
		return refusal(0, newer.Read(t.Context(), 0, func(*database.Tx) error { return nil }))
	}
	contains(t, migrate("DELETE FROM tasks", "this is no statement"), "UNAVAILABLE", "syntax error")
	equal(t, s.ids(Filter{}), []int{1})

	equal(t, migrate("CREATE TABLE more (text TEXT)"), "")
	contains(t, refusal(s.Create(t.Context(), Origin{}, Change{Title: new("Late")})), "NEWER_DATABASE")
	contains(t, refusal(memberOf(t, Team{url, "shop"}, "/project").Get(t.Context(), 1)), "NEWER_DATABASE")
	equal(t, server.SQL(t, name, "SELECT title FROM xfile.tasks"), "Kept")
}

func TestAWriterWaitsOutALongWriteAndAReaderDoesNot(t *testing.T) {
	t.Parallel()
	team := Team{patientURL(sharedServer(t).Port, server.NewDatabase(t)), "shop"}
	slow, other := memberOf(t, team, "/project"), store{memberOf(t, team, "/project"), t}
	var writers sync.WaitGroup
	ok(write(t.Context(), slow, "", func(tx *transaction) (int, error) {
		writers.Go(func() { equal(t, other.create("Second", Change{}).ID, 2) })
		equal(t, other.ids(Filter{}), nil)
		store{memberOf(t, Team{team.URL, "another"}, "/project"), t}.create("Apart", Change{})
		return next(&tx.last.Task) + database.Value[int](tx.Tx, "SELECT 0 FROM pg_sleep(1.5)"), nil
	}))
	writers.Wait()
}

// proxied returns a member who reaches the server through a proxy, and one who does not.
func proxied(t *testing.T, options string) (proxy *fixture.Proxy, r *Registry, direct store) {
	t.Parallel()
	proxy, name := fixture.NewProxy(t, sharedServer(t).Port), newUID()
	return proxy, registryOf(t, Team{server.URL(proxy.Port, sharedDatabase) + options, name}),
		store{memberOf(t, Team{patientURL(server.Port, sharedDatabase), name}, "/project"), t}
}

func TestAWriteSaysWhetherItMayHaveHappened(t *testing.T) {
	proxy, r, direct := proxied(t, "?connect_timeout=60")
	s := storeAt(t, r, "/project")
	s.create("First", Change{})
	proxy.CutAfter("NOTIFY")
	contains(t, refusal(s.Create(t.Context(), Origin{}, Change{Title: new("Undone")})), "UNAVAILABLE")
	proxy.CutAfter("COMMIT\x00")
	contains(t, refusal(s.Create(t.Context(), Origin{}, Change{Title: new("Perhaps")})), "INTERRUPTED", "may or may not have happened")
	equal(t, s.create("Next", Change{}).ID, 3)
	equal(t, direct.get(2).Title, "Perhaps")
}

func TestASilentServerHoldsUpOnlyTaskCallsAndWatchersHearOfItsReturn(t *testing.T) {
	proxy, r, direct := proxied(t, "?connect_timeout=1")
	direct.create("First", Change{})
	resume, s := proxy.Hang(), storeAt(t, r, "/project")
	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() { contains(t, refusal(s.Claim(t.Context(), "kim", 1)), "UNAVAILABLE", "it does not answer") })
	}
	callers.Wait()
	before, glancing := proxy.Accepted.Load(), ok(r.Find(t.Context(), "/project"))
	for range 200 {
		contains(t, refusal(glancing.Revision(t.Context())), "it does not answer")
	}
	if tries := proxy.Accepted.Load(); before > 10 || tries-before > 10 {
		t.Errorf("20 claims tried %d connections, and 200 glances %d", before, tries-before)
	}

	heard := make(chan struct{}, 1)
	defer r.Watch(func() {
		select {
		case heard <- struct{}{}:
		default:
		}
	})()
	await := func(total int) {
		for totals := (Totals{}); totals.Tasks != total; totals, _ = glancing.Totals(t.Context()) {
			<-heard
		}
	}
	direct.create("Missed", Change{})
	resume()
	await(2)
	direct.create("Heard", Change{})
	await(3)
}

func TestNoErrorRepeatsAPassword(t *testing.T) {
	t.Parallel()
	host := fmt.Sprint("127.0.0.1:", sharedServer(t).Port)
	keywords := fmt.Sprintf("host=127.0.0.1 port=%d connect_timeout=60 user=team ", server.Port)
	server.SQL(t, "postgres", "CREATE DATABASE latin TEMPLATE template0 ENCODING LATIN1")
	t.Cleanup(func() { server.SQL(t, "postgres", "DROP DATABASE latin WITH (FORCE)") })
	for url, want := range map[string]string{
		"postgres://team:sesame@" + host + "/postgres?connect_timeout=60": "UNAUTHORIZED: the team's database postgres://team@" + host + "/postgres cannot be used: FATAL: password authentication failed",
		keywords + "password='open sesame'":                               "UNAUTHORIZED",
		patientURL(server.Port, "absent"):                                 `database "absent" does not exist`,
		patientURL(server.Port, "latin"):                                  "has the encoding LATIN1",
		"postgres://team:open@sesame@" + host + "/db":                     "INVALID_ARGUMENT",
		"postgres://team:12/sesame@" + host + "/db":                       "INVALID_ARGUMENT",
		"postgres://team:12?sesame@" + host + "/db":                       "INVALID_ARGUMENT",
		"postgres://team:sesame%zz@" + host + "/db":                       "INVALID_ARGUMENT",
		"postgres://team:sesame/db":                                       "INVALID_ARGUMENT",
		"postgres:/team:sesame@" + host + "/db":                           "INVALID_ARGUMENT",
		"mysql://team:sesame@" + host + "/db":                             "INVALID_ARGUMENT",
		"postgres://" + host + "/db?password=open&sesame=1":               "INVALID_ARGUMENT",
		"postgres://" + host + "/db&password=sesame":                      "INVALID_ARGUMENT",
		keywords + "password=open sesame":                                 "INVALID_ARGUMENT",
		keywords + "password='sesame":                                     "INVALID_ARGUMENT",
		keywords + "dbname= password=sesame":                              "INVALID_ARGUMENT",
		keywords + "dbname=db;password=sesame":                            "INVALID_ARGUMENT",
	} {
		p, err := registryOf(t, Team{url, "shop"}).Project(t.Context(), "/project")
		if err == nil {
			_, err = p.Totals(t.Context())
		}
		said := refusal(0, err) + fmt.Sprintf("%#v", err)
		if contains(t, said, want); strings.Contains(said, "sesame") || strings.Contains(said, fixture.PostgresPassword) {
			t.Errorf("%s gives %s", url, said)
		}
	}
}

func TestACorrectedPasswordFileIsReadByAProcessThatRuns(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "pgpass")
	check(os.WriteFile(file, []byte("*:*:*:team:wrong\n"), 0o600))
	url := fmt.Sprintf("host=127.0.0.1 port=%d user=team dbname=%s connect_timeout=60 passfile=%s", sharedServer(t).Port, sharedDatabase, file)
	p := memberOf(t, Team{url, newUID()}, "/project")
	contains(t, refusal(p.Totals(t.Context())), "UNAUTHORIZED")
	check(os.WriteFile(file, []byte("*:*:*:team:"+fixture.PostgresPassword+"\n"), 0o600))
	equal(t, refusal(p.Totals(t.Context())), "")
}

func TestOptionsOfOtherClientsAndTheCaseOfANameDoNotMatter(t *testing.T) {
	t.Parallel()
	url, name := patientURL(sharedServer(t).Port, sharedDatabase), newUID()
	store{memberOf(t, Team{url, "shop/" + name}, "/project"), t}.create("Shared", Change{})
	team := Team{url + "&keepalives=1&keepalives_idle=30&gssencmode=disable&client_encoding=LATIN1", "Shop/" + name}
	equal(t, store{memberOf(t, team, "/project"), t}.ids(Filter{}), []int{1})
	contains(t, refusal(registryOf(t, Team{url + "&gssencmode=require", name}).Project(t.Context(), "/project")), "unknown option")
	equal(t, fmt.Sprintf("%v %+[1]v %#[1]v", Team{url, "shop"}), `shop shop tasks.Team{Name: "shop"}`)
}

func TestTablesThatAreDroppedAreNotMadeAgainInTheWayOfARestore(t *testing.T) {
	t.Parallel()
	name := sharedServer(t).NewDatabase(t)
	s := store{memberOf(t, Team{patientURL(server.Port, name), "shop"}, "/project"), t}
	s.create("Kept", Change{})
	server.SQL(t, name, "ALTER SCHEMA xfile RENAME TO backup")
	contains(t, refusal(s.List(t.Context(), Filter{})), "UNAVAILABLE", "are gone")
	contains(t, refusal(s.Create(t.Context(), Origin{}, Change{Title: new("Astray")})), "are gone")
	server.SQL(t, name, "ALTER SCHEMA backup RENAME TO xfile")
	equal(t, s.ids(Filter{}), []int{1})
}

func TestATeamThatNobodyChoosesGoesOutOfUse(t *testing.T) {
	t.Parallel()
	team := Team{patientURL(sharedServer(t).Port, sharedDatabase), newUID()}
	r := newRegistry(t, t.TempDir())
	storeAt(t, r.WithTeams(func(string) (Team, error) { return team, nil }), "/project")
	equal(t, len(r.InUse(t.Context(), "/project")), 2)
	r.joined[membership{"/project", team}] = time.Now().Add(-membershipLife)
	equal(t, len(r.InUse(t.Context(), "/project")), 1)
}
