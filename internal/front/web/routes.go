package web

import (
	"net/http"
	"regexp"
)

// route gives an operation an address. Its arguments come from the wildcards of the path, the query and a JSON body.
type route struct {
	method, path, operation string
	// creates makes its status 201.
	creates bool
}

var wildcard = regexp.MustCompile(`\{(\w+)\}`)

func (r route) wildcards() (names []string) {
	for _, match := range wildcard.FindAllStringSubmatch(r.path, -1) {
		names = append(names, match[1])
	}
	return names
}

func (r route) status() int {
	if r.creates {
		return http.StatusCreated
	}
	return http.StatusOK
}

const (
	project = "/api/projects/{project_id}"
	task    = "/api/tasks/{task_id}"
	attempt = "/api/task-attempts/{workspace_id}"
	events  = "/api/events"
)

var routes = []route{
	{"GET", "/api/projects", "list_projects", false},
	{"GET", "/api/project", "get_project_info", false},
	{"GET", project, "get_project_info", false},
	{"PATCH", project, "configure_project", false},
	{"GET", project + "/repos", "list_repos", false},

	{"GET", "/api/tasks", "select_tasks", false},
	{"POST", "/api/tasks", "create_task", true},
	{"POST", "/api/tasks/claim", "claim_task", false},
	{"GET", task, "get_task", false},
	{"PATCH", task, "update_task", false},
	{"PUT", task, "update_task", false},
	{"DELETE", task, "delete_task", false},
	{"POST", task + "/restore", "restore_task", false},
	{"POST", task + "/claim", "claim_task", false},
	{"GET", task + "/comments", "get_task_comments", false},
	{"POST", task + "/comments", "add_task_comment", true},
	{"GET", task + "/history", "get_task_history", false},
	{"GET", task + "/entities", "get_task_entities", false},
	{"GET", task + "/relationships", "get_task_relationships", false},
	{"GET", task + "/page", "get_task_page", false},

	{"GET", "/api/task-attempts", "list_attempts", false},
	{"POST", "/api/task-attempts", "start_workspace_session", true},
	{"GET", attempt, "get_workspace", false},
	{"GET", attempt + "/log", "read_attempt_log", false},
	{"GET", attempt + "/diff", "read_attempt_diff", false},
	{"POST", attempt + "/stop", "stop_workspace_session", false},
	{"POST", attempt + "/follow-up", "follow_up_attempt", false},
	{"POST", attempt + "/dev-script", "run_dev_script", false},
	{"POST", attempt + "/merge", "merge_workspace", false},
	{"POST", attempt + "/push", "push_workspace_branch", false},
	{"GET", attempt + "/pr", "get_workspace_pr_status", false},
	{"POST", attempt + "/pr", "create_workspace_pr", true},
	{"POST", attempt + "/pr/refresh", "refresh_workspace_pr_status", false},
	{"GET", "/api/executors", "list_executors", false},
	{"GET", "/api/containers", "list_containers", false},

	{"GET", "/api/session", "get_session", false},
	{"GET", "/api/board", "get_board", false},
	{"GET", "/api/code", "find_code", false},
	{"GET", "/api/map", "map_file", false},
	{"GET", events, "follow_project", false},
}
