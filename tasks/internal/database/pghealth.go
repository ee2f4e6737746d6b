package database

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"
)

var errSilent = errors.New("it does not answer")

func isSilence(err error) bool {
	network, isNetwork := errors.AsType[net.Error](err)
	return errors.Is(err, errSilent) || errors.Is(err, context.DeadlineExceeded) || isNetwork && network.Timeout()
}

// markerTTL is how long a new process believes another that found the server silent.
const markerTTL = 15 * time.Second

// health remembers how a server last behaved. One that refuses costs nothing to ask again; one that is silent does.
type health struct {
	marker  string
	changed func()

	mu              sync.Mutex // guards the rest
	failing, silent bool
	probing         bool
	recoveries      int
	// reminding is set while the watchers are yet to be told to try again.
	reminding bool
	// waiting ends when a wait has run out, so that those queued behind it need not each wait in turn.
	waiting    context.Context
	endWaiting context.CancelFunc
}

func newHealth(marker string, changed func()) *health {
	h := &health{marker: marker, changed: changed}
	h.waiting, h.endWaiting = context.WithCancel(context.Background())
	if info, err := os.Stat(marker); err == nil {
		h.failing = true
		h.silent = time.Since(info.ModTime()).Abs() < markerTTL
	}
	return h
}

// untilSilence returns a context that also ends when anyone finds the server silent.
func (h *health) untilSilence(ctx context.Context) (context.Context, func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(h.waiting, func() { cancel(errSilent) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

func (h *health) succeeded() {
	h.mu.Lock()
	wasFailing := h.failing
	h.failing = false
	h.silent = false
	if wasFailing {
		h.recoveries++
		_ = os.Remove(h.marker)
	}
	h.mu.Unlock()
	if wasFailing {
		h.changed()
	}
}

func (h *health) failed(err error) {
	if isSilence(err) {
		h.wasSlow()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.failing = true
	h.silent = isSilence(err)
	if h.silent {
		h.endWaiting()
		h.waiting, h.endWaiting = context.WithCancel(context.Background())
	}
	if !h.reminding {
		h.reminding = true
		time.AfterFunc(pauseAfter(err, longestPause), h.remind)
	}
}

// remind has the watchers try again. If only the pool has failed, the listener has no return to tell them of.
func (h *health) remind() {
	h.mu.Lock()
	isFailing := h.failing
	h.reminding = false
	h.mu.Unlock()
	if isFailing {
		h.changed()
	}
}

// wasSlow spares the readers that fail fast, and lets the others go on waiting.
func (h *health) wasSlow() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.failing = true
	h.silent = true
	if h.marker != "" && os.MkdirAll(filepath.Dir(h.marker), 0o700) == nil {
		_ = os.WriteFile(h.marker, []byte("."), 0o600) // without it, other processes find out for themselves
	}
}

func (h *health) isSilent() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.silent
}

func (h *health) recovered() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.recoveries
}

// probe runs try in the background, unless the last is still running.
func (h *health) probe(try func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.probing {
		return
	}
	h.probing = true
	go func() {
		try()
		h.mu.Lock()
		defer h.mu.Unlock()
		h.probing = false
	}()
}
