package related

import (
	"fmt"
	"slices"
	"strconv"

	"xfile/internal/base/lists"
	"xfile/internal/base/tokens"
	"xfile/internal/checkout/workspace"
)

const (
	maxDynamicLines  = 4
	maxDynamicPlaces = 3
)

// addFooter adds the lines below the signatures.
func (b *block) addFooter(view *workspace.View, request Request) {
	if users := UsedBy(request.Index, request.Path, request.Symbol); users.Count() > 0 {
		b.footer = append(b.footer, "Used by: "+users.String())
	}
	b.tasksLine = fittingTasksLine(request)
	if b.tasksLine != "" {
		b.footer = append(b.footer, b.tasksLine)
	}
	b.footer = append(b.footer, dynamicLines(view, request)...)
}

// fittingTasksLine names as many tasks as the footer has room for.
func fittingTasksLine(request Request) string {
	for named := maxTasksNamed; named > 0; named-- {
		line := tasksLine(request.Tasks, request.Lines, named)
		if tokens.Fits(line, request.Budget/footerShare) {
			return line
		}
	}
	return tasksLine(request.Tasks, request.Lines, 0)
}

// dynamicLines gives each warning about the lines once, with all its places.
func dynamicLines(view *workspace.View, request Request) []string {
	var messages []string
	places := map[string][]string{}
	for _, warning := range Warnings(view, request.Path) {
		line := warning.Range.Start.Line
		if request.Lines.has(line) {
			messages = append(messages, warning.Message)
			places[warning.Message] = append(places[warning.Message], strconv.Itoa(line))
		}
	}
	return lists.Map(lists.First(lists.Distinct(messages), maxDynamicLines), func(message string) string {
		at := slices.Compact(places[message])
		line := fmt.Sprintf("Dynamic: line %s %s", at[0], message)
		if len(at) > 1 {
			line += " (also " + ListSome(at[1:], maxDynamicPlaces) + ")"
		}
		return line
	})
}
