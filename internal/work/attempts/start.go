package attempts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"xfile/internal/base/fault"
	"xfile/internal/base/home"
	"xfile/internal/base/text"
	"xfile/internal/base/userconfig"
	"xfile/tasks"
)

// Repositories returns a project's own, and then those that were added to it. Their names are distinct.
func Repositories(project tasks.ProjectInfo) (all []Repository) {
	for i, path := range append([]string{project.Path}, project.Repositories...) {
		identity, name := project.ID, strings.TrimSuffix(filepath.Base(path), ".git") // the project's own keeps its id when it moves
		if i > 0 {
			identity = path
		}
		if slices.ContainsFunc(all, func(r Repository) bool { return strings.EqualFold(r.Name, name) }) {
			name = fmt.Sprintf("%s-%d", name, i+1)
		}
		all = append(all, Repository{uuid.NewSHA1(uuid.NameSpaceURL, []byte(identity)).String(), name, path})
	}
	return all
}

// Base is a repository to work in, by id or name, and the branch to start from. Either may be left out.
type Base struct {
	Repo   string `json:"repo_id"`
	Branch string `json:"base_branch"`
}

// Plan is what to start.
type Plan struct {
	Project           *tasks.Project
	TaskID            int
	Executor, Variant string
	// Bases defaults to the project's own repository.
	Bases []Base
	// Checkout is the worktree of that whose branch is the default.
	Checkout string
	// AgentName, if set, is recorded in the task's journal.
	AgentName string
	DevScript bool
	Brief     Briefer
}

// Briefer returns the briefing on an attempt's task. It is called once the worktrees are there.
type Briefer func(context.Context, *Attempt) (string, error)

var notInSlug = regexp.MustCompile(`[^a-z0-9 _-]+`)

func branchName(id, title string) string {
	slug := notInSlug.ReplaceAllString(strings.ToLower(norm.NFKD.String(text.OneLine(title))), "")
	slug = strings.Join(strings.FieldsFunc(slug, func(r rune) bool { return r == ' ' || r == '-' || r == '_' }), "-")
	return strings.TrimRight("vk-"+id+"-"+slug[:min(len(slug), 40)], "-")
}

// Start makes an attempt and runs its agent, or leaves nothing behind. Once the agent runs, a failure is only a warning.
// It also cleans up the project's idle attempts.
func (m *Manager) Start(ctx context.Context, plan Plan) (a *Attempt, warnings []string, err error) {
	a, err = m.startAgent(ctx, plan)
	if err != nil {
		return nil, nil, err
	}
	if plan.AgentName != "" {
		if _, err := plan.Project.AddActivity(ctx, plan.AgentName, plan.TaskID, "started", "Attempt "+a.ID); err != nil {
			warnings = append(warnings, err.Error())
		}
	}
	if plan.DevScript {
		if _, err := m.RunDevScript(ctx, a.ID); err != nil {
			warnings = append(warnings, err.Error())
		}
	}
	m.Clean(ctx, m.List(a.ProjectID), IdleTime)
	return a, warnings, nil
}

func (m *Manager) startAgent(ctx context.Context, plan Plan) (*Attempt, error) {
	settings, err := userconfig.Read(m.Folders.Config)
	if err != nil {
		return nil, err
	}
	task, err := plan.Project.Get(ctx, plan.TaskID)
	if err != nil {
		return nil, err
	}
	a, err := m.prepare(ctx, plan, task, settings)
	if err != nil {
		return nil, err
	}
	unlock, err := m.record(ctx, a, settings)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := m.setUp(ctx, a, plan, task, settings); err != nil {
		return nil, errors.Join(err, m.undo(ctx, a))
	}
	return a, nil
}

