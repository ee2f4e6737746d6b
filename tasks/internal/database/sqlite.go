package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"xfile/internal/fault"
)

// sqlite keeps one project in a file.
type sqlite struct {
	path string
	pool *sql.DB
	lock *fileLock

	statements statements
}

// OpenSQLite opens a database, which it creates or migrates if need be. Before a
// migration it puts a copy into the folder backups.
func OpenSQLite(ctx context.Context, path, backups string, schema Schema) (*DB, error) {
	s := &sqlite{path: path, pool: connect(path, "mode=rw"), lock: newFileLock(path + ".lock")}
	db := &DB{engine: s, version: len(schema)}
	version, err := s.currentVersion(ctx)
	if err == nil && version < len(schema) {
		version, err = s.upgrade(ctx, db, backups, schema)
	}
	if err == nil && version > len(schema) {
		err = db.tooNew(version)
	}
	if err != nil {
		_ = db.Close()
		return nil, db.explain(err)
	}
	return db, nil
}

func connect(path, options string) *sql.DB {
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), OmitHost: true,
		RawQuery: options + "&_pragma=busy_timeout(30000)&_pragma=synchronous(FULL)&_pragma=cache_size(-16000)&_txlock=immediate"}
	pool, _ := sql.Open("sqlite", name.String()) // it fails only for an unknown driver
	pool.SetMaxOpenConns(8)
	pool.SetMaxIdleConns(4)
	return pool
}

func (s *sqlite) exists() bool {
	_, err := os.Stat(s.path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (s *sqlite) currentVersion(ctx context.Context) (version int, err error) {
	if !s.exists() {
		return 0, nil
	}
	t, err := s.begin(ctx, 0, reading)
	if err != nil {
		return 0, err
	}
	defer t.end()
	return t.version(), nil
}

// upgrade returns the version that the database then has.
func (s *sqlite) upgrade(ctx context.Context, db *DB, backups string, schema Schema) (int, error) {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return 0, err
	}
	unlock, err := s.lock.acquire(ctx)
	if err != nil {
		return 0, err
	}
	defer unlock()
	version, err := s.currentVersion(ctx)
	switch {
	case err != nil || version >= len(schema):
		return version, err
	case !s.exists():
		return len(schema), s.create(ctx, db, schema)
	case version == 0:
		return 0, fault.New(fault.Unreadable, "%s is not a database of xfile's; it was left untouched", s.path).
			Suggest("Move it away. If it is Task MCP's, then run `xfile task import` on it.")
	}
	if err := s.backUp(ctx, backups, version); err != nil {
		return 0, fmt.Errorf("no backup could be made, so it was not migrated: %w", err)
	}
	return len(schema), s.migrate(ctx, db, s.pool, schema, version)
}

// create renames a finished database into place. SQLite's own locks do not cover the
// switch to a write-ahead log, so nobody may see the file before that.
func (s *sqlite) create(ctx context.Context, db *DB, schema Schema) error {
	draft := s.path + ".new"
	for _, suffix := range []string{"", "-wal", "-shm"} {
		_ = os.Remove(draft + suffix)
	}
	pool := connect(draft, "_pragma=journal_mode(WAL)")
	if err := errors.Join(s.migrate(ctx, db, pool, schema, 0), pool.Close()); err != nil {
		return err
	}
	return MoveDurably(draft, s.path)
}

func (s *sqlite) migrate(ctx context.Context, db *DB, pool *sql.DB, schema Schema, from int) error {
	t, err := beginSQLite(ctx, pool, &statements{}, false, func() {})
	if err != nil {
		return err
	}
	return db.finish(t, 0, func(tx *Tx) error {
		tx.Check(schema.migrate(s, from, func(statement string) error { return t.exec(statement, nil) }))
		tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", len(schema)))
		return nil
	})
}

func (s *sqlite) backUp(ctx context.Context, folder string, version int) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	name := filepath.Join(folder, fmt.Sprintf("%s-v%d.db", strings.TrimSuffix(filepath.Base(s.path), ".db"), version))
	_ = os.Remove(name + ".new")
	if _, err := s.pool.ExecContext(ctx, "VACUUM INTO ?", name+".new"); err != nil {
		return err
	}
	return MoveDurably(name+".new", name)
}

