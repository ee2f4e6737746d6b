// Package window reads some numbered lines of a file, as many as fit in a limit of tokens.
// It streams the file, so that a huge one costs no memory.
package window

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"xfile/analysis"
	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/internal/base/tokens"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
)

// maxLineBytes is how much of one line is shown. Longer ones are data or minified code.
const maxLineBytes = 4000

// Window is some numbered lines of a file.
type Window struct {
	Shown related.Lines
	// CutShort is set if the limit of tokens left out some of the lines that were wanted.
	CutShort bool

	path  string
	lines []string
	// total counts all the lines of the file.
	total int
	// counted is how many of the lines have had their tokens counted.
	counted int
	// room is the tokens that are left, if each byte of the other lines were a token.
	room int
}

// String returns the lines under a heading.
func (w *Window) String() string {
	if w.total == 0 {
		return fmt.Sprintf("==== File: %s (empty) ====\n", w.path)
	}
	heading := fmt.Sprintf("==== File: %s (lines %d-%d of %d) ====\n", w.path, w.Shown.First, w.Shown.Last, w.total)
	return heading + strings.Join(w.lines, "")
}

// Read returns the wanted lines of a text file. The first of them is kept even if it is over the limit.
func Read(ctx context.Context, place workspace.Place, wanted related.Lines, tokenLimit int) (*Window, error) {
	file, _, err := place.Tree.Open(place.Path)
	if err != nil {
		return nil, place.Explain(err)
	}
	defer func() { _ = file.Close() }()
	decoded, err := analysis.NewTextReader(place.Path, file)
	if errors.Is(err, analysis.ErrBinary) {
		return nil, fault.New(fault.InvalidArgument, "%s is a binary file, or UTF-16 without a byte order mark", place.Path).
			With("path", place.Path).Suggest("Only text files can be read. If this is one, save it as UTF-8.")
	}
	if err != nil {
		return nil, place.Explain(err)
	}
	w := &Window{path: place.Path, room: tokenLimit}
	if err := w.fill(ctx, decoded, wanted); err != nil {
		return nil, place.Explain(err)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	lastOffset := max(w.total, 1)
	if wanted.First > lastOffset {
		length := text.Count(w.total, "line")
		return nil, fault.New(fault.InvalidArgument, "offset %d is past the end of %s, which has %s", wanted.First, place.Path, length).
			With("field", "offset").Suggest("Pass an offset from 1 to %d.", lastOffset)
	}
	w.Shown = related.Lines{First: wanted.First, Last: wanted.First + len(w.lines) - 1}
	return w, nil
}

// fill goes on to the end of the file, since the heading says how many lines there are.
func (w *Window) fill(ctx context.Context, content io.Reader, wanted related.Lines) error {
	reader := bufio.NewReaderSize(content, 64<<10)
	for number := 1; ctx.Err() == nil; number++ {
		keep := wanted.First <= number && number <= wanted.Last && !w.CutShort
		line, err := nextLine(reader, keep)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		w.total = number
		if keep {
			w.add(strconv.Itoa(number) + "\t" + line + "\n")
		}
	}
	return nil
}

// add appends a line if there is room. Counting tokens is slow, so it waits until the bytes no longer prove that they fit.
func (w *Window) add(line string) {
	w.lines = append(w.lines, line)
	w.room -= len(line)
	if w.room < 0 {
		uncounted := strings.Join(w.lines[w.counted:], "")
		w.room += len(uncounted) - tokens.Count(uncounted)
		w.counted = len(w.lines)
	}
	if w.room < 0 && len(w.lines) > 1 {
		w.lines = w.lines[:len(w.lines)-1]
		w.CutShort = true
	}
}

// nextLine consumes a line. If it is to be kept, it returns it without its end.
func nextLine(reader *bufio.Reader, keep bool) (string, error) {
	piece, err := reader.ReadSlice('\n')
	if len(piece) == 0 && err != nil {
		return "", err
	}
	piece = bytes.TrimSuffix(piece, []byte("\n"))
	var line string
	if keep {
		line = startOf(piece)
	}
	length := len(piece)
	for errors.Is(err, bufio.ErrBufferFull) {
		piece, err = reader.ReadSlice('\n')
		length += len(bytes.TrimSuffix(piece, []byte("\n")))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	if keep && length > len(line) {
		line += fmt.Sprintf("… [line cut: %d more bytes]", length-len(line))
	}
	return line, nil
}

// startOf returns up to maxLineBytes of a line, in whole characters.
func startOf(line []byte) string {
	end := min(len(line), maxLineBytes)
	for end < len(line) && !utf8.RuneStart(line[end]) {
		end--
	}
	return string(line[:end])
}
