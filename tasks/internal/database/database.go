// Package database runs portable SQL in transactions, and keeps schemas up to date.
// All that differs between database systems is behind its engine.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"

	"xfile/internal/fault"
)

// Schema lists migrations in order. The version of a database is how many it has had.
type Schema []Migration

// Migration is some statements that raise a schema's version by one. In them, {search}
// stands for the definition of the table that AddText and Matching use.
type Migration []string

// engine is one database system.
type engine interface {
	// name says which database this is, without any secret.
	name() string
	// begin starts a transaction. A writer's excludes all other writers to the project until done.
	begin(ctx context.Context, project int64, writes bool) (tx *sql.Tx, done func(), err error)
	// translate rewrites a portable statement.
	translate(statement string) string
	version(*Tx) int
	using(index string) string
	addText(tx *Tx, id int, text string)
	removeText(tx *Tx, id int)
	matching(term string) (query string, args []any)
	// explain turns a failure of the system into a fault.
	explain(error) error
	connections() *sql.DB
}

// DB is safe for concurrent use, also by several processes.
type DB struct {
	engine     engine
	version    int
	statements statements
}

// Close ends all connections.
func (db *DB) Close() error { return db.engine.connections().Close() }

// Read runs work on one consistent state. In statements, {project} stands for project.
func (db *DB) Read(ctx context.Context, project int64, work func(*Tx) error) error {
	return db.run(ctx, project, false, work)
}

// Write runs work alone, and keeps what it did only if nothing failed. Once it
// returns nil, the change survives a power cut.
func (db *DB) Write(ctx context.Context, project int64, work func(*Tx) error) error {
	return db.run(ctx, project, true, work)
}

func (db *DB) run(ctx context.Context, project int64, writes bool, work func(*Tx) error) error {
	inner, done, err := db.engine.begin(ctx, project, writes)
	if err != nil {
		return db.explain(err)
	}
	tx := newTx(ctx, inner, db, project)
	defer func() {
		done()
		for _, text := range tx.unshared {
			db.statements.add(tx.ctx, db.engine.connections(), text)
		}
	}()
	return db.finish(tx, func(tx *Tx) error {
		// Another release may have migrated the database since it was opened.
		if found := db.engine.version(tx); found != db.version {
			return db.tooNew(found)
		}
		return work(tx)
	})
}

// finish runs work, and commits or rolls back.
func (db *DB) finish(tx *Tx, work func(*Tx) error) error {
	defer func() { _ = tx.inner.Rollback() }()
	err := work(tx)
	if err == nil {
		for _, id := range slices.Sorted(maps.Keys(tx.texts)) {
			db.engine.addText(tx, id, tx.texts[id])
		}
	}
	switch {
	case tx.err != nil: // whatever work concluded rests on a failed statement
		return db.explain(tx.err)
	case err != nil:
		return err
	}
	return db.explain(tx.inner.Commit())
}

func (db *DB) explain(err error) error {
	if _, known := errors.AsType[*fault.Error](err); err == nil || known || errors.Is(err, context.Canceled) {
		return err
	}
	return db.engine.explain(err)
}

func (db *DB) tooNew(found int) error {
	return fault.New(fault.NewerDatabase, "%s has schema version %d, and this xfile knows only up to %d; it was left untouched", db.engine.name(), found, db.version).
		With("version", found).With("supported", db.version).Suggest("Upgrade xfile.")
}

// migrate applies what a database at some version lacks.
func (s Schema) migrate(tx *Tx, from int) error {
	for version := from; version < len(s); version++ {
		for _, statement := range s[version] {
			if _, err := tx.inner.ExecContext(tx.ctx, tx.engine.translate(statement)); err != nil {
				return fmt.Errorf("the migration to version %d failed, and was undone: %w", version+1, err)
			}
		}
	}
	return nil
}
