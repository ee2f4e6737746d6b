// Package delivery merges an attempt with an eye on its code. Package attempts knows only git, to which a merge that
// breaks a use is clean. This one looks for clashes before the merge, and checks the task's linked code after it.
package delivery

import (
	"context"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/work/attempts"
	"xfile/internal/work/clashes"
	"xfile/internal/work/finishing"
	"xfile/internal/work/projects"
)

// Merged is the outcome of a merge.
type Merged struct {
	attempts.Merged
	// Clashes are those that did not stop it.
	Clashes []clashes.ClashRecord
	// LinkedCode is set if the merge has finished the task, and its code has broken uses or was not all checked.
	LinkedCode *finishing.LinkedCode
}

// Merge refuses an attempt that breaks a use elsewhere, or whose clashes cannot be looked for, unless it is to ignore those.
func Merge(ctx context.Context, caller *projects.Caller, a *attempts.Attempt, what attempts.Delivery, ignoreClashes bool) (Merged, error) {
	finder := clashes.Finder{Attempts: caller.Attempts, Workspace: caller.Access.Workspace}
	var found []clashes.ClashRecord
	approve := func(a *attempts.Attempt, repos []*attempts.Repo) (err error) {
		found, err = finder.Find(ctx, a, repos)
		switch {
		case ignoreClashes:
			return nil
		case len(found) > 0 && found[0].IsBreak():
			return errClash(found)
		}
		return err
	}
	merged, err := caller.Attempts.Merge(ctx, a.ID, what, approve)
	if err != nil {
		return Merged{}, err
	}
	result := Merged{Merged: merged, Clashes: found}
	if merged.TaskDone {
		result.LinkedCode = finishing.CheckMerged(ctx, caller, a)
	}
	if result.LinkedCode != nil {
		result.Note = strings.TrimSpace(result.Note + "\nWarning: " + strings.Join(result.LinkedCode.Warnings(), "; "))
	}
	return result, nil
}

func errClash(found []clashes.ClashRecord) error {
	first := found[0]
	return fault.New(fault.Clash, "this attempt at %s clashes with %s at %s: %s", first.Here, first.Branch, first.There, first.Reason).
		With("clashes", found).
		Suggest("Git would merge them, but the code would not work. Fix one side, or merge anyway by ignoring clashes.")
}
