package lspserver

import (
	"context"
	"log"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"xfile/internal/checkout/workspace"
	"xfile/tasks"
)

const (
	// typingDelay lets a burst of keystrokes cost one round.
	typingDelay = 80 * time.Millisecond
	// clientTimeout is how long we wait for an editor to answer a request of ours.
	clientTimeout = 5 * time.Second
)

// pusher sends what the editor did not ask for: diagnostics, progress and lens refreshes.
// It has its own goroutine, so that an editor which stops reading holds up nobody else.
type pusher struct {
	*server
	ctx   context.Context
	start func()
	awake chan struct{}

	// stale is set when diagnostics may have changed, and reindexed when lenses may have.
	stale, reindexed atomic.Bool
	// reconfigured is set when the editor's registrations may be out of date.
	reconfigured atomic.Bool
	// signalled is set when any project's tasks may have changed.
	signalled atomic.Bool
	revisions []string          // those of the folders' tasks at the last round; owned by run
	teams     []tasks.Team      // the same for where those are
	published map[string]string // by URI, the diagnostics last sent; owned by run

	followMu sync.Mutex
	followed map[*workspace.Checkout]*following
}

func newPusher(ctx context.Context, s *server) *pusher {
	p := &pusher{server: s, ctx: ctx, awake: make(chan struct{}, 1),
		published: map[string]string{}, followed: map[*workspace.Checkout]*following{}}
	p.start = sync.OnceFunc(func() { go p.run() })
	return p
}

func (p *pusher) wake() {
	p.stale.Store(true)
	p.nudge()
}

func (p *pusher) reconfigure() {
	p.reconfigured.Store(true)
	p.wake()
}

func (p *pusher) nudge() {
	select {
	case p.awake <- struct{}{}:
	default:
	}
}

func (p *pusher) run() {
	signal := func() {
		p.signalled.Store(true)
		p.nudge()
	}
	defer p.operations.Tasks.Watch(signal)()
	signal() // for what was written before the watch began
	for {
		select {
		case <-p.ctx.Done():
			return
		case <-p.awake:
			p.reportProgress()
			time.Sleep(typingDelay)
			p.round()
		}
	}
}

func (p *pusher) round() {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("publishing diagnostics failed: %v\n%s", cause, debug.Stack())
		}
	}()
	if p.reconfigured.Swap(false) {
		p.register()
	}
	if p.teamsChanged() {
		p.signalled.Store(true)
	}
	news := changeNotice{Tasks: p.signalled.Swap(false) && p.tasksChanged(), Index: p.reindexed.Swap(false)}
	if news != (changeNotice{}) && p.client.lensRefresh && p.options.has("codeLens") {
		go p.call("workspace/codeLens/refresh", nil)
	}
	if news != (changeNotice{}) && p.client.ownViews {
		p.notify(changedMethod, news)
	}
	if p.stale.Swap(false) && p.options.has("diagnostics") {
		p.publishDiagnostics()
	}
}

func (p *pusher) call(method string, params any) bool {
	ctx, cancel := context.WithTimeout(p.ctx, clientTimeout)
	defer cancel()
	_, err := p.conn.Call(ctx, method, params, nil)
	return err == nil
}

func (p *pusher) follow(c *workspace.Checkout) {
	p.followMu.Lock()
	defer p.followMu.Unlock()
	if p.followed[c] == nil {
		p.followed[c] = &following{stop: c.Listen(p), first: true}
		p.reindexed.Store(true) // the first index may have come before there was a listener
		p.wake()
	}
}

func (p *pusher) unfollow(c *workspace.Checkout) {
	p.followMu.Lock()
	defer p.followMu.Unlock()
	if f := p.followed[c]; f != nil {
		f.stop()
		delete(p.followed, c)
	}
}

func (p *pusher) stop() {
	for _, f := range p.openFolders() {
		p.unfollow(f.checkout)
	}
}

// Indexed implements workspace.Listener.
func (p *pusher) Indexed(c *workspace.Checkout) {
	p.reindexed.Store(true)
	p.Indexing(c, 0, 0)
	p.wake()
}
