//go:build unix

package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const noToken = "Authorization: "

func TestTheBoardRefusesStrangers(t *testing.T) {
	b := newSandbox(t, shop).board()
	const task = `{"title":"Planted"}`
	for _, line := range []string{"GET /", "GET /?token=wrong", "GET /assets/main.js", "GET /api/tasks", "GET /api/events", "GET /api/openapi.json",
		"GET /api/tasks?token=" + b.token, "POST /api/tasks", "POST /mcp", "GET /nothing"} {
		b.expect(401, line, task, noToken)
		b.expect(401, line, task, "Authorization: Bearer "+b.token+"x")
	}
	for _, header := range []string{"Host: example.test", "Host: 127.0.0.1.example.test", "Origin: http://example.test", "Origin: null",
		"Origin: http://127.0.0.1:1", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site"} {
		for _, line := range []string{"POST /api/tasks", "GET /api/tasks", "POST /mcp"} {
			contains(t, b.expect(403, line, task, header), "FORBIDDEN")
		}
	}
	large := `{"title":"Large"` + strings.Repeat(" ", 3<<20) + "}"
	contains(t, b.expect(413, "POST /api/tasks", large), "REQUEST_TOO_LARGE", "1 MB")
	b.expect(413, "POST /mcp", large)
	equal(t, b.send(b.request("POST", "/api/tasks", io.MultiReader(strings.NewReader(large)))).status, 413) // of no stated length
	b.expect(431, "GET /api/tasks", "", "Padding: "+strings.Repeat("x", 100<<10))
	contains(t, b.expect(200, "GET /api/tasks", "", "Host: localhost:9"), `"total_count":0`)

	page := b.send(b.request("GET", "/?token="+b.token, nil, noToken, "Sec-Fetch-Site: cross-site"))
	contains(t, page.header.Get("Content-Security-Policy"), "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
	contains(t, page.header.Get("Set-Cookie"), "HttpOnly", "SameSite")
	cookie, _, _ := strings.Cut(page.header.Get("Set-Cookie"), ";")
	b.expect(201, "POST /api/tasks", task, noToken, "Cookie: "+cookie, "Origin: "+b.origin)
	b.expect(403, "POST /api/tasks", task, noToken, "Cookie: "+cookie, "Origin: http://example.test")
}

func TestTheBrowserIsGivenALinkThatWorksOnce(t *testing.T) {
	s := newSandbox(t, shop)
	for _, opener := range []string{"xdg-open", "open"} {
		s = s.withProgram(opener, `echo "$1 $XFILE_BOARD_TOKEN." >"$HOME/link.new" && mv "$HOME/link.new" "$HOME/link"`)
	}
	b := s.withEnv("XFILE_BOARD_TOKEN=" + strings.Repeat("t", 20)).board("--no-open=false")
	given := filepath.Join(s.base, "user", "link")
	eventually(t, true, func() bool { _, err := os.Stat(given); return err == nil })
	lacks(t, s.read(given), b.token)
	page := strings.TrimPrefix(strings.Fields(s.read(given))[0], b.origin)
	b.expect(401, "GET /api/tasks", "", "Authorization: Bearer "+strings.TrimPrefix(page, "/?token="))
	contains(t, b.send(b.request("GET", page, nil, noToken)).header.Get("Set-Cookie"), b.token)
	b.expect(401, "GET "+page, "", noToken)
}

func TestTheAPINamesTheCauseOfABadRequest(t *testing.T) {
	b := newSandbox(t, shop).board()
	for _, c := range []struct {
		status           int
		line, body, says string
	}{
		{400, "POST /api/tasks", `{"title":`, "not a JSON object"},
		{400, "POST /api/tasks", `["a"]`, "not a JSON object"},
		{400, "POST /api/tasks", `{"title":"a"} {}`, "not a JSON object"},
		{400, "POST /api/tasks", `null`, "title is required"},
		{400, "POST /api/tasks", `{"titel":"a"}`, `Did you mean \"title\"`},
		{400, "PATCH /api/tasks/1", `{"task_id":2}`, "given twice"},
		{400, "GET /api/tasks/one", "", "whole number"},
		{400, "GET /api/tasks?status=later", "", "INVALID_FILTER"},
		{400, "GET /api/tasks?tags=%zz", "", "malformed"},
		{404, "GET /api/tasks?project_id=00000000", "", "NOT_FOUND"},
		{404, "GET /api/events?project_id=00000000", "", "NOT_FOUND"},
		{404, "GET /api/task", "", "openapi.json"},
		{404, "GET /assets/..%2Fweb.go", "", "no route"},
		{405, "DELETE /api/projects", "", "no route"},
		{201, "POST /api/tasks", "\uFEFF{\"title\":\"café\"}\r\n", "café"},
		{201, "POST /api/tasks", "{\"title\":\"caf\xe9\"}", "café"},
	} {
		contains(t, b.expect(c.status, c.line, c.body), c.says)
	}
	port := b.origin[strings.LastIndex(b.origin, ":")+1:]
	contains(t, b.xfileFails(1, "board", "--no-open", "--port", port), "in use", "--port")
	contains(t, b.withEnv("XFILE_BOARD_TOKEN=short").xfileFails(2, "board", "--no-open"), "XFILE_BOARD_TOKEN")
}

func TestTheBoardHearsOfChangesAndOutlivesTheSharedProcess(t *testing.T) {
	s := newSandbox(t, shop)
	other := s.otherProject("other", "-- lone.py --\n")
	other.xfile("task", "add", "Elsewhere")
	for _, alone := range []string{"0", "1"} {
		b := s.withEnv("XFILE_NO_DAEMON=" + alone).board()
		for query, project := range map[string]*sandbox{"": s, "?workspace_path=" + other.root: other} {
			next := b.events(query)
			marks := next()
			awaitChange := func(topic string) {
				for before := marks[topic]; marks[topic] == before; {
					marks = next()
				}
			}
			project.xfile("task", "add", "News")
			awaitChange("tasks")
			b.expect(200, "GET /api/code"+query, "")
			project.write("new"+alone+".py", "x = 1\n")
			awaitChange("code")
			contains(t, b.expect(200, "GET /api/code"+query, ""), "new"+alone+".py")
		}
		if alone == "0" {
			s.killShared()
			eventually(t, 0, func() int { return s.status().PID })
			contains(t, b.expect(200, "GET /api/tasks", ""), "News")
		}
		b.stop()
	}
}

func TestTheBoardOutlivesItsFolder(t *testing.T) {
	s := newSandbox(t, shop).otherProject("doomed", "-- lone.py --\n")
	s.xfile("task", "add", "Kept", "--at", "lone.py")
	b := s.board()
	id := decode[struct{ ID string }](t, b.expect(200, "GET /api/project", "")).ID
	must(t, os.RemoveAll(s.root))
	contains(t, b.expect(200, "GET /api/session", ""), `"project_id":null`)
	contains(t, b.expect(200, "GET /api/tasks/1/page?project_id="+id, ""), "Kept", `"state":"lost"`)
	must(t, os.Mkdir(s.root, 0o755)) // for the clean-up, which runs there
}

type withToken string

func (token withToken) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}

