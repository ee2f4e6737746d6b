//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/url"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"xfile/internal/fixture"
)

// contract checks each exchange against the OpenAPI file that the board serves.
type contract struct {
	*board
	document *openapi3.T
	router   routers.Router
	called   map[string]bool
}

func newContract(b *board) *contract {
	document, err := openapi3.NewLoader().LoadFromData([]byte(b.expect(200, "GET /api/openapi.json", "")))
	must(b.t, err)
	for _, schema := range document.Components.Schemas { // a later release may add fields, but this one must list its own
		schema.Value.AdditionalProperties.Has = new(false)
	}
	router, err := legacy.NewRouter(document)
	must(b.t, err)
	return &contract{b, document, router, map[string]bool{}}
}

func (c *contract) call(status int, line string, arguments object) string {
	c.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	body := func() io.Reader {
		if arguments == nil {
			return nil
		}
		return strings.NewReader(encode(c.t, arguments))
	}
	asked := &openapi3filter.RequestValidationInput{Request: c.request(method, path, body()),
		Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc}}
	var err error
	asked.Route, asked.PathParams, err = c.router.FindRoute(asked.Request)
	must(c.t, err)
	reply := c.send(c.request(method, path, body()))
	if reply.status != status {
		c.t.Fatalf("%s: status %d, want %d\n%s", line, reply.status, status, reply.body)
	}
	if status < 300 {
		c.called[asked.Route.Operation.OperationID] = true
		must(c.t, openapi3filter.ValidateRequest(c.t.Context(), asked))
	}
	must(c.t, openapi3filter.ValidateResponse(c.t.Context(), &openapi3filter.ResponseValidationInput{RequestValidationInput: asked,
		Status: reply.status, Header: reply.header, Body: io.NopCloser(strings.NewReader(reply.body)), Options: &openapi3filter.Options{IncludeResponseStatus: true}}))
	return reply.body
}

func (c *contract) get(path string) string {
	c.t.Helper()
	return c.call(200, "GET "+path, nil)
}

func (c *contract) titles(query string) (titles []any) {
	c.t.Helper()
	for _, item := range decode[taskPage](c.t, c.get("/api/tasks?sort_by=title&"+query)).Items {
		titles = append(titles, item["title"])
	}
	return titles
}

func TestEveryRouteAnswersAsTheOpenAPIFileSays(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("").withForge().withEnv("XFILE_USER=tester")
	c, a := newContract(s.board()), s.planner()
	contains(t, c.get("/api/openapi.json"), `"openapi"`)
	contains(t, c.get("/api/session"), `"user":"tester"`)
	contains(t, c.get("/api/board"), `"total_count":0,"cards":[]`)
	project := "/api/projects/" + decode[struct{ ID string }](t, c.get("/api/project")).ID
	contains(t, c.call(200, "PATCH "+project, object{"friendly_name": "Shop", "dev_script": "echo serving"}), `"name":"Shop"`)
	equal(t, decode[object](t, c.get(project))["total_tasks"], 0.0)
	contains(t, c.get("/api/projects"), `"name":"Shop"`)
	contains(t, c.get(project+"/repos"), `"count":1`)

	c.tasksAnswerAsTheToolsDo(a)
	c.attemptsRunToTheirEnd(a)

	contains(t, c.get("/api/code?query=total"), `"symbol":"prices.py::total"`)
	contains(t, c.get("/api/map?filepath=cart.py"), `"uses":[{"path":"prices.py","test":false,"user_count":1,"symbols":["total"]`, `"title":"A cap"`)
	c.call(404, "GET /api/map?filepath=../user/.gitconfig", nil)
	must(t, c.document.Components.Schemas["Marks"].Value.VisitJSON(c.events("")()))
	c.called["follow_project"] = true
	for path, item := range c.document.Paths.Map() {
		for method, operation := range item.Operations() {
			if !c.called[operation.OperationID] {
				t.Errorf("%s %s was not tried", method, path)
			}
		}
	}
}

