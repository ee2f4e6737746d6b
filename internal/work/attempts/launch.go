package attempts

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/userconfig"
	"xfile/internal/checkout/repo"
	"xfile/internal/work/runner"
)

const defaultMaxRunning = 8

// reserve fails if as many agents run as may. Until release, no other can start.
func (m *Manager) reserve(ctx context.Context, settings userconfig.Config) (release func(), err error) {
	if err := os.MkdirAll(m.folder(), 0o700); err != nil {
		return nil, err
	}
	if release, err = lock(ctx, m.folder("lock")); err != nil {
		return nil, err
	}
	limit := cmp.Or(max(settings.MaxRunning, 0), defaultMaxRunning)
	if active := slices.DeleteFunc(m.List(""), func(a *Attempt) bool { return !a.IsActive() }); len(active) >= limit {
		release()
		return nil, fault.New(fault.LimitReached, "the limit of %d attempts running at once is reached", limit).With("limit", limit).
			Suggest("Wait for one or stop one, or raise max_running_attempts in your config.yml.")
	}
	return release, nil
}

// program finds what would be started for a command: itself, or the container's CLI.
func (m *Manager) program(a *Attempt, settings userconfig.Config, name string) (string, error) {
	if a.Image != "" {
		name = cmp.Or(settings.Container.CLI, "docker")
	}
	found, err := m.Env.LookPath(name)
	if err != nil {
		return "", fault.New(fault.NotFound, "the program %s is not installed, or not on the PATH", name).With("program", name).
			Suggest("Install it, or name another in your config.yml.")
	}
	return found, nil
}

// runAgent resumes the conversation if it can, and otherwise begins one with the briefing.
func (m *Manager) runAgent(ctx context.Context, a *Attempt, settings userconfig.Config, brief Briefer, followUp string) error {
	e, err := executorOf(settings, a.Executor, a.Variant)
	if err != nil {
		return err
	}
	env, err := m.databaseEnv(ctx, a)
	if err != nil {
		return err
	}
	values, err := m.placeholders(a, len(env) > 0)
	if err != nil {
		return err
	}
	// A prompt starts with our own words, so that it cannot pass for an option.
	command, prompt := e.Resume, "A follow-up on this task:\n\n"+followUp+"\n"
	if values["{session}"] = a.session(); followUp == "" || command == nil || values["{session}"] == "" && slices.Contains(command, "{session}") {
		briefing, err := brief(ctx, a)
		if err != nil {
			return err
		}
		command, prompt = e.Command, fmt.Sprintf("Do the task below. You are in a git worktree of your own, on the branch %s; leave other branches alone. "+
			"Commit your work if you may. The xfile tools know this task: comment on it with what you did, and run check_changes before you finish.\n\n%s", a.Branch, briefing)
		if followUp != "" {
			prompt += "\nSome of it is done already. A follow-up:\n\n" + followUp + "\n"
		}
	}
	values["{prompt}"] = prompt
	var pairs []string
	for placeholder, value := range values {
		pairs = append(pairs, placeholder, value)
	}
	fill := strings.NewReplacer(pairs...)
	env = append(env, "XFILE_MCP_CONFIG="+values["{mcp_config}"])
	for name, value := range e.Env {
		env = append(env, name+"="+fill.Replace(value))
	}
	job := runner.Job{Command: expand(command, e.Args, fill), Folder: a.AgentFolder, Input: prompt}
	if slices.Contains(command, "{prompt}") {
		job.Input = ""
	}
	return m.launch(a, settings, Run{}, job, env)
}

// RunDevScript starts the project's script in an attempt, until that is stopped.
func (m *Manager) RunDevScript(ctx context.Context, id string) (*Attempt, error) {
	return m.with(ctx, id, func(a *Attempt) error {
		if err := m.checkTaskIsThere(ctx, a); err != nil {
			return err
		}
		settings, unread := userconfig.Read(m.Folders.Config)
		project, err := m.Tasks.ByID(ctx, a.ProjectID)
		if err = cmp.Or(unread, err, m.restoreWorktrees(ctx, a)); err != nil {
			return err
		}
		if a.IsDevScriptRunning() {
			return fault.New(fault.Conflict, "the dev script is running already").Suggest("Stop the attempt first.")
		}
		if project.Info.DevScript == "" {
			return errNoDevScript()
		}
		shell := []string{"sh", "-c"}
		if runtime.GOOS == "windows" && a.Image == "" {
			shell = []string{"cmd", "/C"}
		}
		return m.launch(a, settings, Run{IsDevScript: true}, runner.Job{Command: append(shell, project.Info.DevScript), Folder: a.DevScriptFolder}, nil)
	})
}

