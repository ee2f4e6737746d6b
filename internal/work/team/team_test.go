package team

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"xfile/internal/base/userconfig"
	"xfile/internal/checkout/repo"
	"xfile/internal/fixture"
)

func TestEveryWayToWriteARemoteGivesOneName(t *testing.T) {
	for want, remotes := range map[string]string{
		"github.com/acme/shop": `https://github.com/acme/shop https://github.com/Acme/Shop.git/ http://www.GitHub.com:80/acme/shop.GIT git@github.com:acme/shop.git
			github.com:/acme/shop ssh://git@github.com/acme/shop.git ssh://git@ssh.github.com:443/acme/shop git://github.com/acme//shop git+ssh://git@github.com:22/acme/shop
			https://kim:se/cr@et@github.com/acme/shop https://github.com/acme/%73hop?token=secret github.com/acme/shop`,
		"git.acme.test/a/b/shop":    "https://git.acme.test:8443/a/b/shop.git ssh://git@git.acme.test:2222/a/b/shop.git",
		"dev.azure.com/acme/a/shop": "https://acme@dev.azure.com/acme/a/_git/shop git@ssh.dev.azure.com:v3/acme/a/shop",
		"[::1]/shop":                "ssh://git@[::1]:22/shop.git git@[::1]:shop",
		"/srv/git/shop":             "/srv/git/shop.git file:///srv/git/shop.git /srv/git/shop/.git /srv/other/../git/shop/",
	} {
		for remote := range strings.FieldsSeq(remotes) {
			if got := repo.RemoteName(remote); got != want {
				t.Errorf("%s is %s, want %s", remote, got, want)
			}
		}
	}
}

func TestTheVariableComesBeforeTheCloneAndTheCloneBeforeItsRemote(t *testing.T) {
	clone, file := fixture.Parse("").Commit(t), filepath.Join(t.TempDir(), "config.yml")
	expect := func(want, settings string, env ...string) {
		t.Helper()
		if err := os.WriteFile(file, []byte(strings.ReplaceAll(settings, "CLONE", clone)), 0o600); err != nil {
			t.Fatal(err)
		}
		team, err := Chooser{Env: env, Config: file}.Of(clone)
		if got := fmt.Sprintf("{%s %s} %v", team.URL, team.Name, err); !strings.Contains(got, want) || strings.Contains(got, "sesame") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	const variable, byRemote = userconfig.DatabaseVariable + "=", "projects:\n  git@example.test:Acme/shop.git: {database_url: remote}\n"
	expect("it has no remote", "", variable+"own")
	expect("{own named}", "projects: {CLONE: {team_project: Named}}", variable+"own")
	fixture.Git(t, clone, "remote", "add", "work", "https://example.test/acme/other")
	expect("{own example.test/acme/other}", "", variable+"own")
	expect("{ } <nil>", byRemote)
	fixture.Git(t, clone, "remote", "add", "fork", "https://example.test/kim/shop")
	expect("several remotes", "", variable+"own")
	expect("{ } <nil>", byRemote)
	expect("a clone of example.test/acme/other, since it has several remotes", "projects: {example.test/acme/other: {database_url: remote}}")
	fixture.Git(t, clone, "remote", "add", "origin", "ex:shop")
	fixture.Git(t, clone, "config", "url.https://example.test/acme/.insteadOf", "ex:")

	expect("{remote example.test/acme/shop}", byRemote)
	expect("{clone example.test/acme/shop}", byRemote+"  CLONE/: {database_url: clone}")
	expect("{ } <nil>", byRemote+"  CLONE: {database_url: local}")
	expect("{own example.test/acme/shop}", byRemote, variable+"own")
	expect("{ } <nil>", byRemote, variable+"local")

	for _, alias := range []string{"git@work:acme/shop", "git@example.test-work:acme/shop.git"} {
		fixture.Git(t, clone, "remote", "set-url", "origin", alias)
		expect("may be an alias", byRemote)
		expect("{ } <nil>", byRemote+"  CLONE: {database_url: local}")
		expect("{clone shop}", byRemote+"  CLONE: {database_url: clone, team_project: shop}")
	}
	fixture.Git(t, clone, "remote", "set-url", "origin", "git@elsewhere.test:acme/shop")
	expect("{ } <nil>", byRemote)
	fixture.Git(t, clone, "remote", "set-url", "origin", "https://example.test/acme/shop")
	fixture.Git(t, clone, "config", "url.git@mirror.test:.insteadOf", "https://example.test/")
	path := os.Getenv("PATH")
	t.Setenv("PATH", "")
	expect("since git cannot list its remotes", byRemote)
	t.Setenv("PATH", path)
	expect("{remote example.test/acme/shop}", byRemote)
	fixture.Git(t, clone, "config", "core.abbrev", "12")
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	expect("{remote example.test/acme/shop}", byRemote)

	expect("{ } <nil>", "executors: mistaken")
	expect("neither an absolute path nor a remote", "projects: {shop: {database_url: a}}")
	expect("line 2: a mapping, with its keys indented below it, is expected", "projects:\n  CLONE: postgres://kim:sesame@host")
	expect("line 1: a single value is expected", "projects: {CLONE: {team_project: [a]}}")
	expect("field database_uri not found", "projects: {CLONE: {database_uri: 'postgres://kim:sesame@host'}}")
	expect("line 1", "projects: {CLONE: {database_url:postgres://kim:sesame@host}}")
	expect("line 1", "projects: {CLONE: 'password=sesame'}")
	expect("neither an absolute path nor a remote", "projects: {'password=sesame': {}}")

	expect("{postgres://kim@host/db?password=a%20b%26 ", "", variable+"postgres://kim@host/db", "PGPASSWORD=a b&", "PGUSER=lee")
	expect(`{host=a password = 'b c' dbname='d\'' `, "", variable+"host=a password = 'b c'", "PGPASSWORD=other", "PGDATABASE=d'")
}
