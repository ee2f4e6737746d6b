package tasks

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"xfile/internal/base/fault"
	"xfile/tasks/internal/database"
)

func (r *Registry) changeInfo(
	ctx context.Context, id string, work func(*database.Tx, *ProjectInfo) error,
) (info ProjectInfo, err error) {
	r.flushUsage()
	err = r.writeMaster(ctx, func(tx *database.Tx) error {
		found := infos(tx, "WHERE id = ?", id)
		if len(found) == 0 {
			return unknownProject(id)
		}
		info = found[0]
		info.UpdatedAt = storedNow()
		return work(tx, &info)
	})
	r.signal.raise()
	return info, err
}

// Configure lets edit change a project's name, scripts, folders and repositories.
func (r *Registry) Configure(ctx context.Context, id string, edit func(*ProjectInfo)) (ProjectInfo, error) {
	return r.changeInfo(ctx, id, func(tx *database.Tx, info *ProjectInfo) error {
		before := *info
		edit(info)
		info.ID = before.ID
		info.Path = before.Path
		info.Name = strings.TrimSpace(info.Name)
		err := cmp.Or(
			checkText("friendly_name", info.Name, maxName),
			checkText("dev_script", info.DevScript, maxDescription),
			checkFolder("dev_script_working_dir", info.DevScriptFolder),
			checkFolder("default_agent_working_dir", info.AgentFolder),
		)
		if err == nil {
			r.record(tx, *info)
		}
		return err
	})
}

func checkFolder(field, folder string) error {
	if folder != "" && !filepath.IsLocal(folder) {
		return invalid(field, "must be a folder inside the checkout, relative to its root").Suggest("Pass a path such as web/app.")
	}
	return checkText(field, folder, maxReference)
}

// Relink gives a project's tasks to the repository at a path, which may be the project's own. Another
// project that is registered there gives way, unless it has tasks of its own.
func (r *Registry) Relink(ctx context.Context, id, path string) (ProjectInfo, error) {
	return r.changeInfo(ctx, id, func(tx *database.Tx, info *ProjectInfo) error {
		p, err := r.openListed(*info)
		if err != nil {
			return err
		}
		for _, other := range infos(tx, "WHERE path = ? AND id <> ?", path, id) {
			refuseIfUsed := func(inner *transaction) error {
				if inner.isUnused(inner.state) {
					return nil
				}
				return fault.New(fault.Conflict, "%s already has tasks of its own, as project %s", path, other.ID).
					With("project_id", other.ID).
					Suggest("To merge the two, run there: xfile task export --project %s | xfile task import", id)
			}
			if err := r.erase(ctx, tx, other, refuseIfUsed); err != nil {
				return err
			}
		}
		tx.Exec("UPDATE OR REPLACE tool_usage SET path = ? WHERE path = ?", path, info.Path)
		info.Path = path
		if tx.Err() != nil {
			return tx.Err()
		}
		if err := p.setPath(ctx, path); err != nil {
			return err
		}
		r.record(tx, *info)
		return r.adoptRepository(*info)
	})
}

// isUnused reports whether nothing was ever stored in a project.
func (tx *transaction) isUnused(s *state) bool {
	if s == nil {
		return true
	}
	return s.last == counters{} && snippetRows.one(tx, "LIMIT 1") == nil
}

func (p *Project) isUnused(ctx context.Context) (bool, error) {
	return read(ctx, p, func(tx *transaction) (bool, error) { return tx.isUnused(states.one(tx, "")), nil })
}

// Delete removes a project with all its tasks, but none of a team's. It first exports them, to the file that it returns.
func (r *Registry) Delete(ctx context.Context, id string) (backup string, err error) {
	_, err = r.changeInfo(ctx, id, func(tx *database.Tx, info *ProjectInfo) error {
		tx.Exec("DELETE FROM tool_usage WHERE path = ?", info.Path)
		return r.erase(ctx, tx, *info, func(inner *transaction) error {
			a := inner.archive(*info)
			if inner.Err() != nil {
				return inner.Err()
			}
			backup, err = r.writeBackup(id, BeforeDeletion, time.Now(), a)
			if err != nil {
				return fault.New(fault.Unavailable, "nothing was deleted, since no backup could be written: %v", err).
					Suggest("Make room on the disk.")
			}
			return nil
		})
	})
	return backup, err
}

// erase empties a project's database, if first allows it. The file stays, since another
// process that has it open would go on writing to one that nobody can find.
func (r *Registry) erase(ctx context.Context, master *database.Tx, info ProjectInfo, first func(*transaction) error) error {
	master.Exec("DELETE FROM projects WHERE id = ?", info.ID)
	if master.Err() != nil {
		return master.Err()
	}
	if exists(r.databasePath(info.ID)) {
		err := r.file(info.ID).Write(ctx, ownKey, func(inner *database.Tx) error {
			tx := &transaction{Tx: inner}
			tx.state = states.one(tx, "")
			if tx.state == nil {
				return nil
			}
			if err := first(tx); err != nil {
				return err
			}
			tx.clear()
			return nil
		})
		if err != nil {
			return err
		}
	}
	r.forget(info.ID)
	return nil
}

// clear deletes all of the project's rows.
func (tx *transaction) clear() {
	for _, id := range database.Column[int](tx.Tx, "SELECT id FROM tasks WHERE project = {project}") {
		tx.RemoveText(id)
	}
	for table := range strings.FieldsSeq("tasks tallies dependencies tags journal snippets entities entity_links anchors purged projects") {
		tx.Exec("DELETE FROM " + table + " WHERE project = {project}")
	}
}
