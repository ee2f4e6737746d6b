// Package crashguard keeps a file that crashes the parser from doing so for ever.
//
// A fault in C cannot be recovered from. So each process notes in a journal which files
// it is parsing, and has the runtime append its crash report there. The next process reads
// the journals that have one. A file that was being parsed in one crash is parsed alone,
// and after a second crash not at all. A killed process writes no report, and blames nothing.
package crashguard

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"xfile/internal/base/lists"
)

// ErrRefused is the reason why a file is not analysed.
var ErrRefused = errors.New("it has crashed the parser twice")

const (
	// A journal starts with slots, each a line that holds the key of a file being parsed, or spaces.
	slotSize  = 64
	slotCount = 256
	slotsSize = slotSize * slotCount

	keepAfterCrash = 30 * 24 * time.Hour
	// A journal without a report is of a process that still runs, or was killed.
	keepWithoutCrash = 24 * time.Hour
)

// Guard watches over the analyses of one process. There must be only one at a time.
type Guard struct {
	journal *os.File // nil if it could not be made
	// crashes counts, by key, the crashes during which a file was being parsed.
	crashes map[string]int
	// slots holds the offsets of those that are free.
	slots chan int64
	// alone is held for writing while a suspect is parsed.
	alone sync.RWMutex
}

// Open reads the journals that processes of this build left in a folder, and starts one.
func Open(folder, build string) *Guard {
	g := &Guard{crashes: map[string]int{}, slots: make(chan int64, slotCount)}
	for slot := range int64(slotCount) {
		g.slots <- slot * slotSize
	}
	if folder == "" || os.MkdirAll(folder, 0o700) != nil {
		return g
	}
	g.readJournals(folder, build)
	journal, err := os.CreateTemp(folder, build+"-*.log")
	if err != nil {
		return g
	}
	g.journal = journal
	// This leaves the file's offset after the slots, where the runtime will write.
	if _, err := journal.Write(bytes.Repeat(slotText(""), slotCount)); err == nil {
		_ = debug.SetCrashOutput(journal, debug.CrashOptions{})
	}
	return g
}

func slotText(key string) []byte { return fmt.Appendf(nil, "%-*s\n", slotSize-1, key) }

// readJournals counts this build's crashes, and removes old journals.
func (g *Guard) readJournals(folder, build string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		hasCrashed := info.Size() > slotsSize
		keep := keepWithoutCrash
		if hasCrashed {
			keep = keepAfterCrash
		}
		switch {
		case time.Since(info.ModTime()) > keep:
			_ = os.Remove(path)
		case hasCrashed && strings.HasPrefix(entry.Name(), build):
			content, _ := os.ReadFile(path)
			slots := string(lists.First(content, slotsSize))
			for key := range strings.FieldsSeq(slots) {
				g.crashes[key]++
			}
		}
	}
}

// Run calls analyze for the file with a key, unless that file has crashed twice. It is a graph.Options.Guard.
func (g *Guard) Run(key string, analyze func()) error {
	switch g.crashes[key] {
	case 0:
		g.alone.RLock()
		defer g.alone.RUnlock()
	case 1:
		g.alone.Lock()
		defer g.alone.Unlock()
	default:
		return ErrRefused
	}
	if g.journal != nil {
		slot := <-g.slots
		_, _ = g.journal.WriteAt(slotText(key), slot)
		defer func() {
			_, _ = g.journal.WriteAt(slotText(""), slot)
			g.slots <- slot
		}()
	}
	analyze()
	return nil
}

// Close removes the journal of a process that is ending well.
func (g *Guard) Close() {
	if g.journal != nil {
		_ = debug.SetCrashOutput(nil, debug.CrashOptions{})
		_ = g.journal.Close()
		_ = os.Remove(g.journal.Name())
	}
}
