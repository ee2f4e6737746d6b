package ops

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/base/fault"
	"xfile/internal/base/logs"
	"xfile/internal/base/tokens"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/contextlog"
	"xfile/internal/query/related"
	"xfile/internal/query/unseen"
	"xfile/internal/query/window"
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
}, read)

// frameTokens is kept free for the header and the notes.
const frameTokens = 700

func read(ctx context.Context, call *Call, in readInput) (result string, err error) {
	tokens.Preload()
	start := time.Now()
	target, err := call.locate(ctx, in.Filepath)
	if err != nil {
		return "", err
	}
	defer target.Release()
	call.projectPath = target.Project
	via := contextlog.ViaMCP
	if call.Output != nil {
		via = contextlog.ViaCommand
	}
	record := contextlog.Begin(call.Access, target.Place, contextlog.Request{Kind: logs.Read, Via: via, Agent: call.Author, Start: start})
	index := indexFor(target.Place)
	var notes []string
	var body string
	var tasksMissing error
	var block related.Context
	err = target.Ask(ctx, nil, func(view *workspace.View) error {
		request := related.Request{Path: target.Path, Lines: related.Lines{First: 1, Last: math.MaxInt32}, Index: index, Budget: budget(view, in)}
		if target.symbol != "" {
			symbol, err := target.lookup(view)
			if err != nil {
				return err
			}
			request.Path, request.Symbol, request.Lines = symbol.Path, symbol.QualifiedName, related.LinesOf(symbol)
		}
		view.File(request.Path) // before the text, so that a write in between is noticed
		source, err := window.Read(ctx, workspace.Place{Checkout: target.Checkout, Path: request.Path},
			narrow(request.Lines, in), MaxResultTokens-frameTokens-request.Budget)
		if err != nil {
			return err
		}
		if request.Lines = source.Shown; request.Budget > 0 {
			var linked []pins.TaskPin
			linked, tasksMissing = call.tasksIn(ctx, pins.Code{Checkout: target.Checkout}, request.Path)
			request.Tasks = pins.ForContext(linked)
		}
		block = related.Compose(view, request)
		body, notes = source.String(), fileNotes(view, request.Path, source)
		record.NoteBlock(view, request, block)
		return nil
	})
	if err != nil {
		return "", err
	}
	record.Write(ctx, block.Text)
	// The notes come first, so that all from the heading on is within the budget.
	parts := []string{body}
	if notes = slices.Concat(notes, call.settingsNotes(target.Checkout), call.outageNotes(tasksMissing)); len(notes) > 0 {
		parts = append(parts, "Note: "+strings.Join(notes, "\nNote: ")+"\n")
	}
	if block.Text != "" {
		parts = append(parts, block.Text)
	}
	return strings.Join(parts, "\n"), nil
}

// indexFor starts no index for a file that is not code.
func indexFor(place workspace.Place) *graph.Index {
	if analysis.Language(place.Path) == "" {
		return nil
	}
	return place.LatestIndex()
}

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

// outageNotes tells a client that it is shown no tasks, once each time that they are hidden.
func (c *Client) outageNotes(err error) []string {
	type outage struct{}
	if err == nil || !hidesTasks(fault.From(err)) {
		c.told.Delete(outage{})
	} else if _, told := c.told.LoadOrStore(outage{}, true); !told {
		return []string{"no tasks are shown: " + err.Error()}
	}
	return nil
}

func budget(view *workspace.View, in readInput) int {
	switch {
	case !view.Settings.ContextInjection:
		return 0
	case in.TokenBudget != nil:
		return *in.TokenBudget
	}
	return view.Settings.TokenLimit
}

func narrow(lines related.Lines, in readInput) related.Lines {
	if in.Offset > 0 {
		if lines.First = in.Offset; in.Offset > lines.Last {
			lines.Last = math.MaxInt32
		}
	}
	if in.Limit > 0 {
		lines.Last = min(lines.Last, lines.First+in.Limit-1)
	}
	return lines
}

func fileNotes(view *workspace.View, path string, w *window.Window) (notes []string) {
	if w.CutShort {
		notes = append(notes, fmt.Sprintf("stopped at line %d to stay under %d tokens; continue with offset=%d.",
			w.Shown.Last, MaxResultTokens, w.Shown.Last+1))
	}
	notes = append(notes, unseen.AnalysisNotes(view.File(path))...)
	if view.Checkout.HasUnsaved(path) {
		notes = append(notes, "someone has unsaved changes to this file in an editor. This is the version on disk.")
	}
	return notes
}

const maxSettingsNotes = 3

// settingsNotes tells each client of a mistake in the settings once.
func (c *Call) settingsNotes(checkout *workspace.Checkout) (notes []string) {
	for _, problem := range checkout.Settings().Problems {
		if _, told := c.told.LoadOrStore(problem, true); !told {
			if notes = append(notes, problem.String()); len(notes) == maxSettingsNotes {
				break
			}
		}
	}
	return notes
}
