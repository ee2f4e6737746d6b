package hook

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"time"

	"xfile/internal/checkout/workspace"
	"xfile/internal/query/hookanswer"
)

// How long each kind of event may take.
const (
	// toolTime leaves room within a second for a busy machine to start and end the process.
	toolTime = 750 * time.Millisecond
	// startTime lets the baseline come before the first edit, also in a large project.
	startTime = 4 * time.Second
	// stopTime is enough for most first indexes. The time that setup gives the clients is longer.
	stopTime = 20 * time.Second
)

// TimeLimit returns how long the event may take. chosen is the user's own limit, or 0.
func (e *Event) TimeLimit(chosen time.Duration) time.Duration {
	switch {
	case e.kind == sessionStart:
		return max(chosen, startTime)
	case chosen > 0:
		return chosen
	case e.kind == stop:
		return stopTime
	}
	return toolTime
}

// Host is what a hook needs of the command that runs it.
type Host struct {
	// Cache is the user's folder, or "".
	Cache string
	// Roots are those that the event may be about.
	Roots []workspace.Root
	// Call runs an operation on a root, in another process. Several may run at once.
	Call func(root workspace.Root, operation string, arguments []byte) (result string, err error)
}

// answerer deals with one event.
type answerer struct {
	*Event
	Host
	memory  memory
	arrived time.Time
	out     io.Writer
}

// Answer deals with an event by the deadline of ctx, and prints a reply if there is anything to say.
// Its error explains what is missing from the reply.
func (e *Event) Answer(ctx context.Context, host Host, out io.Writer) error {
	a := &answerer{Event: e, Host: host, memory: openMemory(host.Cache, e.session, e.subagent), arrived: time.Now(), out: out}
	if e.forgets {
		a.memory.forgetTold()
	}
	if e.kind == otherEvent {
		return nil
	}
	// The edits are written down before anything can take time, so that none goes unanswered.
	edits := resolveEdits(e.edits, host.Roots)
	unsaved := a.memory.addPending(edits)

	deadline, _ := ctx.Deadline()
	lockWait, cancel := context.WithTimeout(ctx, time.Until(deadline)/3)
	defer cancel()
	unlock := a.memory.lock(lockWait)
	defer unlock()
	if e.kind == stop {
		return a.answerStop(ctx)
	}
	baselines := a.followTurn(edits)
	var err error
	if e.takesContext() {
		err = a.addContext(ctx, append(a.memory.pending(), unsaved...))
	} else if len(baselines) == 0 {
		err = a.startIndex(ctx)
	}
	for _, baseline := range baselines {
		_, failure := baseline.wait(ctx)
		err = errors.Join(err, failure)
	}
	return err
}

// startIndex opens the agent's checkout in the shared process, so that the first edit need not wait for the index.
func (a *answerer) startIndex(ctx context.Context) error {
	here, found := a.here()
	if !found {
		return nil
	}
	_, err := a.ask(here, hookanswer.Event{}).wait(ctx)
	return err
}

// here returns the checkout that the agent's folder is in, or else that of the project.
func (a *answerer) here() (root workspace.Root, found bool) {
	if len(a.Roots) == 0 {
		return root, false
	}
	if tree, _, found := find(a.Roots, a.WorkingFolder); found {
		return tree, true
	}
	return a.Roots[0], true
}

// fromHere makes a place absolute if it is in another checkout than the agent's folder.
func (a *answerer) fromHere(root workspace.Root, place string) string {
	if here, _ := a.here(); here.Root == root.Root {
		return place
	}
	return root.Root + string(filepath.Separator) + place
}