// prepare finds every fault that it can before anything is made.
func (m *Manager) prepare(ctx context.Context, plan Plan, task tasks.Task, settings userconfig.Config) (*Attempt, error) {
	info := plan.Project.Info
	a := &Attempt{ID: uuid.NewString(), ProjectID: info.ID, TaskID: task.ID, TaskUID: task.UID, Title: task.Title,
		Executor: canonical(plan.Executor), Variant: canonical(plan.Variant), Image: settings.Container.Image, CreatedAt: now()}
	a.Branch, a.home = branchName(a.ID, task.Title), m.folder(info.ID, home.ShortName(task.UID)+"."+a.ID)
	e, err := executorOf(settings, plan.Executor, plan.Variant)
	if err == nil {
		_, err = m.program(a, settings, e.Command[0])
	}
	switch err = cmp.Or(err, checkContainer(settings.Container)); {
	case err != nil:
		return nil, err
	case task.Waiting > 0:
		return nil, fault.New(fault.DependencyIncomplete, "task #%d still waits for %s", task.ID, text.Count(task.Waiting, "task")).
			With("depends_on", task.DependsOn).Suggest("Finish those first, or take them out of depends_on.")
	case plan.DevScript && info.DevScript == "":
		return nil, errNoDevScript()
	}
	base := cmp.Or(m.Env.Get("WORKTREE_BASE_PATH"), filepath.Join(m.Folders.Data, "worktrees"))
	if !filepath.IsAbs(base) {
		return nil, fault.New(fault.InvalidArgument, "WORKTREE_BASE_PATH must be absolute, and is %q", base).Suggest("Correct it, or unset it.")
	}
	if err = os.MkdirAll(base, 0o700); err == nil {
		base, err = filepath.EvalSymlinks(base)
	}
	if a.Folder = filepath.Join(base, a.ID); err != nil {
		return nil, fault.New(fault.Unavailable, "the folder for worktrees cannot be made: %v", err).Suggest("Set WORKTREE_BASE_PATH to one that can.")
	}
	if len(plan.Bases) == 0 {
		plan.Bases = []Base{{}}
	}
	for _, wanted := range plan.Bases {
		r, err := m.repoFor(ctx, a, plan, wanted)
		if err != nil {
			return nil, err
		}
		a.Repos = append(a.Repos, r)
	}
	a.AgentFolder, a.DevScriptFolder = a.inside(info, info.AgentFolder), a.inside(info, info.DevScriptFolder)
	return a, nil
}

// inside returns one of the project's folders in the attempt.
func (a *Attempt) inside(info tasks.ProjectInfo, folder string) string {
	if i := slices.IndexFunc(a.Repos, func(r *Repo) bool { return r.Path == info.Path }); folder != "" && i >= 0 {
		return filepath.Join(a.Repos[i].Worktree, folder)
	}
	return a.Path()
}

func (m *Manager) repoFor(ctx context.Context, a *Attempt, plan Plan, wanted Base) (*Repo, error) {
	var names []string
	all := Repositories(plan.Project.Info)
	i := slices.IndexFunc(all, func(r Repository) bool {
		names = append(names, r.Name)
		return wanted.Repo == "" || r.ID == wanted.Repo || r.Name == wanted.Repo
	})
	if i < 0 {
		return nil, unknownRepo(wanted.Repo, names)
	}
	r := &Repo{Repository: all[i], Worktree: filepath.Join(a.Folder, all[i].Name), Target: wanted.Branch}
	if _, err := a.Repo(r.ID); err == nil {
		return nil, fault.New(fault.InvalidArgument, "%s is given twice", r.Name).With("field", "repos").Suggest("Give each repository once.")
	}
	if _, err := m.git(ctx, r.Path, "rev-parse", "--git-dir"); err != nil {
		return nil, refused(err, "open "+r.Path, "An attempt needs a git repository with at least one commit.")
	}
	if r.Target == "" && i == 0 {
		r.Target = m.currentBranch(ctx, cmp.Or(plan.Checkout, r.Path))
	} else if r.Target == "" {
		r.Target = m.currentBranch(ctx, r.Path)
	}
	r.Target = strings.TrimPrefix(r.Target, "refs/heads/")
	plain := strings.TrimPrefix(r.Target, "origin/")
	for _, candidate := range [][2]string{{branchRef(r.Target), r.Target}, {"refs/remotes/origin/" + plain, plain}} {
		if r.Start = m.commitAt(ctx, r, candidate[0]); r.Start != "" {
			r.TargetRef, r.Target = candidate[0], candidate[1]
			return r, nil
		}
	}
	branches := strings.Fields(m.ask(ctx, r.Path, "for-each-ref", "--count=20", "--sort=-committerdate", "--format=%(refname:short)", "refs/heads"))
	return nil, fault.New(fault.NotFound, "%s has no branch %q with a commit", r.Name, text.Shorten(r.Target, 200)).With("field", "base_branch").With("allowed", branches).
		Suggest("Pass one of its branches as base_branch: %s", someOf(branches))
}

