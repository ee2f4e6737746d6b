package tasks

import (
	"context"
	"fmt"
	"slices"
	"time"

	"xfile/internal/base/lists"
	"xfile/tasks/internal/database"
)

// Project is one project's tasks. It is safe for concurrent use.
type Project struct {
	// Info is as it was when the project was looked up.
	Info ProjectInfo
	// Team is its name on a team's server, or "" if its tasks are in the registry's folder.
	Team string

	db  *database.DB
	key int64
	// changed is called after each write.
	changed func()
	// own is the project in the folder, for which a team's stands.
	own *Project
	// failsFast is set if reads must not wait for a server.
	failsFast bool
}

// state is a project's row in its own database.
type state struct {
	uid, path string
	// knownPaths are all where the project has been.
	knownPaths []string
	revision   int
	clock      time.Time
	last       counters
}

// counters hold the highest ids that were ever given out.
type counters struct {
	Task   int `json:"task"`
	Entity int `json:"entity"`
	Entry  int `json:"entry"`
	Link   int `json:"entity_link"`
}

func (c counters) highest() int { return max(c.Task, c.Entity, c.Entry, c.Link) }

func next(counter *int) int {
	*counter++
	return *counter
}

var states = newTable(tableSpec{
	name: "projects",
	columns: `uid path known_paths revision clock
		last_task last_entity last_entry last_link`,
}, func(s *state) []any {
	return []any{
		&s.uid, &s.path, jsonColumn{&s.knownPaths}, &s.revision, timeColumn{&s.clock},
		&s.last.Task, &s.last.Entity, &s.last.Entry, &s.last.Link,
	}
})

// setPath records where the project is, and starts it if it is new.
func (p *Project) setPath(ctx context.Context, path string) error {
	return p.db.Write(ctx, p.key, func(inner *database.Tx) error {
		tx := &transaction{Tx: inner}
		s := states.one(tx, "")
		if s == nil {
			s = &state{uid: newUID()}
		}
		s.path = path
		s.revision++
		if !slices.Contains(s.knownPaths, path) {
			s.knownPaths = append(s.knownPaths, path)
		}
		states.put(tx, s)
		return nil
	})
}

// state returns the zero value for a project that was deleted.
func (p *Project) state(ctx context.Context) (state, error) {
	return read(ctx, p, func(tx *transaction) (state, error) {
		if s := states.one(tx, ""); s != nil {
			return *s, nil
		}
		return state{}, nil
	})
}

// Revision returns a number that changes with every write, by any process, and when a team's server
// that was away has come back.
func (p *Project) Revision(ctx context.Context) (int, error) {
	s, err := p.state(ctx)
	if err != nil {
		return 0, err
	}
	return s.revision + p.db.Recoveries(), nil
}

// Stamp changes whenever Revision does, and also when the database is replaced. A copy that was
// put back counts again from where it was, and so can reach the same revision with other tasks.
func (p *Project) Stamp(ctx context.Context) (string, error) {
	s, err := p.state(ctx)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(s.revision+p.db.Recoveries(), "@", millis(s.clock)), nil
}

// KnownPaths returns every path that the project has had, also in the team's other clones.
func (p *Project) KnownPaths(ctx context.Context) ([]string, error) {
	s, err := p.state(ctx)
	return lists.Distinct(append(s.knownPaths, p.Info.Path)), err
}

// Totals counts the tasks that are not deleted.
type Totals struct {
	Tasks      int
	ByStatus   map[Status]int
	ByPriority map[Priority]int
}

// Totals counts the project's tasks.
func (p *Project) Totals(ctx context.Context) (Totals, error) {
	return read(ctx, p, func(tx *transaction) (Totals, error) {
		totals := Totals{ByStatus: map[Status]int{}, ByPriority: map[Priority]int{}}
		database.Select(tx.Tx, func(scan database.Scan) (count int) {
			var t Task
			scan(&t.Status, priorityColumn{&t.Priority}, &count)
			totals.Tasks += count
			totals.ByStatus[t.Status] += count
			totals.ByPriority[t.Priority] += count
			return count
		}, "SELECT status, priority, total FROM tallies WHERE project = {project} AND total > 0")
		return totals, nil
	})
}

func (c counters) atLeast(other counters) counters {
	return counters{max(c.Task, other.Task), max(c.Entity, other.Entity), max(c.Entry, other.Entry), max(c.Link, other.Link)}
}
