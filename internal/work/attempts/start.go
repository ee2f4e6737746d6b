package attempts

import (
	"cmp"
	"context"
	"errors"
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
	id := uuid.NewString()
	a := &Attempt{
		ID:        id,
		ProjectID: info.ID,
		TaskID:    task.ID,
		TaskUID:   task.UID,
		Title:     task.Title,
		Branch:    branchName(id, task.Title),
		Executor:  canonicalName(plan.Executor),
		Variant:   canonicalName(plan.Variant),
		Image:     settings.Container.Image,
		CreatedAt: now(),
		home:      m.folder(info.ID, home.ShortName(task.UID)+"."+id),
	}
	if err := m.checkCanRun(a, plan, task, settings); err != nil {
		return nil, err
	}
	parent, err := m.worktreesFolder()
	if err != nil {
		return nil, err
	}
	a.Folder = filepath.Join(parent, id)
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
	a.AgentFolder = a.inside(info, info.AgentFolder)
	a.DevScriptFolder = a.inside(info, info.DevScriptFolder)
	return a, nil
}

func (m *Manager) checkCanRun(a *Attempt, plan Plan, task tasks.Task, settings userconfig.Config) error {
	e, err := executorOf(settings, plan.Executor, plan.Variant)
	if err != nil {
		return err
	}
	if _, err := m.program(a, settings, e.Command[0]); err != nil {
		return err
	}
	if err := checkContainer(settings.Container); err != nil {
		return err
	}
	if task.Waiting > 0 {
		return fault.New(fault.DependencyIncomplete, "task #%d still waits for %s", task.ID, text.Count(task.Waiting, "task")).
			With("depends_on", task.DependsOn).Suggest("Finish those first, or take them out of depends_on.")
	}
	if plan.DevScript && plan.Project.Info.DevScript == "" {
		return errNoDevScript()
	}
	return nil
}

// worktreesFolder makes the folder that holds those of all attempts. It resolves symlinks, as git does in a worktree's path.
func (m *Manager) worktreesFolder() (string, error) {
	folder := cmp.Or(m.Env.Get("WORKTREE_BASE_PATH"), filepath.Join(m.Folders.Data, "worktrees"))
	if !filepath.IsAbs(folder) {
		return "", fault.New(fault.InvalidArgument, "WORKTREE_BASE_PATH must be absolute, and is %q", folder).
			Suggest("Correct it, or unset it.")
	}
	err := os.MkdirAll(folder, 0o700)
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return "", fault.New(fault.Unavailable, "the folder for worktrees cannot be made: %v", err).
			Suggest("Set WORKTREE_BASE_PATH to one that can.")
	}
	return folder, nil
}

// inside returns one of the project's folders in the attempt.
func (a *Attempt) inside(info tasks.ProjectInfo, folder string) string {
	if i := slices.IndexFunc(a.Repos, func(r *Repo) bool { return r.Path == info.Path }); folder != "" && i >= 0 {
		return filepath.Join(a.Repos[i].Worktree, folder)
	}
	return a.Path()
}

// record writes down the intent, and holds the attempt's lock to show that it is being carried out.
func (m *Manager) record(ctx context.Context, a *Attempt, settings userconfig.Config) (unlock func(), err error) {
	release, err := m.reserve(ctx, settings)
	if err != nil {
		return nil, err
	}
	defer release()
	defer func() {
		if err != nil {
			_ = os.RemoveAll(a.home)
		}
	}()
	if err := os.MkdirAll(a.home, 0o700); err != nil {
		return nil, err
	}
	unlock, err = lock(ctx, a.lockFile())
	if err != nil {
		return nil, err
	}
	if err := a.save(); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// addWorktree makes the attempt's branch at a commit, and checks it out.
func (m *Manager) addWorktree(ctx context.Context, a *Attempt, r *Repo, start string) error {
	_, err := m.gitWrite(ctx, a, r.Path, "worktree", "add", "--quiet", "--no-track", "-b", a.Branch, r.Worktree, start)
	return err
}

func (m *Manager) setUp(ctx context.Context, a *Attempt, plan Plan, task tasks.Task, settings userconfig.Config) error {
	for _, r := range a.Repos {
		if err := m.addWorktree(ctx, a, r, r.Start); err != nil {
			return explainGit(err, "make a worktree of "+r.Name, "Fix that, and start again.")
		}
	}
	if !exists(a.AgentFolder) {
		return fault.New(fault.NotFound, "the project's folder for agents, %s, is not on that branch", plan.Project.Info.AgentFolder).
			Suggest("Correct it with: xfile project set --agent-dir FOLDER")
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
		_, _ = m.gitWrite(ctx, a, r.Path, "worktree", "remove", "--force", "--force", r.Worktree)
		_, _ = m.gitWrite(ctx, a, r.Path, "update-ref", "-d", branchRef(a.Branch), r.Start)
	}
	err := m.restoreTask(ctx, a)
	_ = errors.Join(os.RemoveAll(a.Folder), os.RemoveAll(a.home))
	return err
}

// restoreTask leaves alone a task that has moved on since, or that a later attempt has taken up.
func (m *Manager) restoreTask(ctx context.Context, a *Attempt) error {
	atTask := m.ByTask(a.ProjectID)(a.TaskUID)
	hasLaterAttempt := slices.ContainsFunc(atTask, func(other *Attempt) bool { return other.CreatedAt.After(a.CreatedAt) })
	if a.TaskWas == nil || hasLaterAttempt {
		return nil
	}
	project, task, err := m.TaskOf(ctx, a)
	if err != nil || task.Status != tasks.InProgress || a.TaskWas.Status == tasks.InProgress {
		return err
	}
	change := tasks.Change{Status: &a.TaskWas.Status, BlockerReason: &a.TaskWas.BlockerReason, IfVersion: task.Version}
	_, err = project.Update(ctx, m.Author, task.ID, change)
	return err
}