func errNoDevScript() error {
	return fault.New(fault.NotFound, "the project has no dev script").Suggest("Set one with: xfile project set --dev-script COMMAND")
}

// launch records a run before it starts, so that no crash leaves a program that nobody knows of.
func (m *Manager) launch(a *Attempt, settings userconfig.Config, run Run, job runner.Job, own userconfig.Env) error {
	program, err := m.program(a, settings, job.Command[0])
	if err != nil {
		return err
	}
	own = slices.Concat(own, m.locationEnv(a), userconfig.Env{"XFILE_ATTEMPT_ID=" + a.ID, fmt.Sprintf("XFILE_TASK_ID=%d", a.TaskID)})
	if job.Command = slices.Clone(job.Command); a.Image == "" {
		job.Command[0] = program
	} else if err := m.contain(a, settings.Container, program, run, &job, own); err != nil {
		return err
	}
	run.Number, run.StartedAt = len(a.Runs)+1, now()
	a.Runs, job.Run = append(a.Runs, run), a.Files(run)
	if err := a.save(); err != nil {
		return err
	}
	if a.Runs[run.Number-1].Process, err = runner.Start(job, slices.Concat(repo.WithoutLocation(m.Env), own)); err != nil {
		return fault.New(fault.Unavailable, "%s cannot be run in %s: %v", program, job.Folder, err).Suggest("Check the program and that folder.")
	}
	return a.save()
}

var networks = map[string]string{"shared": "host", "isolated": "bridge", "none": "none"}

func checkContainer(c userconfig.Container) error {
	if _, known := networks[strings.ToLower(cmp.Or(c.Network, "isolated"))]; !known || strings.HasPrefix(c.Image, "-") {
		return fault.New(fault.InvalidArgument, "the container settings in your config.yml need an image's name, and a network that is shared, isolated or none").Suggest("Correct them.")
	}
	return nil
}

// contain wraps a job in a container. Everything is mounted at its own path, since a worktree knows its repository by that.
func (m *Manager) contain(a *Attempt, c userconfig.Container, cli string, run Run, job *runner.Job, own userconfig.Env) error {
	executable, err := os.Executable()
	name := a.containerOf(run.IsDevScript)
	command := []string{cli, "run", "--rm", "--interactive", "--init", "--name", name, "--network", networks[strings.ToLower(cmp.Or(c.Network, "isolated"))], "--workdir", job.Folder}
	if os.Getuid() > 0 {
		command = append(command, "--user", fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid()))
	}
	mount := func(path, options string) {
		quoted := strings.ReplaceAll(path, `"`, `""`)
		command = append(command, "--mount", `type=bind,"source=`+quoted+`","target=`+quoted+`"`+options)
	}
	mount(executable, ",readonly")
	mount(m.Folders.Data, "")
	mount(a.Folder, "")
	for _, r := range a.Repos {
		mount(repo.Around(r.Worktree).CommonDir, "")
	}
	for _, entry := range slices.Concat(c.Env, own) { // by name, so that no value shows in a list of processes
		variable, _, _ := strings.Cut(entry, "=")
		command = append(command, "--env="+variable)
	}
	job.Command, job.Cleanup = slices.Concat(command, []string{a.Image}, job.Command), []string{cli, "rm", "--force", name}
	return cmp.Or(err, checkContainer(c))
}

// FollowUp gives the agent more to do, in the same conversation if it has one.
func (m *Manager) FollowUp(ctx context.Context, id, prompt string, brief Briefer) (*Attempt, error) {
	if strings.TrimSpace(prompt) == "" || len(prompt) > maxPrompt || strings.ContainsRune(prompt, 0) {
		return nil, fault.New(fault.InvalidArgument, "the prompt must be text of 1 to %d bytes", maxPrompt).With("field", "prompt").Suggest("Say what the agent should do next.")
	}
	settings, err := userconfig.Read(m.Folders.Config)
	if err != nil {
		return nil, err
	}
	return m.with(ctx, id, func(a *Attempt) error {
		if a.IsActive() {
			return errRunning(a)
		}
		if err := m.checkTaskIsThere(ctx, a); err != nil {
			return err
		}
		release, err := m.reserve(ctx, settings)
		if err != nil {
			return err
		}
		defer release()
		if err := cmp.Or(m.stop(ctx, a, false), m.restoreWorktrees(ctx, a)); err != nil {
			return err
		}
		return m.runAgent(ctx, a, settings, brief, prompt)
	})
}

// maxPrompt leaves room for a briefing within what the system takes as one argument.
const maxPrompt = 64 << 10

func errRunning(a *Attempt) error {
	return fault.New(fault.Conflict, "the agent of attempt %s is still running", a.ID).Suggest("Wait for it, or stop it.")
}
