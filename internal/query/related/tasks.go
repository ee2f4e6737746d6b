package related

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"xfile/internal/base/text"
	"xfile/internal/work/pins"
	"xfile/tasks"
)

const maxTasksNamed = 3

// Mention names a task in a few words: #12 in_progress "Reconnect on timeout".
func Mention(id int, status tasks.Status, title string) string {
	return fmt.Sprintf(`#%d %s "%s"`, id, status, text.Shorten(text.OneLine(title), 70))
}

// tasksLine names the most urgent of the tasks on some lines, and numbers a few more.
func tasksLine(all []pins.TaskPin, lines Lines, named int) string {
	all = slices.DeleteFunc(slices.Clone(all), func(p pins.TaskPin) bool { return !p.Overlaps(lines.First, lines.Last) })
	slices.SortStableFunc(all, pins.ByUrgency)
	all = slices.CompactFunc(all, func(a, b pins.TaskPin) bool { return a.Task.ID == b.Task.ID })
	var parts, others []string
	for i, p := range all {
		switch mention := Mention(p.Task.ID, p.Task.Status, p.Task.Title); {
		case i >= named:
			others = append(others, "#"+strconv.Itoa(p.Task.ID))
		case p.State == pins.Lost:
			parts = append(parts, mention+" ("+strings.TrimSpace("lost link "+p.Name)+")")
		case p.Name != "":
			parts = append(parts, mention+" ("+p.Name+")")
		case p.First != 0:
			parts = append(parts, fmt.Sprintf("%s (line %d)", mention, p.Line))
		default:
			parts = append(parts, mention)
		}
	}
	if len(others) > 0 {
		parts = append(parts, ListSome(others, 5))
	}
	if len(parts) == 0 {
		return ""
	}
	return "Tasks: " + strings.Join(parts, "; ")
}