func (c *contract) tasksAnswerAsTheToolsDo(a *agent) {
	t := c.t
	created := c.call(201, "POST /api/tasks", object{"title": "A cap", "description": "*Soon*", "tags": "money ui", "priority": "high", "file_references": []string{"prices.py::total"}})
	contains(t, created, `"created_by":"tester"`, `"signature":"def total(items)"`)
	c.call(201, "POST /api/tasks", object{"title": "B test", "parent_task_id": 1, "depends_on": []int{1}, "tags": "ui"})
	c.call(201, "POST /api/tasks", object{"title": "C note", "parent_task_id": 1})
	equal(t, strings.TrimSpace(c.get("/api/tasks/1")), a.call("get_task", object{"task_id": 1}))
	refusal, _ := a.try("update_task", object{"task_id": 2, "status": "done"})
	equal(t, strings.TrimSpace(c.call(409, "PATCH /api/tasks/2", object{"status": "done"})), refusal)

	contains(t, c.call(200, "POST /api/tasks/claim", object{"assignee": "one"}), `"title":"A cap"`)
	c.call(409, "POST /api/tasks/1/claim", object{"assignee": "two"})
	c.call(200, "POST /api/tasks/3/claim", object{"assignee": "two"})
	c.call(200, "PUT /api/tasks/3", object{"status": "done", "if_version": 2})
	contains(t, c.call(409, "PATCH /api/tasks/3", object{"title": "Late", "if_version": 2}), "CONFLICT")
	c.call(200, "PATCH /api/tasks/1", object{"status": "in_review"})
	for query, want := range map[string][]any{"": {"A cap", "B test", "C note"}, "status=todo&status=done": {"B test", "C note"}, "tags=ui+money": {"A cap"},
		"assignee=two": {"C note"}, "unassigned=true": {"B test"}, "priority=high": {"A cap"}, "search_term=SOON": {"A cap"}, "parent_task_id=0": {"A cap"},
		"limit=1&offset=1": {"B test"}, "ready=true": nil} {
		equal(t, c.titles(query), want)
	}
	contains(t, c.get("/api/board"), `"subtasks":{"done":1,"total":2}`, `"waiting_count":1`, `{"value":"ui","count":2}`, `{"value":"two","count":1}`)

	contains(t, c.call(200, "DELETE /api/tasks/1", nil), `"deleted_count":3`)
	contains(t, c.get("/api/board"), `"tags":[],"assignees":[]`)
	c.call(404, "GET /api/tasks/1", nil)
	equal(t, len(c.titles("deleted=true")), 3)
	c.call(200, "POST /api/tasks/1/restore", nil)

	c.call(201, "POST /api/tasks/1/comments", object{"content": "**Yes**", "author": "tester"})
	a.call("create_entity", object{"entity_type": "other", "name": "Payments"})
	a.call("link_entity_to_task", object{"task_id": 1, "entity_id": 1})
	for route, part := range map[string]string{"comments": "**Yes**", "history": `"new_value":"in_review"`, "entities": "Payments", "relationships": "B test",
		"page": `{"tag":"strong","children":[{"text":"Yes"}]}`} {
		contains(t, c.get("/api/tasks/1/"+route), part)
	}
}

func (c *contract) attemptsRunToTheirEnd(a *agent) {
	t := c.t
	contains(t, c.get("/api/executors"), `{"name":"SCRIPT","variants":["LOUD"],"installed":true}`, `{"name":"ABSENT","variants":[],"installed":false}`)
	id := c.scripted(a, "Limit", "echo héllo; "+commits("prices.py", "LIMIT = 9")+"; echo done; sleep 600")
	started := decode[attempt](t, c.call(201, "POST /api/task-attempts", object{"task_id": id, "executor": "script"}))
	t.Cleanup(func() { c.run("xfile", "attempt", "stop", started.ID) })
	path := "/api/task-attempts/" + started.ID
	eventuallyContains(t, `"text":"héllo\ndone\n"`, func() string { return c.get(path + "/log") })
	contains(t, c.get(fmt.Sprint("/api/task-attempts?task_id=", id)), `"state":"running"`)
	contains(t, c.get("/api/containers?ref="+url.QueryEscape(started.Path+"/cart.py")), started.ID)
	c.call(404, "GET /api/containers?ref="+url.QueryEscape(c.root), nil)
	c.call(200, "POST "+path+"/dev-script", nil)
	eventuallyContains(t, `"text":"serving\n"`, func() string { return c.get(path + "/log?dev_script=true") })
	contains(t, c.call(200, "POST "+path+"/stop", nil), `"state":"stopped"`)

	size := decode[struct{ Size int }](t, c.get(path+"/log")).Size
	fixture.WriteFile(t, c.home, fmt.Sprint("script", id), "echo again; seq 100000")
	c.call(200, "POST "+path+"/follow-up", object{"prompt": "More"})
	a.await(started, "finished")
	contains(t, c.get(fmt.Sprint(path, "/log?offset=", size)), `"text":"again\n1\n2\n`)
	end := decode[struct{ Text string }](t, c.get(path+"/log")).Text
	if first, _, _ := strings.Cut(end, "\n"); len(first) != 5 || len(end) > 256<<10 || !strings.HasSuffix(end, "\n100000\n") {
		t.Errorf("the end of the log has %d bytes, and starts with %q", len(end), first)
	}

	contains(t, c.get(path+"/diff"), `+LIMIT = 9`)
	contains(t, c.get(path+"/pr"), `"has_pr":false`)
	c.call(200, "POST "+path+"/push", nil)
	contains(t, c.call(201, "POST "+path+"/pr", object{"title": "Limit"}), `"pr_number":7`)
	contains(t, c.call(200, "POST "+path+"/pr/refresh", nil), `"status_changed":false`)
	contains(t, c.call(200, "POST "+path+"/merge", nil), `"task_updated":true`)
	contains(t, c.get(path), `"merge_commit"`, `"pull_request"`)
	contains(t, c.read("prices.py"), "LIMIT = 9")
}
