package database

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

// sqlite keeps one project in a file.
type sqlite struct {
	path string
	// backups is the folder for a copy from before each migration.
	backups string
	schema  Schema
	// lock queues writers. It is taken before mu.
	lock *fileLock
	// isForeign is set for another program's database, which xfile cannot repair.
	isForeign bool

	// mu guards the rest. Each transaction holds it for reading.
	mu sync.RWMutex
	// open is nil until the first transaction, and while the file is missing.
	open       *connections
	generation int
	isClosed   bool
}

// File is a database on this machine. It follows its path: after the file has been replaced, it uses the new one.
type File struct {
	*DB
	sqlite *sqlite
}

// NewSQLite does not touch the file. Each transaction migrates it if need be, after putting a copy into the folder backups.
func NewSQLite(path, backups string, schema Schema) *File {
	s := &sqlite{path: path, backups: backups, schema: schema, lock: newFileLock(path + ".lock")}
	return &File{&DB{engine: s, version: len(schema)}, s}
}

// Probe reports a file that cannot be used at all.
func (f *File) Probe(ctx context.Context) error {
	return f.Read(ctx, 0, func(*Tx) error { return nil })
}

// busyTimeout is how long SQLite waits for its own locks.
const busyTimeout = 30 * time.Second

func connect(path, options string) *sql.DB {
	pragmas := fmt.Sprintf("&_pragma=busy_timeout(%d)", busyTimeout.Milliseconds()) +
		"&_pragma=synchronous(FULL)&_pragma=cache_size(-16000)"
	name := url.URL{
		Scheme:   "file",
		OmitHost: true,
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: options + pragmas + "&_txlock=immediate",
	}
	pool, _ := sql.Open("sqlite", name.String()) // it fails only for an unknown driver
	pool.SetMaxOpenConns(8)
	pool.SetMaxIdleConns(4)
	return pool
}

// transact runs work in one transaction on a pool that nothing else uses.
func (s *sqlite) transact(ctx context.Context, pool *sql.DB, project int64, m mode, work func(*Tx) error) error {
	db := &DB{engine: s}
	t, err := beginSQLite(ctx, pool, &statements{}, m != writing, func() {})
	if err != nil {
		return db.explain(err)
	}
	return db.finish(t, project, work)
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
	pool := connect(path, options)
	defer func() { _ = pool.Close() }()
	s := &sqlite{path: path, isForeign: true}
	return s.transact(ctx, pool, 0, reading, work)
}

func (s *sqlite) name() string    { return s.path }
func (s *sqlite) recoveries() int { return 0 }

func (s *sqlite) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isClosed = true
	return s.disconnect()
}

func (s *sqlite) begin(ctx context.Context, _ int64, m mode) (session, error) {
	t, err := s.beginAtAnyVersion(ctx, m)
	if err != nil || t.version() >= len(s.schema) {
		return t, err
	}
	t.end()
	if err := s.upgrade(ctx); err != nil {
		return nil, err
	}
	return s.beginAtAnyVersion(ctx, m)
}

func (s *sqlite) beginAtAnyVersion(ctx context.Context, m mode) (session, error) {
	if m == writing {
		return s.beginWriting(ctx)
	}
	t, err := s.beginReading(ctx)
	if cannotCreateLog(err) {
		if unlocked, _ := s.beginWithoutLog(ctx); unlocked != nil {
			return unlocked, nil
		}
	}
	return t, err
}

var sqlitePlaceholders = strings.NewReplacer(
	"{search}", "CREATE VIRTUAL TABLE search USING fts5(text, tokenize='trigram case_sensitive 1')",
	"{long}", "",
	"{sqlite}", "",
)

func (s *sqlite) define(statement string) string { return sqlitePlaceholders.Replace(statement) }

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
