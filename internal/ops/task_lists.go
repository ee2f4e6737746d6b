package ops

import (
	"cmp"
	"context"
	"strings"

	"xfile/internal/base/fault"
	"xfile/tasks"
)

func (c projectCall) listTasks(ctx context.Context, filter tasks.Filter, window tasks.Window, mode withMode) (Page[TaskRecord], error) {
	filter.Window = window
	page, err := c.project.List(ctx, filter)
	return pageOf(page, window, c.withAttempts(mode.task)), err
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
	Name: "list_tasks", Set: "tasks",
	Description: "List tasks, newest first, 100 a page.",
}, func(ctx context.Context, c projectCall, in listInput) (Page[TaskRecord], error) {
	filter := in.filter()
	filter.ParentID = in.ParentID
	filter.Tags = string(in.Tags)
	return c.listTasks(ctx, filter, in.window(), in.withMode)
})

type searchInput struct {
	Term string `arg:"search_term,query" required:""`
	listing
}

func (in searchInput) term() (string, error) {
	term := strings.TrimSpace(in.Term)
	if term == "" {
		return "", fault.New(fault.InvalidArgument, "search_term is blank").
			With("field", "search_term").Suggest("Pass some text to look for.")
	}
	return term, nil
}

var searchTasks = defineInProject(Operation{
	Name: "search_tasks", Set: "tasks",
	Description: "Find tasks whose title or description contains a text, literally and in any letter case. Titles rank first.",
}, func(ctx context.Context, c projectCall, in searchInput) (Page[TaskRecord], error) {
	term, err := in.term()
	if err != nil {
		return Page[TaskRecord]{}, err
	}
	return c.listTasks(ctx, tasks.Filter{Text: term, Order: tasks.ByRelevance}, in.window(), in.withMode)
})

var getNextTasks = defineInProject(Operation{
	Name: "get_next_tasks", Set: "tasks",
	Description: "List the todo tasks whose dependencies are done: highest priority first, then oldest.",
}, func(ctx context.Context, c projectCall, in listing) (Page[TaskRecord], error) {
	return c.listTasks(ctx, tasks.Filter{Ready: true, Order: tasks.ByPriority}, in.window(), in.withMode)
})

var getBlockedTasks = defineInProject(Operation{
	Name: "get_blocked_tasks", Set: "tasks",
	Description: "List the blocked tasks, with their reasons.",
}, func(ctx context.Context, c projectCall, in listing) (Page[TaskRecord], error) {
	return c.listTasks(ctx, tasks.Filter{Statuses: []tasks.Status{tasks.Blocked}}, in.window(), in.withMode)
})

// advancedFilter has the most ways to select and sort tasks. A result repeats it, hence the JSON names.
type advancedFilter struct {
	Statuses []tasks.Status `arg:"statuses" enum:"$status" code:"INVALID_FILTER" json:"statuses,omitempty"`
	Assignee string         `arg:"assignee" code:"INVALID_FILTER" json:"assignee,omitempty"`
	Priority tasks.Priority `arg:"priority" enum:"$priority" code:"INVALID_FILTER" json:"priority,omitempty"`
	Tags     words          `arg:"tags" code:"INVALID_FILTER" json:"tags,omitempty" help:"Tasks with all of these."`
	Deleted  bool           `arg:"deleted" code:"INVALID_FILTER" json:"deleted,omitempty" help:"List the deleted tasks instead."`

	CreatedAfter  timestamp `arg:"created_after" code:"INVALID_FILTER" json:"created_after,omitzero" help:"An RFC 3339 time, as are the other bounds."`
	CreatedBefore timestamp `arg:"created_before" code:"INVALID_FILTER" json:"created_before,omitzero"`
	UpdatedAfter  timestamp `arg:"updated_after" code:"INVALID_FILTER" json:"updated_after,omitzero"`
	UpdatedBefore timestamp `arg:"updated_before" code:"INVALID_FILTER" json:"updated_before,omitzero"`

	SortBy    string `arg:"sort_by" enum:"$order" code:"INVALID_FILTER" json:"sort_by" help:"Default created_at."`
	SortOrder string `arg:"sort_order" enum:"asc=ascending,desc=descending" code:"INVALID_FILTER" json:"sort_order" help:"Default desc."`
}

// orders has the values of sort_by.
var orders = map[string]tasks.Order{
	"created_at": tasks.ByCreation,
	"updated_at": tasks.ByUpdate,
	"title":      tasks.ByTitle,
	"priority":   tasks.ByPriority,
}

const defaultSortBy = "created_at"

func (in advancedFilter) withDefaults() advancedFilter {
	in.SortBy = cmp.Or(in.SortBy, defaultSortBy)
	in.SortOrder = cmp.Or(in.SortOrder, "desc")
	return in
}

func (in advancedFilter) filter() tasks.Filter {
	in = in.withDefaults()
	order := orders[in.SortBy]
	wantsAscending := in.SortOrder == "asc"
	ascendsByItself := order == tasks.ByTitle // the other orders put the newest or the highest first
	return tasks.Filter{
		Statuses:      in.Statuses,
		Assignee:      orNull(in.Assignee),
		Priority:      in.Priority,
		Tags:          string(in.Tags),
		Deleted:       in.Deleted,
		CreatedAfter:  in.CreatedAfter.Time,
		CreatedBefore: in.CreatedBefore.Time,
		UpdatedAfter:  in.UpdatedAfter.Time,
		UpdatedBefore: in.UpdatedBefore.Time,
		Order:         order,
		Reverse:       wantsAscending != ascendsByItself,
	}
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
	Name: "list_tasks_advanced", Set: "planning",
	Description: "List tasks by several statuses, assignee and times, in any order.",
}, func(ctx context.Context, c projectCall, in advancedInput) (advancedPage, error) {
	window := tasks.Window{Limit: cmp.Or(in.Limit, 50), Offset: in.Offset}
	page, err := c.listTasks(ctx, in.filter(), window, in.withMode)
	applied := appliedFilters{advancedFilter: in.withDefaults(), Limit: window.Limit, Offset: window.Offset}
	return advancedPage{Page: page, ProjectID: c.project.Info.ID, Applied: applied}, err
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
var browseTasks = defineInProject(Operation{
	Name: "browse_tasks",
}, func(ctx context.Context, c projectCall, in browseInput) (Page[TaskRecord], error) {
	filter := in.filter()
	filter.Text = strings.TrimSpace(in.Text)
	filter.Ready = in.Ready
	if filter.Text != "" && in.SortBy == "" {
		filter.Order = tasks.ByRelevance
	}
	return c.listTasks(ctx, filter, tasks.Window{Limit: in.Limit, Offset: in.Offset}, in.withMode)
})
