package tasks

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/tasks/internal/database"
)

// Recovery says what a restore or a repair did.
type Recovery struct {
	// Tasks counts those that the project now has, deleted ones included.
	Tasks int `json:"tasks"`
	// Backup is the one that was restored, or that filled the gaps of a repair.
	Backup string `json:"backup,omitempty"`
	// Replaced is a backup of the tasks that a restore replaced.
	Replaced string `json:"replaced,omitempty"`
	// Damaged is where the database's file was kept, if it was damaged.
	Damaged string `json:"damaged_file,omitempty"`
	// Notes say what is lost, or may be out of date.
	Notes []string `json:"notes"`
}

// Restore replaces a project's tasks on this machine with a backup's, after backing up those that
// it has. The backup is a path, the bare name of one that Backups lists, or "" for the latest. The
// database may be in use, damaged or missing.
func (r *Registry) Restore(ctx context.Context, id, backup string) (Recovery, error) {
	info, err := r.infoOf(ctx, id)
	if err != nil {
		return Recovery{}, err
	}
	var result Recovery
	result.Backup, err = r.chooseBackup(info, backup)
	if err != nil {
		return Recovery{}, err
	}
	wanted, err := r.readBackup(ctx, info, result.Backup)
	if err != nil {
		return Recovery{}, err
	}
	replace := func(tx *transaction, old contents) error {
		if old.archive != nil {
			replaced, err := r.writeBackup(info.ID, BeforeRestore, time.Now(), old.archive)
			if err != nil {
				const message = "nothing was restored, since the tasks that are there could not be backed up: %v"
				return fault.New(fault.Unavailable, message, err).Suggest("Make room on the disk.")
			}
			result.Replaced = replaced
		}
		return tx.load(ctx, info, contents{wanted, old.state}, &result)
	}
	isRebuilt, err := r.rebuild(ctx, info, &result, replace)
	if err == nil && !isRebuilt {
		err = r.refill(ctx, info, replace)
	}
	if err != nil {
		return Recovery{}, err
	}
	r.signal.raise()
	r.backUpRoutinely(ctx, r.open(info)) // so that the latest backup is again of these tasks
	return result, nil
}

// refill is rebuild for a sound database. It is one transaction on the same file, which every other
// process follows as it does any write.
func (r *Registry) refill(ctx context.Context, info ProjectInfo, fill func(*transaction, contents) error) error {
	return r.file(info.ID).Write(ctx, ownKey, func(inner *database.Tx) error {
		tx := &transaction{Tx: inner}
		old := tx.contents(info)
		tx.clear()
		if tx.Err() != nil {
			return tx.Err()
		}
		return fill(tx, old)
	})
}

func (r *Registry) chooseBackup(info ProjectInfo, name string) (string, error) {
	if name != "" {
		if filepath.Base(name) == name {
			return filepath.Join(r.backups(), name), nil
		}
		return name, nil
	}
	all, err := r.Backups(info.ID)
	if err != nil {
		return "", err
	}
	for _, backup := range all {
		if (backup.isOfCurrentTasks() || backup.Kind == BeforeDeletion) && !backup.isInFuture() {
			return backup.Path, nil
		}
	}
	return "", fault.New(fault.NotFound, "there is no backup of %s to restore", info.Path).
		Suggest("Name an export, or a copy of its database. `xfile project backup --list` shows what there is.")
}

// readBackup takes an export, or a copy of a project's database.
func (r *Registry) readBackup(ctx context.Context, info ProjectInfo, path string) (*archive, error) {
	const choose = "Nothing was changed. Choose another from `xfile project backup --list`."
	file, _ := os.Stat(path)
	if own, _ := os.Stat(r.databasePath(info.ID)); os.SameFile(file, own) {
		return nil, fault.New(fault.InvalidArgument, "%s is the project's database itself", path).Suggest(choose)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.New(fault.NotFound, "the backup cannot be read: %v", err).Suggest(choose)
	}
	notOurs := fault.New(fault.InvalidArgument, "%s is not a backup of a project of xfile's", path).Suggest(choose)
	if database.IsSQLite(content) {
		copied, err := salvage(ctx, info, path)
		if err != nil {
			return nil, err
		}
		if copied.state == nil && len(copied.tasks) == 0 {
			return nil, notOurs
		}
		copied.noteLosses()
		return copied.archive, nil
	}
	a, err := parseExport(bytes.NewReader(content))
	switch {
	case err != nil && fault.From(err).Code == fault.NewerDatabase:
		return nil, err
	case err != nil:
		return nil, fault.New(fault.InvalidArgument, "the backup %s cannot be used: %v", path, err).Suggest(choose)
	case a.isForeign():
		return nil, notOurs
	}
	return a, nil
}

// contents are all that a project's database holds. Its state is nil if that is not there, or not readable.
type contents struct {
	*archive
	state *state
}

func (tx *transaction) contents(info ProjectInfo) contents {
	return contents{tx.archive(info), states.one(tx, "")}
}

// rebuild replaces a database that is damaged or missing. It gives fill a new one, and what is
// readable of the old, whose archive is nil if it is missing.
func (r *Registry) rebuild(
	ctx context.Context, info ProjectInfo, result *Recovery, fill func(*transaction, contents) error,
) (bool, error) {
	isRebuilt, kept, err := r.file(info.ID).Rebuild(ctx, database.Rebuilding{
		Project: ownKey,
		Verify: func(inner *database.Tx) error {
			(&transaction{Tx: inner}).contents(info)
			return nil
		},
		Fill: func(inner *database.Tx) (err error) {
			var old contents
			if path := r.databasePath(info.ID); exists(path) {
				old, err = salvage(ctx, info, path)
			}
			if err != nil {
				return err
			}
			return fill(&transaction{Tx: inner}, old)
		},
	})
	result.Damaged = kept
	return isRebuilt, err
}

// load fills an empty database. The ids that its state has given out are not given again.
func (tx *transaction) load(ctx context.Context, info ProjectInfo, c contents, result *Recovery) error {
	s := state{uid: newUID()}
	if c.state != nil {
		s = *c.state
	}
	givenOut := s.last
	s.last = counters{} // so that the merge keeps the archive's ids
	s.path = info.Path
	paths := append(s.knownPaths, c.Path, info.Path)
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	s.knownPaths = lists.Distinct(paths)

	tx.state = &s
	tx.author = importer
	tx.advanceClock()
	report, err := tx.merge(ctx, c.archive)
	if err != nil {
		return err
	}
	s.last = s.last.atLeast(givenOut)
	tx.saveState()
	result.Tasks = report.Added
	result.Notes = report.Notes
	return nil
}
