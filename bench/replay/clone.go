package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"xfile/analysis"
	"xfile/internal/checkout/repo"
)

// clone is a scratch checkout that borrows the objects of a repository.
type clone struct{ folder string }

func cloneInto(folder, repository string) (clone, error) {
	_, err := clone{"."}.git("clone", "--quiet", "--shared", "--no-checkout", "--", repository, folder)
	return clone{folder}, err
}

// git runs without the user's settings, which could name filters that download files.
func (c clone) git(arguments ...string) (string, error) {
	var complaints strings.Builder
	command := exec.Command("git", arguments...)
	command.Dir = c.folder
	command.Env = append(repo.WithoutLocation(os.Environ()), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w\n%s", arguments[0], err, complaints.String())
	}
	return strings.TrimSpace(string(output)), nil
}

// sourceCommits returns the latest commits of the first-parent line that have one parent and touch a source file.
func (c clone) sourceCommits(count int) ([]string, error) {
	candidates, err := c.git("rev-list", "--first-parent", "--min-parents=1", "--max-parents=1", "HEAD")
	if err != nil {
		return nil, err
	}
	isSource := func(path string) bool { return analysis.Language(path) != "" }
	var commits []string
	for commit := range strings.FieldsSeq(candidates) {
		if len(commits) == count {
			break
		}
		paths, err := c.git("diff-tree", "-r", "-z", "--name-only", "--no-commit-id", commit)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(strings.Split(paths, "\x00"), isSource) {
			commits = append(commits, commit)
		}
	}
	return commits, nil
}

func (c clone) checkOut(commit string) error {
	if err := c.blankMissingFiles(commit); err != nil {
		return err
	}
	_, err := c.git("checkout", "--quiet", "--force", "--detach", commit)
	return err
}

// blankMissingFiles lets git check out a commit of a mirror that was made without its large files.
func (c clone) blankMissingFiles(commit string) error {
	objects, err := c.git("rev-list", "--objects", "--missing=print", "--quiet", "--no-walk", commit)
	if err != nil {
		return err
	}
	for line := range strings.FieldsSeq(objects) {
		missing, isMissing := strings.CutPrefix(line, "?")
		if !isMissing {
			continue
		}
		empty, err := c.git("hash-object", "-w", "--stdin")
		if err != nil {
			return err
		}
		if _, err := c.git("update-ref", "refs/replace/"+missing, empty); err != nil {
			return err
		}
	}
	return nil
}
