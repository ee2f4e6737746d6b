package lspserver

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"xfile/graph"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
	"xfile/internal/work/pins"
	"xfile/tasks"
)

// taskActionKind keeps actions that are possible on any line from lighting a bulb on every one.
const taskActionKind protocol.CodeActionKind = "source.xfile"

const maxActionsOfAKind = 5

var todoComment = regexp.MustCompile(
	`(?:#|//|/\*|<!--|^\s*\*|^\s*--|^\s*-)\s*` + // a comment's start
		`(?:TODO|FIXME|XXX|HACK)\b(?:\([^)]*\))?[:\s-]*` + // the marker, perhaps with an (owner)
		`(.*?)\s*(?:\*/\}?|-->)?\s*$`) // the text, and the comment's end

// spot is the code at the cursor.
type spot struct {
	reference, name string
	// symbol is nil outside any declaration.
	symbol *graph.Symbol
	line   int
	// todo is the text of a TODO comment on the line.
	todo string
}

func (f file) spotAt(view *workspace.View, line int) spot {
	symbols, lines := view.Symbols(f.Path), strings.Split(text.Clean(f.text()), "\n")
	s := spot{reference: f.Path, name: f.Path, symbol: pins.Around(symbols, line, line), line: line}
	if line <= len(lines) && todoComment.MatchString(lines[line-1]) {
		todo := todoComment.FindStringSubmatch(lines[line-1])[1]
		s.todo = text.Shorten(text.OneLine(todo), 500)
		s.reference = fmt.Sprintf("%s:%d", f.Path, line)
		// A comment on a line of its own, just above a declaration, is about that.
		mark, below := strings.TrimSpace(lines[line-1])[:1], line
		for strings.Contains("#/*", mark) && below <= len(lines) && strings.HasPrefix(strings.TrimSpace(lines[below-1]), mark) {
			below++
		}
		if next := pins.Around(symbols, below, below); next != nil && next.Range.Start.Line == below {
			s.symbol = next
		}
	}
	if s.symbol != nil {
		s.reference, s.name = s.symbol.String(), s.symbol.UniqueName()
	}
	return s
}

func codeActions(ctx context.Context, r *request, params *protocol.CodeActionParams) (any, error) {
	link := params.TextDocument.URI
	return r.withAnyFile(link, func(f file) (any, error) {
		actions := []protocol.CodeAction{}
		if !r.options.has("tasks") || !r.options.has("codeAction") {
			return actions, nil
		}
		found, err := f.ask(ctx, func(view *workspace.View) any { return f.spotAt(view, int(params.Range.Start.Line)+1) })
		if err != nil {
			return nil, err
		}
		wants := func(kind protocol.CodeActionKind) bool {
			return len(params.Context.Only) == 0 || slices.ContainsFunc(params.Context.Only, func(only protocol.CodeActionKind) bool {
				return strings.HasPrefix(string(kind)+".", string(only)+".")
			})
		}
		add := func(kind protocol.CodeActionKind, c protocol.Command) {
			actions = append(actions, protocol.CodeAction{Title: c.Title, Kind: &kind, Command: c})
		}
		here := found.(spot)
		if here.todo != "" && wants(protocol.CodeActionKindQuickFix) {
			title := "Create a task from this TODO: " + text.Shorten(here.todo, 60)
			add(protocol.CodeActionKindQuickFix, command(title, createTaskCommand, link, here.reference, here.todo))
		}
		isRequested := params.Context.TriggerKind != protocol.CodeActionTriggerKindAutomatic || len(params.Context.Only) > 0
		if wants(taskActionKind) && isRequested {
			for _, c := range f.taskCommands(ctx, link, here) {
				add(taskActionKind, c)
			}
		}
		return actions, nil
	})
}

// has reports whether a task's link is to the code at the cursor.
func (s spot) has(p pins.TaskPin) bool {
	if s.symbol != nil && p.Name == s.name {
		return true
	}
	if isWholeFile := p.First == 0; isWholeFile {
		return s.symbol == nil
	}
	return p.Overlaps(s.line, s.line)
}

func (f file) taskCommands(ctx context.Context, link uri.URI, here spot) (all []protocol.Command) {
	titled := func(verb string, t tasks.Task) string {
		return fmt.Sprintf("%s #%d: %s", verb, t.ID, text.Shorten(text.OneLine(t.Title), 60))
	}
	var relinks []protocol.Command
	offered := map[int]bool{}
	for _, p := range f.tasksIn(ctx, f.Path) {
		if p.State == pins.Lost && p.EntityID == 0 && len(relinks) < maxActionsOfAKind && p.Reference != here.reference {
			title := titled("Relink to "+here.name, p.Task)
			relinks = append(relinks, command(title, linkTaskCommand, link, p.Task.ID, here.reference, p.Reference))
			offered[p.Task.ID] = true
		}
		if p.State == pins.Lost || !here.has(p) || offered[p.Task.ID] || len(all) >= 3*maxActionsOfAKind {
			continue
		}
		offered[p.Task.ID] = true
		all = append(all, command(titled("Open", p.Task), openTaskCommand, link, p.Task.ID))
		if p.Task.Waiting > 0 {
			continue
		}
		if p.Task.Status != tasks.InProgress {
			all = append(all, command(titled("Start", p.Task), startTaskCommand, link, p.Task.ID))
		}
		all = append(all, command(titled("Finish", p.Task), finishTaskCommand, link, p.Task.ID))
	}
	all = append(all, relinks...)
	newTitle := cmp.Or(here.todo, text.Shorten("Work on "+here.name, 500))
	all = append(all, command("Create a task on "+here.name, createTaskCommand, link, here.reference, newTitle))
	for _, t := range f.recentTasks(ctx) {
		if !offered[t.ID] {
			all = append(all, command(titled("Link to "+here.name, t), linkTaskCommand, link, t.ID, here.reference))
		}
	}
	return all
}

// recentTasks returns the open ones that someone is most likely to want linked.
func (f file) recentTasks(ctx context.Context) []tasks.Task {
	project, _ := f.operations.Tasks.Find(ctx, f.Project)
	if project == nil {
		return nil
	}
	page, _ := project.List(ctx, tasks.Filter{Statuses: []tasks.Status{tasks.Todo, tasks.InProgress, tasks.InReview, tasks.Blocked},
		Order: tasks.ByUpdate, Window: tasks.Window{Limit: maxActionsOfAKind}})
	return page.Items
}
