// Package briefing writes all that an agent needs to start a task as one text, within a budget of tokens:
// a heading, the description, the latest comments, and the linked code.
package briefing

import (
	"context"
	"fmt"
	"strings"

	"xfile/internal/base/lists"
	"xfile/internal/base/text"
	"xfile/internal/base/tokens"
	"xfile/internal/query/related"
	"xfile/internal/work/projects"
	"xfile/internal/work/taskview"
	"xfile/tasks"
)

// DefaultBudget is in tokens.
const DefaultBudget = 4000

// draft is a briefing so far.
type draft struct {
	text   string
	budget int
}

// room keeps a little back, since two texts may have more tokens when joined than apart.
func (d *draft) room() int { return d.budget - tokens.Count(d.text) - 2 }

func (d *draft) add(part string, share int) { d.text += cutTo(part, share) }

// Write returns a task's briefing. Each part has a share of the budget, and what it leaves goes to those after it.
func Write(ctx context.Context, p *projects.Project, locate Locator, id, budget int) (string, error) {
	page, err := taskview.PageOf(ctx, p, id)
	if err != nil {
		return "", err
	}
	d := &draft{budget: budget}
	d.add(heading(page), budget/2)

	keptForCode := 0
	if len(page.Links) > 0 {
		keptForCode = budget * 45 / 100
	}
	if page.Task.Description != "" {
		keptForComments := min(tokens.Count(recentComments(page.Comments, budget)), budget/6)
		d.add("\n"+strings.TrimSpace(page.Task.Description)+"\n", d.room()-keptForCode-keptForComments)
	}
	d.text += recentComments(page.Comments, d.room()-keptForCode)

	const leastForCode = 150
	places := placesToShow(page.Links)
	for i, pin := range places {
		room := d.room()
		share := max(room/(len(places)-i), leastForCode)
		if share > room {
			break
		}
		section, err := linkedCode(ctx, p, locate, pin, share-1)
		if err != nil {
			section = fmt.Sprintf("Not shown: %v\n", err)
		}
		d.add("\n"+section, share)
	}
	return cutTo(d.text, budget), ctx.Err()
}

// cutTo shortens a text to some tokens, and says so. It returns "" if there is no room even for that.
func cutTo(s string, budget int) string {
	const mark = "\n[cut: raise token_budget for the rest]\n"
	if tokens.Fits(s, budget) {
		return s
	}
	kept := []rune(s)
	for len(kept) > 0 {
		// Tokens differ in length, so this is an estimate. Each round cuts at least a tenth.
		fitting := len(kept) * max(budget, 0) / tokens.Count(string(kept)+mark)
		kept = kept[:min(fitting, len(kept)*9/10)]
		if tokens.Fits(string(kept)+mark, budget) {
			return string(kept) + mark
		}
	}
	return ""
}

func heading(page taskview.Page) string {
	task := page.Task
	var b strings.Builder
	fmt.Fprintf(&b, "==== Task #%d: %s ====\n", task.ID, text.OneLine(task.Title))
	fmt.Fprintf(&b, "Status: %s, %s priority\n", task.Status, task.Priority)
	b.WriteString(field("Blocked by", text.OneLine(task.BlockerReason)))
	b.WriteString(field("Depends on", lists.Map(page.Dependencies, mention)...))
	b.WriteString(field("Links", lists.Map(page.Links, taskview.CodeLink.String)...))
	b.WriteString(field("Assignee", task.Assignee))
	b.WriteString(field("Tags", task.Tags))
	if page.Parent != nil {
		b.WriteString(field("Part of", mention(*page.Parent)))
	}
	b.WriteString(field("Subtasks", lists.Map(page.Children, mention)...))
	b.WriteString(field("Needed by", lists.Map(page.Dependents, mention)...))
	b.WriteString(field("Entities", lists.Map(page.Entities, entityName)...))
	return b.String()
}

func mention(task tasks.Task) string { return related.Mention(task.ID, task.Status, task.Title) }

func entityName(entity tasks.Linked[tasks.Entity]) string { return text.OneLine(entity.Item.Name) }

// field returns a line of the heading, or "" if it has no value.
func field(label string, values ...string) string {
	const most = 12
	joined := strings.Join(lists.Abridge(values, most), "; ")
	if joined == "" {
		return ""
	}
	return label + ": " + joined + "\n"
}

// recentComments returns as many of the latest as fit, oldest first. Only the very latest may be cut.
func recentComments(comments []tasks.Entry, budget int) string {
	const most, headingTokens = 10, 16
	budget -= headingTokens
	kept, count := "", 0
	for count < min(len(comments), most) {
		comment := comments[len(comments)-1-count]
		entry := fmt.Sprintf("%s, %s: %s\n", comment.Author, comment.At.UTC().Format("2006-01-02 15:04"), strings.TrimSpace(comment.Text))
		if count == 0 {
			entry = cutTo(entry, budget)
		}
		budget -= tokens.Count(entry)
		if budget < 0 || entry == "" {
			break
		}
		kept = entry + kept
		count++
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("\n--- Comments (the last %d of %d) ---\n%s", count, len(comments), kept)
}
