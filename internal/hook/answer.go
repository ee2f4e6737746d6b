package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"xfile/internal/home"
	"xfile/internal/ops"
)

// keepSessions is how long the memory of a silent session stays on disk.
const keepSessions = 7 * 24 * time.Hour

// Answer deals with an event, and prints a reply if there is anything to say. The memory
// is in files under cache, and is written only after the reply, so that an answer which
// came too late does not count as told. Hooks of one agent take turns, until ctx ends.
func (e *Event) Answer(ctx context.Context, cache string, out io.Writer, ask func(ops.HookEvent) (ops.HookAnswer, error)) error {
	var memory string
	if cache != "" && e.session != "" {
		memory = filepath.Join(cache, "hooks", home.ShortName(e.session), home.ShortName(e.subagent)+".json")
	}
	if e.forgets && memory != "" {
		_ = os.RemoveAll(filepath.Dir(memory)) // the event may not say whose context was compacted
	}
	if e.Read == "" && e.Edits == nil {
		if e.starts {
			_, err := ask(e.HookEvent)
			return err
		}
		return nil
	}
	if memory != "" && prepare(filepath.Dir(memory)) == nil {
		lock := flock.New(memory + ".lock")
		defer func() { _ = lock.Close() }()
		_, _ = lock.TryLockContext(ctx, 5*time.Millisecond)
		if content, _ := os.ReadFile(memory); json.Unmarshal(content, &e.Told) != nil {
			e.Told = nil
		}
	}
	answer, err := ask(e.HookEvent)
	if err != nil || answer.Text == "" {
		return err
	}
	if _, err := fmt.Fprintln(out, e.reply(strings.TrimSpace(answer.Text))); err != nil || memory == "" {
		return err
	}
	return os.WriteFile(memory, []byte(ops.Encode(answer.Told)), 0o600)
}

// prepare makes a session's folder. A new session clears old ones away.
func prepare(session string) error {
	if _, err := os.Stat(session); err == nil {
		return nil
	}
	others, _ := os.ReadDir(filepath.Dir(session))
	for _, other := range others {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > keepSessions {
			_ = os.RemoveAll(filepath.Join(filepath.Dir(session), other.Name()))
		}
	}
	return os.MkdirAll(session, 0o700)
}
