// Package tasks keeps tasks, their entities and their history, with a SQLite database for each
// project, or on a team's PostgreSQL server. An acknowledged write survives a kill or a power cut, and any number of
// processes may use one folder at once.
//
// It stores what is known about the code that a task is linked to, and knows nothing of
// parsing: where a link stands in some checkout is for its users to work out.
package tasks

import (
	"slices"
	"time"

	"xfile/internal/base/fault"
)

// Error is the type of every error that bad input or a failing database causes. Its Code is
// one of those that the MCP tools give, such as NOT_FOUND or CONFLICT.
type Error = fault.Error

// Status is where a task stands.
type Status string

// The statuses.
const (
	Todo        Status = "todo"
	InProgress  Status = "in_progress"
	InReview    Status = "in_review"
	Blocked     Status = "blocked"
	Done        Status = "done"
	Cancelled   Status = "cancelled"
	ToBeDeleted Status = "to_be_deleted"
)

// Statuses returns all of them, the open ones first.
func Statuses() []Status {
	return []Status{Todo, InProgress, InReview, Blocked, Done, Cancelled, ToBeDeleted}
}

// IsOpen reports whether there is still work to do.
func (s Status) IsOpen() bool { return s == Todo || s == InProgress || s == InReview || s == Blocked }

func (s Status) needsDependencies() bool { return s == InProgress || s == InReview || s == Done }

// Priority orders the tasks that are ready.
type Priority string

// The priorities.
const (
	High   Priority = "high"
	Medium Priority = "medium"
	Low    Priority = "low"
)

// Priorities returns all of them, the highest first.
func Priorities() []Priority { return []Priority{High, Medium, Low} }

func (p Priority) rank() int { return slices.Index(Priorities(), p) }

// Task is a piece of work. Its JSON is that of an export.
type Task struct {
	// ID counts within the project, and is never reused. UID identifies the task anywhere.
	ID          int      `json:"id"`
	UID         string   `json:"uid"`
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Status      Status   `json:"status"`
	Priority    Priority `json:"priority"`
	ParentID    int      `json:"parent_task_id,omitempty"`
	DependsOn   []int    `json:"depends_on,omitempty"`
	// Tags are in lower case, with a space between them.
	Tags          string   `json:"tags,omitempty"`
	References    []string `json:"file_references,omitempty"`
	BlockerReason string   `json:"blocker_reason,omitempty"`
	Assignee      string   `json:"assignee,omitempty"`
	// Claimed is set if the assignee came by a claim, and goes when the task returns to Todo.
	Claimed bool `json:"claimed,omitempty"`
	Origin
	CreatedAt   time.Time `json:"created_at"`
	UpdatedAt   time.Time `json:"updated_at"`
	CompletedAt time.Time `json:"completed_at,omitzero"`
	DeletedAt   time.Time `json:"deleted_at,omitzero"`
	// Version rises with every change.
	Version int `json:"version"`
	// Waiting counts the live dependencies that are not done.
	Waiting int `json:"-"`
}

// Origin says how a task came to be.
type Origin struct {
	CreatedBy string     `json:"created_by,omitempty"`
	Workspace *Workspace `json:"workspace_metadata,omitempty"`
	// Attempt is the id of the attempt in which it was created, and SpawnedBy that attempt's task.
	Attempt   string `json:"parent_workspace_id,omitempty"`
	SpawnedBy int    `json:"spawned_by,omitempty"`
}

// Workspace is where a task was created.
type Workspace struct {
	Path        string `json:"workspace_path"`
	GitRoot     string `json:"git_root,omitempty"`
	Folder      string `json:"cwd_at_creation,omitempty"`
	ProjectName string `json:"project_name,omitempty"`
}

// Change sets the fields that are not nil. An empty value clears its field.
type Change struct {
	Title, Description, Tags, BlockerReason, Assignee *string
	Status                                            *Status
	Priority                                          *Priority
	ParentID                                          *int
	DependsOn                                         *[]int
	References                                        *[]string
	// Anchors describe the code behind references that the task did not have before.
	Anchors map[string]Anchor
	// IfVersion, unless it is 0, refuses the change if the task has another version.
	IfVersion int
}

// Page is a part of a list.
type Page[T any] struct {
	Items []T
	// Total is the length of the whole list.
	Total int
}

// Window selects a page. A Limit of 0 means none.
type Window struct{ Limit, Offset int }
