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
		commits, areAll := tree.ownCommits(start)
		if !areAll {
			own.LacksCommits = true
		}
		texts, err := tree.withoutOwnWork(commits, start)
		if err != nil {
			return OwnEdits{}, err
		}
		for file, text := range texts {
			own.Without[path.Join(tree.folder, file)] = text
		}
	}
	return own, nil
}

// commitRun is a run of commits that were made here, with nothing from elsewhere between them.
type commitRun struct{ from, to string }

// ownCommits reads the reflog since a state, and returns the oldest run first. areAll is false if the reflog has a gap.
func (t *workingTree) ownCommits(start RepoState) (runs []commitRun, areAll bool) {
	last := slices.Index(t.moves, start.LastMove)
	if last < 0 && start.Head != "" { // the reflog has expired, or is turned off
		return nil, t.Head == start.Head
	}
	head := start.Head
	for _, move := range t.moves[last+1:] {
		if move.Commit != head && t.isOwnMove(head, move) {
			runs = extendRuns(runs, commitRun{head, move.Commit})
		}
		head = move.Commit
	}
	return runs, head == t.Head
}

func extendRuns(runs []commitRun, next commitRun) []commitRun {
	if last := len(runs) - 1; last >= 0 && runs[last].to == next.from {
		runs[last].to = next.to
		return runs
	}
	return append(runs, next)
}

// isOwnMove reports a move of HEAD that brings nothing from elsewhere.
func (t *workingTree) isOwnMove(from string, move repo.HeadMove) bool {
	command, _, _ := strings.Cut(move.Action, ":")
	switch command {
	case "commit", "commit (initial)", "commit (amend)", "commit (cherry-pick)", "cherry-pick", "revert":
		return true
	case "reset":
		goesBack := t.ForkPoint(from, move.Commit) == move.Commit // as before a squash
		return goesBack
	}
	return false
}

// withoutOwnWork starts from HEAD, reverts the runs, and makes the edits again that were uncommitted
// at the start. It returns the files in which the outcome differs from the disk.
func (t *workingTree) withoutOwnWork(runs []commitRun, start RepoState) (Texts, error) {
	files, err := t.filesOfWork(runs, start)
	if err != nil {
		return nil, err
	}
	texts, err := TextsAt(t.Checkout, t.Head, files)
	if err != nil {
		return nil, err
	}
	onDisk := overlay(texts, t.Uncommitted)

	for _, run := range slices.Backward(runs) {
		if err := t.revert(run, texts); err != nil {
			return nil, err
		}
	}

	committedAtStart, err := TextsAt(t.Checkout, start.Head, files)
	if err != nil {
		return nil, err
	}
	for file, edited := range start.Uncommitted {
		merged, isClean := mergeText(t.Checkout, texts[file], committedAtStart[file], edited)
		if !isClean { // there is no telling whose edit is whose
			merged = onDisk[file]
		}
		texts[file] = merged
	}

	incoming, err := t.filesBeingMerged()
	if err != nil {
		return nil, err
	}
	for _, file := range incoming {
		delete(texts, file)
	}
	onDiskAtStart := overlay(committedAtStart, start.Uncommitted)
	maps.DeleteFunc(texts, func(file string, text *string) bool {
		return sameText(text, onDisk[file]) || sameText(onDiskAtStart[file], onDisk[file])
	})
	return texts, nil
}

// overlay returns a commit's texts with the uncommitted ones in their place.
func overlay(committed, uncommitted Texts) Texts {
	texts := maps.Clone(committed)
	maps.Copy(texts, uncommitted)
	return texts
}

// filesOfWork returns the files that the work may have changed.
func (t *workingTree) filesOfWork(runs []commitRun, start RepoState) ([]string, error) {
	files := slices.Concat(start.Uncommitted.Paths(), t.Uncommitted.Paths())
	for _, run := range runs {
		changed, err := ChangedBetween(t.Checkout, run.from, run.to)
		if err != nil {
			return nil, err
		}
		files = append(files, changed...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// revert undoes a run in some texts. It leaves a file alone if the run's change is not found in it, as on another branch.
func (t *workingTree) revert(run commitRun, texts Texts) error {
	files := texts.Paths()
	before, err := TextsAt(t.Checkout, run.from, files)
	if err != nil {
		return err
	}
	after, err := TextsAt(t.Checkout, run.to, files)
	if err != nil {
		return err
	}
	for _, file := range files {
		reverted, isClean := mergeText(t.Checkout, texts[file], after[file], before[file])
		if isClean {
			texts[file] = reverted
		}
	}
	return nil
}

// filesBeingMerged returns those that an unfinished merge brings, which are uncommitted and yet nobody's edit here.
func (t *workingTree) filesBeingMerged() ([]string, error) {
	theirs, _ := t.Commit("MERGE_HEAD") // there seldom is one
	if theirs == "" {
		return nil, nil
	}
	return ChangedBetween(t.Checkout, t.ForkPoint(t.Head, theirs), theirs)
}
