package ops

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"xfile/internal/base/text"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/repo"
	"xfile/internal/work/pins"
	"xfile/tasks"
)

var validateTaskWorkspace = defineInProject(Operation{
	Name: "validate_task_workspace", Set: "admin", Description: "Check that a task was created in this project, and not imported from another.",
}, func(ctx context.Context, c *projectCall, in onTask) (map[string]any, error) {
	t, missing := c.Get(ctx, in.ID)
	known, err := c.KnownPaths(ctx)
	if err = cmp.Or(missing, err); err != nil {
		return nil, err
	}
	valid, warnings, origin := true, []string{}, ""
	if t.Workspace != nil {
		origin = t.Workspace.Path
	}
	switch {
	case origin == "":
		warnings = append(warnings, "The task has no workspace metadata, so its origin is not known.")
	case !isWithin(known, origin):
		valid, warnings = false, append(warnings, fmt.Sprintf("The task was created in %s, which is not this project.", origin))
	case !isWithin([]string{c.Info.Path}, origin):
		warnings = append(warnings, fmt.Sprintf("The task was created in %s, which is another path of this project.", origin))
	}
	return map[string]any{"valid": valid, "task_id": t.ID, "current_workspace": c.Info.Path, "task_workspace": orNull(origin),
		"workspace_match": valid, "warnings": warnings, "metadata": detailsOf(t).Workspace}, nil
})

func isWithin(folders []string, absolute string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		_, inside := disk.Inside(folder, absolute)
		return inside
	})
}

