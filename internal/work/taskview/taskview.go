// Package taskview gathers what is around a task: where its links stand in the caller's checkout, its relatives and its
// journal. The store has each part, and the tools, the board and the briefing all show them together.
package taskview

import (
	"cmp"
	"context"
	"slices"

	"xfile/internal/work/projects"
	"xfile/tasks"
)

// Page is all that someone may want to see of a task.
type Page struct {
	Task  tasks.Task
	Links []CodeLink
	Relatives
	// Comments, History and Activity have the oldest first.
	Comments, History, Activity []tasks.Entry
	Entities                    []tasks.Linked[tasks.Entity]
}

// PageOf reads a task's page.
func PageOf(ctx context.Context, p *projects.Project, id int) (Page, error) {
	task, err := p.Get(ctx, id)
	if err != nil {
		return Page{}, err
	}
	links, linksErr := LinksOf(ctx, p, task)
	relatives, relativesErr := RelativesOf(ctx, p.Project, task)
	entities, entitiesErr := p.EntitiesOf(ctx, id, tasks.Window{})
	comments, commentsErr := p.Journal(ctx, id, tasks.Comment, tasks.Window{})
	history, historyErr := p.Journal(ctx, id, tasks.History, tasks.Window{})
	activity, activityErr := p.Journal(ctx, id, tasks.Activity, tasks.Window{})
	page := Page{
		Task:      task,
		Links:     links,
		Relatives: relatives,
		Comments:  comments.Items,
		History:   history.Items,
		Activity:  activity.Items,
		Entities:  entities.Items,
	}
	return page, cmp.Or(linksErr, relativesErr, entitiesErr, commentsErr, historyErr, activityErr)
}

// Relatives are the tasks around one. None of them is deleted.
type Relatives struct {
	// Parent is the task that it is a subtask of, or else the one in whose attempt it was created.
	Parent *tasks.Task
	// Children are its subtasks, and then the tasks that were created in its attempts.
	Children                 []tasks.Task
	Dependencies, Dependents []tasks.Task
}

// RelativesOf reads a task's relatives.
func RelativesOf(ctx context.Context, project *tasks.Project, task tasks.Task) (Relatives, error) {
	parentID := cmp.Or(task.ParentID, task.SpawnedBy)
	named, namedErr := project.GetAll(ctx, append([]int{parentID}, task.DependsOn...))
	subtasks, subtasksErr := project.List(ctx, tasks.Filter{ParentID: &task.ID, Reverse: true})
	spawned, spawnedErr := project.List(ctx, tasks.Filter{SpawnedBy: task.ID, Reverse: true})
	dependents, dependentsErr := project.List(ctx, tasks.Filter{DependsOn: task.ID, Reverse: true})
	if err := cmp.Or(namedErr, subtasksErr, spawnedErr, dependentsErr); err != nil {
		return Relatives{}, err
	}

	relatives := Relatives{Children: subtasks.Items, Dependents: dependents.Items}
	for _, child := range spawned.Items {
		if child.ParentID != task.ID {
			relatives.Children = append(relatives.Children, child)
		}
	}
	for _, other := range named {
		if !other.DeletedAt.IsZero() {
			continue
		}
		if other.ID == parentID {
			relatives.Parent = &other
		}
		if slices.Contains(task.DependsOn, other.ID) {
			relatives.Dependencies = append(relatives.Dependencies, other)
		}
	}
	return relatives, nil
}
