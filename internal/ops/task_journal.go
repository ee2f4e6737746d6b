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
	return CommentRecord{ID: e.ID, TaskID: e.TaskID, Content: e.Text, Author: e.Author, CreatedAt: stamp(e.At)}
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
	return HistoryRecord{
		ID:        e.ID,
		TaskID:    e.TaskID,
		Field:     e.Subject,
		Old:       orNull(e.Old),
		New:       orNull(e.Text),
		ChangedBy: e.Author,
		ChangedAt: stamp(e.At),
	}
}

// ActivityRecord is an entry of agent metadata.
type ActivityRecord struct {
	Agent   string  `json:"agent_name"`
	Action  string  `json:"action"`
	At      *string `json:"timestamp"`
	Summary string  `json:"summary,omitempty"`
}

func activityOf(e tasks.Entry) ActivityRecord {
	return ActivityRecord{Agent: e.Author, Action: e.Subject, At: stamp(e.At), Summary: e.Text}
}

type journalInput struct {
	taskID
	paged
	inProject
}

// defineJournal defines an operation that lists a task's entries of one kind, all unless there is a limit.
func defineJournal[Record any](op Operation, kind tasks.Kind, listName string, convert func(tasks.Entry) Record) *Operation {
	return defineInProject(op, func(ctx context.Context, c projectCall, in journalInput) (namedList, error) {
		page, err := c.project.Journal(ctx, in.ID, kind, tasks.Window(in.paged))
		list := namedListOf(listName, page, convert)
		list["task_id"] = in.ID
		return list, err
	})
}

var getTaskComments = defineJournal(Operation{
	Name: "get_task_comments", Set: "tasks",
	Description: "List a task's comments, oldest first.",
}, tasks.Comment, "comments", commentOf)

var getTaskHistory = defineJournal(Operation{
	Name: "get_task_history", Set: "planning",
	Description: "List every change to a task's fields, oldest first.",
}, tasks.History, "history", historyOf)

var getAgentMetadata = defineJournal(Operation{
	Name: "get_agent_metadata", Set: "planning",
	Description: "List what agents have recorded of their work on a task.",
}, tasks.Activity, "metadata", activityOf)

type commentInput struct {
	taskID
	Content string `arg:"content" required:"" prose:""`
	Author  string `arg:"author" required:""`
	inProject
}

var addTaskComment = defineInProject(Operation{
	Name: "add_task_comment", Set: "tasks", Effect: Writes,
	Description: "Add a comment, such as progress or a decision, for whoever works on the task next.",
}, func(ctx context.Context, c projectCall, in commentInput) (map[string]CommentRecord, error) {
	entry, err := c.project.AddComment(ctx, in.Author, in.ID, in.Content)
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
	Name: "add_agent_metadata", Set: "planning", Effect: Writes,
	Description: "Record that an agent worked on a task.",
}, func(ctx context.Context, c projectCall, in activityInput) (object, error) {
	entry, err := c.project.AddActivity(ctx, in.Agent, in.ID, in.Action, in.Summary)
	return object{"task_id": in.ID, "entry": activityOf(entry)}, err
})
