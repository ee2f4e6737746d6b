// Package repo finds checkouts and reads from git. It runs only commands that cannot
// start anything which a repository's own configuration names.
package repo

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"xfile/internal/base/home"
)

// Checkout is one working tree, or a folder outside git. Its paths are absolute, with
// symlinks resolved.
type Checkout struct {
	Root string
	// Project is the same for all the worktrees of a repository.
	Project string
	// GitDir is this tree's git folder, and CommonDir the repository's. Outside git both are empty.
	GitDir, CommonDir string
}

// Around returns the checkout that holds a folder, given with its symlinks resolved.
// A repository in the home folder does not claim everything below it.
func Around(folder string) Checkout {
	for root := folder; root == folder || !home.IsTooBroad(root); root = filepath.Dir(root) {
		if checkout, ok := At(root); ok {
			return checkout
		}
		if filepath.Dir(root) == root {
			break
		}
	}
	return Checkout{Root: folder, Project: folder}
}

// At returns the git checkout whose root is a folder, if it is one.
func At(root string) (Checkout, bool) {
	gitDir := filepath.Join(root, ".git")
	if pointer, ok := strings.CutPrefix(firstLine(gitDir), "gitdir: "); ok {
		gitDir = resolve(root, pointer)
	}
	if _, err := os.Stat(filepath.Join(gitDir, "HEAD")); err != nil {
		return Checkout{}, false
	}
	c := Checkout{Root: root, Project: root, GitDir: gitDir, CommonDir: gitDir}
	if common := firstLine(filepath.Join(gitDir, "commondir")); common != "" {
		c.CommonDir = resolve(gitDir, common)
		c.Project = c.CommonDir // a bare repository has no main tree
		if filepath.Base(c.CommonDir) == ".git" {
			c.Project = filepath.Dir(c.CommonDir)
		}
	}
	return c, true
}

// IsLinked reports a worktree made by `git worktree add`.
func (c Checkout) IsLinked() bool { return c.GitDir != c.CommonDir }

// IsWorktreeOf reports whether c is a tree that other's repository knows as its own.
// A .git file that merely points into the repository does not make it one.
func (c Checkout) IsWorktreeOf(other Checkout) bool {
	if c.CommonDir == "" || c.CommonDir != other.CommonDir {
		return false
	}
	if !c.IsLinked() {
		return c.Root == other.Project
	}
	// Git keeps each worktree in worktrees/NAME, where the file gitdir points back at the tree.
	isRegistered := filepath.Dir(filepath.Dir(c.GitDir)) == c.CommonDir
	if !isRegistered {
		return false
	}
	backLink := resolve(c.GitDir, firstLine(filepath.Join(c.GitDir, "gitdir")))
	return backLink == filepath.Join(c.Root, ".git")
}

func resolve(base, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

func firstLine(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 8<<10))
	line, _, _ := strings.Cut(string(head), "\n")
	return strings.TrimSpace(line)
}
