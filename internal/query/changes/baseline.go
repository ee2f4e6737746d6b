package changes

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"xfile/internal/checkout/repo"
	"xfile/internal/checkout/workspace"
)

// Baseline is a checkout as an agent found it. Taking one parses nothing, and it can be stored as JSON.
type Baseline struct {
	Time time.Time
	// IsGuessed is set if uncommitted edits from before its time may pass for later ones.
	IsGuessed bool
	// Repos has the checkout's own repository at ".", and each one inside it, such as a submodule, at its folder.
	Repos map[string]RepoState
}

// RepoState is one repository's part of a Baseline. Its paths are relative to that repository.
type RepoState struct {
	// Head is the commit, or "", and LastMove is the newest entry of its reflog.
	Head     string
	LastMove repo.HeadMove
	// Uncommitted has the source files that differ from the commit.
	Uncommitted Texts
}

// TakeBaseline describes a checkout as it is now.
func TakeBaseline(checkout *workspace.Checkout) (*Baseline, error) {
	trees, err := scanCheckout(checkout)
	if err != nil {
		return nil, err
	}
	baseline := &Baseline{Time: time.Now(), Repos: map[string]RepoState{}}
	for _, tree := range trees {
		baseline.Repos[tree.folder] = tree.RepoState
	}
	return baseline, nil
}

// InferBaseline describes a checkout as it was at a time, from the reflog and the times of its files.
// For the zero time, all that is uncommitted counts as later.
func InferBaseline(checkout *workspace.Checkout, at time.Time) (*Baseline, error) {
	if checkout.GitDir == "" { // nothing knows what its files held
		return TakeBaseline(checkout)
	}
	trees, err := scanCheckout(checkout)
	if err != nil {
		return nil, err
	}
	// A worktree that was made since then started with nothing uncommitted, so there is nothing to guess.
	isNew := isWorktreeMadeAfter(checkout.Checkout, at)
	baseline := &Baseline{Time: time.Now(), IsGuessed: !isNew, Repos: map[string]RepoState{}}
	for _, tree := range trees {
		if isNew {
			baseline.Repos[tree.folder] = tree.firstState()
		} else {
			baseline.Repos[tree.folder] = tree.stateAt(at)
		}
	}
	return baseline, nil
}

// firstState describes a repository as its reflog begins.
func (t *workingTree) firstState() RepoState {
	state := RepoState{Head: t.Head, Uncommitted: Texts{}}
	if len(t.moves) > 0 {
		state.moveTo(t.moves[0])
	}
	return state
}

// stateAt guesses a repository's state at a time. A file that was touched later is taken to have been as committed.
func (t *workingTree) stateAt(at time.Time) RepoState {
	state := RepoState{Head: t.Head, LastMove: t.LastMove, Uncommitted: Texts{}}
	for file, text := range t.Uncommitted {
		if !lastTouched(filepath.Join(t.Root, file)).After(at) {
			state.Uncommitted[file] = text
		}
	}
	if len(t.moves) > 0 && !at.IsZero() {
		state.moveTo(t.moves[moveAt(t.moves, at.Unix())])
	}
	return state
}

func (s *RepoState) moveTo(move repo.HeadMove) {
	s.Head = move.Commit
	s.LastMove = move
}

// moveAt returns the index of the last move that was made by the end of a second, or else 0.
func moveAt(moves []repo.HeadMove, second int64) int {
	later := slices.IndexFunc(moves, func(move repo.HeadMove) bool { return move.Time > second })
	if later < 0 {
		return len(moves) - 1
	}
	return max(0, later-1)
}

// CommitsAround returns the commits that HEAD may have been at at a time. The reflog counts
// whole seconds, so there can be several. For a time before its first entry, that is the one.
func CommitsAround(location repo.Checkout, at time.Time) (commits []string) {
	moves := location.HeadMoves()
	if len(moves) == 0 {
		return nil
	}
	first, last := moveAt(moves, at.Unix()-1), moveAt(moves, at.Unix())
	for _, move := range moves[first : last+1] {
		commits = append(commits, move.Commit)
	}
	return slices.Compact(commits)
}

// isWorktreeMadeAfter reports a linked worktree that did not exist yet at a time, which must be known.
func isWorktreeMadeAfter(location repo.Checkout, at time.Time) bool {
	if !location.IsLinked() || at.IsZero() {
		return false
	}
	info, err := os.Stat(filepath.Join(location.GitDir, "commondir")) // git writes it once
	return err == nil && info.ModTime().After(at)
}

// lastTouched dates a deleted file by the folder that lost it.
func lastTouched(absolute string) time.Time {
	for filepath.Dir(absolute) != absolute {
		info, err := os.Lstat(absolute)
		if err == nil {
			return info.ModTime()
		}
		absolute = filepath.Dir(absolute)
	}
	return time.Time{}
}