// MoveDurably renames a file so that a power cut leaves it whole.
func MoveDurably(from, to string) error {
	file, err := os.OpenFile(from, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(to)); err == nil {
		_ = errors.Join(folder.Sync(), folder.Close()) // not every system syncs folders
	}
	return nil
}

// ReadForeignSQLite runs work on another program's database, and leaves no trace beside it.
func ReadForeignSQLite(ctx context.Context, path string, work func(*Tx) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	options := "mode=ro"
	if _, err := os.Stat(path + "-wal"); err != nil {
		options += "&immutable=1" // or reading would create the log
	}
	db := &DB{engine: &sqlite{path: path, pool: connect(path, options)}}
	defer func() { _ = db.Close() }()
	t, err := db.engine.begin(ctx, 0, reading)
	if err != nil {
		return db.explain(err)
	}
	return db.finish(t, 0, work)
}

func (s *sqlite) name() string    { return s.path }
func (s *sqlite) recoveries() int { return 0 }
func (s *sqlite) close() error    { return s.pool.Close() }

// begin queues writers on a file lock. SQLite's own waiting polls, and can starve one.
func (s *sqlite) begin(ctx context.Context, _ int64, m mode) (_ session, err error) {
	unlock := func() {}
	if m == writing {
		if unlock, err = s.lock.acquire(ctx); err != nil {
			return nil, err
		}
	}
	t, err := beginSQLite(ctx, s.pool, &s.statements, m != writing, unlock)
	if m != writing && lacksLog(err) {
		if still, _ := s.beginWithoutLog(ctx); still != nil {
			return still, nil
		}
	}
	return t, err
}

var marks = strings.NewReplacer("{search}", "CREATE VIRTUAL TABLE search USING fts5(text, tokenize='trigram case_sensitive 1')", "{long}", "", "{sqlite}", "")

func (s *sqlite) define(statement string) string { return marks.Replace(statement) }

func (s *sqlite) using(index string) string { return " INDEXED BY " + index }

func (s *sqlite) addTexts(tx *Tx, texts map[int]string) {
	if len(texts) > manyRows {
		// The index is written in pieces. Merging them sixteen at a time, and not four, saves a quarter of its cost.
		const mergeEarly = "INSERT INTO search (search, rank) VALUES ('automerge', ?)"
		tx.Exec(mergeEarly, 0)
		defer tx.Exec(mergeEarly, 4)
	}
	for _, id := range slices.Sorted(maps.Keys(texts)) {
		tx.Exec("INSERT INTO search (rowid, text) VALUES (?, ?)", id, texts[id])
	}
}

func (s *sqlite) removeText(tx *Tx, id int) { tx.Exec("DELETE FROM search WHERE rowid = ?", id) }

func (s *sqlite) matching(term string) (string, []any) {
	if utf8.RuneCountInString(term) < 3 { // too short for a trigram
		return "SELECT rowid AS id FROM search WHERE instr(text, ?) > 0", []any{term}
	}
	return "SELECT rowid AS id FROM search WHERE search MATCH ?", []any{`"` + strings.ReplaceAll(term, `"`, `""`) + `"`}
}

func (s *sqlite) explain(err error) error {
	next := "Check that the disk has room and that you may write there. Nothing was changed."
	if failure, ok := errors.AsType[*driver.Error](err); ok {
		if code := failure.Code() & 0xff; code == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB {
			next = "The file is damaged, and was left as it is. Restore a backup, or try the sqlite3 command .recover."
		}
	}
	if errors.Is(err, errLockTimeout) {
		next = fmt.Sprintf("Another xfile has held it for %v. Try again, or end that process.", lockTimeout.Round(time.Second))
	}
	return fault.New(fault.Unavailable, "the database %s cannot be used: %v", s.path, err).With("path", s.path).Suggest("%s", next)
}
