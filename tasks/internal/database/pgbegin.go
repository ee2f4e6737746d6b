package database

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// failFastTimeout leaves a hook, which has 750 ms, time for the rest of its answer.
	failFastTimeout = 400 * time.Millisecond
	// lockAttemptTimeout is how long a writer waits for the lock before the server has to show that it still answers.
	lockAttemptTimeout = time.Second
	// lockNotAvailable is the server's code for the end of that.
	lockNotAvailable = "55P03"
)

// runScript runs statements in one round trip, and returns the first two numbers of the last row.
func runScript(ctx context.Context, conn *pgx.Conn, limit time.Duration, statements string) (numbers [2]int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	results, err := conn.PgConn().Exec(ctx, statements).ReadAll()
	if err != nil || len(results) == 0 {
		return numbers, err
	}
	if rows := results[len(results)-1].Rows; len(rows) > 0 {
		for i, column := range rows[0] {
			numbers[i], _ = strconv.ParseInt(string(column), 10, 64)
		}
	}
	return numbers, nil
}

// release does not wait for a connection that has failed, which pgx takes long to give up.
func release(conn *pgxpool.Conn) {
	if conn.Conn().IsClosed() {
		conn.Hijack()
	} else {
		conn.Release()
	}
}

func (p *postgres) begin(ctx context.Context, project int64, m mode) (session, error) {
	p.usage.note()
	if m == readingFailFast {
		return p.beginFailFast(project)
	}
	return p.beginWaiting(ctx, project, m)
}

func (p *postgres) beginWaiting(caller context.Context, project int64, m mode) (session, error) {
	ctx, cancel := p.health.untilSilence(caller)
	defer cancel()
	s, err := p.beginInTurn(ctx, project, m)
	switch {
	case err == nil:
		p.health.succeeded()
		if m == readingFailFast {
			s.statementTimeout = p.timeout
		}
		return s, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case !errors.Is(err, errLockTimeout):
		p.health.failed(err)
	}
	return nil, err
}

func (p *postgres) beginInTurn(ctx context.Context, project int64, m mode) (*pgSession, error) {
	const state = "SELECT version, (extract(epoch FROM clock_timestamp()) * 1000)::bigint FROM xfile.schema_version"
	if m != writing {
		return p.open(ctx, beginReader+"; "+state, p.timeout)
	}
	stored, _ := p.turns.LoadOrStore(project, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	deadline := time.Now().Add(lockTimeout)
	select {
	case turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	statements := fmt.Sprintf(`%s; SET LOCAL lock_timeout = %d;
		SELECT pg_advisory_xact_lock_shared(%d); SELECT pg_advisory_xact_lock(%d); SET LOCAL lock_timeout = 0; %s`,
		beginWriter, lockAttemptTimeout.Milliseconds(), schemaLock, project, state)
	for {
		s, err := p.open(ctx, statements, p.timeout+2*lockAttemptTimeout)
		if err == nil {
			s.turn = turn
			return s, nil
		}
		if sqlState(err) == lockNotAvailable && time.Now().After(deadline) {
			err = errLockTimeout
		}
		if sqlState(err) != lockNotAvailable {
			<-turn
			return nil, err
		}
	}
}

// open tries a second connection if the first is dead, as idle ones are after a restart of the server or a change of network.
func (p *postgres) open(ctx context.Context, statements string, limit time.Duration) (*pgSession, error) {
	for isFirst := true; ; isFirst = false {
		conn, err := p.pool.Acquire(ctx)
		if err != nil {
			return nil, err
		}
		s := &pgSession{postgres: p, conn: conn, statementTimeout: statementTimeoutFactor * p.timeout}
		state, err := runScript(ctx, conn.Conn(), limit, statements)
		if err == nil {
			s.schemaVersion = int(state[0])
			s.began = time.UnixMilli(state[1])
			return s, nil
		}
		isDead := conn.Conn().IsClosed() || sqlState(err) == undefinedTable
		s.end()
		if !isDead || !isFirst || ctx.Err() != nil {
			return nil, err
		}
		p.pool.Reset()
	}
}

// undefinedTable is the server's code for tables that someone has dropped. A new connection says so plainly.
const undefinedTable = "42P01"

// beginFailFast lets a beginning that takes too long go on without the caller, to learn when the server is back.
func (p *postgres) beginFailFast(project int64) (session, error) {
	if p.health.isSilent() {
		p.health.probe(func() {
			if s, err := p.beginWaiting(context.Background(), project, reading); err == nil {
				s.end()
			}
		})
		return nil, errSilent
	}
	type outcome struct {
		session
		err error
	}
	begun := make(chan outcome)
	abandoned := make(chan struct{})
	go func() {
		s, err := p.beginWaiting(context.Background(), project, readingFailFast)
		select {
		case begun <- outcome{s, err}:
		case <-abandoned:
			if err == nil {
				s.end()
				p.health.succeeded()
			}
		}
	}()
	select {
	case o := <-begun:
		return o.session, o.err
	case <-time.After(failFastTimeout):
		p.health.wasSlow()
		close(abandoned)
		return nil, errSilent
	}
}
