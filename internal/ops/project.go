package ops

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/home"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
	"xfile/internal/work/attempts"
	"xfile/internal/work/pins"
	"xfile/tasks"
)

// inProject is a part of the input of every operation on one project's tasks.
type inProject struct {
	WorkspacePath string `arg:"workspace_path" json:"workspace_path" help:"The project's absolute path."`
	ProjectID     string `arg:"project_id" json:"project_id"`
}

func (in inProject) named() inProject { return in }

type taskID struct {
	ID int `arg:"task_id,id" required:""`
}

// onTask is the input of an operation that needs only a task.
type onTask struct {
	taskID
	inProject
}

// projectCall is a call whose project is known.
type projectCall struct {
	*Call
	*tasks.Project
	// root is the checkout that the caller named. It is empty if the project's folder is gone.
	root workspace.Root
	// opened is set while the checkout is open for this call.
	opened *workspace.Place
	// attemptsOf is set once it has been needed.
	attemptsOf func(taskUID string) []*attempts.Attempt
}

func defineInProject[In interface{ named() inProject }, Out any](op Operation, run func(context.Context, *projectCall, In) (Out, error)) *Operation {
	return define(op, func(ctx context.Context, call *Call, in In) (none Out, err error) {
		c := &projectCall{Call: call}
		if call.projectPath, c.root, err = call.identify(ctx, in.named()); err != nil {
			return none, err
		}
		if c.Project, err = call.Tasks.Project(ctx, call.projectPath); err != nil {
			return none, err
		}
		defer c.close()
		out, err := run(ctx, c, in)
		return out, c.mentionLeftBehind(ctx, &out, err)
	})
}

// mentionLeftBehind keeps someone who has joined a team from thinking that their tasks are lost.
func (c *projectCall) mentionLeftBehind(ctx context.Context, out any, err error) error {
	noted, takesNote := out.(interface{ note() *string })
	if err == nil && !takesNote || err != nil && fault.From(err).Code != fault.NotFound {
		return err
	}
	count, _ := c.LeftBehind(ctx) // it is only advice
	if count == 0 {
		return err
	}
	note := fmt.Sprintf("This machine still has %s of its own, apart from the team project %s. To add what the team lacks: xfile task export --local | xfile task import",
		text.Count(count, "task"), c.Team)
	if err != nil {
		return fault.From(err).Suggest("%s %s", fault.From(err).Suggestion, note)
	}
	*noted.note() = note
	return nil
}

// identify returns the path of the project that some arguments name, and the checkout that they mean.
func (c *Call) identify(ctx context.Context, in inProject) (path string, root workspace.Root, err error) {
	folder := strings.TrimSpace(in.WorkspacePath)
	if folder == "" && in.ProjectID == "" {
		if folder = c.Home; folder == "" {
			return "", root, fault.New(fault.WorkspaceRequired, "workspace_path or project_id is required, so that no task lands in the wrong project").
				With("field", "workspace_path").Suggest("Pass the project's absolute path as workspace_path, or start the server with one --root.")
		}
	}
	if folder != "" {
		if root, err = c.rootAt(folder); err == nil {
			root = c.throughAttempt(ctx, c.Access.Followed(root))
		}
		if err != nil || in.ProjectID == "" {
			return root.Project, root, err
		}
	}
	project, err := c.Tasks.ByID(ctx, in.ProjectID)
	switch {
	case err != nil:
		return "", root, err
	case folder == "":
		root = c.checkoutOf(project.Info.Path)
	case root.Project != project.Info.Path:
		return "", root, fault.New(fault.InvalidArgument, "project_id is that of %s, but workspace_path is in %s", project.Info.Path, root.Project).
			With("field", "project_id").Suggest("Pass only one of them.")
	}
	return project.Info.Path, root, nil
}

func (c *Call) rootAt(folder string) (workspace.Root, error) {
	if user, err := os.UserHomeDir(); err == nil && (folder == "~" || strings.HasPrefix(folder, "~/")) {
		folder = user + folder[1:]
	} else if !filepath.IsAbs(folder) && c.Home != "" {
		folder = filepath.Join(c.Home, folder)
	} else if !filepath.IsAbs(folder) {
		return workspace.Root{}, fault.New(fault.InvalidArgument, "workspace_path must be absolute, and %q is not", shown(folder)).
			With("field", "workspace_path").Suggest("Pass the project's absolute path.")
	}
	root, err := workspace.NamedRoot(folder)
	if err != nil {
		return root, fault.From(err).With("field", "workspace_path")
	}
	return root, nil
}

// checkoutOf prefers the worktree of a project that the client is in.
func (c *Call) checkoutOf(project string) workspace.Root {
	roots, _ := c.Access.Roots()
	for _, own := range roots {
		if own.Project == project {
			return workspace.Root{Checkout: own.Checkout.Checkout, Scope: "."}
		}
	}
	if root, err := workspace.NamedRoot(project); err == nil && root.Project == project {
		return root
	}
	return workspace.Root{}
}

// code opens the checkout, to place links in it. Its source must not be shown unless the
// client's Access allows that. A folder too broad to index gives no Checkout.
func (c *projectCall) code() pins.Code {
	if c.Editor.Checkout != nil && c.Editor.Checkout.Root == c.root.Root {
		return c.Editor
	}
	if c.opened == nil {
		if c.opened = new(workspace.Place); c.root.Root != "" && !home.IsTooBroad(c.root.Root) {
			*c.opened = c.Access.Workspace.Open(c.root.Checkout)
		}
	}
	return pins.Code{Checkout: c.opened.Checkout}
}

func (c *projectCall) close() {
	if c.opened != nil && c.opened.Checkout != nil {
		c.opened.Release()
	}
}

// survey describes the code behind new references.
func (c *projectCall) survey(ctx context.Context, references []string) (map[string]tasks.Anchor, []string, error) {
	if len(references) == 0 {
		return nil, nil, nil
	}
	return c.code().Survey(ctx, references, ".", c.root.Scope)
}
