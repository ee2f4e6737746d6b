package attempts

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/internal/checkout/repo"
	"xfile/internal/work/runner"
)

const gitTimeout = 10 * time.Minute

// gitError is a command that ran, and failed.
type gitError struct {
	code   int
	output string
}

func (e *gitError) Error() string { return e.output }

// git runs to its end even if the client leaves, since half a checkout is worse than a late one.
// Users' text may only follow a flag's = sign, or be part of a whole ref's name.
func (m *Manager) git(ctx context.Context, folder string, args ...string) (string, error) {
	return m.runGit(ctx, (*exec.Cmd).Run, folder, args)
}

// gitWrite is git for a command that changes a branch, an index or a worktree, and needs the attempt's lock.
// Git goes on if xfile is killed, so recovery must be able to wait for it.
func (m *Manager) gitWrite(ctx context.Context, a *Attempt, folder string, args ...string) (string, error) {
	return m.runGit(ctx, func(command *exec.Cmd) error { return runner.RunTracked(command, a.gitLockFile()) }, folder, args)
}

func (m *Manager) withGitEnv(variables ...string) *Manager {
	other := *m
	other.gitEnv = slices.Concat(m.gitEnv, variables)
	return &other
}

func (m *Manager) runGit(ctx context.Context, run func(*exec.Cmd) error, folder string, args []string) (string, error) {
	program, err := m.Env.LookPath("git")
	if err != nil {
		return "", fault.New(fault.Unavailable, "git is not on the PATH").Suggest("Install git 2.38 or later.")
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), gitTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, append([]string{"-C", folder, "-c", "core.fsmonitor=false"}, args...)...)
	command.Env = append(repo.WithoutLocation(m.Env), "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")
	// A worktree that has lost its .git must not be taken for a part of some repository above it.
	command.Env = append(command.Env, "GIT_CEILING_DIRECTORIES="+filepath.Dir(folder))
	command.Env = append(command.Env, m.gitEnv...)
	command.Stdout, command.Stderr = &stdout, &stderr
	command.WaitDelay = time.Second // a daemon that git has started may keep the pipes open
	err = run(command)
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return stdout.String(), nil
	}
	redact := m.Env.Redactor()
	output := cmp.Or(strings.TrimSpace(stderr.String()), strings.TrimSpace(stdout.String()), err.Error())
	return stdout.String(), &gitError{code: command.ProcessState.ExitCode(), output: text.Shorten(redact(output), 1500)}
}

// ask returns the trimmed output of a question, or "" if git has no answer.
func (m *Manager) ask(ctx context.Context, folder string, args ...string) string {
	out, err := m.git(ctx, folder, args...)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(out)
}

// explainGit says what git failed to do, and what to do next. Any other error, and nil, it returns as it is.
func explainGit(err error, action, next string) error {
	if _, ran := errors.AsType[*gitError](err); !ran {
		return err
	}
	return fault.New(fault.GitFailed, "git could not %s: %v", action, err).Suggest("%s", next)
}

func branchRef(name string) string { return "refs/heads/" + name }

// commitAt returns "" if there is no such ref. It reads no revision syntax in the name.
func (m *Manager) commitAt(ctx context.Context, r *Repo, ref string) string {
	return m.ask(ctx, r.Path, "show-ref", "--verify", "--hash", ref)
}

// contains reports whether a commit is outer, or an ancestor of it.
func (m *Manager) contains(ctx context.Context, r *Repo, outer, commit string) bool {
	_, err := m.git(ctx, r.Path, "merge-base", "--is-ancestor", commit, outer)
	return outer != "" && err == nil
}

func (m *Manager) currentBranch(ctx context.Context, folder string) string {
	return strings.TrimPrefix(m.ask(ctx, folder, "symbolic-ref", "--quiet", "HEAD"), "refs/heads/")
}

func splitNul(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// uncommitted lists the files that differ from HEAD, and with "all" also those that are untracked.
func (m *Manager) uncommitted(ctx context.Context, folder, untracked string) (paths []string, err error) {
	out, err := m.git(ctx, folder, "status", "--porcelain", "-z", "--no-renames",
		"--ignore-submodules=none", "--untracked-files="+untracked)
	for _, entry := range splitNul(out) {
		paths = append(paths, entry[min(len(entry), 3):])
	}
	return paths, explainGit(err, "read the state of "+folder, "Run git status there.")
}

func firstFew(paths []string) string {
	if len(paths) > 5 {
		paths = append(slices.Clip(paths[:5]), "…")
	}
	return strings.Join(paths, ", ")
}

// worktree is one of a repository's. Its ref is "" while its HEAD is detached.
type worktree struct{ folder, ref string }

func (m *Manager) worktrees(ctx context.Context, repository string) (all []worktree, err error) {
	out, err := m.git(ctx, repository, "worktree", "list", "--porcelain", "-z")
	for _, line := range splitNul(out) {
		key, value, _ := strings.Cut(line, " ")
		switch key {
		case "worktree":
			all = append(all, worktree{folder: filepath.FromSlash(value)})
		case "branch":
			all[len(all)-1].ref = value
		}
	}
	// Where the git folder lies apart from the files, as a submodule's does, git lists that in place of the main worktree.
	if checkout, isCheckout := repo.At(repository); isCheckout && !checkout.IsLinked() && len(all) > 0 {
		all[0].folder = repository
	}
	return all, explainGit(err, "list the worktrees of "+repository, "Attempts need git 2.38 or later.")
}

// checkedOutAt returns the worktree that has a branch checked out, or "".
func (m *Manager) checkedOutAt(ctx context.Context, r *Repo, ref string) string {
	all, _ := m.worktrees(ctx, r.Path)
	for _, w := range all {
		if w.ref == ref && exists(w.folder) {
			return w.folder
		}
	}
	return ""
}

// remoteOf returns the name of the remote that the target follows, or else origin or the only one.
func (m *Manager) remoteOf(ctx context.Context, r *Repo) (name, address string, err error) {
	all := strings.Fields(m.ask(ctx, r.Path, "remote"))
	preferred := []string{m.ask(ctx, r.Path, "config", "--get", "branch."+r.Target+".remote"), "origin"}
	if len(all) == 1 {
		preferred = append(preferred, all[0])
	}
	for _, name := range preferred {
		if slices.Contains(all, name) {
			return name, m.ask(ctx, r.Path, "config", "--get", "remote."+name+".url"), nil
		}
	}
	return "", "", fault.New(fault.NotFound, "%s has no remote to push to", r.Name).
		Suggest("Add one with git remote add origin URL, or merge directly.")
}
