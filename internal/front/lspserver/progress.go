package lspserver

import (
	"fmt"
	"maps"
	"time"

	"go.lsp.dev/protocol"

	"xfile/internal/checkout/workspace"
)

// quietIndexing is how long indexing after an edit may take without being shown.
const quietIndexing = 500 * time.Millisecond

// following is the state of one checkout's indexing.
type following struct {
	stop func()
	// Guarded by pusher.followMu. since is zero between passes.
	done, total int
	since       time.Time

	// Owned by pusher.run. token is set while progress is being shown.
	first bool
	token protocol.ProgressToken
}

// Indexing implements workspace.Listener.
func (p *pusher) Indexing(c *workspace.Checkout, done, total int) {
	p.followMu.Lock()
	defer p.followMu.Unlock()
	if f := p.followed[c]; f != nil {
		f.done = done
		f.total = total
		if done == total {
			f.since = time.Time{}
		} else if f.since.IsZero() {
			f.since = time.Now()
		}
		p.nudge()
	}
}

func (p *pusher) reportProgress() {
	if !p.client.progress {
		return
	}
	p.followMu.Lock()
	followed := maps.Clone(p.followed)
	p.followMu.Unlock()
	for c, f := range followed {
		p.followMu.Lock()
		done, total, since := f.done, f.total, f.since
		p.followMu.Unlock()
		if f.token == nil && (f.first || !since.IsZero() && time.Since(since) > quietIndexing) {
			f.first = false
			token := protocol.String(fmt.Sprintf("xfile/index/%d", time.Now().UnixNano()))
			if !p.call("window/workDoneProgress/create", &protocol.WorkDoneProgressCreateParams{Token: token}) {
				continue
			}
			f.token = token
			p.sendProgress(f, &protocol.WorkDoneProgressBegin{Kind: "begin", Title: "Indexing", Percentage: new(uint32(0))})
		}
		switch {
		case f.token == nil:
		case since.IsZero() && c.LatestIndex() != nil:
			p.sendProgress(f, &protocol.WorkDoneProgressEnd{Kind: "end"})
			f.token = nil
		case total > 0:
			p.sendProgress(f, &protocol.WorkDoneProgressReport{Kind: "report",
				Message: new(fmt.Sprintf("%d/%d files", done, total)), Percentage: new(uint32(100 * done / total))})
		}
	}
}

func (p *pusher) sendProgress(f *following, value any) {
	if encoded, err := protocol.Marshal(value); err == nil {
		p.notify("$/progress", &protocol.ProgressParams{Token: f.token, Value: encoded})
	}
}
