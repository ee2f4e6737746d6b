package workspace

import (
	"context"
	"log"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"xfile/graph"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/settings"
	"xfile/internal/checkout/watch"
)

const (
	// settleDelay lets a burst of writes, such as a branch switch, cost one pass.
	settleDelay = 50 * time.Millisecond
	// maxPause keeps a steady stream of requests from starving the index.
	maxPause = 25 * time.Millisecond
	// firstIndexWait is enough for a small project.
	firstIndexWait = 40 * time.Millisecond
	// smallProject is more files than can be indexed in that time.
	smallProject = 100
	// headStart is how long the first requests, which have all to parse, get the machine to themselves.
	headStart = time.Second
)

// Listener hears of a checkout's background work. Its methods must not block.
type Listener interface {
	// Indexing reports progress. It ends with done equal to total.
	Indexing(c *Checkout, done, total int)
	// Indexed says that there is a new index, or new settings.
	Indexed(c *Checkout)
}

// indexer keeps a checkout's index close behind the disk, at lower priority than requests.
type indexer struct {
	checkout *Checkout
	ctx      context.Context
	close    context.CancelFunc
	start    func()
	awake    chan struct{}
	// first is closed with the first index, and patience when it has been waited for long enough.
	first    chan struct{}
	patience func() <-chan struct{}
	giveUp   func()
	opened   time.Time

	mu       sync.Mutex // guards the rest
	watcher  *watch.Watcher
	requests int
	quiet    chan struct{} // closed when requests drops to 0
	// turn orders sweeps, so that an index of an older one never replaces a newer.
	turn, publishedTurn int
	// A sweep that began after the last change makes another needless.
	changedInTurn, sweptTurn int

	snapshot  *graph.Snapshot
	settings  *settings.Settings
	index     *graph.Index
	listeners map[Listener]bool
}

func newIndexer(c *Checkout) *indexer {
	x := &indexer{checkout: c, awake: make(chan struct{}, 1), first: make(chan struct{}), listeners: map[Listener]bool{}}
	x.ctx, x.close = context.WithCancel(context.Background())
	x.start = sync.OnceFunc(func() { go x.run() })
	over := make(chan struct{})
	x.giveUp, x.opened = sync.OnceFunc(func() { close(over) }), time.Now()
	x.patience = sync.OnceValue(func() <-chan struct{} {
		time.AfterFunc(firstIndexWait, x.giveUp)
		return over
	})
	if c.workspace.Watch {
		x.start()
	}
	return x
}

// wake says that something may have changed.
func (x *indexer) wake() {
	x.mu.Lock()
	x.changedInTurn = x.turn
	x.mu.Unlock()
	x.nudge()
}

func (x *indexer) nudge() {
	select {
	case x.awake <- struct{}{}:
	default:
	}
}

func (x *indexer) run() {
	c := x.checkout
	if !c.workspace.Watch {
		x.pass()
		return
	}
	watcher := watch.New(x.wake, func(absolute string) bool {
		file, _ := disk.Inside(c.Root, absolute)
		return c.Tree.HasRead(file)
	})
	defer watcher.Close()
	x.mu.Lock()
	x.watcher = watcher
	x.mu.Unlock()
	for {
		if x.pass(); x.latest() != nil {
			folders := x.latest().Folders()
			for i, folder := range folders {
				folders[i] = c.Tree.Abs(folder)
			}
			watcher.Follow(folders)
		}
		select {
		case <-x.ctx.Done():
			return
		case <-x.awake:
			time.Sleep(settleDelay)
		}
	}
}

func (x *indexer) pass() {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("indexing %s failed: %v\n%s", x.checkout.Root, cause, debug.Stack())
		}
	}()
	x.mu.Lock()
	upToDate := x.sweptTurn > x.changedInTurn
	x.mu.Unlock()
	if upToDate {
		return
	}
	turn := x.nextTurn()
	snapshot, current := x.checkout.sweep()
	index := x.indexOf(snapshot)
	if index == nil {
		index, _ = snapshot.Index(x.ctx, x.progress) // it fails only once closed
	}
	if index != nil {
		x.publish(turn, snapshot, current, index)
	}
}

func (x *indexer) progress(done, total int) {
	if total > smallProject {
		x.giveUp()
	}
	if done == total || done%32 == 1 {
		x.tell(func(l Listener) { l.Indexing(x.checkout, done, total) })
	}
	x.awaitQuiet(max(maxPause, headStart-time.Since(x.opened)))
}

// GiveWay is for background work. It waits a moment if requests are being answered.
func (c *Checkout) GiveWay() { c.indexer.awaitQuiet(maxPause) }

func (x *indexer) awaitQuiet(most time.Duration) {
	x.mu.Lock()
	busy, quiet := x.requests > 0, x.quiet
	x.mu.Unlock()
	if busy {
		select {
		case <-quiet:
		case <-time.After(most):
		}
	}
}

// standAside slows background work until the returned function is called.
func (x *indexer) standAside() (resume func()) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.requests++; x.requests == 1 {
		x.quiet = make(chan struct{})
	}
	return func() {
		x.mu.Lock()
		defer x.mu.Unlock()
		if x.requests--; x.requests == 0 {
			close(x.quiet)
		}
	}
}

func (x *indexer) nextTurn() int {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.turn++
	return x.turn
}

func (x *indexer) publish(turn int, snapshot *graph.Snapshot, current *settings.Settings, index *graph.Index) {
	x.mu.Lock()
	x.sweptTurn = max(x.sweptTurn, turn)
	isNew := turn > x.publishedTurn && (index != x.index || current != x.settings)
	if isNew {
		if x.index == nil {
			close(x.first)
		}
		x.publishedTurn, x.snapshot, x.settings, x.index = turn, snapshot, current, index
	}
	x.mu.Unlock()
	if isNew {
		x.tell(func(l Listener) { l.Indexed(x.checkout) })
	}
}

func (x *indexer) tell(message func(Listener)) {
	x.mu.Lock()
	listeners := slices.Collect(maps.Keys(x.listeners))
	x.mu.Unlock()
	for _, l := range listeners {
		message(l)
	}
}

func (x *indexer) indexOf(snapshot *graph.Snapshot) *graph.Index {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.snapshot != snapshot {
		return nil
	}
	return x.index
}

func (x *indexer) latest() *graph.Index {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.index
}

func (x *indexer) watches() int {
	x.mu.Lock()
	watcher := x.watcher
	x.mu.Unlock()
	if watcher == nil {
		return 0
	}
	return watcher.Count()
}

// LatestIndex returns an index that may trail the disk, or nil while there is none. Only
// summaries of who uses something may rest on it. Call it before Ask, which pauses indexing.
func (c *Checkout) LatestIndex() *graph.Index {
	x := c.indexer
	x.start()
	select {
	case <-x.first:
	case <-x.patience():
	}
	return x.latest()
}

// Listen adds a listener until the returned function is called.
func (c *Checkout) Listen(l Listener) (stop func()) {
	x := c.indexer
	x.mu.Lock()
	defer x.mu.Unlock()
	x.listeners[l] = true
	return func() {
		x.mu.Lock()
		defer x.mu.Unlock()
		delete(x.listeners, l)
	}
}
