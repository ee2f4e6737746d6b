package database

import (
	"context"
	"errors"
	"time"

	"github.com/gofrs/flock"
)

// lockTimeout outlasts a large import.
const lockTimeout = 2 * time.Minute

var errLockTimeout = errors.New("it is in use")

// fileLock excludes goroutines and processes alike. It dies with its holder.
type fileLock struct {
	file *flock.Flock
	turn chan struct{} // full while a goroutine has the file's lock, or waits for it
}

func newFileLock(path string) *fileLock {
	return &fileLock{flock.New(path), make(chan struct{}, 1)}
}

func (l *fileLock) release() {
	_ = l.file.Unlock()
	<-l.turn
}

func (l *fileLock) acquire(ctx context.Context) (release func(), err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, lockTimeout, errLockTimeout)
	defer cancel()
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	locked := make(chan error, 1)
	go func() { locked <- l.file.Lock() }()
	select {
	case err = <-locked:
		if err != nil {
			l.release()
		}
		return l.release, err
	case <-ctx.Done():
		go func() { // the system's wait cannot be interrupted
			<-locked
			l.release()
		}()
		return nil, context.Cause(ctx)
	}
}
