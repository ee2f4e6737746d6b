package ops

import (
	"context"
	"reflect"

	"xfile/internal/base/fault"
	"xfile/internal/work/attempts"
	"xfile/internal/work/projects"
)

// Effect is what an operation does to the user's data. Caches do not count.
type Effect uint8

// The effects, mildest first.
const (
	Reads Effect = iota
	Writes
	Destroys
)

// Operation is one thing that xfile can be asked to do.
type Operation struct {
	Name, Description string
	// Set is the MCP tool set that lists it. Without one, it is only for the command line and the board.
	Set    string
	Effect Effect
	// Prominent operations should be visible to a model without a search for tools.
	Prominent bool
	// Outward operations reach beyond this machine, or run an agent that may.
	Outward    bool
	Parameters []Parameter
	// Result is the type of its record, or string.
	Result reflect.Type

	input reflect.Type
	run   func(context.Context, *Call, any) (any, error)
}

// define ties an operation to its handler, which returns a string or a record. The result is ignored if there is an error.
func define[In, Out any](op Operation, handle func(context.Context, *Call, In) (Out, error)) *Operation {
	op.input = reflect.TypeFor[In]()
	op.Result = reflect.TypeFor[Out]()
	op.Parameters = parametersOf(op.input)
	op.run = func(ctx context.Context, call *Call, input any) (any, error) { return handle(ctx, call, input.(In)) }
	return &op
}

// inProject is a part of the input of every operation on one project's tasks.
type inProject struct {
	WorkspacePath string `arg:"workspace_path" json:"workspace_path" help:"The project's absolute path."`
	ProjectID     string `arg:"project_id" json:"project_id"`
}

func (in inProject) project() projects.Name {
	return projects.Name{Folder: in.WorkspacePath, ID: in.ProjectID}
}

// projectInput is any struct that embeds inProject.
type projectInput interface{ project() projects.Name }

// projectCall is a call whose project is open.
type projectCall struct {
	*Call
	project *projects.Project
}

// defineInProject is define for an operation on the project that its input names.
func defineInProject[In projectInput, Out any](op Operation, handle func(context.Context, projectCall, In) (Out, error)) *Operation {
	return define(op, func(ctx context.Context, call *Call, in In) (out Out, err error) {
		caller := call.caller()
		path, root, err := caller.Identify(ctx, in.project())
		if err != nil {
			return out, err
		}
		call.projectPath = path
		store, err := call.Tasks.Project(ctx, path)
		if err != nil {
			return out, err
		}
		project := caller.Open(store, root)
		defer project.Close()

		out, err = handle(ctx, projectCall{call, project}, in)
		if err != nil {
			return out, withLeftBehindNote(ctx, project, err)
		}
		if overview, isOverview := any(&out).(projectOverview); isOverview {
			overview.setNote(project.LeftBehindNote(ctx))
		}
		return out, nil
	})
}

// projectOverview is a result that could be taken for all of a project's tasks, and so tells of any that are left behind.
type projectOverview interface{ setNote(note string) }

// withLeftBehindNote adds to an error about something missing, which may be among the tasks that are left behind.
func withLeftBehindNote(ctx context.Context, project *projects.Project, err error) error {
	if !fault.Is(err, fault.NotFound) {
		return err
	}
	note := project.LeftBehindNote(ctx)
	if note == "" {
		return err
	}
	missing := fault.From(err)
	return missing.Suggest("%s %s", missing.Suggestion, note)
}

// onAttempt is a part of the input of every operation on one attempt. Its id says which project it is of.
type onAttempt struct {
	ID string `arg:"workspace_id" required:""`
	inProject
}

func (in onAttempt) attemptID() string { return in.ID }

// attemptInput is any struct that embeds onAttempt.
type attemptInput interface{ attemptID() string }

// attemptCall is a call whose attempt is loaded, and has recovered from any crash.
type attemptCall struct {
	*Call
	attempt *attempts.Attempt
}

// defineOnAttempt is define for an operation on the attempt that its input names.
func defineOnAttempt[In attemptInput, Out any](op Operation, handle func(context.Context, attemptCall, In) (Out, error)) *Operation {
	return define(op, func(ctx context.Context, call *Call, in In) (none Out, err error) {
		a, err := call.attempts().Current(ctx, in.attemptID())
		if err != nil {
			return none, err
		}
		call.noteProjectOf(ctx, a)
		return handle(ctx, attemptCall{call, a}, in)
	})
}
