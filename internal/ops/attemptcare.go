package ops

import (
	"context"
	"slices"

	"xfile/internal/base/fault"
	"xfile/internal/work/attempts"
	"xfile/tasks"
)

// This file keeps attempts in step with what happens to their tasks and projects.

// stopAttemptsAt stops the agents and dev scripts of tasks that were just deleted. The deletion stands, so a failure is a warning.
func (c *projectCall) stopAttemptsAt(ctx context.Context, deleted []tasks.Task) (stopped, warnings []string) {
	stopped, err := c.manager().StopWhere(ctx, c.Info.ID, func(a *attempts.Attempt) bool {
		return slices.ContainsFunc(deleted, func(t tasks.Task) bool { return a.IsAt(t.UID) })
	})
	if err != nil {
		warnings = []string{err.Error()}
	}
	return stopped, warnings
}

// stopAttemptsAfterImport stops the attempts at tasks that an import has deleted, and returns notes that say so.
func (c *projectCall) stopAttemptsAfterImport(ctx context.Context) (notes []string) {
	stopped, err := c.manager().StopDeleted(ctx, c.Info.ID)
	for _, id := range stopped {
		notes = append(notes, "attempt "+id+" was stopped, since its task is deleted")
	}
	if err != nil {
		notes = append(notes, err.Error())
	}
	return notes
}

// stopAttemptsOf stops all that runs for a project that is about to be deleted, after which no list would show it.
// It takes nil for a project that cannot be opened. A team's project keeps its tasks, and so its attempts.
func (c *Call) stopAttemptsOf(ctx context.Context, id string, project *tasks.Project) error {
	if project != nil && project.Team != "" {
		return nil
	}
	if project != nil {
		id = project.Info.ID
	}
	_, err := c.manager().StopWhere(ctx, id, func(a *attempts.Attempt) bool { return a.ProjectID == id })
	if err != nil {
		return fault.From(err).Suggest("Stop it, and delete the project again. Nothing was deleted.")
	}
	return nil
}

// nameDamaged finds the tasks of attempts whose records no longer tell.
func (c *projectCall) nameDamaged(ctx context.Context, all []*attempts.Attempt) {
	if !slices.ContainsFunc(all, func(a *attempts.Attempt) bool { return a.Damage != nil }) {
		return
	}
	candidates, _ := c.List(ctx, tasks.Filter{}) // they are listed without their tasks if this fails
	for _, a := range all {
		if a.Damage == nil {
			continue
		}
		if i := slices.IndexFunc(candidates.Items, func(t tasks.Task) bool { return a.IsAt(t.UID) }); i >= 0 {
			a.TaskID, a.Title = candidates.Items[i].ID, candidates.Items[i].Title
		}
	}
}

// damagedRivals returns a warning for each attempt that could not be compared with another.
func (c *Call) damagedRivals(a *attempts.Attempt) (warnings []string) {
	for _, other := range c.manager().List(a.ProjectID) {
		if other.Damage != nil && other.Folder != "" && !other.IsAt(a.TaskUID) {
			warnings = append(warnings, "clashes with attempt "+other.ID+" could not be looked for: its record is damaged")
		}
	}
	return warnings
}
