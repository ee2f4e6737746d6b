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
	"xfile/internal/base/lists"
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
	// progressStep is how many files lie between two reports of progress.
	progressStep = 32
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
	opened   time.Time
	// start runs the background work, once.
	start func()
	awake chan struct{}

	// waitOver is closed, by stopWaiting, when LatestIndex should no longer wait for the first index:
	// it is there, the project is too large, or the timer that startWaitTimer sets has run out.
	waitOver                    chan struct{}
	stopWaiting, startWaitTimer func()

	mu       sync.Mutex // guards the rest
	watcher  *watch.Watcher
	requests int
	quiet    chan struct{} // closed when requests drops to 0

	// A sweep compares all that has been read with the disk. Requests make them too, so several
	// can overlap. They are numbered as they begin, and sweeps is the latest number.
	sweeps int
	// publishedSweep gave the index. That of an earlier sweep must not replace it.
	publishedSweep int
	// No sweep is needed if finishedSweep began after lastChangeDuring.
	finishedSweep, lastChangeDuring int

	snapshot  *graph.Snapshot
	settings  *settings.Settings
	index     *graph.Index
	listeners map[Listener]bool
}

func newIndexer(c *Checkout) *indexer {
	x := &indexer{
		checkout:  c,
		opened:    time.Now(),
		awake:     make(chan struct{}, 1),
		waitOver:  make(chan struct{}),
		listeners: map[Listener]bool{},
	}
	x.ctx, x.close = context.WithCancel(context.Background())
	x.start = sync.OnceFunc(func() { go x.run() })
	x.stopWaiting = sync.OnceFunc(func() { close(x.waitOver) })
	x.startWaitTimer = sync.OnceFunc(func() { time.AfterFunc(firstIndexWait, x.stopWaiting) })
	if c.workspace.Watch {
		x.start()
	}
	return x
}

// noteChange says that something may have changed.
func (x *indexer) noteChange() {
	x.mu.Lock()
	x.lastChangeDuring = x.sweeps
	x.mu.Unlock()
	x.wake()
}

// wake has the background work make a pass, and renew its watches.
func (x *indexer) wake() {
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
	watcher := watch.New(x.noteChange, func(absolute string) bool {
		file, _ := disk.Inside(c.Root, absolute)
		return c.Tree.HasRead(file)
	})
	defer watcher.Close()
	x.mu.Lock()
	x.watcher = watcher
	x.mu.Unlock()
	for {
		x.pass()
		if index := x.latest(); index != nil {
			watcher.Follow(lists.Map(index.Folders(), c.Tree.Abs))
		}
		select {
		case <-x.ctx.Done():
			return
		case <-x.awake:
			time.Sleep(settleDelay)
		}
	}
}

// pass brings the index up to date.
func (x *indexer) pass() {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("indexing %s failed: %v\n%s", x.checkout.Root, cause, debug.Stack())
		}
	}()
	x.mu.Lock()
	upToDate := x.finishedSweep > x.lastChangeDuring
	x.mu.Unlock()
	if upToDate {
		return
	}
	sweep := x.beginSweep()
	snapshot, current := x.checkout.sweep()
	index := x.indexOf(snapshot)
	if index == nil {
		index, _ = snapshot.Index(x.ctx, x.progress) // it fails only once closed
	}
	if index != nil {
		x.publish(sweep, snapshot, current, index)
	}
}

func (x *indexer) progress(done, total int) {
	if total > smallProject {
		x.stopWaiting()
	}
	if done == total || done%progressStep == 1 {
		x.notify(func(l Listener) { l.Indexing(x.checkout, done, total) })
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

// beginRequest slows background work until the returned function is called.
func (x *indexer) beginRequest() (end func()) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.requests++
	if x.requests == 1 {
		x.quiet = make(chan struct{})
	}
	return func() {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.requests--
		if x.requests == 0 {
			close(x.quiet)
		}
	}
}

func (x *indexer) beginSweep() int {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.sweeps++
	return x.sweeps
}

// publish offers the outcome of a sweep, and tells the listeners if it is news.
func (x *indexer) publish(sweep int, snapshot *graph.Snapshot, current *settings.Settings, index *graph.Index) {
	x.mu.Lock()
	x.finishedSweep = max(x.finishedSweep, sweep)
	isNew := sweep > x.publishedSweep && (index != x.index || current != x.settings)
	if isNew {
		x.publishedSweep = sweep
		x.snapshot = snapshot
		x.settings = current
		x.index = index
		x.stopWaiting()
	}
	x.mu.Unlock()
	if isNew {
		x.notify(func(l Listener) { l.Indexed(x.checkout) })
	}
}

func (x *indexer) notify(message func(Listener)) {
	x.mu.Lock()
	listeners := slices.Collect(maps.Keys(x.listeners))
	x.mu.Unlock()
	for _, l := range listeners {
		message(l)
	}
}

// indexOf returns the latest index if it is of that snapshot, or else nil.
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
	x.startWaitTimer()
	<-x.waitOver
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
