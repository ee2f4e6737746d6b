package ops

import (
	"cmp"
	"context"
	"encoding/json"

	"xfile/internal/base/fault"
	"xfile/internal/work/briefing"
	"xfile/internal/work/taskview"
	"xfile/tasks"
)

type taskID struct {
	ID int `arg:"task_id,id" required:""`
}

// onTask is the input of an operation that needs only a task.
type onTask struct {
	taskID
	inProject
}

var getTask = defineInProject(Operation{
	Name: "get_task", Set: "tasks",
	Description: "Get a task, and where its links to code are now: ok, moved or lost.",
}, func(ctx context.Context, c projectCall, in onTask) (TaskRecord, error) {
	t, err := c.project.Get(ctx, in.ID)
	if err != nil {
		return TaskRecord{}, err
	}
	links, err := taskview.LinksOf(ctx, c.project, t)
	return c.fullRecord(t, links), err
})

type briefingInput struct {
	taskID
	Budget int `arg:"token_budget" min:"100" max:"15000" help:"Default 4000."`
	inProject
}

var getTaskContext = defineInProject(Operation{
	Name: "get_task_context", Set: "tasks",
	Description: "Get all that you need to start a task in one call: its text, blockers and recent comments, " +
		"and the source of its linked code with the signatures that it uses, its callers and its tests.",
}, func(ctx context.Context, c projectCall, in briefingInput) (string, error) {
	return briefing.Write(ctx, c.project, c.locator().File, in.ID, cmp.Or(in.Budget, briefing.DefaultBudget))
})

var getTaskRelationships = defineInProject(Operation{
	Name: "get_task_relationships", Set: "planning",
	Description: "Get a task's parent, its children (subtasks, and tasks created in its attempts), " +
		"what it depends on and what depends on it.",
}, func(ctx context.Context, c projectCall, in onTask) (map[string]Relatives, error) {
	t, err := c.project.Get(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	relatives, err := taskview.RelativesOf(ctx, c.project.Project, t)
	return map[string]Relatives{"relationships": relativesOf(detailsOf(t), relatives)}, err
})

var describeTask = defineInProject(Operation{
	Name: "describe_task",
}, func(ctx context.Context, c projectCall, in onTask) (TaskPage, error) {
	page, err := taskview.PageOf(ctx, c.project, in.ID)
	return c.taskPageOf(page), err
})

type treeInput struct {
	taskID
	withMode
	inProject
}

// maxTreeDepth keeps a tree within what JSON parsers will nest.
const maxTreeDepth = 200

// getTaskTree refuses a large tree, since the dispatcher would shorten it and leave no sign of where subtasks are missing.
var getTaskTree = defineInProject(Operation{
	Name: "get_task_tree", Set: "tasks",
	Description: "Get a task with its subtasks, nested.",
}, func(ctx context.Context, c projectCall, in treeInput) (json.RawMessage, error) {
	family, err := c.project.Family(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	const advice = "Use summary mode, ask for a subtask's tree, or page through list_tasks with parent_task_id."
	root, depth := treeOf(family, in.task)
	if depth > maxTreeDepth {
		return nil, fault.New(fault.ResponseSizeExceeded, "the tree is over %d levels deep", maxTreeDepth).
			With("max_tokens", MaxResultTokens).Suggest(advice)
	}
	tree := Encode(root)
	if len(family) > 1 && !c.fits(tree) {
		return nil, errTooLarge(estimateTokens(tree)).Suggest(advice)
	}
	return json.RawMessage(tree), nil
})

// treeOf nests the records of a family, which has its root first and each parent before its children.
func treeOf(family []tasks.Task, convert func(tasks.Task) TaskRecord) (root *TaskRecord, deepest int) {
	records := map[int]*TaskRecord{}
	for _, t := range family {
		records[t.ID] = new(convert(t))
		records[t.ID].Subtasks = []*TaskRecord{}
	}
	depths := map[int]int{}
	for _, t := range family[1:] {
		parent := records[t.ParentID]
		parent.Subtasks = append(parent.Subtasks, records[t.ID])
		depths[t.ID] = depths[t.ParentID] + 1
		deepest = max(deepest, depths[t.ID])
	}
	return records[family[0].ID], deepest
}
