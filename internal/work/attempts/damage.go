package attempts

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/home"
)

// validate finds a record that is JSON, but not a whole attempt. Recovery would take some of those for a start to undo.
func (a *Attempt) validate(hasRun bool) error {
	_, id, _ := strings.Cut(filepath.Base(a.home), ".")
	isPartial := func(r *Repo) bool {
		return r == nil || slices.Contains([]string{r.Path, r.Worktree, r.Target, r.TargetRef, r.Start}, "") ||
			slices.Contains(r.EarlierMerges, nil)
	}
	switch {
	case a.Version < 1 || slices.Contains([]string{a.ID, a.ProjectID, a.TaskUID, a.Branch, a.Folder}, ""):
		return errors.New("required fields are missing")
	case a.ID != id:
		return errors.New("it is another attempt's")
	case len(a.Repos) == 0 || slices.ContainsFunc(a.Repos, isPartial):
		return errors.New("its repositories are missing or incomplete")
	case hasRun && len(a.Runs) == 0:
		return errors.New("its runs are missing")
	}
	return nil
}

// salvage returns what the folders tell of an attempt whose record cannot be used.
func (m *Manager) salvage(folder string, cause error) *Attempt {
	_, id, _ := strings.Cut(filepath.Base(folder), ".")
	a := &Attempt{ID: id, ProjectID: filepath.Base(filepath.Dir(folder)), home: folder}
	if info, err := os.Stat(a.lockFile()); err == nil {
		a.CreatedAt = info.ModTime().UTC()
	}
	for _, base := range []string{m.Env.Get("WORKTREE_BASE_PATH"), filepath.Join(m.Folders.Data, "worktrees")} {
		if base != "" && exists(filepath.Join(base, id)) {
			a.Folder = filepath.Join(base, id)
		}
	}
	runs, _ := os.ReadDir(filepath.Join(folder, "runs"))
	for i := range runs {
		a.Runs = append(a.Runs, Run{Number: i + 1})
	}
	a.Damage = fault.From(cause)
	if a.Damage.Code == fault.Unreadable {
		a.Damage = a.Damage.Suggest("Its work is untouched, on the branch that starts with vk-%s and in %s: use git on it. "+
			"Restore the record from a backup, or remove %s to forget the attempt.", id, cmp.Or(a.Folder, "its worktree"), folder)
	}
	return a
}

// IsAt reports whether the attempt is at a task. It works for a damaged one too.
func (a *Attempt) IsAt(taskUID string) bool {
	return strings.HasPrefix(filepath.Base(a.home), home.ShortName(taskUID)+".")
}
