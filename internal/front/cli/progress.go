package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

// progressBar draws only on a terminal, and not for work that is over in a blink.
type progressBar struct {
	out io.Writer // nil if it is not to be drawn

	mu    sync.Mutex
	next  time.Time
	drawn bool
}

const redrawInterval = 80 * time.Millisecond

func newProgressBar(out io.Writer) *progressBar {
	if !isTerminal(out) {
		out = nil
	}
	return &progressBar{out: out, next: time.Now().Add(redrawInterval)}
}

func (b *progressBar) update(done, total int) {
	const width = 30
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.out != nil && time.Now().After(b.next) {
		filled := width * done / total
		_, _ = fmt.Fprintf(b.out, "\rIndexing [%s%s] %d/%d", strings.Repeat("#", filled), strings.Repeat("-", width-filled), done, total)
		b.next = time.Now().Add(redrawInterval)
		b.drawn = true
	}
}

func (b *progressBar) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.drawn {
		_, _ = io.WriteString(b.out, "\r\x1b[K")
		b.drawn = false
	}
}

// clearBefore returns a writer whose output does not land on the bar's line.
func (b *progressBar) clearBefore(out io.Writer) io.Writer { return clearingWriter{b, out} }

type clearingWriter struct {
	bar *progressBar
	out io.Writer
}

func (w clearingWriter) Write(p []byte) (int, error) {
	w.bar.clear()
	return w.out.Write(p)
}
