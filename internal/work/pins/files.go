package pins

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"xfile/internal/base/lists"
	"xfile/tasks"
)

// unread is the fingerprint of a folder, or of a file that is not read.
const unread = "-"

func (f *finder) fileFingerprint(file string) (fingerprint string, size int) {
	lines := f.lines(file)
	if lines == nil {
		return unread, 0
	}
	if module := f.view.Module(file); module != nil {
		return module.Fingerprint()
	}
	text := strings.Join(lines, "\n")
	return fmt.Sprintf("%08x", hashOf(text)), len(text)
}

// findFile places a link to a whole file, or to lines outside any declaration.
func (f *finder) findFile(anchors []tasks.Anchor) (pin Pin, found bool) {
	places := latest(anchors)
	for _, anchor := range places {
		if f.exists(anchor.Path) && f.isFileStillAlike(anchor) {
			return f.placeInFile(anchor.Path, evidenceOf(anchor))
		}
	}
	// A path alone is enough only if it is the newest, and its old text has not gone to another.
	if last := places[0]; f.exists(last.Path) {
		if len(f.successorFiles(last)) == 0 {
			return f.placeInFile(last.Path, evidenceOf(last))
		}
		places = places[:1]
	}
	for _, anchor := range places {
		successors := f.successorFiles(anchor)
		if len(successors) > 1 {
			successors = filter(successors, func(file string) bool { return haveSameName(file, anchor.Path) })
		}
		if e := evidenceOf(anchor); len(successors) == 1 && !e.Unchecked {
			return f.placeInFile(successors[0], e)
		}
	}
	return Pin{}, false
}

func haveSameName(a, b string) bool { return path.Base(a) == path.Base(b) }

// successorFiles returns the lookalikes that were not there beside a file.
func (f *finder) successorFiles(anchor tasks.Anchor) []string {
	e := evidenceOf(anchor)
	found := filter(f.lookalikeFiles(anchor, e), func(file string) bool { return !e.Lookalikes.has(file) })
	if len(found) == 0 || len(found) <= e.Lookalikes.missingFrom(f.files()) { // they may be the old lookalikes, moved
		return nil
	}
	return found
}

func (f *finder) isFileStillAlike(anchor tasks.Anchor) bool {
	fingerprint, _ := f.fileFingerprint(anchor.Path)
	return fingerprint == anchor.Fingerprint || f.fileLikeness(anchor.Path, evidenceOf(anchor)) >= alikeInPart
}

func (f *finder) fileLikeness(file string, e evidence) float64 {
	return likeness(e.Sketch, sketchOf(f.lines(file), ""))
}

// maxCompared bounds the texts that are read to find one that has moved.
const maxCompared = 300

// lookalikeFiles returns the other files that one may have become by a move, a rename or both.
func (f *finder) lookalikeFiles(anchor tasks.Anchor, e evidence) (found []string) {
	if anchor.Fingerprint == unread || f.index() == nil {
		return nil
	}
	// The index knows a source file's exact text, wherever it is.
	if e.Size >= substantialSize {
		for _, module := range f.index().Alike("", anchor.Fingerprint) {
			found = append(found, module.Path)
		}
	}
	// Any other must have kept its name or its folder, since it has to be read.
	candidates := filter(f.files(), func(file string) bool {
		isBeside := path.Dir(file) == path.Dir(anchor.Path) && path.Ext(file) == path.Ext(anchor.Path)
		return isBeside || haveSameName(file, anchor.Path)
	})
	for _, file := range lists.First(candidates, maxCompared) {
		if f.resembles(file, anchor, e) {
			found = append(found, file)
		}
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(file string) bool { return file == anchor.Path })
}

// resembles asks less of a file that has the anchor's name.
func (f *finder) resembles(file string, anchor tasks.Anchor, e evidence) bool {
	leastSize, leastLikeness := substantialSize, alikeWithoutName
	if haveSameName(file, anchor.Path) {
		leastSize, leastLikeness = 1, alikeWithName
	}
	fingerprint, _ := f.fileFingerprint(file)
	return fingerprint == anchor.Fingerprint && e.Size >= leastSize || f.fileLikeness(file, e) >= leastLikeness
}

// files lists all that are not ignored, source or not.
func (f *finder) files() []string {
	if f.allFiles != nil {
		return f.allFiles
	}
	for _, folder := range f.index().Folders() {
		entries, _ := f.view.Checkout.Tree.ReadDir(folder) // one that has just gone has none
		for _, entry := range entries {
			if !entry.IsDir && !entry.IsLink {
				f.allFiles = append(f.allFiles, path.Join(folder, entry.Name))
			}
		}
	}
	return f.allFiles
}
