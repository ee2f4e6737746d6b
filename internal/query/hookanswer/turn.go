package hookanswer

import (
	"context"
	"time"

	"xfile/internal/base/home"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/changes"
	"xfile/internal/query/check"
)

// Turn is an agent's work in one checkout, from a prompt to the stop that ends it.
type Turn struct {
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

// TurnResult has the uses that a turn's own edits leave certainly broken.
type TurnResult struct {
	Breaks []check.BrokenUse
	// IsGuessed and LacksCommits are those of changes.Baseline and changes.OwnEdits.
	IsGuessed, LacksCommits bool
}

// Begin stores the turn's baseline: the checkout as the agent found it. It goes on if its caller leaves.
func (t Turn) Begin(checkout *workspace.Checkout) (err error) {
	var baseline *changes.Baseline
	if t.Started.IsZero() {
		baseline, err = changes.TakeBaseline(checkout)
	} else {
		baseline, err = changes.InferBaseline(checkout, t.Started)
	}
	if err != nil {
		return err
	}
	return home.WriteJSON(t.BaselineFile, baseline)
}

// Check compares the checkout with how it would be without the turn.
func (t Turn) Check(ctx context.Context, checkout *workspace.Checkout, background *changes.Background) (TurnResult, error) {
	var result TurnResult
	earlier := changes.Texts{}
	baselineTime := time.Now()
	if !t.OnlyEdited {
		baseline, err := t.baseline(checkout)
		if err != nil {
			return result, err
		}
		edits, err := baseline.OwnEdits(checkout)
		if err != nil {
			return result, err
		}
		earlier = edits.Without
		baselineTime = baseline.Time
		result = TurnResult{IsGuessed: baseline.IsGuessed, LacksCommits: edits.LacksCommits}
	}
	for _, path := range t.Others {
		delete(earlier, path)
	}
	for _, file := range t.Edited {
		if file.Time.Before(baselineTime) { // the baseline came too late for this edit
			earlier[file.Path] = file.Text
		}
	}
	if len(earlier) == 0 { // a turn without edits does not wait for the index
		return result, nil
	}
	// A stop that runs out of time is followed by another, which then finds the work done.
	compared, err := background.Against(ctx, t.BaselineFile, checkout, earlier)
	if err != nil {
		return result, err
	}
	result.Breaks = check.BrokenUses(compared.Breaks)
	return result, nil
}

// baseline returns the stored one, or else infers one.
func (t Turn) baseline(checkout *workspace.Checkout) (*changes.Baseline, error) {
	stored := &changes.Baseline{}
	if home.ReadJSON(t.BaselineFile, stored) {
		return stored, nil
	}
	return changes.InferBaseline(checkout, t.Started)
}
