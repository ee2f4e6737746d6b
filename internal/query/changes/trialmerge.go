package changes

import (
	"context"

	"xfile/graph"
	"xfile/internal/checkout/workspace"
)

// trialMerge is two sides merged in memory, and compared with each of them alone.
type trialMerge struct {
	ours, theirs *Side
	view         *workspace.View
	// byOurs says what our work does to theirs, and byTheirs what their work does to ours.
	byOurs, byTheirs *graph.Comparison
}

// tryMerge takes a checkout that has our side.
func tryMerge(ctx context.Context, checkout *workspace.Checkout, ours, theirs *Side) (*trialMerge, error) {
	merged, withoutOurs, withoutTheirs := mergeSides(checkout, ours, theirs)
	view, err := checkout.AskWhole(ctx, merged.changes(), nil)
	if err != nil {
		return nil, err
	}
	byTheirs, err := view.Index.Compare(ctx, nil, withoutTheirs.changes()...)
	if err != nil {
		return nil, err
	}
	byOurs, err := view.Index.Compare(ctx, nil, withoutOurs.changes()...)
	if err != nil {
		return nil, err
	}
	return &trialMerge{ours: ours, theirs: theirs, view: view, byOurs: byOurs, byTheirs: byTheirs}, nil
}

// mergeSides returns the texts that add their work to ours, and those that lead from there to each side alone.
func mergeSides(checkout *workspace.Checkout, ours, theirs *Side) (merged, withoutOurs, withoutTheirs Texts) {
	merged, withoutOurs, withoutTheirs = Texts{}, Texts{}, Texts{}
	for file := range ours.after {
		withoutOurs[file] = ours.before[file]
	}
	for file := range theirs.after {
		if !ours.hasChanged(file) {
			merged[file] = theirs.after[file]
			withoutTheirs[file] = theirs.before[file]
			continue
		}
		text, isClean := mergeText(checkout.Checkout, ours.after[file], ours.before[file], theirs.after[file])
		if !isClean { // git reports the conflict, and until then our version stands
			continue
		}
		merged[file] = text
		withoutOurs[file] = theirs.after[file]
		withoutTheirs[file] = ours.after[file]
	}
	return merged, withoutOurs, withoutTheirs
}
