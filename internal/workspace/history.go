package workspace

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/repo"
)

// history remembers how the files on disk compare with one commit, the last that was asked about.
type history struct {
	mu     sync.Mutex
	commit string
	tree   repo.Tree
	files  map[string]*version
}

// version is a source file as a commit has it.
type version struct {
	blob string
	// undo is set once it has been read, and key is then that of its facts.
	undo *graph.Change
	key  string
	// differs is the outcome of comparing it with the disk when that had stamp.
	stamp   uint64
	differs bool
}

// Undo returns the changes that lead from the disk back to a commit: for the source files that
// differ, and also for those among edited that it has. index lists the files on disk.
// The commit "" has no files.
func (c *Checkout) Undo(commit string, index *graph.Index, edited []string) (undo []graph.Change, untracked []string, err error) {
	h := &c.history
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.turnTo(c, commit); err != nil {
		return nil, nil, err
	}
	var suspects []string
	for _, file := range index.Files() {
		isInSubmodule := slices.ContainsFunc(h.tree.Submodules, func(folder string) bool { return strings.HasPrefix(file, folder+"/") })
		if h.files[file] == nil && !isInSubmodule {
			untracked = append(untracked, file)
		}
	}
	for file, v := range h.files {
		if stamp := c.Tree.Stamp(file); stamp == 0 || stamp != v.stamp {
			content, err := c.readUnlisted(file)
			if v.stamp, v.differs = stamp, errors.Is(err, fs.ErrNotExist) || err == nil && !repo.IsBlob(content, v.blob); v.differs {
				suspects = append(suspects, file)
			}
		}
	}
	if err := h.read(c, slices.Concat(suspects, edited)); err != nil {
		for _, file := range suspects {
			h.files[file].stamp = 0
		}
		return nil, nil, err
	}
	for _, file := range suspects { // git may only have converted its line ends
		h.files[file].differs = h.files[file].key != c.keyOnDisk(file)
	}
	for _, file := range slices.Sorted(maps.Keys(h.files)) {
		if v := h.files[file]; v.undo != nil && (v.differs || slices.Contains(edited, file)) {
			undo = append(undo, *v.undo)
		}
	}
	return undo, untracked, nil
}

// readUnlisted reads a file without making the watcher care about it.
func (c *Checkout) readUnlisted(file string) ([]byte, error) {
	opened, info, err := c.Tree.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	if info.Size() > analysis.MaxFileSize {
		return nil, os.ErrInvalid
	}
	return io.ReadAll(opened)
}

func (h *history) turnTo(c *Checkout, commit string) (err error) {
	if h.files != nil && h.commit == commit {
		return nil
	}
	var tree repo.Tree
	if commit != "" {
		if tree, err = c.TreeOf(commit); err != nil {
			return err
		}
	}
	files := map[string]*version{}
	for file, blob := range tree.Blobs {
		if known := h.files[file]; known != nil && known.blob == blob {
			files[file] = known
		} else if analysis.Language(file) != "" {
			files[file] = &version{blob: blob}
		}
	}
	h.commit, h.tree, h.files = commit, repo.Tree{Submodules: tree.Submodules}, files
	return nil
}

func (h *history) read(c *Checkout, files []string) error {
	files = slices.DeleteFunc(files, func(file string) bool { return h.files[file] == nil || h.files[file].undo != nil })
	var blobs []string
	for _, file := range files {
		blobs = append(blobs, h.files[file].blob)
	}
	contents, err := c.Objects(blobs)
	for _, file := range files {
		v := h.files[file]
		content, found := contents[v.blob]
		if decoded, ok := Decode(file, content); found && ok {
			v.undo, v.key = new(graph.Edit(file, decoded)), keyOf(analysis.Open(file, content))
		}
	}
	return err
}

// Decode returns a file's bytes as clean text, unless they are not text.
func Decode(file string, content []byte) (text string, ok bool) {
	reader, err := analysis.NewTextReader(file, strings.NewReader(string(content)))
	if err != nil {
		return "", false
	}
	decoded, err := io.ReadAll(reader)
	return string(decoded), err == nil
}
