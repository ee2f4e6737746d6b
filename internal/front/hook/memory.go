package hook

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"xfile/internal/base/home"
	"xfile/internal/query/hookanswer"
)

// keepSessions is how long the memory of a silent session stays on disk.
const keepSessions = 7 * 24 * time.Hour

// memory is what is kept of one agent between its events. It is on disk, so that it outlasts the shared process:
//
//	SESSION/AGENT.json       what the agent was told
//	SESSION/AGENT/turn       its turn
//	SESSION/AGENT/checkouts  where it has worked in that turn
//	SESSION/AGENT/baselines  those checkouts as it found them
//	SESSION/AGENT/edited     the files that its tools edited, as they were before
//	SESSION/AGENT/pending    the edits that it has had no answer to
//
// The zero value keeps nothing.
type memory struct{ session, agent string }

// openMemory returns the zero memory if there is no session, or no place to keep one.
func openMemory(cache, session, subagent string) memory {
	if cache == "" || session == "" {
		return memory{}
	}
	m := memory{filepath.Join(cache, "hooks", home.ShortName(session)), home.ShortName(subagent)}
	if _, err := os.Stat(m.session); err == nil {
		return m
	}
	removeOldSessions(filepath.Dir(m.session))
	if os.MkdirAll(m.session, 0o700) != nil {
		return memory{}
	}
	return m
}

func removeOldSessions(folder string) {
	sessions, _ := os.ReadDir(folder)
	for _, session := range sessions {
		if info, err := session.Info(); err == nil && time.Since(info.ModTime()) > keepSessions {
			_ = os.RemoveAll(filepath.Join(folder, session.Name()))
		}
	}
}

func (m memory) isKept() bool { return m.session != "" }

// mainAgent returns the memory of the agent that the session's user talks to.
func (m memory) mainAgent() memory { return memory{m.session, home.ShortName("")} }

// path returns the name of something in the agent's folder, or "" if nothing is kept.
func (m memory) path(parts ...string) string {
	if !m.isKept() {
		return ""
	}
	return filepath.Join(m.session, m.agent, filepath.Join(parts...))
}

func (m memory) write(value any, parts ...string) error {
	if !m.isKept() {
		return os.ErrNotExist
	}
	return home.WriteJSON(m.path(parts...), value)
}

// filesIn lists a folder in order, without the files that are still being written.
func filesIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Name()[0] != '.' {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// lock has the hooks of one agent take turns, but waits no longer than ctx lasts.
func (m memory) lock(ctx context.Context) (unlock func()) {
	if !m.isKept() {
		return func() {}
	}
	now := time.Now()
	_ = os.Chtimes(m.session, now, now) // which says that the session is in use
	lock := flock.New(m.path() + ".lock")
	_, _ = lock.TryLockContext(ctx, 5*time.Millisecond)
	return func() { _ = lock.Close() }
}

func (m memory) told() (told hookanswer.Told) {
	if !m.isKept() || !home.ReadJSON(m.path()+".json", &told) {
		return nil
	}
	return told
}

func (m memory) saveTold(told hookanswer.Told) error {
	if !m.isKept() || told == nil {
		return nil
	}
	return home.WriteJSON(m.path()+".json", told)
}

// forgetTold is for the whole session, since an event may not say whose context was compacted.
func (m memory) forgetTold() {
	for _, path := range filesIn(m.session) {
		if filepath.Ext(path) == ".json" {
			_ = os.Remove(path)
		}
	}
}
