package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/tasks"
)

var getTask = defineInProject(Operation{
	Name: "get_task", Set: "tasks", Description: "Get a task, and where its links to code are now: ok, moved or lost.",
}, func(ctx context.Context, c *projectCall, in onTask) (TaskRecord, error) {
	t, err := c.Get(ctx, in.ID)
	if err != nil {
		return TaskRecord{}, err
	}
	return c.withLinks(ctx, t)
})

// listing is the input that all lists of tasks share.
type listing struct {
	paged
	withMode
	inProject
}

func (c *projectCall) list(ctx context.Context, in listing, filter tasks.Filter) (Page[TaskRecord], error) {
	filter.Window = in.window()
	page, err := c.List(ctx, filter)
	return pageOf(page, filter.Window, c.withAttempts(in.task)), err
}

type statusFilter struct {
	Status   tasks.Status   `arg:"status" enum:"$status" code:"INVALID_FILTER"`
	Priority tasks.Priority `arg:"priority" enum:"$priority" code:"INVALID_FILTER"`
}

func (in statusFilter) filter() tasks.Filter {
	filter := tasks.Filter{Priority: in.Priority}
	if in.Status != "" {
		filter.Statuses = []tasks.Status{in.Status}
	}
	return filter
}

type listInput struct {
	statusFilter
	ParentID *int  `arg:"parent_task_id" code:"INVALID_FILTER" help:"0 for top-level tasks."`
	Tags     words `arg:"tags" code:"INVALID_FILTER" help:"Tasks with all of these."`
	listing
}

var listTasks = defineInProject(Operation{
	Name: "list_tasks", Set: "tasks", Description: "List tasks, newest first, 100 a page.",
}, func(ctx context.Context, c *projectCall, in listInput) (Page[TaskRecord], error) {
	filter := in.filter()
	filter.ParentID, filter.Tags = in.ParentID, string(in.Tags)
	return c.list(ctx, in.listing, filter)
})

type searchInput struct {
	Term string `arg:"search_term,query" required:""`
	listing
}

func (in searchInput) term() (string, error) {
	if term := strings.TrimSpace(in.Term); term != "" {
		return term, nil
	}
	return "", fault.New(fault.InvalidArgument, "search_term is blank").With("field", "search_term").Suggest("Pass some text to look for.")
}

var searchTasks = defineInProject(Operation{
	Name: "search_tasks", Set: "tasks", Description: "Find tasks whose title or description contains a text, literally and in any letter case. Titles rank first.",
}, func(ctx context.Context, c *projectCall, in searchInput) (Page[TaskRecord], error) {
	term, err := in.term()
	if err != nil {
		return Page[TaskRecord]{}, err
	}
	return c.list(ctx, in.listing, tasks.Filter{Text: term, Order: tasks.ByRelevance})
})

var getNextTasks = defineInProject(Operation{
	Name: "get_next_tasks", Set: "tasks", Description: "List the todo tasks whose dependencies are done: highest priority first, then oldest.",
}, func(ctx context.Context, c *projectCall, in listing) (Page[TaskRecord], error) {
	return c.list(ctx, in, tasks.Filter{Ready: true, Order: tasks.ByPriority})
})

var getBlockedTasks = defineInProject(Operation{
	Name: "get_blocked_tasks", Set: "tasks", Description: "List the blocked tasks, with their reasons.",
}, func(ctx context.Context, c *projectCall, in listing) (Page[TaskRecord], error) {
	return c.list(ctx, in, tasks.Filter{Statuses: []tasks.Status{tasks.Blocked}})
})

type treeInput struct {
	taskID
	withMode
	inProject
}

// maxTreeDepth keeps a tree within what JSON parsers will nest.
const maxTreeDepth = 200

