package changes

import (
	"maps"
	"path"
	"slices"
	"strings"

	"xfile/internal/checkout/repo"
	"xfile/internal/checkout/workspace"
)

// OwnEdits is the work that was done in a checkout since a baseline, whether or not it is committed.
type OwnEdits struct {
	// Without has the files that it changed, as they would be without it. What a pull, a merge
	// or a switch of branches has brought is still in those texts, and so is no part of the work.
	Without Texts
	// LacksCommits is set if HEAD has moved and the reflog does not say how. Only what is uncommitted counts then.
	LacksCommits bool
}

// OwnEdits works out what was done since the baseline.
func (b *Baseline) OwnEdits(checkout *workspace.Checkout) (OwnEdits, error) {
	trees, err := scanCheckout(checkout)
	if err != nil {
		return OwnEdits{}, err
	}
	own := OwnEdits{Without: Texts{}}
	for _, tree := range trees {
		start, wasThere := b.Repos[tree.folder]
		if !wasThere { // it was cloned since
			continue
		}
		spans, isKnown := tree.ownCommits(start)
		own.LacksCommits = own.LacksCommits || !isKnown
		texts, err := tree.without(spans, start)
		if err != nil {
			return OwnEdits{}, err
		}
		for file, text := range texts {
			own.Without[path.Join(tree.folder, file)] = text
		}
	}
	return own, nil
}

// span is a run of commits that were made here, with nothing from elsewhere between them.
type span struct{ from, to string }

// ownCommits reads the reflog since a state, and returns the oldest span first.
func (t *workingTree) ownCommits(start RepoState) (spans []span, isKnown bool) {
	last := slices.Index(t.moves, start.LastMove)
	if last < 0 && start.Head != "" {
		return nil, t.Head == start.Head
	}
	head := start.Head
	for _, move := range t.moves[last+1:] {
		switch {
		case move.Commit == head || !t.isOwn(head, move):
		case len(spans) > 0 && spans[len(spans)-1].to == head:
			spans[len(spans)-1].to = move.Commit
		default:
			spans = append(spans, span{head, move.Commit})
		}
		head = move.Commit
	}
	return spans, head == t.Head
}

func (t *workingTree) isOwn(from string, move repo.HeadMove) bool {
	command, _, _ := strings.Cut(move.Action, ":")
	switch command {
	case "commit", "commit (initial)", "commit (amend)", "commit (cherry-pick)", "cherry-pick", "revert":
		return true
	case "reset":
		// Going back, as before a squash, brings nothing from elsewhere.
		return t.ForkPoint(from, move.Commit) == move.Commit
	}
	return false
}

// without starts from HEAD, reverts the spans, and makes the edits again that were uncommitted
// at the start. It returns the files in which the outcome differs from the disk.
func (t *workingTree) without(spans []span, start RepoState) (Texts, error) {
	files, err := t.filesOf(spans, start)
	if err != nil {
		return nil, err
	}
	texts, err := TextsAt(t.Checkout, t.Head, files)
	if err != nil {
		return nil, err
	}
	onDisk := maps.Clone(texts)
	maps.Copy(onDisk, t.Uncommitted)
	for _, s := range slices.Backward(spans) {
		if err := t.revert(s, texts); err != nil {
			return nil, err
		}
	}
	atStart, err := TextsAt(t.Checkout, start.Head, files)
	if err != nil {
		return nil, err
	}
	for file, edited := range start.Uncommitted {
		merged, isClean := t.merge(texts[file], atStart[file], edited)
		if !isClean { // there is no telling whose edit is whose
			merged = onDisk[file]
		}
		texts[file], atStart[file] = merged, edited
	}
	incoming, err := t.beingMerged()
	for _, file := range incoming {
		delete(texts, file)
	}
	maps.DeleteFunc(texts, func(file string, text *string) bool {
		return sameText(text, onDisk[file]) || sameText(atStart[file], onDisk[file])
	})
	return texts, err
}

// filesOf returns the files that the work may have changed.
func (t *workingTree) filesOf(spans []span, start RepoState) ([]string, error) {
	files := slices.Concat(start.Uncommitted.Paths(), t.Uncommitted.Paths())
	for _, s := range spans {
		changed, err := ChangedBetween(t.Checkout, s.from, s.to)
		if err != nil {
			return nil, err
		}
		files = append(files, changed...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// revert leaves a file alone if the span's change is not found in it, as on another branch.
func (t *workingTree) revert(s span, texts Texts) error {
	files := texts.Paths()
	before, err := TextsAt(t.Checkout, s.from, files)
	if err != nil {
		return err
	}
	after, err := TextsAt(t.Checkout, s.to, files)
	if err != nil {
		return err
	}
	for _, file := range files {
		if reverted, isClean := t.merge(texts[file], after[file], before[file]); isClean {
			texts[file] = reverted
		}
	}
	return nil
}

// merge makes in ours the change that leads from base to theirs.
func (t *workingTree) merge(ours, base, theirs *string) (merged *string, isClean bool) {
	switch {
	case sameText(base, theirs) || sameText(ours, theirs):
		return ours, true
	case sameText(ours, base):
		return theirs, true
	case ours == nil || base == nil || theirs == nil:
		return nil, false
	}
	text, isClean := t.MergeTexts(*ours, *base, *theirs)
	return &text, isClean
}

// beingMerged returns the files that an unfinished merge brings, which are uncommitted and yet nobody's edit here.
func (t *workingTree) beingMerged() ([]string, error) {
	theirs, _ := t.Commit("MERGE_HEAD") // there seldom is one
	if theirs == "" {
		return nil, nil
	}
	return ChangedBetween(t.Checkout, t.ForkPoint(t.Head, theirs), theirs)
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
		delete(before, file)
	}
	return slices.AppendSeq(files, maps.Keys(before)), nil
}
