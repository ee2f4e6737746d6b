package daemon

import (
	"math/rand/v2"
	"time"

	"xfile/internal/front/wire"
)

// audience is a resumer whose client is told things without asking, and so needs a server
// even while it is silent.
type audience interface {
	// Told notes a message from the server.
	Told(envelope wire.Envelope)
	// Retract returns the messages that take back what a dead server has left on display.
	Retract() [][]byte
}

// The wait doubles until the client speaks, in case its own buffers are what kills each server.
const (
	firstRejoinDelay = 250 * time.Millisecond
	lastRejoinDelay  = time.Minute
	// stoppedPoll is how often a client looks for a new process after `xfile stop`.
	stoppedPoll = 2 * time.Second
)

// planRejoin is called with sendMu held. The random part lets one editor start the process for all.
func (f *forwarder) planRejoin() {
	f.rejoinDelay = min(max(2*f.rejoinDelay, firstRejoinDelay), lastRejoinDelay)
	if f.rejoinTimer == nil {
		f.rejoinTimer = time.AfterFunc(lastRejoinDelay, f.rejoin)
	}
	f.rejoinTimer.Reset(f.rejoinDelay + rand.N(f.rejoinDelay))
}

func (f *forwarder) rejoin() {
	f.sendMu.Lock()
	defer f.sendMu.Unlock()
	switch {
	case f.ending || f.link != nil:
	case f.wasStopped():
		f.rejoinTimer.Reset(stoppedPoll)
	default:
		f.ensureLink(wire.Envelope{}, nil)
	}
}
