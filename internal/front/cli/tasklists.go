package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"xfile/internal/base/text"
	"xfile/internal/front/tasktext"
	"xfile/internal/ops"
	"xfile/internal/work/briefing"
	"xfile/tasks"
)

type taskPage = ops.Page[ops.TaskRecord]

func filterFlags(command *cobra.Command, limit int) *cobra.Command {
	flags := command.Flags()
	flags.StringP("priority", "p", "", "only low, medium or high")
	flags.StringSliceP("tag", "t", nil, "only those with this `tag`; repeat it for several")
	flags.String("assignee", "", "only this assignee's")
	flags.Int("limit", limit, "how many to print, or 0 for all")
	return command
}

func withFilters(command *cobra.Command, args arguments) (arguments, error) {
	args["mode"] = "details"
	args["limit"] = command.Flag("limit").Value.String()
	flags := argumentByFlag{"priority": "priority", "tag": "tags", "assignee": "assignee", "status": "statuses", "deleted": "deleted"}
	return args.withFlags(command, flags), nil
}

func openStatuses() []tasks.Status {
	return slices.DeleteFunc(tasks.Statuses(), func(s tasks.Status) bool { return !s.IsOpen() })
}

func (a *app) taskList() *cobra.Command {
	command := filterFlags(&cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the open tasks, highest priority first",
		Args:    cobra.NoArgs,
	}, 200)
	all := command.Flags().BoolP("all", "a", false, "also those that are done or cancelled")
	deleted := command.Flags().Bool("deleted", false, "the deleted ones instead")
	command.Flags().StringSliceP("status", "s", nil, "only these `statuses`")
	sortBy := command.Flags().String("sort", "priority", "priority, created_at, updated_at or title")
	return onProject(a, command, "browse_tasks", func(command *cobra.Command, _ []string) (arguments, error) {
		args := arguments{"sort_by": *sortBy}
		if !*all && !*deleted {
			args["statuses"] = openStatuses()
		}
		if *sortBy == "title" {
			args["sort_order"] = "asc"
		}
		return withFilters(command, args)
	}, func(out *printer, page taskPage) {
		showTasks("No tasks match. To create one: xfile task add TITLE")(out, page)
		if page.Total == 0 {
			a.offerRelink(command, out)
		}
	})
}

// offerRelink helps someone who has moved a repository and finds no tasks in it.
func (a *app) offerRelink(command *cobra.Command, out *printer) {
	all, _ := a.allProjects(command)
	for _, p := range all[:min(len(all), 50)] {
		if p.Missing {
			out.line("The project %s is no longer at %s. If this is it: xfile project relink %s", p.Name, p.Path, p.ID)
		}
	}
}

func (a *app) taskNext() *cobra.Command {
	command := filterFlags(&cobra.Command{
		Use:     "next",
		Aliases: []string{"ready"},
		Short:   "List the tasks that are ready to start",
		Args:    cobra.NoArgs,
	}, 10)
	return onProject(a, command, "browse_tasks", func(command *cobra.Command, _ []string) (arguments, error) {
		return withFilters(command, arguments{"ready": true, "sort_by": "priority"})
	}, showTasks("No task is ready."))
}

func (a *app) taskSearch() *cobra.Command {
	command := filterFlags(&cobra.Command{
		Use:   "search TEXT",
		Short: "Find tasks by their title or description",
		Args:  cobra.MinimumNArgs(1),
	}, 50)
	return onProject(a, command, "browse_tasks", func(command *cobra.Command, words []string) (arguments, error) {
		return withFilters(command, arguments{"text": strings.Join(words, " ")})
	}, showTasks("No task has that text."))
}

func statusOf(t ops.TaskRecord) string {
	if t.Status == tasks.Todo && t.TaskDetails != nil && t.Waiting > 0 {
		return "waiting"
	}
	return tasktext.Status(t.Status)
}

func showTasks(whenEmpty string) func(*printer, taskPage) {
	return func(out *printer, page taskPage) {
		defer showNote(out, page.Note)
		if page.Total == 0 {
			out.line("%s", whenEmpty)
			return
		}
		var rows [][]string
		for _, t := range page.Items {
			title := text.OneLine(t.Title)
			if t.Tags != "" {
				title += "  [" + t.Tags + "]"
			}
			rows = append(rows, []string{"#" + strconv.Itoa(t.ID), statusOf(t), string(t.Priority), text.OneLine(t.Assignee.Text), title})
		}
		out.table(rows, "ID", "STATUS", "PRIORITY", "ASSIGNEE", "TITLE")
		if page.Total > page.Returned {
			out.line("and %d more; --limit 0 lists them all", page.Total-page.Returned)
		}
	}
}

