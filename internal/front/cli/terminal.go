package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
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
	widths := columnWidths(rows, headings)
	if headings == nil { // it is a part of what is above it
		for _, row := range rows {
			p.line("%s", strings.TrimRight("  "+align(row, widths), " "))
		}
		return
	}
	p.heading("%s", p.fit(align(headings, widths)))
	for _, row := range rows {
		p.line("%s", p.fit(align(row, widths)))
	}
}

// columnWidths has 0 for a column whose cells are all empty.
func columnWidths(rows [][]string, headings []string) map[int]int {
	const widest = 48
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = min(widest, max(widths[i], cells(cell)))
		}
	}
	for i, heading := range headings {
		if widths[i] > 0 {
			widths[i] = max(widths[i], len(heading))
		}
	}
	return widths
}

func align(row []string, widths map[int]int) string {
	var padded []string
	for i, cell := range row {
		if widths[i] > 0 {
			padded = append(padded, cell+strings.Repeat(" ", max(0, widths[i]-cells(cell))))
		}
	}
	return strings.TrimRight(strings.Join(padded, "  "), " ")
}

// fit shortens a line to the terminal's width, if there is one.
func (p *printer) fit(line string) string {
	columns := p.width()
	if columns == 0 {
		return line
	}
	extraCells := cells(line) - utf8.RuneCountInString(line) // those of wide characters
	return text.Shorten(line, columns-extraCells)
}

func showWarnings(out *printer, warnings []string) {
	for _, warning := range warnings {
		out.line("Warning: %s", warning)
	}
}

func showNote(out *printer, note string) {
	if note != "" {
		out.line("Note: %s", note)
	}
}

// prefixed returns "" for an empty value.
func prefixed(prefix, value string) string {
	if value == "" {
		return ""
	}
	return prefix + value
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
