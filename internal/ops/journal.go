package ops

import (
	"context"

	"xfile/tasks"
)

// CommentRecord is a comment as results show it.
type CommentRecord struct {
	ID        int     `json:"id"`
	TaskID    int     `json:"task_id"`
	Content   string  `json:"content"`
	Author    string  `json:"author"`
	CreatedAt *string `json:"created_at"`
}

func commentOf(e tasks.Entry) CommentRecord {
	return CommentRecord{e.ID, e.TaskID, e.Text, e.Author, stamp(e.At)}
}

// HistoryRecord is a change to one field.
type HistoryRecord struct {
	ID        int     `json:"id"`
	TaskID    int     `json:"task_id"`
	Field     string  `json:"field_changed"`
	Old       *string `json:"old_value"`
	New       *string `json:"new_value"`
	ChangedBy string  `json:"changed_by"`
	ChangedAt *string `json:"changed_at"`
}

func historyOf(e tasks.Entry) HistoryRecord {
	return HistoryRecord{e.ID, e.TaskID, e.Subject, orNull(e.Old), orNull(e.Text), e.Author, stamp(e.At)}
}

// ActivityRecord is an entry of agent metadata.
type ActivityRecord struct {
	Agent   string  `json:"agent_name"`
	Action  string  `json:"action"`
	At      *string `json:"timestamp"`
	Summary string  `json:"summary,omitempty"`
}

func activityOf(e tasks.Entry) ActivityRecord {
	return ActivityRecord{e.Author, e.Subject, stamp(e.At), e.Text}
}

// counted is a list under a name of its own, with its length as "count".
type counted map[string]any

func (c counted) parts() int { return c["count"].(int) }

type journalInput struct {
	taskID
	paged
	inProject
}

// journalOf defines an operation that lists a task's entries of one kind, all unless there is a limit.
func journalOf[Record any](op Operation, kind tasks.Kind, name string, convert func(tasks.Entry) Record) *Operation {
	return defineInProject(op, func(ctx context.Context, c *projectCall, in journalInput) (counted, error) {
		page, err := c.Journal(ctx, in.ID, kind, tasks.Window(in.paged))
		return counted{name: mapAll(page.Items, convert), "count": len(page.Items), "total_count": page.Total, "task_id": in.ID}, err
	})
}

var (
	getTaskComments = journalOf(Operation{Name: "get_task_comments", Set: "tasks", Description: "List a task's comments, oldest first."},
		tasks.Comment, "comments", commentOf)
	getTaskHistory = journalOf(Operation{Name: "get_task_history", Set: "planning", Description: "List every change to a task's fields, oldest first."},
		tasks.History, "history", historyOf)
	getAgentMetadata = journalOf(Operation{Name: "get_agent_metadata", Set: "planning", Description: "List what agents have recorded of their work on a task."},
		tasks.Activity, "metadata", activityOf)
)

type commentInput struct {
	taskID
	Content string `arg:"content" required:"" prose:""`
	Author  string `arg:"author" required:""`
	inProject
}

var addTaskComment = defineInProject(Operation{
	Name: "add_task_comment", Set: "tasks", Effect: Writes, Description: "Add a comment, such as progress or a decision, for whoever works on the task next.",
}, func(ctx context.Context, c *projectCall, in commentInput) (map[string]CommentRecord, error) {
	entry, err := c.AddComment(ctx, in.Author, in.ID, in.Content)
	return map[string]CommentRecord{"comment": commentOf(entry)}, err
})

type activityInput struct {
	taskID
	Agent   string `arg:"agent_name" required:""`
	Action  string `arg:"action" required:"" help:"Such as started, updated or completed."`
	Summary string `arg:"summary" prose:""`
	inProject
}

var addAgentMetadata = defineInProject(Operation{
	Name: "add_agent_metadata", Set: "planning", Effect: Writes, Description: "Record that an agent worked on a task.",
}, func(ctx context.Context, c *projectCall, in activityInput) (map[string]any, error) {
	entry, err := c.AddActivity(ctx, in.Agent, in.ID, in.Action, in.Summary)
	return map[string]any{"task_id": in.ID, "entry": activityOf(entry)}, err
})

type snippetRecord struct {
	Name      string  `json:"name"`
	Content   string  `json:"content"`
	UpdatedAt *string `json:"updated_at"`
}

func snippetOf(s tasks.Snippet) snippetRecord {
	return snippetRecord{s.Name, s.Content, stamp(s.UpdatedAt)}
}

type snippetInput struct {
	Name    string  `arg:"name" required:""`
	Content *string `arg:"content" required:"" prose:"" help:"Empty to remove it."`
	inProject
}

var setSnippet = defineInProject(Operation{
	Name: "set_snippet", Set: "planning", Effect: Destroys, Description: "Set the text that @name expands to in the descriptions written from now on.",
}, func(ctx context.Context, c *projectCall, in snippetInput) (snippetRecord, error) {
	s, err := c.SetSnippet(ctx, in.Name, *in.Content)
	return snippetOf(s), err
})

type pagedInput struct {
	paged
	inProject
}

var listSnippets = defineInProject(Operation{
	Name: "list_snippets", Set: "planning", Description: "List the snippets.",
}, func(ctx context.Context, c *projectCall, in pagedInput) (counted, error) {
	page, err := c.Snippets(ctx, tasks.Window(in.paged))
	return counted{"snippets": mapAll(page.Items, snippetOf), "count": len(page.Items), "total_count": page.Total}, err
})
