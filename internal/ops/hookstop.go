package ops

import (
	"context"
	"maps"
	"slices"
	"time"

	"xfile/internal/base/home"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/changes"
)

// HookTurn is an agent's turn in the client's first checkout.
type HookTurn struct {
	// BaselineFile is where the baseline is kept between processes.
	BaselineFile string
	// Started is when the turn began. It is zero if that is not known, or is now.
	Started time.Time
	// Edited has the files that the agent's own tools edited, and Others those that only other agents' tools did.
	Edited []EditedFile
	Others []string
	// OnlyEdited is set if nothing but Edited is surely the agent's own work.
	OnlyEdited bool
}

// EditedFile is a file as it was before an edit.
type EditedFile struct {
	Path string
	// Text is nil for a file that the edit made.
	Text *string
	Time time.Time
}

// OwnBreaks is the result of check_turn.
type OwnBreaks struct {
	Breaks []BrokenUse
	// IsGuessed and LacksCommits are those of changes.Baseline and changes.OwnEdits.
	IsGuessed, LacksCommits bool
}

type turnInput struct {
	Turn HookTurn `arg:"turn"`
}

// beginTurn stores a baseline. It does not mind if its caller leaves.
var beginTurn = define(Operation{Name: "begin_turn"}, func(_ context.Context, call *Call, in turnInput) (done struct{}, err error) {
	roots, err := call.Access.Roots()
	if err != nil {
		return done, err
	}
	var baseline *changes.Baseline
	if in.Turn.Started.IsZero() {
		baseline, err = changes.TakeBaseline(roots[0].Checkout)
	} else {
		baseline, err = changes.InferBaseline(roots[0].Checkout, in.Turn.Started)
	}
	if err != nil {
		return done, err
	}
	return done, home.WriteJSON(in.Turn.BaselineFile, baseline)
})

// checkTurn lists the uses that the turn's own edits leave certainly broken.
var checkTurn = define(Operation{Name: "check_turn"}, func(ctx context.Context, call *Call, in turnInput) (OwnBreaks, error) {
	roots, err := call.Access.Roots()
	if err != nil {
		return OwnBreaks{}, err
	}
	checkout := roots[0].Checkout
	earlier, own, err := in.Turn.textsBefore(checkout)
	if err != nil || len(earlier) == 0 { // a turn without edits does not wait for the index
		return own, err
	}
	// A stop that runs out of time is followed by another, which then finds the work done.
	result, err := call.Background.Against(ctx, in.Turn.BaselineFile, checkout, earlier)
	if err != nil {
		return own, err
	}
	own.Breaks = slices.Compact(mapAll(result.Breaks, brokenUseOf))
	return own, nil
})

// textsBefore returns the files that the turn changed, as they would be without it.
func (t HookTurn) textsBefore(checkout *workspace.Checkout) (earlier changes.Texts, own OwnBreaks, err error) {
	earlier = changes.Texts{}
	baselineTime := time.Now()
	if !t.OnlyEdited {
		baseline := &changes.Baseline{}
		if !home.ReadJSON(t.BaselineFile, baseline) {
			baseline, err = changes.InferBaseline(checkout, t.Started)
		}
		if err != nil {
			return nil, own, err
		}
		edits, err := baseline.OwnEdits(checkout)
		if err != nil {
			return nil, own, err
		}
		earlier, baselineTime = edits.Without, baseline.Time
		own.IsGuessed, own.LacksCommits = baseline.IsGuessed, edits.LacksCommits
	}
	maps.DeleteFunc(earlier, func(file string, _ *string) bool { return slices.Contains(t.Others, file) })
	for _, file := range t.Edited {
		if file.Time.Before(baselineTime) { // the baseline came too late for this edit
			earlier[file.Path] = file.Text
		}
	}
	return earlier, own, nil
}
