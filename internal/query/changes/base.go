package changes

import (
	"cmp"
	"errors"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/internal/checkout/repo"
	"xfile/internal/checkout/workspace"
)

// commitRange is A..B or, if it is fromFork, A...B. They mean what they do to `git diff`.
type commitRange struct {
	from, to string
	fromFork bool
}

func parseRange(base string) (r commitRange, isRange bool) {
	from, to, isRange := strings.Cut(base, "..")
	// The dots may be part of a search for a message, as in HEAD^{/wait...}.
	isInBraces := strings.Count(from, "{") > strings.Count(from, "}")
	if !isRange || isInBraces {
		return commitRange{}, false
	}
	to, fromFork := strings.CutPrefix(to, ".")
	return commitRange{from: cmp.Or(from, "HEAD"), to: cmp.Or(to, "HEAD"), fromFork: fromFork}, true
}

// resolve returns the ids of the two commits to compare.
func (r commitRange) resolve(checkout *workspace.Checkout) (from, to string, err error) {
	from, err = commitOf(checkout, r.from)
	if err != nil {
		return "", "", err
	}
	to, err = commitOf(checkout, r.to)
	if err != nil {
		return "", "", err
	}
	if !r.fromFork {
		return from, to, nil
	}
	fork := checkout.ForkPoint(from, to)
	if fork == "" {
		return "", "", fault.New(fault.NotFound, "%q and %q have no commit in common here", shown(r.from), shown(r.to)).
			With("field", "base").Suggest("In a shallow clone, run `git fetch --unshallow`. To compare them as they are, write two dots.")
	}
	return fork, to, nil
}

// baseOf returns the commit where HEAD and a revision parted, or "" for the HEAD of a repository with no commit yet.
func baseOf(checkout *workspace.Checkout, revision string) (string, error) {
	head, err := checkout.Commit("HEAD")
	if err != nil && !errors.Is(err, repo.ErrNoCommit) {
		return "", explain(checkout, err)
	}
	if revision == "HEAD" {
		return head, nil
	}
	commit, err := commitOf(checkout, revision)
	if err != nil {
		return "", err
	}
	return cmp.Or(checkout.ForkPoint(commit, head), commit), nil
}

func commitOf(checkout *workspace.Checkout, revision string) (string, error) {
	commit, err := checkout.Commit(revision)
	switch {
	case errors.Is(err, repo.ErrNoGit):
		return "", explain(checkout, err)
	case err != nil:
		return "", fault.New(fault.NotFound, "%q names no commit in this repository", shown(revision)).With("field", "base").
			Suggest("Pass a branch, a tag, a commit's id, or something like HEAD~1. A shallow clone has to fetch it first.")
	}
	return commit, nil
}

// maxRevisionShown bounds what an error repeats of its input.
const maxRevisionShown = 200

func shown(revision string) string { return text.Shorten(revision, maxRevisionShown) }

// explain turns a failure to read from git into a fault that says what to do.
func explain(checkout *workspace.Checkout, err error) error {
	_, isUnmerged := errors.AsType[*repo.UnmergedError](err)
	switch {
	case errors.Is(err, repo.ErrNoGit):
		return fault.New(fault.Unavailable, "%s is not a git checkout, so there is nothing to compare it with", checkout.Root).
			Suggest("Commit it to a repository first.")
	case errors.Is(err, repo.ErrNoIndex):
		return fault.New(fault.NotFound, "GIT_INDEX_FILE names a file that does not exist").
			Suggest("Unset it to check the checkout's own index.")
	case isUnmerged:
		return fault.New(fault.MergeConflict, "%v, so it is not known what would be committed", err).
			Suggest("Resolve it and `git add` the file, or check the working tree instead.")
	}
	return gitFailed(err)
}

func gitFailed(err error) error {
	return fault.New(fault.Unavailable, "git could not read the history: %v", err).
		Suggest("Check that git is installed, and that `git status` works here.")
}
