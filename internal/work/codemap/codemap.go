// Package codemap answers the board's map of the code: how files use one another, and which open tasks are in them.
package codemap

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/internal/checkout/workspace"
	"xfile/internal/work/pins"
	"xfile/internal/work/projects"
	"xfile/tasks"
)

// Map is one request's view of a project's checkout.
type Map struct {
	// View has an index.
	View    *workspace.View
	project *projects.Project
}

// Open waits for the index.
func Open(ctx context.Context, p *projects.Project) (*Map, error) {
	checkout := p.Code().Checkout
	if checkout == nil {
		return nil, fault.New(fault.NotFound, "there is no checkout at %s", p.Info.Path).
			Suggest("If the project has moved, run xfile project relink.")
	}
	view, err := checkout.AskIndex(ctx, nil, nil)
	if err != nil {
		return nil, err
	}
	return &Map{View: view, project: p}, nil
}

// MappedFile is a file on a map.
type MappedFile struct {
	Path string `json:"path"`
	Test bool   `json:"test"`
	// Users counts the files that use it.
	Users int `json:"user_count"`
	// Symbols are those that pass between it and the file in the middle, the most used first, and Uses counts their uses.
	Symbols []string     `json:"symbols"`
	Uses    int          `json:"use_count"`
	Tasks   []MappedTask `json:"tasks"`
}

// MappedTask is an open task in a file.
type MappedTask struct {
	ID     int          `json:"id"`
	Title  string       `json:"title"`
	Status tasks.Status `json:"status"`
	Symbol string       `json:"symbol,omitempty"`
}

type tasksByPath map[string][]MappedTask

func (m *Map) file(path string, open tasksByPath) MappedFile {
	return MappedFile{
		Path:    path,
		Test:    m.View.IsTest(path),
		Users:   len(m.View.Index.Usage(path)[""]),
		Symbols: []string{},
		Tasks:   lists.NotNil(open[path]),
	}
}

// openTasksIn returns the open tasks whose links now stand in some files. A map can do without them, so a failure is only a note.
func (m *Map) openTasksIn(ctx context.Context, paths []string) (open tasksByPath, notes []string) {
	links, linksErr := m.project.OpenLinks(ctx, tasks.Clues{Paths: paths})
	places, placesErr := m.project.Code().Place(ctx, lists.Map(links, func(link tasks.TaskLink) tasks.Link { return link.Link }))
	if err := cmp.Or(linksErr, placesErr); err != nil {
		return nil, []string{"no tasks are marked: " + err.Error()}
	}
	open = tasksByPath{}
	for i, pin := range places {
		task := links[i].Task
		marked := open[pin.Path]
		if len(marked) > 0 && marked[len(marked)-1].ID == task.ID { // links come by task
			continue
		}
		mark := MappedTask{ID: task.ID, Title: task.Title, Status: task.Status}
		if pin.State != pins.Lost {
			mark.Symbol = pin.Name
		}
		open[pin.Path] = append(marked, mark)
	}
	return open, []string{}
}

// Files returns those whose paths have all the words of a query: first those with the most open tasks, then the most used.
func (m *Map) Files(ctx context.Context, query string) (files []MappedFile, notes []string) {
	words := strings.Fields(strings.ToLower(withSlashes(query)))
	var paths []string
	for _, path := range m.View.Index.Files() {
		lowerCase := strings.ToLower(path)
		lacksOne := slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(lowerCase, word) })
		if !lacksOne {
			paths = append(paths, path)
		}
	}
	open, notes := m.openTasksIn(ctx, paths)
	files = lists.Map(paths, func(path string) MappedFile { return m.file(path, open) })
	slices.SortStableFunc(files, func(a, b MappedFile) int { return cmp.Or(len(b.Tasks)-len(a.Tasks), b.Users-a.Users) })
	return files, notes
}

// withSlashes takes a path as it is typed on Windows.
func withSlashes(path string) string { return strings.ReplaceAll(path, `\`, "/") }
