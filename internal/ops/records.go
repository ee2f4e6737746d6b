package ops

import (
	"cmp"
	"context"
	"time"

	"xfile/internal/work/pins"
	"xfile/tasks"
)

// stamp words a time so that later ones sort later. It returns nil for none.
func stamp(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Format("2006-01-02T15:04:05.000Z"))
}

// orNull makes an empty value null in JSON.
func orNull[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// mapAll never returns nil, so that an empty list is [] in JSON.
func mapAll[From, To any](all []From, convert func(From) To) []To {
	converted := make([]To, len(all))
	for i, item := range all {
		converted[i] = convert(item)
	}
	return converted
}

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

	Links    []CodeLink    `json:"links,omitzero"`
	Subtasks []*TaskRecord `json:"subtasks,omitzero"`
	Warnings []string      `json:"warnings,omitempty"`
	// LinkedCode is set by the write that finishes a task, if its code has broken uses or could not be checked.
	LinkedCode *LinkedCode `json:"linked_code,omitempty"`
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

// optional is a text that is null when it is empty but wanted.
type optional struct {
	Text   string
	wanted bool
}

func (o optional) MarshalJSON() ([]byte, error) { return []byte(Encode(orNull(o.Text))), nil }

func (o *optional) UnmarshalJSON(encoded []byte) error { return decodeJSON(encoded, &o.Text) }

// LinkedBy describes the link by which a task or an entity was found.
type LinkedBy struct {
	At *string `json:"link_created_at"`
	By *string `json:"link_created_by"`
}

func linkedByOf(link tasks.EntityLink) *LinkedBy {
	return &LinkedBy{stamp(link.CreatedAt), orNull(link.CreatedBy)}
}

func summaryOf(t tasks.Task) TaskRecord {
	return TaskRecord{ID: t.ID, Title: t.Title, Status: t.Status, Priority: t.Priority, Tags: t.Tags, ParentID: orNull(t.ParentID),
		CreatedAt: stamp(t.CreatedAt), UpdatedAt: stamp(t.UpdatedAt), Assignee: optional{Text: t.Assignee}, BlockerReason: optional{Text: t.BlockerReason}}
}

func detailsOf(t tasks.Task) TaskRecord {
	r := summaryOf(t)
	r.Assignee.wanted, r.BlockerReason.wanted, r.AttemptFlags = true, true, &AttemptFlags{}
	r.TaskDetails = &TaskDetails{Description: orNull(t.Description), DependsOn: append([]int{}, t.DependsOn...), References: append([]string{}, t.References...),
		CreatedBy: orNull(t.CreatedBy), CompletedAt: stamp(t.CompletedAt), DeletedAt: stamp(t.DeletedAt), Attempt: t.Attempt, Waiting: t.Waiting, Version: t.Version}
	if w := t.Workspace; w != nil {
		r.Workspace = &WorkspaceRecord{w.Path, orNull(w.GitRoot), w.Folder, w.ProjectName}
	}
	return r
}

// CodeLink is where a link stands in the caller's checkout.
type CodeLink struct {
	Reference string     `json:"reference"`
	Path      string     `json:"path"`
	Line      int        `json:"line"`
	Symbol    *string    `json:"symbol"`
	State     pins.State `json:"state"`
	Signature string     `json:"signature,omitempty"`
	// EntityID is set if the link is that of a file entity.
	EntityID int `json:"entity_id,omitempty"`

	pin pins.Pin
}

func (c *projectCall) placed(ctx context.Context, links []tasks.Link) ([]CodeLink, error) {
	records := []CodeLink{}
	if len(links) == 0 {
		return records, nil
	}
	places, err := c.code().Place(ctx, links)
	for i, pin := range places {
		link := CodeLink{Reference: links[i].Reference, Path: pin.Path, Line: pin.Line, Symbol: orNull(pin.Name), State: pin.State, EntityID: links[i].EntityID, pin: pin}
		if pin.Symbol != nil {
			link.Signature = pin.Symbol.Signature
		}
		records = append(records, link)
	}
	return records, err
}

// withLinks returns a task's details and the places of its links.
func (c *projectCall) withLinks(ctx context.Context, t tasks.Task) (r TaskRecord, err error) {
	r = c.withAttempts(detailsOf)(t)
	links, err := c.Links(ctx, t)
	if err == nil {
		r.Links, err = c.placed(ctx, links)
	}
	return r, err
}

type withMode struct {
	Mode string `arg:"mode" enum:"summary,details" code:"INVALID_MODE"`
}

func (in withMode) task(t tasks.Task) TaskRecord {
	if in.Mode == "details" {
		return detailsOf(t)
	}
	return summaryOf(t)
}

type paged struct {
	Limit  int `arg:"limit" min:"1" max:"1000" code:"PAGINATION_INVALID"`
	Offset int `arg:"offset" min:"0" code:"PAGINATION_INVALID"`
}

const defaultLimit = 100

func (in paged) window() tasks.Window {
	return tasks.Window{Limit: cmp.Or(in.Limit, defaultLimit), Offset: in.Offset}
}

// Page is the envelope of every list of tasks or entities.
type Page[T any] struct {
	Total    int `json:"total_count"`
	Returned int `json:"returned_count"`
	Limit    int `json:"limit"`
	Offset   int `json:"offset"`
	Items    []T `json:"items"`
	// Note tells of tasks that are on this machine and not in the team's project.
	Note string `json:"note,omitempty"`
}

func (p *Page[T]) note() *string { return &p.Note }

func (p Page[T]) parts() int { return p.Returned }

func pageOf[From, To any](page tasks.Page[From], window tasks.Window, convert func(From) To) Page[To] {
	return Page[To]{page.Total, len(page.Items), window.Limit, window.Offset, mapAll(page.Items, convert), ""}
}
