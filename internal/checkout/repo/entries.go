package repo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Git's modes for what is not a regular file.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// entry is a file or a submodule in a commit or in the index.
type entry struct {
	path, mode, id string
	// The rest is known only of the index.
	isSkipped, isUnmerged, isIntentToAdd bool
}

// repository is one git repository, with the listings that were last asked for.
type repository struct {
	Checkout
	blobs *blobReader

	commit   string
	inCommit []entry

	// leftOut was read from the index file that index describes.
	index   fs.FileInfo
	leftOut []entry
}

func (r *repository) fileOf(e entry) File {
	return File{Blob: e.id, IsLink: e.mode == linkMode, blobs: r.blobs}
}

func (r *repository) commitEntries(commit string) ([]entry, error) {
	if r.commit == commit {
		return r.inCommit, nil
	}
	entries, err := r.listCommit(commit)
	if err != nil {
		return nil, err
	}
	r.commit, r.inCommit = commit, entries
	r.blobs.noteMissing(entries)
	return entries, nil
}

func (c Checkout) listCommit(commit string) ([]entry, error) {
	out, err := c.git("", "ls-tree", "-rz", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for line := range strings.SplitSeq(string(out), "\x00") {
		about, path, _ := strings.Cut(line, "\t")
		words := strings.Fields(about) // mode, type, id
		if len(words) == 3 && fs.ValidPath(strings.ToValidUTF8(path, "_")) {
			entries = append(entries, entry{path: path, mode: words[0], id: words[2]})
		}
	}
	return entries, nil
}

// ErrNoIndex reports a GIT_INDEX_FILE that names no file. Git would take that for an empty index.
var ErrNoIndex = errors.New("it does not exist")

// UnmergedError reports an index with a conflict, from which no commit can be made.
type UnmergedError struct{ Path string }

func (e *UnmergedError) Error() string { return e.Path + " has an unresolved conflict" }

func (r *repository) stagedEntries(indexFile string) ([]entry, error) {
	var environment []string
	if indexFile != "" {
		indexFile = resolve(r.Root, indexFile)
		if _, err := os.Stat(indexFile); err != nil {
			return nil, ErrNoIndex
		}
		environment = []string{"GIT_INDEX_FILE=" + indexFile}
	}
	// Only --debug shows which entries `git add --intent-to-add` has made.
	entries, err := r.indexEntries(environment, "--debug")
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.isUnmerged }); i >= 0 {
		return nil, &UnmergedError{entries[i].path}
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.isIntentToAdd })
	r.blobs.noteMissing(entries)
	return entries, nil
}

// leftOutEntries returns the submodules in the index, and the files that are marked skip-worktree.
func (r *repository) leftOutEntries() ([]entry, error) {
	index, err := os.Stat(filepath.Join(r.GitDir, "index"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	// Git replaces its index by renaming, so even a recent time can be trusted.
	isSameFile := r.index != nil && os.SameFile(index, r.index)
	if isSameFile && index.ModTime().Equal(r.index.ModTime()) && index.Size() == r.index.Size() {
		return r.leftOut, nil
	}
	entries, err := r.indexEntries(nil)
	if err != nil {
		return nil, err
	}
	var leftOut []entry
	for _, e := range entries {
		if e.isSkipped || e.mode == submoduleMode {
			// Without copies, these few strings would keep the whole listing alive.
			e.path, e.mode, e.id = strings.Clone(e.path), strings.Clone(e.mode), strings.Clone(e.id)
			leftOut = append(leftOut, e)
		}
	}
	r.index, r.leftOut = index, leftOut
	r.blobs.noteMissing(leftOut)
	return leftOut, nil
}

// debugLines matches what --debug prints after an entry, and so before the next.
var debugLines = regexp.MustCompile(`^(?:  .*\n)*?  .*flags: ([0-9a-f]+)\n`)

// intentToAdd is git's CE_INTENT_TO_ADD.
const intentToAdd = 1 << 29

// indexEntries lists the index. Git expands the folders of a sparse index into their files.
func (r *repository) indexEntries(environment []string, flags ...string) ([]entry, error) {
	// By default git unmarks the skipped files that are on disk, and so this would depend on more than the index.
	arguments := []string{"-c", "sparse.expectFilesOutsideOfPatterns=true", "ls-files", "-z", "-t", "--stage"}
	out, err := r.gitWith(environment, "", append(arguments, flags...)...)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for line := range strings.SplitSeq(string(out), "\x00") {
		if debug := debugLines.FindStringSubmatch(line); debug != nil && len(entries) > 0 {
			bits, _ := strconv.ParseUint(debug[1], 16, 64)
			entries[len(entries)-1].isIntentToAdd = bits&intentToAdd != 0
			line = line[len(debug[0]):]
		}
		if line == "" {
			continue
		}
		about, path, _ := strings.Cut(line, "\t")
		words := strings.Fields(about)
		if len(words) != 4 {
			return nil, fmt.Errorf("git ls-files printed %q", line)
		}
		tag, mode, id, stage := words[0], words[1], words[2], words[3]
		entries = append(entries, entry{path: path, mode: mode, id: id, isSkipped: tag == "S", isUnmerged: stage != "0"})
	}
	return entries, nil
}
