package attempts

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
)

// treeEntry is a path's mode and object in one commit. Both are zeros where it is absent.
type treeEntry struct{ mode, object string }

func (e treeEntry) isFile() bool   { return strings.HasPrefix(e.mode, "100") }
func (e treeEntry) isAbsent() bool { return e.mode == "000000" }

// changedFile has the later path of a file that was renamed.
type changedFile struct {
	path          string
	before, after treeEntry
}

func (m *Manager) changedFiles(ctx context.Context, r *Repo, from, to string, flags ...string) (files []changedFile, err error) {
	args := slices.Concat([]string{"diff-tree", "-r", "-z", "--raw", "--ignore-submodules=none"}, flags, []string{from, to, "--"})
	out, err := m.git(ctx, r.Path, args...)
	if err != nil {
		return nil, explainGit(err, "compare commits of "+r.Name, "Run git fsck there.")
	}
	// Each file is ":MODE MODE OBJECT OBJECT STATUS" and its path, or both paths if the status is a rename.
	for parts := splitNul(out); len(parts) > 0; {
		fields := strings.Fields(strings.TrimPrefix(parts[0], ":"))
		last := 1
		if strings.HasPrefix(fields[4], "R") {
			last = 2
		}
		files = append(files, changedFile{parts[last], treeEntry{fields[0], fields[2]}, treeEntry{fields[1], fields[3]}})
		parts = parts[last+1:]
	}
	return files, nil
}

func treeOf(commit string) string { return commit + "^{tree}" }

// mergeBase falls back on the attempt's start, as when the target was deleted.
func (m *Manager) mergeBase(ctx context.Context, r *Repo, one, other string) string {
	return cmp.Or(m.ask(ctx, r.Path, "merge-base", one, other), r.Start)
}

// scratchCommit makes a commit that only serves a comparison. Its author and date are fixed, so asking again adds no object.
func (m *Manager) scratchCommit(ctx context.Context, r *Repo, tree, parent string) (string, error) {
	const date = "2000-01-01T00:00:00Z"
	fixed := m.withGitEnv("GIT_AUTHOR_NAME=xfile", "GIT_AUTHOR_EMAIL=xfile@invalid", "GIT_AUTHOR_DATE="+date,
		"GIT_COMMITTER_NAME=xfile", "GIT_COMMITTER_EMAIL=xfile@invalid", "GIT_COMMITTER_DATE="+date)
	out, err := fixed.git(ctx, r.Path, "commit-tree", "-p", parent, "-m", "Scratch", tree)
	return strings.TrimSpace(out), explainGit(err, "write to "+r.Name, "Check that the disk has room.")
}

// mergeTrees merges two commits in memory. It returns the tree, or else the files that conflict.
func (m *Manager) mergeTrees(ctx context.Context, r *Repo, ours, theirs string) (tree string, conflicts []string, err error) {
	out, err := m.git(ctx, r.Path, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
	parts := splitNul(out)
	failure, failed := errors.AsType[*gitError](err)
	switch {
	case failed && failure.code == 1 && len(parts) > 1:
		return "", slices.Compact(parts[1:]), nil
	case err != nil:
		return "", nil, explainGit(err, "merge "+r.Name, "Merging needs git 2.38 or later.")
	}
	return parts[0], nil, nil
}

// addsNothing reports whether merging a commit into another would change no file.
func (m *Manager) addsNothing(ctx context.Context, r *Repo, into, commit string) bool {
	tree, _, _ := m.mergeTrees(ctx, r, into, commit)
	return tree != "" && tree == m.ask(ctx, r.Path, "rev-parse", treeOf(into))
}

// hasCommitsOf reports whether outer has a commit and its ancestors, though a rebase may have given them other ids.
func (m *Manager) hasCommitsOf(ctx context.Context, r *Repo, outer, commit string) bool {
	if outer == commit || m.contains(ctx, r, outer, commit) {
		return true
	}
	patches := m.ask(ctx, r.Path, "cherry", outer, commit) // it marks a commit with + if outer lacks its patch
	return patches != "" && !strings.Contains(patches, "+")
}
