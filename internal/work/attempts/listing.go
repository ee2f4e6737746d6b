package attempts

import (
	"context"
	"path/filepath"
	"slices"

	"xfile/internal/base/fault"
	"xfile/internal/checkout/disk"
	"xfile/tasks"
)

// ListIn returns a project's attempts, after recovering from any crash: all of them, or those at the task with a number.
func (m *Manager) ListIn(ctx context.Context, project *tasks.Project, taskID int) ([]*Attempt, error) {
	all := m.recovered(ctx, project.Info.ID)
	if taskID != 0 { // by its uid, since a move to or from a team's server may have renumbered it
		found, err := project.GetAll(ctx, []int{taskID})
		if err != nil || len(found) == 0 {
			return nil, err
		}
		all = slices.DeleteFunc(all, func(a *Attempt) bool { return !a.IsAt(found[0].UID) })
	}
	renumber(ctx, project, all)
	return all, nil
}

// WithWorktrees returns a project's attempts that are not cleaned up. If place is set,
// it returns only those whose container has that name, or whose folder holds that path.
func (m *Manager) WithWorktrees(ctx context.Context, project *tasks.Project, place string) (found []*Attempt) {
	for _, a := range m.List(project.Info.ID) {
		_, holdsIt := disk.Inside(a.Folder, filepath.Clean(place))
		isWanted := place == "" || place == a.ContainerName() || holdsIt
		if isWanted && !a.IsCleaned() {
			found = append(found, a)
		}
	}
	renumber(ctx, project, found)
	return found
}

// renumber gives attempts the numbers that their tasks have now, which a move to or from a team's server may have changed.
func renumber(ctx context.Context, project *tasks.Project, all []*Attempt) {
	nameDamaged(ctx, project, all)
	for _, a := range all {
		task, err := project.WithUID(ctx, a.TaskUID)
		a.noteTask(task, err)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return // attempts can be listed while the server is away
		}
	}
}

// nameDamaged finds the tasks of attempts whose records no longer tell.
func nameDamaged(ctx context.Context, project *tasks.Project, all []*Attempt) {
	damaged := slices.DeleteFunc(slices.Clone(all), func(a *Attempt) bool { return a.Damage == nil })
	if len(damaged) == 0 {
		return
	}
	candidates, _ := project.List(ctx, tasks.Filter{}) // they are listed without their tasks if this fails
	for _, a := range damaged {
		i := slices.IndexFunc(candidates.Items, func(task tasks.Task) bool { return a.IsAt(task.UID) })
		if i >= 0 {
			a.TaskID = candidates.Items[i].ID
			a.Title = candidates.Items[i].Title
		}
	}
}