func TestMCPOverStreamableHTTP(t *testing.T) {
	const token = "a-token-that-stays"
	b := newChatbot(t).withEnv("XFILE_BOARD_TOKEN="+token).board("--tools", "code,tasks,planning")
	client := mcp.NewClient(&mcp.Implementation{Name: "remote", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: b.origin + "/mcp", HTTPClient: &http.Client{Transport: withToken(token)}}, nil)
	must(t, err)
	a := &agent{t, session}
	defer a.close()
	contains(t, encode(t, a.tools()), "bulk_update_tasks")
	lacks(t, encode(t, a.tools()), "start_workspace_session")
	contains(t, a.read("bot.py"), retrySignature)
	a.fails("OUTSIDE_WORKSPACE", "read_with_context", object{"filepath": b.base})
	contains(t, a.create(object{"title": "From afar"}).CreatedBy, "remote")

	// Clients of the older revisions name themselves only once.
	accepts := "Accept: application/json, text/event-stream"
	met := b.send(b.request("POST", "/mcp", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize",
		"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"older","version":"1"}}}`), accepts))
	inSession := "Mcp-Session-Id: " + met.header.Get("Mcp-Session-Id")
	b.expect(202, "POST /mcp", `{"jsonrpc":"2.0","method":"notifications/initialized"}`, accepts, inSession)
	b.expect(200, "POST /mcp", `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"create_task","arguments":{"title":"Later"}}}`, accepts, inSession)
	contains(t, a.task(2).CreatedBy, "older/")
}

func TestATeamsBoardFollowsOtherMachinesThroughAnOutage(t *testing.T) {
	s, server := newTeam(t)
	s.xfile("task", "add", "From before the team")
	colleague, b := s.colleague(teamURL(server)), s.joining(teamURL(server)).board()
	contains(t, b.expect(200, "GET /api/board", ""), "xfile task export --local")
	next := b.events("")
	mark := next()["tasks"]
	awaitChange := func() {
		for before := mark; mark == before; {
			mark = next()["tasks"]
		}
	}
	colleague.xfile("task", "add", "Cap it", "--tag", "money", "--assignee", "agent", "--at", "prices.py::total")
	awaitChange()
	colleague.xfile("task", "add", "Test it", "--parent", "1")
	contains(t, b.expect(200, "GET /api/board", ""), `"subtasks":{"done":0,"total":1}`, `"tags":[{"value":"money","count":1}]`, `"assignees":[{"value":"agent","count":1}]`)
	contains(t, b.expect(200, "GET /api/map?filepath=cart.py", ""), "Cap it")

	must(t, server.Stop())
	for mark != "" {
		awaitChange()
	}
	said := []string{b.expect(503, "GET /api/board", ""), b.expect(200, "GET /api/session", ""), b.expect(200, "GET /api/projects", "")}
	drawn := b.expect(200, "GET /api/map?filepath=cart.py", "")
	contains(t, drawn, `"path":"prices.py"`, "no tasks are marked")
	must(t, server.Start())
	awaitChange()
	eventually(t, 0, func() int { return colleague.run("xfile", "task", "done", "2").code })
	for !strings.Contains(b.expect(200, "GET /api/board", ""), `"done":1`) {
		awaitChange()
	}
	s.keepsNoPassword(append(said, drawn)...)
}
