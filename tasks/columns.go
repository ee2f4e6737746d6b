package tasks

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"xfile/tasks/internal/database"
)

// The types here wrap a pointer to a field, and serve both to scan and to store it. So
// one list of columns describes a row in both directions.

type timeColumn struct{ *time.Time }

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func (c timeColumn) Value() (driver.Value, error) { return millis(*c.Time), nil }

func (c timeColumn) Scan(source any) error {
	if n, _ := source.(int64); n != 0 {
		*c.Time = time.UnixMilli(n).UTC()
	}
	return nil
}

type jsonColumn struct{ field any }

func (c jsonColumn) Value() (driver.Value, error) {
	encoded, err := json.Marshal(c.field)
	if text := string(encoded); text != "null" && text != "[]" {
		return text, err
	}
	return "", nil
}

func (c jsonColumn) Scan(source any) error {
	if text, _ := source.(string); text != "" {
		return json.Unmarshal([]byte(text), c.field)
	}
	return nil
}

type flagColumn struct{ flag *bool }

func (c flagColumn) Value() (driver.Value, error) {
	if *c.flag {
		return int64(1), nil
	}
	return int64(0), nil
}

func (c flagColumn) Scan(source any) error {
	*c.flag = source != int64(0)
	return nil
}

type priorityColumn struct{ *Priority }

func (c priorityColumn) Value() (driver.Value, error) { return int64(c.rank()), nil }

func (c priorityColumn) Scan(source any) error {
	rank, _ := source.(int64)
	if rank < 0 || int(rank) >= len(Priorities()) {
		return fmt.Errorf("a task has the priority %d", rank)
	}
	*c.Priority = Priorities()[rank]
	return nil
}

// table describes the rows that hold values of one type.
type table[T any] struct {
	fields func(*T) []any
	// columns is a list for SELECT, in which the table is called t.
	columns, from, upsert string
	rows                  *database.Rows
}

// newTable takes names with spaces between them. Derived columns are written after the
// fields, and never read.
func newTable[T any](name, key, columns, derived string, fields func(*T) []any) table[T] {
	all := strings.Fields(columns + " " + derived)
	var updates []string
	for _, column := range all {
		if !strings.Contains(" "+key+" ", " "+column+" ") {
			updates = append(updates, column+" = excluded."+column)
		}
	}
	return table[T]{fields: fields, columns: "t." + strings.Join(strings.Fields(columns), ", t."),
		rows: database.RowsOf(name, columns+" "+derived),
		from: " FROM " + name + " t WHERE t.project = {project}",
		upsert: fmt.Sprintf("INSERT INTO %s (project, %s) VALUES ({project}, %s) ON CONFLICT (%s) DO UPDATE SET %s",
			name, strings.Join(all, ", "), database.Marks(len(all)), strings.Join(strings.Fields("project "+key), ", "), strings.Join(updates, ", "))}
}

func (t table[T]) read(scan database.Scan) (value T) {
	scan(t.fields(&value)...)
	return value
}

// all returns the project's rows. The rest of the query starts with AND or ORDER BY.
func (t table[T]) all(tx *transaction, rest string, args ...any) []T {
	return database.Select(tx.Tx, t.read, "SELECT "+t.columns+t.from+" "+rest, args...)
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
	return Page[T]{items, w.total(len(items), func() int { return database.Value[int](tx.Tx, "SELECT count(*)"+t.from+" "+condition, args...) })}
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
		w.Limit = 1<<31 - 1
	}
	return fmt.Sprintf(" LIMIT %d OFFSET %d", w.Limit, max(w.Offset, 0))
}

// total counts only if a page of this length does not show where the list ends.
func (w Window) total(length int, count func() int) int {
	if (length > 0 || w.Offset <= 0) && (w.Limit <= 0 || length < w.Limit) {
		return max(w.Offset, 0) + length
	}
	return count()
}
