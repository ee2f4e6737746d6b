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

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// ErrBinary reports content that is not text in any encoding we read.
var ErrBinary = errors.New("binary content")

// headSize is how much of a file decides its encoding; git looks as far.
const headSize = 8000

// Declaration finds the name of the encoding that a file declares in its first
// bytes, or "".
type Declaration func(head []byte) string

// Decode returns content as clean text. The result may share content's memory.
func Decode(content []byte, declared Declaration) ([]byte, error) {
	source, skip, err := detect(content[:min(len(content), headSize)], declared)
	if err != nil {
		return nil, err
	}
	content = content[skip:]
	if source == nil && bytes.IndexByte(content, '\r') < 0 && utf8.Valid(content) {
		return content, nil
	}
	clean, _, err := transform.Bytes(pipeline(source), content)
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
	source, skip, err := detect(head, declared)
	if err != nil {
		return nil, err
	}
	if _, err := buffered.Discard(skip); err != nil {
		return nil, err
	}
	return transform.NewReader(buffered, pipeline(source)), nil
}

func pipeline(source encoding.Encoding) transform.Transformer {
	if source == nil {
		return cleaner{}
	}
	return transform.Chain(source.NewDecoder(), cleaner{})
}

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
)

// UTF-32 comes first because its little-endian mark starts with UTF-16's.
var byteOrderMarks = []struct {
	mark   string
	source encoding.Encoding
}{
	{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{"\xff\xfe", utf16LE},
	{"\xfe\xff", utf16BE},
	{"\xef\xbb\xbf", nil},
}

// detect returns a nil encoding for UTF-8, and the length of the byte order mark.
func detect(head []byte, declared Declaration) (source encoding.Encoding, skip int, err error) {
	for _, bom := range byteOrderMarks {
		if bytes.HasPrefix(head, []byte(bom.mark)) {
			return bom.source, len(bom.mark), nil
		}
	}
	if bytes.IndexByte(head, 0) >= 0 {
		if source = unmarkedUTF16(head); source == nil {
			return nil, 0, ErrBinary
		}
		return source, 0, nil
	}
	if declared != nil {
		source = named(declared(head))
	}
	return source, 0, nil
}

// unmarkedUTF16 recognises UTF-16 that is mostly printable ASCII, as code is.
func unmarkedUTF16(head []byte) encoding.Encoding {
	var little, big int
	for i := 0; i+1 < len(head); i += 2 {
		switch a, b := head[i], head[i+1]; {
		case a == 0 && b == 0:
			return nil
		case b == 0 && printable(a):
			little++
		case a == 0 && printable(b):
			big++
		}
	}
	switch most := len(head) / 2 * 3 / 4; {
	case little > most:
		return utf16LE
	case big > most:
		return utf16BE
	}
	return nil
}

func printable(b byte) bool { return b >= ' ' && b < 0x7f || b == '\n' || b == '\r' || b == '\t' }

// Spellings in coding lines that neither the web's nor IANA's list has.
var encodingAliases = map[string]string{
	"latin-1": "latin1", "latin": "latin1", "latin-2": "latin2", "latin-9": "iso-8859-15", "latin9": "iso-8859-15",
	"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5", "cp874": "windows-874",
	"eucjp": "euc-jp", "euckr": "euc-kr", "mac-roman": "macintosh", "macroman": "macintosh",
	"mac-cyrillic": "x-mac-cyrillic", "ascii": "utf-8", "us-ascii": "utf-8",
}

func named(name string) encoding.Encoding {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	if alias, ok := encodingAliases[name]; ok {
		name = alias
	}
	// A declaration that could be read as ASCII is not in UTF-16, whatever it says.
	if name == "" || strings.HasPrefix(name, "utf") {
		return nil
	}
	if source, err := htmlindex.Get(name); err == nil {
		return source
	}
	source, _ := ianaindex.IANA.Encoding(name)
	return source
}

// cleaner ends lines with LF, and reads each byte that is not UTF-8 as
// Windows-1252, which is what a stray one nearly always is.
type cleaner struct{ transform.NopResetter }

func (cleaner) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		r, size := rune(src[read]), 1
		switch {
		case r == '\r':
			if read+1 == len(src) && !atEOF {
				return written, read, transform.ErrShortSrc
			}
			if r = '\n'; read+1 < len(src) && src[read+1] == '\n' {
				size = 2
			}
		case r >= utf8.RuneSelf:
			if !atEOF && !utf8.FullRune(src[read:]) {
				return written, read, transform.ErrShortSrc
			}
			if r, size = utf8.DecodeRune(src[read:]); size == 1 {
				r = charmap.Windows1252.DecodeByte(src[read])
			}
		}
		if written+utf8.RuneLen(r) > len(dst) {
			return written, read, transform.ErrShortDst
		}
		written += utf8.EncodeRune(dst[written:], r)
		read += size
	}
	return written, read, nil
}
