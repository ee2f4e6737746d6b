package database

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"xfile/internal/base/fault"
)

// damageError is damage that SQLite itself does not call so.
type damageError struct{ error }

// codeOf returns SQLite's primary result code, or 0 for an error that is not SQLite's.
func codeOf(err error) int {
	if failure, ok := errors.AsType[*driver.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

// schemaComplaints are SQLite's words for a schema that is not the one that its version promises.
var schemaComplaints = []string{
	"no such table", "no such column", "no such index", "no such module", "no such tokenizer", "has no column",
	"file format", "vtable constructor failed",
}

func isDamage(err error) bool {
	if _, ok := errors.AsType[damageError](err); ok {
		return true
	}
	code := codeOf(err)
	for _, complaint := range schemaComplaints {
		if code == codes.SQLITE_ERROR && strings.Contains(err.Error(), complaint) {
			return true
		}
	}
	return code == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB
}

// NeedsRebuilding reports whether an error says that a database's file is damaged or missing.
func (f *File) NeedsRebuilding(err error) bool {
	known, ok := errors.AsType[*fault.Error](err)
	return ok && known.Details["path"] == f.sqlite.path && known.Details["condition"] != nil
}

func (s *sqlite) explain(err error) error {
	failure := fault.New(fault.Unavailable, "the database %s cannot be used: %v", s.path, err).With("path", s.path)
	switch {
	case isDamage(err) && s.isForeign:
		return failure.Suggest("The file is damaged, and was left as it is. Try the sqlite3 command .recover on a copy.")
	case isDamage(err):
		return failure.With("condition", "damaged").Suggest("The file is damaged, and was left as it is. In its project, " +
			"run `xfile project repair` to save what is readable, or `xfile project restore` to go back to a backup.")
	case errors.Is(err, errMissing):
		return failure.With("condition", "missing").Suggest("Put it back, or run `xfile project restore` in its project.")
	case errors.Is(err, errLockTimeout):
		return failure.Suggest("Another xfile has held it for %v. Try again, or end that process.", lockTimeout.Round(time.Second))
	}
	return failure.Suggest("Check that the disk has room and that you may write there. Nothing was changed.")
}

// Rebuilding describes how to make a database anew.
type Rebuilding struct {
	// Project is what {project} stands for.
	Project int64
	// Verify reads whatever must be readable in a sound database.
	Verify func(*Tx) error
	// Fill gets the new database. The old file is still in place, and nobody writes to it.
	Fill func(*Tx) error
}

// Rebuild replaces a file that is damaged or missing, and leaves any other alone. kept is
// where a damaged one now is.
func (f *File) Rebuild(ctx context.Context, how Rebuilding) (isRebuilt bool, kept string, err error) {
	s := f.sqlite
	err = s.exclusively(ctx, func() error {
		problem := f.explain(s.verify(ctx, how))
		if !f.NeedsRebuilding(problem) {
			return problem
		}
		aside := s.asideName()
		if s.exists() {
			kept = aside
		}
		isRebuilt = true
		return s.replace(ctx, aside, how.Project, how.Fill)
	})
	if err != nil {
		return false, "", f.explain(err)
	}
	return isRebuilt, kept, nil
}

func (s *sqlite) asideName() string {
	return filepath.Join(s.backups, fmt.Sprintf("%s-%s-damaged.db", s.stem(), time.Now().UTC().Format(TimeInNames)))
}

// TimeInNames is the layout of the time, in UTC, in the name of a backup.
const TimeInNames = "20060102T150405.000"

// verify is called with mu held.
func (s *sqlite) verify(ctx context.Context, how Rebuilding) error {
	if err := s.reconnect(ctx); err != nil {
		return err
	}
	defer func() { _ = s.disconnect() }()
	version := s.open.version
	switch {
	case version == 0:
		return s.explainUnversioned(ctx)
	case version > len(s.schema):
		return (&DB{engine: s, version: len(s.schema)}).tooNew(version)
	}
	return s.transact(ctx, s.open.pool, how.Project, reading, func(tx *Tx) error {
		tx.checkIntegrity("1")       // the first finding is enough
		if version < len(s.schema) { // Verify is written for the newest
			return nil
		}
		return how.Verify(tx)
	})
}

// CheckTable fails a transaction on SQLite if a table or one of its indexes is damaged. A query
// may not: through a damaged index it can simply find nothing.
func (tx *Tx) CheckTable(name string) { tx.checkIntegrity(name) }

func (tx *Tx) checkIntegrity(scope string) {
	if finding := Value[string](tx, "PRAGMA integrity_check("+scope+")"); finding != "ok" {
		tx.Check(damageError{errors.New(finding)})
	}
}
