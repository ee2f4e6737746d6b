package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"xfile/internal/base/fault"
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
	records := mapAll(all, func(b tasks.Backup) BackupRecord { return BackupRecord{b.Path, b.Kind, stamp(b.At), b.Bytes} })
	return Backups{Backups: records, Team: team.Name}, err
}

var backUpProject = defineInProject(Operation{Name: "back_up_project", Effect: Writes},
	func(ctx context.Context, c *projectCall, _ inProject) (Backups, error) {
		made, err := c.Tasks.BackUp(ctx, c.Project)
		if err != nil {
			return Backups{}, err
		}
		result, err := c.backupsOf(c.Info)
		result.Made = made
		return result, err
	})

// describeProject finds the project that some arguments name. It does not open a registered one, whose
// database may be damaged, and which would then make a routine backup of what is about to be replaced.
func (c *Call) describeProject(ctx context.Context, in inProject) (tasks.ProjectInfo, error) {
	if in.ProjectID != "" {
		info, err := c.registered(ctx, func(info tasks.ProjectInfo) bool { return strings.EqualFold(info.ID, in.ProjectID) })
		if err == nil && info.ID == "" {
			err = fault.New(fault.NotFound, "there is no project with the id %q", shown(in.ProjectID)).Suggest("Run xfile project list.")
		}
		return info, err
	}
	path, _, err := c.identify(ctx, in)
	if err != nil {
		return tasks.ProjectInfo{}, err
	}
	isAtPath := func(info tasks.ProjectInfo) bool { return info.Path == path }
	if info, err := c.registered(ctx, isAtPath); err != nil || info.ID != "" {
		return info, err
	}
	// Registering gives it the id by which backups from before its deletion are found.
	_, unusable := c.Tasks.Project(ctx, path)
	info, err := c.registered(ctx, isAtPath)
	if info.ID == "" {
		return info, cmp.Or(unusable, err)
	}
	return info, nil
}

// registered returns the zero value if no project matches.
func (c *Call) registered(ctx context.Context, matches func(tasks.ProjectInfo) bool) (tasks.ProjectInfo, error) {
	all, err := c.Tasks.Projects(ctx)
	if i := slices.IndexFunc(all, matches); i >= 0 {
		return all[i], nil
	}
	return tasks.ProjectInfo{}, err
}

var listBackups = define(Operation{Name: "list_backups"}, func(ctx context.Context, call *Call, in inProject) (Backups, error) {
	info, err := call.describeProject(ctx, in)
	if err != nil {
		return Backups{}, err
	}
	return call.backupsOf(info)
})

type restoreProjectInput struct {
	// Backup is an absolute path, the name of a file among the backups, or empty for the latest.
	Backup string `arg:"backup"`
	inProject
}

var restoreProject = define(Operation{Name: "restore_project", Effect: Destroys},
	func(ctx context.Context, call *Call, in restoreProjectInput) (tasks.Recovery, error) {
		info, err := call.describeProject(ctx, in.inProject)
		if err != nil {
			return tasks.Recovery{}, err
		}
		team, err := call.Tasks.TeamOf(info.Path)
		if err != nil {
			return tasks.Recovery{}, err
		}
		if team.URL != "" {
			return tasks.Recovery{}, fault.New(fault.Forbidden, "a restore would undo everyone's work in the team project %s", team.Name).
				Suggest("To add what the team has lost, run `xfile task import BACKUP`. To go back, restore the server's own dump. " +
					"For this machine's tasks, pass --local.")
		}
		return call.Tasks.Restore(ctx, info.ID, in.Backup)
	})

var repairProject = define(Operation{Name: "repair_project", Effect: Writes},
	func(ctx context.Context, call *Call, in inProject) (tasks.Recovery, error) {
		info, err := call.describeProject(ctx, in)
		if err != nil {
			return tasks.Recovery{}, err
		}
		result, err := call.Tasks.Repair(ctx, info.ID)
		if team, _ := call.Tasks.TeamOf(info.Path); team.URL != "" {
			result.Notes = append(result.Notes, "the tasks of the team project "+team.Name+" are on its server, and were not looked at")
		}
		return result, err
	})
