package ops

import (
	"context"
	"slices"
	"time"

	"xfile/internal/base/fault"
	"xfile/internal/base/logs"
	"xfile/internal/base/tokens"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/contextlog"
	"xfile/internal/query/read"
	"xfile/internal/query/related"
	"xfile/internal/work/pins"
)

type readInput struct {
	Filepath    string `arg:"filepath,file_path" required:"" help:"A file, path::Qualified.name for one declaration, or a unique name."`
	Offset      int    `arg:"offset" min:"0" help:"The first line, counting from 1."`
	Limit       int    `arg:"limit" min:"1" help:"How many lines."`
	TokenBudget *int   `arg:"token_budget" min:"0" max:"10000" help:"Tokens for the related context. Default 500."`
}

var readWithContext = define(Operation{
	Name: "read_with_context", Set: "code", Prominent: true,
	Description: "Read a file, some of its lines, or one declaration, followed by the current signatures of what " +
		"those lines use from other files, who uses the file, and its open tasks. Saves opening imported files to recall a signature.",
}, func(ctx context.Context, c *Call, in readInput) (string, error) {
	tokens.Preload()
	log := contextlog.Request{Kind: logs.Read, Via: contextlog.ViaCommand, Agent: c.Author, Start: time.Now()}
	if c.isFromAgent() {
		log.Via = contextlog.ViaMCP
	}
	target, err := c.locator().Locate(ctx, in.Filepath)
	if err != nil {
		return "", err
	}
	defer target.Release()
	c.projectPath = target.Project

	request := read.Request{
		Target:    target,
		Offset:    in.Offset,
		Limit:     in.Limit,
		Budget:    in.TokenBudget,
		MaxTokens: MaxResultTokens,
		Log:       log,
	}
	var tasksFailure error
	request.Tasks = func(path string) []related.LinkedTask {
		var open []pins.TaskPin
		open, tasksFailure = c.tasksIn(ctx, pins.Code{Checkout: target.Checkout}, path)
		return pins.ForContext(open)
	}
	answer, err := read.Read(ctx, c.Access, request)
	if err != nil {
		return "", err
	}
	answer.Notes = slices.Concat(answer.Notes, c.settingsNotes(target.Checkout), c.outageNotes(tasksFailure))
	return answer.String(), nil
})

// TasksIn returns the open tasks on a file. It registers no project, and if the tasks cannot
// be had it returns none: code must stay readable without them.
func (c *Client) TasksIn(ctx context.Context, code pins.Code, path string) []pins.TaskPin {
	found, _ := c.tasksIn(ctx, code, path)
	return found
}

func (c *Client) tasksIn(ctx context.Context, code pins.Code, path string) ([]pins.TaskPin, error) {
	project, err := c.Tasks.Find(ctx, code.Checkout.Project)
	if err != nil {
		return nil, err
	}
	return code.InFile(ctx, project, path)
}

// hidesTasks reports an outage of a team's server, a mistake in naming it, a damaged database or an unrelated repository.
func hidesTasks(f *fault.Error) bool {
	return f.Code == fault.InvalidArgument || f.Details["database"] != nil || f.Details["condition"] != nil || f.Code == fault.Conflict
}

// isNews reports whether the client has not been told of something yet, and notes that it now is.
func (c *Client) isNews(subject any) bool {
	_, wasTold := c.told.LoadOrStore(subject, true)
	return !wasTold
}

// outageNotes tells a client that it is shown no tasks, once each time that they are hidden.
func (c *Client) outageNotes(err error) []string {
	type outage struct{}
	if err == nil || !hidesTasks(fault.From(err)) {
		c.told.Delete(outage{})
		return nil
	}
	if !c.isNews(outage{}) {
		return nil
	}
	return []string{"no tasks are shown: " + err.Error()}
}

const maxSettingsNotes = 3

// settingsNotes tells each client of a mistake in the settings once.
func (c *Client) settingsNotes(checkout *workspace.Checkout) (notes []string) {
	for _, problem := range checkout.Settings().Problems {
		if len(notes) < maxSettingsNotes && c.isNews(problem) {
			notes = append(notes, problem.String())
		}
	}
	return notes
}
