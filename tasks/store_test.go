package tasks

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"xfile/internal/base/fault"
	"xfile/internal/fixture"
)

// store is a project under test, whose methods fail the test on an error.
type store struct {
	*Project
	t *testing.T
}

// system is a database system, on which the tests of a project's rules make their stores.
type system func(t testing.TB) *Project

func sqlite(t testing.TB) *Project {
	return ok(newRegistry(t, t.TempDir()).Project(t.Context(), "/project"))
}

// postgres gives each store a project of its own in one database, so that all the tests show that projects stay apart.
func postgres(t testing.TB) *Project {
	return memberOf(t, Team{patientURL(sharedServer(t).Port, sharedDatabase), newUID()}, "/project")
}

func (s system) newStore(t *testing.T) store { return store{s(t), t} }

// onBoth runs a test on each system.
func onBoth(t *testing.T, test func(t *testing.T, on system)) {
	for name, s := range map[string]system{"sqlite": sqlite, "postgres": postgres} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, s)
		})
	}
}

var (
	server         *fixture.Postgres
	sharedDatabase string
	startServer    sync.Once
)

func sharedServer(t testing.TB) *fixture.Postgres {
	fixture.RequirePostgres(t)
	startServer.Do(func() {
		server = ok(fixture.NewPostgres())
		sharedDatabase = server.NewDatabase(t)
	})
	return server
}

func TestMain(m *testing.M) {
	if m.Run(); server != nil {
		server.Remove()
	}
}

// patientURL keeps a busy machine from passing for a server that hangs.
func patientURL(port int, database string) string {
	return server.URL(port, database) + "?connect_timeout=60"
}

func registryOf(t testing.TB, team Team) *Registry {
	return newRegistry(t, t.TempDir()).WithTeams(func(string) (Team, error) { return team, nil })
}

// memberOf returns a team's project as a new machine sees it.
func memberOf(t testing.TB, team Team, clone string) *Project {
	return ok(registryOf(t, team).Project(t.Context(), clone))
}

func newRegistry(t testing.TB, folder string) *Registry {
	r := Open(folder)
	t.Cleanup(func() { check(r.Close()) })
	return r
}

// ok and check panic, so that they can wrap a call.
func ok[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

// refusal returns "CODE: message", or "" for no error.
func refusal[T any](_ T, err error) string {
	if known, isKnown := errors.AsType[*fault.Error](err); isKnown {
		return string(known.Code) + ": " + known.Message
	}
	check(err)
	return ""
}

func (s store) create(title string, change Change) Task {
	change.Title = &title
	return ok(s.Create(s.t.Context(), Origin{CreatedBy: "kim"}, change))
}

func (s store) update(id int, change Change) Task {
	return ok(s.Update(s.t.Context(), "kim", id, change))
}
func (s store) get(id int) Task { return ok(s.GetAll(s.t.Context(), []int{id}))[0] }

func (s store) ids(filter Filter) (ids []int) {
	for _, t := range ok(s.List(s.t.Context(), filter)).Items {
		ids = append(ids, t.ID)
	}
	return ids
}

// journal returns entries as "subject: old > text".
func (s store) journal(id int, kind Kind) (lines []string) {
	for _, e := range ok(s.Journal(s.t.Context(), id, kind, Window{})).Items {
		lines = append(lines, strings.TrimPrefix(e.Subject+": "+e.Old+" > "+e.Text, ":  > "))
	}
	return lines
}

func (s store) export() string {
	var out strings.Builder
	check(s.Export(s.t.Context(), &out))
	return out.String()
}

func (s store) load(export string) Report {
	return ok(s.Import(s.t.Context(), strings.NewReader(export)))
}

// fill uses every table and every field.
func (s store) fill() store {
	ctx := s.t.Context()
	anchor := Anchor{Path: "retry.py", Name: "retry", Kind: "function", Fingerprint: "0123456789abcdef", Evidence: `{"size":90}`}
	ok(s.SetSnippet(ctx, "done", "Tests pass."))
	ok(s.Create(ctx, Origin{CreatedBy: "agent", Workspace: &Workspace{"/project", "/project", "/project/net", "project"}},
		Change{Title: new("Cap the <delay> 🙂"), Description: new("Line one\r\n\u2028@done"), Tags: new("net bug"), Priority: new(High),
			References: &[]string{"retry.py::retry", "missing.py"}, Anchors: map[string]Anchor{"retry.py::retry": anchor}}))
	ok(s.Create(ctx, Origin{Attempt: "attempt", SpawnedBy: 1}, Change{Title: new("Wait"), ParentID: new(1), DependsOn: &[]int{1}, Status: new(Blocked), BlockerReason: new("No keys")}))
	s.create("Finished", Change{Status: new(Done)})
	s.create("Purged", Change{})
	ok(s.Delete(ctx, "kim", 4, true))
	ok(s.Purge(ctx, "kim", 0))
	s.create("Deleted", Change{})
	ok(s.Delete(ctx, "kim", 5, true))
	ok(s.Claim(ctx, "agent", 1))
	ok(s.AddComment(ctx, "kim", 1, "A comment"))
	ok(s.AddActivity(ctx, "agent", 1, "started", "A summary"))
	anchor.Name = "again"
	check(s.AddAnchors(ctx, []Link{{Owner{TaskID: 1}, "retry.py::retry", []Anchor{anchor}}}))
	ok(s.CreateEntity(ctx, "kim", EntityChange{Type: new(FileEntity), Name: new("Bot"), Identifier: new("bot.py"), Metadata: new(`{"lines":9}`), Tags: new("core")}))
	ok(s.CreateEntity(ctx, "kim", EntityChange{Type: new(OtherEntity), Name: new("Vendor"), Description: new("Gone")}))
	ok(s.LinkEntity(ctx, "kim", 2, 1))
	ok(s.LinkEntity(ctx, "kim", 2, 2))
	ok(s.DeleteEntity(ctx, "kim", 2))
	return s
}
