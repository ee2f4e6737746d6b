package ops

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/tasks"
)

// taskFields are those that creating and updating share.
type taskFields struct {
	Description   *string         `arg:"description" prose:"" help:"Markdown, up to 10,000 characters."`
	Status        *tasks.Status   `arg:"status" enum:"$status"`
	Priority      *tasks.Priority `arg:"priority" enum:"$priority"`
	ParentID      *int            `arg:"parent_task_id" clears:""`
	DependsOn     *[]int          `arg:"depends_on" help:"Tasks that must be done first."`
	Tags          *words          `arg:"tags" prose:"" help:"Separated by spaces."`
	References    *[]string       `arg:"file_references" prose:"" help:"Links to code: path, path::Qualified.name, path:line or path:from-to."`
	BlockerReason *string         `arg:"blocker_reason" prose:"" help:"Required when blocked."`
	Assignee      *string         `arg:"assignee" prose:""`
}

// change surveys the references that are not among the known ones, and returns any problems with them.
func (c *projectCall) change(ctx context.Context, title *string, in taskFields, known []string) (change tasks.Change, problems []string, err error) {
	change = tasks.Change{Title: title, Description: in.Description, Status: in.Status, Priority: in.Priority, ParentID: in.ParentID,
		DependsOn: in.DependsOn, Tags: (*string)(in.Tags), References: in.References, BlockerReason: in.BlockerReason, Assignee: in.Assignee}
	if err := change.Check(); err != nil || in.References == nil {
		return change, nil, err
	}
	added := slices.DeleteFunc(mapAll(*in.References, strings.TrimSpace), func(reference string) bool { return slices.Contains(known, reference) })
	change.Anchors, problems, err = c.survey(ctx, added)
	return change, problems, err
}

// written describes a task after a write. Nothing that goes wrong now may look like a failure of that.
func (c *projectCall) written(ctx context.Context, t tasks.Task, problems []string) TaskRecord {
	r, err := c.withLinks(ctx, t)
	if r.Warnings = problems; err != nil {
		r.Warnings = append(r.Warnings, "the task is saved, but its links could not be placed: "+err.Error())
	}
	return r
}

type createInput struct {
	Title string `arg:"title" required:"" prose:"" help:"Up to 500 characters."`
	taskFields
	CreatedBy string `arg:"created_by"`
	inProject
}

var createTask = defineInProject(Operation{
	Name: "create_task", Set: "tasks", Effect: Writes,
	Description: "Create a task. Link it to the code it is about: links follow renames and moves, and show the task to whoever reads that code.",
}, func(ctx context.Context, c *projectCall, in createInput) (TaskRecord, error) {
	change, problems, err := c.change(ctx, &in.Title, in.taskFields, nil)
	if err != nil {
		return TaskRecord{}, err
	}
	where := &tasks.Workspace{Path: c.Info.Path, Folder: c.Access.Folder, ProjectName: filepath.Base(c.Info.Path)}
	if c.root.GitDir != "" {
		where.GitRoot = c.root.Root
	}
	origin := tasks.Origin{CreatedBy: cmp.Or(in.CreatedBy, c.Author), Workspace: where}
	if a := c.attemptHere(); a != nil && a.ProjectID == c.Info.ID {
		spawner, _ := c.WithUID(ctx, a.TaskUID) // it may be gone; any other failure comes again below
		origin.Attempt, origin.SpawnedBy = a.ID, spawner.ID
	}
	t, err := c.Create(ctx, origin, change)
	if err != nil {
		return TaskRecord{}, err
	}
	r := c.written(ctx, t, problems)
	r.TaskID = t.ID
	return c.checkFinished(ctx, change.Status, []tasks.Task{t}, []TaskRecord{r})[0], nil
})

type updateInput struct {
	taskID
	Title *string `arg:"title" prose:""`
	taskFields
	IfVersion int `arg:"if_version" help:"Refuse if the task's version is another."`
	inProject
}

var updateTask = defineInProject(Operation{
	Name: "update_task", Set: "tasks", Effect: Writes,
	Description: "Change the fields that you pass. An empty string, an empty list or 0 clears one. Starting or finishing needs all dependencies done.",
}, update)

func update(ctx context.Context, c *projectCall, in updateInput) (TaskRecord, error) {
	old, err := c.Get(ctx, in.ID)
	if err != nil {
		return TaskRecord{}, err
	}
	change, problems, err := c.change(ctx, in.Title, in.taskFields, old.References)
	if err != nil {
		return TaskRecord{}, err
	}
	change.IfVersion = in.IfVersion
	t, err := c.Update(ctx, c.Author, in.ID, change)
	if err != nil {
		return TaskRecord{}, err
	}
	r := c.written(ctx, t, problems)
	return c.checkFinished(ctx, change.Status, []tasks.Task{t}, []TaskRecord{r})[0], nil
}

type linkInput struct {
	onTask
	Add    []string `arg:"add"`
	Remove []string `arg:"remove"`
}

