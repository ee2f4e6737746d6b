package database

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"xfile/internal/base/fault"
)

var (
	first  = Migration{"CREATE TABLE notes (text TEXT)", "INSERT INTO notes VALUES ('kept')"}
	second = Migration{"UPDATE notes SET text = 'migrated'"}
	broken = Migration{"DROP TABLE notes", "this is no statement"}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string, schema ...Migration) (*File, error) {
	db := NewSQLite(path, filepath.Join(filepath.Dir(path), "backups"), schema)
	t.Cleanup(func() { _ = db.Close() })
	must(t, db.Create(t.Context()))
	return db, db.Probe(t.Context())
}

func expectNotes(t *testing.T, path string, schema Schema, want ...string) *File {
	t.Helper()
	db, err := open(t, path, schema...)
	must(t, err)
	var got []string
	must(t, db.Read(t.Context(), 0, func(tx *Tx) error {
		got = Column[string](tx, "SELECT text FROM notes")
		return nil
	}))
	if !slices.Equal(got, want) {
		t.Errorf("%s has %q, want %q", path, got, want)
	}
	return db
}

func add(note string) func(*Tx) error {
	return func(tx *Tx) error {
		tx.Exec("INSERT INTO notes VALUES (?)", note)
		return nil
	}
}

func expectFault(t *testing.T, err error, code fault.Code, part string) {
	t.Helper()
	if err == nil || fault.From(err).Code != code || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want %s with %q", err, code, part)
	}
}

func TestAMigrationComesAfterABackup(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.db")
	older := expectNotes(t, path, Schema{first}, "kept")
	for range 3 { // so that its statements are cached
		must(t, older.Read(t.Context(), 0, func(*Tx) error { return nil }))
	}

	must(t, os.WriteFile(filepath.Join(folder, "backups"), nil, 0o600))
	_, err := open(t, path, first, second)
	expectFault(t, err, fault.Unavailable, "no backup could be made")
	must(t, os.Remove(filepath.Join(folder, "backups")))

	expectNotes(t, path, Schema{first, second}, "migrated")
	expectNotes(t, filepath.Join(folder, "backups", "a-v1.db"), Schema{first}, "kept")
	expectFault(t, older.Write(t.Context(), 0, add("late")), fault.NewerDatabase, "schema version 2")
}

func TestAMigrationThatFailsHalfWayLeavesTheOldDatabaseWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	must(t, expectNotes(t, path, Schema{first}, "kept").Close())
	_, err := open(t, path, first, second, broken)
	expectFault(t, err, fault.Unavailable, "the migration to version 3 failed")
	expectNotes(t, path, Schema{first}, "kept")
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	must(t, expectNotes(t, path, Schema{first, second}, "migrated").Close())
	before, err := os.ReadFile(path)
	must(t, err)
	_, err = open(t, path, first)
	expectFault(t, err, fault.NewerDatabase, "left untouched")
	if after, _ := os.ReadFile(path); !slices.Equal(after, before) {
		t.Error("the file has changed")
	}
}

func TestAFailedStatementUndoesItsTransaction(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	expectFault(t, expectNotes(t, path, Schema{first}, "kept").Write(t.Context(), 0, func(tx *Tx) error {
		tx.Exec("DELETE FROM notes")
		tx.Exec("DELETE FROM nowhere")
		return nil
	}), fault.Unavailable, "nowhere")
	expectNotes(t, path, Schema{first}, "kept")
}

func TestManyReadersShareMoreStatementsThanAreKept(t *testing.T) {
	db := expectNotes(t, filepath.Join(t.TempDir(), "a.db"), Schema{first}, "kept")
	var readers sync.WaitGroup
	for range 12 {
		readers.Go(func() {
			for n := range maxStatements + 50 {
				if err := db.Read(t.Context(), 0, func(tx *Tx) error {
					if got := Value[int](tx, fmt.Sprint("SELECT ? + ", n), 1); got != n+1 {
						return fmt.Errorf("got %d for %d", got, n)
					}
					return nil
				}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	readers.Wait()
}

const victimVariable = "XFILE_TEST_VICTIM"

// stall says so, and waits to be killed.
func stall() {
	fmt.Println("stalled")
	_, _ = io.ReadAll(os.Stdin)
}

func TestAKilledWriterBlocksNobodyAndLeavesNothing(t *testing.T) {
	if path := os.Getenv(victimVariable); path != "" {
		db := expectNotes(t, path, Schema{first}, "kept")
		must(t, db.Write(t.Context(), 0, add("acknowledged")))
		must(t, db.Write(t.Context(), 0, func(tx *Tx) error {
			tx.Exec("PRAGMA cache_size = 1") // so that the change reaches the disk
			tx.Exec("INSERT INTO notes VALUES (zeroblob(1000000))")
			tx.Exec("DROP TABLE notes")
			stall()
			return nil
		}))
		return
	}
	path := filepath.Join(t.TempDir(), "a.db")
	db := expectNotes(t, path, Schema{first}, "kept")
	victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), victimVariable+"="+path)
	input, err := victim.StdinPipe()
	must(t, err)
	defer func() { _ = input.Close() }()
	output, err := victim.StdoutPipe()
	must(t, err)
	must(t, victim.Start())
	if said, _ := bufio.NewReader(output).ReadString('\n'); said != "stalled\n" {
		t.Fatalf("the other process said %q", said)
	}
	expectNotes(t, path, Schema{first}, "kept", "acknowledged") // a reader does not wait
	written := make(chan error)
	go func() { written <- db.Write(t.Context(), 0, add("after")) }()
	must(t, victim.Process.Kill())
	_ = victim.Wait()
	must(t, <-written)
	expectNotes(t, path, Schema{first}, "kept", "acknowledged", "after")
}
