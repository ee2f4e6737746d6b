package attempts

import (
	"cmp"
	"context"
	"strings"

	"xfile/internal/base/fault"
)

// Delivery says what to deliver.
type Delivery struct {
	// Repo is an id or a name. A merge takes all repositories if it is empty.
	Repo string
	// CommitMessage, if set, first commits what is uncommitted.
	CommitMessage string
}

// offer is what a merge or a push would take from one repository.
type offer struct {
	commit string
	// isDraft is set if the commit is on no branch, and only stands for the one that Manager.commit has yet to make.
	isDraft bool
	// uncommitted lists the changed files that the commit lacks.
	uncommitted []string
}

// offerOf checks that a repository's work is fit to leave the attempt. It changes no branch, index or file.
func (m *Manager) offerOf(ctx context.Context, a *Attempt, r *Repo, message string) (o offer, err error) {
	if err := m.checkWorktree(ctx, a, r); err != nil {
		return o, err
	}
	o.commit = m.tip(ctx, a, r)
	if o.commit == "" {
		return o, fault.New(fault.NotFound, "the branch %s is gone from %s", a.Branch, r.Name).Suggest("Start another attempt.")
	}
	if hasWorktree(r) {
		o.uncommitted, err = m.uncommitted(ctx, r.Worktree, "all")
		if err != nil {
			return o, err
		}
	}
	fork := m.mergeBase(ctx, r, r.TargetRef, o.commit)
	switch {
	case len(o.uncommitted) == 0:
	case strings.TrimSpace(message) == "":
		// These edits stay behind, but a conflict in them is still one that the attempt has not resolved.
		draft, err := m.draft(ctx, a, r, o.commit, "--update")
		if err != nil {
			return o, err
		}
		if err := m.checkMarkers(ctx, r, fork, draft); err != nil {
			return o, err
		}
	default:
		if err := checkUntrackedRepositories(r, o.uncommitted); err != nil {
			return o, err
		}
		draft, err := m.draft(ctx, a, r, o.commit, "--all")
		if err != nil {
			return o, err
		}
		o = offer{commit: draft, isDraft: true}
	}
	return o, m.checkContent(ctx, r, fork, o.commit)
}

func (m *Manager) checkContent(ctx context.Context, r *Repo, fork, commit string) error {
	return cmp.Or(m.checkMarkers(ctx, r, fork, commit), m.checkGitlinks(ctx, r, fork, commit))
}

// draft makes a commit, on no branch, of what git add would stage with a flag.
func (m *Manager) draft(ctx context.Context, a *Attempt, r *Repo, parent, addFlag string) (string, error) {
	scratch, remove, err := m.onScratchIndex(a, r)
	if err != nil {
		return "", err
	}
	defer remove()
	if _, err := scratch.git(ctx, r.Worktree, "add", addFlag); err != nil {
		return "", errCommit(r, err)
	}
	tree, err := scratch.git(ctx, r.Worktree, "write-tree")
	if err != nil {
		return "", errCommit(r, err)
	}
	return m.scratchCommit(ctx, r, strings.TrimSpace(tree), parent)
}

// commit commits all that is uncommitted, with the user's own hooks and signature. If it succeeds, it
// returns a function that puts the branch and the index back, for when a later step is refused.
func (m *Manager) commit(ctx context.Context, a *Attempt, r *Repo, message string) (undo func() error, err error) {
	index, err := saveIndex(r)
	if err != nil {
		return nil, err
	}
	ref := branchRef(a.Branch)
	before := m.commitAt(ctx, r, ref)
	_, err = m.gitWrite(ctx, a, r.Worktree, "add", "--all")
	if err != nil {
		return nil, errCommit(r, err)
	}
	// Nothing is staged if the only edits are inside a submodule, or cancel what was staged before.
	staged, err := m.git(ctx, r.Worktree, "diff-index", "--name-only", "--cached", "--ignore-submodules=none", "HEAD", "--")
	if staged != "" {
		_, err = m.gitWrite(ctx, a, r.Worktree, "commit", "--quiet", "--message="+message)
	}
	if err != nil {
		return nil, afterUndo(errCommit(r, err), index.restore())
	}
	after := m.commitAt(ctx, r, ref)
	return func() error {
		// This fails if anyone has committed since, and the index is then theirs.
		if _, err := m.gitWrite(ctx, a, r.Path, "update-ref", "-m", "xfile: undo the commit", ref, before, after); err != nil {
			return err
		}
		return index.restore()
	}, nil
}

// afterUndo returns a refusal, which says so if the steps before it could not be taken back.
func afterUndo(refusal, undoErr error) error {
	if undoErr == nil {
		return refusal
	}
	known := fault.From(refusal)
	known.Message += "; the steps before that could not be undone: " + undoErr.Error()
	return known
}

func errCommit(r *Repo, err error) error {
	return explainGit(err, "commit in "+r.Name, "Fix that in "+r.Worktree+", and try again.")
}

func errUncommitted(r *Repo, paths []string) error {
	return fault.New(fault.Conflict, "the attempt has changes in %s that are not committed: %s", r.Name, firstFew(paths)).
		Suggest("Pass a commit message to commit them all, or commit them yourself in %s.", r.Worktree)
}
