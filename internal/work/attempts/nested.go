package attempts

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/checkout/repo"
)

// Git commits a repository inside a worktree as a gitlink: the id of a commit, and none of its files.
const gitlinkMode = "160000"

func errNestedRepository(r *Repo, path string) error {
	return fault.New(fault.Conflict, "%s in %s is a nested git repository: git would keep only an empty link to it", path, r.Name).
		With("files", []string{path}).
		Suggest("In %s: to commit its files, move %s/.git away and run git rm --cached --ignore-unmatch %[2]s. "+
			"Or publish it and make it a submodule, or ignore it in .gitignore.", r.Worktree, path)
}

// checkUntrackedRepositories takes the paths of git status, which lists a nested repository as a folder and all else as files.
func checkUntrackedRepositories(r *Repo, uncommitted []string) error {
	for _, path := range uncommitted {
		if folder, isFolder := strings.CutSuffix(path, "/"); isFolder {
			return errNestedRepository(r, folder)
		}
	}
	return nil
}

// checkGitlinks refuses a commit that links to a commit which nobody else could fetch.
func (m *Manager) checkGitlinks(ctx context.Context, r *Repo, fork, commit string) error {
	files, err := m.changedFiles(ctx, r, fork, commit)
	if err != nil {
		return err
	}
	for _, file := range files {
		if file.after.mode != gitlinkMode {
			continue
		}
		if !slices.Contains(m.submodulePaths(ctx, r, commit), file.path) {
			return errNestedRepository(r, file.path)
		}
		folder := filepath.Join(r.Worktree, file.path)
		if m.ask(ctx, folder, "rev-list", "--max-count=1", file.after.object, "--not", "--remotes") != "" {
			return fault.New(fault.Conflict, "the submodule %s in %s is at a commit that only the worktree has", file.path, r.Name).
				With("files", []string{file.path}).Suggest("Push that commit from %s, and try again.", folder)
		}
	}
	return nil
}

func (m *Manager) submodulePaths(ctx context.Context, r *Repo, commit string) (paths []string) {
	settings := m.ask(ctx, r.Path, "config", "--blob", commit+":.gitmodules", "--null", "--get-regexp", `^submodule\..*\.path$`)
	for _, setting := range splitNul(settings) {
		_, path, _ := strings.Cut(setting, "\n")
		paths = append(paths, path)
	}
	return paths
}

// nestedWork describes work in a worktree that its git status does not show, or returns "". That is a repository,
// ignored or not, with something that its remotes lack, or the files behind a gitlink whose repository is gone.
func (m *Manager) nestedWork(ctx context.Context, r *Repo) (string, error) {
	var found string
	err := filepath.WalkDir(r.Worktree, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != ".git" {
			return err
		}
		folder := filepath.Dir(path)
		_, isRepository := repo.At(folder)
		if isRepository && folder != r.Worktree && !m.isPublished(ctx, folder) {
			found = fmt.Sprintf("the nested git repository %s has work that is not pushed", folder)
			return fs.SkipAll
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	if err != nil || found != "" {
		return found, err
	}
	index, err := m.git(ctx, r.Worktree, "ls-files", "--stage", "-z")
	for _, entry := range splitNul(index) {
		if !strings.HasPrefix(entry, gitlinkMode) {
			continue
		}
		_, path, _ := strings.Cut(entry, "\t")
		folder := filepath.Join(r.Worktree, path)
		files, _ := os.ReadDir(folder)
		if len(files) > 0 && !exists(filepath.Join(folder, ".git")) {
			return fmt.Sprintf("git has only an empty link for the files in %s", folder), nil
		}
	}
	return "", err
}

// isPublished reports a repository that holds nothing but what its remotes have.
func (m *Manager) isPublished(ctx context.Context, folder string) bool {
	changed, err := m.uncommitted(ctx, folder, "normal")
	if err != nil || len(changed) > 0 {
		return false
	}
	// Tags are left out: a clone also gets those that no branch leads to.
	unpushed, err := m.git(ctx, folder, "rev-list", "--max-count=1", "--exclude=refs/tags/*", "--all", "--not", "--remotes")
	return err == nil && unpushed == ""
}
