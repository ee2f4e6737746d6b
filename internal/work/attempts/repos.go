package attempts

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/internal/base/text"
	"xfile/tasks"
)

// Repositories returns a project's own, and then those that were added to it. Their names are distinct.
func Repositories(project tasks.ProjectInfo) (all []Repository) {
	for i, path := range append([]string{project.Path}, project.Repositories...) {
		identity := path
		if i == 0 { // the project's own keeps its id when it moves
			identity = project.ID
		}
		name := strings.TrimSuffix(filepath.Base(path), ".git")
		if slices.ContainsFunc(all, func(r Repository) bool { return strings.EqualFold(r.Name, name) }) {
			name = fmt.Sprintf("%s-%d", name, i+1)
		}
		all = append(all, Repository{ID: uuid.NewSHA1(uuid.NameSpaceURL, []byte(identity)).String(), Name: name, Path: path})
	}
	return all
}

// IsCalled takes an id or a name.
func (r Repository) IsCalled(wanted string) bool { return r.ID == wanted || r.Name == wanted }

// Repo returns one of the attempt's, by id or name. With "" it must have only one.
func (a *Attempt) Repo(wanted string) (*Repo, error) {
	if wanted == "" && len(a.Repos) == 1 {
		return a.Repos[0], nil
	}
	for _, r := range a.Repos {
		if r.IsCalled(wanted) {
			return r, nil
		}
	}
	return nil, unknownRepo(wanted, lists.Map(a.Repos, func(r *Repo) string { return r.Name }))
}

func unknownRepo(wanted string, names []string) error {
	failure := fault.New(fault.NotFound, "there is no repository %q here", text.Shorten(wanted, 80))
	if wanted == "" {
		failure = fault.New(fault.InvalidArgument, "repo_id is required, since there are several repositories")
	}
	return failure.With("field", "repo_id").With("allowed", names).Suggest("Pass the id or the name of one: %s.", strings.Join(names, ", "))
}

// Base is a repository to work in, by id or name, and the branch to start from. Either may be left out.
type Base struct {
	Repo   string `json:"repo_id"`
	Branch string `json:"base_branch"`
}

// repoFor plans one repository's part in a new attempt.
func (m *Manager) repoFor(ctx context.Context, a *Attempt, plan Plan, wanted Base) (*Repo, error) {
	all := Repositories(plan.Project.Info)
	i := slices.IndexFunc(all, func(r Repository) bool { return wanted.Repo == "" || r.IsCalled(wanted.Repo) })
	if i < 0 {
		return nil, unknownRepo(wanted.Repo, lists.Map(all, func(r Repository) string { return r.Name }))
	}
	r := &Repo{Repository: all[i], Worktree: filepath.Join(a.Folder, all[i].Name)}
	if slices.ContainsFunc(a.Repos, func(earlier *Repo) bool { return earlier.ID == r.ID }) {
		return nil, fault.New(fault.InvalidArgument, "%s is given twice", r.Name).
			With("field", "repos").Suggest("Give each repository once.")
	}
	if _, err := m.git(ctx, r.Path, "rev-parse", "--git-dir"); err != nil {
		return nil, explainGit(err, "open "+r.Path, "An attempt needs a git repository with at least one commit.")
	}
	branch := wanted.Branch
	if branch == "" {
		checkout := r.Path
		if i == 0 { // in the project's own repository, the caller may work in another worktree
			checkout = cmp.Or(plan.Checkout, r.Path)
		}
		branch = m.currentBranch(ctx, checkout)
	}
	return r, m.setTarget(ctx, r, strings.TrimPrefix(branch, "refs/heads/"))
}

// setTarget takes a local branch, or else one of origin's.
func (m *Manager) setTarget(ctx context.Context, r *Repo, branch string) error {
	onOrigin := strings.TrimPrefix(branch, "origin/")
	candidates := []struct{ name, ref string }{{branch, branchRef(branch)}, {onOrigin, "refs/remotes/origin/" + onOrigin}}
	for _, candidate := range candidates {
		if commit := m.commitAt(ctx, r, candidate.ref); commit != "" {
			r.Target = candidate.name
			r.TargetRef = candidate.ref
			r.Start = commit
			return nil
		}
	}
	latest := m.ask(ctx, r.Path, "for-each-ref", "--count=20", "--sort=-committerdate", "--format=%(refname:short)", "refs/heads")
	branches := strings.Fields(latest)
	return fault.New(fault.NotFound, "%s has no branch %q with a commit", r.Name, text.Echo(branch)).
		With("field", "base_branch").With("allowed", branches).
		Suggest("Pass one of its branches as base_branch: %s", firstFew(branches))
}
