package ops

import (
	"context"

	"xfile/internal/work/attempts"
	"xfile/tasks"
)

// Repositories is the result of list_repos.
type Repositories struct {
	Repos     []attempts.Repository `json:"repos"`
	Count     int                   `json:"count"`
	ProjectID string                `json:"project_id"`
}

func repositoriesOf(info tasks.ProjectInfo) Repositories {
	all := attempts.Repositories(info)
	return Repositories{Repos: all, Count: len(all), ProjectID: info.ID}
}

var listRepos = defineInProject(Operation{
	Name: "list_repos", Set: "attempts",
	Description: "List the repositories that a project's attempts can work in.",
}, func(_ context.Context, c projectCall, _ inProject) (Repositories, error) {
	return repositoriesOf(c.project.Info), nil
})

type reposInput struct {
	// Add is a folder. Without one, Remove is a name or an id.
	Add    string `arg:"add"`
	Remove string `arg:"remove"`
	inProject
}

var editRepos = defineInProject(Operation{
	Name: "edit_repos", Effect: Writes,
}, func(ctx context.Context, c projectCall, in reposInput) (Repositories, error) {
	if in.Add != "" {
		info, err := c.project.AddRepository(ctx, in.Add)
		return repositoriesOf(info), err
	}
	info, err := c.project.RemoveRepository(ctx, in.Remove)
	return repositoriesOf(info), err
})
