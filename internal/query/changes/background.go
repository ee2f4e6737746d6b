package changes

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"xfile/internal/checkout/workspace"
)

// keepUnclaimed is how long a comparison runs, or its result waits, for a caller that has left.
const keepUnclaimed = 10 * time.Minute

// Background runs comparisons that outlast their callers. A hook has less than a second,
// so one that began anew with each event might never end. The zero value is ready for use.
type Background struct {
	mu   sync.Mutex // guards jobs
	jobs map[jobKey]*job
}

type jobKey struct {
	agent    string
	checkout *workspace.Checkout
}

// job is one comparison. An agent has at most one in each checkout.
type job struct {
	earlier Texts
	cancel  context.CancelFunc
	// result and err are set when done is closed.
	done   chan struct{}
	result *Result
	err    error
}

// Against is the function of that name, but goes on after ctx ends. The agent's next call with the
// same texts gets the result, unless the disk has changed since. One with other texts replaces the work.
func (b *Background) Against(ctx context.Context, agent string, checkout *workspace.Checkout, earlier Texts) (*Result, error) {
	key := jobKey{agent, checkout}
	for {
		j, isNew := b.joinOrStart(key, earlier)
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-j.done:
		}
		isCurrent := isNew || j.isCurrent(ctx, checkout)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		b.drop(key, j)
		if isCurrent {
			return j.result, j.err
		}
	}
}

// isCurrent reports a finished job whose result still describes the disk.
func (j *job) isCurrent(ctx context.Context, checkout *workspace.Checkout) bool {
	view, err := checkout.AskWhole(ctx, nil, nil)
	return err == nil && j.err == nil && view.Index == j.result.View.Index
}

// joinOrStart returns the job for some texts. It cancels one that the agent has for others.
func (b *Background) joinOrStart(key jobKey, earlier Texts) (j *job, isNew bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if running := b.jobs[key]; running != nil {
		if maps.EqualFunc(running.earlier, earlier, sameText) {
			return running, false
		}
		running.cancel()
	}
	ctx, cancel := context.WithTimeout(context.Background(), keepUnclaimed)
	j = &job{earlier: earlier, cancel: cancel, done: make(chan struct{})}
	if b.jobs == nil {
		b.jobs = map[jobKey]*job{}
	}
	b.jobs[key] = j
	context.AfterFunc(ctx, func() { b.drop(key, j) })
	go j.run(ctx, key.checkout)
	return j, true
}

func (j *job) run(ctx context.Context, checkout *workspace.Checkout) {
	defer close(j.done)
	defer func() {
		cause := recover()
		if cause != nil { // it would end the process, from this goroutine
			j.err = fmt.Errorf("the comparison failed: %v", cause)
		}
	}()
	j.result, j.err = Against(ctx, checkout, j.earlier)
}

// drop ends a job and forgets it, unless another has taken its place.
func (b *Background) drop(key jobKey, j *job) {
	b.mu.Lock()
	defer b.mu.Unlock()
	j.cancel()
	if b.jobs[key] == j {
		delete(b.jobs, key)
	}
}
