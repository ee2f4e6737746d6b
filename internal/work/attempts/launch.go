package attempts

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"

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
	release, err = lock(ctx, m.folder("lock"))
	if err != nil {
		return nil, err
	}
	limit := cmp.Or(max(settings.MaxRunning, 0), defaultMaxRunning)
	active := slices.DeleteFunc(m.List(""), func(a *Attempt) bool { return !a.IsActive() })
	if len(active) >= limit {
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

// RunDevScript starts the project's script in an attempt, until that is stopped.
func (m *Manager) RunDevScript(ctx context.Context, id string) (*Attempt, error) {
	return m.withAttempt(ctx, id, func(a *Attempt) error {
		if err := m.checkTaskIsThere(ctx, a); err != nil {
			return err
		}
		settings, err := userconfig.Read(m.Folders.Config)
		if err != nil {
			return err
		}
		project, err := m.Tasks.ByID(ctx, a.ProjectID)
		if err != nil {
			return err
		}
		if err := m.restoreWorktrees(ctx, a); err != nil {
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
		job := runner.Job{Command: append(shell, project.Info.DevScript), Folder: a.DevScriptFolder}
		return m.launch(a, settings, Run{IsDevScript: true}, job, nil)
	})
}

func errNoDevScript() error {
	return fault.New(fault.NotFound, "the project has no dev script").Suggest("Set one with: xfile project set --dev-script COMMAND")
}

// launch records a run before it starts, so that no crash leaves a program that nobody knows of.
// env has the run's own variables, which a container gets too.
func (m *Manager) launch(a *Attempt, settings userconfig.Config, run Run, job runner.Job, env userconfig.Env) error {
	program, err := m.program(a, settings, job.Command[0])
	if err != nil {
		return err
	}
	env = slices.Concat(env, m.locationEnv(a), userconfig.Env{"XFILE_ATTEMPT_ID=" + a.ID, fmt.Sprintf("XFILE_TASK_ID=%d", a.TaskID)})
	if a.Image == "" {
		job.Command = slices.Concat([]string{program}, job.Command[1:])
	} else {
		c := container{Container: settings.Container, program: program, name: a.containerOf(run.IsDevScript), dataFolder: m.Folders.Data}
		job, err = c.wrap(a, job, env)
		if err != nil {
			return err
		}
	}
	run.Number = len(a.Runs) + 1
	run.StartedAt = now()
	a.Runs = append(a.Runs, run)
	if err := a.save(); err != nil {
		return err
	}
	job.Run = a.Files(run)
	process, err := runner.Start(job, slices.Concat(repo.WithoutLocation(m.Env), env))
	if err != nil {
		return fault.New(fault.Unavailable, "%s cannot be run in %s: %v", program, job.Folder, err).
			Suggest("Check the program and that folder.")
	}
	a.Runs[run.Number-1].Process = process
	return a.save()
}
