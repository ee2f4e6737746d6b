package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
	"golang.org/x/text/width"

	"xfile/internal/base/text"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// printer writes lines, and keeps the first error.
type printer struct {
	out              io.Writer
	terminal, colour bool
	err              error
}

func newPrinter(out io.Writer) *printer {
	terminal := isTerminal(out)
	return &printer{out: out, terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// format keeps anyone's text from sending codes to a terminal, also by way of a pager.
func (p *printer) format(format string, args ...any) string {
	return text.Printable(fmt.Sprintf(format, args...))
}

// verbatim prints what a program may be reading: unchanged, unless it goes to a terminal.
func (p *printer) verbatim(line string) {
	if p.terminal {
		line = text.Printable(line)
	}
	p.write(line)
}

// json prints a line of JSON with its control characters escaped, which changes nothing for a program that reads it.
func (p *printer) json(line string) { p.write(text.EscapeControls(line)) }

// width returns the terminal's, or 0.
func (p *printer) width() int {
	if file, ok := p.out.(*os.File); ok && p.terminal {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil {
			return columns
		}
	}
	return 0
}

func (p *printer) write(line string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.out, line+"\n")
	}
}

func (p *printer) line(format string, args ...any) { p.write(p.format(format, args...)) }

func (p *printer) heading(format string, args ...any) {
	if p.colour {
		p.write("\x1b[1m" + p.format(format, args...) + "\x1b[0m")
	} else {
		p.line(format, args...)
	}
}

// table aligns columns, but does not let one long cell push all the others out. It leaves
// out the columns that are empty below the headings, of which there may be none.
func (p *printer) table(rows [][]string, headings ...string) {
	const widest = 48
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			if widths[i] = min(widest, max(widths[i], cells(cell))); widths[i] > 0 && headings != nil {
				widths[i] = max(widths[i], len(headings[i]))
			}
		}
	}
	render := func(row []string) (line string) {
		for i, cell := range row {
			if widths[i] > 0 {
				line += "  " + cell + strings.Repeat(" ", max(0, widths[i]-cells(cell)))
			}
		}
		if headings != nil {
			line = strings.TrimPrefix(line, "  ")
		}
		if line = strings.TrimRight(line, " "); headings != nil && p.width() > 0 {
			line = text.Shorten(line, p.width()-(cells(line)-utf8.RuneCountInString(line)))
		}
		return line
	}
	if headings != nil {
		p.heading("%s", render(headings))
	}
	for _, row := range rows {
		p.line("%s", render(row))
	}
}

// cells returns how wide a text is on a terminal.
func cells(s string) (count int) {
	for _, r := range s {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			count += 2
		} else if !unicode.Is(unicode.Mn, r) {
			count++
		}
	}
	return count
}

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
		b.next, b.drawn = time.Now().Add(redrawInterval), true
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
