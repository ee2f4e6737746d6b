package lspserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"xfile/internal/base/fault"
	"xfile/internal/base/home"
	"xfile/internal/base/text"
	"xfile/internal/front/tasktext"
	"xfile/internal/ops"
	"xfile/tasks"
)

// The first argument of each command is the URI of a file in the project.
const (
	showUsersCommand  = "xfile.showUsers"  // then a qualified name, or "" for the file
	createTaskCommand = "xfile.createTask" // then a reference to code, and a title
	linkTaskCommand   = "xfile.linkTask"   // then an id, a reference, and perhaps one that it replaces
	startTaskCommand  = "xfile.startTask"  // then an id
	finishTaskCommand = "xfile.finishTask" // then an id
	openTaskCommand   = "xfile.openTask"   // then an id
	listTasksCommand  = "xfile.listTasks"  // then a list of ids
)

const requestFailed jsonrpc2.Code = -32803

// commandArguments are those after the URI.
type commandArguments []protocol.LSPAny

// at returns an argument as it came, for an operation to check.
func (a commandArguments) at(i int) (value any) {
	if i < len(a) {
		_ = json.Unmarshal(a[i], &value) // it was a part of a message
	}
	return value
}

var commands = map[string]func(file, context.Context, commandArguments) (any, error){
	showUsersCommand: file.showUsers,
	openTaskCommand:  file.openTask,
	listTasksCommand: file.listTasks,
	createTaskCommand: func(f file, ctx context.Context, a commandArguments) (any, error) {
		return f.change(ctx, "Created", "create_task", map[string]any{"file_references": a.at(0), "title": a.at(1)})
	},
	linkTaskCommand: func(f file, ctx context.Context, a commandArguments) (any, error) {
		return f.change(ctx, "Linked", "link_task", map[string]any{"task_id": a.at(0), "add": a.at(1), "remove": a.at(2)})
	},
	startTaskCommand: func(f file, ctx context.Context, a commandArguments) (any, error) {
		return f.change(ctx, "Started", "update_task", map[string]any{"task_id": a.at(0), "status": tasks.InProgress})
	},
	finishTaskCommand: func(f file, ctx context.Context, a commandArguments) (any, error) {
		return f.change(ctx, "Finished", "update_task", map[string]any{"task_id": a.at(0), "status": tasks.Done})
	},
}

func commandNames() []string { return slices.Sorted(maps.Keys(commands)) }

func command(title, name string, link uri.URI, arguments ...any) protocol.Command {
	c := protocol.Command{Title: title, Command: name}
	for _, argument := range append([]any{string(link)}, arguments...) {
		c.Arguments = append(c.Arguments, protocol.LSPAny(ops.Encode(argument)))
	}
	return c
}

func executeCommand(ctx context.Context, r *request, params *protocol.ExecuteCommandParams) (any, error) {
	link, _ := commandArguments(params.Arguments).at(0).(string)
	place, found := r.locate(link)
	if found {
		defer place.Release()
	}
	if !found || commands[params.Command] == nil {
		const usage = "the commands are %s, and each takes first the URI of a file in an open folder"
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, usage, strings.Join(commandNames(), ", "))
	}
	result, err := commands[params.Command](file{r, place}, ctx, params.Arguments[1:])
	return result, asResponse(err)
}

// asResponse words a fault for the editor, which shows it.
func asResponse(err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return jsonrpc2.NewError(requestFailed, plain(known.Message+". "+known.Suggestion))
	}
	return err
}

func (s *server) say(message string) {
	s.notify("window/showMessage", &protocol.ShowMessageParams{Type: protocol.MessageTypeInfo, Message: plain(message)})
}

// plain keeps a message from holding a link, which VS Code would let run a command.
func plain(message string) string { return strings.ReplaceAll(text.Printable(message), "](", "] (") }

// change returns the task, and tells the user what became of it.
func (f file) change(ctx context.Context, verb, operation string, arguments map[string]any) (any, error) {
	result, err := f.call(ctx, operation, arguments)
	if err != nil {
		return nil, err
	}
	var t ops.TaskRecord
	_ = json.Unmarshal(result, &t) // the operation has just encoded it
	f.say(strings.Join(append([]string{fmt.Sprintf("%s #%d %s", verb, t.ID, text.OneLine(t.Title))}, t.Warnings...), "; "))
	return protocol.LSPAny(result), nil
}

// openTask shows a task as a file of plain text or, in an editor that cannot be asked to open one, as a message.
func (f file) openTask(ctx context.Context, a commandArguments) (any, error) {
	result, err := f.call(ctx, "describe_task", map[string]any{"task_id": a.at(0)})
	if err != nil {
		return nil, err
	}
	var page ops.TaskPage
	_ = json.Unmarshal(result, &page) // the operation has just encoded it
	folder := f.access.Workspace.CacheFolder(filepath.Join("tasks", home.ShortName(f.Project)))
	path := filepath.Join(folder, fmt.Sprintf("task-%d.txt", page.Current.ID))
	_ = os.Remove(path) // it is read-only, since edits to it would be lost
	content := tasktext.Page(page)
	canShow := f.client.showDocument && folder != ""
	if canShow && writeReadOnly(path, content) == nil {
		go f.pusher.call("window/showDocument", &protocol.ShowDocumentParams{URI: uri.File(path), TakeFocus: new(true)})
	} else {
		f.say(text.Shorten(content, 2000))
	}
	return protocol.LSPAny(result), nil
}

func writeReadOnly(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o400)
}

func (f file) listTasks(ctx context.Context, a commandArguments) (any, error) {
	ids, _ := a.at(0).([]any)
	var labels []string
	for _, p := range f.tasksIn(ctx, f.Path) {
		if slices.Contains(ids, any(float64(p.Task.ID))) && !slices.Contains(labels, label(p)) {
			labels = append(labels, label(p))
		}
	}
	f.say(strings.Join(labels, "\n"))
	return labels, nil
}
