package workspace

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/checkout/repo"
)

// Difference is how a view differs from a commit.
type Difference struct {
	// Reverts restores the commit's source files and project files, and the other files that have been deleted.
	// It also removes the project files that are new.
	Reverts []graph.Change
	// Untracked lists the source files that the commit lacks.
	Untracked []string
	// Unread is what could not be compared, sorted.
	Unread []repo.Unread
}

// history remembers the files of one commit, the last that was asked about, and how they compare with the disk.
type history struct {
	mu    sync.Mutex
	files map[string]*committed
}

// committed is a regular file as a commit has it.
type committed struct {
	repo.File
	// undo is set once it has been read, and gives the file the text.
	undo *graph.Change
	text string
	// differs is the outcome of comparing it with the disk when that had stamp.
	stamp   uint64
	differs bool
}

// Diff compares a view from AskWhole or AskVersion with a commit. The files among edited count as
// different. The commit "" has no files.
func (c *Checkout) Diff(commit string, view *View, edited []string) (Difference, error) {
	base, err := c.Versions.Commit(commit)
	if err != nil {
		return Difference{}, err
	}
	h := &c.history
	h.mu.Lock()
	defer h.mu.Unlock()
	h.turnTo(base)
	u := &undoer{view: view, base: base, files: h.files, hides: hiddenBy(view.Settings), done: map[string]bool{}}

	for _, file := range edited {
		u.restore(file)
	}
	u.undoSources()
	u.undoProjectFiles()
	u.undoDeletions()
	u.listUnread()
	slices.SortFunc(u.Reverts, func(a, b graph.Change) int { return strings.Compare(a.Path(), b.Path()) })
	return u.Difference, nil
}

// turnTo keeps what is known of the files that the new commit shares with the last.
func (h *history) turnTo(base repo.Version) {
	if h.files == nil {
		h.files = make(map[string]*committed, len(base.Files))
	}
	maps.DeleteFunc(h.files, func(name string, known *committed) bool { return base.Files[name] != known.File })
	for name, file := range base.Files {
		if !file.IsLink && h.files[name] == nil {
			h.files[name] = &committed{File: file}
		}
	}
}

// undoer works out one Difference.
type undoer struct {
	Difference
	view  *View
	base  repo.Version
	files map[string]*committed
	hides func(file string, isFolder bool) bool
	// done holds the files that are in Reverts or Unread.
	done map[string]bool
}

func isSource(file string) bool { return analysis.Language(file) != "" }

// isUnknown reports a file in a submodule that one of the sides could not read.
func (u *undoer) isUnknown(file string) bool {
	return u.base.Covers(file) || u.view.fromGit.Covers(file)
}

func (u *undoer) isNew(file string) bool { return u.files[file] == nil && !u.isUnknown(file) }

func (u *undoer) undoSources() {
	for _, file := range u.view.Index.Files() {
		if u.isNew(file) {
			u.Untracked = append(u.Untracked, file)
		}
	}
	for file := range u.files {
		if isSource(file) && u.differs(file) {
			u.restore(file)
		}
	}
}

// undoProjectFiles compares the content of those that the view has read. Hashing every other file would cost too much.
func (u *undoer) undoProjectFiles() {
	extensions, anyDiffers := map[string]bool{}, false
	for _, file := range u.view.Index.ProjectFiles() {
		extensions[path.Ext(file)] = true
		switch {
		case u.base.PassesLink(file): // what it leads to is compared under its own name
		case u.isNew(file):
			// One that git ignores is not read at all, so this one has been added.
			u.Reverts = append(u.Reverts, graph.Remove(file))
			anyDiffers = true
		case u.files[file] != nil && u.differs(file):
			u.restore(file)
			anyDiffers = true
		}
	}
	if !anyDiffers {
		return
	}
	// The earlier project files may lead to others than today's do, as "extends" and "workspaces" can.
	for file := range u.files {
		if extensions[path.Ext(file)] && u.differs(file) {
			u.restore(file)
		}
	}
}

