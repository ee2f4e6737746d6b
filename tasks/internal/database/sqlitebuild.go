package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"xfile/internal/base/atomicfile"
	"xfile/internal/base/fault"
)

// What is here makes a database's file, or changes it as a whole.

func (s *sqlite) exists() bool {
	_, err := os.Stat(s.path)
	return !errors.Is(err, fs.ErrNotExist)
}

// exclusively runs work while no process writes, and this one has no connection.
func (s *sqlite) exclusively(ctx context.Context, work func() error) error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	unlock, err := s.lock.acquire(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.disconnect() // every write is on disk already
	return work()
}

// Create makes the database, unless there is a file.
func (f *File) Create(ctx context.Context) error {
	s := f.sqlite
	if s.exists() {
		return nil
	}
	return f.explain(s.exclusively(ctx, func() error {
		if s.exists() {
			return nil
		}
		return s.replace(ctx, s.asideName(), 0, func(*Tx) error { return nil })
	}))
}

// replace renames a finished database into place. SQLite's own locks do not cover the switch to
// a write-ahead log, so nobody may see the file before that. What was there is kept as aside.
func (s *sqlite) replace(ctx context.Context, aside string, project int64, fill func(*Tx) error) error {
	draft := s.path + ".new"
	removeDraft := func() {
		for _, suffix := range []string{"", "-wal", "-shm"} {
			_ = os.Remove(draft + suffix)
		}
	}
	removeDraft()
	defer removeDraft()
	pool := connect(draft, "_pragma=journal_mode(WAL)")
	err := s.migrate(ctx, pool, 0)
	if err == nil {
		err = s.transact(ctx, pool, project, writing, fill)
	}
	if err == nil {
		_, err = checkpoint(ctx, pool) // closing would too, but not say if the disk is full
	}
	if err := errors.Join(err, pool.Close()); err != nil {
		return err
	}
	if err := s.setAside(aside); err != nil {
		return err
	}
	return atomicfile.MoveDurably(draft, s.path)
}

// setAside keeps the file under another name, and takes its log away, which would damage the next file at its path.
func (s *sqlite) setAside(aside string) error {
	hasLog := statFiles(s.path).hasFrames()
	if hasLog || s.exists() {
		if err := os.MkdirAll(filepath.Dir(aside), 0o700); err != nil {
			return err
		}
	}
	// With a link, the path is never empty. Not every file system has them.
	if s.exists() && os.Link(s.path, aside) != nil {
		if err := copyFile(s.path, aside); err != nil {
			return err
		}
	}
	if hasLog {
		if err := copyFile(s.path+"-wal", aside+"-wal"); err != nil {
			return err
		}
	}
	for _, suffix := range []string{"-wal", "-shm"} {
		if err := os.Remove(s.path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return atomicfile.WriteDurably(to, func(draft *os.File) error {
		_, err := draft.Write(content)
		return err
	})
}

// upgrade migrates the file, unless another process has just done so.
func (s *sqlite) upgrade(ctx context.Context) error {
	return s.exclusively(ctx, func() error {
		if err := s.reconnect(ctx); err != nil {
			return err
		}
		defer func() { _ = s.disconnect() }()
		version := s.open.version
		if version >= len(s.schema) {
			return nil
		}
		if version == 0 {
			return s.explainUnversioned(ctx)
		}
		backup := filepath.Join(s.backups, fmt.Sprintf("%s-v%d.db", s.stem(), version))
		if err := copyDatabase(ctx, s.open.pool, backup); err != nil {
			return fmt.Errorf("no backup could be made, so it was not migrated: %w", err)
		}
		return s.migrate(ctx, s.open.pool, version)
	})
}

// explainUnversioned tells a file that was emptied, or has lost its version, from another program's database.
func (s *sqlite) explainUnversioned(ctx context.Context) error {
	var tables, ours int
	const count = "SELECT count(*), count(*) FILTER (WHERE sql = ?) FROM sqlite_schema"
	if err := s.open.pool.QueryRowContext(ctx, count, s.define(s.schema[0][0])).Scan(&tables, &ours); err != nil {
		return err
	}
	if tables == 0 {
		return damageError{errors.New("it is empty")}
	} else if ours > 0 {
		return damageError{errors.New("its header gives no version")}
	}
	return fault.New(fault.Unreadable, "%s is not a database of xfile's; it was left untouched", s.path).
		Suggest("Move it away. If it is Task MCP's, then run `xfile task import` on it.")
}

func (s *sqlite) stem() string { return strings.TrimSuffix(filepath.Base(s.path), ".db") }

func (s *sqlite) migrate(ctx context.Context, pool *sql.DB, from int) error {
	return s.transact(ctx, pool, 0, writing, func(tx *Tx) error {
		run := func(statement string) error { return tx.session.exec(statement, nil) }
		tx.Check(s.schema.migrate(s, from, run))
		tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", len(s.schema)))
		return nil
	})
}

// CopyTo writes the database as it is now to a file, which it replaces only when the copy is whole.
func (f *File) CopyTo(ctx context.Context, path string) error {
	open, leave, err := f.sqlite.enter(ctx)
	if err != nil {
		return f.explain(err)
	}
	defer leave()
	return f.explain(copyDatabase(ctx, open.pool, path))
}

func copyDatabase(ctx context.Context, pool *sql.DB, path string) error {
	return atomicfile.WriteDurably(path, func(draft *os.File) error {
		_, err := pool.ExecContext(ctx, "VACUUM INTO ?", draft.Name())
		return err
	})
}
