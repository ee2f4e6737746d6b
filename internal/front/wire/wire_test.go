package wire_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xfile/internal/front/wire"
)

type filler struct{}

func (filler) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'x'
	}
	return len(p), nil
}

func readAll(framing wire.Framing, parts ...io.Reader) (got []string) {
	stream := wire.NewStream(framing, io.MultiReader(parts...), io.Discard)
	for {
		message, err := stream.Read()
		if bad, ok := errors.AsType[wire.BadFrame](err); ok {
			message = []byte("bad: " + bad.Reason + string(bad.ID) + string(bad.Params))
		} else if err != nil {
			return got
		}
		got = append(got, string(message))
	}
}

const tooLarge = "bad: the message is over the limit of 64 MB"

func oversized() io.Reader { return io.LimitReader(filler{}, wire.MaxMessageSize+1) }

func TestLines(t *testing.T) {
	got := readAll(wire.Lines, strings.NewReader("\ufeff{}\r\n\n  \n"), oversized(), strings.NewReader("\n[1]\n\"last\""))
	if diff := cmp.Diff([]string{"{}", tooLarge, "[1]", `"last"`}, got); diff != "" {
		t.Error(diff)
	}
}

func TestHeaders(t *testing.T) {
	got := readAll(wire.Headers,
		strings.NewReader("content-length:2\nContent-Type: x\n\n{}"+"Content-Length: many\r\n\r\n{lost}"+"Content-Length: 3\r\n\r\n[1]"),
		strings.NewReader(fmt.Sprintf("Content-Length: %d\r\n\r\n", wire.MaxMessageSize+1)), oversized(),
		strings.NewReader("Content-Length: 3\r\n\r\n[2]"))
	if diff := cmp.Diff([]string{"{}", "bad: the message has no valid Content-Length header", "[1]", tooLarge, "[2]"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAMessagePastTheLimitIsKnownByItsOutline(t *testing.T) {
	head, tail := `{"params":{"text":"\"\\`, `\\\"","uri":"a\"b\\"},"method":"m","id":7}`
	want := tooLarge + `7{"text":"","uri":"a\"b\\"}`
	if diff := cmp.Diff([]string{want}, readAll(wire.Lines, strings.NewReader(head), oversized(), strings.NewReader(tail))); diff != "" {
		t.Error(diff)
	}
	head = fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(head+tail)+wire.MaxMessageSize+1, head)
	if diff := cmp.Diff([]string{tooLarge, want}, readAll(wire.Headers, strings.NewReader(head), oversized(), strings.NewReader(tail))); diff != "" {
		t.Error(diff)
	}
}
