package cli

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/internal/base/text"
	"xfile/internal/checkout/disk"
	"xfile/internal/front/tasktext"
	"xfile/internal/ops"
	"xfile/tasks"
)

func (a *app) task() *cobra.Command {
	command := a.taskList()
	command.Use = "task"
	command.Aliases = []string{"tasks"}
	command.Short = "Keep tasks that are pinned to code"
	command.Long = "Keep tasks that are pinned to code. Without a subcommand, list the open ones."
	command.Example = "  xfile task add \"Cap the delay\" --at retry.py::retry_with_backoff\n  xfile task next\n  xfile task done 1"
	a.withProjectFlag(command).AddCommand(
		a.taskList(), a.taskNext(), a.taskSearch(), a.taskTree(), a.taskShow(), a.taskHistory(), a.taskContext(),
		a.taskAdd(), a.taskEdit(), a.taskClaim(), a.taskBlock(), a.taskComment(), a.taskLink(), a.taskUnlink(),
		a.taskDelete(), a.taskRestore(),
		a.taskMove("start", tasks.InProgress), a.taskMove("review", tasks.InReview), a.taskMove("done", tasks.Done),
		a.taskMove("cancel", tasks.Cancelled), a.taskMove("reopen", tasks.Todo),
		a.taskPurge(), a.taskAudit(), a.taskExport(), a.taskImport(),
	)
	return command
}

// textOrInput reads standard input for "-".
func textOrInput(command *cobra.Command, value string) (string, error) {
	if value != "-" {
		return value, nil
	}
	const beyondAnyLimit = 1 << 20
	raw, err := io.ReadAll(io.LimitReader(command.InOrStdin(), beyondAnyLimit))
	if err == nil {
		raw, err = text.Decode(raw, nil)
	}
	if err != nil {
		return "", fault.New(fault.InvalidArgument, "standard input cannot be read as text: %v", err).Suggest("Pass plain text.")
	}
	return strings.TrimRight(string(raw), "\n"), nil
}

// fromRoot spells references from the checkout's root, where they were typed from a folder in it.
func (a *app) fromRoot(references []string) []string {
	target, err := targetOf(a.roots...)
	if err != nil || len(target.Roots) == 0 || a.project != "" {
		return references
	}
	here, err := filepath.EvalSymlinks(target.Folder)
	if err != nil {
		return references
	}
	folder, isInside := disk.Inside(target.Roots[0].Root, here)
	if !isInside {
		return references
	}
	return lists.Map(references, func(reference string) string {
		file := tasks.ParseReference(reference).Path
		rest, startsWithFile := strings.CutPrefix(reference, file)
		if _, err := os.Stat(file); err != nil || filepath.IsAbs(file) || !startsWithFile {
			return reference
		}
		return path.Join(folder, file) + rest
	})
}

func fieldFlags(command *cobra.Command) *cobra.Command {
	flags := command.Flags()
	flags.StringP("description", "d", "", "its `text`, or - to read that from standard input")
	flags.StringP("priority", "p", "", "low, medium or high")
	flags.StringSliceP("tag", "t", nil, "a `tag`; repeat it for several")
	flags.StringArray("at", nil, "linked `code`: PATH, PATH::NAME, PATH:LINE or PATH:FROM-TO; repeat it for several")
	flags.String("parent", "", "the `id` of the task that it is a part of")
	flags.StringSlice("depends-on", nil, "the `ids` of tasks that must be done first")
	flags.String("assignee", "", "who works on it")
	flags.String("status", "", "one of todo, in_progress, in_review, blocked, done, cancelled, to_be_deleted")
	flags.String("reason", "", "why it is blocked")
	return command
}

func (a *app) withFields(command *cobra.Command, args arguments) (_ arguments, err error) {
	args.withFlags(command, argumentByFlag{
		"title":       "title",
		"description": "description",
		"priority":    "priority",
		"tag":         "tags",
		"at":          "file_references",
		"parent":      "parent_task_id",
		"depends-on":  "depends_on",
		"assignee":    "assignee",
		"status":      "status",
		"reason":      "blocker_reason",
	})
	if references, ok := args["file_references"].([]string); ok {
		args["file_references"] = a.fromRoot(references)
	}
	if description, ok := args["description"].(string); ok {
		args["description"], err = textOrInput(command, description)
	}
	return args, err
}

// showChange returns a printer of what was done to a task.
func showChange(verb string) func(*printer, ops.TaskRecord) {
	return func(out *printer, t ops.TaskRecord) {
		out.line("%s #%d %s", verb, t.ID, text.OneLine(t.Title))
		for _, link := range t.Links {
			out.line("  at %s", link)
		}
		showWarnings(out, t.Warnings)
	}
}

func (a *app) taskAdd() *cobra.Command {
	command := fieldFlags(&cobra.Command{
		Use:     "add TITLE",
		Aliases: []string{"create", "new"},
		Short:   "Create a task",
		Args:    cobra.MinimumNArgs(1),
	})
	return onProject(a, command, "create_task", func(command *cobra.Command, words []string) (arguments, error) {
		return a.withFields(command, arguments{"title": strings.Join(words, " ")})
	}, showChange("Created"))
}

