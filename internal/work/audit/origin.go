package audit

import (
	"context"
	"fmt"

	"xfile/tasks"
)

// Origin says whether a task was created in its project.
type Origin struct {
	// Path is that of the project that it was created in, or "" if that is not known.
	Path      string
	IsForeign bool
	Warnings  []string
}

// OriginOf audits one task's origin.
func OriginOf(ctx context.Context, project *tasks.Project, task tasks.Task) (Origin, error) {
	knownPaths, err := project.KnownPaths(ctx)
	if err != nil {
		return Origin{}, err
	}
	if task.Workspace == nil || task.Workspace.Path == "" {
		return Origin{Warnings: []string{"The task has no workspace metadata, so its origin is not known."}}, nil
	}
	origin := Origin{Path: task.Workspace.Path}
	switch {
	case !isWithin(origin.Path, knownPaths...):
		origin.IsForeign = true
		origin.Warnings = []string{fmt.Sprintf("The task was created in %s, which is not this project.", origin.Path)}
	case !isWithin(origin.Path, project.Info.Path):
		origin.Warnings = []string{fmt.Sprintf("The task was created in %s, which is another path of this project.", origin.Path)}
	}
	return origin, nil
}
