package logs

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// File is a log of bounded size, which any number of processes may add to. Once full, it
// replaces the one before it.
type File struct {
	// path is "" for a user who has no data folder.
	path    string
	maxSize int64
}

func fileIn(data, name string, maxSize int64) File {
	if data == "" {
		return File{}
	}
	return File{filepath.Join(data, "logs", name), maxSize}
}

// Errors returns the log of the shared processes' own failures.
func Errors(data string) File { return fileIn(data, "errors.log", 1<<20) }

// Open opens the log for appending.
func (f File) Open() (*os.File, error) {
	if f.path == "" {
		return nil, errors.New("there is no data folder")
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return nil, err
	}
	if err := f.rotate(); err != nil {
		return nil, err
	}
	return os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

// Write appends in one write.
func (f File) Write(lines []byte) (int, error) {
	file, err := f.Open()
	if err != nil {
		return 0, err
	}
	count, err := file.Write(lines)
	return count, errors.Join(err, file.Close())
}

func (f File) isFull() bool {
	info, err := os.Stat(f.path)
	return err == nil && info.Size() >= f.maxSize
}

// rotate takes a lock, or a second process would replace the full file with the new one.
func (f File) rotate() error {
	if !f.isFull() {
		return nil
	}
	lock := flock.New(f.path + ".lock")
	defer func() { _ = lock.Close() }()
	locked, err := lock.TryLock()
	if locked && f.isFull() {
		return os.Rename(f.path, f.path+".1")
	}
	return err
}
