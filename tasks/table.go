package tasks

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"xfile/tasks/internal/database"
)

// table describes the rows that hold values of one type.
type table[T any] struct {
	fields func(*T) []any
	// columns is a list for SELECT, in which the table is called t.
	columns string
	// from is the FROM clause, with a WHERE that selects the project's rows.
	from   string
	upsert string
	rows   *database.Rows
}

// tableSpec names a table and its columns, with spaces between them and without the column for the project.
type tableSpec struct {
	name, key string
	// columns are in the order of the fields.
	columns string
	// derived columns are written after the fields, and never read.
	derived string
}

func newTable[T any](spec tableSpec, fields func(*T) []any) table[T] {
	return table[T]{
		fields:  fields,
		columns: "t." + strings.Join(strings.Fields(spec.columns), ", t."),
		from:    " FROM " + spec.name + " t WHERE t.project = {project}",
		upsert:  spec.upsert(),
		rows:    database.RowsOf(spec.name, spec.columns+" "+spec.derived),
	}
}

func (spec tableSpec) upsert() string {
	written := strings.Fields(spec.columns + " " + spec.derived)
	key := strings.Fields("project " + spec.key)
	var updates []string
	for _, column := range written {
		if !slices.Contains(key, column) {
			updates = append(updates, column+" = excluded."+column)
		}
	}
	return fmt.Sprintf("INSERT INTO %s (project, %s) VALUES ({project}, %s) ON CONFLICT (%s) DO UPDATE SET %s",
		spec.name, strings.Join(written, ", "), database.Marks(len(written)), strings.Join(key, ", "), strings.Join(updates, ", "))
}

func (t table[T]) read(scan database.Scan) (value T) {
	scan(t.fields(&value)...)
	return value
}

// all returns the project's rows. The rest of the query starts with AND or ORDER BY.
func (t table[T]) all(tx *transaction, rest string, args ...any) []T {
	return database.Select(tx.Tx, t.read, "SELECT "+t.columns+t.from+" "+rest, args...)
}

// whereIn returns the rows that have any of some values in a column, in no order.
func whereIn[T, Value any](tx *transaction, t table[T], column string, values []Value) []T {
	return inChunks(values, func(marks string, args []any) []T {
		return t.all(tx, "AND t."+column+" IN ("+marks+")", args...)
	})
}

// one returns the first row, or nil.
func (t table[T]) one(tx *transaction, rest string, args ...any) *T {
	if found := t.all(tx, rest, args...); len(found) > 0 {
		return &found[0]
	}
	return nil
}

// page is all for a window. The condition starts with AND.
func (t table[T]) page(tx *transaction, w Window, condition, order string, args ...any) Page[T] {
	items := t.all(tx, condition+" ORDER BY "+order+w.clause(), args...)
	count := func() int { return database.Value[int](tx.Tx, "SELECT count(*)"+t.from+" "+condition, args...) }
	return Page[T]{items, w.total(len(items), count)}
}

func (t table[T]) put(tx *transaction, value *T, derived ...any) {
	tx.Exec(t.upsert, append(t.fields(value), derived...)...)
}

// add is put for a row that is known to be new.
func (t table[T]) add(tx *transaction, value *T, derived ...any) {
	tx.Insert(t.rows, append(t.fields(value), derived...)...)
}

func (w Window) clause() string {
	if w.Limit <= 0 {
		w.Limit = math.MaxInt32
	}
	return fmt.Sprintf(" LIMIT %d OFFSET %d", w.Limit, max(w.Offset, 0))
}

// total counts only if a page of this length does not show where the list ends.
func (w Window) total(length int, count func() int) int {
	mayBePastEnd := length == 0 && w.Offset > 0
	isFull := w.Limit > 0 && length >= w.Limit
	if !mayBePastEnd && !isFull {
		return max(w.Offset, 0) + length
	}
	return count()
}

// inChunks runs a query for a list that may be too long for one statement.
func inChunks[Key, T any](keys []Key, query func(marks string, args []any) []T) (all []T) {
	for chunk := range slices.Chunk(keys, 200) {
		all = append(all, query(database.Marks(len(chunk)), database.Args(chunk))...)
	}
	return all
}
