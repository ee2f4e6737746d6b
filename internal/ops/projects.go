package ops

import (
	"cmp"
	"context"
	"os"

	"xfile/internal/checkout/workspace"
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
	_, err := os.Stat(info.Path)
	r := ProjectRecord{info.ID, info.Path, info.DisplayName(), orNull(info.Name), info.DevScript, info.DevScriptFolder, info.AgentFolder,
		stamp(info.CreatedAt), stamp(info.UpdatedAt), stamp(info.LastAccessed), err != nil, "", "", ""}
	if team, err := c.Tasks.TeamOf(info.Path); err == nil && team.URL == "" {
		return r
	}
	if project, err := c.Tasks.Find(ctx, info.Path); err != nil {
		r.Problem = err.Error()
	} else if project != nil {
		r.Team, r.Database = project.Team, project.Database()
	}
	return r
}

// Projects is the result of list_projects.
type Projects struct {
	Projects []ProjectRecord `json:"projects"`
	Count    int             `json:"count"`
}

var listProjects = define(Operation{
	Name: "list_projects", Set: "tasks", Description: "List the projects that have tasks. Other tools take an id as project_id, in place of workspace_path.",
}, func(ctx context.Context, call *Call, _ struct{}) (Projects, error) {
	all, err := call.Tasks.Projects(ctx)
	return Projects{mapAll(all, func(info tasks.ProjectInfo) ProjectRecord { return call.projectOf(ctx, info) }), len(all)}, err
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

func (p *ProjectTotals) note() *string { return &p.Note }

var getProjectInfo = defineInProject(Operation{
	Name: "get_project_info", Set: "admin", Description: "Describe a project, and count its tasks by status and priority.",
}, func(ctx context.Context, c *projectCall, _ inProject) (ProjectTotals, error) {
	totals, err := c.Totals(ctx)
	result := ProjectTotals{c.projectOf(ctx, c.Info), totals.Tasks, totals.ByStatus, totals.ByPriority, totals.ByStatus[tasks.Blocked], "sqlite", ""}
	if result.Database = c.Database(); c.Team != "" {
		result.Store = "postgres"
	}
	return result, err
})

type nameInput struct {
	Name *string `arg:"friendly_name" required:"" help:"Empty for the folder's name."`
	inProject
}

var setProjectName = defineInProject(Operation{
	Name: "set_project_name", Set: "admin", Effect: Writes, Description: "Name a project.",
}, func(ctx context.Context, c *projectCall, in nameInput) (map[string]any, error) {
	info, err := c.Tasks.Configure(ctx, c.Info.ID, func(info *tasks.ProjectInfo) { info.Name = *in.Name })
	return map[string]any{"success": true, "project_id": info.ID, "workspace_path": info.Path, "friendly_name": orNull(info.Name)}, err
})

type configureInput struct {
	Name            *string `arg:"friendly_name"`
	DevScript       *string `arg:"dev_script"`
	DevScriptFolder *string `arg:"dev_script_working_dir"`
	AgentFolder     *string `arg:"default_agent_working_dir"`
	inProject
}

var configureProject = defineInProject(Operation{Name: "configure_project", Effect: Writes}, func(ctx context.Context, c *projectCall, in configureInput) (ProjectRecord, error) {
	info, err := c.Tasks.Configure(ctx, c.Info.ID, func(info *tasks.ProjectInfo) {
		for field, value := range map[*string]*string{&info.Name: in.Name, &info.DevScript: in.DevScript, &info.DevScriptFolder: in.DevScriptFolder, &info.AgentFolder: in.AgentFolder} {
			*field = *cmp.Or(value, field)
		}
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

var relinkProject = define(Operation{Name: "relink_project", Effect: Writes}, func(ctx context.Context, call *Call, in relinkInput) (ProjectRecord, error) {
	root, err := workspace.NamedRoot(in.Folder)
	if err != nil {
		return ProjectRecord{}, err
	}
	info, err := call.Tasks.Relink(ctx, in.ID, root.Project)
	if err == nil {
		err = call.manager().Relink(ctx, info, info.Path)
	}
	return call.projectOf(ctx, info), err
})

var setProjectAside = define(Operation{Name: "set_project_aside", Effect: Writes},
	func(ctx context.Context, call *Call, in projectIDInput) (ProjectRecord, error) {
		info, err := call.Tasks.SetAside(ctx, in.ID)
		return call.projectOf(ctx, info), err
	})

// ProjectDeleted is the result of deleting a project.
type ProjectDeleted struct {
	ID string `json:"project_id"`
	// Backup is an export of its tasks.
	Backup string `json:"backup,omitempty"`
}

var deleteProject = define(Operation{Name: "delete_project", Effect: Destroys}, func(ctx context.Context, call *Call, in projectIDInput) (ProjectDeleted, error) {
	project, _ := call.Tasks.ByID(ctx, in.ID) // one that cannot be opened can still be deleted
	if err := call.stopAttemptsOf(ctx, in.ID, project); err != nil {
		return ProjectDeleted{}, err
	}
	backup, err := call.Tasks.Delete(ctx, in.ID)
	if err == nil && project != nil && project.Team != "" { // attempts and open boards reach the team's tasks by this id
		_, err = call.Tasks.Project(ctx, project.Info.Path)
	}
	return ProjectDeleted{in.ID, backup}, err
})

type cleanupInput struct {
	Days *int `arg:"days" min:"0" max:"36500" help:"Default 30."`
	inProject
}

// Purged is the result of cleanup_deleted_tasks.
type Purged struct {
	Success  bool    `json:"success"`
	Tasks    int     `json:"purged_count"`
	Entities int     `json:"purged_entities"`
	Days     int     `json:"cutoff_days"`
	Cutoff   *string `json:"cutoff_date"`
}

var cleanupDeletedTasks = defineInProject(Operation{
	Name: "cleanup_deleted_tasks", Set: "admin", Effect: Destroys, Description: "Remove for good the tasks and entities that have been deleted for some days.",
}, func(ctx context.Context, c *projectCall, in cleanupInput) (Purged, error) {
	days := *cmp.Or(in.Days, new(30))
	purged, err := c.Purge(ctx, c.Author, days)
	return Purged{true, purged.Tasks, purged.Entities, days, stamp(purged.Cutoff)}, err
})
