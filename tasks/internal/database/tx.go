package database

import (
	"strconv"
	"strings"
	"time"
)

// Tx is a transaction. After a statement fails, all later ones do nothing, and the
// transaction ends with that failure; so its users need not check each one.
type Tx struct {
	session session
	engine  engine
	project int64
	// filled holds statements with the project in them, by their text without it.
	filled map[string]string
	// texts are added last, and together: a search index does far more work for one at a time.
	texts map[int]string
	// isLenient makes Select leave out a row that cannot be scanned.
	isLenient bool
	err       error
}

func newTx(s session, e engine, project int64) *Tx {
	return &Tx{session: s, engine: e, project: project, filled: map[string]string{}, texts: map[int]string{}}
}

// Check makes the transaction fail if err is not nil.
func (tx *Tx) Check(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// Err returns the failure that the transaction will end with, if there has been one.
func (tx *Tx) Err() error { return tx.err }

// Now is by the clock of the machine that has the database, since those of its users may differ.
func (tx *Tx) Now() time.Time { return tx.session.now() }

func (tx *Tx) fill(statement string) string {
	if tx.filled[statement] == "" {
		tx.filled[statement] = strings.ReplaceAll(statement, "{project}", strconv.FormatInt(tx.project, 10))
	}
	return tx.filled[statement]
}

// Exec runs a statement.
func (tx *Tx) Exec(statement string, args ...any) {
	if tx.err == nil {
		tx.err = tx.session.exec(tx.fill(statement), args)
	}
}

// manyRows is how many make a change a bulk one, for which a database is worth preparing.
const manyRows = 1000

// Rows describes those that Insert adds to a table.
type Rows struct {
	// into ends before the values.
	into string
}

// RowsOf takes the names of the columns besides the project, with spaces between them.
func RowsOf(table, columns string) *Rows {
	return &Rows{"INSERT INTO " + table + " (project, " + strings.Join(strings.Fields(columns), ", ") + ") "}
}

// Insert adds a row. Many in succession, to any tables, cost far less than as many statements.
func (tx *Tx) Insert(rows *Rows, values ...any) {
	if tx.err == nil {
		tx.err = tx.session.insert(rows, tx.project, values)
	}
}

// Scan copies a row's columns.
type Scan func(destinations ...any)

// Select returns what read makes of each row. read must not use the transaction.
func Select[T any](tx *Tx, read func(Scan) T, query string, args ...any) (all []T) {
	if tx.err != nil {
		return nil
	}
	err := tx.session.query(tx.fill(query), args, func(scan func(...any) error) error {
		var scanErr error
		value := read(func(destinations ...any) { scanErr = scan(destinations...) })
		switch {
		case scanErr == nil:
			all = append(all, value)
		case !tx.isLenient:
			return scanErr
		}
		return nil
	})
	tx.Check(err)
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
