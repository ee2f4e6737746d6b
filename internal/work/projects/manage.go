package projects

import (
	"context"
	"slices"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
	"xfile/internal/work/attempts"
	"xfile/tasks"
)

// Relink gives a project's tasks and attempts to the repository in a folder, as after a move.
func (c *Caller) Relink(ctx context.Context, id, folder string) (tasks.ProjectInfo, error) {
	root, err := workspace.NamedRoot(folder)
	if err != nil {
		return tasks.ProjectInfo{}, err
	}
	info, err := c.Tasks.Relink(ctx, id, root.Project)
	if err != nil {
		return info, err
	}
	return info, c.Attempts.Relink(ctx, info, info.Path)
}

// Delete removes a project's tasks from this machine, and returns the path of their backup.
// A team's project keeps its tasks, and so its attempts.
func (c *Caller) Delete(ctx context.Context, id string) (backup string, err error) {
	project, _ := c.Tasks.ByID(ctx, id) // one that cannot be opened can still be deleted
	if project != nil && project.Team != "" {
		return c.deleteOwnCopy(ctx, id, project.Info.Path)
	}
	storedID := id
	if project != nil {
		storedID = project.Info.ID
	}
	// After the deletion, no list would show what still runs.
	_, err = c.Attempts.StopWhere(ctx, storedID, func(a *attempts.Attempt) bool { return a.ProjectID == storedID })
	if err != nil {
		return "", fault.From(err).Suggest("Stop it, and delete the project again. Nothing was deleted.")
	}
	return c.Tasks.Delete(ctx, id)
}

// deleteOwnCopy registers the project again, since attempts and open boards reach the team's tasks by its id.
func (c *Caller) deleteOwnCopy(ctx context.Context, id, path string) (backup string, err error) {
	backup, err = c.Tasks.Delete(ctx, id)
	if err != nil {
		return "", err
	}
	_, err = c.Tasks.Project(ctx, path)
	return backup, err
}

// AddRepository lets the project's attempts work in the repository around a folder.
func (p *Project) AddRepository(ctx context.Context, folder string) (tasks.ProjectInfo, error) {
	added, err := workspace.NamedRoot(folder)
	if err != nil {
		return p.Info, err
	}
	if added.GitDir == "" {
		return p.Info, fault.New(fault.InvalidArgument, "%s is not a git repository", folder).Suggest("Name a repository's folder.")
	}
	info, err := p.Caller.Tasks.Configure(ctx, p.Info.ID, func(info *tasks.ProjectInfo) {
		if added.Project != info.Path && !slices.Contains(info.Repositories, added.Project) {
			info.Repositories = append(info.Repositories, added.Project)
		}
	})
	if err != nil {
		return info, err
	}
	return info, p.Caller.Attempts.Relink(ctx, info, added.Project) // it may be one that has moved
}

// RemoveRepository takes the name or the id of one that was added.
func (p *Project) RemoveRepository(ctx context.Context, wanted string) (tasks.ProjectInfo, error) {
	added := attempts.Repositories(p.Info)[1:]
	i := slices.IndexFunc(added, func(r attempts.Repository) bool { return r.IsCalled(wanted) })
	if i < 0 {
		return p.Info, fault.New(fault.NotFound, "no repository %q was added to this project", text.Echo(wanted)).
			Suggest("Run xfile project repos.")
	}
	return p.Caller.Tasks.Configure(ctx, p.Info.ID, func(info *tasks.ProjectInfo) {
		info.Repositories = slices.DeleteFunc(info.Repositories, func(path string) bool { return path == added[i].Path })
	})
}
