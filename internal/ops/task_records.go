package ops

import (
	"slices"

	"xfile/internal/base/lists"
	"xfile/internal/work/attempts"
	"xfile/internal/work/finishing"
	"xfile/internal/work/taskview"
	"xfile/tasks"
)

// TaskRecord is a task as results show it. A summary has no TaskDetails.
type TaskRecord struct {
	ID int `json:"id"`
	// TaskID repeats ID after a creation.
	TaskID    int            `json:"task_id,omitempty"`
	Title     string         `json:"title"`
	Status    tasks.Status   `json:"status"`
	Priority  tasks.Priority `json:"priority"`
	Tags      string         `json:"tags"`
	ParentID  *int           `json:"parent_task_id"`
	CreatedAt *string        `json:"created_at"`
	UpdatedAt *string        `json:"updated_at"`
	// A summary leaves these two out when they are not set, and details have null.
	Assignee      optional `json:"assignee,omitzero"`
	BlockerReason optional `json:"blocker_reason,omitzero"`
	*TaskDetails
	*LinkedBy
	// A summary has these only if the task has had an attempt.
	*AttemptFlags

	Links    []taskview.CodeLink `json:"links,omitzero"`
	Subtasks []*TaskRecord       `json:"subtasks,omitzero"`
	Warnings []string            `json:"warnings,omitempty"`
	// LinkedCode is set by the write that finishes a task, if its code has broken uses or could not be checked.
	LinkedCode *finishing.LinkedCode `json:"linked_code,omitempty"`
}

// TaskDetails is the rest of a task.
type TaskDetails struct {
	Description *string          `json:"description"`
	DependsOn   []int            `json:"depends_on"`
	References  []string         `json:"file_references"`
	CreatedBy   *string          `json:"created_by"`
	CompletedAt *string          `json:"completed_at"`
	DeletedAt   *string          `json:"deleted_at"`
	Workspace   *WorkspaceRecord `json:"workspace_metadata"`
	Attempt     string           `json:"parent_workspace_id,omitempty"`
	// Waiting counts the dependencies that are not done.
	Waiting int `json:"waiting_count,omitempty"`
	Version int `json:"version"`
}

// WorkspaceRecord is where a task was created.
type WorkspaceRecord struct {
	Path        string  `json:"workspace_path"`
	GitRoot     *string `json:"git_root"`
	Folder      string  `json:"cwd_at_creation"`
	ProjectName string  `json:"project_name"`
}

// LinkedBy describes the link by which a task or an entity was found.
type LinkedBy struct {
	At *string `json:"link_created_at"`
	By *string `json:"link_created_by"`
}

func linkedByOf(link tasks.EntityLink) *LinkedBy {
	return &LinkedBy{At: stamp(link.CreatedAt), By: orNull(link.CreatedBy)}
}

// AttemptFlags say how a task's attempts stand.
type AttemptFlags struct {
	InProgress bool `json:"has_in_progress_attempt"`
	LastFailed bool `json:"last_attempt_failed"`
}

func summaryOf(t tasks.Task) TaskRecord {
	return TaskRecord{
		ID:            t.ID,
		Title:         t.Title,
		Status:        t.Status,
		Priority:      t.Priority,
		Tags:          t.Tags,
		ParentID:      orNull(t.ParentID),
		CreatedAt:     stamp(t.CreatedAt),
		UpdatedAt:     stamp(t.UpdatedAt),
		Assignee:      optional{Text: t.Assignee},
		BlockerReason: optional{Text: t.BlockerReason},
	}
}

func detailsOf(t tasks.Task) TaskRecord {
	r := summaryOf(t)
	r.Assignee.isWritten = true
	r.BlockerReason.isWritten = true
	r.AttemptFlags = &AttemptFlags{}
	r.TaskDetails = &TaskDetails{
		Description: orNull(t.Description),
		DependsOn:   lists.NotNil(t.DependsOn),
		References:  lists.NotNil(t.References),
		CreatedBy:   orNull(t.CreatedBy),
		CompletedAt: stamp(t.CompletedAt),
		DeletedAt:   stamp(t.DeletedAt),
		Workspace:   workspaceOf(t.Workspace),
		Attempt:     t.Attempt,
		Waiting:     t.Waiting,
		Version:     t.Version,
	}
	return r
}

func workspaceOf(w *tasks.Workspace) *WorkspaceRecord {
	if w == nil {
		return nil
	}
	return &WorkspaceRecord{Path: w.Path, GitRoot: orNull(w.GitRoot), Folder: w.Folder, ProjectName: w.ProjectName}
}

func (in withMode) task(t tasks.Task) TaskRecord {
	if in.wantsDetails() {
		return detailsOf(t)
	}
	return summaryOf(t)
}

// withAttempts returns a conversion that also sets AttemptFlags. It lists the project's attempts only once.
func (c projectCall) withAttempts(convert func(tasks.Task) TaskRecord) func(tasks.Task) TaskRecord {
	attemptsAt := c.attempts().ByTask(c.project.Info.ID)
	return func(t tasks.Task) TaskRecord {
		r := convert(t)
		if all := attemptsAt(t.UID); len(all) > 0 {
			isActive := slices.ContainsFunc(all, (*attempts.Attempt).IsActive)
			r.AttemptFlags = &AttemptFlags{InProgress: isActive, LastFailed: all[0].HasFailed()}
		}
		return r
	}
}

// fullRecord has a task's details, how its attempts stand, and its links.
func (c projectCall) fullRecord(t tasks.Task, links []taskview.CodeLink) TaskRecord {
	r := c.withAttempts(detailsOf)(t)
	r.Links = links
	return r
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

func relativesOf(current TaskRecord, r taskview.Relatives) Relatives {
	record := Relatives{
		Current:       current,
		Children:      lists.Map(r.Children, detailsOf),
		ChildrenCount: len(r.Children),
		Dependencies:  lists.Map(r.Dependencies, summaryOf),
		Dependents:    lists.Map(r.Dependents, summaryOf),
	}
	if r.Parent != nil {
		record.Parent = new(detailsOf(*r.Parent))
	}
	return record
}

// TaskPage is all that a person may want to see of a task.
type TaskPage struct {
	Relatives
	Comments []CommentRecord  `json:"comments"`
	History  []HistoryRecord  `json:"history"`
	Activity []ActivityRecord `json:"agent_metadata"`
	Entities []EntityRecord   `json:"entities"`
}

func (c projectCall) taskPageOf(page taskview.Page) TaskPage {
	return TaskPage{
		Relatives: relativesOf(c.fullRecord(page.Task, page.Links), page.Relatives),
		Comments:  lists.Map(page.Comments, commentOf),
		History:   lists.Map(page.History, historyOf),
		Activity:  lists.Map(page.Activity, activityOf),
		Entities:  lists.Map(page.Entities, withMode{}.linkedEntity),
	}
}