// record writes down the intent, and holds the attempt's lock to show that it is being carried out.
func (m *Manager) record(ctx context.Context, a *Attempt, settings userconfig.Config) (unlock func(), err error) {
	release, err := m.reserve(ctx, settings)
	if err != nil {
		return nil, err
	}
	defer release()
	if err = os.MkdirAll(a.home, 0o700); err == nil {
		unlock, err = lock(ctx, a.lockFile())
	}
	if err == nil {
		if err = a.save(); err != nil {
			unlock()
		}
	}
	if err != nil {
		_ = os.RemoveAll(a.home)
	}
	return unlock, err
}

func (m *Manager) setUp(ctx context.Context, a *Attempt, plan Plan, task tasks.Task, settings userconfig.Config) error {
	for _, r := range a.Repos {
		if _, err := m.change(ctx, a, r.Path, "worktree", "add", "--quiet", "--no-track", "-b", a.Branch, r.Worktree, r.Start); err != nil {
			return refused(err, "make a worktree of "+r.Name, "Fix that, and start again.")
		}
	}
	if !exists(a.AgentFolder) {
		return fault.New(fault.NotFound, "the project's folder for agents, %s, is not on that branch", plan.Project.Info.AgentFolder).Suggest("Correct it with: xfile project set --agent-dir FOLDER")
	}
	a.TaskWas = &TaskState{task.Status, task.BlockerReason}
	if err := a.save(); err != nil {
		return err
	}
	if _, err := plan.Project.Update(ctx, m.Author, task.ID, tasks.Change{Status: new(tasks.InProgress)}); err != nil {
		return err
	}
	if err := m.runAgent(ctx, a, settings, plan.Brief, ""); err != nil {
		return err
	}
	a.SetUpAt = now()
	return a.save()
}

// undo removes an attempt in which no agent has worked.
func (m *Manager) undo(ctx context.Context, a *Attempt) error {
	ctx = context.WithoutCancel(ctx)
	_ = m.stop(ctx, a, false)
	for _, r := range a.Repos { // each step fails if the start did not get that far
		_, _ = m.change(ctx, a, r.Path, "worktree", "remove", "--force", "--force", r.Worktree)
		_, _ = m.change(ctx, a, r.Path, "update-ref", "-d", branchRef(a.Branch), r.Start)
	}
	err := m.restoreTask(ctx, a)
	_ = errors.Join(os.RemoveAll(a.Folder), os.RemoveAll(a.home))
	return err
}

// restoreTask leaves alone a task that has moved on since, or that a later attempt has taken up.
func (m *Manager) restoreTask(ctx context.Context, a *Attempt) error {
	if a.TaskWas == nil || slices.ContainsFunc(m.ByTask(a.ProjectID)(a.TaskUID), func(other *Attempt) bool { return other.CreatedAt.After(a.CreatedAt) }) {
		return nil
	}
	project, task, err := m.TaskOf(ctx, a)
	if err == nil && task.Status == tasks.InProgress && a.TaskWas.Status != tasks.InProgress {
		_, err = project.Update(ctx, m.Author, task.ID, tasks.Change{Status: &a.TaskWas.Status, BlockerReason: &a.TaskWas.BlockerReason, IfVersion: task.Version})
	}
	return err
}
