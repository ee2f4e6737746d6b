package workspace

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/checkout/repo"
)

// Difference is how a view differs from a commit.
type Difference struct {
	// Reverts are the changes that turn the view back into the commit. They restore its source files, its
	// project files and any other that was deleted, and remove new project files. New source files stay.
	Reverts []graph.Change
	// Untracked lists the source files that the commit lacks.
	Untracked []string
	// Unread is what could not be compared, sorted.
	Unread []repo.Unread
}

// Diff compares a view from AskWhole or AskVersion with a commit. The files among edited count as
// different. The commit "" has no files.
func (c *Checkout) Diff(commit string, view *View, edited []string) (Difference, error) {
	base, err := c.Versions.Commit(commit)
	if err != nil {
		return Difference{}, err
	}
	c.base.mu.Lock()
	defer c.base.mu.Unlock()
	c.base.switchTo(base)
	d := &differ{view: view, base: base, files: c.base.files, hides: hiddenBy(view.Settings), done: map[string]bool{}}

	for _, file := range edited {
		d.restore(file)
	}
	d.compareSources()
	d.compareProjectFiles()
	d.restoreDeleted()
	d.listUnread()
	slices.SortFunc(d.Reverts, func(a, b graph.Change) int { return strings.Compare(a.Path(), b.Path()) })
	return d.Difference, nil
}

// differ works out one Difference. The commit is its base.
type differ struct {
	Difference
	view  *View
	base  repo.Version
	files map[string]*baseFile
	hides func(file string, isFolder bool) bool
	// done holds the files that are in Reverts or Unread.
	done map[string]bool
}

func isSource(file string) bool { return analysis.Language(file) != "" }

// isUnknown reports a file in a submodule that one of the sides could not read.
func (d *differ) isUnknown(file string) bool {
	return d.base.Covers(file) || d.view.fromGit.Covers(file)
}

func (d *differ) isNew(file string) bool { return d.files[file] == nil && !d.isUnknown(file) }

func (d *differ) compareSources() {
	for _, file := range d.view.Index.Files() {
		if d.isNew(file) {
			d.Untracked = append(d.Untracked, file)
		}
	}
	for file := range d.files {
		if isSource(file) && d.hasChanged(file) {
			d.restore(file)
		}
	}
}

// compareProjectFiles compares the content of those that the view has read. Hashing every other file would cost too much.
func (d *differ) compareProjectFiles() {
	extensions := map[string]bool{}
	anyDiffers := false
	for _, file := range d.view.Index.ProjectFiles() {
		extensions[path.Ext(file)] = true
		switch {
		case d.base.PassesLink(file): // what it leads to is compared under its own name
		case d.isNew(file):
			// One that git ignores is not read at all, so this one has been added.
			d.Reverts = append(d.Reverts, graph.Remove(file))
			anyDiffers = true
		case d.files[file] != nil && d.hasChanged(file):
			d.restore(file)
			anyDiffers = true
		}
	}
	if !anyDiffers {
		return
	}
	// Through "extends" or "workspaces", the commit's project files may name others that the view
	// has not read. So every changed file of the same type is restored too.
	for file := range d.files {
		if extensions[path.Ext(file)] && d.hasChanged(file) {
			d.restore(file)
		}
	}
}

// restoreDeleted brings back any other file, since it may have been imported, or have marked a project's folder.
func (d *differ) restoreDeleted() {
	for file := range d.files {
		if !isSource(file) && d.isDeleted(file) {
			d.restore(file)
		}
	}
}

func (d *differ) isOnDisk(file string) bool {
	return !d.view.ignoresDisk && !d.view.Checkout.lacks(file)
}

func (d *differ) isDeleted(file string) bool {
	_, isInGit := d.view.fromGit.Files[file]
	return !isInGit && !d.isOnDisk(file)
}

// hasChanged reports whether the view has a file of the commit with other content, or not at all.
func (d *differ) hasChanged(file string) bool {
	was := d.files[file]
	now, isInGit := d.view.fromGit.Files[file]
	switch {
	case isInGit && !d.isOnDisk(file):
		return now.Blob != was.Blob && d.isReadable(file, now)
	case d.view.ignoresDisk:
		return true
	}
	return was.differsFromDisk(d.view.Checkout.Tree, file)
}

// isReadable keeps the declarations of a file that cannot be read from looking removed.
func (d *differ) isReadable(file string, now repo.File) bool {
	_, err := now.Read(analysis.MaxFileSize)
	if err != nil && !now.IsMissing() { // listUnread names those
		d.cannotRead(file, "it has changed, but could not be compared: "+err.Error())
	}
	return err == nil
}

// restore adds the change that gives a file the commit's text.
func (d *differ) restore(file string) {
	was := d.files[file]
	if was == nil || d.done[file] || d.isUnknown(file) || isHidden(d.hides, file) {
		return
	}
	err := was.read(file)
	switch {
	case err == nil:
		d.Reverts = append(d.Reverts, *was.revert)
	case !isSource(file) && d.isDeleted(file): // such as an image, of which it only matters that it was there
		d.Reverts = append(d.Reverts, graph.Edit(file, ""))
	default:
		d.cannotRead(file, "it has changed, but its earlier version could not be read: "+err.Error())
	}
	d.done[file] = true
}

func (d *differ) cannotRead(file, reason string) {
	if !d.done[file] && !isHidden(d.hides, file) {
		d.Unread = append(d.Unread, repo.Unread{Path: file, Reason: reason})
		d.done[file] = true
	}
}

func (d *differ) listUnread() {
	for _, submodule := range slices.Concat(d.view.fromGit.Unread, d.base.Unread) {
		if !d.hides(submodule.Path, true) {
			d.cannotRead(submodule.Path, submodule.Reason)
		}
	}
	projectFiles := d.view.Index.ProjectFiles()
	for _, file := range d.view.fromGit.Missing() {
		_, isProjectFile := slices.BinarySearch(projectFiles, file)
		if (isSource(file) || isProjectFile) && !d.isOnDisk(file) {
			d.cannotRead(file, "this partial clone has not downloaded it; check it out once to have it checked")
		}
	}
	slices.SortFunc(d.Unread, func(a, b repo.Unread) int { return strings.Compare(a.Path, b.Path) })
}

// isAbsence also covers a path whose folder has become a file.
func isAbsence(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Decode returns a file's bytes as clean text, unless they are not text.
func Decode(file string, content []byte) (text string, ok bool) {
	reader, err := analysis.NewTextReader(file, bytes.NewReader(content))
	if err != nil {
		return "", false
	}
	decoded, err := io.ReadAll(reader)
	return string(decoded), err == nil
}
