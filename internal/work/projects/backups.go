package projects

import (
	"context"

	"xfile/internal/base/fault"
	"xfile/tasks"
)

// Restore replaces a project's tasks with those of a backup: an absolute path, the name of one of the project's
// backups, or "" for the latest.
func (c *Caller) Restore(ctx context.Context, name Name, backup string) (tasks.Recovery, error) {
	info, err := c.Describe(ctx, name)
	if err != nil {
		return tasks.Recovery{}, err
	}
	team, err := c.Tasks.TeamOf(info.Path)
	if err != nil {
		return tasks.Recovery{}, err
	}
	if team.URL != "" {
		return tasks.Recovery{}, fault.New(fault.Forbidden, "a restore would undo everyone's work in the team project %s", team.Name).
			Suggest("To add what the team has lost, run `xfile task import BACKUP`. To go back, restore the server's own dump. " +
				"For this machine's tasks, pass --local.")
	}
	return c.Tasks.Restore(ctx, info.ID, backup)
}

// Repair saves what is readable from a project's damaged database on this machine.
func (c *Caller) Repair(ctx context.Context, name Name) (tasks.Recovery, error) {
	info, err := c.Describe(ctx, name)
	if err != nil {
		return tasks.Recovery{}, err
	}
	result, err := c.Tasks.Repair(ctx, info.ID)
	team, _ := c.Tasks.TeamOf(info.Path) // it is only for the note
	if team.URL != "" {
		result.Notes = append(result.Notes, "the tasks of the team project "+team.Name+" are on its server, and were not looked at")
	}
	return result, err
}
