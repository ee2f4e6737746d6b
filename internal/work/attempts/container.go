package attempts

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/userconfig"
	"xfile/internal/checkout/repo"
	"xfile/internal/work/runner"
)

// networks maps the values of the setting to the names that docker and podman have for them.
var networks = map[string]string{"": "bridge", "isolated": "bridge", "shared": "host", "none": "none"}

func checkContainer(c userconfig.Container) error {
	_, isKnownNetwork := networks[strings.ToLower(c.Network)]
	passesForOption := strings.HasPrefix(c.Image, "-")
	if !isKnownNetwork || passesForOption {
		return fault.New(fault.InvalidArgument,
			"the container settings in your config.yml need an image's name, and a network that is shared, isolated or none").
			Suggest("Correct them.")
	}
	return nil
}

// container is that of one run.
type container struct {
	userconfig.Container
	// program is the path of docker, or of what stands for it.
	program, name, dataFolder string
}

// wrap returns a job that runs another in the container, and passes some variables on to it.
func (c container) wrap(a *Attempt, job runner.Job, env userconfig.Env) (runner.Job, error) {
	executable, err := os.Executable()
	if err != nil {
		return job, err
	}
	if err := checkContainer(c.Container); err != nil {
		return job, err
	}
	network := networks[strings.ToLower(c.Network)]
	command := []string{c.program, "run", "--rm", "--interactive", "--init", "--name", c.name}
	command = append(command, "--network", network, "--workdir", job.Folder)
	if os.Getuid() > 0 {
		command = append(command, "--user", fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid()))
	}
	command = append(command, "--mount", bindMount(executable)+",readonly")
	command = append(command, "--mount", bindMount(c.dataFolder), "--mount", bindMount(a.Folder))
	for _, r := range a.Repos {
		command = append(command, "--mount", bindMount(repo.Around(r.Worktree).CommonDir))
	}
	for _, entry := range slices.Concat(c.Env, env) { // by name, so that no value shows in a list of processes
		variable, _, _ := strings.Cut(entry, "=")
		command = append(command, "--env="+variable)
	}
	job.Command = slices.Concat(command, []string{a.Image}, job.Command)
	job.Cleanup = []string{c.program, "rm", "--force", c.name}
	return job, nil
}

// bindMount mounts a path at the same path, since a worktree knows its repository by that. The option is a line of CSV.
func bindMount(path string) string {
	quoted := strings.ReplaceAll(path, `"`, `""`)
	return `type=bind,"source=` + quoted + `","target=` + quoted + `"`
}
