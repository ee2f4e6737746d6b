//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"xfile/internal/fixture"
)

type gitea struct {
	t           *testing.T
	host, token string
}

// gitea runs the real server on loopback, with the user "dev".
func (s *sandbox) gitea() gitea {
	t, installed := s.t, requireTool(s.t, "gitea")
	port, err := fixture.FreePort()
	must(t, err)
	g := gitea{t: t, host: fmt.Sprint("127.0.0.1:", port)}
	// Gitea does not run as root, and another user may not be let into our folders. So it gets its own, with a copy of the program.
	folder, err := os.MkdirTemp("", "gitea")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	fixture.WriteFile(t, folder, "gitea", s.read(installed))
	must(t, os.Chmod(filepath.Join(folder, "gitea"), 0o755))
	fixture.WriteFile(t, folder, "app.ini", fmt.Sprintf(`
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = http://%s/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`, port, g.host))
	attributes := &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		const nobody = 65534
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		must(t, errors.Join(os.Chown(folder, nobody, nobody), os.Chown(filepath.Join(folder, "app.ini"), nobody, nobody)))
	}
	command := func(words string) *exec.Cmd {
		c := exec.CommandContext(t.Context(), "./gitea", append([]string{"--work-path", folder, "--config", filepath.Join(folder, "app.ini")}, strings.Fields(words)...)...)
		c.Dir, c.Stderr, c.SysProcAttr, c.Env = folder, t.Output(), attributes, []string{"HOME=" + folder, "USER=git", "PATH=" + os.Getenv("PATH")}
		return c
	}
	for _, step := range []string{"migrate", "admin user create --username dev --random-password --email dev@example.com --must-change-password=false",
		"admin user generate-access-token --username dev --scopes all --raw"} {
		output, err := command(step).Output()
		if err != nil {
			t.Fatalf("gitea %s: %v\n%s", step, err, output)
		}
		g.token = strings.TrimSpace(string(output))
	}
	server := command("web")
	server.Stdout = t.Output()
	server.Cancel = func() error { return syscall.Kill(-server.Process.Pid, syscall.SIGKILL) }
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	g.post("user/repos", object{"name": "shop"})
	return g
}

// post repeats a request until it succeeds: Gitea starts, and checks pull requests, in the background.
func (g gitea) post(path string, body object) {
	g.t.Helper()
	eventually(g.t, "", func() string {
		response, err := http.Post("http://dev:"+g.token+"@"+g.host+"/api/v1/"+path, "application/json", strings.NewReader(encode(g.t, body)))
		if err != nil {
			return err.Error()
		}
		defer func() { _ = response.Body.Close() }()
		if said, _ := io.ReadAll(response.Body); response.StatusCode >= 300 {
			return response.Status + string(said)
		}
		return ""
	})
}

func TestAnAttemptGoesThroughAPullRequestOnGitea(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	g := s.gitea()
	s = s.withEnv("GITEA_HOST="+g.host, "GITEA_TOKEN="+g.token)
	s.git("remote", "add", "origin", "http://dev:"+g.token+"@"+g.host+"/dev/shop.git")
	s.git("push", "-q", "origin", "main")
	a := s.planner()

	done := s.work(a, "Cap the total", commits("prices.py", "LIMIT = 9"))
	a.fails("CONFLICT", "create_workspace_pr", done.args())
	lacks(t, a.call("push_workspace_branch", done.args()), g.token)
	contains(t, a.call("create_workspace_pr", done.args()), `"pr_number":1`, `"status":"open"`)
	contains(t, s.xfile("attempt", "pr", done.ID), "Pull request 1 is open")
	equal(t, a.task(done.TaskID).Status, "in_review")
	g.post("repos/dev/shop/pulls/1/merge", object{"Do": "squash"})
	contains(t, a.call("refresh_workspace_pr_status", done.args()), `"current_status":"merged"`, `"task_updated":true`)
	contains(t, a.call("get_workspace_pr_status", done.args()), `"status":"merged"`)
	equal(t, a.task(done.TaskID).Status, "done")

	outside := s.work(a, "Opened elsewhere", commits("notes.txt", "a")+"; git push -q origin HEAD")
	g.post("repos/dev/shop/pulls", object{"title": "By hand", "head": outside.Branch, "base": "main"})
	g.post("repos/dev/shop/pulls/2/merge", object{"Do": "merge", "delete_branch_after_merge": true})
	contains(t, s.xfile("attempt", "refresh", outside.ID), "Pull request 2 is merged")
	equal(t, a.task(outside.TaskID).Status, "done")

	// Gitea names a merged pull request's head by its branch, to which more was pushed before xfile heard of the merge.
	late := s.work(a, "Pushed too late", commits("late.txt", "a")+"; "+commits("late.txt", "b"))
	s.xfile("attempt", "pr", late.ID)
	g.post("repos/dev/shop/pulls/3/merge", object{"Do": "squash"})
	s.at(late.Path).write("later.txt", "c\n")
	s.xfile("attempt", "push", late.ID, "-m", "More")
	contains(t, s.xfile("attempt", "refresh", late.ID), "Pull request 3 is merged", "the task stays open")
	lacks(t, s.xfile("attempt", "show", late.ID), "merged")
	contains(t, s.xfile("attempt", "pr", late.ID), "Pull request 4 is open")
	g.post("repos/dev/shop/pulls/4/merge", object{"Do": "merge"})
	s.xfile("attempt", "refresh", late.ID)
	contains(t, s.xfile("attempt", "show", late.ID), "PR 4 merged")
	equal(t, a.task(late.TaskID).Status, "done")
}

