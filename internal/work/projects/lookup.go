package projects

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
	"xfile/internal/work/attempts"
	"xfile/tasks"
)

// Name is how a caller names a project: by a folder in it, by its id, by both, or by neither for its Home.
type Name struct{ Folder, ID string }

// Identify returns the path of a named project, and the checkout of it that the caller means.
func (c *Caller) Identify(ctx context.Context, name Name) (path string, root workspace.Root, err error) {
	folder := strings.TrimSpace(name.Folder)
	if folder == "" && name.ID != "" {
		project, err := c.Tasks.ByID(ctx, name.ID)
		if err != nil {
			return "", root, err
		}
		return project.Info.Path, c.checkoutOf(project.Info.Path), nil
	}
	root, err = c.rootAt(cmp.Or(folder, c.Home))
	if err != nil {
		return "", root, err
	}
	root = c.throughAttempt(ctx, c.Access.Followed(root))
	if name.ID != "" {
		if err := c.checkID(ctx, name.ID, root.Project); err != nil {
			return "", root, err
		}
	}
	return root.Project, root, nil
}

// checkID refuses an id that is not that of the project at a path.
func (c *Caller) checkID(ctx context.Context, id, path string) error {
	project, err := c.Tasks.ByID(ctx, id)
	if err != nil {
		return err
	}
	if project.Info.Path != path {
		return fault.New(fault.InvalidArgument, "project_id is that of %s, but workspace_path is in %s", project.Info.Path, path).
			With("field", "project_id").Suggest("Pass only one of them.")
	}
	return nil
}

func (c *Caller) rootAt(folder string) (workspace.Root, error) {
	absolute, err := c.absolute(folder)
	if err != nil {
		return workspace.Root{}, err
	}
	root, err := workspace.NamedRoot(absolute)
	if err != nil {
		return root, fault.From(err).With("field", "workspace_path")
	}
	return root, nil
}

// absolute takes a relative folder only from Home: the working directory of a server says nothing of what its agent means.
func (c *Caller) absolute(folder string) (string, error) {
	if folder == "~" || strings.HasPrefix(folder, "~/") {
		if user, err := os.UserHomeDir(); err == nil {
			return user + folder[1:], nil
		}
	}
	switch {
	case folder == "":
		return "", fault.New(fault.WorkspaceRequired,
			"workspace_path or project_id is required, so that no task lands in the wrong project").
			With("field", "workspace_path").
			Suggest("Pass the project's absolute path as workspace_path, or start the server with one --root.")
	case filepath.IsAbs(folder):
		return folder, nil
	case c.Home != "":
		return filepath.Join(c.Home, folder), nil
	}
	return "", fault.New(fault.InvalidArgument, "workspace_path must be absolute, and %q is not", text.Echo(folder)).
		With("field", "workspace_path").Suggest("Pass the project's absolute path.")
}

// checkoutOf prefers the worktree of a project that the caller is in. It returns the zero Root if the folder is gone.
func (c *Caller) checkoutOf(project string) workspace.Root {
	roots, _ := c.Access.Roots()
	for _, own := range roots {
		if own.Project == project {
			return workspace.Root{Checkout: own.Checkout.Checkout, Scope: "."}
		}
	}
	root, err := workspace.NamedRoot(project)
	if err != nil || root.Project != project {
		return workspace.Root{}
	}
	return root
}

// throughAttempt leads from any folder of an attempt to its project, even from the worktree of another repository.
func (c *Caller) throughAttempt(ctx context.Context, root workspace.Root) workspace.Root {
	a := c.Attempts.At(root.Root)
	if a == nil {
		return root
	}
	project, err := c.Tasks.ByID(ctx, a.ProjectID)
	if err != nil || project.Info.Path == root.Project {
		return root
	}
	if worktree, found := worktreeOf(a, project.Info.Path); found {
		return worktree
	}
	own := c.checkoutOf(project.Info.Path)
	own.Project = project.Info.Path
	return own
}

// worktreeOf finds an attempt's worktree of a project's own repository. An attempt need not have one.
func worktreeOf(a *attempts.Attempt, project string) (root workspace.Root, found bool) {
	for _, r := range a.Repos {
		root, err := workspace.NamedRoot(r.Worktree)
		if err == nil && root.Project == project {
			return root, true
		}
	}
	return workspace.Root{}, false
}

// HomeProject returns nil if the caller has no Home, or if that folder is gone.
func (c *Caller) HomeProject(ctx context.Context) (*tasks.Project, error) {
	if c.Home == "" {
		return nil, nil
	}
	path, _, err := c.Identify(ctx, Name{})
	if fault.Is(err, fault.NotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return c.Tasks.Project(ctx, path)
}

// Describe finds a named project in the registry. It does not open a registered one, whose database
// may be damaged, and which would then make a routine backup of what is about to be replaced.
func (c *Caller) Describe(ctx context.Context, name Name) (tasks.ProjectInfo, error) {
	if name.ID != "" {
		return c.describeByID(ctx, name.ID)
	}
	path, _, err := c.Identify(ctx, name)
	if err != nil {
		return tasks.ProjectInfo{}, err
	}
	isAtPath := func(info tasks.ProjectInfo) bool { return info.Path == path }
	info, found, err := c.registered(ctx, isAtPath)
	if found || err != nil {
		return info, err
	}
	// Registering gives it the id by which backups from before its deletion are found.
	_, openErr := c.Tasks.Project(ctx, path)
	info, found, err = c.registered(ctx, isAtPath)
	if !found {
		return info, cmp.Or(openErr, err)
	}
	return info, nil
}

func (c *Caller) describeByID(ctx context.Context, id string) (tasks.ProjectInfo, error) {
	info, found, err := c.registered(ctx, func(info tasks.ProjectInfo) bool { return strings.EqualFold(info.ID, id) })
	if !found && err == nil {
		return info, fault.New(fault.NotFound, "there is no project with the id %q", text.Echo(id)).Suggest("Run xfile project list.")
	}
	return info, err
}

func (c *Caller) registered(ctx context.Context, matches func(tasks.ProjectInfo) bool) (info tasks.ProjectInfo, found bool, err error) {
	all, err := c.Tasks.Projects(ctx)
	if i := slices.IndexFunc(all, matches); i >= 0 {
		return all[i], true, nil
	}
	return info, false, err
}
