package database

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	channel = "xfile"
	// heartbeat is how often a listener asks whether its connection still works.
	heartbeat = 15 * time.Second
	// pollInterval is how often one that cannot be notified looks for writes.
	pollInterval = time.Second
	// A server that is away is tried again after a pause that doubles. One that refuses us logs each try.
	firstPause        = 100 * time.Millisecond
	longestPause      = 2 * time.Second
	pauseAfterRefusal = 30 * time.Second
)

// Listen reports every write to the database, while that is in use, until ctx ends. It also reports one each time that
// it connects, for those that it may have missed, and when it loses the connection.
func (s *Server) Listen(ctx context.Context) { s.postgres.usage.during(ctx, s.postgres.keepListening) }

func (p *postgres) keepListening(ctx context.Context) {
	for pause := firstPause; ctx.Err() == nil; pause = min(2*pause, longestPause) {
		err := p.listen(ctx)
		if err == nil {
			pause = firstPause
		}
		select {
		case <-ctx.Done():
		case <-time.After(pauseAfter(err, pause)):
		}
	}
}

// isTransient reports the codes of a server that is starting or shutting down, and of a pooler that cannot reach it.
func isTransient(state string) bool {
	return strings.HasPrefix(state, "57") || strings.HasPrefix(state, "08")
}

func pauseAfter(err error, usual time.Duration) time.Duration {
	if state := sqlState(err); state != "" && !isTransient(state) {
		return pauseAfterRefusal
	}
	return usual
}

// listen returns an error only if it never got to listen.
func (p *postgres) listen(ctx context.Context) error {
	config, err := parseAddress(p.url)
	if err != nil {
		return err
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	awaitChange, err := p.subscribe(ctx, conn)
	if err != nil {
		return err
	}
	p.health.succeeded()
	for err == nil {
		p.health.changed()
		err = awaitChange()
	}
	if ctx.Err() == nil {
		p.health.failed(err)
		p.health.changed()
	}
	return nil
}

// subscribe returns a function that waits for the next write.
//
// Behind a pooler it polls. LISTEN would stay on a connection that other programs then get, with our notifications.
func (p *postgres) subscribe(ctx context.Context, conn *pgx.Conn) (awaitChange func() error, err error) {
	backend, err := runScript(ctx, conn, p.timeout, "SELECT pg_backend_pid()")
	if err != nil {
		return nil, err
	}
	// A pooler makes up the process id that it greets a client with.
	isDirect := backend[0] == int64(conn.PgConn().PID())
	if isDirect {
		_, err = runScript(ctx, conn, p.timeout, "LISTEN "+channel)
		return func() error { return p.awaitNotification(ctx, conn) }, err
	}
	seen, err := p.revisions(ctx, conn)
	return func() (err error) {
		seen, err = p.poll(ctx, conn, seen)
		return err
	}, err
}

// revisions returns numbers that change with every write to any project.
func (p *postgres) revisions(ctx context.Context, conn *pgx.Conn) ([2]int64, error) {
	sums, err := runScript(ctx, conn, p.timeout, "SELECT sum(revision), sum(clock) FROM xfile.projects")
	if sqlState(err) == undefinedTable { // the first transaction is yet to make it
		return sums, nil
	}
	return sums, err
}

// poll returns the revisions once they differ from those seen.
func (p *postgres) poll(ctx context.Context, conn *pgx.Conn, seen [2]int64) ([2]int64, error) {
	for {
		select {
		case <-ctx.Done():
			return seen, ctx.Err()
		case <-time.After(pollInterval):
		}
		current, err := p.revisions(ctx, conn)
		if err != nil || current != seen {
			return current, err
		}
	}
}

func (p *postgres) awaitNotification(ctx context.Context, conn *pgx.Conn) error {
	for {
		beat, cancel := context.WithTimeout(ctx, heartbeat)
		_, err := conn.WaitForNotification(beat)
		cancel()
		if !isSilence(err) || conn.IsClosed() {
			return err
		}
		if _, err := runScript(ctx, conn, p.timeout, "SELECT 1"); err != nil {
			return err
		}
	}
}
