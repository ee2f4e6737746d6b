package ops

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"xfile/internal/base/text"
	"xfile/internal/base/tokens"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
	"xfile/internal/query/window"
	"xfile/internal/work/pins"
)

type briefingInput struct {
	taskID
	Budget int `arg:"token_budget" min:"100" max:"15000" help:"Default 4000."`
	inProject
}

var getTaskContext = defineInProject(Operation{
	Name: "get_task_context", Set: "tasks",
	Description: "Get all that you need to start a task in one call: its text, blockers and recent comments, and the source of its linked code " +
		"with the signatures that it uses, its callers and its tests.",
}, func(ctx context.Context, c *projectCall, in briefingInput) (string, error) {
	return c.briefing(ctx, in.ID, cmp.Or(in.Budget, 4000))
})

// briefing gives each part a share of the budget. What a part leaves goes to those after it.
func (c *projectCall) briefing(ctx context.Context, id, budget int) (string, error) {
	page, err := describe(ctx, c, onTask{taskID: taskID{id}})
	if err != nil {
		return "", err
	}
	t, brief := page.Current, ""
	room := func() int { return budget - tokens.Count(brief) - 2 }
	brief += cutTo(heading(page), budget/2)
	forCode := min(len(t.Links), 1) * budget * 45 / 100
	if t.Description != nil {
		forComments := min(tokens.Count(recentComments(page.Comments, budget)), budget/6)
		brief += cutTo("\n"+strings.TrimSpace(*t.Description)+"\n", room()-forCode-forComments)
	}
	brief += recentComments(page.Comments, room()-forCode)
	var shownPins []pins.Pin
	for _, link := range t.Links {
		if link.State != pins.Lost && !slices.ContainsFunc(shownPins, func(p pins.Pin) bool { return p.Path == link.Path && p.Line == link.Line }) {
			shownPins = append(shownPins, link.pin)
		}
	}
	// Declarations come first, since whole files would take any room there is.
	slices.SortStableFunc(shownPins, func(a, b pins.Pin) int { return rank(a.First == 0) - rank(b.First == 0) })
	const leastForCode = 150
	for i, pin := range shownPins {
		if share := max(room()/(len(shownPins)-i), leastForCode); share <= room() {
			brief += cutTo("\n"+c.linkedCode(ctx, pin, share-1), share)
		}
	}
	return cutTo(brief, budget), ctx.Err()
}

// cutTo shortens a text to some tokens, and says so.
func cutTo(s string, budget int) string {
	const mark = "\n[cut: raise token_budget for the rest]\n"
	if tokens.Fits(s, budget) {
		return s
	}
	for kept := []rune(s); len(kept) > 0; {
		kept = kept[:min(len(kept)*9/10, len(kept)*max(budget, 0)/tokens.Count(string(kept)+mark))]
		if tokens.Fits(string(kept)+mark, budget) {
			return string(kept) + mark
		}
	}
	return ""
}

func heading(page TaskPage) string {
	t := page.Current
	var b strings.Builder
	fmt.Fprintf(&b, "==== Task #%d: %s ====\nStatus: %s, %s priority\n", t.ID, text.OneLine(t.Title), t.Status, t.Priority)
	line := func(label string, items ...string) {
		const most = 12
		if len(items) > most {
			items = append(items[:most:most], fmt.Sprintf("+%d", len(items)-most))
		}
		if joined := strings.Join(items, "; "); joined != "" {
			fmt.Fprintf(&b, "%s: %s\n", label, joined)
		}
	}
	mention := func(other TaskRecord) string { return related.Mention(other.ID, other.Status, other.Title) }
	line("Blocked by", text.OneLine(t.BlockerReason.Text))
	line("Depends on", mapAll(page.Dependencies, mention)...)
	line("Links", mapAll(t.Links, CodeLink.String)...)
	line("Assignee", t.Assignee.Text)
	line("Tags", t.Tags)
	if page.Parent != nil {
		line("Part of", mention(*page.Parent))
	}
	line("Subtasks", mapAll(page.Children, mention)...)
	line("Needed by", mapAll(page.Dependents, mention)...)
	line("Entities", mapAll(page.Entities, func(e EntityRecord) string { return text.OneLine(e.Name) })...)
	return b.String()
}

