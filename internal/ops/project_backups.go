package ops

import (
	"context"

	"xfile/internal/base/lists"
	"xfile/internal/work/taskedit"
	"xfile/tasks"
)

// BackupRecord is a backup as results show it.
type BackupRecord struct {
	Path  string           `json:"path"`
	Kind  tasks.BackupKind `json:"kind"`
	At    *string          `json:"created_at"`
	Bytes int64            `json:"bytes"`
}

// Backups lists a project's, the newest first.
type Backups struct {
	// Made is the one that this call wrote, if any.
	Made    string         `json:"backup,omitempty"`
	Backups []BackupRecord `json:"backups"`
	// Team is set if the project's tasks are on a team's server.
	Team string `json:"team_project,omitempty"`
}

func (c *Call) backupsOf(info tasks.ProjectInfo) (Backups, error) {
	all, err := c.Tasks.Backups(info.ID)
	team, _ := c.Tasks.TeamOf(info.Path) // the files are there whatever the settings say
	records := lists.Map(all, func(b tasks.Backup) BackupRecord {
		return BackupRecord{Path: b.Path, Kind: b.Kind, At: stamp(b.At), Bytes: b.Bytes}
	})
	return Backups{Backups: records, Team: team.Name}, err
}

var backUpProject = defineInProject(Operation{
	Name: "back_up_project", Effect: Writes,
}, func(ctx context.Context, c projectCall, _ inProject) (Backups, error) {
	made, err := c.Tasks.BackUp(ctx, c.project.Project)
	if err != nil {
		return Backups{}, err
	}
	result, err := c.backupsOf(c.project.Info)
	result.Made = made
	return result, err
})

// The next three do not use defineInProject, which would open a database that may be damaged.

var listBackups = define(Operation{
	Name: "list_backups",
}, func(ctx context.Context, c *Call, in inProject) (Backups, error) {
	info, err := c.caller().Describe(ctx, in.project())
	if err != nil {
		return Backups{}, err
	}
	return c.backupsOf(info)
})

type restoreProjectInput struct {
	// Backup is an absolute path, the name of a file among the backups, or empty for the latest.
	Backup string `arg:"backup"`
	inProject
}

var restoreProject = define(Operation{
	Name: "restore_project", Effect: Destroys,
}, func(ctx context.Context, c *Call, in restoreProjectInput) (tasks.Recovery, error) {
	return c.caller().Restore(ctx, in.project(), in.Backup)
})

var repairProject = define(Operation{
	Name: "repair_project", Effect: Writes,
}, func(ctx context.Context, c *Call, in inProject) (tasks.Recovery, error) {
	return c.caller().Repair(ctx, in.project())
})

var exportTasks = defineInProject(Operation{
	Name: "export_tasks",
}, func(ctx context.Context, c projectCall, _ inProject) (string, error) {
	return "", c.project.Export(ctx, c.Output)
})

type importInput struct {
	// File is absolute. Without one, the call's Input is read.
	File string `arg:"file"`
	inProject
}

// Imported is the result of an import.
type Imported struct {
	tasks.Report
	// Team is empty if the tasks went to this machine's own store.
	Team string `json:"team_project,omitempty"`
}

var importTasks = defineInProject(Operation{
	Name: "import_tasks", Effect: Writes,
}, func(ctx context.Context, c projectCall, in importInput) (Imported, error) {
	report, err := taskedit.Import(ctx, c.project, in.File, c.Input)
	return Imported{Report: report, Team: c.project.Team}, err
})
