package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"xfile/internal/base/fault"
)

const (
	// statementTimeoutFactor is how much longer a statement may take than a request that needs no work.
	statementTimeoutFactor = 10
	// What is put off is sent once it has this many values, or bytes of text.
	maxPendingValues = 50_000
	maxPendingBytes  = 1 << 20
)

// pgSession sends what gives no rows along with the next query, since each round trip keeps the
// whole team waiting for the lock.
type pgSession struct {
	postgres      *postgres
	conn          *pgxpool.Conn
	schemaVersion int
	began         time.Time
	// statementTimeout is how long the server may be silent during a statement.
	statementTimeout time.Duration
	// turn is set for a writer.
	turn chan struct{}

	batch pgx.Batch
	// columns holds the rows that are to be inserted after the batch, as an array for each column.
	columns       map[*Rows][]any
	project       int64
	values, bytes int
	// changes counts rows and statements, and analysed is that count when the statistics were last refreshed.
	changes, analysed int
}

func (s *pgSession) version() int   { return s.schemaVersion }
func (s *pgSession) now() time.Time { return s.began }

// numbered rewrites each ? as $1, $2 and so on.
func numbered(statement string) string {
	var out strings.Builder
	for i, part := range strings.Split(statement, "?") {
		if i > 0 {
			out.WriteString("$" + strconv.Itoa(i))
		}
		out.WriteString(part)
	}
	return out.String()
}

// convertArgs copies what arguments point at, as numbers and as texts that the server can hold. Tasks
// have no others, but the name of a file that is asked about may be any bytes.
func (s *pgSession) convertArgs(args []any) ([]any, error) {
	values := make([]any, len(args))
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return nil, err
		}
		if text, isText := value.(string); isText {
			s.bytes += len(text)
			text = strings.ToValidUTF8(text, "\ufffd")
			value = strings.ReplaceAll(text, "\x00", "\ufffd")
		}
		values[i] = value
	}
	s.values += len(args)
	return values, nil
}

func (s *pgSession) queue(statement string, args []any) (*pgx.QueuedQuery, error) {
	s.queueInserts()
	values, err := s.convertArgs(args)
	return s.batch.Queue(numbered(statement), values...), err
}

func (s *pgSession) exec(statement string, args []any) error {
	if _, err := s.queue(statement, args); err != nil {
		return err
	}
	s.changes++
	return s.sendIfFull()
}

func appended[T any](column any, value T) any {
	values, _ := column.([]T)
	return append(values, value)
}

func (s *pgSession) insert(rows *Rows, project int64, args []any) error {
	values, err := s.convertArgs(args)
	if err != nil {
		return err
	}
	if s.columns == nil {
		s.columns = map[*Rows][]any{}
	}
	if s.columns[rows] == nil {
		s.columns[rows] = make([]any, len(values))
	}
	columns := s.columns[rows]
	for i, value := range values {
		switch value := value.(type) {
		case string:
			columns[i] = appended(columns[i], value)
		case int64:
			columns[i] = appended(columns[i], value)
		default:
			return fmt.Errorf("no column holds a %T", value)
		}
	}
	s.project = project
	s.changes++
	return s.sendIfFull()
}

func (s *pgSession) queueInserts() {
	for rows, columns := range s.columns {
		arrays := make([]string, len(columns))
		for i, column := range columns {
			arrays[i] = "?::bigint[]"
			if _, isText := column.([]string); isText {
				arrays[i] = "?::text[]"
			}
		}
		statement := fmt.Sprintf("%sSELECT %d, * FROM unnest(%s)", rows.into, s.project, strings.Join(arrays, ", "))
		s.batch.Queue(numbered(statement), columns...)
	}
	clear(s.columns)
}

func (s *pgSession) query(statement string, args []any, each func(scan func(...any) error) error) error {
	if err := s.refreshStatistics(); err != nil {
		return err
	}
	queued, err := s.queue(statement, args)
	if err != nil {
		return err
	}
	return s.send(func(alive func()) {
		queued.Query(func(rows pgx.Rows) error {
			scan := rows.Scan
			for rows.Next() {
				if err := each(scan); err != nil {
					return err
				}
				alive()
			}
			return nil
		})
	})
}

// refreshStatistics keeps the planner from taking a project that has just been filled for an
// empty one, and so reading all of it to find one row.
func (s *pgSession) refreshStatistics() error {
	if s.changes < 2*s.analysed+manyRows {
		return nil
	}
	s.analysed = s.changes
	return s.exec(`DO $$ DECLARE t text; BEGIN
		PERFORM set_config('default_statistics_target', '10', true);
		FOR t IN SELECT tablename FROM pg_tables WHERE schemaname = 'xfile' LOOP EXECUTE format('ANALYZE (SKIP_LOCKED) %I', t); END LOOP;
		END $$`, nil)
}

func (s *pgSession) sendIfFull() error {
	if s.values < maxPendingValues && s.bytes < maxPendingBytes {
		return nil
	}
	return s.send(func(func()) {})
}

// send runs all that was put off. It gives up on a server that has been silent for long; first
// is given a function to call when it shows a sign of life.
func (s *pgSession) send(first func(alive func())) error {
	s.queueInserts()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	stalled := time.AfterFunc(s.statementTimeout, cancel)
	defer stalled.Stop()
	first(func() { stalled.Reset(s.statementTimeout) })
	err := s.conn.SendBatch(ctx, &s.batch).Close()
	s.batch = pgx.Batch{}
	s.values = 0
	s.bytes = 0
	if err != nil && ctx.Err() != nil {
		err = errSilent
	}
	if s.conn.Conn().IsClosed() {
		s.postgres.health.failed(err)
	}
	return err
}

// commit goes alone, so that a failure before it is certain to have changed nothing.
func (s *pgSession) commit() error {
	if s.turn == nil {
		return nil
	}
	if err := errors.Join(s.refreshStatistics(), s.exec("NOTIFY "+channel, nil)); err != nil {
		return err
	}
	if err := s.send(func(func()) {}); err != nil {
		return err
	}
	_, err := runScript(context.Background(), s.conn.Conn(), s.statementTimeout, "COMMIT")
	if err == nil || !s.conn.Conn().IsClosed() || pgconn.SafeToRetry(err) {
		return err
	}
	s.postgres.health.failed(err)
	const message = "the connection to %s was lost while a write was being committed, so it may or may not have happened: %s"
	return fault.New(fault.Interrupted, message, s.postgres.address, reasonFor(err)).
		With("database", s.postgres.address).Suggest("Once the server answers, look whether the change is there before you repeat it.")
}

func (s *pgSession) end() {
	const idle = 'I' // the status outside a transaction
	if conn := s.conn.Conn(); !conn.IsClosed() && conn.PgConn().TxStatus() != idle {
		_, _ = runScript(context.Background(), conn, s.postgres.timeout, "ROLLBACK") // or else it is closed, which does the same
	}
	release(s.conn)
	if s.turn != nil {
		<-s.turn
	}
}
