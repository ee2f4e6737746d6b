// Package audit finds what is out of place among a project's tasks: tasks and entities that seem to belong to another
// project, as after a wrong import, and links whose code is lost. It goes by signs, so it reports and changes nothing.
package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"xfile/internal/base/lists"
	"xfile/internal/base/text"
	"xfile/internal/work/pins"
	"xfile/internal/work/projects"
	"xfile/tasks"
)

// Options say what an audit looks at.
type Options struct {
	IncludeDeleted bool
	// CheckRepository compares the repository that each task was created in with the project's.
	CheckRepository bool
}

// Finding is one thing that an audit has found.
type Finding struct {
	TaskID   int `json:"task_id,omitempty"`
	EntityID int `json:"entity_id,omitempty"`
	// Title is the task's, or the entity's name.
	Title string `json:"title"`
	// Found holds the paths, tags or references in question.
	Found []string `json:"found"`
}

// Report is the outcome of an audit.
type Report struct {
	// Contaminated is set if anything seems to belong to another project.
	Contaminated bool `json:"contamination_found"`
	// Issues has every kind of finding. Statistics counts each kind, and the tasks and entities that are contaminated.
	Issues          map[string][]Finding `json:"issues"`
	Statistics      map[string]int       `json:"statistics"`
	Recommendations []string             `json:"recommendations"`
}

// The kinds of finding.
const (
	foreignReferences = "file_reference_mismatches"
	foreignTags       = "suspicious_tags"
	foreignRepository = "git_repo_mismatches"
	foreignEntities   = "entity_identifier_mismatches"
	foreignPaths      = "description_path_references"
	LostLinks         = "lost_links"
)

var kinds = []struct{ name, advice string }{
	{foreignReferences, "Point the file_references that lie outside this project at its own files, or move those tasks."},
	{foreignTags, "Check the tasks that are tagged with another project's name."},
	{foreignRepository, "Check the tasks that were created in another repository, and delete those that do not belong here."},
	{foreignEntities, "Correct or delete the file entities that lie outside this project."},
	{foreignPaths, "Check the descriptions that name paths outside this project."},
	{LostLinks, "Relink the lost links with update_task. One whose code is on another branch comes back by itself."},
}

type auditor struct {
	project *projects.Project
	options Options
	signs   signs

	findings     map[string][]Finding
	contaminated map[tasks.Owner]bool
}

// Run audits a project.
func Run(ctx context.Context, p *projects.Project, options Options) (Report, error) {
	signs, err := readSigns(ctx, p)
	if err != nil {
		return Report{}, err
	}
	a := &auditor{project: p, options: options, signs: signs, findings: map[string][]Finding{}, contaminated: map[tasks.Owner]bool{}}
	if err := a.findForeign(ctx, false); err != nil {
		return Report{}, err
	}
	if options.IncludeDeleted {
		if err := a.findForeign(ctx, true); err != nil {
			return Report{}, err
		}
	}
	if err := a.findLost(ctx); err != nil {
		return Report{}, err
	}
	return a.report(), nil
}

// findForeign looks at the live tasks and entities, or at the deleted ones.
func (a *auditor) findForeign(ctx context.Context, deleted bool) error {
	all, tasksErr := a.project.List(ctx, tasks.Filter{Deleted: deleted, Reverse: true})
	entities, entitiesErr := a.project.Entities(ctx, tasks.EntityFilter{Deleted: deleted})
	if err := cmp.Or(tasksErr, entitiesErr); err != nil {
		return err
	}
	for _, task := range all.Items {
		owner := tasks.Owner{TaskID: task.ID}
		a.add(foreignReferences, owner, task.Title, a.signs.outsideLinks[owner])
		a.add(foreignTags, owner, task.Title, a.signs.foreignTags(task))
		if a.options.CheckRepository && a.signs.isFromAnotherRepository(task) {
			a.add(foreignRepository, owner, task.Title, []string{task.Workspace.GitRoot})
		}
		a.add(foreignPaths, owner, task.Title, a.signs.foreignPaths(task.Description))
	}
	for _, entity := range entities.Items {
		owner := tasks.Owner{EntityID: entity.ID}
		a.add(foreignEntities, owner, entity.Name, a.signs.outsideLinks[owner])
	}
	return nil
}

// findLost looks only at open tasks: the code of a finished one may well be gone.
func (a *auditor) findLost(ctx context.Context) error {
	paths, err := a.project.LinkedPaths(ctx)
	if err != nil {
		return err
	}
	open, err := a.project.OpenLinks(ctx, tasks.Clues{Paths: slices.Collect(maps.Keys(paths))})
	if err != nil || len(open) == 0 {
		return err
	}
	places, err := a.project.Code().Place(ctx, lists.Map(open, func(link tasks.TaskLink) tasks.Link { return link.Link }))
	if err != nil {
		return err
	}
	for i, link := range open {
		if places[i].State == pins.Lost {
			a.add(LostLinks, tasks.Owner{TaskID: link.Task.ID, EntityID: link.EntityID}, link.Task.Title, []string{link.Reference})
		}
	}
	return nil
}

func (a *auditor) add(kind string, owner tasks.Owner, title string, found []string) {
	if len(found) == 0 {
		return
	}
	finding := Finding{TaskID: owner.TaskID, EntityID: owner.EntityID, Title: text.Shorten(title, 100), Found: found}
	a.findings[kind] = append(a.findings[kind], finding)
	if kind != LostLinks {
		a.contaminated[owner] = true
	}
}

func (a *auditor) report() Report {
	report := Report{
		Contaminated:    len(a.contaminated) > 0,
		Issues:          map[string][]Finding{},
		Statistics:      map[string]int{"contaminated_tasks": 0, "contaminated_entities": 0},
		Recommendations: []string{},
	}
	for owner := range a.contaminated {
		if owner.TaskID != 0 {
			report.Statistics["contaminated_tasks"]++
		} else {
			report.Statistics["contaminated_entities"]++
		}
	}
	for _, kind := range kinds {
		found := a.findings[kind.name]
		report.Issues[kind.name] = lists.NotNil(found)
		report.Statistics[kind.name] = len(found)
		if len(found) > 0 {
			report.Recommendations = append(report.Recommendations, kind.advice)
		}
	}
	return report
}
