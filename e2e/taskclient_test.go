package e2e

import (
	"maps"
	"slices"
	"strings"
)

// task is a task as tools return it.
type task struct {
	ID                                                   int
	Title, Description, Status, Priority, Tags, Assignee string
	ParentID                                             int      `json:"parent_task_id"`
	DependsOn                                            []int    `json:"depends_on"`
	References                                           []string `json:"file_references"`
	BlockerReason                                        string   `json:"blocker_reason"`
	CreatedBy                                            string   `json:"created_by"`
	CreatedAt                                            string   `json:"created_at"`
	UpdatedAt                                            string   `json:"updated_at"`
	CompletedAt                                          string   `json:"completed_at"`
	Workspace                                            object   `json:"workspace_metadata"`
	Version                                              int
	Links                                                []codeLink
	Subtasks                                             []task
	Warnings                                             []string
}

type codeLink struct {
	Reference, Path, Symbol, State string
	Namespace                      string
	Line                           int
	EntityID                       int `json:"entity_id"`
}

type taskPage struct {
	Total         int `json:"total_count"`
	Returned      int `json:"returned_count"`
	Limit, Offset int
	Items         []object
	Warning       string
}

// planner starts an agent that has every tool, and need not name the project.
func (s *sandbox) planner() *agent {
	s.t.Helper()
	return s.agent("--root", s.root, "--tools", "all")
}

func (a *agent) create(arguments object) task {
	a.t.Helper()
	return callJSON[task](a, "create_task", arguments)
}

func (a *agent) task(id int) task {
	a.t.Helper()
	return callJSON[task](a, "get_task", object{"task_id": id})
}

func (a *agent) update(id int, changes object) task {
	a.t.Helper()
	changes["task_id"] = id
	return callJSON[task](a, "update_task", changes)
}

// ids returns those in a page of tasks or entities.
func (a *agent) ids(tool string, arguments object) (ids []int) {
	a.t.Helper()
	for _, item := range callJSON[struct{ Items []struct{ ID int } }](a, tool, arguments).Items {
		ids = append(ids, item.ID)
	}
	return ids
}

// keysOf returns an object's keys, sorted and with spaces between them.
func keysOf(value any) string {
	members, _ := value.(object)
	return strings.Join(slices.Sorted(maps.Keys(members)), " ")
}