// String says where a link is, and what became of it.
func (l CodeLink) String() string {
	place := fmt.Sprintf("%s:%d", l.Path, l.Line)
	if l.Symbol != nil {
		place += " " + *l.Symbol
	} else if l.Line == 1 {
		place = l.Path
	}
	switch l.State {
	case pins.Lost:
		return l.Reference + " (lost)"
	case pins.Moved:
		return place + " (moved from " + l.Reference + ")"
	}
	return place
}

// recentComments returns as many of the latest as fit, oldest first.
func recentComments(comments []CommentRecord, budget int) string {
	const most, headingTokens = 10, 16
	var kept []string
	budget -= headingTokens
	for _, comment := range slices.Backward(comments[max(0, len(comments)-most):]) {
		entry := fmt.Sprintf("%s, %.16s: %s\n", comment.Author, strings.Replace(*comment.CreatedAt, "T", " ", 1), strings.TrimSpace(comment.Content))
		if len(kept) == 0 {
			entry = cutTo(entry, budget)
		}
		if budget -= tokens.Count(entry); budget < 0 || entry == "" {
			break
		}
		kept = slices.Insert(kept, 0, entry)
	}
	if len(kept) == 0 {
		return ""
	}
	return fmt.Sprintf("\n--- Comments (the last %d of %d) ---\n%s", len(kept), len(comments), strings.Join(kept, ""))
}

// linkedCode returns the source at a pin with what is around it, or says why it cannot.
func (c *projectCall) linkedCode(ctx context.Context, pin pins.Pin, budget int) (section string) {
	target, err := c.locateFile(c.code().Checkout.Tree.Abs(pin.Path))
	if err != nil {
		return fmt.Sprintf("Not shown: %v\n", err)
	}
	defer target.Release()
	users := usersAndTests(ctx, target, pin, budget/5)
	err = target.Ask(ctx, nil, func(view *workspace.View) error {
		request := related.Request{Path: pin.Path, Symbol: pin.Name, Lines: related.Lines{First: max(pin.First, 1), Last: cmp.Or(pin.Last, math.MaxInt32)},
			Budget: min(budget/4, view.Settings.TokenLimit)}
		const frame = 50
		source, err := window.Read(ctx, target, request.Lines, budget-request.Budget-tokens.Count(users)-frame)
		if err != nil {
			return err
		}
		if section = source.String(); source.CutShort {
			section += fmt.Sprintf("Note: it goes on; read_with_context with offset=%d has the rest.\n", source.Shown.Last+1)
		}
		section += related.Block(view, request) + users
		return nil
	})
	if err != nil {
		return fmt.Sprintf("Not shown: %v\n", err)
	}
	return section
}

func usersAndTests(ctx context.Context, place workspace.Place, pin pins.Pin, budget int) string {
	if pin.Symbol == nil && pin.First != 0 {
		return ""
	}
	view, err := place.AskIndex(ctx, nil, nil)
	if err != nil {
		return ""
	}
	symbol := related.SymbolOrModule(view, pin.Path, pin.Name)
	if symbol == nil {
		return ""
	}
	callers, tests := related.CallerPlaces(view, symbol), related.NearestTests(view, symbol)
	for most := 10; ; most-- {
		var lines string
		if len(callers) > 0 {
			lines += "Callers: " + related.ListSome(callers, most) + "\n"
		}
		if len(tests) > 0 {
			lines += "Tests: " + related.ListSome(mapAll(tests, related.Test.String), most) + "\n"
		}
		if most == 1 || tokens.Fits(lines, budget) {
			return lines
		}
	}
}
