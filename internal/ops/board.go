package ops

import (
	"cmp"
	"context"
	"io"
	"strings"

	"xfile/internal/base/lists"
	"xfile/internal/base/markdown"
	"xfile/internal/work/follow"
	"xfile/internal/work/taskview"
	"xfile/tasks"
)

// Session is who uses the board, and on what.
type Session struct {
	User string `json:"user"`
	// ProjectID is null if the board was started in none, or if that folder is gone.
	ProjectID *string `json:"project_id"`
}

var getSession = define(Operation{
	Name:        "get_session",
	Description: "Get the user's name, and the project that the board was started in.",
}, func(ctx context.Context, c *Call, _ struct{}) (Session, error) {
	project, err := c.caller().HomeProject(ctx)
	if project == nil {
		return Session{User: c.Author}, err
	}
	return Session{User: c.Author, ProjectID: &project.Info.ID}, err
})

// selection is how the board and its API choose and sort tasks.
type selection struct {
	Text       string         `arg:"search_term,query" code:"INVALID_FILTER" help:"Text in the title or the description, in any letter case."`
	Tags       words          `arg:"tags" code:"INVALID_FILTER" help:"Tasks with all of these."`
	Priority   tasks.Priority `arg:"priority" enum:"$priority" code:"INVALID_FILTER"`
	Assignee   string         `arg:"assignee" code:"INVALID_FILTER"`
	Unassigned bool           `arg:"unassigned" code:"INVALID_FILTER"`

	SortBy string `arg:"sort_by" enum:"$order" code:"INVALID_FILTER" help:"Default created_at. The newest, the highest and A come first."`
}

func (in selection) filter() tasks.Filter {
	filter := tasks.Filter{
		Text:     strings.TrimSpace(in.Text),
		Tags:     string(in.Tags),
		Priority: in.Priority,
		Assignee: orNull(in.Assignee),
		Order:    orders[cmp.Or(in.SortBy, defaultSortBy)],
	}
	if in.Unassigned {
		filter.Assignee = new("")
	}
	return filter
}

type selectInput struct {
	selection
	Statuses []tasks.Status `arg:"status,statuses" enum:"$status" code:"INVALID_FILTER"`
	ParentID *int           `arg:"parent_task_id" code:"INVALID_FILTER" help:"0 for top-level tasks."`
	Ready    bool           `arg:"ready" code:"INVALID_FILTER" help:"Only the todo tasks whose dependencies are done."`
	Deleted  bool           `arg:"deleted" code:"INVALID_FILTER" help:"List the deleted tasks instead."`
	listing
}

var selectTasks = defineInProject(Operation{
	Name:        "select_tasks",
	Description: "List, filter and search tasks, 100 a page.",
}, func(ctx context.Context, c projectCall, in selectInput) (Page[TaskRecord], error) {
	filter := in.filter()
	filter.Statuses = in.Statuses
	filter.ParentID = in.ParentID
	filter.Ready = in.Ready
	filter.Deleted = in.Deleted
	return c.listTasks(ctx, filter, in.window(), in.withMode)
})

// Board is a project's tasks by status.
type Board struct {
	Columns   []Column      `json:"columns"`
	Tags      []tasks.Count `json:"tags"`
	Assignees []tasks.Count `json:"assignees"`
	// Note tells of tasks that are on this machine and not in the team's project.
	Note string `json:"note,omitempty"`
}

func (b *Board) setNote(note string) { b.Note = note }

// Column has the first cards of one status.
type Column struct {
	Status tasks.Status `json:"status"`
	Total  int          `json:"total_count"`
	Cards  []Card       `json:"cards"`
}

// Card is a task's summary, and how it stands among the others.
type Card struct {
	Task      TaskRecord     `json:"task"`
	Version   int            `json:"version"`
	DependsOn []int          `json:"depends_on"`
	Waiting   int            `json:"waiting_count"`
	Subtasks  tasks.Progress `json:"subtasks"`
	Links     int            `json:"link_count"`
}

type boardInput struct {
	selection
	Limits []int `arg:"limits" min:"1" code:"PAGINATION_INVALID" help:"The most cards of each column, in their order. Default 40."`
	inProject
}

func (in boardInput) limitsByStatus() map[tasks.Status]int {
	const defaultCards = 40
	limits := map[tasks.Status]int{}
	for i, status := range tasks.Statuses() {
		limits[status] = defaultCards
		if i < len(in.Limits) {
			limits[status] = in.Limits[i]
		}
	}
	return limits
}

var getBoard = defineInProject(Operation{
	Name:        "get_board",
	Description: "Get a column for each status, and the tags and assignees in use.",
}, func(ctx context.Context, c projectCall, in boardInput) (Board, error) {
	overview, err := c.project.Overview(ctx, in.filter(), in.limitsByStatus())
	if err != nil {
		return Board{}, err
	}
	summarize := c.withAttempts(summaryOf)
	cardOf := func(t tasks.Task) Card {
		return Card{
			Task:      summarize(t),
			Version:   t.Version,
			DependsOn: lists.NotNil(t.DependsOn),
			Waiting:   t.Waiting,
			Subtasks:  overview.Subtasks[t.ID],
			Links:     len(t.References),
		}
	}
	board := Board{Tags: lists.NotNil(overview.Tags), Assignees: lists.NotNil(overview.Assignees)}
	for _, status := range tasks.Statuses() {
		page := overview.Columns[status]
		board.Columns = append(board.Columns, Column{Status: status, Total: page.Total, Cards: lists.Map(page.Items, cardOf)})
	}
	return board, nil
})

// RichPage is a TaskPage with what a browser needs to show it.
type RichPage struct {
	TaskPage
	// Checkout is the folder that the links' paths are in.
	Checkout    string          `json:"checkout"`
	Description []markdown.Node `json:"description_tree"`
	// CommentTrees are in the order of the comments.
	CommentTrees [][]markdown.Node `json:"comment_trees"`
}

var getTaskPage = defineInProject(Operation{
	Name:        "get_task_page",
	Description: "Get a task with its relatives, comments, history and entities, and its Markdown as trees of elements.",
}, func(ctx context.Context, c projectCall, in onTask) (RichPage, error) {
	page, err := taskview.PageOf(ctx, c.project, in.ID)
	if err != nil {
		return RichPage{}, err
	}
	return RichPage{
		TaskPage:     c.taskPageOf(page),
		Checkout:     c.project.Root.Root,
		Description:  markdown.Parse(page.Task.Description),
		CommentTrees: lists.Map(page.Comments, func(comment tasks.Entry) []markdown.Node { return markdown.Parse(comment.Text) }),
	}, nil
})

// followProject writes follow.Marks, one to a write, until it is cancelled.
var followProject = defineInProject(Operation{
	Name:        "follow_project",
	Description: "Hear of changes to a project's tasks, attempts and code.",
}, func(ctx context.Context, c projectCall, _ inProject) (string, error) {
	return "", follow.Project(ctx, c.project, func(marks follow.Marks) error {
		_, err := io.WriteString(c.Output, Encode(marks))
		return err
	})
})
