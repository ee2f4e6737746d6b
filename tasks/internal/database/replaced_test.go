package database

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"xfile/internal/base/fault"
)

func contentOf(t *testing.T, path string) []byte {
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

func TestAWriteToAFileThatIsReplacedMeanwhileIsNotAcknowledged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	db := expectNotes(t, path, Schema{first}, "kept")
	must(t, db.CopyTo(t.Context(), path+".copy"))
	expectFault(t, db.Write(t.Context(), 0, func(tx *Tx) error {
		must(t, os.Rename(path+".copy", path))
		return add("astray")(tx)
	}), fault.Unavailable, "replaced or moved")
	must(t, db.Write(t.Context(), 0, add("after")))
	expectNotes(t, path, Schema{first}, "kept", "after")
}

func TestACopyFromBeforeAMigrationIsMigratedWhenItIsPutBack(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.db")
	must(t, expectNotes(t, path, Schema{first}, "kept").Close())
	old := contentOf(t, path)
	db := expectNotes(t, path, Schema{first, second}, "migrated")
	must(t, db.Write(t.Context(), 0, add("dropped")))
	must(t, os.WriteFile(path, old, 0o600))
	must(t, db.Write(t.Context(), 0, add("after")))
	expectNotes(t, path, Schema{first, second}, "migrated", "after")
}

func TestACheckpointThatAReaderHeldUpIsMadeLater(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	db := expectNotes(t, path, Schema{first}, "kept")
	must(t, db.Read(t.Context(), 0, func(*Tx) error { return db.Write(t.Context(), 0, add("during")) }))
	for statFiles(path).hasFrames() {
		time.Sleep(20 * time.Millisecond)
	}
	must(t, db.Write(t.Context(), 0, func(*Tx) error { return os.WriteFile(path+".copy", contentOf(t, path), 0o600) }))
	expectNotes(t, path+".copy", Schema{first}, "kept", "during")
}

func TestSalvageTakesOnlyWhatALogHasCommitted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	must(t, expectNotes(t, path, Schema{first}, "kept").Close())
	pool := connect(path, "mode=rw")
	defer func() { _ = pool.Close() }()
	for _, note := range []string{"committed", "torn"} {
		_, err := pool.Exec("INSERT INTO notes VALUES (?)", note)
		must(t, err)
	}
	log := contentOf(t, path+"-wal")
	must(t, os.WriteFile(path+".copy", contentOf(t, path), 0o600))
	must(t, os.WriteFile(path+".copy-wal", log[:len(log)-1], 0o600))
	must(t, Salvage(t.Context(), path+".copy", Schema{first[:1]}, 0, func(tx *Tx) error {
		if got := Value[string](tx, "SELECT group_concat(text) FROM notes"); got != "kept,committed" {
			t.Errorf("got %q", got)
		}
		return nil
	}))
}
