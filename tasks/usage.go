package tasks

import (
	"context"
	"sync"
	"time"

	"xfile/tasks/internal/database"
)

const (
	usageDelay = 250 * time.Millisecond
	// keepUsage bounds the registry's size.
	keepUsage = 400 * 24 * time.Hour
)

// Usage counts the calls of one tool on one day, in UTC.
type Usage struct {
	Tool            string
	Day             time.Time
	Calls, Failures int
}

type usageKey struct {
	path, tool string
	minute     int64
}

// usageLog gathers calls, so that none waits for the disk.
type usageLog struct {
	flushMu sync.Mutex // lets a reader wait for a flush that is under way

	mu       sync.Mutex // guards the rest
	pending  map[usageKey]Usage
	accessed map[string]time.Time
}

func minuteOf(t time.Time) int64 { return t.Unix() / 60 }

// RecordUse counts a call of a tool in the project at a path, which need not be registered.
// With no tool it only notes that the project was used. It does not block, and cannot fail.
func (r *Registry) RecordUse(path, tool string, failed bool) {
	l := &r.usage
	now := time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pending == nil {
		l.pending = map[usageKey]Usage{}
		l.accessed = map[string]time.Time{}
		time.AfterFunc(usageDelay, r.flushUsage)
	}
	l.accessed[path] = now
	if tool != "" {
		key := usageKey{path, tool, minuteOf(now)}
		use := l.pending[key]
		use.Calls++
		if failed {
			use.Failures++
		}
		l.pending[key] = use
	}
}

func (r *Registry) flushUsage() {
	l := &r.usage
	l.flushMu.Lock()
	defer l.flushMu.Unlock()
	l.mu.Lock()
	pending, accessed := l.pending, l.accessed
	l.pending, l.accessed = nil, nil
	l.mu.Unlock()
	if pending == nil {
		return
	}
	_ = r.writeMaster(context.Background(), func(tx *database.Tx) error { // statistics are not worth an error
		for key, use := range pending {
			tx.Exec(`INSERT INTO tool_usage (path, minute, tool, calls, failures) VALUES (?, ?, ?, ?, ?) ON CONFLICT (path, minute, tool)
				DO UPDATE SET calls = calls + excluded.calls, failures = failures + excluded.failures`,
				key.path, key.minute, key.tool, use.Calls, use.Failures)
		}
		for path, at := range accessed {
			tx.Exec("UPDATE projects SET last_accessed = max(last_accessed, ?) WHERE path = ?", millis(at), path)
			tx.Exec("DELETE FROM tool_usage WHERE path = ? AND minute < ?", path, minuteOf(at.Add(-keepUsage)))
		}
		return nil
	})
	if len(pending) > 0 {
		r.copyMasterIfDue()
	}
}

// Usage returns the use of tools in the project at a path since some time, by day and tool.
func (r *Registry) Usage(ctx context.Context, path string, since time.Time) (all []Usage, err error) {
	r.flushUsage()
	err = r.readMaster(ctx, func(tx *database.Tx) error {
		all = database.Select(tx, func(scan database.Scan) (use Usage) {
			scan(timeColumn{&use.Day}, &use.Tool, &use.Calls, &use.Failures)
			return use
		}, `SELECT minute / 1440 * 86400000 AS day, tool, sum(calls), sum(failures) FROM tool_usage
			WHERE path = ? AND minute >= ? GROUP BY day, tool ORDER BY day, tool`, path, minuteOf(since))
		return nil
	})
	return all, err
}
