package ops

import (
	"context"

	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/internal/work/finishing"
	"xfile/internal/work/taskedit"
	"xfile/internal/work/taskview"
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

func (in taskFields) change(title *string) tasks.Change {
	return tasks.Change{
		Title:         title,
		Description:   in.Description,
		Status:        in.Status,
		Priority:      in.Priority,
		ParentID:      in.ParentID,
		DependsOn:     in.DependsOn,
		Tags:          (*string)(in.Tags),
		References:    in.References,
		BlockerReason: in.BlockerReason,
		Assignee:      in.Assignee,
	}
}

func (in taskFields) finishes() bool { return in.Status != nil && *in.Status == tasks.Done }

// savedRecord describes a task after a write. Nothing that goes wrong now may look like a failure of that write.
func (c projectCall) savedRecord(ctx context.Context, saved taskedit.Saved) TaskRecord {
	links, err := taskview.LinksOf(ctx, c.project, saved.Task)
	r := c.fullRecord(saved.Task, links)
	r.Warnings = saved.LinkProblems
	if err != nil {
		r.Warnings = append(r.Warnings, "the task is saved, but its links could not be placed: "+err.Error())
	}
	return r
}

func (r *TaskRecord) setLinkedCode(linked *finishing.LinkedCode) {
	r.LinkedCode = linked
	r.Warnings = append(r.Warnings, linked.Warnings()...)
}

type createInput struct {
	Title string `arg:"title" required:"" prose:"" help:"Up to 500 characters."`
	taskFields
	CreatedBy string `arg:"created_by"`
	inProject
}

var createTask = defineInProject(Operation{
	Name: "create_task", Set: "tasks", Effect: Writes,
	Description: "Create a task. Link it to the code it is about: links follow renames and moves, " +
		"and show the task to whoever reads that code.",
}, func(ctx context.Context, c projectCall, in createInput) (TaskRecord, error) {
	saved, err := taskedit.Create(ctx, c.project, in.CreatedBy, in.change(&in.Title))
	if err != nil {
		return TaskRecord{}, err
	}
	r := c.savedRecord(ctx, saved)
	r.TaskID = saved.ID
	if in.finishes() {
		r.setLinkedCode(finishing.Check(ctx, c.project, saved.Task)[0])
	}
	return r, nil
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
	Description: "Change the fields that you pass. An empty string, an empty list or 0 clears one. " +
		"Starting or finishing needs all dependencies done.",
}, func(ctx context.Context, c projectCall, in updateInput) (TaskRecord, error) {
	change := in.change(in.Title)
	change.IfVersion = in.IfVersion
	saved, err := taskedit.Update(ctx, c.project, in.ID, change)
	if err != nil {
		return TaskRecord{}, err
	}
	r := c.savedRecord(ctx, saved)
	if in.finishes() {
		r.setLinkedCode(finishing.Check(ctx, c.project, saved.Task)[0])
	}
	return r, nil
})

type linkInput struct {
	onTask
	Add    []string `arg:"add"`
	Remove []string `arg:"remove"`
}

var linkTask = defineInProject(Operation{
	Name: "link_task", Effect: Writes,
}, func(ctx context.Context, c projectCall, in linkInput) (TaskRecord, error) {
	if len(in.Add)+len(in.Remove) == 0 {
		return TaskRecord{}, fault.New(fault.InvalidArgument, "there is no link to add or remove").
			With("field", "add").Suggest("Pass a path, or path::Qualified.name.")
	}
	saved, err := taskedit.EditLinks(ctx, c.project, in.ID, in.Add, in.Remove)
	if err != nil {
		return TaskRecord{}, err
	}
	return c.savedRecord(ctx, saved), nil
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
	Name: "delete_task", Set: "tasks", Effect: Destroys,
	Description: "Delete a task, and stop its attempts. restore_task brings it back.",
}, func(ctx context.Context, c projectCall, in deleteInput) (Deleted, error) {
	cascade := in.Cascade == nil || *in.Cascade
	done, err := taskedit.Delete(ctx, c.project, in.ID, cascade)
	return Deleted{
		Success:  true,
		TaskID:   in.ID,
		Count:    len(done.Tasks),
		Cascade:  cascade,
		Stopped:  done.Stopped,
		Warnings: done.Warnings,
	}, err
})

// Restored is the result of restore_task.
type Restored struct {
	Success bool `json:"success"`
	Count   int  `json:"restored_count"`
	TaskRecord
}

var restoreTask = defineInProject(Operation{
	Name: "restore_task", Set: "tasks", Effect: Writes,
	Description: "Bring back a deleted task, with the subtasks deleted with it.",
}, func(ctx context.Context, c projectCall, in onTask) (Restored, error) {
	restored, err := c.project.Restore(ctx, c.Author, in.ID)
	if err != nil {
		return Restored{}, err
	}
	r := detailsOf(restored[0])
	r.TaskID = in.ID
	return Restored{Success: true, Count: len(restored), TaskRecord: r}, nil
})

type claimInput struct {
	Assignee string `arg:"assignee" required:"" help:"Your name."`
	ID       int    `arg:"task_id,id" min:"1" help:"Default: the next ready one."`
	inProject
}

var claimTask = defineInProject(Operation{
	Name: "claim_task", Set: "tasks", Effect: Writes,
	Description: "Take a task and start it. Of agents that race for one, exactly one wins. Setting it back to todo releases it.",
}, func(ctx context.Context, c projectCall, in claimInput) (TaskRecord, error) {
	t, err := c.project.Claim(ctx, in.Assignee, in.ID)
	if err != nil {
		return TaskRecord{}, err
	}
	return c.savedRecord(ctx, taskedit.Saved{Task: t}), nil
})

type assignInput struct {
	taskID
	Assignee string `arg:"assignee" help:"Leave it out to unassign."`
	inProject
}

var assignTask = defineInProject(Operation{
	Name: "assign_task", Set: "planning", Effect: Writes,
	Description: "Assign a task without starting it, or unassign it.",
}, func(ctx context.Context, c projectCall, in assignInput) (map[string]TaskRecord, error) {
	t, err := c.project.Update(ctx, c.Author, in.ID, tasks.Change{Assignee: &in.Assignee})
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
	Name: "bulk_update_tasks", Set: "planning", Effect: Writes,
	Description: "Set the status of several tasks: all of them, or none if one is refused.",
}, func(ctx context.Context, c projectCall, in bulkInput) (BulkUpdated, error) {
	if len(in.IDs) == 0 {
		return BulkUpdated{}, fault.New(fault.InvalidArgument, "task_ids is empty").
			With("field", "task_ids").Suggest("Pass at least one id.")
	}
	updated, err := c.project.UpdateAll(ctx, c.Author, in.IDs, tasks.Change{Status: &in.Status, BlockerReason: in.BlockerReason})
	if err != nil {
		return BulkUpdated{}, err
	}
	records := lists.Map(updated, detailsOf)
	if in.Status == tasks.Done {
		for i, linked := range finishing.Check(ctx, c.project, updated...) {
			records[i].setLinkedCode(linked)
		}
	}
	return BulkUpdated{Tasks: records, Count: len(records)}, nil
})
