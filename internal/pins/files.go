package pins

import (
	"fmt"
	"path"
	"slices"
	"strings"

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
func (f *finder) findFile(anchors []tasks.Anchor) (Pin, bool) {
	places := latest(anchors)
	for _, anchor := range places {
		if f.exists(anchor.Path) {
			return f.findLine(anchor.Path, evidenceOf(anchor))
		}
	}
	for _, anchor := range places {
		e := evidenceOf(anchor)
		found := filter(f.lookalikes(anchor, e), func(file string) bool { return !e.isRival(file) })
		if len(found) > 1 {
			found = filter(found, func(file string) bool { return path.Base(file) == path.Base(anchor.Path) })
		}
		if len(found) == 1 && !e.Unchecked {
			return f.findLine(found[0], e)
		}
	}
	return Pin{}, false
}

// maxCompared bounds the files that are read to find one that has moved.
const maxCompared = 300

// lookalikes returns the other files that one may have become by a move, a rename or both.
func (f *finder) lookalikes(anchor tasks.Anchor, e evidence) (found []string) {
	if anchor.Fingerprint == unread || f.index() == nil {
		return nil
	}
	if e.Size >= substantial {
		for _, module := range f.index().Alike("", anchor.Fingerprint) {
			found = append(found, module.Path)
		}
	}
	hasSameName := func(file string) bool { return path.Base(file) == path.Base(anchor.Path) }
	candidates := filter(f.files(), func(file string) bool {
		return hasSameName(file) || path.Dir(file) == path.Dir(anchor.Path) && path.Ext(file) == path.Ext(anchor.Path)
	})
	for _, file := range candidates[:min(len(candidates), maxCompared)] {
		fingerprint, _ := f.fileFingerprint(file)
		alike := likeness(e.Sketch, sketchOf(f.lines(file), ""))
		if fingerprint == anchor.Fingerprint && (e.Size >= substantial || e.Size > 0 && hasSameName(file)) ||
			alike >= alikeWithoutName || alike >= alikeWithName && hasSameName(file) {
			found = append(found, file)
		}
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(file string) bool { return file == anchor.Path })
}

// files lists all that are not ignored, source or not.
func (f *finder) files() []string {
	if f.allFiles == nil {
		for _, folder := range f.index().Folders() {
			entries, _ := f.view.Checkout.Tree.ReadDir(folder) // one that has just gone has none
			for _, entry := range entries {
				if !entry.IsDir && !entry.IsLink {
					f.allFiles = append(f.allFiles, path.Join(folder, entry.Name))
				}
			}
		}
	}
	return f.allFiles
}

// lineHash is 0 for a line that is blank or missing.
func lineHash(lines []string, line int) uint32 {
	if line < 1 || line > len(lines) {
		return 0
	}
	return hashOf(strings.TrimSpace(lines[line-1]))
}

// findLine follows a line by its text. If that is not unique, the line has to be where it was.
func (f *finder) findLine(file string, e evidence) (Pin, bool) {
	if e.LineHash == 0 {
		return Pin{State: OK, Path: file, Line: 1}, true
	}
	lines, line := f.lines(file), e.Line
	if lineHash(lines, line) != e.LineHash {
		hasText := func(text string) bool { return hashOf(strings.TrimSpace(text)) == e.LineHash }
		if len(filter(lines, hasText)) != 1 {
			return Pin{}, false
		}
		line = slices.IndexFunc(lines, hasText) + 1
	}
	return Pin{State: OK, Path: file, Line: line, First: line, Last: line + e.More}, true
}
