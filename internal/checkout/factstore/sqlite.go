package factstore

import (
	"database/sql"
	"errors"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const (
	// A larger database is started afresh, which drops the facts of old versions of files.
	maxDatabaseSize = 1 << 30
	// Writes are gathered into batches, since a transaction costs far more than a row.
	// The first batch also has the database to make, and waits longer so as not to delay a first answer.
	batchSize      = 1 << 20
	firstBatchSize = 6 << 20
	batchDelay     = time.Second
	// maxRemembered bounds the keys in memory, for a process that sees edits for weeks.
	maxRemembered = 20_000
)

type sqlite struct {
	path    string
	prepare func()

	openOnce, prepareOnce sync.Once
	// dbMu is held for reading during each use of the database, and for writing to replace it.
	dbMu sync.RWMutex
	db   *sql.DB // nil if it cannot be had
	get  *sql.Stmt

	flushMu sync.Mutex // lets one Flush write at a time

	mu          sync.Mutex // guards the rest
	pending     map[string][]byte
	pendingSize int
	// putKeys is set if there was no database to begin with. It then has all the keys that are worth
	// a query, which spares a first index one query for each file.
	putKeys         map[string]bool
	timer           *time.Timer
	flushed, closed bool
}

var errTooLarge = errors.New("the database has outgrown its limit")

func (s *sqlite) open() {
	s.openOnce.Do(func() { s.replace(nil, s.isTooLarge()) })
}

func (s *sqlite) isTooLarge() bool {
	info, err := os.Stat(s.path)
	return err == nil && info.Size() > maxDatabaseSize
}

// replace opens the database in place of a failed connection, unless another goroutine has done so
// already. It starts an empty one if told to discard the file, or if that is damaged.
func (s *sqlite) replace(failed *sql.DB, discard bool) {
	s.dbMu.Lock()
	defer s.dbMu.Unlock()
	if s.db != failed {
		return
	}
	s.disconnect()
	// SQLite's own timeout does not cover two processes creating one database.
	lock := flock.New(s.path + ".lock")
	if lock.Lock() != nil {
		return
	}
	defer func() { _ = lock.Unlock() }()
	if !discard {
		if err := s.connect(); !isDamage(err) {
			return
		}
	}
	for _, suffix := range []string{"", "-wal", "-shm"} {
		_ = os.Remove(s.path + suffix)
	}
	_ = s.connect() // without a database, everything is a miss
}

func (s *sqlite) connect() error {
	name := url.URL{Scheme: "file", Path: "/" + filepath.ToSlash(s.path), OmitHost: true,
		RawQuery: "_pragma=busy_timeout(5000)&_pragma=synchronous(OFF)&_pragma=wal_autocheckpoint(256)&_txlock=immediate"}
	if filepath.VolumeName(s.path) == "" {
		name.Path = s.path
	}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(4)
	db.SetMaxIdleConns(4)
	// These are not in the URL, where the driver would reorder them: the page size is fixed once WAL mode is on.
	_, err = db.Exec(`PRAGMA page_size = 16384; PRAGMA journal_mode = WAL;
		CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, blob BLOB NOT NULL)`)
	if err == nil {
		s.get, err = db.Prepare(`SELECT blob FROM facts WHERE key = ?`)
	}
	if err != nil {
		_ = db.Close()
		return err
	}
	s.db = db
	return nil
}

func (s *sqlite) disconnect() {
	if s.db != nil {
		_ = s.db.Close()
		s.db = nil
	}
}

func isDamage(err error) bool {
	failure, ok := errors.AsType[*driver.Error](err)
	if !ok {
		return errors.Is(err, errTooLarge)
	}
	code := failure.Code() & 0xff // the primary code, without its extension
	return code == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB || code == codes.SQLITE_ERROR
}

// use runs work if there is a database, and starts a new one if it turns out to be damaged.
func (s *sqlite) use(work func() error) {
	s.open()
	s.dbMu.RLock()
	db := s.db
	damaged := db != nil && isDamage(work())
	s.dbMu.RUnlock()
	if damaged {
		s.replace(db, true)
	}
}

func (s *sqlite) prepareFolder() {
	s.prepare()
	if _, err := os.Stat(s.path); err != nil {
		s.putKeys = map[string]bool{}
	}
}

func (s *sqlite) Get(key string) []byte {
	s.prepareOnce.Do(s.prepareFolder)
	s.mu.Lock()
	blob := s.pending[key]
	mayBeStored := !s.closed && (s.putKeys == nil || s.putKeys[key])
	s.mu.Unlock()
	if blob == nil && mayBeStored {
		s.use(func() error { return s.get.QueryRow(key).Scan(&blob) })
	}
	return blob
}

func (s *sqlite) Put(key string, blob []byte) {
	s.prepareOnce.Do(s.prepareFolder)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	if len(s.putKeys) == maxRemembered {
		s.putKeys = nil
	} else if s.putKeys != nil {
		s.putKeys[key] = true
	}
	s.pending[key] = blob
	s.pendingSize += len(blob)
	if s.timer == nil {
		s.timer = time.AfterFunc(batchDelay, s.Flush)
	}
	fullSize := firstBatchSize
	if s.flushed {
		fullSize = batchSize
	}
	if s.pendingSize >= fullSize {
		s.pendingSize = 0
		s.timer.Reset(0)
	}
}

func (s *sqlite) Flush() {
	s.flushMu.Lock()
	defer s.flushMu.Unlock()
	s.mu.Lock()
	batch := maps.Clone(s.pending)
	s.pendingSize = 0
	s.flushed = true
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
	s.mu.Unlock()
	if len(batch) == 0 {
		return
	}
	s.use(func() error { return s.write(batch) })
	s.mu.Lock()
	defer s.mu.Unlock()
	for key := range batch {
		delete(s.pending, key)
	}
}

func (s *sqlite) write(batch map[string][]byte) error {
	if s.isTooLarge() {
		return errTooLarge
	}
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	insert, err := tx.Prepare(`INSERT OR REPLACE INTO facts VALUES (?, ?)`)
	if err != nil {
		return err
	}
	defer func() { _ = insert.Close() }()
	for key, blob := range batch {
		if _, err := insert.Exec(key, blob); err != nil {
			return err
		}
	}
	return tx.Commit()
}

func (s *sqlite) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.Flush()
	s.openOnce.Do(func() {}) // keeps a late use from opening the database
	s.dbMu.Lock()
	defer s.dbMu.Unlock()
	s.disconnect()
}