// undoDeletions brings back any other file, since it may have been imported, or have marked a project's folder.
func (u *undoer) undoDeletions() {
	for file := range u.files {
		if !isSource(file) && u.isDeleted(file) {
			u.restore(file)
		}
	}
}

func (u *undoer) isOnDisk(file string) bool {
	return !u.view.ignoresDisk && !u.view.Checkout.lacks(file)
}

func (u *undoer) isDeleted(file string) bool {
	_, isInGit := u.view.fromGit.Files[file]
	return !isInGit && !u.isOnDisk(file)
}

// differs reports whether the view has a file of the commit with other content, or not at all.
func (u *undoer) differs(file string) bool {
	was := u.files[file]
	now, isInGit := u.view.fromGit.Files[file]
	switch {
	case isInGit && !u.isOnDisk(file):
		return now.Blob != was.Blob && u.isReadable(file, now)
	case u.view.ignoresDisk:
		return true
	}
	stamp := u.view.Checkout.Tree.Stamp(file)
	if stamp == 0 || stamp != was.stamp {
		was.stamp, was.differs = stamp, was.differsFromDisk(u.view.Checkout, file)
	}
	return was.differs
}

// isReadable keeps the declarations of a file that cannot be read from looking removed.
func (u *undoer) isReadable(file string, now repo.File) bool {
	_, err := now.Read(analysis.MaxFileSize)
	if err != nil && !now.IsMissing() { // listUnread names those
		u.cannotRead(file, "it has changed, but could not be compared: "+err.Error())
	}
	return err == nil
}

func (v *committed) differsFromDisk(c *Checkout, file string) bool {
	content, err := c.readUnlisted(file)
	if err != nil {
		return isAbsence(err)
	}
	if repo.IsBlob(content, v.Blob) {
		return false
	}
	// Git may only have converted its line ends.
	text, isText := Decode(file, content)
	return !isText || v.read(file) != nil || text != v.text
}

func (v *committed) read(file string) error {
	if v.undo != nil {
		return nil
	}
	content, err := v.Read(analysis.MaxFileSize)
	if err != nil {
		return err
	}
	text, isText := Decode(file, content)
	if !isText {
		return analysis.ErrBinary
	}
	v.undo, v.text = new(graph.Edit(file, text)), text
	return nil
}

// restore adds the change that gives a file the commit's text.
func (u *undoer) restore(file string) {
	was := u.files[file]
	if was == nil || u.done[file] || u.isUnknown(file) || isHidden(u.hides, file) {
		return
	}
	err := was.read(file)
	switch {
	case err == nil:
		u.Reverts = append(u.Reverts, *was.undo)
	case !isSource(file) && u.isDeleted(file): // such as an image, of which it only matters that it was there
		u.Reverts = append(u.Reverts, graph.Edit(file, ""))
	default:
		u.cannotRead(file, "it has changed, but its earlier version could not be read: "+err.Error())
	}
	u.done[file] = true
}

func (u *undoer) cannotRead(file, reason string) {
	if !u.done[file] && !isHidden(u.hides, file) {
		u.Unread = append(u.Unread, repo.Unread{Path: file, Reason: reason})
		u.done[file] = true
	}
}

func (u *undoer) listUnread() {
	for _, submodule := range slices.Concat(u.view.fromGit.Unread, u.base.Unread) {
		if !u.hides(submodule.Path, true) {
			u.cannotRead(submodule.Path, submodule.Reason)
		}
	}
	projectFiles := u.view.Index.ProjectFiles()
	for _, file := range u.view.fromGit.Missing() {
		_, isProjectFile := slices.BinarySearch(projectFiles, file)
		if (isSource(file) || isProjectFile) && !u.isOnDisk(file) {
			u.cannotRead(file, "this partial clone has not downloaded it; check it out once to have it checked")
		}
	}
	slices.SortFunc(u.Unread, func(a, b repo.Unread) int { return strings.Compare(a.Path, b.Path) })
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

// isAbsence also covers a path whose folder has become a file.
func isAbsence(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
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
