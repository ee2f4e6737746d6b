package repo

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xfile/internal/base/lists"
)

// Identity is evidence by which to know a repository again. No one piece would do: a clone has
// another git folder, a rewritten history other commits, and a shallow clone only the latest.
type Identity struct {
	// Created tells one git folder from another at the same path.
	Created int64 `json:"created,omitempty"`
	// Stamp is the repository's as of this evidence.
	Stamp   string   `json:"stamp,omitempty"`
	Remotes []string `json:"remotes,omitempty"`
	Commits []string `json:"commits,omitempty"`
	// Files has the blob ids of some files of HEAD, by path.
	Files map[string]string `json:"files,omitempty"`
}

const (
	// historyDepth is how far back commits are sampled.
	historyDepth = 2048
	maxCommits   = 48
	maxFiles     = 32
	// maxCompared is the size of the largest file that is read to compare it.
	maxCompared = 4 << 20
)

// OfProject returns the checkout at a project's path, which may be a bare repository or a plain folder.
func OfProject(path string) Checkout {
	if checkout, ok := At(path); ok {
		return checkout
	}
	c := Checkout{Root: path, Project: path}
	isBare := firstLine(filepath.Join(path, "HEAD")) != "" && modified(filepath.Join(path, "objects")) != 0
	if isBare {
		c.GitDir, c.CommonDir = path, path
	}
	return c
}

// modified returns 0 for a file that is missing.
func modified(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

// created returns the time of something that git writes when it makes a repository, and then leaves alone.
func (c Checkout) created() int64 {
	if c.CommonDir == "" {
		return 0
	}
	if at := modified(filepath.Join(c.CommonDir, "description")); at != 0 {
		return at
	}
	return modified(filepath.Join(c.CommonDir, "refs")) // it was made without git's templates
}

// Stamp changes when the repository is replaced, or gets a commit or a remote. It runs no git, and is empty for a plain folder.
func (c Checkout) Stamp() string {
	if c.CommonDir == "" {
		return ""
	}
	times := []int64{c.created()}
	for _, name := range []string{"config", "logs/HEAD", "refs/heads", "reftable"} {
		times = append(times, modified(filepath.Join(c.CommonDir, name)))
	}
	return fmt.Sprint(times)
}

// Identify gathers the evidence. It keeps some of what was known earlier of the same repository,
// since a clone may be of any of its past states.
func (c Checkout) Identify(earlier Identity) Identity {
	if c.GitDir == "" { // a plain folder may become any repository
		return Identity{}
	}
	id := Identity{Created: c.created(), Stamp: c.Stamp(), Files: c.sampleFiles()}
	id.Remotes = lists.Distinct(append(c.remoteNames(), earlier.Remotes...))
	id.Commits = lists.Distinct(append(c.sampleCommits(), earlier.Commits...))
	if extra := len(id.Commits) - maxCommits; extra > 0 {
		id.Commits = slices.Delete(id.Commits, maxCommits/2, maxCommits/2+extra) // the newest and the oldest stay
	}
	if len(id.Files) == 0 {
		id.Files = earlier.Files
	}
	return id
}

func (c Checkout) remoteNames() (names []string) {
	remotes, _ := c.Remotes() // without git, there is less evidence
	for _, name := range slices.Sorted(maps.Keys(remotes)) {
		names = append(names, RemoteName(remotes[name].Written))
	}
	return names
}

// sampleCommits takes steps that double, since the latest commits may be in no other clone.
func (c Checkout) sampleCommits() (sample []string) {
	out, _ := c.git("", "rev-list", "--all", fmt.Sprint("--max-count=", historyDepth))
	commits := strings.Fields(string(out))
	for i := 0; i < len(commits); i = 2*i + 1 {
		sample = append(sample, commits[i])
	}
	if len(commits) > 0 {
		sample = append(sample, commits[len(commits)-1])
	}
	return sample
}

func (c Checkout) sampleFiles() map[string]string {
	tree, _ := c.TreeOf("HEAD")                                                     // there may be no commit yet
	maps.DeleteFunc(tree.Blobs, func(_, id string) bool { return IsBlob(nil, id) }) // empty files are in every repository
	paths := slices.Sorted(maps.Keys(tree.Blobs))
	sample := map[string]string{}
	for i := 0; i < len(paths); i += len(paths)/maxFiles + 1 {
		sample[paths[i]] = tree.Blobs[paths[i]]
	}
	return sample
}

// IsUnrelatedTo reports whether the checkout is of another repository than the one that was
// known. It is false if either gives nothing to go by.
func (c Checkout) IsUnrelatedTo(known Identity) bool {
	isSameGitFolder := c.CommonDir != "" && c.created() == known.Created
	if len(known.Commits) == 0 || isSameGitFolder || modified(c.Root) == 0 {
		return false
	}
	sharesRemote := slices.ContainsFunc(c.remoteNames(), func(name string) bool { return slices.Contains(known.Remotes, name) })
	if sharesRemote {
		return false
	}
	has, err := c.hasObjects(slices.AppendSeq(slices.Clone(known.Commits), maps.Values(known.Files)))
	sharesCommit := slices.ContainsFunc(known.Commits, func(id string) bool { return has[id] })
	if err != nil || sharesCommit {
		return false
	}
	// Most must match: unrelated repositories share a licence, or a generated file or two.
	matches := 0
	for path, id := range known.Files {
		if has[id] || c.hasFile(path, id) {
			matches++
		}
	}
	return 2*matches <= len(known.Files)
}

func (c Checkout) hasObjects(ids []string) (map[string]bool, error) {
	has := map[string]bool{}
	if c.GitDir == "" {
		return has, nil
	}
	out, err := c.git(strings.Join(ids, "\n")+"\n", "cat-file", "--batch-check")
	for line := range strings.Lines(string(out)) {
		if words := strings.Fields(line); len(words) == 3 { // otherwise it is "ID missing"
			has[words[0]] = true
		}
	}
	return has, err
}

// hasFile reports whether the working tree has a blob at a path. In a shallow clone the path is
// enough, since the history that would show the earlier content was cut off.
func (c Checkout) hasFile(path, blob string) bool {
	file := filepath.Join(c.Root, filepath.FromSlash(path))
	info, err := os.Lstat(file)
	if err != nil || !filepath.IsLocal(path) || !info.Mode().IsRegular() {
		return false
	}
	isShallow := c.CommonDir != "" && modified(filepath.Join(c.CommonDir, "shallow")) != 0
	if isShallow {
		return true
	}
	if info.Size() > maxCompared {
		return false
	}
	content, err := os.ReadFile(file)
	return err == nil && IsBlob(content, blob)
}

// Worktrees returns the roots of the repository's linked worktrees, also of those whose folders are gone.
func (c Checkout) Worktrees() (roots []string) {
	if c.CommonDir == "" {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(c.CommonDir, "worktrees"))
	for _, entry := range entries {
		gitDir := filepath.Join(c.CommonDir, "worktrees", entry.Name())
		if pointer := firstLine(filepath.Join(gitDir, "gitdir")); pointer != "" {
			roots = append(roots, filepath.Dir(resolve(gitDir, pointer)))
		}
	}
	return roots
}
