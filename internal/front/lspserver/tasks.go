package lspserver

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"xfile/graph"
	"xfile/internal/base/text"
	"xfile/internal/front/tasktext"
	"xfile/internal/ops"
	"xfile/internal/work/pins"
	"xfile/tasks"
)

// maxTaskLenses is how many tasks get a lens of their own at one line.
const maxTaskLenses = 4

// code returns the checkout under this editor's buffers.
func (f file) code() pins.Code {
	code := pins.Code{Checkout: f.Checkout, Edits: f.edits(f.Checkout), Buffers: map[string]string{}}
	for _, doc := range f.documents {
		if doc.Checkout == f.Checkout {
			code.Buffers[doc.Path] = doc.text
		}
	}
	return code
}

// tasksIn returns the open tasks on a file of the same checkout.
func (f file) tasksIn(ctx context.Context, path string) []pins.TaskPin {
	if !f.options.has("tasks") {
		return nil
	}
	return f.operations.TasksIn(ctx, f.code(), path)
}

// call runs an operation on the file's project, and returns its result.
func (f file) call(ctx context.Context, operation string, arguments map[string]any) (json.RawMessage, error) {
	arguments["workspace_path"] = f.Root
	result, err := f.run(ctx, ops.Named(operation), arguments)
	return json.RawMessage(result), err
}

// run runs an operation as the editor's user, on the code as the editor has it.
func (f file) run(ctx context.Context, op *ops.Operation, arguments map[string]any) (string, error) {
	call := &ops.Call{Client: f.operations, Author: f.user, Output: io.Discard, Editor: f.code()}
	return op.Run(ctx, call, []byte(ops.Encode(arguments)))
}

// label is how a task reads in a lens or a hover.
func label(p pins.TaskPin) string {
	line := fmt.Sprintf("#%d %s · %s", p.Task.ID, tasktext.Status(p.Task.Status), text.Shorten(text.OneLine(p.Task.Title), 80))
	if p.State == pins.Lost && p.Name != "" {
		return line + " (lost link to " + text.OneLine(p.Name) + ")"
	} else if p.State == pins.Lost {
		return line + " (lost link)"
	}
	return line
}

func (f file) taskLenses(ctx context.Context, link uri.URI) (lenses []protocol.CodeLens) {
	for rest := f.tasksIn(ctx, f.Path); len(rest) > 0; {
		count := slices.IndexFunc(rest, func(p pins.TaskPin) bool { return p.Line != rest[0].Line })
		if count < 0 {
			count = len(rest)
		}
		var others []int
		for i, p := range rest[:count] {
			if i < maxTaskLenses-1 || count == maxTaskLenses {
				open := command(label(p), openTaskCommand, link, p.Task.ID)
				lenses = append(lenses, protocol.CodeLens{Range: f.rangeOfPin(p.Pin), Command: open})
			} else {
				others = append(others, p.Task.ID)
			}
		}
		if len(others) > 0 {
			list := command(fmt.Sprintf("%d more tasks", len(others)), listTasksCommand, link, others)
			lenses = append(lenses, protocol.CodeLens{Range: f.rangeOfPin(rest[0].Pin), Command: list})
		}
		rest = rest[count:]
	}
	return lenses
}

func (f file) rangeOfPin(p pins.Pin) protocol.Range {
	if p.Symbol != nil {
		return f.rangeOf(p.Symbol.NameRange)
	}
	return f.rangeOf(graph.Range{Start: graph.Position{Line: p.Line}, End: graph.Position{Line: p.Line}})
}

// tasksOn returns the labels of the open tasks on a symbol.
func (f file) tasksOn(ctx context.Context, symbol *graph.Symbol) (labels []string) {
	const most = 8
	if symbol.Local {
		return nil
	}
	for _, p := range f.tasksIn(ctx, symbol.Path) {
		if p.State != pins.Lost && p.Name == symbol.UniqueName() {
			labels = append(labels, label(p))
		}
	}
	if len(labels) > most {
		return append(labels[:most], fmt.Sprintf("and %d more", len(labels)-most))
	}
	return labels
}

// tasksChanged reports whether the tasks of any open folder differ from when it was last asked.
func (p *pusher) tasksChanged() bool {
	var revisions []string
	for _, f := range p.openFolders() {
		if project, _ := p.operations.Tasks.Find(p.ctx, f.root.Project); project != nil {
			revision, _ := project.Stamp(p.ctx)
			revisions = append(revisions, fmt.Sprintln(project.Database(), project.Team, revision))
		}
	}
	changed := !slices.Equal(revisions, p.revisions)
	p.revisions = revisions
	return changed
}

// teamsChanged reports whether the user's settings have given an open folder another store since it was last asked.
func (p *pusher) teamsChanged() bool {
	var teams []tasks.Team
	for _, f := range p.openFolders() {
		team, _ := p.operations.Tasks.TeamOf(f.root.Project)
		teams = append(teams, team)
	}
	changed := !slices.Equal(teams, p.teams)
	p.teams = teams
	return changed
}