// linkTask edits a task's references without undoing anyone else's edit of them.
var linkTask = defineInProject(Operation{Name: "link_task", Effect: Writes}, func(ctx context.Context, c *projectCall, in linkInput) (TaskRecord, error) {
	if len(in.Add)+len(in.Remove) == 0 {
		return TaskRecord{}, fault.New(fault.InvalidArgument, "there is no link to add or remove").With("field", "add").Suggest("Pass a path, or path::Qualified.name.")
	}
	for {
		t, err := c.Get(ctx, in.ID)
		if err != nil {
			return TaskRecord{}, err
		}
		for _, reference := range in.Remove {
			if !slices.Contains(t.References, reference) {
				return TaskRecord{}, fault.New(fault.NotFound, "task #%d has no link %s", t.ID, shown(reference)).Suggest("Its links are: %s", cmp.Or(strings.Join(t.References, ", "), "none"))
			}
		}
		references := append(slices.DeleteFunc(t.References, func(r string) bool { return slices.Contains(in.Remove, r) }), in.Add...)
		r, err := update(ctx, c, updateInput{taskID: in.taskID, taskFields: taskFields{References: &references}, IfVersion: t.Version})
		if err == nil || fault.From(err).Code != fault.Conflict {
			return r, err
		}
	}
})

type deleteInput struct {
	taskID
	Cascade *bool `arg:"cascade" help:"Also its subtasks. Default true."`
	inProject
}

// Deleted is the result of delete_task.
type Deleted struct {
	Success bool `json:"success"`
	TaskID  int  `json:"task_id"`
	Count   int  `json:"deleted_count"`
	Cascade bool `json:"cascade"`
	// Stopped holds the ids of the attempts that were running at those tasks.
	Stopped  []string `json:"stopped_attempts,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

var deleteTask = defineInProject(Operation{
	Name: "delete_task", Set: "tasks", Effect: Destroys, Description: "Delete a task, and stop its attempts. restore_task brings it back.",
}, func(ctx context.Context, c *projectCall, in deleteInput) (Deleted, error) {
	cascade := in.Cascade == nil || *in.Cascade
	deleted, err := c.Delete(ctx, c.Author, in.ID, cascade)
	if err != nil {
		return Deleted{}, err
	}
	stopped, warnings := c.stopAttemptsAt(ctx, deleted)
	return Deleted{true, in.ID, len(deleted), cascade, stopped, warnings}, nil
})

// Restored is the result of restore_task.
type Restored struct {
	Success bool `json:"success"`
	Count   int  `json:"restored_count"`
	TaskRecord
}

var restoreTask = defineInProject(Operation{
	Name: "restore_task", Set: "tasks", Effect: Writes, Description: "Bring back a deleted task, with the subtasks deleted with it.",
}, func(ctx context.Context, c *projectCall, in onTask) (Restored, error) {
	restored, err := c.Restore(ctx, c.Author, in.ID)
	if err != nil {
		return Restored{}, err
	}
	r := Restored{true, len(restored), detailsOf(restored[0])}
	r.TaskID = in.ID
	return r, nil
})

type claimInput struct {
	Assignee string `arg:"assignee" required:"" help:"Your name."`
	ID       int    `arg:"task_id,id" min:"1" help:"Default: the next ready one."`
	inProject
}

var claimTask = defineInProject(Operation{
	Name: "claim_task", Set: "tasks", Effect: Writes,
	Description: "Take a task and start it. Of agents that race for one, exactly one wins. Setting it back to todo releases it.",
}, func(ctx context.Context, c *projectCall, in claimInput) (TaskRecord, error) {
	t, err := c.Claim(ctx, in.Assignee, in.ID)
	if err != nil {
		return TaskRecord{}, err
	}
	return c.written(ctx, t, nil), nil
})

type assignInput struct {
	taskID
	Assignee string `arg:"assignee" help:"Leave it out to unassign."`
	inProject
}

var assignTask = defineInProject(Operation{
	Name: "assign_task", Set: "planning", Effect: Writes, Description: "Assign a task without starting it, or unassign it.",
}, func(ctx context.Context, c *projectCall, in assignInput) (map[string]TaskRecord, error) {
	t, err := c.Update(ctx, c.Author, in.ID, tasks.Change{Assignee: &in.Assignee})
	return map[string]TaskRecord{"task": detailsOf(t)}, err
})

type bulkInput struct {
	IDs           []int        `arg:"task_ids" required:""`
	Status        tasks.Status `arg:"status" required:"" enum:"$status"`
	BlockerReason *string      `arg:"blocker_reason" prose:"" help:"Required for blocked."`
	inProject
}

// BulkUpdated is the result of bulk_update_tasks.
type BulkUpdated struct {
	Tasks []TaskRecord `json:"updated_tasks"`
	Count int          `json:"count"`
}

var bulkUpdateTasks = defineInProject(Operation{
	Name: "bulk_update_tasks", Set: "planning", Effect: Writes, Description: "Set the status of several tasks: all of them, or none if one is refused.",
}, func(ctx context.Context, c *projectCall, in bulkInput) (BulkUpdated, error) {
	if len(in.IDs) == 0 {
		return BulkUpdated{}, fault.New(fault.InvalidArgument, "task_ids is empty").With("field", "task_ids").Suggest("Pass at least one id.")
	}
	updated, err := c.UpdateAll(ctx, c.Author, in.IDs, tasks.Change{Status: &in.Status, BlockerReason: in.BlockerReason})
	return BulkUpdated{c.checkFinished(ctx, &in.Status, updated, mapAll(updated, detailsOf)), len(updated)}, err
})
