package tasks

import (
	"database/sql"
	"fmt"
	"sync"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	"xfile/internal/base/fault"
)

// sessionState is all that a client could leave behind on a server's connection.
const sessionState = `SELECT concat_ws(' ', pg_backend_pid(), current_setting('search_path'),
	(SELECT string_agg(name, ',' ORDER BY name) FROM pg_settings
		WHERE source = 'session' AND name NOT IN ('application_name', 'client_encoding')),
	(SELECT count(*) FROM pg_listening_channels()), (SELECT count(*) FROM pg_prepared_statements),
	(SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()))`

func TestATeamWorksThroughATransactionPoolerAndLeavesNothingOnItsConnections(t *testing.T) {
	t.Parallel()
	// With one connection, every client gets the one that xfile has just used.
	url := patientURL(sharedServer(t).PgBouncer(t, "transaction", 1), server.NewDatabase(t))
	other := ok(sql.Open("pgx", url+"&default_query_exec_mode=simple_protocol"))
	defer func() { check(other.Close()) }()
	stateNow := func() (state string) {
		check(other.QueryRow(sessionState).Scan(&state))
		return state
	}
	before := stateNow()

	r := registryOf(t, Team{url, "shop"})
	watcher, heard := storeAt(t, r, "/project"), make(chan struct{}, 1)
	defer r.Watch(func() {
		select {
		case heard <- struct{}{}:
		default:
		}
	})()
	writer := store{memberOf(t, Team{url, "shop"}, "/project"), t}.fill()
	for _, title := range []string{"Heard", "Heard too"} {
		select {
		case <-heard:
		default:
		}
		writer.create(title, Change{})
		<-heard
	}
	equal(t, watcher.export(), writer.export())
	equal(t, stateNow(), before)
}

func TestWritersThroughATransactionPoolerTakeTurns(t *testing.T) {
	t.Parallel()
	team := Team{patientURL(sharedServer(t).PgBouncer(t, "transaction", 3), server.NewDatabase(t)), "shop"}
	var machines sync.WaitGroup
	for i := range 5 {
		s := store{memberOf(t, team, "/project"), t}
		machines.Go(func() {
			for range 4 {
				s.create("Wanted", Change{})
				ok(s.Claim(t.Context(), fmt.Sprint("machine", i), 0))
			}
		})
	}
	machines.Wait()
	equal(t, ok(memberOf(t, team, "/project").Totals(t.Context())).ByStatus, map[Status]int{InProgress: 20})
}

func TestAPoolerInStatementModeIsRefused(t *testing.T) {
	t.Parallel()
	team := Team{patientURL(sharedServer(t).PgBouncer(t, "statement", 1), server.NewDatabase(t)), "shop"}
	_, err := memberOf(t, team, "/project").Totals(t.Context())
	contains(t, fault.From(err).Suggestion, "pool_mode")
}
