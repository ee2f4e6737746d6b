// Package crashguard keeps a file that crashes the parser from doing so for ever.
//
// A fault in C cannot be recovered from. So each process notes in a journal which files
// it is parsing, and has the runtime append its last words there. The next process reads
// the journals that have some. A file that was being parsed in one crash is parsed alone,
// and after a second crash not at all. A killed process has no last words, and blames nothing.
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
)

// ErrRefused is the reason why a file is not analysed.
var ErrRefused = errors.New("it has crashed the parser twice")

const (
	slotSize  = 64
	slotCount = 256
	keepFor   = 30 * 24 * time.Hour
)

// Guard watches over the analyses of one process. There must be only one at a time.
type Guard struct {
	journal *os.File // nil if it could not be made
	crashes map[string]int
	slots   chan int64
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

func (g *Guard) readJournals(folder, build string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			continue
		}
		path, crashed := filepath.Join(folder, entry.Name()), info.Size() > slotSize*slotCount
		if age := time.Since(info.ModTime()); age > keepFor || !crashed && age > keepFor/30 {
			_ = os.Remove(path)
		} else if crashed && strings.HasPrefix(entry.Name(), build) {
			content, _ := os.ReadFile(path)
			for key := range strings.FieldsSeq(string(content[:min(len(content), slotSize*slotCount)])) {
				g.crashes[key]++
			}
		}
	}
}

// Run is for graph.Options.Guard.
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