func (a *app) taskTree() *cobra.Command {
	command := withJSONFlag(&cobra.Command{
		Use:   "tree [ID]",
		Short: "Show one task, or all that are open, with their subtasks",
		Args:  cobra.MaximumNArgs(1),
	})
	all := command.Flags().BoolP("all", "a", false, "also the trees in which nothing is open")
	command.RunE = runs(func(command *cobra.Command, words []string) error {
		args, err := a.inProject(command, arguments{"mode": "details"})
		if err != nil {
			return err
		}
		if len(words) == 1 {
			args["task_id"] = words[0]
			return printRecord(a, command, "get_task_tree", args, func(out *printer, root ops.TaskRecord) { showTree(out, &root, "", "") })
		}
		args["sort_order"] = "asc"
		return printRecord(a, command, "browse_tasks", args, func(out *printer, page taskPage) {
			defer showNote(out, page.Note)
			roots := slices.DeleteFunc(forest(page.Items), func(root *ops.TaskRecord) bool { return !*all && !hasOpen(root) })
			for _, root := range roots {
				showTree(out, root, "", "")
			}
			if len(roots) == 0 {
				out.line("No task is open.")
			}
		})
	})
	return command
}

// forest nests some tasks. One whose parent is not among them is a root.
func forest(all []ops.TaskRecord) (roots []*ops.TaskRecord) {
	byID := map[int]*ops.TaskRecord{}
	for i := range all {
		byID[all[i].ID] = &all[i]
	}
	for i, t := range all {
		if t.ParentID == nil || byID[*t.ParentID] == nil {
			roots = append(roots, &all[i])
		} else {
			byID[*t.ParentID].Subtasks = append(byID[*t.ParentID].Subtasks, &all[i])
		}
	}
	return roots
}

func hasOpen(t *ops.TaskRecord) bool {
	return t.Status.IsOpen() || slices.ContainsFunc(t.Subtasks, hasOpen)
}

func showTree(out *printer, t *ops.TaskRecord, branch, indent string) {
	out.line("%s#%d %s  (%s)", branch, t.ID, text.OneLine(t.Title), statusOf(*t))
	for i, child := range t.Subtasks {
		if i == len(t.Subtasks)-1 {
			showTree(out, child, indent+"└─ ", indent+"   ")
		} else {
			showTree(out, child, indent+"├─ ", indent+"│  ")
		}
	}
}

func (a *app) taskShow() *cobra.Command {
	command := &cobra.Command{
		Use:   "show ID",
		Short: "Show a task with its links, relatives and comments",
		Args:  cobra.ExactArgs(1),
	}
	return onProject(a, command, "describe_task", firstIsID, func(out *printer, page ops.TaskPage) {
		title, rest, _ := strings.Cut(tasktext.Page(page), "\n")
		out.heading("%s", title)
		out.line("%s", strings.TrimSuffix(rest, "\n"))
	})
}

func (a *app) taskHistory() *cobra.Command {
	command := &cobra.Command{
		Use:     "history ID",
		Aliases: []string{"log"},
		Short:   "List every change to a task",
		Args:    cobra.ExactArgs(1),
	}
	return onProject(a, command, "get_task_history", firstIsID, func(out *printer, result struct{ History []ops.HistoryRecord }) {
		var rows [][]string
		value := func(v *string) string {
			if v == nil {
				return "none"
			}
			return text.Shorten(text.OneLine(*v), 60)
		}
		for _, h := range result.History {
			change := fmt.Sprintf("%s: %s → %s", h.Field, value(h.Old), value(h.New))
			if h.Old == nil {
				change = h.Field + ": " + value(h.New)
			}
			rows = append(rows, []string{tasktext.Time(h.ChangedAt), text.OneLine(h.ChangedBy), change})
		}
		out.table(rows, "WHEN", "WHO", "CHANGE")
	})
}

func (a *app) taskContext() *cobra.Command {
	command := &cobra.Command{
		Use:   "context ID",
		Short: "Print the briefing that an agent gets for a task",
		Args:  cobra.ExactArgs(1),
	}
	command.Flags().Int("budget", briefing.DefaultBudget, "how many `tokens` it may take")
	command.RunE = runs(func(command *cobra.Command, words []string) error {
		args, err := a.inProject(command, arguments{"task_id": words[0]}.withFlags(command, argumentByFlag{"budget": "token_budget"}))
		if err != nil {
			return err
		}
		result, err := a.call(command, "get_task_context", args, io.Discard)
		if err != nil {
			return err
		}
		newPrinter(command.OutOrStdout()).line("%s", strings.TrimSuffix(result, "\n"))
		return nil
	})
	return command
}
