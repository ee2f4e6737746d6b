package lspserver

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"xfile/internal/front/wire"
)

// stream answers malformed messages itself. The library's streams would end the connection.
type stream struct {
	frames *wire.Stream
	closed atomic.Bool
	// pending counts the requests that have no response yet, and answered hears of each write.
	pending  atomic.Int64
	answered chan struct{}
}

// maxPending holds back a client that sends faster than it reads. It is generous, since
// cancellations wait too.
const maxPending = 128

func newStream(frames *wire.Stream) *stream {
	return &stream{frames: frames, answered: make(chan struct{}, 1)}
}

func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for !s.closed.Load() {
		if s.pending.Load() >= maxPending {
			select {
			case <-s.answered:
			case <-ctx.Done():
				return nil, 0, ctx.Err()
			}
			continue
		}
		frame, err := s.frames.Read()
		if bad, ok := errors.AsType[wire.BadFrame](err); ok {
			_ = s.frames.Write(bad.Response())
			continue
		} else if err != nil {
			break
		}
		if !json.Valid(frame) {
			_ = s.frames.Write(wire.ErrorResponse(nil, wire.ParseError, "the message is not valid JSON"))
			continue
		}
		message, err := jsonrpc2.DecodeMessage(frame)
		if err != nil {
			reason := "the message is not JSON-RPC 2.0: " + err.Error()
			_ = s.frames.Write(wire.ErrorResponse(wire.Open(frame).ID, wire.InvalidRequest, reason))
			continue
		}
		if _, isCall := message.(*jsonrpc2.Call); isCall {
			s.pending.Add(1)
		}
		return message, int64(len(frame)), nil
	}
	s.finishPending()
	return nil, 0, io.EOF
}

// finishPending lets a client that has closed its output still get its answers.
func (s *stream) finishPending() {
	for timeout := time.After(drainTime); s.pending.Load() > 0; {
		select {
		case <-s.answered:
		case <-timeout:
			return
		}
	}
}

const drainTime = 2 * time.Second

func (s *stream) Write(_ context.Context, message jsonrpc2.Message) (int64, error) {
	frame, err := jsonrpc2.EncodeMessage(message)
	if err == nil {
		err = s.frames.Write(frame)
	}
	if wire.Open(frame).Method == "" { // the library's type for a response is private
		s.pending.Add(-1)
	}
	if err != nil { // the library writes nothing more
		s.closed.Store(true)
	}
	select {
	case s.answered <- struct{}{}:
	default:
	}
	return int64(len(frame)), err
}

func (s *stream) Close() error {
	s.closed.Store(true)
	return nil
}

type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
