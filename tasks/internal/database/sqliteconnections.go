package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"
)

// SQLite keeps using a file that was moved or replaced, and trusts its cache of one that was
// overwritten. So each transaction first compares the files at the path with those that the
// connections know, and starts new connections if they differ.

// fileStats describes a database's file, its write-ahead log and that log's index. One that is missing is nil.
type fileStats struct{ file, log, index os.FileInfo }

func statFiles(path string) *fileStats {
	var f fileStats
	f.file, _ = os.Stat(path)
	f.log, _ = os.Stat(path + "-wal")
	f.index, _ = os.Stat(path + "-shm")
	return &f
}

func isSameFile(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b)
}

// isUnchanged reports whether two descriptions are of one file with the same content, or both of none.
func isUnchanged(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

func (f *fileStats) matches(other *fileStats) bool {
	return isUnchanged(f.file, other.file) && isSameFile(f.log, other.log) && isSameFile(f.index, other.index)
}

// hasFrames reports whether the log may hold writes that the file lacks.
func (f *fileStats) hasFrames() bool { return f.log != nil && f.log.Size() > 0 }

// connections are all to the same file.
type connections struct {
	pool       *sql.DB
	statements statements
	// version and hasLog are as they were found at first.
	version int
	hasLog  bool
	// known describes the files as of then, or of the last write through them.
	known atomic.Pointer[fileStats]
	// isCheckpointDue is set while a checkpoint is waiting to be tried again.
	isCheckpointDue atomic.Bool
	releaseIndex    func()
}

// maxPlausibleVersion tells a damaged header from a newer release's.
const maxPlausibleVersion = 10_000

var (
	errMissing = errors.New("it is missing")
	errClosed  = errors.New("it has been closed")
)

func (s *sqlite) isCurrent() bool {
	return s.open != nil && s.open.known.Load().matches(statFiles(s.path))
}

// enter returns connections to the file that is at the path now. They stay open until leave is called.
func (s *sqlite) enter(ctx context.Context) (open *connections, leave func(), err error) {
	s.mu.RLock()
	if s.isCurrent() {
		return s.open, s.mu.RUnlock, nil
	}
	// Once is enough, or a reader could wait for ever behind busy writers. The loop is for exclusively.
	for {
		s.mu.RUnlock()
		if err := s.refresh(ctx); err != nil {
			return nil, nil, err
		}
		s.mu.RLock()
		if s.open != nil {
			return s.open, s.mu.RUnlock, nil
		}
	}
}

func (s *sqlite) refresh(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isCurrent() {
		return nil
	}
	return s.reconnect(ctx)
}

// reconnect is called with mu held.
func (s *sqlite) reconnect(ctx context.Context) error {
	if s.isClosed {
		return errClosed
	}
	_ = s.disconnect() // every write is on disk already
	// This comes first, so that a change while connecting is noticed next time.
	file, err := os.Stat(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return errMissing
	} else if err != nil {
		return err
	}
	s.open = &connections{releaseIndex: holdIndex(s.path), pool: connect(s.path, "mode=rw")}
	var journal string
	const state = "SELECT user_version, journal_mode FROM pragma_user_version, pragma_journal_mode"
	err = s.open.pool.QueryRowContext(context.WithoutCancel(ctx), state).Scan(&s.open.version, &journal)
	if version := s.open.version; err == nil && (version < 0 || version > maxPlausibleVersion) {
		err = damageError{fmt.Errorf("its header gives the version %d", version)}
	}
	if err != nil {
		_ = s.disconnect()
		return err
	}
	s.open.hasLog = journal == "wal"
	known := statFiles(s.path)
	known.file = file
	s.open.known.Store(known)
	s.generation++
	if known.hasFrames() && s.open.version == len(s.schema) { // a process may have died before its checkpoint
		s.checkpointLater(s.open)
	}
	return nil
}

// disconnect is called with mu held.
func (s *sqlite) disconnect() error {
	if s.open == nil {
		return nil
	}
	err := s.open.pool.Close()
	s.open.releaseIndex()
	s.open = nil
	return err
}

// Generation returns a number that changes when anyone else has changed or replaced the file.
func (f *File) Generation(ctx context.Context) int {
	_, leave, err := f.sqlite.enter(ctx)
	if err != nil {
		return 0 // the next transaction says why
	}
	defer leave()
	return f.sqlite.generation
}

// enteredSession keeps its connections open until it ends.
type enteredSession struct {
	session
	leave func()
}

func (t enteredSession) end() {
	t.session.end()
	t.leave()
}

func (s *sqlite) beginReading(ctx context.Context) (session, error) {
	open, leave, err := s.enter(ctx)
	if err != nil {
		return nil, err
	}
	t, err := beginSQLite(ctx, open.pool, &open.statements, true, func() {})
	if err != nil {
		leave()
		return nil, err
	}
	return enteredSession{t, leave}, nil
}
