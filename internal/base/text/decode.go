// Package text turns files as people save them into UTF-8 with LF line ends,
// so that nothing above it has to know about encodings.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

// ErrBinary reports content that has a NUL byte and no byte order mark.
var ErrBinary = errors.New("it is not text, or is UTF-16 without a byte order mark")

// headSize is how much of a file decides its encoding; git looks as far.
const headSize = 8000

// Declaration finds the name of the encoding that a file declares in its first
// bytes, or "".
type Declaration func(head []byte) string

// Decode returns content as clean text. The result may share content's memory.
func Decode(content []byte, declared Declaration) ([]byte, error) {
	decoder, err := decoderFor(content[:min(len(content), headSize)], declared)
	if err != nil {
		return nil, err
	}
	isClean := decoder == nil && bytes.IndexByte(content, '\r') < 0 && utf8.Valid(content)
	if isClean {
		return content, nil
	}
	clean, _, err := transform.Bytes(thenClean(decoder), content)
	return clean, err
}

// Clean is Decode for text that someone else has decoded.
func Clean(decoded string) string {
	decoded = strings.TrimPrefix(decoded, "\ufeff")
	if !strings.Contains(decoded, "\r") && utf8.ValidString(decoded) {
		return decoded
	}
	clean, _, _ := transform.String(cleaner{}, decoded) // the cleaner accepts any input
	return clean
}

// NewReader is Decode for content too large to hold.
func NewReader(r io.Reader, declared Declaration) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	head, err := buffered.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	decoder, err := decoderFor(head, declared)
	if err != nil {
		return nil, err
	}
	return transform.NewReader(buffered, thenClean(decoder)), nil
}

// thenClean passes the output of a decoder, which may be nil, through the cleaner.
func thenClean(decoder transform.Transformer) transform.Transformer {
	if decoder == nil {
		return cleaner{}
	}
	return transform.Chain(decoder, cleaner{})
}

// cleaner ends lines with LF, and reads each byte that is not UTF-8 as
// Windows-1252, which is what a stray one nearly always is.
type cleaner struct{ transform.NopResetter }

func (cleaner) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		rest := src[read:]
		char, size := rune(rest[0]), 1
		switch {
		case char == '\r':
			if len(rest) == 1 && !atEOF { // an LF may follow
				return written, read, transform.ErrShortSrc
			}
			char = '\n'
			if bytes.HasPrefix(rest, []byte("\r\n")) {
				size = 2
			}
		case char >= utf8.RuneSelf:
			if !utf8.FullRune(rest) && !atEOF {
				return written, read, transform.ErrShortSrc
			}
			char, size = utf8.DecodeRune(rest)
			if size == 1 {
				char = charmap.Windows1252.DecodeByte(rest[0])
			}
		}
		if written+utf8.RuneLen(char) > len(dst) {
			return written, read, transform.ErrShortDst
		}
		written += utf8.EncodeRune(dst[written:], char)
		read += size
	}
	return written, read, nil
}
