package daemon

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"sync"
	"time"

	"xfile/internal/front/wire"
)

// drainTimeout is how long answers may still come after the client's input has ended.
const drainTimeout = 10 * time.Second

// resumer knows enough of a protocol to move a client to a new server.
type resumer interface {
	// Observe notes a message from the client, and reports whether more may follow.
	Observe(envelope wire.Envelope, message []byte) bool
	// Missed returns what to tell the server in the place of a message that was skipped, or nil.
	Missed(envelope wire.Envelope) []byte
	// Replay returns the messages that bring a new server up to date. Some may be nil.
	Replay() [][]byte
	// MayRepeat reports a request that is safe to send twice.
	MayRepeat(request wire.Envelope) bool
	// Interrupted returns the response to a request whose server died.
	Interrupted(request wire.Envelope) []byte
}

// server is a connection to whatever does the work.
type server interface {
	io.ReadWriteCloser
	CloseWrite() error
}

// forwarder passes messages between a client and a server, and replaces a server that
// dies, which agent clients do not.
type forwarder struct {
	framing wire.Framing
	client  *wire.Stream
	connect func(first wire.Envelope) server
	// wasStopped reports that the server ended on purpose, and has no successor. An audience needs it.
	wasStopped func() bool

	// sendMu keeps messages to the server in order. It guards the fields below.
	sendMu  sync.Mutex
	resumer resumer
	link    *link // nil until the next message needs one
	ending  bool

	rejoinDelay time.Duration
	rejoinTimer *time.Timer
}

type link struct {
	server server
	stream *wire.Stream
	done   chan struct{}

	mu       sync.Mutex
	inFlight []*request
}

type request struct {
	wire.Envelope
	message []byte
	// repeated is set if an earlier server died with it, and undelivered if this one never got it.
	repeated, undelivered bool
}

// replayID marks the responses to a repeated handshake, which the client must not see.
var replayID = json.RawMessage(`"xfile-replay"`)

func newForwarder(framing wire.Framing, in io.Reader, out io.Writer, r resumer, connect func(wire.Envelope) server) *forwarder {
	return &forwarder{framing: framing, client: wire.NewStream(framing, in, out), resumer: r, connect: connect}
}

func (f *forwarder) connectNow() {
	f.sendMu.Lock()
	defer f.sendMu.Unlock()
	f.ensureLink(wire.Envelope{}, nil)
}

// run forwards until the client's input ends.
func (f *forwarder) run() error {
	defer f.drain()
	for {
		message, err := f.client.Read()
		if bad, ok := errors.AsType[wire.BadFrame](err); ok {
			_ = f.client.Write(bad.Response())
			message = f.resumer.Missed(bad.Envelope)
			if message == nil {
				continue
			}
		} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		} else if err != nil {
			return err
		}
		if !f.forward(&request{Envelope: wire.Open(message), message: message}) {
			return nil
		}
	}
}

func (f *forwarder) forward(r *request) (more bool) {
	f.sendMu.Lock()
	defer f.sendMu.Unlock()
	f.ensureLink(r.Envelope, nil)
	f.link.send(r)
	if r.Method != "" {
		f.rejoinDelay = 0
	}
	f.ending = !f.resumer.Observe(r.Envelope, r.message)
	return !f.ending
}

func (f *forwarder) drain() {
	f.sendMu.Lock()
	l := f.link
	f.ending = true
	f.sendMu.Unlock()
	if l != nil {
		_ = l.server.CloseWrite()
		select {
		case <-l.done:
		case <-time.After(drainTimeout):
		}
	}
}

// ensureLink connects if need be, replays the handshake, and sends the requests to repeat.
func (f *forwarder) ensureLink(first wire.Envelope, repeat []*request) {
	if f.link != nil {
		return
	}
	s := f.connect(first)
	f.link = &link{server: s, stream: wire.NewStream(f.framing, s, s), done: make(chan struct{})}
	go f.receive(f.link)
	for _, message := range f.resumer.Replay() {
		// The client may still be waiting for the response to the handshake itself.
		if i := slices.IndexFunc(repeat, func(r *request) bool { return bytes.Equal(r.message, message) }); i >= 0 {
			f.link.send(repeat[i])
			repeat = slices.Delete(repeat, i, i+1)
		} else if message != nil {
			_ = f.link.stream.Write(withReplayID(message)) // receive notices a dead server
		}
	}
	for _, r := range repeat {
		f.link.send(r)
	}
}

func withReplayID(message []byte) []byte {
	var members map[string]json.RawMessage
	if json.Unmarshal(message, &members) != nil || members["id"] == nil {
		return message
	}
	members["id"] = replayID
	rewritten, _ := json.Marshal(members) // it was decoded from JSON
	return rewritten
}

// send is called with sendMu held.
func (l *link) send(r *request) {
	if r.IsRequest() {
		l.mu.Lock()
		l.inFlight = append(l.inFlight, r)
		l.mu.Unlock()
	}
	r.undelivered = l.stream.Write(r.message) != nil
}

func (l *link) answered(id json.RawMessage) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// The server may spell an id differently, as with 1.0 or an escaped letter.
	var answer any
	_ = json.Unmarshal(id, &answer)
	if i := slices.IndexFunc(l.inFlight, func(r *request) bool {
		var asked any
		return bytes.Equal(r.ID, id) || json.Unmarshal(r.ID, &asked) == nil && reflect.DeepEqual(asked, answer)
	}); i >= 0 {
		l.inFlight = slices.Delete(l.inFlight, i, i+1)
	}
}

func (f *forwarder) receive(l *link) {
	defer close(l.done)
	listener, _ := f.resumer.(audience)
	for {
		message, err := l.stream.Read()
		envelope := wire.Open(message)
		if err != nil || !json.Valid(message) { // the last may be cut short
			break
		}
		if envelope.Method == "" && envelope.ID != nil {
			if bytes.Equal(envelope.ID, replayID) {
				continue
			}
			l.answered(envelope.ID)
		} else if listener != nil {
			listener.Told(envelope)
		}
		_ = f.client.Write(message) // if the client is gone, its input ends too
	}
	_ = l.server.Close()
	f.replace(l)
}

// replace repeats, once, what a dead server left unanswered, and fails what cannot be repeated.
func (f *forwarder) replace(dead *link) {
	f.sendMu.Lock()
	defer f.sendMu.Unlock()
	f.link = nil
	if listener, ok := f.resumer.(audience); ok && !f.ending {
		for _, message := range listener.Retract() {
			_ = f.client.Write(message)
		}
		f.planRejoin()
	}
	var repeat []*request
	for _, r := range dead.inFlight {
		if !f.ending && !r.repeated && (r.undelivered || f.resumer.MayRepeat(r.Envelope)) {
			r.repeated, repeat = true, append(repeat, r)
		} else {
			_ = f.client.Write(f.resumer.Interrupted(r.Envelope))
		}
	}
	if len(repeat) > 0 {
		f.ensureLink(repeat[0].Envelope, repeat)
	}
}
