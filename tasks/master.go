package tasks

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"xfile/internal/base/fault"
	"xfile/tasks/internal/database"
)

// master.db is an index that can be made again: each project's row is also in a file beside its
// database, and the counts of tool calls are in a copy. So it is rebuilt whenever it is found
// damaged or missing.

func (r *Registry) masterPath() string { return filepath.Join(r.folder, "master.db") }

func (r *Registry) masterCopyPath() string { return filepath.Join(r.backups(), "master.db") }

func (r *Registry) masterFile() *database.File {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.master == nil {
		r.master = database.NewSQLite(r.masterPath(), r.backups(), registrySchema)
	}
	return r.master
}

// readMaster reads the registry. Like writeMaster, it may run work a second time.
func (r *Registry) readMaster(ctx context.Context, work func(*database.Tx) error) error {
	return r.withMaster(ctx, func(master *database.File) error { return master.Read(ctx, 0, work) })
}

func (r *Registry) writeMaster(ctx context.Context, work func(*database.Tx) error) error {
	return r.withMaster(ctx, func(master *database.File) error { return master.Write(ctx, 0, work) })
}

func (r *Registry) withMaster(ctx context.Context, use func(*database.File) error) error {
	if r.folder == "" {
		return fault.New(fault.Unavailable, "there is no folder to keep tasks in").Suggest("Set HOME or XFILE_HOME.")
	}
	master := r.masterFile()
	attempt := func() error {
		// Any other failure, such as a full disk, comes again with a use that it matters to.
		if err := r.reconcile(ctx, master); master.NeedsRebuilding(err) {
			return err
		}
		return use(master)
	}
	if err := attempt(); !master.NeedsRebuilding(err) {
		return err
	}
	if err := r.rebuildMaster(ctx, master); err != nil {
		return err
	}
	return attempt()
}

// usageRow is a row of tool_usage.
type usageRow struct {
	usageKey
	calls, failures int
}

const usageColumns = "path, minute, tool, calls, failures"

func (u *usageRow) fields() []any { return []any{&u.path, &u.minute, &u.tool, &u.calls, &u.failures} }

func usageRows(tx *database.Tx) []usageRow {
	return database.Select(tx, func(scan database.Scan) (row usageRow) {
		scan(row.fields()...)
		return row
	}, "SELECT "+usageColumns+" FROM tool_usage")
}

// rebuildMaster keeps what is readable. The next reconcile adds the projects that were not.
func (r *Registry) rebuildMaster(ctx context.Context, master *database.File) error {
	verify := func(tx *database.Tx) error {
		infos(tx, "")
		usageRows(tx)
		return nil
	}
	fill := func(tx *database.Tx) error {
		projects, usage := salvageMaster(ctx, r.masterPath())
		_, copiedUsage := salvageMaster(ctx, r.masterCopyPath())
		for _, row := range append(usage, copiedUsage...) {
			tx.Exec("INSERT OR IGNORE INTO tool_usage ("+usageColumns+") VALUES (?, ?, ?, ?, ?)", row.fields()...)
		}
		for _, info := range projects {
			// The row is the newer only if a release that wrote no such files has changed it.
			saved, isSaved := r.savedInfo(info.ID)
			if isSaved && !info.isLaterThan(saved) {
				saved.LastAccessed = info.LastAccessed
				info = saved
			}
			if exists(r.databasePath(info.ID)) {
				putInfo(tx, &info)
			}
		}
		return nil
	}
	_, _, err := master.Rebuild(ctx, database.Rebuilding{Verify: verify, Fill: fill})
	return err
}

func (i ProjectInfo) isLaterThan(other ProjectInfo) bool {
	return i.CreatedAt.Equal(other.CreatedAt) && i.UpdatedAt.After(other.UpdatedAt) && i.UpdatedAt.Before(time.Now())
}

// salvageMaster returns nothing for a file that is missing.
func salvageMaster(ctx context.Context, path string) (projects []ProjectInfo, usage []usageRow) {
	_ = database.Salvage(ctx, path, registrySchema, 0, func(tx *database.Tx) error {
		projects = infos(tx, "")
		usage = usageRows(tx)
		return nil
	})
	return projects, usage
}

func (r *Registry) copyMasterIfDue() {
	if info, err := os.Stat(r.masterCopyPath()); err == nil && time.Since(info.ModTime()).Abs() < backupInterval {
		return
	}
	_ = r.masterFile().CopyTo(context.Background(), r.masterCopyPath()) // statistics are not worth an error
}
