package attempts

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/checkout/repo"
	"xfile/tasks"
)

// hasMoved reports a repository that is not where the record, or the worktree's link, says.
func hasMoved(r *Repo) bool {
	_, isLinked := repo.At(r.Worktree)
	return !exists(r.Path) || hasWorktree(r) && !isLinked
}

func errMoved(r *Repo) error {
	cause := "is no longer at"
	if exists(r.Path) {
		cause = "has forgotten it, or is no longer at"
	}
	return fault.New(fault.NotFound, "the repository of the worktree %s %s %s", r.Worktree, cause, r.Path).
		Suggest("If it has moved, run xfile project relink %s in its new folder. "+
			"For a repository that was added to the project, run xfile project repos add with its new folder.", r.Path)
}

// Relink gives the repository in a folder the attempts that it had at another path, and repairs their worktrees' links.
// The folder is that of the project, or of a repository that was added to it. Relinking again does no harm.
func (m *Manager) Relink(ctx context.Context, project tasks.ProjectInfo, folder string) error {
	worktrees, err := m.worktrees(ctx, folder)
	if err != nil {
		return nil // a project need not be a repository
	}
	var failures []error
	for _, a := range m.List("") { // another project may have added this repository too
		for i, r := range a.Repos {
			isOwn := folder == project.Path && r.ID == Repositories(project)[0].ID
			isLinked := r.Path == folder && !hasMoved(r)
			if isLinked || !m.isNowAt(ctx, a, r, folder, worktrees, isOwn) {
				continue
			}
			_, err := m.withLock(ctx, a.ID, func(a *Attempt) error { return m.relink(ctx, a, a.Repos[i], folder) })
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

// isNowAt tells a repository that was moved or copied from a fresh clone, or an older copy, which lack the attempt's work.
func (m *Manager) isNowAt(ctx context.Context, a *Attempt, r *Repo, folder string, worktrees []worktree, isOwn bool) bool {
	isListed := slices.ContainsFunc(worktrees, func(w worktree) bool { return w.folder == r.Worktree })
	if !isListed && (!isOwn || hasWorktree(r)) {
		return false
	}
	head := m.commitAt(ctx, r, branchRef(a.Branch))
	if head == "" || r.Path == folder {
		return true
	}
	return isOwn && head == m.commitAt(ctx, &Repo{Repository: Repository{Path: folder}}, branchRef(a.Branch))
}

func (m *Manager) relink(ctx context.Context, a *Attempt, r *Repo, folder string) error {
	old := r.Path
	// WORKTREE_BASE_PATH may have put the worktrees inside the repository's folder.
	if !exists(a.Folder) {
		paths := []*string{&a.Folder, &a.AgentFolder, &a.DevScriptFolder}
		for _, other := range a.Repos {
			paths = append(paths, &other.Worktree)
		}
		for _, path := range paths {
			if rest, isInside := strings.CutPrefix(*path, old+string(filepath.Separator)); isInside {
				*path = filepath.Join(folder, rest)
			}
		}
	}
	if team, isInTeam := a.Teams[old]; isInTeam {
		a.Teams = map[string]string{folder: team}
	}
	r.Path = folder
	for _, each := range a.Repos {
		if !hasWorktree(each) || !exists(each.Path) {
			continue
		}
		_, err := m.gitWrite(ctx, a, each.Path, "worktree", "repair", each.Worktree)
		if err != nil && each == r {
			return explainGit(err, "repair the worktree of attempt "+a.ID, "Fix that, and relink again.")
		}
	}
	return a.save()
}
