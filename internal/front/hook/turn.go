package hook

import (
	"os"
	"slices"
	"time"

	"xfile/internal/base/home"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/settings"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/hookanswer"
)

// abandonedAfter is when a session that has been silent in the middle of a turn is taken to begin
// a new one. Clients send no stop when their user interrupts the agent, or when they are killed.
const abandonedAfter = time.Hour

// baselineRetry is when a baseline that has not come is asked for again.
const baselineRetry = time.Minute

// turn is an agent's work from a prompt to the stop that ends it. Each has a baseline of its own,
// so that what the user edits in between is not held against the agent.
type turn struct {
	// Started is zero until the hook has seen an event of the session. LastExchange is the time of the latest prompt or stop.
	Started, LastExchange time.Time
	// HasUser is set once the session has had a start or a prompt.
	HasUser bool
	// IsSettled is set if the last stop was checked in full, and left nothing to tell the agent.
	IsSettled bool
	// WasSentBack is set from a stop that was refused until the user's next prompt, and IsSentBack until the next stop.
	WasSentBack, IsSentBack bool
	// Told has a hash of each finding that the agent was sent back for.
	Told []string
}

func (m memory) turn() (t turn) {
	if !home.ReadJSON(m.path("turn"), &t) {
		return turn{}
	}
	return t
}

// beginTurn notes a start or a prompt, and reports whether the turn is a new one.
func (m memory) beginTurn() (isNew bool) {
	t, now := m.turn(), time.Now()
	isNew = t.Started.IsZero() || t.IsSettled || now.Sub(t.LastExchange) > abandonedAfter
	switch {
	case t.IsSentBack && now.Sub(t.LastExchange) <= abandonedAfter:
		return false // some clients pass on the hook's own words as a prompt
	case isNew:
		_ = os.RemoveAll(m.path("checkouts"))
		_ = os.RemoveAll(m.path("baselines"))
		t = turn{Started: now}
	}
	t.HasUser = true
	t.WasSentBack = false
	t.LastExchange = now
	_ = m.write(t, "turn") // without it, nobody is sent back
	return isNew
}

// checkouts returns those that the agent has worked in during its turn, and that still exist.
func (m memory) checkouts() (roots []workspace.Root) {
	for _, path := range filesIn(m.path("checkouts")) {
		var root workspace.Root
		if !home.ReadJSON(path, &root) {
			continue
		}
		if now, err := workspace.NamedRoot(root.Root); err == nil && now.Checkout == root.Checkout {
			roots = append(roots, root)
		}
	}
	return roots
}

func (m memory) baselineFile(root workspace.Root) string {
	return m.path("baselines", home.ShortName(root.Root))
}

// needsBaseline does not ask again for one that may still be on its way.
func (m memory) needsBaseline(root workspace.Root) bool {
	if _, err := os.Stat(m.baselineFile(root)); err == nil {
		return false
	}
	asked, err := os.Stat(m.path("checkouts", home.ShortName(root.Root)))
	return err != nil || time.Since(asked.ModTime()) > baselineRetry
}

// withCheckout adds a root, unless it is there already or is a submodule of one that is.
func withCheckout(roots []workspace.Root, root workspace.Root) []workspace.Root {
	isCovered := slices.ContainsFunc(roots, func(known workspace.Root) bool {
		_, isInside := disk.Inside(known.Root, root.Root)
		return known.Root == root.Root || isInside && !root.IsLinked()
	})
	if isCovered {
		return roots
	}
	return append(roots, root)
}

// hasStopHook reads the setting here, so that it holds even when no other process answers.
func hasStopHook(root workspace.Root) bool {
	content, err := disk.NewTree(root.Checkout).ReadFile(settings.FileName)
	return settings.Parse(settings.File{Content: string(content), Err: err}, settings.File{}).StopHook
}

// followTurn notes where the agent works and what it edits, and asks for the baselines that are missing.
func (a *answerer) followTurn(edits []edit) (baselines []*call[struct{}]) {
	if !a.memory.isKept() {
		return nil
	}
	isMain := a.subagent == ""
	isNew := false
	switch {
	case isMain && a.kind != afterTool:
		isNew = a.memory.beginTurn()
	case isMain && a.memory.turn().Started.IsZero(): // the hook was set up in the middle of the session
		isNew = true
		t := a.memory.turn()
		t.Started, t.LastExchange = a.arrived, a.arrived
		_ = a.memory.write(t, "turn")
	}
	started := a.memory.turn().Started
	for _, e := range edits {
		a.memory.noteEdited(e, started)
	}
	if !isMain {
		return nil
	}
	if isNew {
		started = time.Time{}
	}
	for _, root := range a.checkoutsWith(edits) {
		if !a.memory.needsBaseline(root) || !hasStopHook(root) {
			continue
		}
		_ = a.memory.write(root, "checkouts", home.ShortName(root.Root))
		wanted := hookanswer.Turn{BaselineFile: a.memory.baselineFile(root), Started: started}
		baselines = append(baselines, start[struct{}](a, root, "begin_turn", "turn", wanted))
	}
	return baselines
}

// checkoutsWith returns where the agent has worked: before this event, in its folder now, and with some edits.
func (a *answerer) checkoutsWith(edits []edit) []workspace.Root {
	roots := a.memory.checkouts()
	if here, found := a.here(); found {
		roots = withCheckout(roots, here)
	}
	for _, e := range edits {
		roots = withCheckout(roots, e.Root)
	}
	return roots
}
