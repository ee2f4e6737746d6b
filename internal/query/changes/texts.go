package changes

import (
	"context"
	"maps"
	"slices"

	"xfile/graph"
	"xfile/internal/checkout/repo"
	"xfile/internal/checkout/workspace"
)

// Texts holds one version of some source files, by path. The text of a file that does not exist is nil.
type Texts map[string]*string

// Paths returns the files in order.
func (t Texts) Paths() []string { return slices.Sorted(maps.Keys(t)) }

func sameText(a, b *string) bool {
	if a == nil || b == nil {
		return a == b
	}
	return *a == *b
}

// TextsAt reads some files from a commit. The commit "" has none.
func TextsAt(location repo.Checkout, commit string, files []string) (Texts, error) {
	texts := Texts{}
	var names []string
	for _, file := range files {
		texts[file] = nil
		names = append(names, commit+":"+file)
	}
	if commit == "" {
		return texts, nil
	}
	contents, err := location.Objects(names)
	if err != nil {
		return nil, gitFailed(err)
	}
	for i, file := range files {
		if content, exists := contents[names[i]]; exists {
			decoded, _ := workspace.Decode(file, content) // what is not text declares nothing
			texts[file] = &decoded
		}
	}
	return texts, nil
}

// Against compares the disk with an earlier version of some of its files. It waits for the index.
func Against(ctx context.Context, checkout *workspace.Checkout, earlier Texts) (*Result, error) {
	view, err := checkout.AskWhole(ctx, nil, nil)
	if err != nil {
		return nil, err
	}
	var undo []graph.Change
	for _, file := range earlier.Paths() {
		if text := earlier[file]; text != nil {
			undo = append(undo, graph.Edit(file, *text))
		} else {
			undo = append(undo, graph.Remove(file))
		}
	}
	return compare(ctx, view, "", workspace.Difference{Reverts: undo}, nil)
}
