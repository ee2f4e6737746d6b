package taskview

import (
	"context"
	"slices"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/query/changes"
	"xfile/internal/work/pins"
	"xfile/tasks"
)

// TaskOnCode is an open task on something that has changed.
type TaskOnCode struct {
	ID     int          `json:"id"`
	Title  string       `json:"title"`
	Status tasks.Status `json:"status"`
	On     string       `json:"on"`
}

const (
	maxTasksOnChanges = 20
	// maxChangedFiles bounds the work for a change to a whole repository.
	maxChangedFiles = 300
)

// OnChanges returns the open tasks that are linked to what a comparison has found changed.
// If the tasks cannot be had it returns none, since a check must work without them.
func OnChanges(ctx context.Context, registry *tasks.Registry, result *changes.Result) (found []TaskOnCode) {
	if len(result.Paths) == 0 {
		return nil
	}
	code := pins.Code{Checkout: result.View.Checkout}
	project, err := registry.Find(ctx, code.Checkout.Project)
	if err != nil {
		return nil
	}
	changed := changedByFile(result.Alterations)
	for _, path := range lists.First(result.Paths, maxChangedFiles) {
		inFile, _ := code.InFile(ctx, project, path)
		for _, pin := range inFile {
			on := path
			if pin.Name != "" {
				on += "::" + pin.Name
			}
			isChanged := pin.Name == "" || slices.ContainsFunc(changed[path], pin.Holds) // a class changes with its members
			isListed := slices.ContainsFunc(found, func(listed TaskOnCode) bool { return listed.ID == pin.Task.ID })
			if isChanged && !isListed {
				found = append(found, TaskOnCode{ID: pin.Task.ID, Title: pin.Task.Title, Status: pin.Task.Status, On: on})
			}
			if len(found) == maxTasksOnChanges {
				return found
			}
		}
	}
	return found
}

// changedByFile has each declaration as it was and as it is.
func changedByFile(alterations []graph.Alteration) map[string][]*graph.Symbol {
	changed := map[string][]*graph.Symbol{}
	for _, alteration := range alterations {
		for _, symbol := range []*graph.Symbol{alteration.Before, alteration.After} {
			if symbol != nil {
				changed[symbol.Path] = append(changed[symbol.Path], symbol)
			}
		}
	}
	return changed
}
