package changes

import (
	"context"
	"maps"
	"slices"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/checkout/repo"
	"xfile/internal/checkout/workspace"
)

// Texts holds one version of some files, by path. The text of a file that does not exist is nil.
type Texts map[string]*string

// Paths returns the files in order.
func (t Texts) Paths() []string { return slices.Sorted(maps.Keys(t)) }

// changes returns what gives a snapshot these texts.
func (t Texts) changes() []graph.Change {
	return lists.Map(t.Paths(), func(file string) graph.Change {
		if t[file] == nil {
			return graph.Remove(file)
		}
		return graph.Edit(file, *t[file])
	})
}

func sameText(a, b *string) bool {
	if a == nil || b == nil {
		return a == b
	}
	return *a == *b
}

// mergeText makes in ours the change that leads from base to theirs.
func mergeText(location repo.Checkout, ours, base, theirs *string) (merged *string, isClean bool) {
	switch {
	case sameText(base, theirs) || sameText(ours, theirs):
		return ours, true
	case sameText(ours, base):
		return theirs, true
	case ours == nil || base == nil || theirs == nil: // both have added the file, or one has deleted what the other edits
		return nil, false
	}
	text, isClean := location.MergeTexts(*ours, *base, *theirs)
	return &text, isClean
}

// TextsAt reads some files from a commit. The commit "" has none.
func TextsAt(location repo.Checkout, commit string, files []string) (Texts, error) {
	texts := Texts{}
	for _, file := range files {
		texts[file] = nil
	}
	if commit == "" {
		return texts, nil
	}
	objectName := func(file string) string { return commit + ":" + file }
	contents, err := location.Objects(lists.Map(files, objectName))
	if err != nil {
		return nil, gitFailed(err)
	}
	for _, file := range files {
		if content, exists := contents[objectName(file)]; exists {
			decoded, _ := workspace.Decode(file, content) // what is not text declares nothing
			texts[file] = &decoded
		}
	}
	return texts, nil
}

// ChangedBetween returns the source files in which two commits differ.
func ChangedBetween(location repo.Checkout, from, to string) (files []string, err error) {
	before, err := sourceBlobs(location, from)
	if err != nil {
		return nil, err
	}
	after, err := sourceBlobs(location, to)
	if err != nil {
		return nil, err
	}
	for file, blob := range after {
		if before[file] != blob {
			files = append(files, file)
		}
	}
	for file := range before {
		if _, remains := after[file]; !remains {
			files = append(files, file)
		}
	}
	return files, nil
}

// Against compares the disk with an earlier version of some of its files. It waits for the index.
func Against(ctx context.Context, checkout *workspace.Checkout, earlier Texts) (*Result, error) {
	view, err := checkout.AskWhole(ctx, nil, nil)
	if err != nil {
		return nil, err
	}
	return compare(ctx, view, "", workspace.Difference{Reverts: earlier.changes()}, nil)
}
