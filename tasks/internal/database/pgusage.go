package database

import (
	"context"
	"sync"
	"time"
)

const (
	// warmInterval is less than the time after which the pool closes an idle connection.
	warmInterval = 45 * time.Second
	// idleTimeout is how long a server gets a connection and a listener after its last use.
	idleTimeout = 30 * time.Minute
)

// usage knows whether anyone still wants a server. Nobody says so when they leave a team or correct a URL.
type usage struct {
	onTick func(isEnding bool)

	mu       sync.Mutex // guards the rest
	last     time.Time
	timer    *time.Timer
	isClosed bool
	// period lasts until the server has been unused for idleTimeout, and resumed is closed when the next begins.
	period  context.Context
	end     context.CancelFunc
	resumed chan struct{}
}

// newUsage calls onTick at intervals during each period of use, and says when that is near its end.
func newUsage(onTick func(isEnding bool)) *usage {
	u := &usage{onTick: onTick, resumed: make(chan struct{})}
	u.note()
	return u
}

func (u *usage) note() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.last = time.Now()
	isInPeriod := u.period != nil && u.period.Err() == nil
	if u.isClosed || isInPeriod {
		return
	}
	u.period, u.end = context.WithCancel(context.Background())
	close(u.resumed)
	u.resumed = make(chan struct{})
	u.timer = time.AfterFunc(warmInterval, u.tick)
}

func (u *usage) tick() {
	u.mu.Lock()
	left := idleTimeout - time.Since(u.last)
	if left < 0 || u.isClosed {
		u.end()
		u.mu.Unlock()
		return
	}
	u.timer.Reset(warmInterval)
	u.mu.Unlock()
	u.onTick(left < 2*warmInterval)
}

// during runs work in each period of use, until ctx ends.
func (u *usage) during(ctx context.Context, work func(context.Context)) {
	for ctx.Err() == nil {
		u.mu.Lock()
		period, resumed := u.period, u.resumed
		u.mu.Unlock()
		if period.Err() == nil {
			both, cancel := context.WithCancel(ctx)
			stop := context.AfterFunc(period, cancel)
			work(both)
			stop()
			cancel()
		}
		select {
		case <-ctx.Done():
		case <-resumed:
		}
	}
}

func (u *usage) close() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.isClosed = true
	u.timer.Stop()
	u.end()
}

// keepWarm keeps one connection open, since making one to a distant server takes longer than ReadFailFast waits.
func (p *postgres) keepWarm(isEnding bool) {
	if isEnding {
		p.health.changed() // a watcher that still has tasks here will look at them
	}
	if p.pool.Stat().IdleConns() > 0 {
		if conn, err := p.pool.Acquire(context.Background()); err == nil {
			release(conn)
		}
	}
}
