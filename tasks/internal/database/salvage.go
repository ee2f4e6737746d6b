package database

import (
	"context"
	"os"
	"strings"
)

// LostText ends a row's last text if only its start could be salvaged.
const LostText = " [rest lost]"

// Salvage runs work on a database in memory with the rows that are still whole in a file. It only
// reads that file, which this process must not be using. Work sees no row that fails to scan,
// and nothing in the search table.
func Salvage(ctx context.Context, path string, schema Schema, project int64, work func(*Tx) error) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file := newPageFile(content)
	if log, err := os.ReadFile(path + "-wal"); err == nil {
		file.applyLog(log)
	}
	s := &sqlite{path: path, schema: schema}
	pool := connect("salvage", "mode=memory")
	pool.SetMaxOpenConns(1) // each would have a database of its own
	defer func() { _ = pool.Close() }()
	if err := s.migrate(ctx, pool, 0); err != nil {
		return err
	}
	return s.transact(ctx, pool, project, writing, func(tx *Tx) error {
		inserts := insertsBySignature(tx)
		for row := range file.rows() {
			if insert := inserts[signatureOf(row)]; insert != "" {
				tx.Exec(insert, row...)
			}
		}
		tx.isLenient = true
		return work(tx)
	})
}

// A page does not say which table it is of, and the pages that do may be the damaged ones. So a
// row is known by its signature: the kinds of its columns, in order, which no two tables share.

func signatureOf(row []any) string {
	signature := make([]byte, len(row))
	for i, value := range row {
		signature[i] = 'i'
		if _, isText := value.(string); isText {
			signature[i] = 't'
		}
	}
	return string(signature)
}

// insertsBySignature returns statements that keep the first row with each key.
func insertsBySignature(tx *Tx) map[string]string {
	inserts := map[string]string{}
	const tables = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%'"
	for _, table := range Column[string](tx, tables) {
		kinds := Column[string](tx, "SELECT iif(type = 'TEXT', 't', 'i') FROM pragma_table_info(?) ORDER BY cid", table)
		if len(kinds) > 0 {
			inserts[strings.Join(kinds, "")] = "INSERT OR IGNORE INTO " + table + " VALUES (" + Marks(len(kinds)) + ")"
		}
	}
	return inserts
}
