package database

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	channel = "xfile"
	// heartbeat is how often a listener asks whether its connection still works.
	heartbeat = 15 * time.Second
	// A server that is away is tried again after a pause that doubles. One that refuses us logs each try.
	firstPause, longestPause, pauseAfterRefusal = 100 * time.Millisecond, 2 * time.Second, 30 * time.Second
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

func pauseAfter(err error, usual time.Duration) time.Duration {
	if state := stateOf(err); state != "" && state[:2] != "57" { // those are for starting and shutting down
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
	if _, err := script(ctx, conn, p.patience, "LISTEN "+channel); err != nil {
		return err
	}
	p.health.succeeded()
	for err == nil {
		p.health.changed()
		err = p.awaitNotification(ctx, conn)
	}
	if ctx.Err() == nil {
		p.health.failed(err)
		p.health.changed()
	}
	return nil
}

func (p *postgres) awaitNotification(ctx context.Context, conn *pgx.Conn) error {
	for {
		beat, cancel := context.WithTimeout(ctx, heartbeat)
		_, err := conn.WaitForNotification(beat)
		if cancel(); !isSilence(err) || conn.IsClosed() {
			return err
		}
		if _, err := script(ctx, conn, p.patience, "SELECT 1"); err != nil {
			return err
		}
	}
}
