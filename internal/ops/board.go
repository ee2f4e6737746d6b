package ops

import (
	"cmp"
	"context"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/markdown"
	"xfile/tasks"
)

// Session is who uses the board, and on what.
type Session struct {
	User string `json:"user"`
	// ProjectID is null if the board was started in none, or if that folder is gone.
	ProjectID *string `json:"project_id"`
}

var getSession = define(Operation{Name: "get_session", Description: "Get the user's name, and the project that the board was started in."},
	func(ctx context.Context, call *Call, _ struct{}) (Session, error) {
		if call.Home == "" {
			return Session{User: call.Author}, nil
		}
		path, _, err := call.identify(ctx, inProject{})
		if err != nil && fault.From(err).Code == fault.NotFound {
			return Session{User: call.Author}, nil // its tasks, and the other projects, can still be shown
		}
		var project *tasks.Project
		if err == nil {
			project, err = call.Tasks.Project(ctx, path)
		}
		if err != nil {
			return Session{}, err
		}
		return Session{call.Author, &project.Info.ID}, nil
	})

// selection is how the board and its API choose and sort tasks.
type selection struct {
	Text       string         `arg:"search_term,query" code:"INVALID_FILTER" help:"Text in the title or the description, in any letter case."`
	Tags       words          `arg:"tags" code:"INVALID_FILTER" help:"Tasks with all of these."`
	Priority   tasks.Priority `arg:"priority" enum:"$priority" code:"INVALID_FILTER"`
	Assignee   string         `arg:"assignee" code:"INVALID_FILTER"`
	Unassigned bool           `arg:"unassigned" code:"INVALID_FILTER"`
	SortBy     string         `arg:"sort_by" enum:"created_at,updated_at,title,priority" code:"INVALID_FILTER" help:"Default created_at. The newest, the highest and A come first."`
}

func (in selection) filter() tasks.Filter {
	order := orders[cmp.Or(in.SortBy, "created_at")]
	filter := tasks.Filter{Text: strings.TrimSpace(in.Text), Tags: string(in.Tags), Priority: in.Priority, Assignee: orNull(in.Assignee), Order: order}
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

var selectTasks = defineInProject(Operation{Name: "select_tasks", Description: "List, filter and search tasks, 100 a page."},
	func(ctx context.Context, c *projectCall, in selectInput) (Page[TaskRecord], error) {
		filter := in.filter()
		filter.Statuses, filter.ParentID, filter.Ready, filter.Deleted = in.Statuses, in.ParentID, in.Ready, in.Deleted
		return c.list(ctx, in.listing, filter)
	})

// Board is a project's tasks by status.
type Board struct {
	Columns   []Column      `json:"columns"`
	Tags      []tasks.Count `json:"tags"`
	Assignees []tasks.Count `json:"assignees"`
	// Note tells of tasks that are on this machine and not in the team's project.
	Note string `json:"note,omitempty"`
}

func (b *Board) note() *string { return &b.Note }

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

const cardsInColumn = 40

var getBoard = defineInProject(Operation{Name: "get_board", Description: "Get a column for each status, and the tags and assignees in use."},
	func(ctx context.Context, c *projectCall, in boardInput) (Board, error) {
		limits := map[tasks.Status]int{}
		for i, status := range tasks.Statuses() {
			if limits[status] = cardsInColumn; i < len(in.Limits) {
				limits[status] = in.Limits[i]
			}
		}
		o, err := c.Overview(ctx, in.filter(), limits)
		summarise := c.withAttempts(summaryOf)
		cardOf := func(t tasks.Task) Card {
			return Card{summarise(t), t.Version, append([]int{}, t.DependsOn...), t.Waiting, o.Subtasks[t.ID], len(t.References)}
		}
		columns := mapAll(tasks.Statuses(), func(status tasks.Status) Column {
			return Column{status, o.Columns[status].Total, mapAll(o.Columns[status].Items, cardOf)}
		})
		return Board{columns, append([]tasks.Count{}, o.Tags...), append([]tasks.Count{}, o.Assignees...), ""}, err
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

var getTaskPage = defineInProject(Operation{Name: "get_task_page", Description: "Get a task with its relatives, comments, history and entities, and its Markdown as trees of elements."},
	func(ctx context.Context, c *projectCall, in onTask) (RichPage, error) {
		page, err := describe(ctx, c, in)
		if err != nil {
			return RichPage{}, err
		}
		return RichPage{page, c.root.Root, markdown.Parse(*cmp.Or(page.Current.Description, new(""))),
			mapAll(page.Comments, func(comment CommentRecord) []markdown.Node { return markdown.Parse(comment.Content) })}, nil
	})