type auditInput struct {
	IncludeDeleted bool  `arg:"include_deleted"`
	CheckGit       *bool `arg:"check_git_repo" help:"Default true."`
	inProject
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

// Audit is the result of audit_workspace_integrity.
type Audit struct {
	Path            string               `json:"workspace_path"`
	At              *string              `json:"audit_timestamp"`
	Contaminated    bool                 `json:"contamination_found"`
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
	lostLinks         = "lost_links"
)

var advice = [][2]string{
	{foreignReferences, "Point the file_references that lie outside this project at its own files, or move those tasks."},
	{foreignTags, "Check the tasks that are tagged with another project's name."},
	{foreignRepository, "Check the tasks that were created in another repository, and delete those that do not belong here."},
	{foreignEntities, "Correct or delete the file entities that lie outside this project."},
	{foreignPaths, "Check the descriptions that name paths outside this project."},
	{lostLinks, "Relink the lost links with update_task. One whose code is on another branch comes back by itself."},
}

// maxFindings is how many of each kind an agent is shown. The statistics count them all.
const maxFindings = 25

type auditor struct {
	*projectCall
	Audit
	ownPaths, otherNames []string
	tainted              map[tasks.Owner]bool
}

var auditWorkspaceIntegrity = defineInProject(Operation{
	Name: "audit_workspace_integrity", Set: "admin", Description: "Find tasks and entities that seem to belong to another project, and open tasks' links that are lost.",
}, func(ctx context.Context, c *projectCall, in auditInput) (Audit, error) {
	a := &auditor{projectCall: c, tainted: map[tasks.Owner]bool{}, Audit: Audit{Path: c.Info.Path, At: stamp(time.Now()),
		Issues: map[string][]Finding{}, Statistics: map[string]int{"contaminated_tasks": 0, "contaminated_entities": 0}, Recommendations: []string{}}}
	if err := a.run(ctx, in); err != nil {
		return Audit{}, err
	}
	for _, entry := range advice {
		found := append([]Finding{}, a.Issues[entry[0]]...)
		if a.Statistics[entry[0]] = len(found); len(found) > 0 {
			a.Recommendations = append(a.Recommendations, entry[1])
		}
		if a.Issues[entry[0]] = found; c.Output == nil {
			a.Issues[entry[0]] = found[:min(len(found), maxFindings)]
		}
	}
	return a.Audit, nil
})

func (a *auditor) add(kind string, owner tasks.Owner, title string, found []string) {
	if len(found) == 0 {
		return
	}
	a.Issues[kind] = append(a.Issues[kind], Finding{owner.TaskID, owner.EntityID, text.Shorten(title, 100), found})
	if kind != lostLinks && !a.tainted[owner] {
		a.tainted[owner], a.Contaminated = true, true
		a.Statistics[map[bool]string{true: "contaminated_tasks", false: "contaminated_entities"}[owner.TaskID != 0]]++
	}
}

func (a *auditor) run(ctx context.Context, in auditInput) (err error) {
	projects, unlisted := a.Tasks.Projects(ctx)
	links, unlinked := a.AllLinks(ctx)
	if a.ownPaths, err = a.KnownPaths(ctx); cmp.Or(err, unlisted, unlinked) != nil {
		return cmp.Or(err, unlisted, unlinked)
	}
	for _, other := range projects {
		a.otherNames = append(a.otherNames, namesOf(other)...)
	}
	a.otherNames = slices.DeleteFunc(a.otherNames, func(name string) bool { return slices.Contains(namesOf(a.Info), name) })
	outside := map[tasks.Owner][]string{}
	for _, l := range links {
		if !fs.ValidPath(l.Anchors[0].Path) || filepath.VolumeName(l.Anchors[0].Path) != "" {
			outside[l.Owner] = append(outside[l.Owner], l.Reference)
		}
	}
	for _, deleted := range slices.Compact([]bool{false, in.IncludeDeleted}) {
		all, err := a.List(ctx, tasks.Filter{Deleted: deleted, Reverse: true})
		entities, unlisted := a.Entities(ctx, tasks.EntityFilter{Deleted: deleted})
		if err = cmp.Or(err, unlisted); err != nil {
			return err
		}
		for _, t := range all.Items {
			a.checkTask(t, outside, in.CheckGit == nil || *in.CheckGit)
		}
		for _, e := range entities.Items {
			a.add(foreignEntities, tasks.Owner{EntityID: e.ID}, e.Name, outside[tasks.Owner{EntityID: e.ID}])
		}
	}
	return a.findLost(ctx)
}

func namesOf(project tasks.ProjectInfo) []string {
	return mapAll([]string{filepath.Base(project.Path), project.DisplayName()}, func(name string) string {
		return strings.Join(strings.Fields(strings.ToLower(name)), "-")
	})
}

var absolutePath = regexp.MustCompile("(?:^|[\\s(\"'`=])((?:/[\\pL\\pN_.@+-]+){2,}|[A-Za-z]:\\\\[^\\s\"'`]+)")

func (a *auditor) checkTask(t tasks.Task, outside map[tasks.Owner][]string, checkGit bool) {
	owner := tasks.Owner{TaskID: t.ID}
	a.add(foreignReferences, owner, t.Title, outside[owner])
	a.add(foreignTags, owner, t.Title, slices.DeleteFunc(strings.Fields(t.Tags), func(tag string) bool {
		return !slices.Contains(a.otherNames, strings.TrimPrefix(tag, "project:"))
	}))
	if w := t.Workspace; checkGit && w != nil && w.GitRoot != "" && !isWithin(a.ownPaths, w.Path) && !a.isOwn(w.GitRoot) {
		a.add(foreignRepository, owner, t.Title, []string{w.GitRoot})
	}
	var paths []string
	for _, match := range absolutePath.FindAllStringSubmatch(t.Description, -1) {
		if found := strings.TrimRight(match[1], "."); mayBeProjectPath(found) && !a.isOwn(found) && !slices.Contains(paths, found) {
			paths = append(paths, found)
		}
	}
	a.add(foreignPaths, owner, t.Title, paths)
}

// isOwn also takes a path in a worktree, or one written from the project's root.
func (a *auditor) isOwn(absolute string) bool {
	_, err := os.Stat(filepath.Join(a.Info.Path, absolute))
	return err == nil || isWithin(a.ownPaths, absolute) || filepath.IsAbs(absolute) && repo.Around(absolute).Project == a.Info.Path
}

// mayBeProjectPath tells the paths of someone's files from URL routes and from the system's own.
func mayBeProjectPath(absolute string) bool {
	top, _, _ := strings.Cut(absolute[1:], "/")
	if slices.Contains([]string{"api", "bin", "dev", "etc", "lib", "proc", "static", "sys", "usr"}, top) || strings.HasPrefix(absolute, "/var/log/") {
		return false
	}
	_, err := os.Stat(absolute)
	return err == nil || absolute[0] != '/' || top == "home" || top == "Users" || path.Ext(absolute) != ""
}

func (a *auditor) findLost(ctx context.Context) error {
	paths, err := a.LinkedPaths(ctx)
	open, unlisted := a.OpenLinks(ctx, tasks.Clues{Paths: slices.Collect(maps.Keys(paths))})
	links, unplaced := a.placed(ctx, mapAll(open, func(l tasks.TaskLink) tasks.Link { return l.Link }))
	for i, link := range links {
		if link.State == pins.Lost {
			a.add(lostLinks, tasks.Owner{TaskID: open[i].Task.ID, EntityID: link.EntityID}, open[i].Task.Title, []string{link.Reference})
		}
	}
	return cmp.Or(err, unlisted, unplaced)
}
