package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"xfile"
	"xfile/internal/base/fault"
	"xfile/internal/ops"
	"xfile/internal/work/follow"
)

var rewrite = flag.Bool("update", false, "write openapi.json")

// summaries are for the operations that no MCP tool describes, or that one describes in terms of other tools.
var summaries = map[string]string{
	"list_projects":     "List the projects on this machine.",
	"configure_project": "Set a project's name, dev script and working folders.",
	"list_attempts":     "List the attempts on this machine, newest first.",
	"follow_up_attempt": "Give an attempt's agent more to do.",
	"run_dev_script":    "Run the project's dev script in an attempt.",
}

func responses(status int, mediaType string, schema object) object {
	return object{
		strconv.Itoa(status): object{"description": http.StatusText(status), "content": object{mediaType: object{"schema": schema}}},
		"default":            object{"$ref": "#/components/responses/Refusal"},
	}
}

func (all schemas) operationOf(t *testing.T, r route) object {
	op := ops.Named(r.operation)
	var input struct {
		Properties map[string]object
		Required   []string
	}
	if err := json.Unmarshal(op.Schema(), &input); err != nil {
		t.Fatal(err)
	}
	parameters, properties, required := []object{}, object{}, []string{}
	for _, p := range op.Parameters {
		switch schema := input.Properties[p.Name]; {
		case slices.Contains(r.wildcards(), p.Name):
			parameters = append(parameters, object{"name": p.Name, "in": "path", "required": true, "schema": object{"type": p.Type}})
		case p.Name == "project_id" || p.Name == "workspace_path":
			if len(r.wildcards()) == 0 || r.wildcards()[0] == "task_id" {
				parameters = append(parameters, object{"$ref": "#/components/parameters/" + p.Name})
			}
		case r.method == http.MethodGet || r.method == http.MethodDelete:
			parameters = append(parameters, object{"name": p.Name, "in": "query", "required": p.Required, "schema": schema})
		default:
			if properties[p.Name] = schema; p.Required {
				required = append(required, p.Name)
			}
		}
	}
	described := object{"summary": cmp.Or(summaries[op.Name], op.Description), "tags": []string{strings.Split(r.path, "/")[2]}, "parameters": parameters,
		"responses": responses(r.status(), "application/json", all.of(op.Result))}
	if described["summary"] == "" {
		t.Errorf("%s has no summary", op.Name)
	}
	if r.path == events {
		described["responses"] = responses(r.status(), "text/event-stream", all.of(reflect.TypeFor[follow.Marks]()))
	}
	if body := (object{"type": "object", "properties": properties}); len(properties) > 0 {
		if len(required) > 0 {
			body["required"] = required
		}
		described["requestBody"] = object{"required": len(required) > 0, "content": object{"application/json": object{"schema": body}}}
	}
	return described
}

func description(t *testing.T) []byte {
	all, uses := schemas{}, map[string]int{}
	paths := map[string]object{"/api/openapi.json": {"get": object{"operationId": "get_openapi", "summary": "Get this description.",
		"responses": responses(http.StatusOK, "application/json", object{"type": "object"})}}}
	for _, r := range routes {
		if paths[r.path] == nil {
			paths[r.path] = object{}
		}
		described := all.operationOf(t, r)
		if described["operationId"], uses[r.operation] = r.operation, uses[r.operation]+1; uses[r.operation] > 1 {
			described["operationId"] = r.operation + "_" + strconv.Itoa(uses[r.operation])
		}
		paths[r.path][strings.ToLower(r.method)] = described
	}
	inQuery := func(name, meaning string) object {
		return object{"name": name, "in": "query", "description": meaning, "schema": object{"type": "string"}}
	}
	refusal := object{"description": "A refusal or a failure", "content": object{"application/json": object{"schema": all.of(reflect.TypeFor[fault.Envelope]())}}}
	encoded, err := json.MarshalIndent(object{
		"openapi":  "3.0.3",
		"info":     object{"title": "xfile", "version": xfile.Version, "description": "The API of `xfile board`. Its records and errors are those of the MCP tools."},
		"security": []object{{"token": []string{}}},
		"paths":    paths,
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"parameters": object{
				"project_id":     inQuery("project_id", "Default: the project that the board was started in."),
				"workspace_path": inQuery("workspace_path", "A folder of the project, in place of its id."),
			},
			"responses": object{"Refusal": refusal},
			"schemas":   all,
		},
	}, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return append(encoded, '\n')
}

// e2e checks real answers against it.
func TestTheOpenAPIFileIsCurrentAndValid(t *testing.T) {
	current := description(t)
	if *rewrite {
		if err := os.WriteFile("openapi.json", current, 0o644); err != nil {
			t.Fatal(err)
		}
	} else if !bytes.Equal(bytes.ReplaceAll(openAPI, []byte("\r\n"), []byte("\n")), current) {
		t.Error("openapi.json is out of date: run make docs")
	}
	document, err := openapi3.NewLoader().LoadFromData(current)
	if err == nil {
		err = document.Validate(t.Context())
	}
	if err != nil {
		t.Error(err)
	}
}