var getTaskTree = defineInProject(Operation{
	Name: "get_task_tree", Set: "tasks", Description: "Get a task with its subtasks, nested.",
}, func(ctx context.Context, c *projectCall, in treeInput) (json.RawMessage, error) {
	family, err := c.Family(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	nodes, depths, deepest := map[int]*TaskRecord{}, map[int]int{}, 0
	for i, t := range family {
		node := in.task(t)
		if node.Subtasks, nodes[t.ID] = []*TaskRecord{}, &node; i > 0 {
			nodes[t.ParentID].Subtasks, depths[t.ID] = append(nodes[t.ParentID].Subtasks, &node), depths[t.ParentID]+1
			deepest = max(deepest, depths[t.ID])
		}
	}
	const next = "Use summary mode, ask for a subtask's tree, or page through list_tasks with parent_task_id."
	if deepest > maxTreeDepth {
		return nil, fault.New(fault.ResponseSizeExceeded, "the tree is over %d levels deep", maxTreeDepth).With("max_tokens", MaxResultTokens).Suggest(next)
	}
	tree := Encode(nodes[in.ID])
	if len(family) > 1 && !c.fits(tree) {
		return nil, tooLarge(estimate(tree)).Suggest(next)
	}
	return json.RawMessage(tree), nil
})

// advancedFilter has every way to select and sort tasks.
type advancedFilter struct {
	Statuses      []tasks.Status `arg:"statuses" enum:"$status" code:"INVALID_FILTER" json:"statuses,omitempty"`
	Assignee      string         `arg:"assignee" code:"INVALID_FILTER" json:"assignee,omitempty"`
	Priority      tasks.Priority `arg:"priority" enum:"$priority" code:"INVALID_FILTER" json:"priority,omitempty"`
	Tags          words          `arg:"tags" code:"INVALID_FILTER" json:"tags,omitempty" help:"Tasks with all of these."`
	Deleted       bool           `arg:"deleted" code:"INVALID_FILTER" json:"deleted,omitempty" help:"List the deleted tasks instead."`
	CreatedAfter  moment         `arg:"created_after" code:"INVALID_FILTER" json:"created_after,omitzero" help:"An RFC 3339 time, as are the other bounds."`
	CreatedBefore moment         `arg:"created_before" code:"INVALID_FILTER" json:"created_before,omitzero"`
	UpdatedAfter  moment         `arg:"updated_after" code:"INVALID_FILTER" json:"updated_after,omitzero"`
	UpdatedBefore moment         `arg:"updated_before" code:"INVALID_FILTER" json:"updated_before,omitzero"`
	SortBy        string         `arg:"sort_by" enum:"created_at,updated_at,title,priority" code:"INVALID_FILTER" json:"sort_by" help:"Default created_at."`
	SortOrder     string         `arg:"sort_order" enum:"asc=ascending,desc=descending" code:"INVALID_FILTER" json:"sort_order" help:"Default desc."`
}

var orders = map[string]tasks.Order{"created_at": tasks.ByCreation, "updated_at": tasks.ByUpdate, "title": tasks.ByTitle, "priority": tasks.ByPriority}

func (in *advancedFilter) filter() tasks.Filter {
	in.SortBy, in.SortOrder = cmp.Or(in.SortBy, "created_at"), cmp.Or(in.SortOrder, "desc")
	order := orders[in.SortBy]
	return tasks.Filter{Statuses: in.Statuses, Assignee: orNull(in.Assignee), Priority: in.Priority, Tags: string(in.Tags), Deleted: in.Deleted,
		CreatedAfter: in.CreatedAfter.Time, CreatedBefore: in.CreatedBefore.Time, UpdatedAfter: in.UpdatedAfter.Time, UpdatedBefore: in.UpdatedBefore.Time,
		Order: order, Reverse: (in.SortOrder == "asc") != (order == tasks.ByTitle)}
}

type advancedInput struct {
	advancedFilter
	Limit  int `arg:"limit" min:"1" max:"500" code:"PAGINATION_INVALID" help:"Default 50."`
	Offset int `arg:"offset" min:"0" code:"PAGINATION_INVALID"`
	withMode
	inProject
}

type appliedFilters struct {
	advancedFilter
	Limit  int `json:"limit"`
	Offset int `json:"offset"`
}

type advancedPage struct {
	Page[TaskRecord]
	ProjectID string         `json:"project_id"`
	Applied   appliedFilters `json:"applied_filters"`
}

var listTasksAdvanced = defineInProject(Operation{
	Name: "list_tasks_advanced", Set: "planning", Description: "List tasks by several statuses, assignee and times, in any order.",
}, func(ctx context.Context, c *projectCall, in advancedInput) (advancedPage, error) {
	filter := in.filter()
	page, err := c.list(ctx, listing{paged: paged{cmp.Or(in.Limit, 50), in.Offset}, withMode: in.withMode}, filter)
	return advancedPage{page, c.Info.ID, appliedFilters{in.advancedFilter, page.Limit, page.Offset}}, err
})

type browseInput struct {
	advancedFilter
	Text   string `arg:"text"`
	Ready  bool   `arg:"ready"`
	Limit  int    `arg:"limit" min:"0"`
	Offset int    `arg:"offset" min:"0"`
	withMode
	inProject
}

// browseTasks is for people, who can take a list of any length.
var browseTasks = defineInProject(Operation{Name: "browse_tasks"}, func(ctx context.Context, c *projectCall, in browseInput) (Page[TaskRecord], error) {
	isSorted := in.SortBy != ""
	filter := in.filter()
	filter.Text, filter.Ready, filter.Window = strings.TrimSpace(in.Text), in.Ready, tasks.Window{Limit: in.Limit, Offset: in.Offset}
	if filter.Text != "" && !isSorted {
		filter.Order = tasks.ByRelevance
	}
	page, err := c.List(ctx, filter)
	return pageOf(page, filter.Window, c.withAttempts(in.task)), err
})

// relatives are the tasks around one.
type relatives struct {
	// parent is the task that it is a subtask of, or else the one in whose attempt it was created.
	parent                             *tasks.Task
	children, dependencies, dependents []tasks.Task
}

func (c *projectCall) relativesOf(ctx context.Context, t tasks.Task) (r relatives, err error) {
	others, err := c.GetAll(ctx, append([]int{cmp.Or(t.ParentID, t.SpawnedBy)}, t.DependsOn...))
	for _, other := range others {
		if other.DeletedAt.IsZero() && other.ID == cmp.Or(t.ParentID, t.SpawnedBy) {
			r.parent = &other
		}
		if other.DeletedAt.IsZero() && slices.Contains(t.DependsOn, other.ID) {
			r.dependencies = append(r.dependencies, other)
		}
	}
	all := func(filter tasks.Filter) []tasks.Task {
		filter.Reverse = true
		page, failure := c.List(ctx, filter)
		err = cmp.Or(err, failure)
		return page.Items
	}
	spawned := slices.DeleteFunc(all(tasks.Filter{SpawnedBy: t.ID}), func(child tasks.Task) bool { return child.ParentID == t.ID })
	r.children, r.dependents = append(all(tasks.Filter{ParentID: &t.ID}), spawned...), all(tasks.Filter{DependsOn: t.ID})
	return r, err
}

// Relatives is the result of get_task_relationships.
type Relatives struct {
	Current       TaskRecord   `json:"current_task"`
	Parent        *TaskRecord  `json:"parent_task,omitempty"`
	Children      []TaskRecord `json:"children"`
	ChildrenCount int          `json:"children_count"`
	Dependencies  []TaskRecord `json:"dependencies"`
	Dependents    []TaskRecord `json:"dependents"`
}

func (r relatives) around(current TaskRecord) Relatives {
	record := Relatives{current, nil, mapAll(r.children, detailsOf), len(r.children), mapAll(r.dependencies, summaryOf), mapAll(r.dependents, summaryOf)}
	if r.parent != nil {
		record.Parent = new(detailsOf(*r.parent))
	}
	return record
}

var getTaskRelationships = defineInProject(Operation{
	Name: "get_task_relationships", Set: "planning",
	Description: "Get a task's parent, its children (subtasks, and tasks created in its attempts), what it depends on and what depends on it.",
}, func(ctx context.Context, c *projectCall, in onTask) (map[string]Relatives, error) {
	t, err := c.Get(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	r, err := c.relativesOf(ctx, t)
	return map[string]Relatives{"relationships": r.around(detailsOf(t))}, err
})

// TaskPage is all that a person may want to see of a task.
type TaskPage struct {
	Relatives
	Comments []CommentRecord  `json:"comments"`
	History  []HistoryRecord  `json:"history"`
	Activity []ActivityRecord `json:"agent_metadata"`
	Entities []EntityRecord   `json:"entities"`
}

var describeTask = defineInProject(Operation{Name: "describe_task"}, describe)

func describe(ctx context.Context, c *projectCall, in onTask) (page TaskPage, err error) {
	t, err := c.Get(ctx, in.ID)
	if err != nil {
		return page, err
	}
	current, unplaced := c.withLinks(ctx, t)
	r, unrelated := c.relativesOf(ctx, t)
	entities, unlisted := c.EntitiesOf(ctx, t.ID, tasks.Window{})
	err = cmp.Or(unplaced, unrelated, unlisted)
	journal := func(kind tasks.Kind) []tasks.Entry {
		entries, failure := c.Journal(ctx, t.ID, kind, tasks.Window{})
		err = cmp.Or(err, failure)
		return entries.Items
	}
	page = TaskPage{r.around(current), mapAll(journal(tasks.Comment), commentOf), mapAll(journal(tasks.History), historyOf),
		mapAll(journal(tasks.Activity), activityOf), mapAll(entities.Items, withMode{}.linkedEntity)}
	return page, err
}
