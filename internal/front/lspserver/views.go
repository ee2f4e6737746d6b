package lspserver

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"xfile/internal/ops"
)

// These two let a client build views of its own.
const (
	callMethod    = "xfile/call"
	changedMethod = "xfile/changed"
)

// viewOperations are all that callMethod runs. None of them deletes, or starts a program.
var viewOperations = []string{"add_task_comment", "browse_tasks", "create_task", "describe_task", "query_relationships", "update_task"}

// changeNotice holds the parameters of changedMethod.
type changeNotice struct {
	Tasks bool `json:"tasks"`
	Index bool `json:"index"`
}

type callParams struct {
	// URI is a file or a folder, and decides the project.
	URI, Operation string
	// Arguments is any, since Lua sends an empty object as a list.
	Arguments any
}

// callOperation returns an operation's result, with a URI beside each path.
func callOperation(ctx context.Context, r *request, raw []byte) (any, error) {
	var params callParams
	if err := json.Unmarshal(raw, &params); err != nil || !slices.Contains(viewOperations, params.Operation) {
		const usage = "%s takes a uri, arguments and one of the operations %s"
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, usage, callMethod, strings.Join(viewOperations, ", "))
	}
	place, found := r.locate(params.URI)
	if !found {
		return nil, jsonrpc2.NewError(requestFailed, "xfile serves only the files in an open folder, and never a whole home folder")
	}
	defer place.Release()
	result, err := file{r, place}.runForView(ctx, params)
	return result, asResponse(err)
}

func (f file) runForView(ctx context.Context, params callParams) (any, error) {
	arguments, _ := params.Arguments.(map[string]any)
	if arguments == nil {
		arguments = map[string]any{}
	}
	op := ops.Named(params.Operation)
	if op.Set == "code" {
		arguments["filepath"] = f.Tree.Abs(f.Path)
	} else {
		arguments["workspace_path"] = f.Root
	}
	if op.Name == "add_task_comment" {
		arguments["author"] = f.user
	}
	encoded, err := f.run(ctx, op, arguments)
	if err != nil {
		return nil, err
	}
	var result any
	_ = json.Unmarshal([]byte(encoded), &result) // the operation has just encoded it
	f.addURIs(result)
	return protocol.LSPAny(ops.Encode(result)), nil
}

// addURIs spares clients from knowing where the checkout starts, which may be above their folder.
func (f file) addURIs(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			f.addURIs(item)
		}
	case map[string]any:
		for _, member := range value {
			f.addURIs(member)
		}
		if path, _ := value["path"].(string); path != "" {
			value["uri"] = string(f.uriOf(f.Checkout, path))
		}
	}
}

// onlyReads reports whether the parameters of callMethod name an operation that changes nothing.
func onlyReads(raw []byte) bool {
	var params callParams
	_ = json.Unmarshal(raw, &params) // malformed ones name no operation
	op := ops.Named(params.Operation)
	return op == nil || op.Effect == ops.Reads
}
