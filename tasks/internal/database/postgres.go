package database

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"xfile/internal/base/fault"
	"xfile/internal/base/home"
)

// postgres keeps any number of projects on a server, in the schema xfile.
type postgres struct {
	// url may hold a password, and address never does.
	url, address string
	schema       Schema
	pool         *pgxpool.Pool
	// timeout is how long the server may take to answer what needs no work.
	timeout time.Duration
	health  *health
	usage   *usage
	// hadTables is set once a connection has found or made them.
	hadTables atomic.Bool

	// turns holds a channel for each project, which is full while a goroutine writes to it. So
	// writers that wait leave the connections to readers.
	turns sync.Map
}

// Server is a database that others change too.
type Server struct {
	*DB
	postgres *postgres
}

// OpenPostgres does not connect: the first transaction does, and creates or migrates the tables.
// While the server is silent there is a file for it in the folder markers, which spares other processes the wait.
// changed is called when the server comes back and, during Listen, after anyone's write.
func OpenPostgres(url, markers string, schema Schema, changed func()) (*Server, error) {
	config, err := parseAddress(url)
	if err != nil {
		return nil, err
	}
	p := &postgres{url: url, address: describe(config.ConnConfig), schema: schema, timeout: config.ConnConfig.ConnectTimeout}
	if markers != "" {
		markers = filepath.Join(markers, home.ShortName(p.address)+".silent")
	}
	p.health = newHealth(markers, changed)
	config.BeforeConnect = p.configure
	config.AfterConnect = p.setUp
	p.pool, err = pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		return nil, errBadAddress("its pool_ options are out of range")
	}
	p.usage = newUsage(p.keepWarm)
	return &Server{&DB{engine: p, version: len(schema)}, p}, nil
}

func (p *postgres) name() string    { return p.address }
func (p *postgres) recoveries() int { return p.health.recovered() }

// close does not wait for a server that is silent.
func (p *postgres) close() error {
	p.usage.close()
	closed := make(chan struct{})
	go func() {
		p.pool.Close()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(100 * time.Millisecond):
	}
	return nil
}

// settings hold whatever the server's own are. They last for one transaction, since a pooler may
// then give the connection to another program.
const settings = `SET LOCAL search_path = xfile; SET LOCAL standard_conforming_strings = on; SET LOCAL jit = off;
	SET LOCAL idle_in_transaction_session_timeout = '30s'`

// writerSettings add a durable commit, and end the session of a machine that has vanished while it held a lock.
const writerSettings = settings + `; SET LOCAL tcp_user_timeout = '30s';
	SET LOCAL tcp_keepalives_idle = 15; SET LOCAL tcp_keepalives_interval = 5; SET LOCAL tcp_keepalives_count = 3;
	SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'`

// A writer's statements each see all that was committed before them, and so all the work of a lock's last holder.
const (
	beginReader = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; " + settings
	beginWriter = "BEGIN ISOLATION LEVEL READ COMMITTED; " + writerSettings
)

// schemaLock is held by a migration alone, and shared by writers. It spells "xfile", and is
// negative because projects' numbers are not.
const schemaLock = -0x7866696c65

// configure reads the address again for each connection, since it may name files, such as ~/.pgpass, that have been corrected.
func (p *postgres) configure(_ context.Context, config *pgx.ConnConfig) error {
	fresh, err := parseAddress(p.url)
	if err == nil {
		*config = *fresh.ConnConfig
	}
	return err
}

// setUp prepares a new connection.
func (p *postgres) setUp(ctx context.Context, conn *pgx.Conn) error {
	if encoding := conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" && encoding != "SQL_ASCII" {
		return fault.New(fault.Unavailable, "%s has the encoding %s, which cannot hold every text", p.address, encoding).
			Suggest("Use a database made with: createdb --encoding UTF8 --template template0")
	}
	version, err := versionAfter(ctx, conn, p.timeout, "")
	switch {
	case err != nil:
		return err
	case version == 0 && p.hadTables.Load(): // empty ones would pass for the team's, and be in the way of a restore
		return fault.New(fault.Unavailable, "the tables of %s are gone", p.address).
			Suggest("Restore them from a backup. To start with none, run xfile stop.")
	case version < len(p.schema):
		err = p.migrate(ctx, conn)
	}
	if err == nil {
		p.hadTables.Store(true)
	}
	return err
}

func (p *postgres) migrate(ctx context.Context, conn *pgx.Conn) error {
	// Whoever gets the lock second finds the work done.
	version, err := versionAfter(ctx, conn, lockTimeout, fmt.Sprintf("%s; SELECT pg_advisory_xact_lock(%d)", beginWriter, schemaLock))
	if err != nil {
		return err
	}
	run := func(statement string) error {
		_, err := runScript(ctx, conn, lockTimeout, statement)
		return err
	}
	if version == 0 {
		// CREATE SCHEMA IF NOT EXISTS would need the right to create one, even where it exists.
		err = run(`DO $$ BEGIN IF to_regnamespace('xfile') IS NULL THEN CREATE SCHEMA xfile; END IF; END $$;
			CREATE TABLE xfile.schema_version (version BIGINT NOT NULL); INSERT INTO schema_version VALUES (0)`)
	}
	if err == nil {
		err = p.schema.migrate(p, version, run)
	}
	if err == nil {
		err = run(fmt.Sprintf("UPDATE schema_version SET version = greatest(version, %d); COMMIT", len(p.schema)))
	}
	return err // the pool closes a connection that failed here, which undoes it all
}

// versionAfter runs some statements, which may be none, and returns the schema's version.
func versionAfter(ctx context.Context, conn *pgx.Conn, limit time.Duration, first string) (int, error) {
	const countTables = "SELECT count(*) FROM pg_tables WHERE schemaname = 'xfile' AND tablename = 'schema_version'"
	found, err := runScript(ctx, conn, limit, first+"; "+countTables)
	if err == nil && found[0] > 0 {
		found, err = runScript(ctx, conn, limit, "SELECT version FROM xfile.schema_version")
	}
	return int(found[0]), err
}

var longIndex = regexp.MustCompile(`\(project, (\w+)\)\{long\}`)

// define orders and compares texts by their bytes, as SQLite does, whatever the server's locale.
func (p *postgres) define(statement string) string {
	if strings.HasSuffix(statement, "{sqlite}") {
		return ""
	}
	const search = "CREATE TABLE search (project BIGINT NOT NULL, id BIGINT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (project, id))"
	statement = strings.ReplaceAll(statement, "{search}", search)
	statement = longIndex.ReplaceAllString(statement, "USING spgist ($1)")
	return strings.ReplaceAll(statement, " TEXT", ` TEXT COLLATE "C"`)
}

func (p *postgres) using(string) string { return "" }

var searchRows = RowsOf("search", "id text")

func (p *postgres) addTexts(tx *Tx, texts map[int]string) {
	for _, id := range slices.Sorted(maps.Keys(texts)) {
		tx.Insert(searchRows, id, texts[id])
	}
}

func (p *postgres) removeText(tx *Tx, id int) {
	tx.Exec("DELETE FROM search WHERE project = {project} AND id = ?", id)
}

// matching reads all of a project's texts: an index of trigrams would need an extension.
func (p *postgres) matching(term string) (string, []any) {
	return "SELECT id FROM search WHERE project = {project} AND strpos(text, ?) > 0", []any{term}
}
