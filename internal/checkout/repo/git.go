package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const gitTimeout = 20 * time.Second

// ErrNoGit reports a checkout outside git.
var ErrNoGit = errors.New("not a git checkout")

// Git sets these for its hooks. They would point us at another repository.
var locationVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}

// WithoutLocation returns an environment in which git finds a repository by its folder alone.
func WithoutLocation(environment []string) []string {
	return slices.DeleteFunc(slices.Clone(environment), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(locationVariables, name)
	})
}

func (c Checkout) git(input string, args ...string) ([]byte, error) {
	return c.gitWith(nil, input, args...)
}

// gitWith is git with more variables in its environment.
func (c Checkout) gitWith(environment []string, input string, args ...string) ([]byte, error) {
	if c.GitDir == "" {
		return nil, ErrNoGit
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	command := c.command(ctx, args...)
	command.Stdin = strings.NewReader(input)
	command.Env = append(command.Env, environment...)
	out, err := command.Output()
	if exited, ok := errors.AsType[*exec.ExitError](err); ok && len(exited.Stderr) > 0 {
		complaints := strings.Split(strings.TrimSpace(string(exited.Stderr)), "\n")
		err = fmt.Errorf("%s (%w)", complaints[len(complaints)-1], err)
	}
	return out, err
}

// foundNothing reports exit code 1, by which git's look-ups tell an empty answer from a failure.
func foundNothing(err error) bool {
	exited, ok := errors.AsType[*exec.ExitError](err)
	return ok && exited.ExitCode() == 1
}

func (c Checkout) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	command.Dir = c.Root
	command.Env = WithoutLocation(os.Environ())
	// A partial clone must not download. Older gits ignore GIT_NO_LAZY_FETCH, so every protocol is forbidden too.
	command.Env = append(command.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_OPTIONAL_LOCKS=0")
	if c.Root == c.GitDir {
		// The repository of a removed submodule still names its working tree, and git fails on entering that.
		command.Env = append(command.Env, "GIT_DIR=.", "GIT_WORK_TREE=.")
	}
	return command
}

// ExcludeFiles returns the files of ignore rules that hold for the whole checkout, weakest first.
func (c Checkout) ExcludeFiles() []string {
	if c.GitDir == "" {
		return nil
	}
	out, _ := c.git("", "config", "--path", "--get", "core.excludesFile")
	global := strings.TrimSpace(string(out))
	if global == "" {
		config := os.Getenv("XDG_CONFIG_HOME")
		if user, err := os.UserHomeDir(); config == "" && err == nil {
			config = filepath.Join(user, ".config")
		}
		global = filepath.Join(config, "git", "ignore")
	}
	return []string{resolve(c.Root, global), filepath.Join(c.CommonDir, "info", "exclude")}
}

// TrackedDespiteIgnore lists the files that git tracks although a rule ignores them.
func (c Checkout) TrackedDespiteIgnore() []string {
	out, _ := c.git("", "ls-files", "-zci", "--exclude-standard") // without git, there are none
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}
