// Package clashes finds where an attempt's work does not fit that of the project's other attempts, or what its target
// branch has gained, although git would merge them. Package changes compares two sides; this one decides which.
package clashes

import (
	"context"
	"slices"

	"xfile/internal/base/lists"
	"xfile/internal/checkout/repo"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/changes"
	"xfile/internal/work/attempts"
)

const maxClashes = 40

// ClashRecord is a clash with another attempt or, if that is left out, with what the target branch has gained.
type ClashRecord struct {
	// Kind is broken_use, probably_broken_use, same_declaration or unseen.
	Kind    changes.ClashKind `json:"kind"`
	Attempt string            `json:"workspace_id,omitempty"`
	TaskID  int               `json:"task_id,omitempty"`
	Branch  string            `json:"branch"`
	Repo    string            `json:"repo_name"`
	Symbol  string            `json:"symbol"`
	Here    string            `json:"here"`
	There   string            `json:"there"`
	Reason  string            `json:"reason"`
}

// IsBreak reports a use that certainly would not work with both sides merged.
func (c ClashRecord) IsBreak() bool { return c.Kind == changes.BrokenUse }

// Finder looks for clashes on one client's behalf.
type Finder struct {
	Attempts  *attempts.Manager
	Workspace *workspace.Workspace
}

// Find returns an attempt's clashes in some of its repositories, the breaks first.
// With an error it returns those that it has found so far.
func (f Finder) Find(ctx context.Context, a *attempts.Attempt, repos []*attempts.Repo) ([]ClashRecord, error) {
	others := f.othersBeside(ctx, a)
	all := []ClashRecord{}
	for _, r := range repos {
		found, err := f.findIn(ctx, a, r, others)
		all = append(all, found...)
		if err != nil {
			return all, err
		}
	}
	slices.SortStableFunc(all, func(x, y ClashRecord) int { return lists.TrueFirst(x.IsBreak(), y.IsBreak()) })
	return lists.First(all, maxClashes), nil
}

// Skipped returns a warning for each attempt that Find cannot compare with this one.
func (f Finder) Skipped(a *attempts.Attempt) (warnings []string) {
	for _, other := range f.Attempts.List(a.ProjectID) {
		if other.Damage != nil && other.Folder != "" && !other.IsAt(a.TaskUID) {
			warnings = append(warnings, "clashes with attempt "+other.ID+" could not be looked for: its record is damaged")
		}
	}
	return warnings
}

// othersBeside returns the attempts at other open tasks. Two at one task are alternatives, and are meant to differ.
func (f Finder) othersBeside(ctx context.Context, a *attempts.Attempt) (others []*attempts.Attempt) {
	for _, other := range f.Attempts.List(a.ProjectID) {
		if other.Damage != nil || other.TaskUID == a.TaskUID || other.IsCleaned() {
			continue
		}
		_, task, err := f.Attempts.TaskOf(ctx, other)
		if err == nil && task.Status.IsOpen() {
			others = append(others, other)
		}
	}
	return others
}

func (f Finder) findIn(ctx context.Context, a *attempts.Attempt, r *attempts.Repo, others []*attempts.Attempt) ([]ClashRecord, error) {
	targetCommit, changedInTarget := f.Attempts.TargetChanges(ctx, a, r)
	if len(others) == 0 && len(changedInTarget) == 0 {
		return nil, nil
	}
	ours, err := f.sideOf(ctx, a, r)
	if ours == nil || err != nil {
		return nil, err
	}
	location := repo.Around(r.Worktree)
	place := f.Workspace.Open(location)
	defer place.Release()
	c := &comparison{checkout: place.Checkout, ours: ours}

	for _, other := range others {
		sameRepo, err := other.Repo(r.ID)
		if err != nil {
			continue // it does not work in this repository
		}
		theirs, err := f.sideOf(ctx, other, sameRepo)
		if err != nil {
			return c.found, err
		}
		err = c.with(ctx, theirs, ClashRecord{Repo: r.Name, Attempt: other.ID, TaskID: other.TaskID, Branch: other.Branch})
		if err != nil {
			return c.found, err
		}
	}
	if len(changedInTarget) == 0 {
		return c.found, nil
	}
	target, err := changes.InCommit(location, f.Attempts.Fork(ctx, a, r), targetCommit, changedInTarget)
	if err != nil {
		return c.found, err
	}
	err = c.with(ctx, target, ClashRecord{Repo: r.Name, Branch: r.Target})
	return c.found, err
}

// sideOf returns nil for a repository that is merged, or has no worktree or no changes.
func (f Finder) sideOf(ctx context.Context, a *attempts.Attempt, r *attempts.Repo) (*changes.Side, error) {
	location, isThere := repo.At(r.Worktree)
	if !isThere || f.Attempts.Standing(ctx, a, r) == attempts.AllMerged {
		return nil, nil
	}
	paths, ok := f.Attempts.ChangedPaths(ctx, a, r)
	if !ok || len(paths) == 0 {
		return nil, nil
	}
	return changes.InWorktree(location, f.Attempts.Fork(ctx, a, r), paths)
}

// comparison collects the clashes of our side of one repository.
type comparison struct {
	checkout *workspace.Checkout
	ours     *changes.Side
	found    []ClashRecord
}

// with adds the clashes with another side, which may be nil. record says whose side that is.
func (c *comparison) with(ctx context.Context, theirs *changes.Side, record ClashRecord) error {
	if theirs == nil {
		return nil
	}
	found, err := changes.Clashes(ctx, c.checkout, c.ours, theirs)
	for _, clash := range found {
		record.Kind = clash.Kind
		record.Symbol = clash.Symbol
		record.Here, record.There = clash.Here, clash.There
		record.Reason = clash.Reason
		c.found = append(c.found, record)
	}
	return err
}