func (a *app) taskEdit() *cobra.Command {
	command := fieldFlags(&cobra.Command{
		Use:     "edit ID",
		Aliases: []string{"update"},
		Short:   "Change a task's fields; an empty value clears one",
		Args:    cobra.ExactArgs(1),
	})
	command.Flags().String("title", "", "its title")
	return onProject(a, command, "update_task", func(command *cobra.Command, words []string) (arguments, error) {
		return a.withFields(command, arguments{"task_id": words[0]})
	}, showChange("Updated"))
}

func showMoved(out *printer, moved ops.BulkUpdated) {
	for _, t := range moved.Tasks {
		out.line("#%d is %s: %s", t.ID, tasktext.Status(t.Status), text.OneLine(t.Title))
		showWarnings(out, t.Warnings)
	}
}

func (a *app) taskMove(verb string, status tasks.Status) *cobra.Command {
	command := &cobra.Command{
		Use:   verb + " ID...",
		Short: "Mark tasks as " + tasktext.Status(status),
		Args:  cobra.MinimumNArgs(1),
	}
	return onProject(a, command, "bulk_update_tasks", func(_ *cobra.Command, words []string) (arguments, error) {
		return arguments{"task_ids": words, "status": status}, nil
	}, showMoved)
}

func (a *app) taskBlock() *cobra.Command {
	command := &cobra.Command{Use: "block ID REASON", Short: "Mark a task as blocked", Args: cobra.MinimumNArgs(2)}
	return onProject(a, command, "bulk_update_tasks", func(_ *cobra.Command, words []string) (arguments, error) {
		return arguments{"task_ids": words[:1], "status": tasks.Blocked, "blocker_reason": strings.Join(words[1:], " ")}, nil
	}, showMoved)
}

func (a *app) taskClaim() *cobra.Command {
	command := &cobra.Command{
		Use:   "claim [ID]",
		Short: "Take a task, or the next ready one, and start it",
		Args:  cobra.MaximumNArgs(1),
	}
	command.Flags().String("as", "", "the assignee's `name` (default: yours)")
	return onProject(a, command, "claim_task", func(command *cobra.Command, words []string) (arguments, error) {
		args := arguments{"task_id": strings.Join(words, ""), "assignee": userName()}
		return args.withFlags(command, argumentByFlag{"as": "assignee"}), nil
	}, showChange("Claimed"))
}

func (a *app) taskComment() *cobra.Command {
	command := &cobra.Command{
		Use:   "comment ID TEXT",
		Short: "Comment on a task; - reads the text from standard input",
		Args:  cobra.MinimumNArgs(2),
	}
	return onProject(a, command, "add_task_comment", func(command *cobra.Command, words []string) (arguments, error) {
		content, err := textOrInput(command, strings.Join(words[1:], " "))
		return arguments{"task_id": words[0], "content": content, "author": userName()}, err
	}, func(out *printer, added struct{ Comment ops.CommentRecord }) {
		out.line("Commented on #%d.", added.Comment.TaskID)
	})
}

func (a *app) taskLink() *cobra.Command {
	command := &cobra.Command{
		Use:   "link ID CODE...",
		Short: "Link a task to PATH, PATH::NAME, PATH:LINE or PATH:FROM-TO",
		Args:  cobra.MinimumNArgs(2),
	}
	command.Flags().StringArray("instead-of", nil, "a `link` to remove, such as one that is lost")
	onProject(a, command, "link_task", func(command *cobra.Command, words []string) (arguments, error) {
		args := arguments{"task_id": words[0], "add": a.fromRoot(words[1:])}
		return args.withFlags(command, argumentByFlag{"instead-of": "remove"}), nil
	}, showChange("Linked"))
	command.ValidArgsFunction = nil // files are completed
	return command
}

func (a *app) taskUnlink() *cobra.Command {
	command := &cobra.Command{Use: "unlink ID LINK...", Short: "Remove a task's links to code", Args: cobra.MinimumNArgs(2)}
	return onProject(a, command, "link_task", func(_ *cobra.Command, words []string) (arguments, error) {
		return arguments{"task_id": words[0], "remove": words[1:]}, nil
	}, showChange("Updated"))
}

func (a *app) taskDelete() *cobra.Command {
	command := &cobra.Command{
		Use:     "delete ID",
		Aliases: []string{"rm"},
		Short:   "Delete a task and its subtasks; restore undoes it",
		Args:    cobra.ExactArgs(1),
	}
	keep := command.Flags().Bool("keep-subtasks", false, "delete only the task itself")
	return onProject(a, command, "delete_task", func(_ *cobra.Command, words []string) (arguments, error) {
		return arguments{"task_id": words[0], "cascade": !*keep}, nil
	}, func(out *printer, d ops.Deleted) {
		out.line("Deleted %s. To undo it: xfile task restore %d", text.Count(d.Count, "task"), d.TaskID)
		for _, id := range d.Stopped {
			out.line("Stopped attempt %s. Its work stays.", shortID(id))
		}
		showWarnings(out, d.Warnings)
	})
}

func (a *app) taskRestore() *cobra.Command {
	command := &cobra.Command{Use: "restore ID", Short: "Bring back a deleted task", Args: cobra.ExactArgs(1)}
	return onProject(a, command, "restore_task", firstIsID, func(out *printer, r ops.Restored) {
		out.line("Restored %s.", text.Count(r.Count, "task"))
	})
}
