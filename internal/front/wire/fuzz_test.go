package wire_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"xfile/internal/front/wire"
)

// How the bytes arrive cannot matter, and what was read can be written and read again.
func FuzzFraming(f *testing.F) {
	for _, seed := range []string{
		"{}\n\n[1]\r\n", "\ufeff{}", "\ufeff\ufeff{}\n", "Content-Length: 2\r\n\r\n{}Content-Length: 0\r\n\r\n",
		"Content-Length: -1\r\n\r\nx", "Content-Length: 9223372036854775807\r\n\r\n", "Content-Length: 60000000\n\n{",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		for _, framing := range []wire.Framing{wire.Lines, wire.Headers} {
			messages := readAll(framing, strings.NewReader(input))
			if trickled := readAll(framing, iotest.OneByteReader(strings.NewReader(input))); !slices.Equal(trickled, messages) {
				t.Fatalf("at once %q, byte by byte %q", messages, trickled)
			}
			var passed bytes.Buffer
			onward := wire.NewStream(framing, nil, &passed)
			for _, message := range messages {
				_ = onward.Write([]byte(message))
			}
			if again := readAll(framing, &passed); !slices.Equal(again, messages) {
				t.Fatalf("read %q, and after passing them on %q", messages, again)
			}
		}
	})
}
