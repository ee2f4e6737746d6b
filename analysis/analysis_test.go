package analysis_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"xfile/analysis"
)

func describe(t *testing.T, path string, content []byte) (lines []string) {
	t.Helper()
	file, err := analysis.Open(path, content)
	if err != nil {
		t.Fatal(err)
	}
	declarations, err := file.Declarations()
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range declarations {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%d %s | %s", d.Line, d.Signature, d.Doc)))
	}
	return lines
}

func TestPythonSignatures(t *testing.T) {
	got := describe(t, "a.py", []byte(`import os
LIMIT: int = 3
"""How many."""
TABLE = {
    "a": 1,  # first
}
async def fetch[T](
    url: str,  # where
    *,
    retry: tuple[
        int, int,
    ] = (1, 2),
) -> T:
    """Fetch a page.

    More words.
    """
    local = 1
@decorated
class Client(Base, metaclass=Meta):
    def __init__(self, host: str):
        self.host = host
        self.host = None
    @property
    def name(self) -> str: ...
    @name.setter
    def name(self, value): ...
    @overload
    def get(self, a: int): ...
    def get(self, a, text="`+strings.Repeat("x", 80)+`"): ...
    @classmethod
    def make(cls): ...
`))
	want := []string{
		"2 LIMIT: int = 3 | How many.",
		`4 TABLE = { "a": 1, } |`,
		"7 async def fetch[T](url: str, *, retry: tuple[int, int] = (1, 2)) -> T | Fetch a page.\n\nMore words.",
		"20 class Client(Base, metaclass=Meta) |",
		"21 def Client.__init__(self, host: str) |",
		"22 Client.host: str |",
		"25 @property Client.name -> str |",
		`30 def Client.get(self, a, text="xxxxxxxxxxxxxxxxxxxxxxxxxxxx…) |`,
		"32 @classmethod def Client.make(cls) |",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestGoSignatures(t *testing.T) {
	got := describe(t, "a.go", []byte(`package a

// Limit is how many.
const Limit = 3

// Cart holds items.
type Cart[T any] struct {
	// Items are in order.
	Items []T
}

// Add adds one.
//
//go:noinline
func (c *Cart[T]) Add(
	item T, // which
	n int,
) error {
	local := 1
}

type Sizer interface{ Size() int }
`))
	want := []string{
		"4 const Limit = 3 | Limit is how many.",
		"7 type Cart[T any] struct | Cart holds items.",
		"9 Cart.Items []T | Items are in order.",
		"15 func (c *Cart[T]) Add(item T, n int) error | Add adds one.",
		"22 type Sizer interface |",
		"22 func Sizer.Size() int |",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	encode := func(e encoding.Encoding, text string) string {
		encoded, err := e.NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	const clean = "#\ndef café():\n    '''Déjà vu.'''\n"
	const cyrillic, kana = "# coding: koi8-r\ndef мир(): ...\n", "#!/bin/python\n# -*- coding: shift_jis -*-\ndef ソ(): ...\n"
	for name, c := range map[string]struct{ saved, text string }{
		"BOM":                    {"\ufeff" + clean, clean},
		"CRLF":                   {strings.ReplaceAll(clean, "\n", "\r\n"), clean},
		"CR":                     {strings.ReplaceAll(clean, "\n", "\r"), clean},
		"Latin-1":                {encode(charmap.ISO8859_1, clean), clean},
		"one Latin-1 byte":       {strings.Replace(clean, "à", "\xe0", 1), clean},
		"UTF-16LE with CRLF":     {encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), strings.ReplaceAll(clean, "\n", "\r\n")), clean},
		"UTF-16BE":               {encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean), clean},
		"BOM and a Latin-1 byte": {"\ufeff" + strings.Replace(clean, "à", "\xe0", 1), clean},
		"UTF-32BE":               {encode(utf32.UTF32(utf32.BigEndian, utf32.UseBOM), clean), clean},
		"UTF-32":                 {encode(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), clean), clean},
		"a coding line":          {encode(charmap.KOI8R, cyrillic), cyrillic},
		"a second coding line":   {encode(japanese.ShiftJIS, kana), kana},
		"an unknown coding":      {"# coding: martian\n" + clean, "# coding: martian\n" + clean},
	} {
		t.Run(name, func(t *testing.T) {
			saved, err := analysis.Open("A.PY", []byte(c.saved))
			if typed, _ := analysis.OpenText("a.py", c.text); err != nil || saved.Key() != typed.Key() {
				t.Errorf("it differs from its text (%v)", err)
			}
			reader, err := analysis.NewTextReader("a.py", iotest.OneByteReader(strings.NewReader(c.saved)))
			if err != nil {
				t.Fatal(err)
			}
			if streamed, _ := io.ReadAll(reader); string(streamed) != c.text {
				t.Errorf("streamed %q", streamed)
			}
		})
	}
}

func TestUTF16WithoutAByteOrderMarkIsRefused(t *testing.T) {
	for _, content := range []string{"x\x00=\x001\x00\n\x00", "\x00x\x00=\x001\x00\n"} {
		if _, err := analysis.Open("a.py", []byte(content)); !errors.Is(err, analysis.ErrBinary) {
			t.Errorf("opening %q: %v", content, err)
		}
		if _, err := analysis.NewTextReader("a.py", strings.NewReader(content)); !errors.Is(err, analysis.ErrBinary) {
			t.Errorf("streaming %q: %v", content, err)
		}
	}
}

func TestOpenRefuses(t *testing.T) {
	for want, file := range map[error]struct {
		path    string
		content []byte
	}{
		analysis.ErrUnsupported: {"a.rb", nil},
		analysis.ErrBinary:      {"a.py", []byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")},
		analysis.ErrTooLarge:    {"a.py", bytes.Repeat([]byte("#"), analysis.MaxFileSize+1)},
	} {
		if _, err := analysis.Open(file.path, file.content); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
