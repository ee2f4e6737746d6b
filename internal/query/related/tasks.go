package related

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"xfile/internal/base/text"
	"xfile/tasks"
)

const (
	maxTasksNamed    = 3
	maxTasksNumbered = 5
	maxTitleLength   = 70

	tasksLabel = "Tasks: "
)

// LinkedTask is an open task, with the place in a file that it is linked to.
type LinkedTask struct {
	Task tasks.Task
	// Lines are zero for a link to the whole file, and for a lost one.
	Lines Lines
	// Symbol is the declaration that the link is on, or was on before it was lost.
	Symbol string
	Lost   bool
}

func (t LinkedTask) concerns(lines Lines) bool {
	return t.Lines.First == 0 || t.Lines.First <= lines.Last && lines.First <= t.Lines.Last
}

func (t LinkedTask) String() string {
	mention := Mention(t.Task.ID, t.Task.Status, t.Task.Title)
	switch {
	case t.Lost:
		return mention + " (" + strings.TrimSpace("lost link "+t.Symbol) + ")"
	case t.Symbol != "":
		return mention + " (" + t.Symbol + ")"
	case t.Lines.First != 0:
		return fmt.Sprintf("%s (line %d)", mention, t.Lines.First)
	}
	return mention
}

// Mention names a task in a few words: #12 in_progress "Reconnect on timeout".
func Mention(id int, status tasks.Status, title string) string {
	return fmt.Sprintf(`#%d %s "%s"`, id, status, text.Shorten(text.OneLine(title), maxTitleLength))
}

// tasksOn keeps each task once, with the first of its links that concerns some lines.
func tasksOn(all []LinkedTask, lines Lines) []LinkedTask {
	all = slices.DeleteFunc(slices.Clone(all), func(t LinkedTask) bool { return !t.concerns(lines) })
	return slices.CompactFunc(all, func(a, b LinkedTask) bool { return a.Task.ID == b.Task.ID })
}

// tasksLine names the first of the tasks on some lines, and numbers a few more.
func tasksLine(all []LinkedTask, lines Lines, named int) string {
	var parts, numbers []string
	for i, linked := range tasksOn(all, lines) {
		if i < named {
			parts = append(parts, linked.String())
		} else {
			numbers = append(numbers, "#"+strconv.Itoa(linked.Task.ID))
		}
	}
	if len(numbers) > 0 {
		parts = append(parts, ListSome(numbers, maxTasksNumbered))
	}
	if len(parts) == 0 {
		return ""
	}
	return tasksLabel + strings.Join(parts, "; ")
}
