package ops

import (
	"cmp"
	"context"
	"os"

	"xfile/internal/base/lists"
	"xfile/tasks"
)

// ProjectRecord is a project as results show it.
type ProjectRecord struct {
	ID   string `json:"id"`
	Path string `json:"workspace_path"`
	// Name is FriendlyName, or else the folder's name.
	Name            string  `json:"name"`
	FriendlyName    *string `json:"friendly_name"`
	DevScript       string  `json:"dev_script,omitempty"`
	DevScriptFolder string  `json:"dev_script_working_dir,omitempty"`
	AgentFolder     string  `json:"default_agent_working_dir,omitempty"`
	CreatedAt       *string `json:"created_at"`
	UpdatedAt       *string `json:"updated_at"`
	LastAccessed    *string `json:"last_accessed"`
	// Missing is set if nothing is at its path, as after a move.
	Missing bool `json:"missing,omitempty"`
	// Team is its name on a team's server, and Database that server's URL without any password.
	Team     string `json:"team_project,omitempty"`
	Database string `json:"database,omitempty"`
	// Problem says why it is not known where its tasks are.
	Problem string `json:"problem,omitempty"`
}

func (c *Call) projectOf(ctx context.Context, info tasks.ProjectInfo) ProjectRecord {
	_, statErr := os.Stat(info.Path)
	r := ProjectRecord{
		ID:              info.ID,
		Path:            info.Path,
		Name:            info.DisplayName(),
		FriendlyName:    orNull(info.Name),
		DevScript:       info.DevScript,
		DevScriptFolder: info.DevScriptFolder,
		AgentFolder:     info.AgentFolder,
		CreatedAt:       stamp(info.CreatedAt),
		UpdatedAt:       stamp(info.UpdatedAt),
		LastAccessed:    stamp(info.LastAccessed),
		Missing:         statErr != nil,
	}
	shared, err := c.caller().OnTeamServer(ctx, info.Path)
	switch {
	case err != nil:
		r.Problem = err.Error()
	case shared != nil:
		r.Team = shared.Team
		r.Database = shared.Database()
	}
	return r
}

// Projects is the result of list_projects.
type Projects struct {
	Projects []ProjectRecord `json:"projects"`
	Count    int             `json:"count"`
}

var listProjects = define(Operation{
	Name: "list_projects", Set: "tasks",
	Description: "List the projects that have tasks. Other tools take an id as project_id, in place of workspace_path.",
}, func(ctx context.Context, c *Call, _ struct{}) (Projects, error) {
	all, err := c.Tasks.Projects(ctx)
	records := lists.Map(all, func(info tasks.ProjectInfo) ProjectRecord { return c.projectOf(ctx, info) })
	return Projects{Projects: records, Count: len(records)}, err
})

// ProjectTotals is the result of get_project_info.
type ProjectTotals struct {
	ProjectRecord
	Tasks      int                    `json:"total_tasks"`
	ByStatus   map[tasks.Status]int   `json:"by_status"`
	ByPriority map[tasks.Priority]int `json:"by_priority"`
	Blocked    int                    `json:"blocked_count"`
	// Store is sqlite or postgres.
	Store string `json:"store"`
	Note  string `json:"note,omitempty"`
}

func (p *ProjectTotals) setNote(note string) { p.Note = note }

var getProjectInfo = defineInProject(Operation{
	Name: "get_project_info", Set: "admin",
	Description: "Describe a project, and count its tasks by status and priority.",
}, func(ctx context.Context, c projectCall, _ inProject) (ProjectTotals, error) {
	totals, err := c.project.Totals(ctx)
	result := ProjectTotals{
		ProjectRecord: c.projectOf(ctx, c.project.Info),
		Tasks:         totals.Tasks,
		ByStatus:      totals.ByStatus,
		ByPriority:    totals.ByPriority,
		Blocked:       totals.ByStatus[tasks.Blocked],
		Store:         "sqlite",
	}
	result.Database = c.project.Database()
	if c.project.Team != "" {
		result.Store = "postgres"
	}
	return result, err
})

type nameInput struct {
	Name *string `arg:"friendly_name" required:"" help:"Empty for the folder's name."`
	inProject
}

var setProjectName = defineInProject(Operation{
	Name: "set_project_name", Set: "admin", Effect: Writes,
	Description: "Name a project.",
}, func(ctx context.Context, c projectCall, in nameInput) (object, error) {
	info, err := c.Tasks.Configure(ctx, c.project.Info.ID, func(info *tasks.ProjectInfo) { info.Name = *in.Name })
	return object{"success": true, "project_id": info.ID, "workspace_path": info.Path, "friendly_name": orNull(info.Name)}, err
})

type configureInput struct {
	Name            *string `arg:"friendly_name"`
	DevScript       *string `arg:"dev_script"`
	DevScriptFolder *string `arg:"dev_script_working_dir"`
	AgentFolder     *string `arg:"default_agent_working_dir"`
	inProject
}

var configureProject = defineInProject(Operation{
	Name: "configure_project", Effect: Writes,
}, func(ctx context.Context, c projectCall, in configureInput) (ProjectRecord, error) {
	info, err := c.Tasks.Configure(ctx, c.project.Info.ID, func(info *tasks.ProjectInfo) {
		info.Name = *cmp.Or(in.Name, &info.Name)
		info.DevScript = *cmp.Or(in.DevScript, &info.DevScript)
		info.DevScriptFolder = *cmp.Or(in.DevScriptFolder, &info.DevScriptFolder)
		info.AgentFolder = *cmp.Or(in.AgentFolder, &info.AgentFolder)
	})
	return c.projectOf(ctx, info), err
})

type projectIDInput struct {
	ID string `arg:"project_id" required:""`
}

type relinkInput struct {
	projectIDInput
	Folder string `arg:"folder" required:""`
}

var relinkProject = define(Operation{
	Name: "relink_project", Effect: Writes,
}, func(ctx context.Context, c *Call, in relinkInput) (ProjectRecord, error) {
	info, err := c.caller().Relink(ctx, in.ID, in.Folder)
	if err != nil {
		return ProjectRecord{}, err
	}
	return c.projectOf(ctx, info), nil
})

var setProjectAside = define(Operation{
	Name: "set_project_aside", Effect: Writes,
}, func(ctx context.Context, c *Call, in projectIDInput) (ProjectRecord, error) {
	info, err := c.Tasks.SetAside(ctx, in.ID)
	return c.projectOf(ctx, info), err
})

// ProjectDeleted is the result of deleting a project.
type ProjectDeleted struct {
	ID string `json:"project_id"`
	// Backup is an export of its tasks.
	Backup string `json:"backup,omitempty"`
}

var deleteProject = define(Operation{
	Name: "delete_project", Effect: Destroys,
}, func(ctx context.Context, c *Call, in projectIDInput) (ProjectDeleted, error) {
	backup, err := c.caller().Delete(ctx, in.ID)
	return ProjectDeleted{ID: in.ID, Backup: backup}, err
})
