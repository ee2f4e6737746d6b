package database

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

type sqliteSession struct {
	// ctx cannot end, since the driver would watch for that from a goroutine for each statement.
	ctx           context.Context
	pool          *sql.DB
	inner         *sql.Tx
	unlock        func()
	schemaVersion int

	prepared map[string]*sql.Stmt
	inserts  map[*Rows]string
	// shared is the database's statements, and unshared what this transaction found missing there.
	shared   *statements
	unshared []string
}

// beginSQLite calls unlock when the transaction has ended, or could not begin.
func beginSQLite(ctx context.Context, pool *sql.DB, shared *statements, readOnly bool, unlock func()) (session, error) {
	ctx = context.WithoutCancel(ctx)
	inner, err := pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: readOnly})
	if err != nil {
		unlock()
		return nil, err
	}
	s := &sqliteSession{
		ctx:      ctx,
		pool:     pool,
		inner:    inner,
		unlock:   unlock,
		prepared: map[string]*sql.Stmt{},
		inserts:  map[*Rows]string{},
		shared:   shared,
	}
	readVersion := func(scan func(...any) error) error { return scan(&s.schemaVersion) }
	if err := s.query("PRAGMA user_version", nil, readVersion); err != nil {
		s.end()
		return nil, err
	}
	return s, nil
}

func (s *sqliteSession) version() int   { return s.schemaVersion }
func (s *sqliteSession) now() time.Time { return time.Now() }
func (s *sqliteSession) commit() error  { return s.inner.Commit() }

func (s *sqliteSession) end() {
	_ = s.inner.Rollback()
	s.unlock()
	for _, text := range s.unshared {
		s.shared.add(s.ctx, s.pool, text)
	}
}

func (s *sqliteSession) prepare(text string) (statement *sql.Stmt, err error) {
	if prepared := s.prepared[text]; prepared != nil {
		return prepared, nil
	}
	if shared := s.shared.get(text); shared != nil {
		statement = s.inner.StmtContext(s.ctx, shared)
	} else {
		statement, err = s.inner.PrepareContext(s.ctx, text)
		s.unshared = append(s.unshared, text)
	}
	s.prepared[text] = statement
	return statement, err
}

func (s *sqliteSession) exec(text string, args []any) error {
	statement, err := s.prepare(text)
	if err == nil {
		_, err = statement.ExecContext(s.ctx, args...)
	}
	return err
}

func (s *sqliteSession) insert(rows *Rows, project int64, values []any) error {
	if s.inserts[rows] == "" {
		s.inserts[rows] = fmt.Sprintf("%sVALUES (%d, %s)", rows.into, project, Marks(len(values)))
	}
	return s.exec(s.inserts[rows], values)
}

func (s *sqliteSession) query(text string, args []any, each func(scan func(...any) error) error) error {
	statement, err := s.prepare(text)
	if err != nil {
		return err
	}
	rows, err := statement.QueryContext(s.ctx, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	scan := func(destinations ...any) error {
		if err := rows.Scan(destinations...); err != nil {
			return damageError{err} // xfile writes no row that it cannot read
		}
		return nil
	}
	for rows.Next() {
		if err := each(scan); err != nil {
			return err
		}
	}
	return rows.Err()
}
