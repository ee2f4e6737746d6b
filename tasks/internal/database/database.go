// Package database runs portable SQL in transactions, and keeps schemas up to date.
// All that differs between database systems is behind its engine.
package database

import (
	"context"
	"errors"
	"fmt"
	"time"

	"xfile/internal/base/fault"
)

// Schema lists migrations in order. The version of a database is how many it has had.
type Schema []Migration

// Migration is some statements that raise a schema's version by one. In them:
//
//   - {search} stands for the definition of the table that AddText and Matching use.
//   - {long} follows an index on the project and a text that may not fit in a B-tree's page.
//   - {sqlite} follows a statement that other systems skip.
type Migration []string

// mode is what a transaction is for.
type mode int

const (
	reading mode = iota
	// readingFailFast is reading for someone who would rather do without than wait for a server.
	readingFailFast
	// writing excludes all other writers to the project.
	writing
)

// engine is one database system.
type engine interface {
	// name says which database this is, without any secret.
	name() string
	begin(ctx context.Context, project int64, m mode) (session, error)
	// define rewrites a statement of a migration, or returns "" to skip it.
	define(statement string) string
	using(index string) string
	addTexts(tx *Tx, texts map[int]string)
	removeText(tx *Tx, id int)
	matching(term string) (query string, args []any)
	// explain turns a failure of the system into a fault.
	explain(error) error
	// recoveries counts the times that it has become usable again.
	recoveries() int
	close() error
}

// session is an engine's side of a transaction. It may put off a statement that gives no
// rows, and report its failure with a later one.
type session interface {
	version() int
	now() time.Time
	exec(statement string, args []any) error
	insert(rows *Rows, project int64, values []any) error
	query(statement string, args []any, each func(scan func(...any) error) error) error
	commit() error
	// end undoes what was not committed.
	end()
}

// DB is safe for concurrent use, also by several processes.
type DB struct {
	engine  engine
	version int
}

// Close ends all connections.
func (db *DB) Close() error { return db.engine.close() }

// Name says which database this is, without any secret.
func (db *DB) Name() string { return db.engine.name() }

// Recoveries counts the times that a server has come back after a transaction could not begin.
func (db *DB) Recoveries() int { return db.engine.recoveries() }

// Read runs work on one consistent state. In statements, {project} stands for project.
func (db *DB) Read(ctx context.Context, project int64, work func(*Tx) error) error {
	return db.run(ctx, project, reading, work)
}

// ReadFailFast is Read, but hardly waits for a server, and not at all for one that has been silent.
func (db *DB) ReadFailFast(ctx context.Context, project int64, work func(*Tx) error) error {
	return db.run(ctx, project, readingFailFast, work)
}

// Write runs work alone, and keeps what it did only if nothing failed. Once it
// returns nil, the change survives a power cut.
func (db *DB) Write(ctx context.Context, project int64, work func(*Tx) error) error {
	return db.run(ctx, project, writing, work)
}

func (db *DB) run(ctx context.Context, project int64, m mode, work func(*Tx) error) error {
	s, err := db.engine.begin(ctx, project, m)
	if err != nil {
		return db.explain(err)
	}
	return db.finish(s, project, func(tx *Tx) error {
		// Another release may have migrated the database since it was opened.
		if found := s.version(); found != db.version {
			return db.tooNew(found)
		}
		return work(tx)
	})
}

// finish runs work, and commits or rolls back.
func (db *DB) finish(s session, project int64, work func(*Tx) error) error {
	defer s.end()
	tx := newTx(s, db.engine, project)
	err := work(tx)
	if err == nil {
		db.engine.addTexts(tx, tx.texts)
	}
	switch {
	case tx.err != nil: // whatever work concluded rests on a failed statement
		return db.explain(tx.err)
	case err != nil:
		return err
	}
	return db.explain(s.commit())
}

func (db *DB) explain(err error) error {
	_, isFault := errors.AsType[*fault.Error](err)
	if err == nil || isFault || errors.Is(err, context.Canceled) {
		return err
	}
	return db.engine.explain(err)
}

func (db *DB) tooNew(found int) error {
	const message = "%s has schema version %d, and this xfile knows only up to %d; it was left untouched"
	return fault.New(fault.NewerDatabase, message, db.engine.name(), found, db.version).
		With("version", found).With("supported", db.version).Suggest("Upgrade xfile.")
}

// migrate applies what a database at some version lacks.
func (s Schema) migrate(e engine, from int, run func(statement string) error) error {
	for version := from; version < len(s); version++ {
		for _, statement := range s[version] {
			statement = e.define(statement)
			if statement == "" {
				continue
			}
			if err := run(statement); err != nil {
				return fmt.Errorf("the migration to version %d failed, and was undone: %w", version+1, err)
			}
		}
	}
	return nil
}
