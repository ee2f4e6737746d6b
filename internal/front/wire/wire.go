// Package wire frames JSON-RPC messages, as lines for MCP and under headers for LSP. A bad
// frame costs that message and never the connection.
package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"unicode"
)

// MaxMessageSize is the most that is read of one message, in bytes.
const MaxMessageSize = 64 << 20

// Framing is a way to delimit messages.
type Framing uint8

// The framings.
const (
	Lines Framing = iota
	Headers
)

// BadFrame is a message that was skipped. The stream can be read further.
type BadFrame struct {
	Reason string
	// Envelope is what could be learned of a message that is too large. Its long strings are empty.
	Envelope
}

func (b BadFrame) Error() string { return b.Reason }

// Response returns the error to send for it.
func (b BadFrame) Response() []byte {
	if b.IsRequest() {
		return ErrorResponse(b.ID, InvalidRequest, b.Reason)
	}
	return ErrorResponse(nil, InvalidRequest, b.Reason)
}

func tooLarge(o *outline) BadFrame {
	return BadFrame{fmt.Sprintf("the message is over the limit of %d MB", MaxMessageSize>>20), Open(o.kept)}
}

// Stream reads and writes messages. One goroutine may read while any number write.
type Stream struct {
	framing Framing
	in      *bufio.Reader
	// skip is the length of a refused body that has not been passed yet.
	skip int64

	mu         sync.Mutex
	out        io.Writer
	maxWritten int
}

// NewStream wraps two directions of a connection.
func NewStream(framing Framing, in io.Reader, out io.Writer) *Stream {
	return &Stream{framing: framing, in: bufio.NewReaderSize(in, 64<<10), out: out, maxWritten: MaxMessageSize}
}

// Read returns the next message. Any error but a BadFrame ends the stream.
func (s *Stream) Read() ([]byte, error) {
	if s.framing == Headers {
		return s.readWithHeaders()
	}
	for {
		line, err := s.readLine()
		line = bytes.TrimFunc(line, isPadding)
		if err != nil || len(line) > 0 {
			return line, err
		}
	}
}

func isPadding(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }

func (s *Stream) readLine() (line []byte, err error) {
	var skipped outline
	for size := 0; ; {
		piece, err := s.in.ReadSlice('\n')
		size += len(piece)
		if size <= MaxMessageSize {
			line = append(line, piece...)
		} else {
			_, _ = skipped.Write(line)
			_, _ = skipped.Write(piece)
			line = nil
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case size > MaxMessageSize:
			return nil, tooLarge(&skipped)
		case size > 0:
			return line, nil
		default:
			return nil, err
		}
	}
}

func (s *Stream) readWithHeaders() ([]byte, error) {
	if s.skip > 0 {
		var skipped outline
		if _, err := io.CopyN(&skipped, s.in, s.skip); err != nil {
			return nil, err
		}
		s.skip = 0
		if bad := tooLarge(&skipped); bad.Method != "" { // the first refusal could not say which message it meant
			return nil, bad
		}
	}
	const header = "content-length:"
	length, started := int64(-1), false
	for {
		line, err := s.readLine()
		if err != nil {
			return nil, err
		}
		line = bytes.ToLower(bytes.TrimSpace(line))
		if len(line) > 0 {
			started = true
			// After a body that was longer than it claimed, the header is not at the start.
			if i := bytes.LastIndex(line, []byte(header)); i >= 0 {
				value := bytes.TrimSpace(line[i+len(header):])
				length, err = strconv.ParseInt(string(value), 10, 64)
				if err != nil {
					length = -1
				}
			}
		} else if started {
			break
		}
	}
	switch {
	case length < 0:
		return nil, BadFrame{Reason: "the message has no valid Content-Length header"}
	case length > MaxMessageSize:
		s.skip = length // later, so that the refusal does not wait for it
		return nil, tooLarge(&outline{})
	}
	body := make([]byte, length)
	_, err := io.ReadFull(s.in, body)
	return body, err
}

// Write sends one message. A response that is over the limit becomes an error, and any other is dropped.
func (s *Stream) Write(message []byte) error {
	if len(message) > s.maxWritten {
		envelope := Open(message)
		if envelope.Method != "" {
			return nil
		}
		message = ErrorResponse(envelope.ID, InternalError, fmt.Sprintf("the answer is over the limit of %d MB", MaxMessageSize>>20))
	}
	var frame []byte
	if s.framing == Headers {
		frame = append(fmt.Appendf(nil, "Content-Length: %d\r\n\r\n", len(message)), message...)
	} else {
		frame = append(message[:len(message):len(message)], '\n')
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.out.Write(frame)
	return err
}

// Envelope is the part of a JSON-RPC message that routing needs.
type Envelope struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

// Open returns a message's envelope, which is empty if the message is malformed.
func Open(message []byte) Envelope {
	var envelope Envelope
	if json.Unmarshal(message, &envelope) != nil {
		return Envelope{}
	}
	if string(envelope.ID) == "null" {
		envelope.ID = nil
	}
	return envelope
}

// IsRequest reports a message that needs a response.
func (e Envelope) IsRequest() bool { return e.ID != nil && e.Method != "" }

// The JSON-RPC error codes that framing and routing give.
const (
	ParseError     = -32700
	InvalidRequest = -32600
	InternalError  = -32603
)

// ErrorResponse returns an error for the request with an id, which may be nil.
func ErrorResponse(id json.RawMessage, code int, message string) []byte {
	return Response(id, "error", map[string]any{"code": code, "message": message})
}

// Response returns a message with an id and one more member, "result" or "error".
func Response(id json.RawMessage, member string, value any) []byte {
	encoded, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, member: value}) // plain data
	return encoded
}
