package database

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"time"

	"xfile/internal/base/fault"
)

// Each write ends with a checkpoint, which empties the write-ahead log into the file. So the file
// alone has all that was acknowledged, wherever it is moved or copied to, and no log is left to
// be applied to another file that takes its place.

const (
	// checkpointTimeout is how long a write waits for readers that keep the log in use.
	checkpointTimeout = 250 * time.Millisecond
	// checkpointPause is how long after that the checkpoint is tried again.
	checkpointPause = time.Second
)

// writeSession commits only to the file that is at the path.
type writeSession struct {
	enteredSession
	file *sqlite
	open *connections
}

// beginWriting queues writers on a file lock. SQLite's own waiting polls, and can starve one.
func (s *sqlite) beginWriting(ctx context.Context) (session, error) {
	if !s.exists() {
		return nil, errMissing
	}
	unlock, err := s.lock.acquire(ctx)
	if err != nil {
		return nil, err
	}
	open, leave, err := s.enterWithLog(ctx)
	if err != nil {
		unlock()
		return nil, err
	}
	t, err := beginSQLite(ctx, open.pool, &open.statements, false, unlock)
	if err != nil {
		leave()
		return nil, err
	}
	return writeSession{enteredSession{t, leave}, s, open}, nil
}

// enterWithLog gives a write-ahead log to a database that has none, as a copy made by VACUUM INTO.
func (s *sqlite) enterWithLog(ctx context.Context) (open *connections, leave func(), err error) {
	open, leave, err = s.enter(ctx)
	if err != nil || open.hasLog || open.version != len(s.schema) {
		return open, leave, err
	}
	leave()
	if err := s.addLog(ctx); err != nil {
		return nil, nil, err
	}
	return s.enter(ctx)
}

func (s *sqlite) addLog(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.reconnect(ctx); err != nil {
		return err
	}
	defer func() { _ = s.disconnect() }()
	_, err := s.open.pool.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	return err
}

func (t writeSession) commit() error {
	path := t.file.path
	before := t.open.known.Load()
	if !before.matches(statFiles(path)) {
		return fault.New(fault.Unavailable, "the database %s was replaced or moved during a write", path).With("path", path).
			Suggest("Nothing was changed. Try again.")
	}
	if err := t.session.commit(); err != nil {
		return err
	}
	// The write is durable in the log, also if this fails.
	isBlocked, _ := checkpoint(context.Background(), t.open.pool)
	if isBlocked {
		t.file.checkpointLater(t.open)
	}
	after := statFiles(path)
	if !isSameFile(before.file, after.file) {
		return fault.New(fault.Interrupted, "the database %s was replaced or moved while a write was being committed to it", path).
			With("path", path).Suggest("Look whether the change is there before you repeat it.")
	}
	// The system's own file times move in ticks, and would hide a copy that is written within the same one.
	if os.Chtimes(path, time.Time{}, time.Now()) == nil {
		after.file, _ = os.Stat(path)
	}
	t.open.known.Store(&fileStats{after.file, before.log, before.index})
	return nil
}

// checkpoint reports whether a reader kept it from finishing.
func checkpoint(ctx context.Context, pool *sql.DB) (isBlocked bool, err error) {
	ctx = context.WithoutCancel(ctx)
	conn, err := pool.Conn(ctx)
	if err != nil {
		return false, err
	}
	defer func() { _ = conn.Close() }()
	waitFor := func(limit time.Duration) {
		_, _ = conn.ExecContext(ctx, fmt.Sprintf("PRAGMA busy_timeout = %d", limit.Milliseconds())) // it touches no file
	}
	waitFor(checkpointTimeout)
	defer waitFor(busyTimeout)
	var frames, copied int
	err = conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&isBlocked, &frames, &copied)
	return isBlocked, err
}

// checkpointLater commits an empty write after a pause.
func (s *sqlite) checkpointLater(open *connections) {
	if open.isCheckpointDue.Swap(true) {
		return
	}
	time.AfterFunc(checkpointPause, func() {
		open.isCheckpointDue.Store(false)
		s.mu.RLock()
		isClosed := s.isClosed
		s.mu.RUnlock()
		if isClosed || !statFiles(s.path).hasFrames() {
			return
		}
		if empty, err := s.beginWriting(context.Background()); err == nil {
			_ = empty.commit() // the next write tries again
			empty.end()
		}
	})
}
