package database

import (
	"context"
	"database/sql"
	"strconv"
	"strings"
)

// Tx is a transaction. After a statement fails, all later ones do nothing, and the
// transaction ends with that failure; so its users need not check each one.
type Tx struct {
	ctx        context.Context
	inner      *sql.Tx
	engine     engine
	project    string
	statements map[string]*sql.Stmt
	// shared is the database's statements, and unshared what this transaction found missing there.
	shared   *statements
	unshared []string
	// texts are added last, and together: a search index does far more work for one at a time.
	texts map[int]string
	err   error
}

func newTx(ctx context.Context, inner *sql.Tx, db *DB, project int64) *Tx {
	// The drivers watch a context that can end from a goroutine for each statement.
	return &Tx{ctx: context.WithoutCancel(ctx), inner: inner, engine: db.engine, shared: &db.statements, project: strconv.FormatInt(project, 10), statements: map[string]*sql.Stmt{}, texts: map[int]string{}}
}

// Check makes the transaction fail if err is not nil.
func (tx *Tx) Check(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

func (tx *Tx) prepare(query string) *sql.Stmt {
	if tx.err == nil && tx.statements[query] == nil {
		text := tx.engine.translate(strings.ReplaceAll(query, "{project}", tx.project))
		if shared := tx.shared.get(text); shared != nil {
			tx.statements[query] = tx.inner.StmtContext(tx.ctx, shared)
		} else {
			tx.statements[query], tx.err = tx.inner.PrepareContext(tx.ctx, text)
			tx.unshared = append(tx.unshared, text)
		}
	}
	if tx.err != nil {
		return nil
	}
	return tx.statements[query]
}

// Exec runs a statement, and returns the number of rows that it changed.
func (tx *Tx) Exec(query string, args ...any) int {
	statement := tx.prepare(query)
	if statement == nil {
		return 0
	}
	result, err := statement.ExecContext(tx.ctx, args...)
	if tx.Check(err); err != nil {
		return 0
	}
	count, _ := result.RowsAffected() // both drivers always know
	return int(count)
}

// Scan copies a row's columns.
type Scan func(destinations ...any)

// Select returns what read makes of each row. read must not use the transaction.
func Select[T any](tx *Tx, read func(Scan) T, query string, args ...any) (all []T) {
	statement := tx.prepare(query)
	if statement == nil {
		return nil
	}
	rows, err := statement.QueryContext(tx.ctx, args...)
	if tx.Check(err); err != nil {
		return nil
	}
	defer func() { _ = rows.Close() }()
	scan := func(destinations ...any) { tx.Check(rows.Scan(destinations...)) }
	for tx.err == nil && rows.Next() {
		all = append(all, read(scan))
	}
	tx.Check(rows.Err())
	return all
}

// Column returns the only column of each row.
func Column[T any](tx *Tx, query string, args ...any) []T {
	return Select(tx, func(scan Scan) (value T) {
		scan(&value)
		return value
	}, query, args...)
}

// Value returns the only column of the first row, or the zero value.
func Value[T any](tx *Tx, query string, args ...any) (value T) {
	if all := Column[T](tx, query, args...); len(all) > 0 {
		return all[0]
	}
	return value
}

// Marks returns placeholders for a list of values, of which there must be at least one.
func Marks(count int) string { return strings.Repeat("?,", count-1) + "?" }

// Args converts a list for use as arguments.
func Args[T any](values []T) []any {
	args := make([]any, len(values))
	for i, value := range values {
		args[i] = value
	}
	return args
}

// Like ends a comparison with a pattern from Containing. With a bare ?, SQLite would compile
// the statement again for each pattern.
const Like = ` LIKE (? || '') ESCAPE '\'`

var wildcards = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

// Containing returns a pattern for any text that has term in it, literally.
func Containing(term string) string { return "%" + wildcards.Replace(term) + "%" }

// Using follows a table's name, for an index that a planner without statistics would pass over.
func (tx *Tx) Using(index string) string { return tx.engine.using(index) }

// AddText sets the text by which Matching finds an id, which must have none, once the transaction has ended.
func (tx *Tx) AddText(id int, text string) { tx.texts[id] = text }

// RemoveText undoes AddText.
func (tx *Tx) RemoveText(id int) {
	delete(tx.texts, id)
	tx.engine.removeText(tx, id)
}

// Matching returns a query for the ids, as the column "id", whose text contains a term.
func (tx *Tx) Matching(term string) (query string, args []any) { return tx.engine.matching(term) }
