package database

import (
	"context"
	"errors"
	"os"

	codes "modernc.org/sqlite/lib"
)

// Even to read, SQLite makes files beside a database. What is here reads one in a folder that
// is full or read-only, from which its owner most needs to get the tasks out.

func cannotCreateLog(err error) bool {
	switch codeOf(err) {
	case codes.SQLITE_CANTOPEN, codes.SQLITE_READONLY, codes.SQLITE_IOERR, codes.SQLITE_FULL:
		return true
	}
	return false
}

var errInUse = errors.New("another process has written to it")

// statIfCheckpointed describes the file, if it holds every write.
func (s *sqlite) statIfCheckpointed() (os.FileInfo, error) {
	if log, err := os.Stat(s.path + "-wal"); err == nil && log.Size() > 0 {
		return nil, errInUse
	}
	return os.Stat(s.path)
}

// unlockedSession reads without locks, and so counts only if the file has not changed by its end.
type unlockedSession struct {
	session
	file   *sqlite
	before os.FileInfo
}

func (s *sqlite) beginWithoutLog(ctx context.Context) (session, error) {
	before, err := s.statIfCheckpointed()
	if err != nil {
		return nil, err
	}
	pool := connect(s.path, "mode=ro&immutable=1")
	t, err := beginSQLite(ctx, pool, &statements{}, true, func() { _ = pool.Close() })
	if err != nil {
		return nil, err
	}
	return unlockedSession{t, s, before}, nil
}

func (s unlockedSession) commit() error {
	after, err := s.file.statIfCheckpointed()
	if err == nil && (!after.ModTime().Equal(s.before.ModTime()) || after.Size() != s.before.Size()) {
		return errInUse
	}
	return err
}
