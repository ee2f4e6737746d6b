package ops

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

// window is some numbered lines of a file.
type window struct {
	path     string
	lines    []string
	shown    related.Lines
	total    int
	cutShort bool

	// room is the tokens left if each byte of the uncounted lines were one.
	room, counted int
}

func (w *window) String() string {
	if w.total == 0 {
		return fmt.Sprintf("==== File: %s (empty) ====\n", w.path)
	}
	return fmt.Sprintf("==== File: %s (lines %d-%d of %d) ====\n%s", w.path, w.shown.First, w.shown.Last, w.total, strings.Join(w.lines, ""))
}

// add appends a line if there is room. It counts tokens only once bytes cannot prove that.
func (w *window) add(line string) {
	w.lines, w.room = append(w.lines, line), w.room-len(line)
	if w.room < 0 {
		uncounted := strings.Join(w.lines[w.counted:], "")
		w.room, w.counted = w.room+len(uncounted)-tokens.Count(uncounted), len(w.lines)
	}
	if w.room < 0 && len(w.lines) > 1 {
		w.lines, w.cutShort = w.lines[:len(w.lines)-1], true
	}
}

// readWindow streams the file, so that a huge one costs no memory.
func readWindow(ctx context.Context, place workspace.Place, wanted related.Lines, tokenLimit int) (*window, error) {
	file, _, err := place.Tree.Open(place.Path)
	if err != nil {
		return nil, place.Explain(err)
	}
	defer func() { _ = file.Close() }()
	decoded, err := analysis.NewTextReader(place.Path, file)
	if errors.Is(err, analysis.ErrBinary) {
		return nil, fault.New(fault.InvalidArgument, "%s is a binary file", place.Path).With("path", place.Path).Suggest("Only text files can be read.")
	} else if err != nil {
		return nil, place.Explain(err)
	}
	w := &window{path: place.Path, room: tokenLimit}
	reader := bufio.NewReaderSize(decoded, 64<<10)
	for ctx.Err() == nil {
		keep := wanted.First <= w.total+1 && w.total < wanted.Last && !w.cutShort
		line, err := nextLine(reader, keep)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, place.Explain(err)
		}
		if w.total++; keep {
			w.add(strconv.Itoa(w.total) + "\t" + line + "\n")
		}
	}
	if wanted.First > max(w.total, 1) && ctx.Err() == nil {
		return nil, fault.New(fault.InvalidArgument, "offset %d is past the end of %s, which has %s", wanted.First, place.Path, text.Count(w.total, "line")).
			With("field", "offset").Suggest("Pass an offset from 1 to %d.", max(w.total, 1))
	}
	w.shown = related.Lines{First: wanted.First, Last: wanted.First + len(w.lines) - 1}
	return w, ctx.Err()
}

// nextLine consumes a line. If it is to be kept, it returns it without its end.
func nextLine(reader *bufio.Reader, keep bool) (string, error) {
	var line string
	length := 0
	for {
		piece, err := reader.ReadSlice('\n')
		if len(piece) == 0 && length == 0 && err != nil {
			return "", err
		}
		piece = bytes.TrimSuffix(piece, []byte("\n"))
		if keep && length == 0 {
			end := min(len(piece), maxLineBytes)
			for end < len(piece) && !utf8.RuneStart(piece[end]) {
				end--
			}
			line = string(piece[:end])
		}
		if length += len(piece); errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		if keep && length > len(line) {
			line += fmt.Sprintf("… [line cut: %d more bytes]", length-len(line))
		}
		return line, nil
	}
}
