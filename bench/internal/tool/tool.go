// Package tool runs other programs for the benchmarks.
package tool

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// Run runs a program in a folder, with the user's own settings.
func Run(folder, program string, arguments ...string) (string, error) {
	command := exec.Command(program, arguments...)
	command.Dir = folder
	return Output(command)
}

// Output returns what a command prints. If it fails, the error has its standard error.
func Output(command *exec.Cmd) (string, error) {
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w: %s", command, err, strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSpace(string(out)), err
}

// Conda installs packages from conda-forge into a new folder.
func Conda(prefix string, what ...string) error {
	create := []string{"create", "-y", "-q", "--override-channels", "-c", "conda-forge", "-p", prefix}
	_, err := Run("", "micromamba", append(create, what...)...)
	return err
}