func TestForceNeverReplacesAnotherPersonsCommits(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	remote := s.at(filepath.Join(s.base, "remote.git"))
	s.git("init", "-q", "--bare", remote.root)
	s.git("remote", "add", "origin", remote.root)
	a := s.planner()
	done := s.work(a, "Push", commits("a.txt", "a"))
	a.call("push_workspace_branch", done.args())

	s.at(done.Path).git("commit", "-q", "--amend", "-m", "Reworded")
	a.fails("PUSH_REJECTED", "push_workspace_branch", done.args())
	a.call("push_workspace_branch", done.with("force", true))

	s.commit()
	s.git("push", "-q", "--force", "origin", "main:refs/heads/"+done.Branch)
	s.git("fetch", "-q")
	contains(t, a.fails("PUSH_REJECTED", "push_workspace_branch", done.with("force", true)).Error.Message, "someone else")
	equal(t, remote.git("rev-parse", done.Branch), s.git("rev-parse", "main"))
}

// standIn answers as GitHub's REST documentation says that GitHub does.
type standIn struct {
	*httptest.Server
	mu      sync.Mutex
	handler http.HandlerFunc
	tokens  []string
}

func newStandIn(t *testing.T) *standIn {
	g := &standIn{handler: http.NotFound}
	g.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.tokens = append(g.tokens, r.Header.Get("Authorization"))
		g.handler(w, r)
	}))
	t.Cleanup(g.Close)
	return g
}

func (g *standIn) answer(handler http.HandlerFunc) (tokensSoFar []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.handler = handler
	return g.tokens
}

func replies(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for _, header := range headers {
			name, value, _ := strings.Cut(header, ": ")
			w.Header().Set(name, value)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestGitHubsRepliesAreExplained(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("").withProgram("gh", "exit 1")
	github, stranger := newStandIn(t), newStandIn(t)
	const token = "ghp_0123456789secret"
	a := s.withEnv("GH_HOST="+github.Listener.Addr().String(), "GH_ENTERPRISE_TOKEN="+token, "GH_TOKEN="+token).planner()
	done := s.work(a, "Propose", commits("a.txt", "a"))
	s.git("update-ref", "refs/remotes/origin/"+done.Branch, done.Branch)

	s.git("remote", "add", "origin", stranger.URL+"/dev/shop.git")
	contains(t, a.fails("UNAUTHORIZED", "create_workspace_pr", done.args()).Error.Message, "no token")
	s.git("remote", "set-url", "origin", github.URL+"/dev/shop.git")
	for _, c := range []struct {
		code, says string
		reply      http.HandlerFunc
	}{
		{"CONFLICT", "No commits between", replies(422, `{"message":"Validation Failed","errors":[{"resource":"PullRequest","code":"custom","message":"No commits between main and x"}]}`)},
		{"CONFLICT", "base invalid", replies(422, `{"message":"Validation Failed","errors":[{"resource":"PullRequest","field":"base","code":"invalid"}]}`)},
		{"UNAUTHORIZED", "Bad credentials", replies(401, `{"message":"Bad credentials `+token+`"}`)},
		{"RATE_LIMITED", "Try again in", replies(403, `{"message":"API rate limit exceeded"}`, "X-Ratelimit-Remaining: 0", "X-Ratelimit-Reset: 4102444800")},
		{"RATE_LIMITED", "42 seconds", replies(429, `{"message":"You have exceeded a secondary rate limit"}`, "Retry-After: 42")},
		{"NOT_FOUND", "dev/shop", replies(404, `{"message":"Not Found"}`)},
		{"UNAVAILABLE", "not given the token", replies(307, "", "Location: "+stranger.URL)},
	} {
		github.answer(c.reply)
		said := encode(t, a.fails(c.code, "create_workspace_pr", done.args()))
		contains(t, said, c.says)
		lacks(t, said, token)
	}
	equal(t, a.task(done.TaskID).Status, "in_progress")
	equal(t, stranger.answer(nil), nil)

	pull := func(number int, state string) string {
		return fmt.Sprintf(`[{"number":%d,"state":%q,"merged_at":null,"head":{"ref":%q},"base":{"ref":"main"}}]`, number, state, done.Branch)
	}
	tokens := github.answer(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path != "/api/v3/repos/dev/shop/pulls":
			http.NotFound(w, r)
		case r.Method == http.MethodPost:
			replies(422, `{"message":"Validation Failed","errors":[{"resource":"PullRequest","code":"custom","message":"A pull request already exists for dev:x."}]}`)(w, r)
		case r.URL.Query().Get("page") == "1":
			replies(200, pull(8, "closed"), "Link: <"+github.URL+r.URL.Path+`?page=2>; rel="next"`)(w, r)
		default:
			replies(200, pull(7, "open"))(w, r)
		}
	})
	equal(t, tokens[0], "Bearer "+token)
	contains(t, a.call("create_workspace_pr", done.args()), `"pr_number":7`, `"task_updated":true`)
	must(t, filepath.WalkDir(s.home, func(path string, entry os.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			lacks(t, string(content), token)
		}
		return nil
	}))
}
